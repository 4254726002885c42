:- module(inffra_bridge_inputs, [watch/1, watched/1]).
:- use_module(library(lists)).
:- use_module(library(prolog_wrap)).

/** <module> The files that programs read, for a run that depends on them
*/

:- wrap_predicate(system:open(File, Mode, _), inffra, Open,
                  ( Open, inffra_bridge_inputs:note(File, Mode) )).
:- wrap_predicate(system:open(File, Mode, _, _), inffra, Open,
                  ( Open, inffra_bridge_inputs:note(File, Mode) )).

%!  watch(-Reply) is det.
%!  watched(-Paths:list(string)) is det.
%
%   Paths are the user's files that this engine has read since watch/1, and those of the modules
%   that its programs use, since those are read only once in a process.

watch([]) :-
    nb_setval(inffra_inputs, []).

watched(Paths) :-
    nb_getval(inffra_inputs, Opened),
    nb_delete(inffra_inputs),
    current_prolog_flag(home, Home),
    findall(Path,
            ( member(File-read, Opened), \+ sub_atom(File, 0, _, _, Home), atom_string(File, Path) ),
            Paths).

note(Given, Mode) :-
    (   nb_current(inffra_inputs, Opened),
        catch(absolute_file_name(Given, File), error(_, _), fail),
        \+ memberchk(File-_, Opened)
    ->  nb_setval(inffra_inputs, [File-Mode|Opened])
    ;   true
    ).

:- multifile user:prolog_load_file/2.

user:prolog_load_file(_:Spec, _) :-
    nb_current(inffra_inputs, _),
    absolute_file_name(Spec, File, [file_type(prolog), access(read), file_errors(fail)]),
    note(File, read),
    fail.
