% Two kinds of question, which share the performative of their answer.
:- use_module(library(inffra)).

frame(whether, [{fact(P)}, 'query-if'(A,B,P), then(whether(A,B,P))]).
frame(which, [{one_of([oslo,rome,lima,kiev,bern],C)}, 'query-ref'(A,B,weather(C)), then(which(A,B,C))]).
frame(yes, whether(A,B,P), [inform(B,A,P)]).
frame(no, whether(A,B,P), [inform(B,A,not(P))]).
frame(puzzled, whether(A,B,_), ['not-understood'(B,A)]).
frame(answer, which(A,B,C), [{upto(40,T)}, inform(B,A,degrees(C,T))]).
frame(refuse, which(A,B,C), [refuse(B,A,weather(C))]).

fact(open(Shop)) :- upto(30, Shop).
fact(raining).
