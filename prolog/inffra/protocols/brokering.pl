% FIPA's brokering.  A broker B finds a provider P for a client C, and passes the result back.
%
%   wants(C, Task)
%   provider(B, Task, P)
%   result(P, Task, Result)
:- include(library(inffra/language/protocol_header)).
:- dynamic wants/2, provider/3, result/3.

frame(served,  [private(wants(C,T)), proxy(C,B,T), agree(B,C,T),
                private(provider(B,T,P)), request(B,P,T),
                private(result(P,T,R)), inform(P,B,R), inform(B,C,R)]).
frame(failed,  [proxy(C,B,T), agree(B,C,T),
                private(provider(B,T,P)), request(B,P,T), refuse(P,B,T), failure(B,C,T)]).
frame(refused, [proxy(C,B,T), refuse(B,C,T)]).
