% An English auction.  The price rises until just one bidder stays in, who pays it.
%
%   lot(A, Item, Start, Increment)
%   would_pay(B, Item, Price)         it is asked of each price
:- include(library(inffra/language/protocol_header)).
:- dynamic lot/4, would_pay/3.

frame(opened,  [private(lot(A,I,P,_)), cfp(A,B,lot(I,P)), then(called(A,B,I,P))]).
frame(stayed,  called(A,B,I,P), [private(would_pay(B,I,P)), propose(B,A,P), then(stays(A,B,I,P))]).
frame(dropped, called(A,B,_,P), [refuse(B,A,P)]).
frame(raised,  stays(A,B,I,P),
               [gather, private((has_rival(A,B,P), lot(A,I,_,Step), Higher is P + Step)),
                cfp(A,B,lot(I,Higher)), then(called(A,B,I,Higher))]).
frame(sold,    stays(A,B,I,P),
               [gather, private(\+ has_rival(A,B,P)), 'accept-proposal'(A,B,lot(I,P))]).

has_rival(Auctioneer, Bidder, Price) :-
    once(( said(propose(Other,Auctioneer,Price)), Other \== Bidder )).
