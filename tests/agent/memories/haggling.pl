% The frames of haggler1.pl.  Neither file ever changes.
% Ann asked a price.  Bob accepted up to 4, and cy up to 2.  To any more they offered 1, once in
% an encounter, and rejected it the next time.
:- use_module(library(inffra)).

frame(open,                   [{price(X)}, offer(A,B,X), then(offered(A,B,X))]).
frame(take,   offered(A,B,X), [accept(B,A,X)]).
frame(haggle, offered(A,B,X), [{price(Y), Y \== X}, offer(B,A,Y), then(offered(B,A,Y))]).
frame(leave,  offered(A,B,X), [reject(B,A,X)]).

price(Price) :- between(1, 5, Price).

utility(ann, accept(_,_,Price), Price).
