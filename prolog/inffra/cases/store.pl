:- module(inffra_store,
          [ new_store/2,                % +Module, +Version
            store_version/2,            % +Module, ?Version
            discard_store/1,            % +Module
            count_prefix/5,             % +Module, +Origin, +Frame, +Done, +Times
            prefix_count/5,             % +Module, +Origin, +Frame, +Done, -Count
            count_case/5,               % +Module, +Origin, +Case, +Times, -New
            stored_case/5,              % +Module, ?Frame, ?Variables, ?Conditions, -Count
            remembered_count/3,         % +Module, ?Case, -Count
            remembered_weight/2,        % +Module, -Weight
            forget_cases/2              % +Module, +Room
          ]).
:- use_module(library(aggregate)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(similarity, [count_up/3, count_of/3]).
:- use_module(weight).
:- set_prolog_flag(optimise, true).

/** <module> Where the cases and counters are kept

A Case is `case(Frame, Conditions, Variables)`, and an Origin is `authored` or `remembered`.

Each distinct case is one `'$case'(Frame, Hash, Case, Weight)`, in order of first sight.  Hash is
that of its conditions.  An authored case has Weight 0, even if it is also remembered.  The counts
are in the two tries of `'$store'(Version, Lasting, Remembered)`.  Lasting has h_T and the authored
cases.  Remembered has the other cases and their total `weight`.  Deleting keys would not free all
of a trie's memory, so forgetting replaces that trie.
*/

%!  new_store(+Module, +Version) is det.
%!  store_version(+Module, ?Version) is semidet.
%!  discard_store(+Module) is det.
%
%   Module has at most one store, which is for one Version of its frames.

new_store(Module, Version) :-
    dynamic([Module:'$store'/3, Module:'$case'/4]),
    trie_new(Lasting),
    trie_new(Remembered),
    assertz(Module:'$store'(Version, Lasting, Remembered)).

store_version(Module, Version) :-
    current_predicate(Module:'$store'/3),
    Module:'$store'(Version, _, _).

discard_store(Module) :-
    retractall(Module:'$case'(_, _, _, _)),
    forall(retract(Module:'$store'(_, Lasting, Remembered)),
           ( trie_destroy(Lasting), trie_destroy(Remembered) )).

%!  count_prefix(+Module, +Origin, +Frame, +Done:integer, +Times:number) is det.
%!  prefix_count(+Module, +Origin, +Frame, +Done:integer, -Count:number) is det.
%
%   How many encounters of Origin matched the first Done steps of Frame.

count_prefix(Module, Origin, Frame, Done, Times) :-
    Module:'$store'(_, Lasting, _),
    count_up(Lasting, prefix(Origin, Frame, Done), Times).

prefix_count(Module, Origin, Frame, Done, Count) :-
    Module:'$store'(_, Lasting, _),
    count_of(Lasting, prefix(Origin, Frame, Done), Count).

%!  count_case(+Module, +Origin, +Case, +Times:number, -New:boolean) is det.
%
%   Case was enacted Times more.  New says whether the store lacked it.

count_case(Module, Origin, Case, Times, New) :-
    Module:'$store'(_, Lasting, Remembered),
    (   ( trie_lookup(Remembered, Case, _) ; trie_lookup(Lasting, Case, _) )
    ->  New = false
    ;   New = true,
        Case = case(Frame, Conditions, Variables),
        (   Origin == authored
        ->  Weight = 0
        ;   case_weight(Variables, Weight)
        ),
        term_hash(Conditions, Hash),
        assertz(Module:'$case'(Frame, Hash, Case, Weight)),
        count_up(Remembered, weight, Weight)
    ),
    (   Origin == authored
    ->  count_up(Lasting, Case, Times)
    ;   count_up(Remembered, Case, Times)
    ).

%!  stored_case(+Module, ?Frame, ?Variables, ?Conditions:list, -Count:integer) is nondet.
%
%   Each case in order of first sight, with its authored and remembered counts summed.

stored_case(Module, Frame, Variables, Conditions, Count) :-
    Case = case(Frame, Conditions, Variables),
    known_case(Module, Case),
    Module:'$store'(_, Lasting, Remembered),
    count_of(Lasting, Case, Authored),
    count_of(Remembered, Case, Times),
    Count is Authored + Times.

%   A compound argument would make Prolog index inside it, and SWI-Prolog 9.0 never frees a clause
%   that such an index has held.

known_case(Module, Case) :-
    Case = case(Frame, Conditions, _),
    term_hash(Conditions, Hash),
    Module:'$case'(Frame, Hash, Stored, _),
    Case = Stored.

%!  remembered_count(+Module, ?Case, -Count:integer) is nondet.
%
%   Each remembered case in order of first sight, without its authored count.

remembered_count(Module, Case, Count) :-
    known_case(Module, Case),
    Module:'$store'(_, _, Remembered),
    trie_lookup(Remembered, Case, Count).

%!  remembered_weight(+Module, -Weight:number) is det.
%
%   The sum of case_weight/2 over the cases that can be forgotten.

remembered_weight(Module, Weight) :-
    Module:'$store'(_, _, Remembered),
    count_of(Remembered, weight, Weight).

%!  forget_cases(+Module, +Room:number) is det.
%
%   Keep remembered cases that together weigh at most Room: the most frequent, and among equals
%   the latest to be first seen.  A memory file holds both count and order, so a restored agent
%   forgets what the saved one would have.

forget_cases(Module, Room) :-
    Module:'$store'(Version, Lasting, Old),
    findall(Count-(Weight-Clause),
            ( clause_case(Module, Clause, Case, Weight), trie_lookup(Old, Case, Count) ),
            Pairs),
    keysort(Pairs, Ascending),
    reverse(Ascending, Ranked),
    pairs_values(Ranked, Candidates),
    fill(Candidates, Room, Kept, Dropped),
    trie_new(New),
    forall(( member(_-Clause, Kept), clause_case(Module, Clause, Case, _) ),
           ( trie_lookup(Old, Case, Count), trie_insert(New, Case, Count) )),
    aggregate_all(sum(Weight), member(Weight-_, Kept), Total),
    trie_insert(New, weight, Total),
    transaction(( forall(member(Clause, Dropped), erase(Clause)),
                  retractall(Module:'$store'(_, _, _)),
                  assertz(Module:'$store'(Version, Lasting, New))
                )),
    trie_destroy(Old).

clause_case(Module, Clause, Case, Weight) :-
    clause(Module:'$case'(_, _, Case, Weight), true, Clause).

fill([], _, [], []).
fill([Weight-Clause|Candidates], Room, Kept, Dropped) :-
    (   Weight =< Room
    ->  Left is Room - Weight,
        Kept = [Weight-Clause|Rest],
        fill(Candidates, Left, Rest, Dropped)
    ;   Dropped = [Clause|Rest],
        fill(Candidates, Room, Kept, Rest)
    ).
