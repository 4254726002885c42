% A sealed-bid auction, in which the highest bidder pays its own bid.
%
%   sells(A, Item)
%   may_bid(B, Item, Price)     each price that B may bid
:- include(library(inffra/language/protocol_header)).
:- dynamic sells/2, may_bid/3.

frame(won,     [private(sells(A,I)), announce(A,B,I),
                private(may_bid(B,I,P)), {number(P)}, bid(B,A,P),
                gather, private(wins(A,P)), award(A,B,lot(I,P))]).
frame(lost,    [announce(A,B,I), private(may_bid(B,I,P)), {number(P)}, bid(B,A,P),
                gather, private(\+ wins(A,P)), reject(A,B,I)]).
frame(no_bid,  [announce(A,B,I), refuse(B,A,I)]).

wins(Auctioneer, Price) :-
    \+ said(award(Auctioneer,_,_)),
    \+ ( said(bid(_,Auctioneer,Higher)), Higher > Price ).
