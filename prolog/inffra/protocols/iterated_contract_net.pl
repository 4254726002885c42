% FIPA's iterated contract net.  As the contract net, but M may call for new bids, three times.
%
%   task(M, Task)
%   bid(B, Task, Price)     each price that B may ask
%   can_do(B, Task)
:- include(library(inffra/language/protocol_header)).
:- dynamic task/2, bid/3, can_do/2.

frame(called,   [private(task(M,T)), cfp(M,B,T), then(asked(M,B,T,1))]).
frame(refused,  asked(M,B,T,_), [refuse(B,M,T)]).
frame(proposed, asked(M,B,T,N),
                [private(bid(B,T,P)), {number(P)}, propose(B,M,P), then(offered(M,B,T,P,N))]).
frame(recalled, offered(M,B,T,_,N),
                [gather, {N < 4, Next is N + 1}, private(\+ said('accept-proposal'(M,_,_))),
                 cfp(M,B,T), then(asked(M,B,T,Next))]).
frame(rejected, offered(M,B,_,P,_), [gather, 'reject-proposal'(M,B,P)]).
frame(awarded,  offered(M,B,T,P,_),
                [gather, private(\+ said('accept-proposal'(M,_,_))), 'accept-proposal'(M,B,P),
                 then(working(M,B,T,P))]).
frame(done,     working(M,B,T,P), [private(can_do(B,T)), 'inform-done'(B,M,job(T,P))]).
frame(failed,   working(M,B,T,P), [private(\+ can_do(B,T)), failure(B,M,job(T,P))]).
