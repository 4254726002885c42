% Escrow.  A buyer B pays an escrow agent E, who pays the seller S once the goods have come.
%
%   buys(B, Item, Price, E)
%   can_supply(S, Item)
:- include(library(inffra/language/protocol_header)).
:- dynamic buys/4, can_supply/2.

frame(agreed,   [private(buys(B,X,P,E)), offer(B,S,deal(X,P,E)), accept(S,B,X),
                 deposit(B,E,for(S,P)), then(deposited(B,S,E,X,P))]).
frame(rejected, [offer(B,S,deal(X,_,_)), reject(S,B,X)]).
frame(paid,     deposited(B,S,E,X,P),
                [secured(E,S,P), private(can_supply(S,X)), deliver(S,B,X),
                 release(B,E,P), pay(E,S,P)]).
frame(refunded, deposited(B,S,E,_,P), [secured(E,S,P), cancel(S,E,P), refund(E,B,P)]).
frame(declined, deposited(B,S,E,X,P), [refuse(E,B,P), cancel(B,S,X)]).
