:- module(inffra_sources,
          [ written_frames/2,           % +Module, -Frames
            written_clause/4,           % +Module, +Head, -Body, -Place
            written_fact/3,             % +Module, +Head, -Place
            first_place/2,              % +Module, -Place
            problems/3                  % +Severity, :Finder, -Problems
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../../language/calls').
:- use_module('../../language/frames').
:- use_module('../../language/loading').
:- use_module('../../io/messages').
:- use_module('../../language/steps').
:- use_module(wording).

/** <module> Clauses as their author wrote them, and problems at their places

A _source_ is `source(Subject, Names, File:Line)`.  Subject is what a message speaks of:
`frame(Name)`, `action(Action)`, `case(Frame)` or `file`.  Names holds `Name=Variable`.
*/

:- meta_predicate problems(+, 2, -).

%!  written_frames(+Module, -Frames:list) is det.
%
%   Frames holds `written(Frame, Entry, Trajectory, Source)`, also for a frame that is malformed
%   or whose name is taken, so that one mistake neither hides others nor makes them up.

written_frames(Module, Frames) :-
    findall(written(Frame, Entry, Trajectory, source(frame(Frame), Names, Place)),
            (   frame_written(Module, Clause, Names, Place),
                frame_clause(Clause, Frame, Entry, Elements),
                (   is_list(Elements)
                ->  flat_trajectory(Elements, Flat),
                    exclude(var, Flat, Trajectory)
                ;   Trajectory = []
                )
            ),
            Frames).

frame_written(Module, Clause, Names, Path:Line) :-
    Module:'$source'(Clause, Names, Identity:Line),
    source_path(Identity, Path).
frame_written(Module, Clause, Names, Place) :-
    frame_source(Module, Clause, Names, Known),
    Known == unknown,
    copy_term(Clause, Head),
    once(written_clause(Module, Head, _, Place)).

%!  written_clause(+Module, +Head, -Body, -Place) is nondet.
%!  written_fact(+Module, +Head, -Place) is nondet.
%
%   The clause at Place has Head, or yields it.

written_clause(Module, Head, Body, Place) :-
    rule_body(Module, Head, Body, Reference),
    (   clause_property(Reference, file(Identity)),
        clause_property(Reference, line_count(Line))
    ->  source_path(Identity, Path),
        Place = Path:Line
    ;   first_place(Module, Place)
    ).

written_fact(Module, Head, Place) :-
    written_clause(Module, Head, Body, Place),
    call(Module:Body).

%!  first_place(+Module, -Place) is det.
%
%   Place is the top of the first file, which stands in where a problem has no line of its own.

first_place(Module, Path:1) :-
    (   inffra_loading:loaded(Module, First, _)
    ->  Path = First
    ;   Path = Module
    ).

%!  problems(+Severity, :Finder, -Problems:list) is det.
%
%   Problems is the set of `problem(Severity, Place, Text)` for each `call(Finder, Source, Fault)`.

problems(Severity, Finder, Problems) :-
    findall(problem(Severity, Place, Text),
            (   call(Finder, source(Subject, Names, Place), Fault),
                maplist(name_variable, Names),
                term_variables(Subject-Fault, Nameless),
                maplist(=('$VAR'('_')), Nameless),
                message_text(inffra(check(Subject, Fault)), Text)
            ),
            Found),
    list_to_set(Found, Problems).

name_variable(Name=Variable) :-
    ignore(Variable = '$VAR'(Name)).
