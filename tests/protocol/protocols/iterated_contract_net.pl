% A contract net whose manager may call again. Few tasks and prices.
:- use_module(library(inffra)).

frame(open, [{one_of([dig,haul,weld],T)}, cfp(A,B,T), then(called(A,B,T))]).
frame(refuse, called(A,B,T), [refuse(B,A,T)]).
frame(bid, called(A,B,T), [{upto(4,P)}, propose(B,A,bid(T,P)), then(bid(A,B,T,P))]).
frame(rebid, called(A,B,T), [{upto(4,P)}, propose(B,A,bid(T,P)), cfp(A,B,T), then(called(A,B,T))]).
frame(reject, bid(A,B,T,P), ['reject-proposal'(A,B,bid(T,P))]).
frame(done, bid(A,B,T,P), ['accept-proposal'(A,B,bid(T,P)), inform(B,A,done(T)), do(A,pay(B,P))]).
frame(failed, bid(A,B,T,P), ['accept-proposal'(A,B,bid(T,P)), failure(B,A,T)]).
