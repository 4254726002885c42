:- module(inffra_bridge_program, [load/3, unload/2, query/4, problem_row/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module('../agent/dependencies', [discard_dependencies/1]).
:- use_module('../tools/checking').
:- use_module('../language/loading').
:- use_module('../language/tables').
:- use_module('../io/messages').
:- use_module('../io/terms').

/** <module> Programs, as Python loads, queries and frees them
*/

%!  load(+Module, +Sources:list(pair), -Problems:list) is det.
%
%   Problems holds `[Severity, File, Line, Message]`.

load(Module, Sources, Rows) :-
    load_program(Module, Sources, Printed),
    program_errors(Module, Errors),
    append(Printed, Errors, Problems),
    maplist(problem_row, Problems, Rows).

%!  problem_row(+Problem, -Row:list) is det.

problem_row(problem(Kind, Path:Line, Text), [Severity, File, Line, Text]) :-
    atom_string(Kind, Severity),
    atom_string(Path, File).

%!  unload(+Module, -Reply) is det.

unload(Module, []) :-
    discard_dependencies(Module),
    unload_program(Module).

%!  query(+Module, +Text, +Limit:integer, -Answers:list) is det.
%
%   Answers holds a list of `[Name, Value]` for each solution of the goal in Text.

query(Module, Text, Limit, Answers) :-
    text_term(Text, Module, 1000, Goal, Names),
    refresh_tables(Module),
    Over is Limit + 1,
    findall(Answer, ( limit(Over, Module:Goal), convlist(binding, Names, Answer) ), Answers),
    (   length(Answers, Over)
    ->  raise(too_many_substitutions(Limit))
    ;   true
    ).

binding(Variable=Value, [Name, Text]) :-
    \+ sub_atom(Variable, 0, _, _, '_'),
    atom_string(Variable, Name),
    term_text(Value, Text).
