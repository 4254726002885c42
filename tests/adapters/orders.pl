% A buyer asks suppliers for quotes, orders from one, and pays when the goods are shipped.
:- use_module(library(inffra)).
:- dynamic price/1.

frame(bought,   [rfq(B,S,json{id:Id, sku:_}), private(price(T)), quote(S,B,json{id:Id, total:T}),
                 gather, private(\+ said(order(B,_,_))), order(B,S,json{id:Id}),
                 ship(S,B,json{id:Id}), pay(B,S,json{id:Id, total:T})]).
frame(declined, [rfq(B,S,json{id:Id, sku:_}), private(price(T)), quote(S,B,json{id:Id, total:T}),
                 gather, decline(B,S,json{id:Id})]).

utility(B, ship(_,B,_), 100).
utility(B, pay(B,_,json{total:T}), U) :- U is -T.
utility(S, pay(_,S,json{total:T}), T).
