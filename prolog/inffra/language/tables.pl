:- module(inffra_tables,
          [ note_tables/1,              % +Module
            refresh_tables/1,           % +Module
            outdate_tables/0
          ]).
:- use_module(library(lists)).
:- use_module(calls).
:- use_module(declarations).
:- use_module(purity).

/** <module> Tabled rules over facts that change

A table is right only for the facts from which it was computed, whether they were real or supposed.
So before inffra calls a program, and after each supposition, it drops the tables if any dynamic
predicate has changed.  Tables that rest on static facts alone are no reason to.
*/

%!  note_tables(+Module) is det.

note_tables(Module) :-
    findall(Home, volatile_table(Module, Home), Found),
    sort(Found, Homes),
    findall(Head, ( own_predicate(Module, Head), is_dynamic(Module:Head) ), Dynamic),
    (   Homes == []
    ->  true
    ;   assertz(Module:'$tables'(Homes, Dynamic))
    ).

volatile_table(Module, Home) :-
    (   own_predicate(Module, Goal),
        Home = Module
    ;   program_goal(Module, Program),
        reached(Module, Program, Context:Goal),
        users_predicate(Context, Goal, Home),
        Home \== Module
    ),
    predicate_property(Home:Goal, tabled),
    \+ \+ ( reached(Home, Goal, Called), ( \+ pure_call(Module, Called) ; is_dynamic(Called) ) ).

is_dynamic(Goal) :-
    predicate_property(Goal, dynamic).

%!  refresh_tables(+Module) is det.

refresh_tables(Module) :-
    (   Module:'$tables'(Homes, Dynamic),
        findall(Generation,
                ( member(Head, Dynamic),
                  predicate_property(Module:Head, last_modified_generation(Generation))
                ),
                Generations),
        \+ nb_current(inffra_tables, Module-Generations)
    ->  forall(member(Home, Homes), abolish_module_tables(Home)),
        nb_setval(inffra_tables, Module-Generations)
    ;   true
    ).

%!  outdate_tables is det.
%
%   Something has changed that the generations cannot tell: two snapshots count theirs alike, and an
%   impure program may read anything.

outdate_tables :-
    nb_setval(inffra_tables, outdated).
