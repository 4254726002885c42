% What the suppliers know.  The cheapest lets most buyers down.

%        Name     Markup  Orders shipped, in percent
supplier(acme,    1.10,   97).
supplier(bargain, 0.95,   25).
supplier(deluxe,  1.35,   99).

cost(bolt, 0.37).
cost(gear, 12.5).

offer(Me, Items, Due, Total, Due) :-
    supplier(Me, Markup, _),
    foldl(add_cost, Items, 0, Cost),
    Total is round(100 * Markup * Cost) / 100.

add_cost(Item, Sum0, Sum) :-
    cost(Item.sku, Cost),
    Sum is Sum0 + Item.qty * Cost.

in_stock(Me, Id) :-
    supplier(Me, _, Percent),
    term_hash(Me-Id, Hash),
    Hash mod 100 < Percent.

utility(Me, pay(_,Me,json{amount:Amount}), Amount).
