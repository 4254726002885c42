:- module(inffra_steps,
          [ is_step/1,                  % @Term
            step_sender/2,              % +Step, -Sender
            step_receiver/2,            % +Step, -Receiver
            step_parties/2,             % +Step, -Parties
            step_content/2,             % +Step, -Content
            with_content/3,             % +Step0, +Content, -Step
            with_goal/3                 % +Goal, +Step0, -Step
          ]).
:- use_module(objects).

/** <module> The parts of a step

A step is `performative(From, To)`, `performative(From, To, Content)` or `do(Agent, Action)`.
*/

%!  is_step(@Term) is semidet.
%
%   Term is a step or a pattern of one.  Its parties are atoms or variables.

is_step(Term) :-
    compound(Term),
    compound_name_arity(Term, Performative, Arity),
    atom(Performative),
    Performative \== '[|]',
    (   Performative == do
    ->  Arity =:= 2
    ;   between(2, 3, Arity),
        arg(2, Term, Receiver),
        party(Receiver)
    ),
    arg(1, Term, Sender),
    party(Sender).

party(Term) :-
    (   var(Term)
    ->  true
    ;   atom(Term)
    ).

%!  step_sender(+Step, -Sender) is det.

step_sender(Step, Sender) :-
    arg(1, Step, Sender).

%!  step_receiver(+Step, -Receiver) is semidet.
%
%   Fails for an action, which anyone may see.

step_receiver(Step, Receiver) :-
    Step \= do(_, _),
    arg(2, Step, Receiver).

%!  step_parties(+Step, -Parties:list) is det.

step_parties(Step, [Sender|Receivers]) :-
    step_sender(Step, Sender),
    (   step_receiver(Step, Receiver)
    ->  Receivers = [Receiver]
    ;   Receivers = []
    ).

%!  step_content(+Step, -Content) is semidet.
%
%   Content is what a message says, or the action of a `do`.

step_content(do(_, Action), Content) :-
    !,
    Content = Action.
step_content(Message, Content) :-
    arg(3, Message, Content).

%!  with_content(+Step0, +Content, -Step) is semidet.
%
%   Step has Content in place of that of Step0.

with_content(Step0, Content, Step) :-
    (   Step0 = do(Agent, _)
    ->  Step = do(Agent, Content)
    ;   Step0 =.. [Performative, Sender, Receiver, _],
        Step =.. [Performative, Sender, Receiver, Content]
    ).

%!  with_goal(+Goal, +Step0, -Step) is semidet.
%
%   Step is Step0, with the further keys that the objects of the content Goal have.

with_goal(Goal, Step0, Step) :-
    with_content(Step0, Goal, Given),
    united(Given, Step0, Step).
