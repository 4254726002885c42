:- use_module(library(inffra)).

:- dynamic values/2.

utility(Self, accept(_,Self,Kept), Value) :-
    values(Values, _),
    worth(Kept, Values, 0, Value).
utility(Self, accept(Self,_,Kept), Value) :-
    values(Values, Total),
    worth(Kept, Values, 0, Lost),
    Value is Total - Lost.

worth([], [], Sum, Sum).
worth([Count|Counts], [Value|Values], Sum0, Sum) :-
    Sum1 is Sum0 + Count*Value,
    worth(Counts, Values, Sum1, Sum).

abstraction(_, [], opening).
abstraction(Self, Prefix, offered(Peer,Move,Tenths)) :-
    last(Prefix, offer(Peer,Self,Kept)),
    length(Prefix, Move),
    utility(Self, accept(Self,Peer,Kept), Value),
    values(_, Total),
    Tenths is round(10*Value/Total).

feature(Self, Prefix, offer(Self,Peer,Kept), Feature) :-
    pool(Pool),
    maplist(plus, Kept, Left, Pool),
    evidence(Self, Peer, Prefix, Pool, Kept, Left, Feature).
feature(Self, Prefix, offer(Peer,Self,Left), Feature) :-
    ground(Left),
    pool(Pool),
    maplist(plus, Kept, Left, Pool),
    evidence(Self, Peer, Prefix, Pool, Kept, Left, Feature).

evidence(_, _, _, Pool, _, Left, share(Fifths)) :-
    sum_list(Pool, All),
    sum_list(Left, Some),
    Fifths is 5*Some // All.
evidence(_, _, _, _, Kept, _, own(Tenths)) :-
    values(Values, Total),
    worth(Kept, Values, 0, Value),
    Tenths is round(10*Value/Total).
evidence(_, Peer, Prefix, _, _, Left, first(Cover)) :-
    memberchk(offer(Peer,_,Ask), Prefix),
    cover(Ask, Left, 0, 0, Cover).
evidence(_, Peer, Prefix, _, _, Left, last(Cover)) :-
    last(Prefix, offer(Peer,_,Ask)),
    cover(Ask, Left, 0, 0, Cover).
evidence(Self, _, Prefix, _, Kept, _, refused) :-
    once(( member(offer(Self,_,Before), Prefix), maplist(=<, Before, Kept) )).

cover([], [], Met, Asked, Cover) :-
    Cover is 5*Met // max(Asked, 1).
cover([Ask|Asks], [Count|Counts], Met0, Asked0, Cover) :-
    Met is Met0 + min(Ask, Count),
    Asked is Asked0 + Ask,
    cover(Asks, Counts, Met, Asked, Cover).
