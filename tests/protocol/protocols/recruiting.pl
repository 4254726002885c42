% A request with a condition, whose participant may be asked how it is going.
:- use_module(library(inffra)).

frame(open, [{upto(6,T), upto(6,C)}, 'request-when'(A,B,when(job(T),C)), then(asked(A,B,T,C))]).
frame(refuse, asked(A,B,T,_), [refuse(B,A,job(T))]).
frame(agree, asked(A,B,T,C), [agree(B,A,when(job(T),C)), then(waiting(A,B,T,C))]).
frame(poll, waiting(A,B,T,C), [query(A,B,C), inform(B,A,not(C)), then(waiting(A,B,T,C))]).
frame(act, waiting(A,B,T,C), [inform(B,A,holds(C)), do(B,job(T)), inform(B,A,done(job(T)))]).
frame(fail, waiting(A,B,T,C), [inform(B,A,holds(C)), failure(B,A,job(T))]).
frame(cancel, waiting(A,B,T,_), [cancel(A,B,job(T)), inform(B,A,cancelled)]).
