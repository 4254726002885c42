:- module(inffra_summaries,
          [ case_table/4,               % +Module, +Frame, -Conditions, -Table
            case_parts/5,               % +Module, +Frame, ?Variables, -Constant, -Parts
            case_value/4,               % +Module, +Frame, +Index, -Value
            prepare_summaries/1,        % +Module
            update_summaries/4,         % +Module, +Case, +Times, +New
            reset_summaries/1,          % +Module
            discard_summaries/1         % +Module
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module('../language/frames').
:- use_module(similarity).
:- use_module(store).
:- use_module('../reasoning/sums').
:- set_prolog_flag(optimise, true).

/** <module> What is derived from a frame's cases: count tables, and the values of each variable

These take more memory than the cases do, and most agents never need them.  So each is built when
it is first asked of a frame, and kept up to date from then on.  It counts as built only once it is
whole, since a limit may interrupt the building.

A guard may ask for sigma inside snapshot/1, which undoes clauses but not tries.  So the tables are
found through the trie of '$tables'/1, which maps a frame to its `Conditions-Table` pairs.  The
values are '$value'/3 facts, and `'$seen'(Frame, Trie)` has the set of them.
*/

%!  case_table(+Module, +Frame, -Conditions:list, -Table) is nondet.
%
%   Table tallies the cases of Frame that have Conditions.  Their number is under the key `[]`,
%   and each of their parts under the path that case_parts/5 gives.  It lasts until cases are
%   forgotten.

case_table(Module, Frame, Conditions, Table) :-
    Module:'$tables'(Built),
    (   trie_lookup(Built, Frame, Tables)
    ->  true
    ;   findall(Set, distinct(Set, stored_case(Module, Frame, _, Set, _)), Sets),
        maplist(build_table(Module, Frame), Sets, Tables),
        trie_insert(Built, Frame, Tables)
    ),
    member(Conditions-Table, Tables).

build_table(Module, Frame, Conditions, Conditions-Table) :-
    trie_new(Table),
    forall(stored_case(Module, Frame, Variables, Conditions, Count),
           tally_case(Module, Frame, Variables, Count, Table)).

tally_case(Module, Frame, Variables, Count, Table) :-
    count_up(Table, [], Count),
    case_parts(Module, Frame, Variables, _, Parts),
    forall(member(part(Path, Term, _), Parts), tally(Table, Path, Term, Count)).

%!  case_parts(+Module, +Frame, ?Variables, -Constant:number, -Parts:list) is det.
%
%   The weighted_parts/3 of the frame's steps, as `part(Path, Term, Weight)`.

case_parts(Module, Frame, Variables, Constant, Parts) :-
    Module:'$parts'(Frame, Variables, Constant, Parts),
    !.

%!  case_value(+Module, +Frame, +Index:integer, -Value) is nondet.
%
%   The frame's variable number Index has Value in some case.  The latest new value comes first.

case_value(Module, Frame, Index, Value) :-
    (   Module:'$seen'(Frame, _)
    ->  true
    ;   retractall(Module:'$value'(Frame, _, _)),
        trie_new(Seen),
        forall(stored_case(Module, Frame, Variables, _, _),
               note_values(Module, Frame, Variables, Seen)),
        assertz(Module:'$seen'(Frame, Seen))
    ),
    Module:'$value'(Frame, Index, Stored),      % Unbound for the same reason as in known_case/2.
    Value = Stored.

note_values(Module, Frame, Variables, Seen) :-
    forall(( arg(Index, Variables, Value),
             ground(Value),
             trie_insert(Seen, Index-Value),
             \+ holds_sum(Value)
           ),
           asserta(Module:'$value'(Frame, Index, Value))).

%!  update_summaries(+Module, +Case, +Times:number, +New:boolean) is det.
%
%   Take what count_case/5 has just stored into the summaries that are built.

update_summaries(Module, case(Frame, Conditions, Variables), Times, New) :-
    Module:'$tables'(Built),
    (   trie_lookup(Built, Frame, Tables)
    ->  (   memberchk(Conditions-Table, Tables)
        ->  true
        ;   trie_new(Table),
            append(Tables, [Conditions-Table], More),
            trie_delete(Built, Frame, _),
            trie_insert(Built, Frame, More)
        ),
        tally_case(Module, Frame, Variables, Times, Table)
    ;   true
    ),
    (   New == true,
        Module:'$seen'(Frame, Seen)
    ->  note_values(Module, Frame, Variables, Seen)
    ;   true
    ).

%!  prepare_summaries(+Module) is det.
%!  reset_summaries(+Module) is det.
%!  discard_summaries(+Module) is det.
%
%   Preparing builds none yet.  Resetting frees those that are built, and so goes back to that
%   state.  Discarding leaves nothing.

prepare_summaries(Module) :-
    dynamic([Module:'$tables'/1, Module:'$seen'/2, Module:'$value'/3, Module:'$parts'/4]),
    forall(( frame_steps(Module, Frame, Variables, Steps),
             weighted_parts(Steps, Constant, Pairs),
             foldl(numbered_part, Pairs, Parts, 1, _)
           ),
           assertz(Module:'$parts'(Frame, Variables, Constant, Parts))),
    reset_summaries(Module).

numbered_part(Term-Weight, part([Index], Term, Weight), Index, Next) :-
    Next is Index + 1.

reset_summaries(Module) :-
    free_summaries(Module),
    trie_new(Built),
    assertz(Module:'$tables'(Built)).

discard_summaries(Module) :-
    free_summaries(Module),
    retractall(Module:'$parts'(_, _, _, _)).

free_summaries(Module) :-
    forall(retract(Module:'$tables'(Built)),
           ( forall(( trie_gen(Built, _, Tables), member(_-Table, Tables) ), trie_destroy(Table)),
             trie_destroy(Built)
           )),
    forall(retract(Module:'$seen'(_, Seen)), trie_destroy(Seen)),
    retractall(Module:'$value'(_, _, _)).
