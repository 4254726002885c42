% FIPA's recruiting.  A recruiter R finds a provider P, who answers the client C directly.
%
%   wants(C, Task)
%   provider(R, Task, P)
%   result(P, Task, Result)
:- include(library(inffra/language/protocol_header)).
:- dynamic wants/2, provider/3, result/3.

frame(served,  [private(wants(C,T)), proxy(C,R,T), agree(R,C,T),
                private(provider(R,T,P)), request(R,P,for(C,T)), agree(P,R,T),
                private(result(P,T,Result)), inform(P,C,Result)]).
frame(failed,  [proxy(C,R,T), agree(R,C,T),
                private(provider(R,T,P)), request(R,P,for(C,T)), refuse(P,R,T), failure(R,C,T)]).
frame(refused, [proxy(C,R,T), refuse(R,C,T)]).
