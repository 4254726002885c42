:- module(inffra_bridge, [serve/2]).
:- set_module(base(system)).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(bridge/limits).
:- use_module(io/messages).
:- use_module(language/flags).
:- use_module(language/tables).

/** <module> The one entry point for Python

A request is the text of `request(Handler, Goal, Inferences, Stack)`.  Goal is called, with one
more argument, in the file bridge/Handler.pl.  It binds that argument to numbers, strings and
lists of those, which Prolog writes and Python reads without any conversion of our own.  Goal may
be `with_flags(Module, Inner)`, for a program that may have Prolog flags of its own.

After a call that was aborted (see bridge/limits.pl), the request `aborted` gets its error.
*/

:- dynamic handler/2.                   % Name, Module

%!  serve(+Request:string, -Reply:string) is det.
%
%   Reply is the text of `["ok", Result]`.  After an exception it is that of `[Kind, Message]`, with
%   the error's cause as a third member if a value may have caused it.

serve(Request, Reply) :-
    catch(answer(Request, Answer), Error, failure(Error, Answer)),
    flush_output(user_output),
    format(string(Reply), "~W", [Answer, [quoted(true), character_escapes_unicode(true)]]).

answer(Request, ["ok", Result]) :-
    read_term_from_atom(Request, Term, [module(inffra_bridge)]),
    (   Term = request(Handler, Goal, Inferences, Stack)
    ->  true
    ;   abort_error(Error),
        throw(Error)
    ),
    (   handler_module(Handler, Module),
        within_limits(handle(Goal, Module, Result), Inferences, Stack)
    ->  true
    ;   raise(failed(Handler, Goal))
    ).

handle(with_flags(Program, Goal), Module, Result) :-
    !,
    outdate_tables,
    with_flags(Program, call(Module:Goal, Result)).
handle(Goal, Module, Result) :-
    call(Module:Goal, Result).

%!  before_exit is det.
%
%   Python is ending.  A host's at_halt/1 hooks run, and what it has written is flushed.

before_exit :-
    catch('$run_at_halt', _, true),
    forall(stream_property(Stream, output), catch(flush_output(Stream), _, true)).

handler_module(Handler, Module) :-
    handler(Handler, Module),
    !.
handler_module(Handler, Module) :-
    module_property(inffra_bridge, file(Bridge)),
    file_name_extension(Folder, pl, Bridge),
    atomic_list_concat([Folder, /, Handler, '.pl'], File),
    load_files(File, [imports([]), if(not_loaded), encoding(utf8)]),
    module_property(Module, file(File)),
    assertz(handler(Handler, Module)).

failure(Error, [Kind, Text|Causes]) :-
    (   Error = error(inffra(Problem), _)
    ->  true
    ;   Problem = raised(Error)
    ),
    once(kind(Problem, Kind)),
    message_text(error(inffra(Problem), _), Whole),
    (   sub_string(Whole, 0, 600, _, Start)         % It may quote a peer's huge number.
    ->  string_concat(Start, "...", Text)
    ;   Text = Whole
    ),
    findall(Written, ( cause(Error, Cause), format(string(Written), "~k", [Cause]) ), Causes).

cause(error(inffra(in_frame(_, Error)), _), Cause) :- cause(Error, Cause).
cause(error(Cause, _), Cause) :-
    memberchk(Cause, [ type_error(_, _), domain_error(_, _), evaluation_error(_), syntax_error(_),
                       existence_error(key, _, _),
                       inffra(not_a_utility(_, _)), inffra(own_culprit(_))
                     ]),
    acyclic_term(Cause),
    \+ ( sub_term(Part, Cause), blob(Part, _), \+ atom(Part), Part \== [] ).

kind(in_frame(_, Error),                  Kind)      :- kind(raised(Error), Kind).
kind(raised(error(inffra(Problem), _)),   Kind)      :- kind(Problem, Kind).
kind(raised(inference_limit_exceeded),    "limit").
kind(raised(error(resource_error(_), _)), "limit").
kind(too_deep(_),                         "limit").
kind(too_many_substitutions(_),           "limit").
kind(endless_range(_),                    "limit").
kind(unreadable(_, _),                    "message").
kind(too_many_names(_),                   "limit").
kind(holds_sum(_),                        "message").
kind(not_a_step(_),                       "message").
kind(not_ground(_),                       "message").
kind(not_dynamic(_),                      "message").
kind(memory(_, _),                        "file").
kind(_,                                   "prolog").
