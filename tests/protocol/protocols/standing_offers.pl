% Each side keeps a standing offer, and may accept the other's or withdraw its own.
:- use_module(library(inffra)).

frame(open, [{upto(6,X), upto(6,Y)}, propose(A,B,X), propose(B,A,Y), then(turn(A,B,X,Y))]).
frame(better, turn(A,B,_,Y), [{upto(6,Z)}, propose(A,B,Z), then(turn(B,A,Y,Z))]).
frame(insist, turn(A,B,X,Y), [insist(A,B,X), then(turn(B,A,Y,X))]).
frame(accept, turn(A,B,_,Y), [accept(A,B,Y)]).
frame(withdraw, turn(A,B,X,_), [withdraw(A,B,X)]).
