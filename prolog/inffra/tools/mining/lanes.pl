:- module(inffra_mining_lanes,
          [ orders_lanes/2              % +Orders, -Lanes
          ]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../../language/declarations', [too_many_orders/2]).
:- use_module(parts).

/** <module> The lanes of an any_order, from the orders in which its steps were seen

Steps that keep their order form lanes, the longest first. That the lanes interleave freely is then
put to the test, since a few fixed orders, or a step that waits for two lanes, must not be taken for
it.
*/

%!  orders_lanes(+Orders:list(list), -Lanes:list(list)) is semidet.
%
%   Orders are permutations of the same kinds of step, and look like interleavings of Lanes. Fails
%   if there are too few to tell, or if an any_order could not hold so many states.

orders_lanes(Orders, Lanes) :-
    length(Orders, Total),
    Total >= 10,
    Orders = [First|_],
    First = [_, _|_],
    findall(One-Other,
            ( member(Order, Orders), append(_, [One|Later], Order), member(Other, Later) ),
            Pairs),
    tally(Pairs, Counts),
    findall(Pair, ( member(Pair-Count, Counts), Count >= 0.98 * Total ), Fixed),
    lanes(First, Fixed, Unsorted),
    sort(Unsorted, Lanes),
    Lanes = [_, _|_],
    \+ too_many_orders(Lanes, _),
    forall(two_lanes(Lanes, Lane, Other), overtakes(Counts, Lane, Other)),
    interleave_freely(Lanes, Orders).

two_lanes(Lanes, Lane, Other) :-
    select(Lane, Lanes, Others),
    member(Other, Others).

lanes([], _, []).
lanes([Kind|Kinds], Fixed, [Lane|Lanes]) :-
    map_list_to_pairs(rank(Fixed), [Kind|Kinds], Ranked),
    sort(1, @>=, Ranked, Sorted),
    pairs_values(Sorted, LatestFirst),
    foldl(add_chain(Fixed), LatestFirst, [], Chains),
    max_member(_-Lane, Chains),
    subtract([Kind|Kinds], Lane, Others),
    lanes(Others, Fixed, Lanes).

rank(Fixed, Kind, Rank) :-
    aggregate_all(count, member(_-Kind, Fixed), Rank).

%   Chains has Length-Chain for the longest chain that starts with each kind so far.

add_chain(Fixed, Kind, Chains, [Length-[Kind|Chain]|Chains]) :-
    findall(Size-[Next|Rest],
            ( member(Size-[Next|Rest], Chains), ord_memberchk(Kind-Next, Fixed) ),
            Following),
    max_member(Shorter-Chain, [0-[]|Following]),
    Length is Shorter + 1.

%   Lane has begun before Other ended, and more than once.

overtakes(Counts, [First|_], Other) :-
    last(Other, Last),
    memberchk((First-Last)-Count, Counts),
    Count >= 2.

%   Each step may come straight after each of another lane. The successions that Orders lack are no
%   more than chance explains, allowing for the ways to pick so many.

interleave_freely(Lanes, Orders) :-
    findall(One-Other, ( member(Order, Orders), nextto(One, Other, Order) ), All),
    sort(All, Seen),
    findall(Pair-Chance, succession(Lanes, Pair, Chance), Possible),
    findall(Chance, ( member(Pair-Chance, Possible), \+ ord_memberchk(Pair, Seen) ), Missing),
    maplist(length, [Orders, Possible, Missing], [Total, Places, Gaps]),
    sum_list(Missing, Mass),
    log_merges(Gaps, Places - Gaps, Picks),
    Total * Mass =< 4 + Picks.

%   Chance is about that of One straight before Next, if all interleavings are equally likely.

succession(Lanes, One-Next, Chance) :-
    append(Lanes, Kinds),
    two_lanes(Lanes, Lane, Other),
    maplist(length, [Kinds, Lane, Other], [Size, M, N]),
    nth1(I, Lane, One),
    nth1(J, Other, Next),
    log_merges(I - 1, J - 1, Before),
    log_merges(M - I, N - J, After),
    log_merges(M, N, All),
    Chance is exp(Before + After - All) * (M + N) / Size.

%   The logarithm of the number of ways to interleave M things with N.

log_merges(M, N, Log) :-
    Log is lgamma(M + N + 1) - lgamma(M + 1) - lgamma(N + 1).
