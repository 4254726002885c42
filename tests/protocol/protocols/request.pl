% A request for an action, with an optional agree and three outcomes.
:- use_module(library(inffra)).

frame(open, [{task(T)}, request(A,B,T), then(asked(A,B,T))]).
frame(refuse, asked(A,B,T), [refuse(B,A,T)]).
frame(agree, asked(A,B,T), [agree(B,A,T), then(working(A,B,T))]).
frame(at_once, asked(A,B,T), [inform(B,A,done(T))]).
frame(failure, working(A,B,T), [{one_of([busy,broken,late,lost],R)}, failure(B,A,because(T,R))]).
frame(done, working(A,B,T), [do(B,T), inform(B,A,done(T))]).
frame(result, working(A,B,T), [{upto(1000,R)}, inform(B,A,result(T,R))]).

task(paint(Thing)) :- one_of([door,wall,fence], Thing).
task(move(Thing,Room)) :- one_of([desk,lamp], Thing), upto(9, Room).
task(tidy).
