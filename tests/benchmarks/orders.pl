% A buyer orders, and pays once the goods have come.  The benchmarks of services share it.
:- use_module(library(inffra)).

frame(buy,    [order(B,S,json{id:Id, sku:_, total:T}), confirm(S,B,json{id:Id}), ship(S,B,json{id:Id}),
               pay(B,S,json{id:Id, total:T})]).
frame(refuse, [order(B,S,json{id:Id}), refuse(S,B,json{id:Id})]).

utility(Me, ship(_,Me,_), 15).
utility(Me, pay(Me,_,json{total:T}), Cost) :- Cost is -T.
