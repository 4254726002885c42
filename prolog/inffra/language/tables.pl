:- module(inffra_tables,
          [ watch_tables/1,             % +Module
            outdate_tables/0
          ]).
:- use_module(library(lists)).
:- use_module(library(prolog_wrap)).
:- use_module(calls).
:- use_module(declarations).

/** <module> Tabled rules over facts that change

A table is right only for the facts from which it was computed, whether they were real or supposed.
So each tabled rule that may read a dynamic predicate is wrapped: a call first drops such tables, if
any dynamic predicate has changed since the last one.
*/

%!  watch_tables(+Module) is det.

watch_tables(Module) :-
    findall(Head, ( own_predicate(Module, Head), is_volatile(Module, Head) ), Tabled),
    findall(Head, ( own_predicate(Module, Head), is_dynamic(Module:Head) ), Dynamic),
    forall(member(Head, Tabled),
           ( copy_term(Tabled, Tables),
             wrap_predicate(Module:Head, inffra, Call,
                            ( inffra_tables:refresh(Module, Tables, Dynamic), Call ))
           )).

is_volatile(Module, Head) :-
    predicate_property(Module:Head, tabled),
    \+ \+ ( reached(Module, Head, Context:Goal), ( var(Goal) ; is_dynamic(Context:Goal) ) ).

is_dynamic(Goal) :-
    predicate_property(Goal, dynamic).

refresh(Module, Tabled, Dynamic) :-
    findall(Generation,
            ( member(Head, Dynamic),
              predicate_property(Module:Head, last_modified_generation(Generation))
            ),
            Generations),
    (   nb_current(inffra_tables, Module-Generations)
    ->  true
    ;   forall(member(Head, Tabled), abolish_table_subgoals(Module:Head)),
        nb_setval(inffra_tables, Module-Generations)
    ).

%!  outdate_tables is det.
%
%   An effect has been applied.  Two snapshots count their generations alike, so those cannot tell.

outdate_tables :-
    nb_setval(inffra_tables, outdated).
