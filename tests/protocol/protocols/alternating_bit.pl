% Each packet carries a bit that alternates, and is sent again until acknowledged.
:- use_module(library(inffra)).

frame(open, [connect(A,B), then(next(A,B,0,1))]).
frame(send, next(A,B,N,M), [{upto(99,D)}, data(A,B,packet(N,D)), then(sent(A,B,N,M,D))]).
frame(close, next(A,B,_,_), [close(A,B), closed(B,A)]).
frame(ack, sent(A,B,N,M,_), [ack(B,A,N), then(next(A,B,M,N))]).
frame(again, sent(A,B,N,M,D), [nak(B,A), data(A,B,packet(N,D)), then(sent(A,B,N,M,D))]).
