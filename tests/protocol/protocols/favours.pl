% Favours, whose actions name the parties. An accept answers either of two proposals.
:- use_module(library(inffra)).

frame(open, [{gift(A,X)}, request(A,B,X), then(asked(A,B,X))]).
frame(comply, asked(A,B,X), [accept(B,A,X), confirm(A,B,X), do(B,X)]).
frame(counter, asked(A,B,_), [{gift(A,Y)}, propose(B,A,Y), accept(A,B,Y), do(B,Y)]).
frame(decline, asked(A,B,_), [{gift(A,Y)}, propose(B,A,Y), reject(A,B,Y)]).
frame(swap, asked(A,B,X), [{gift(B,Y)}, prop_also(B,A,Y), accept(A,B,Y), do(B,X), do(A,Y)]).
frame(refuse, asked(A,B,X), [reject(B,A,X)]).

gift(To, give(Item,To)) :- one_of([bike,book,lamp], Item).
