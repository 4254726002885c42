:- module(inffra_bridge, [serve/2]).
:- use_module(library(prolog_wrap)).
:- use_module(io/messages).

/** <module> The one entry point for Python

A request is the text of `request(Handler, Goal, Inferences, Stack)`.  Goal is called, with one
more argument, in the file bridge/Handler.pl.  It binds that argument to numbers, strings and
lists of those, which Prolog writes and Python reads without any conversion of our own.
*/

:- dynamic handler/2.                   % Name, Module

:- set_prolog_flag(encoding, utf8).

% The engine shares its process with Python, so no user's file may end it.
:- wrap_predicate(system:halt(_), inffra, _, inffra_messages:raise(halted)).

%!  serve(+Request:string, -Reply:string) is det.
%
%   Reply is the text of `["ok", Result]`, or of `[Kind, Message]` after an exception.

serve(Request, Reply) :-
    catch(answer(Request, Answer), Error, failure(Error, Answer)),
    flush_output(user_output),
    format(string(Reply), "~W", [Answer, [quoted(true), character_escapes_unicode(true)]]).

answer(Request, ["ok", Result]) :-
    read_term_from_atom(Request, Term, [module(inffra_bridge)]),
    Term = request(Handler, Goal, Inferences, Stack),
    handler_module(Handler, Module),
    (   current_prolog_flag(stack_limit, Stack)
    ->  true
    ;   set_prolog_flag(stack_limit, Stack)
    ),
    call_with_inference_limit(call(Module:Goal, Result), Inferences, Status),
    !,
    (   Status == inference_limit_exceeded
    ->  throw(Status)
    ;   true
    ).

handler_module(Handler, Module) :-
    handler(Handler, Module),
    !.
handler_module(Handler, Module) :-
    module_property(inffra_bridge, file(Bridge)),
    file_name_extension(Folder, pl, Bridge),
    atomic_list_concat([Folder, /, Handler, '.pl'], File),
    load_files(File, [imports([]), if(not_loaded)]),
    module_property(Module, file(File)),
    assertz(handler(Handler, Module)).

failure(Error, [Kind, Text]) :-
    (   Error = error(inffra(Problem), _)
    ->  true
    ;   Problem = raised(Error)
    ),
    once(kind(Problem, Kind)),
    message_text(error(inffra(Problem), _), Whole),
    (   sub_string(Whole, 0, 600, _, Start)         % It may quote a peer's huge number.
    ->  string_concat(Start, "...", Text)
    ;   Text = Whole
    ).

kind(in_frame(_, Error),                  Kind)      :- kind(raised(Error), Kind).
kind(raised(error(inffra(Problem), _)),   Kind)      :- kind(Problem, Kind).
kind(raised(inference_limit_exceeded),    "limit").
kind(raised(error(resource_error(_), _)), "limit").
kind(too_deep(_),                         "limit").
kind(too_many_substitutions(_),           "limit").
kind(endless_range(_),                    "limit").
kind(unreadable(_, _),                    "message").
kind(holds_sum(_),                        "message").
kind(not_a_step(_),                       "message").
kind(not_ground(_),                       "message").
kind(not_dynamic(_),                      "message").
kind(memory(_, _),                        "file").
kind(_,                                   "prolog").
