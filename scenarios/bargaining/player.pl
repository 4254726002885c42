:- use_module(library(inffra)).
:- set_prolog_flag(optimise, true).

% All that makes the ordinary agent a bargainer: what a deal is worth, what state it is in, and what
% it notices about an offer.  values(Values, Total) has its own value for an item of each kind, and
% for the whole pool.

:- dynamic values/2.

utility(Self, accept(_,Self,Kept), Value) :-
    values(Values, _),
    worth(Kept, Values, 0, Value).
utility(Self, accept(Self,_,Asked), Value) :-
    values(Values, Total),
    worth(Asked, Values, 0, Lost),
    Value is Total - Lost.

abstraction(_, [], opening).
abstraction(Self, Prefix, offered(Peer,Move,Tenths,Waste)) :-
    last(Prefix, offer(Peer,Self,Asked)),
    length(Prefix, Move),
    rest(Asked, Left),
    own_tenths(Left, Tenths),
    (   wasteful(Left)
    ->  Waste = wasteful
    ;   Waste = lean
    ).

feature(Self, Prefix, offer(Self,Peer,Kept), Feature) :-
    (   rest(Kept, Left),
        split_feature(Prefix, Peer, Kept, Left, Feature)
    ;   once(( member(offer(Self,_,Earlier), Prefix), at_least(Kept, Earlier) )),
        Feature = no_better_than_refused
    ).
feature(Self, Prefix, offer(Peer,Self,Asked), Feature) :-
    nonvar(Asked),
    rest(Asked, Left),
    split_feature(Prefix, Peer, Left, Asked, Feature).

split_feature(_, _, Own, _, own(Tenths)) :-
    own_tenths(Own, Tenths).
split_feature(_, _, Own, _, wasteful) :-
    wasteful(Own).
split_feature(Prefix, Peer, _, Peers, peer(Eighths)) :-
    pool(Pool),
    demand(Prefix, Peer, Pool, Demand),
    guess(Pool, Demand, Peers, 0, 0, Eighths).
split_feature(Prefix, Peer, _, Peers, first_ask(Fifths)) :-
    memberchk(offer(Peer,_,Ask), Prefix),
    covered(Ask, Peers, 0, 0, Fifths).
split_feature(_, _, _, Peers, items(Fifths)) :-
    pool(Pool),
    covered(Pool, Peers, 0, 0, Fifths).

own_tenths(Share, Tenths) :-
    values(Values, Total),
    worth(Share, Values, 0, Value),
    Tenths is 10*Value // Total.

%   Share holds an item that is worth nothing to the agent.
wasteful(Share) :-
    values(Values, _),
    wasteful(Share, Values).

%   The rest runs for every candidate, and so is written as plain recursion, which is fastest.

wasteful([Count|Counts], [Value|Values]) :-
    (   Value =:= 0,
        Count > 0
    ->  true
    ;   wasteful(Counts, Values)
    ).

%   Demand counts each kind twice for each time that the peer has asked for it, on top of the pool.
demand([], _, Demand, Demand).
demand([offer(Sender,_,Ask)|Steps], Peer, Demand0, Demand) :-
    (   Sender == Peer
    ->  add_twice(Ask, Demand0, Demand1)
    ;   Demand1 = Demand0
    ),
    demand(Steps, Peer, Demand1, Demand).

add_twice([], [], []).
add_twice([Count|Ask], [Sum0|Sums0], [Sum|Sums]) :-
    Sum is Sum0 + 2*Count,
    add_twice(Ask, Sums0, Sums).

%   A guess at what a share is worth to the peer, where kinds that are in demand weigh more.
guess([], [], [], Got, All, Eighths) :-
    Eighths is round(8*Got/All).
guess([Count|Pool], [Wanted|Demand], [Some|Share], Got0, All0, Eighths) :-
    Items is max(Count, 1),
    Weight is (Wanted/Items) ** 2,
    Got is Got0 + Weight*Some/Items,
    All is All0 + Weight,
    guess(Pool, Demand, Share, Got, All, Eighths).

covered([], [], Met, All, Fifths) :-
    Fifths is 5*Met // max(All, 1).
covered([Wanted|Ask], [Some|Share], Met0, All0, Fifths) :-
    Met is Met0 + min(Wanted, Some),
    All is All0 + Wanted,
    covered(Ask, Share, Met, All, Fifths).

worth([], [], Sum, Sum).
worth([Count|Counts], [Value|Values], Sum0, Sum) :-
    Sum1 is Sum0 + Count*Value,
    worth(Counts, Values, Sum1, Sum).

rest(Share, Rest) :-
    pool(Pool),
    rest(Pool, Share, Rest).

rest([], [], []).
rest([Count|Pool], [Some|Share], [Left|Rest]) :-
    Left is Count - Some,
    rest(Pool, Share, Rest).

at_least([], []).
at_least([More|Mores], [Less|Lesses]) :-
    More >= Less,
    at_least(Mores, Lesses).
