% A subscription that either side may end, naming a topic from long before.
:- use_module(library(inffra)).

frame(refuse, [{upto(20,T)}, subscribe(A,B,topic(T)), refuse(B,A)]).
frame(agree, [{upto(20,T)}, subscribe(A,B,topic(T)), agree(B,A), then(on(A,B,T))]).
frame(news, on(A,B,T), [{upto(20,V)}, inform(B,A,V), then(on(A,B,T))]).
frame(check, on(A,B,T), [ping(A,B), pong(B,A), then(on(A,B,T))]).
frame(cancel, on(A,B,T), [cancel(A,B,topic(T)), inform(B,A,done)]).
frame(failure, on(A,B,T), [failure(B,A,topic(T))]).
