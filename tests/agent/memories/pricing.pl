% The frames of seller1.pl.  Neither file ever changes.
% Ann asked a price.  Bob accepted up to 4, and cy up to 2.  They rejected any more.
:- use_module(library(inffra)).

frame(sell,    [{between(1, 5, Price)}, ask(A,B,Price), accept(B,A,Price)]).
frame(decline, [ask(A,B,Price), reject(B,A,Price)]).

utility(Me, accept(_,Me,Price), Price).
