% A buyer B asks suppliers S for quotes, orders from at most one, and pays for what is shipped.
:- use_module(library(inffra)).

frame(ask, [rfq(B,S,json{id:Id, items:Items, due:Due}),
            private(offer(S,Items,Due,Total,Date)), {number(Total)},
            quote(S,B,json{id:Id, total:Total, date:Date}),
            then(quoted(B,S,Id,Total))]).
frame(refuse, [rfq(B,S,json{id:Id, items:_, due:_}), refuse(S,B,json{id:Id})]).

frame(decline, quoted(B,S,Id,_), [gather, decline(B,S,json{id:Id})]).
frame(order,   quoted(B,S,Id,Total),
      [gather, private(\+ said(order(B,_,_))), private(affords(B,Total)),
       order(B,S,json{id:Id, total:Total}), then(ordered(B,S,Id,Total))]).

frame(deliver, ordered(B,S,Id,Total),
      [private(in_stock(S,Id)), ship(S,B,json{id:Id}), pay(B,S,json{id:Id, amount:Total})]).
frame(let_down, ordered(B,S,Id,_),
      [private(\+ in_stock(S,Id)), sorry(S,B,json{id:Id})]).
