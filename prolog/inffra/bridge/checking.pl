:- module(inffra_bridge_checking, [warnings/2]).
:- use_module(library(apply)).
:- use_module('../tools/checking/warnings').
:- use_module(program).

/** <module> The checker's warnings.  Its errors come with loading
*/

%!  warnings(+Module, -Rows:list) is det.

warnings(Module, Rows) :-
    program_warnings(Module, Problems),
    maplist(problem_row, Problems, Rows).
