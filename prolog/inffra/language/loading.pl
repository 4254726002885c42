:- module(inffra_loading,
          [ load_program/3,             % +Module, +Sources, -Problems
            unload_program/1,           % +Module
            source_path/2               % +Identity, -Path
          ]).
:- use_module(library(lists)).
:- use_module(library(memfile)).
:- use_module(library(readutil)).
:- use_module('../../inffra', []).
:- use_module('../cases/cases').
:- use_module(flags).
:- use_module(frames).
:- use_module('../reasoning/knowledge').
:- use_module('../io/memory').
:- use_module('../io/messages').

/** <module> Loading users' files into a module of their own

The same file may be loaded for many agents at once, so each load has an identity of its own.
Whatever Prolog would print meanwhile is collected instead.
*/

:- dynamic loaded/3.                    % Module, Path, Identity
:- thread_local
    loading/1,                          % Module
    collected/1.                        % problem(Severity, File:Line, Text)

%!  load_program(+Module, +Sources:list(pair), -Problems:list) is det.
%
%   Create Module from Sources, which are `Path-Text`.  It sees no other module's clauses.
%   Problems holds `problem(Severity, File:Line, Text)` for each error or warning.

load_program(Module, Sources, Problems) :-
    set_module(Module:class(temporary)),
    set_module(Module:base(system)),
    use_module(Module:library(inffra)),
    setup_call_cleanup(
        asserta(loading(Module)),
        forall(member(Path-Text, Sources), load_source(Module, Path, Text)),
        retractall(loading(_))),
    findall(Problem, retract(collected(Problem)), Problems),
    forall(changeable(Module, Head), drop_repeated_facts(Module, Head)),
    note_initial_knowledge(Module),
    prepare_cases(Module).

load_source(Module, Path, _) :-
    loaded(Module, Path, _),
    !.
load_source(Module, Path, Text) :-
    atomic_list_concat([Path, Module], #, Identity),
    assertz(loaded(Module, Path, Identity)),
    setup_call_cleanup(
        open_utf8(Text, Stream),
        catch(load_files(Module:Identity, [stream(Stream), silent(true)]), Ball,
              abandoned(Ball, Path, Stream)),
        close(Stream)),
    (   source_file_property(Identity, module(_))
    ->  collect_error(module_file, Path:1)
    ;   true
    ).

%   A file that is included takes the encoding of this stream.

open_utf8(Text, Stream) :-
    new_memory_file(File),
    insert_memory_file(File, 0, Text),
    open_memory_file(File, read, Stream, [encoding(utf8), free_on_close(true)]).

abandoned(Ball, Path, Stream) :-
    (   memberchk(Ball, [inference_limit_exceeded, '$aborted', unwind(_)])
    ->  throw(Ball)
    ;   line_count(Stream, Line),
        collect_error(raised(Ball), Path:Line)
    ).

collect_error(Problem, Place) :-
    message_text(error(inffra(Problem), _), Text),
    assertz(collected(problem(error, Place, Text))).

%!  source_path(+Identity, -Path) is det.
%
%   Path is the user's name for the file that Prolog knows as Identity.

source_path(Identity, Path) :-
    (   loaded(_, Known, Identity)
    ->  Path = Known
    ;   Path = Identity
    ).

drop_repeated_facts(Module, Head) :-
    trie_new(Seen),
    forall(( clause(Module:Head, true, Reference), \+ trie_insert(Seen, Head) ), erase(Reference)),
    trie_destroy(Seen).

%!  unload_program(+Module) is det.
%
%   Free Module and all that it holds.

unload_program(Module) :-
    forall(retract(loaded(Module, _, Identity)), unload_file(Identity)),
    discard_cases(Module),
    discard_flags(Module),
    outdate_program(Module),
    abolish_module_tables(Module),
    retractall(system:'$load_context_module'(_, Module, _)),
    '$destroy_module'(Module).

:- multifile
    user:message_hook/3,
    user:prolog_load_file/2.

user:message_hook(Message, Kind, _) :-
    loading(_),
    memberchk(Kind, [error, warning]),
    (   Kind == warning,
        \+ memberchk(Message, [goal_failed(_, _), initialization_failure(_, _)])
    ->  Severity = warning
    ;   Severity = error
    ),
    located(Message, Identity:Line, Bare),
    source_path(Identity, Path),
    message_text(Bare, Text),
    (   collected(problem(error, Path:Line, _)),
        Message = goal_failed(_, _)
    ->  true                            % The error that made it fail says more.
    ;   assertz(collected(problem(Severity, Path:Line, Text)))
    ).

located(error(syntax_error(Cause), Context), File:Line, error(inffra(syntax(Cause)), _)) :-
    (   Context = file(File, Line, _, _)
    ;   Context = stream(Stream, Line, _, _),
        stream_property(Stream, file_name(File))
    ),
    !.
located(initialization_error(_, Error, Place), Place, error(inffra(raised(Error)), _)) :-
    !.
located(initialization_failure(_:Goal, Place), Place, goal_failed(initialization, Goal)) :-
    !.
located(Message, File:Line, Bare) :-
    (   source_location(File, Line)
    ->  true
    ;   once(( loading(Module), loaded(Module, File, _) )),
        Line = 1
    ),
    (   Message = error(_, _)
    ->  Bare = error(inffra(raised(Message)), _)
    ;   Message = goal_failed(Kind, _:Goal)
    ->  Bare = goal_failed(Kind, Goal)
    ;   Bare = Message
    ).

%   A plain file that a user's file consults belongs to the same agent.
user:prolog_load_file(Module:Spec, Options) :-
    loading(Module),
    ( Spec = library(Name) -> Name = inffra/protocols/_ ; true ),
    \+ memberchk(stream(_), Options),
    \+ memberchk(must_be_module(true), Options),
    absolute_file_name(Spec, Path, [file_type(prolog), access(read), file_errors(fail)]),
    read_file_to_string(Path, Text, [encoding(utf8), bom(true)]),
    \+ sub_string(Text, _, _, _, ":- module("),
    load_source(Module, Path, Text).
