:- module(inffra_limits,
          [ within_limits/3,            % :Goal, +Inferences, +Stack
            abort_error/1               % -Error
          ]).
:- use_module(library(lists)).
:- use_module(library(prolog_wrap)).
:- use_module('../io/messages').

/** <module> Ending a call that overruns, or that Python interrupts

A program could catch the exception for too many inferences, and would then have no limit left.  So
that exception becomes an abort, which catch/3 can delay but not stop.  Not even ours can, so Python
asks for the error afterwards.  Only the engines that serve Python have the variable `inffra_deadline`.
*/

:- meta_predicate within_limits(0, +, +).

%!  within_limits(:Goal, +Inferences:integer, +Stack:integer) is semidet.

within_limits(Goal, Inferences, Stack) :-
    (   nb_current(inffra_deadline, _)
    ->  true
    ;   set_prolog_flag(encoding, utf8),
        set_prolog_flag(heartbeat, 100 000)
    ),
    (   current_prolog_flag(stack_limit, Stack)
    ->  true
    ;   set_prolog_flag(stack_limit, Stack)
    ),
    statistics(inferences, Start),
    Deadline is Start + Inferences,
    nb_setval(inffra_deadline, Deadline),
    nb_setval(inffra_frame, []),
    call_with_inference_limit(Goal, Inferences, Status),
    !,
    ( Status == inference_limit_exceeded -> throw(Status) ; true ).

%!  abort_error(-Error) is det.
%
%   Error says why the last call was aborted.  in_frame/2 has noted any frame that it was in.

abort_error(Error) :-
    nb_setval(inffra_deadline, inf),
    (   nb_getval(inffra_frame, [Frame])
    ->  Error = error(inffra(in_frame(Frame, inference_limit_exceeded)), _)
    ;   Error = inference_limit_exceeded
    ).

abort_ball(Ball) :-
    current_prolog_flag(version, Version),
    ( Version >= 90308 -> Ball = unwind(abort) ; Ball = '$aborted' ).

%   A goal that recovers from the abort gets a short limit.  If it overruns too, the next gets none
%   to speak of, since it could otherwise catch each abort and start again.

overrun(Catcher, Ball) :-
    nb_current(inffra_deadline, Deadline),
    statistics(inferences, Now),
    Now >= Deadline,
    abort_ball(Ball),
    (   prolog_frame_attribute(Catcher, predicate_indicator, system:call_with_inference_limit/3)
    ->  true
    ;   Now < Deadline + 10 000
    ->  '$inference_limit'(10 000, _)
    ;   '$inference_limit'(2, _)
    ).

:- if((current_prolog_flag(version, Version), Version >= 90200)).
:- dynamic prolog:prolog_exception_hook/5.
:- multifile prolog:prolog_exception_hook/5.
prolog:prolog_exception_hook(inference_limit_exceeded, Ball, _, Catcher, _) :-
    overrun(Catcher, Ball).
:- else.
:- dynamic user:prolog_exception_hook/4.
:- multifile user:prolog_exception_hook/4.
user:prolog_exception_hook(inference_limit_exceeded, Ball, _, Catcher) :-
    overrun(Catcher, Ball).
:- endif.

:- multifile prolog:heartbeat/0, user:prolog_trace_interception/4.

%   The tracer would read the host's input.  PL_Q_NODEBUG would turn it off, but also the hook above.
user:prolog_trace_interception(_, _, _, nodebug) :-
    nb_current(inffra_deadline, _).

%   Python defines goes_on/0, which lets its signal handlers run.
prolog:heartbeat :-
    (   nb_current(inffra_deadline, _),
        \+ goes_on
    ->  abort_ball(Ball),
        throw(Ball)
    ;   true
    ).

%   The engine shares its process with Python, so no user's file may end it.
:- forall(member(Goal, [halt(_), abort]),
          wrap_predicate(system:Goal, inffra, Call,
                         ( nb_current(inffra_deadline, _) -> inffra_messages:raise(halted) ; Call ))).
