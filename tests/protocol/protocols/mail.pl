% A mail transfer, with any number of recipients and mails, and numbers for replies.
:- use_module(library(inffra)).

frame(open, [helo(A,B), reply(B,A,250), then(idle(A,B))]).
frame(quit, idle(A,B), [quit(A,B), reply(B,A,221)]).
frame(mail, idle(A,B), [{upto(50,F)}, mail(A,B,from(F)), reply(B,A,250), then(empty(A,B))]).
frame(first, empty(A,B), [{upto(50,T)}, rcpt(A,B,to(T)), reply(B,A,250), then(ready(A,B))]).
frame(unknown, empty(A,B), [{upto(50,T)}, rcpt(A,B,to(T)), reply(B,A,550), then(empty(A,B))]).
frame(more, ready(A,B), [{upto(50,T)}, rcpt(A,B,to(T)), reply(B,A,250), then(ready(A,B))]).
frame(data, ready(A,B), [{upto(999,D)}, data(A,B,D), reply(B,A,250), then(idle(A,B))]).
