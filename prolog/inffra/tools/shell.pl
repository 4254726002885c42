:- module(inffra_shell, [start/0]).
:- use_module(library(lists)).
:- use_module('../cases/cases').
:- use_module(checking).
:- use_module('../io/memory').
:- use_module('../io/messages').

/** <module> What `inffra shell` does before the first prompt
*/

%!  start is det.
%
%   Load each `file=Path` of the command line into the module user, and then any `memory=Path`.
%   Errors in the files are printed, and the prompt still comes, so that make/0 can reload them.

start :-
    set_prolog_flag(encoding, utf8),
    set_prolog_flag(answer_write_options, [quoted(true), portray(true), max_depth(100)]),
    use_module(user:library(inffra)),
    forall(argument('file=', File), load_files(user:File, [if(not_loaded)])),
    prepare_cases(user),
    program_errors(user, Problems),
    forall(member(problem(_, Path:Line, Text), Problems), report("~w:~d: ~s", [Path, Line, Text])),
    forall(argument('memory=', Memory), recall(Memory)).

argument(Key, Value) :-
    current_prolog_flag(argv, Arguments),
    member(Argument, Arguments),
    atom_concat(Key, Value, Argument).

recall(Memory) :-
    catch(load_memory(user, Memory), error(Cause, _),
          (   message_text(error(Cause, _), Text),
              report("~w:~s", [Memory, Text]),
              halt(1)
          )).

report(Format, Arguments) :-
    print_message(error, format(Format, Arguments)).
