% A claim is challenged and backed by another claim, and the roles may swap.
:- use_module(library(inffra)).

frame(open, [{upto(12,P)}, claim(A,B,p(P)), then(claimed(A,B,p(P)))]).
frame(concede, claimed(A,B,P), [concede(B,A,P)]).
frame(why, claimed(A,B,P), [why(B,A,P), then(challenged(A,B,P))]).
frame(rebut, claimed(A,B,P), [{upto(12,Q)}, rebut(B,A,against(P,p(Q))), then(claimed(B,A,p(Q)))]).
frame(since, challenged(A,B,P), [{upto(12,Q)}, since(A,B,[P,p(Q)]), then(claimed(A,B,p(Q)))]).
frame(retract, challenged(A,B,P), [retract(A,B,P)]).
