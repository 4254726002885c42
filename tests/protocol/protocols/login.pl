% A login with a counted retry and status codes, and a session that may end after any reply.
:- use_module(library(inffra)).

frame(open, [{one_of([u1,u2,u3,u4,u5],U)}, hello(A,B,U), then(try(A,B,U,1))]).
frame(denied, try(A,B,U,N), [auth(A,B,as(U,N)), status(B,A,401), {M is N + 1}, then(try(A,B,U,M))]).
frame(banned, try(A,B,U,N), [auth(A,B,as(U,N)), status(B,A,403)]).
frame(granted, try(A,B,U,N), [auth(A,B,as(U,N)), status(B,A,200), {upto(9999,T)}, token(B,A,T), then(in(A,B,T))]).
frame(get, in(A,B,T), [{upto(3,K)}, get(A,B,[T,K]), {upto(3,V)}, value(B,A,K=V), then(in(A,B,T))]).
frame(last, in(A,B,T), [{upto(3,K)}, get(A,B,[T,K]), {upto(3,V)}, value(B,A,K=V)]).
frame(renew, in(A,B,T), [renew(A,B,T), {upto(9999,S)}, token(B,A,S), then(in(A,B,S))]).
