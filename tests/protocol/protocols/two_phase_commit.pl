% Two-phase commit, where a word in the content decides what may follow.
:- use_module(library(inffra)).

frame(open, [{upto(9999,T)}, prepare(A,B,T), then(asked(A,B,T))]).
frame(again, asked(A,B,T), [prepare(A,B,T), then(asked(A,B,T))]).
frame(commit, asked(A,B,T), [vote(B,A,on(T,yes)), decide(A,B,commit), ack(B,A,T)]).
frame(overruled, asked(A,B,T), [vote(B,A,on(T,yes)), decide(A,B,abort), ack(B,A,T)]).
frame(abort, asked(A,B,T), [vote(B,A,on(T,no)), decide(A,B,abort), ack(B,A,T)]).
