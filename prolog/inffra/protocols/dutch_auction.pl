% A Dutch auction.  The price falls until a bidder takes it, or until it would pass the lowest.
%
%   lot(A, Item, Start, Decrement, Lowest)
%   would_pay(B, Item, Price)                 it is asked of each price
:- include(library(inffra/language/protocol_header)).
:- dynamic lot/5, would_pay/3.

frame(opened,  [private(lot(A,I,P,_,_)), cfp(A,B,lot(I,P)), then(called(A,B,I,P))]).
frame(sold,    called(A,B,I,P),
               [private(would_pay(B,I,P)), propose(B,A,P),
                gather, private(\+ said('accept-proposal'(A,_,_))),
                'accept-proposal'(A,B,lot(I,P))]).
frame(beaten,  called(A,B,I,P),
               [private(would_pay(B,I,P)), propose(B,A,P),
                gather, private(said('accept-proposal'(A,_,_))), 'reject-proposal'(A,B,P)]).
frame(lowered, called(A,B,I,P),
               [refuse(B,A,P), gather, private(next_price(A,I,P,Lower)), cfp(A,B,lot(I,Lower)),
                then(called(A,B,I,Lower))]).
frame(closed,  called(A,B,I,P),
               [refuse(B,A,P), gather, private(\+ next_price(A,I,P,_)), inform(A,B,closed)]).

next_price(Auctioneer, Item, Price, Lower) :-
    \+ said(propose(_,Auctioneer,_)),
    lot(Auctioneer, Item, _, Step, Lowest),
    Lower is Price - Step,
    Lower >= Lowest.
