% FIPA's contract net.  A manager M opens to a list of bidders, and awards its task to at most one.
%
%   task(M, Task)
%   bid(B, Task, Price)     each price that B may ask
%   can_do(B, Task)
:- include(library(inffra/language/protocol_header)).
:- dynamic task/2, bid/3, can_do/2.

frame(done,     [private(task(M,T)), cfp(M,B,T), private(bid(B,T,P)), {number(P)}, propose(B,M,P),
                 gather, private(\+ said('accept-proposal'(M,_,_))), 'accept-proposal'(M,B,P),
                 private(can_do(B,T)), 'inform-done'(B,M,job(T,P))]).
frame(failed,   [cfp(M,B,T), private(bid(B,T,P)), {number(P)}, propose(B,M,P),
                 gather, private(\+ said('accept-proposal'(M,_,_))), 'accept-proposal'(M,B,P),
                 private(\+ can_do(B,T)), failure(B,M,job(T,P))]).
frame(rejected, [cfp(M,B,T), private(bid(B,T,P)), {number(P)}, propose(B,M,P),
                 gather, 'reject-proposal'(M,B,P)]).
frame(refused,  [cfp(M,B,T), refuse(B,M,T)]).
