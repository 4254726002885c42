% A handshake with retries, and then data in both directions.
:- use_module(library(inffra)).

frame(open, [{upto(999,N)}, syn(A,B,N), then(sent(A,B,N))]).
frame(retry, sent(A,B,_), [busy(B,A), {upto(999,N)}, syn(A,B,N), then(sent(A,B,N))]).
frame(reset, sent(A,B,_), [reset(B,A)]).
frame(meet, sent(A,B,N), [{upto(999,M)}, synack(B,A,N-M), ack(A,B,M), then(up(A,B))]).
frame(send, up(A,B), [{upto(999,D)}, data(A,B,D), ack(B,A,D), then(up(A,B))]).
frame(receive, up(A,B), [{upto(999,D)}, data(B,A,D), ack(A,B,D), then(up(A,B))]).
frame(close, up(A,B), [fin(A,B,bye), fin(B,A,bye)]).
