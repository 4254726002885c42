% A contractor that learns what to bid.  The world tells it its own cost before each task, and of
% a breakdown only once it has won.
:- use_module(library(inffra/protocols/contract_net)).
:- dynamic cost/1, breakdown/0.

bid(_, _, Price) :-
    cost(Cost),
    between(1, 6, Markup),
    Price is Cost + Markup.

can_do(_, _) :- \+ breakdown.

utility(Me, 'inform-done'(Me,_,job(_,Price)), Profit) :- cost(Cost), Profit is Price - Cost.
