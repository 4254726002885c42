% A word in the opening decides the ending, after a loop.
:- use_module(library(inffra)).

frame(a, [{upto(99,X)}, open(A,B,job(X,cash)), then(w(A,B,X,cash))]).
frame(b, [{upto(99,X)}, open(A,B,job(X,card)), then(w(A,B,X,card))]).
frame(c, [{upto(99,X)}, open(A,B,job(X,gift)), then(w(A,B,X,gift))]).
frame(p, w(A,B,X,M), [{upto(99,P)}, progress(B,A,P), then(w(A,B,X,M))]).
frame(e1, w(A,B,X,cash), [done(B,A,X), do(A,pay(X))]).
frame(e2, w(A,B,X,card), [done(B,A,X), do(B,charge(A,X))]).
frame(e3, w(A,B,X,gift), [done(B,A,X)]).
