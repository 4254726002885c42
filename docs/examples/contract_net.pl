% FIPA's contract net, with payment, between a manager M and each bidder B of the list that it opens
% to. The manager gathers the bids, and accepts at most one.
:- use_module(library(inffra)).

% Only the bidder checks the private guard, so the manager needs no cost/3 and never learns it.
% To the manager, Price is open until the bid arrives.
frame(award,   [{task(M,Task)}, cfp(M,B,Task),
                private(bid(B,Task,Price)), propose(B,M,Price),
                gather, {number(Price)}, private(\+ said('accept-proposal'(M,_,_))),
                'accept-proposal'(M,B,Price),
                do(B, perform(Task,M)), do(M, pay(Price,B))]).
frame(pass,    [{task(M,Task)}, cfp(M,B,Task),
                private(bid(B,Task,Price)), propose(B,M,Price),
                gather, 'reject-proposal'(M,B,Price)]).
frame(decline, [{task(M,Task)}, cfp(M,B,Task), refuse(B,M,Task)]).

action(_, perform(_,_), [], []).
action(_, pay(_,_),     [], []).

bid(Bidder, Task, Price) :-
    cost(Bidder, Task, Cost),
    between(1, 3, Margin),
    Price is Cost + Margin.

utility(Me, do(_, perform(Task,Me)), Worth) :- worth(Me, Task, Worth).
utility(Me, do(Me, perform(Task,_)), Loss)  :- cost(Me, Task, Cost), Loss is -Cost.
utility(Me, do(_, pay(Price,Me)),    Price).
utility(Me, do(Me, pay(Price,_)),    Loss)  :- Loss is -Price.

task(ann, survey).

% For brevity these stand here. In a real program each would be in its owner's file.
worth(ann, survey, 10).
cost(bob, survey, 4).
cost(cy, survey, 12).
