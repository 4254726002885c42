:- module(inffra_events,
          [ take_step/6,                % +View, +Given, +Mode, +Sample, +Step, -Transition
            overtakes/3,                % +View, +Given, +Step
            position_stage/3            % +View, +Position, -Stage
          ]).
:- use_module(library(lists)).
:- use_module(library(nb_set)).
:- use_module('../language/frames').
:- use_module('../language/steps').
:- use_module('../reasoning/roles').
:- use_module('../reasoning/knowledge').
:- use_module('../reasoning/sums').
:- use_module(attributes).
:- use_module(description).
:- use_module(fields).
:- use_module(moves).
:- use_module(view).

/** <module> A step that is really taken

Prolog keeps no state about encounters.  Python hands back the position with the next step.
The replies are the fields of `Transition` and `Stage`, in python/inffra/reasoner/moves.py.
*/

%!  take_step(+View, +Given, +Mode, +Sample, +Step, -Transition:list) is det.
%
%   Take Step at the position Given (see view_position/3).  Transition is `[]` if it fits no frame,
%   and then nothing changes.  Mode is one of:
%
%     - `own`: the agent takes Step, and its effects apply.
%     - `heard`: so does the peer.  A step fits no frame if its content would be computed (see
%       sums.pl), or if it is an action that the knowledge rules out.
%     - `past`: Step was taken some other time, so guards and effects are left alone.

take_step(View, Given, Mode, Sample, Step, Transition) :-
    view_module(View, Module),
    view_position(View, Given, Position),
    (   \+ ( Mode \== own,
             would_compute(Step, Masked, look_past(View, Position, Mode, Sample, Masked))
           ),
        \+ would_store_sum(Module, Step),
        transition(View, Position, Mode, Step, _, Found)
    ->  Transition = Found
    ;   Transition = []
    ).

look_past(View0, Position0, Mode, Sample, Step) :-
    transition(View0, Position0, Mode, Step, Position, _),
    view_extended(View0, Step, View),
    moves(View, Position, [], Sample, _).

transition(View, Position0, Mode, Step, Position, [Move, Choice, Changed, Stage]) :-
    view_module(View, Module),
    view_self(View, Self),
    ( Mode == past -> Judge = hindsight ; Judge = agent(Self, []) ),
    view_follow(View, Judge, Position0, Step, Position),
    (   Mode == heard,
        \+ view_wants(View, partial_view)
    ->  is_credible(Module, Step)
    ;   true
    ),
    (   view_wants(View, utility)
    ->  step_utility(Module, Self, Step, Utility)
    ;   Utility = 0
    ),
    step_label(View, Position0, Step, Label),
    describe(View, Step, Label, Utility, Hints, Move),
    (   Mode \== past,
        Step = do(Agent, Action)
    ->  perform(Module, Agent, Action, Changed)
    ;   Changed = 0
    ),
    position_turn(View, Position, Turn),
    step_hints(View, Step, Turn, [], Hints),
    (   view_wants(View, attributes),
        had_choice(View, Position0, Step),
        \+ holds_sum(Label)
    ->  label_text(View, Label, Choice)
    ;   Choice = ""
    ),
    position_stage(View, Position, Stage).

%   The peer could have said something else with the same performative.

had_choice(View, Position, Step) :-
    functor(Step, Performative, _),
    view_module(View, Module),
    \+ \+ ( next_step(View, Position, peer, Cursor, Pattern),
            functor(Pattern, Performative, _),
            (   has_trait(Module, objects),
                ground(Pattern),
                frame_next(Module, Cursor, _, step(Step), _)
            ->  present(Now),
                lacks_field(View, Now, [Cursor], Pattern)
            ;   Pattern \== Step
            )
          ).

%!  overtakes(+View, +Given, +Step) is semidet.
%
%   Step would fit after further steps, among them none of the agent's that its sender would see.

overtakes(View, Given, Step) :-
    view_position(View, Given, WithPeer),
    view_module(View, Module),
    (   Given = opening(_),             % The step that opens it may be another party's.
        has_trait(Module, roles)
    ->  view_self(View, Self),
        role_opening(Module, Self, Start),
        goal_cursors(View, Start, peer, [], Position)
    ;   Position = WithPeer
    ),
    empty_nb_set(Seen),
    \+ \+ later_step(View, Position, Seen, Step).

later_step(View, Position0, Seen, Step) :-
    next_step(View, Position0, Mover, Cursor, Missing),
    (   Mover == peer
    ->  true
    ;   view_module(View, Module),
        has_trait(Module, roles),
        step_receiver(Missing, Receiver),
        step_sender(Step, Sender),
        Receiver \== Sender
    ),
    Cursor = at(Frame, Done, Variables),
    view_self(View, Self),
    findall(Role, ( arg(Role, Variables, Value), Value == Self ), Roles),
    add_nb_set(Frame-Done-Roles, Seen, true),
    view_follow(View, patterns, [Cursor], Missing, Position),
    (   next_step(View, Position, peer, _, Step)
    ;   later_step(View, Position, Seen, Step)
    ).

%!  position_stage(+View, +Position:list, -Stage:list) is det.

position_stage(View, Position, [Text, Cursors, Complete, Situation, Gathers]) :-
    format(string(Text), "~k", [Position]),
    findall([Name, Count, Mover],
            ( member(Cursor, Position),
              Cursor = at(Frame, Done, _),
              steps_done(Done, Count),
              atom_string(Frame, Name),
              ( next_step(View, [Cursor], Who, _, _) -> atom_string(Who, Mover) ; Mover = "" )
            ),
            Cursors),
    ( gathers(View, Position, self) -> Gathers = 1 ; Gathers = 0 ),
    position_turn(View, Position, Turn),
    turn_complete(Turn, Complete),
    (   turn_situations(Turn, [Reached|_])
    ->  situation_name(Reached, Situation)
    ;   Situation = ""
    ).
