% Alternating offers. A counter-offer names the offer that it answers.
:- use_module(library(inffra)).

frame(open, [{upto(3,I), upto(5,X)}, offer(A,B,deal(I,X)), then(offered(A,B,I,X))]).
frame(counter, offered(A,B,I,X), [{upto(5,Y)}, counter(B,A,instead(X,Y)), then(offered(B,A,I,Y))]).
frame(revise, offered(A,B,I,_), [{upto(5,Y)}, revise(A,B,Y), then(offered(A,B,I,Y))]).
frame(accept, offered(A,B,I,X), [accept(B,A,deal(I,X)), confirm(A,B)]).
frame(quit, offered(A,B,_,_), [quit(B,A)]).
