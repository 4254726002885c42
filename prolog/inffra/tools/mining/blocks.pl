:- module(inffra_mining_blocks,
          [ find_blocks/2               % +Traces, -Folded
          ]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(library(ugraphs)).
:- use_module('../../language/steps').
:- use_module(lanes).
:- use_module(parts).

/** <module> Steps that come in any order

Two kinds of step are _rivals_ if each often comes straight after the other, and rivals of rivals
form a _family_. A _stretch_ is a longest series of steps of one family. Where stretches say each
kind once, or do so round after round, the rounds with the same kinds are examples of one _block_,
and lanes.pl decides whether they amount to an any_order.

A word is a list of Kind-Move. A stretch is Family-Word, and a family is named by its first kind.
*/

%!  find_blocks(+Traces, -Folded) is det.
%
%   Folded are Traces with any_order(Lanes) for the moves of each block, where a lane is a list of
%   moves. The lanes of a block always stand in the same order. A block that a `stop` breaks off is
%   dropped, since the trace is only a prefix anyway.

find_blocks(Traces, Folded) :-
    words(Traces, Words),
    families(Words, Families),
    maplist(stretches(Families), Words, Stretchess),
    findall(Family-Kinds,
            ( pairs_member(trace(_, Ending), Stretches, Traces, Stretchess),
              finished(Ending, Stretches, Finished),
              member(Family-Word, Finished),
              pairs_keys(Word, Kinds)
            ),
            Pairs),
    grouped(Pairs, Groups),
    findall(Block, ( member(_-Examples, Groups), block(Examples, Block) ), Blocks),
    maplist(fold_trace(Blocks), Traces, Stretchess, Folded).

pairs_member(Key, Value, Keys, Values) :-
    pairs_keys_values(Pairs, Keys, Values),
    member(Key-Value, Pairs).

finished(complete, Stretches, Stretches).
finished(stopped, Stretches, Finished) :-
    append(Finished, [_], Stretches).

                 /*******************************
                 *             KINDS            *
                 *******************************/

%   A kind is a performative, with its route or shape where conversations commonly have several.

words(Traces, Words) :-
    maplist(trace_features, Traces, Featured),
    findall(Use, ( member(Word, Featured), feature_use(Word, Use) ), Uses),
    grouped(Uses, Groups),
    convlist(telling, Groups, Telling),
    maplist(maplist(kind(Telling)), Featured, Words).

trace_features(trace(Moves, _), Featured) :-
    foldl(move_features, Moves, Featured, [], _).

move_features(Move, (Performative-[route-Route, shape-Shape])-Move, Known0, Known) :-
    Move = move(Step, _, _, Shape, _),
    functor(Step, Performative, _),
    step_parties(Step, Parties),
    foldl(introduction(Step), Parties, Route, Known0, Known).

%   A party is known by the step that brings it in, since its rank depends on the order.

introduction(Step, Party, Label, Known0, Known) :-
    (   memberchk(Party-Label, Known0)
    ->  Known = Known0
    ;   functor(Step, Performative, _),
        once(arg(Side, Step, Party)),
        aggregate_all(count, member(_-by(Performative, Side, _), Known0), Before),
        Label = by(Performative, Side, Before),
        Known = [Party-Label|Known0]
    ).

feature_use(Word, (Performative-Feature)-Count) :-
    findall((Performative-Feature)-Value,
            ( member((Performative-Features)-_, Word), member(Feature-Value, Features) ),
            All),
    sort(All, Distinct),
    group_pairs_by_key(Distinct, Groups),
    member((Performative-Feature)-Values, Groups),
    length(Values, Count).

telling(Feature-Counts, Feature) :-
    length(Counts, Total),
    aggregate_all(count, member(1, Counts), Single),
    Single < Total / 2.

kind(Telling, (Performative-Features)-Move, (Performative-Values)-Move) :-
    findall(Value,
            ( member(Feature-Value, Features), ord_memberchk(Performative-Feature, Telling) ),
            Values).

                 /*******************************
                 *           FAMILIES           *
                 *******************************/

%   Families maps each kind that has a rival to its family. A rare swap is a slip. Nor is it a swap
%   when a loop's last step comes before its first, so both orders must have the same Lead.

families(Words, Families) :-
    findall(next(One, Other, Lead),
            ( member(Word, Words),
              foldl(numbered, Word, Numbered, [], _),
              nextto(One-M, Other-N, Numbered),
              Lead is M - N
            ),
            Successions),
    tally(Successions, Counts),
    list_to_assoc(Counts, Table),
    findall(One-Other,
            ( member(next(One, Other, Lead)-Forth, Counts),
              One \== Other,
              Lag is -Lead,
              get_assoc(next(Other, One, Lag), Table, Back),
              min(Forth, Back) >= 0.05 * (Forth + Back)
            ),
            Rivals),
    vertices_edges_to_ugraph([], Rivals, Graph),
    transitive_closure(Graph, Closure),
    findall(Kind-Family, member(Kind-[Family|_], Closure), Pairs),
    list_to_assoc(Pairs, Families).

numbered(Kind-_, Kind-N, Counts, [Kind-N|Others]) :-
    (   selectchk(Kind-Before, Counts, Others)
    ->  N is Before + 1
    ;   N-Others = 1-Counts
    ).

stretches(Families, Word, Stretches) :-
    map_list_to_pairs(family(Families), Word, Keyed),
    group_pairs_by_key(Keyed, Stretches).

family(Families, Kind-_, Family) :-
    (   get_assoc(Kind, Families, Family)
    ->  true
    ;   Family = Kind
    ).

%   Steps that may each come any number of times are a loop, and no block.

block(Examples, Kinds-Lanes) :-
    convlist(even_rounds, Examples, Roundss),
    length(Examples, Total),
    length(Roundss, Even),
    Even >= 0.9 * Total,
    append(Roundss, Rounds),
    map_list_to_pairs(sort, Rounds, Keyed),
    grouped(Keyed, Groups),
    member(Kinds-Orders, Groups),
    orders_lanes(Orders, Lanes).

even_rounds(Kinds, Rounds) :-
    sort(Kinds, Set),
    rounds(Kinds, Set, Rounds).

rounds([], _, []) :-
    !.
rounds(Kinds, Set, [Round|Rounds]) :-
    same_length(Set, Round),
    append(Round, Later, Kinds),
    sort(Round, Set),
    rounds(Later, Set, Rounds).

                 /*******************************
                 *            FOLDING           *
                 *******************************/

fold_trace(Blocks, trace(_, Ending), Stretches, trace(Elements, Ending)) :-
    pairs_values(Stretches, Words),
    phrase(folded(Words, Blocks, Ending), Elements).

folded([], _, _) -->
    [].
folded([Word|Words], Blocks, Ending) -->
    (   { Word == [] }
    ->  folded(Words, Blocks, Ending)
    ;   { Words-Ending == []-stopped,
          member(_-Lanes, Blocks),
          foldl(advance, Word, Lanes, Left),
          memberchk([_|_], Left)
        }
    ->  []
    ;   { first_round(Blocks, Word, Lanes, Later) }
    ->  [any_order(Lanes)],
        folded([Later|Words], Blocks, Ending)
    ;   { pairs_values(Word, Moves) },
        foldl(element, Moves),
        folded(Words, Blocks, Ending)
    ).

element(Move) -->
    [Move].

first_round(Blocks, Word, Filled, Later) :-
    pairs_keys(Word, All),
    sort(All, Kinds),
    memberchk(Kinds-Lanes, Blocks),
    same_length(Kinds, Round),
    append(Round, Later, Word),
    foldl(advance, Round, Lanes, _),
    maplist(maplist(kind_move(Round)), Lanes, Filled).

advance(Kind-_, Lanes0, Lanes) :-
    once(select([Kind|Rest], Lanes0, Rest, Lanes)).

kind_move(Round, Kind, Move) :-
    memberchk(Kind-Move, Round).
