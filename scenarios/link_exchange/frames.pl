% The six frames of the link exchange.  A asks B for the action X.  B does it, offers another
% action of its own instead, or offers X in return for an action of A's.  Each can be turned down.
:- use_module(library(inffra)).

frame(comply,  [request(A,B,X), accept(B,A,X), confirm(A,B,X), do(B,X)]).
frame(counter, [request(A,B,X), {can(B,Y), Y \== X}, propose(B,A,Y), accept(A,B,Y), do(B,Y)]).
frame(swap,    [request(A,B,X), prop_also(B,A,Y), accept(A,B,Y), do(B,X), do(A,Y)]).

frame(refuse,         [request(A,B,X), reject(B,A,X)]).
frame(refuse_counter, [request(A,B,_), propose(B,A,Y), reject(A,B,Y)]).
frame(refuse_swap,    [request(A,B,_), prop_also(B,A,Y), reject(A,B,Y)]).
