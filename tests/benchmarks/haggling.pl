% Offer, counter, and accept or refuse, as chained frames.  The benchmark adds the facts.
:- use_module(library(inffra)).
:- dynamic candidate/1, worth/2, round/1.

frame(offer,                     [{candidate(X)}, offer(A,B,X), then(offered(A,B,X))]).
frame(counter, offered(A,B,X),   [{candidate(Y), Y \== X}, counter(B,A,Y), then(countered(B,A,Y))]).
frame(accept,  countered(B,A,Y), [accept(A,B,Y)]).
frame(refuse,  countered(B,A,Y), [refuse(A,B,Y)]).

utility(_, accept(_,_,X), Value) :- worth(X, Value).
