% The frames of format1.pl.  Neither file ever changes: later versions must open them as they are.
:- use_module(library(inffra)).
:- dynamic stock/1.

frame(open,                   [{between(1, 4, X)}, offer(A,B,X), then(offered(A,B,X))]).
frame(haggle, offered(A,B,X), [{between(1, 4, Y), Y \== X}, offer(B,A,Y), then(offered(B,A,Y))]).
frame(take,   offered(A,B,X), [accept(B,A,X), do(A,deliver(X))]).

action(_, deliver(X), [stock(Old), New is Old + X], [-stock(Old), +stock(New)]).
stock(0).

utility(ann,  do(_,deliver(X)), X).
utility(Peer, do(_,deliver(X)), Rest) :- Peer \== ann, Rest is 5 - X.

feature(_, _, offer(_,_,X), high) :- X > 2.
