% A buyer picks one of two quotes, and the seller may start over.
:- use_module(library(inffra)).

frame(open, [{upto(50,I)}, ask(A,B,I), then(asked(A,B,I))]).
frame(quote, asked(A,B,I), [{upto(30,X), upto(30,Y)}, quote(B,A,either(X,Y)), then(quoted(A,B,I,X,Y))]).
frame(first, quoted(A,B,I,X,_), [pick(A,B,X), ship(B,A,I)]).
frame(second, quoted(A,B,I,_,Y), [pick(A,B,Y), ship(B,A,I)]).
frame(other, quoted(A,B,_,_,_), [{upto(50,I)}, ask(A,B,I), then(asked(A,B,I))]).
