:- module(inffra_purity,
          [ repeatable/1                % +Module
          ]).
:- use_module(library(lists)).
:- use_module(library(occurs)).

/** <module> Whether a program's answers may be cached
*/

%!  repeatable(+Module) is semidet.
%
%   The goals of Module give the same answers for as long as its facts stay the same.  That is
%   in doubt if a rule, guard or precondition mentions chance, a clock, a stream or the database,
%   or calls a goal that is put together as it runs, or if the module uses
%   code that is neither its own nor a library's.

repeatable(Module) :-
    \+ ( code(Module, Code), sub_term(Term, Code), callable(Term), impure(Term) ),
    \+ foreign_code(Module).

code(Module, Code) :-
    current_predicate(Module:Name/Arity),
    \+ sub_atom(Name, 0, _, _, $),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Module)),
    (   predicate_property(Module:Head, number_of_rules(Rules)),
        Rules > 0,
        clause(Module:Head, Code)
    ;   embedded(Head, Where, Code),
        clause(Module:Head, _),
        call(Where)
    ).

embedded(frame(_, Steps),                guard_in(Steps, Goal), Goal).
embedded(frame(_, _, Steps),             guard_in(Steps, Goal), Goal).
embedded(action(_, _, Preconditions, _), true,                  Preconditions).
embedded(case(_, _, Conditions, _),      true,                  Conditions).

guard_in(Steps, Goal) :-
    is_list(Steps),
    ( member({Goal}, Steps) ; member(private(Goal), Steps) ).

impure(Module:_) :-
    atom(Module),
    current_module(Module),
    !.
impure(Term) :-
    compound(Term),
    compound_name_arguments(Term, Name, [First|_]),
    var(First),
    memberchk(Name, [call, once, ignore, \+, maplist, foldl, include, exclude, forall]),
    !.
impure(Term) :-
    ( atom(Term) -> Name = Term ; compound_name_arity(Term, Name, _) ),
    (   memberchk(Name, [ abolish, apply, cputime, date, erase, exists_file, flag, frame_case,
                          frame_counts, gensym, get_flag, get_time, getenv, maybe, open, realtime,
                          remember, set_flag, shell, statistics
                        ])
    ;   member(Start, [ assert, b_, csv_, get_char, http_, nb_, odbc_, process_, py_, rand, read,
                        record, retract, substitution_, tcp_, thread_, trie_, uuid
                      ]),
        sub_atom(Name, 0, _, _, Start)
    ),
    between(0, 6, Arity),               % Term may be a closure that lacks arguments.
    functor(Goal, Name, Arity),
    ( predicate_property(inffra:Goal, visible) ; current_arithmetic_function(Goal) ),
    !.

foreign_code(Module) :-
    source_file_property(File, load_context(Module, _, _)),
    module_property(Used, file(File)),
    Used \== inffra,
    module_property(Used, class(user)).
