% Three tries at most, and only then may the caller give up.
:- use_module(library(inffra)).

frame(open, [{upto(99,X)}, ping(A,B,X), then(tried(A,B,X,one))]).
frame(pong, tried(A,B,X,_), [pong(B,A,X)]).
frame(two, tried(A,B,X,one), [ping(A,B,X), then(tried(A,B,X,two))]).
frame(three, tried(A,B,X,two), [ping(A,B,X), then(tried(A,B,X,three))]).
frame(out, tried(A,B,_,three), [give_up(A,B)]).
