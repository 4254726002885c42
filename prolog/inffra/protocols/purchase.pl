% A purchase with a carrier.  A buyer B orders from a seller S, who chooses a carrier C.
%
%   wants(B, Item)
%   carrier(S, C)
%   loses(C, Item)
:- include(library(inffra/language/protocol_header)).
:- dynamic wants/2, carrier/2, loses/2.

frame(delivered, [private(wants(B,X)), order(B,S,X), private(carrier(S,C)), ship(S,C,parcel(X,B)),
                  private(\+ loses(C,X)), deliver(C,B,X), pay(B,S,X)]).
frame(lost,      [order(B,S,X), private(carrier(S,C)), ship(S,C,parcel(X,B)),
                  private(loses(C,X)), lost(C,B,X), complain(B,S,X)]).
frame(declined,  [order(B,S,X), private(carrier(S,C)), ship(S,C,parcel(X,B)),
                  refuse(C,S,X), cancel(S,B,X)]).
frame(refused,   [order(B,S,X), refuse(S,B,X)]).
