% A Dutch auction, whose price falls by one a round.
:- use_module(library(inffra)).

frame(open, [{one_of([rose,tulip,iris],L)}, inform(A,B,start(L)), cfp(A,B,at(L,100)), then(called(A,B,L,100))]).
frame(lower, called(A,B,L,P), [{Q is P - 1}, cfp(A,B,at(L,Q)), then(called(A,B,L,Q))]).
frame(pass, called(A,B,L,P), [pass(B,A), {Q is P - 1}, cfp(A,B,at(L,Q)), then(called(A,B,L,Q))]).
frame(sold, called(A,B,L,P), [propose(B,A,P), accept(A,B,at(L,P))]).
frame(late, called(A,B,_,P), [propose(B,A,P), reject(A,B,P), inform(A,B,no_bids)]).
