% An English auction, as one bidder sees it.
:- use_module(library(inffra)).

frame(open, [{upto(50,L)}, inform(A,B,start(L)), then(round(A,B,L))]).
frame(call, round(A,B,L), [{upto(90,P)}, cfp(A,B,price(L,P)), then(called(A,B,L,P))]).
frame(outbid, called(A,B,L,P), [propose(B,A,P), reject(A,B,P), then(round(A,B,L))]).
frame(lead, called(A,B,L,P), [propose(B,A,P), accept(A,B,P), then(leading(A,B,L,P))]).
frame(silent, called(A,B,L,_), [inform(A,B,closed(L))]).
frame(raise, leading(A,B,L,_), [{upto(90,P)}, cfp(A,B,price(L,P)), then(called(A,B,L,P))]).
frame(won, leading(A,B,L,P), [inform(A,B,closed(L)), request(A,B,pay(P)), do(B,pay(P))]).
