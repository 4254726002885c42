:- module(inffra_scenes,
          [ opening_scene/3,            % +View, +Goals, -Scene
            take_step/5,                % +Mode, +View, +Position, +Step, -Transition
            choice/3                    % +View, +Position, -Choice
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(features).
:- use_module(frames).
:- use_module(enactments).
:- use_module(knowledge).
:- use_module(matching).
:- use_module(prospects).
:- use_module(reasons).
:- use_module(steps).
:- use_module(terms).
:- use_module(view).

/** <module> All that an agent needs to know at one point of an encounter

A scene is `[Position, Complete, Chained, Own, Peers, Reached, Awaited, Choice]`:

  - Position is text for the agent to hand back with the next step.
  - Complete, Chained, Own and Peers are 1 or 0: the encounter may end here, it has come to a
    `then`, the agent may move, the peer may move.
  - Reached has `[Frame, Key, Ends]` for each frame that the last step fitted.
  - Awaited has `[Own, Evidence]` for each step that may come next (see prospects.pl).
  - Choice is that of choice/3 where the agent must decide at once, and otherwise `[]`.
*/

%!  opening_scene(+View, +Goals:list, -Scene:list) is det.
%
%   The agent is about to open an encounter.  Goals is `[]`, or `[Content]` of its first step.

opening_scene(View, Goals, Scene) :-
    view_module(View, Module),
    opening(Module, Start),
    findall(Cursor,
            ( member(Cursor, Start),
              view_seated(View, Cursor),
              frame_next(Module, Cursor, _, step(Step), _),
              own_step(View, Step),
              maplist(step_content(Step), Goals)
            ),
            Position),
    scene(live, View, Position, Scene).

%!  take_step(+Mode, +View, +Position, +Step, -Transition:list) is det.
%
%   Transition is `[Changed, Utility, Scene]` after Step, or `[]` if Step fits no frame, in which
%   case nothing changes.  Position may be `opening`.  Mode is one of:
%
%     - `own`: the agent takes Step, and its effects apply.
%     - `heard`: so does the peer.  A step that would make a goal compute its content does not fit.
%     - `past`: Step was taken some other time, so guards and effects are left alone.

take_step(heard, View, Position, Step, Transition) :-
    !,
    (   step_content(Step, Content),
        mask_arithmetic(Content, Masked),
        Masked \== Content,
        Step =.. Parts,
        append(Front, [_], Parts),
        append(Front, [Masked], MaskedParts),
        Probe =.. MaskedParts,
        computes(snapshot(take_step(own, View, Position, Probe, _)))
    ->  Transition = []
    ;   take_step(own, View, Position, Step, Transition)
    ).
take_step(Mode, View, Position0, Step, Transition) :-
    view_module(View, Module),
    view_self(View, Self),
    mode_judge(Mode, Self, Judge, Timing),
    (   Position0 == opening
    ->  opening(Module, Start),
        seated_position(View, Start, Before)
    ;   Before = Position0
    ),
    follow(Module, Judge, Before, Step, Moved),
    (   Moved == []
    ->  Transition = []
    ;   seated_position(View, Moved, Position),
        (   view_wants(View, utility)
        ->  step_utility(Module, Self, Step, Utility)
        ;   Utility = 0.0
        ),
        (   Timing-Step = live-do(Agent, Action)
        ->  perform(Module, Agent, Action, Changed)
        ;   Changed = 0
        ),
        view_extended(View, [Step], Later),
        scene(Timing, Later, Position, Scene),
        Transition = [Changed, Utility, Scene]
    ).

mode_judge(own,  Self, agent(Self), live).
mode_judge(past, _,    hindsight,   past).

computes(Goal) :-
    catch(( Goal, fail ), error(Cause, _), true),
    (   Cause = inffra(in_frame(_, error(Inner, _)))
    ->  true
    ;   Inner = Cause
    ),
    memberchk(Inner, [type_error(evaluable, '$text'/0), inffra(not_a_utility(_, '$text'))]).

seated_position(View, Cursors, Position) :-
    (   memberchk(at(_, 0, _), Cursors)
    ->  findall(Cursor, ( member(Cursor, Cursors), view_seated(View, Cursor) ), Position)
    ;   Position = Cursors
    ).

scene(Timing, View, Position, [Text, Complete, Chained, Own, Peers, Reached, Awaited, Choice]) :-
    view_module(View, Module),
    format(string(Text), "~k", [Position]),
    truth(complete(Module, Position), Complete),
    truth(( member(Cursor, Position), frame_next(Module, Cursor, _, then(_), _) ), Chained),
    truth(( position_step(Module, Position, Step), own_step(View, Step) ), Own),
    truth(( position_step(Module, Position, Step), \+ own_step(View, Step) ), Peers),
    convlist(reached(Module), Position, Reached),
    convlist(awaited(View), Position, Awaited),
    (   Timing-Own-Peers == live-1-0
    ->  choice(View, Position, Choice)
    ;   Choice = []
    ).

reached(Module, at(Frame, Done, _), [Name, Key, Ends]) :-
    Done > 0,
    atom_string(Frame, Name),
    Before is Done - 1,
    step_key(Module, Frame, Before, Key),
    truth(frame_next(Module, at(Frame, Done, _), _, end, _), Ends).

awaited(View, Cursor, [Own, Evidence]) :-
    view_module(View, Module),
    frame_next(Module, Cursor, _, step(Step), _),
    next_evidence(View, Cursor, Evidence),
    Evidence \== [],
    truth(own_step(View, Step), Own).

%!  choice(+View, +Position:list, -Choice:list) is det.
%
%   Choice is `[State, Offers, Obstacles]`.  Offers has `[Frame, Index, Own, Table]` for each
%   cursor that is possible.  Unless the view wants `everything`, a Table that may have several rows is
%   `[]`, and left to prospect/3.  Obstacles has `[Frame, Reason]` for the other cursors.

choice(View, Position, [Text, Offers, Obstacles]) :-
    abstract_state(View, Position, State),
    term_text(State, Text),
    offers(Position, 0, View, Offers, Obstacles).

offers([], _, _, [], []).
offers([Cursor|Cursors], Index, View, Offers0, Obstacles0) :-
    view_module(View, Module),
    Cursor = at(Frame, _, _),
    atom_string(Frame, Name),
    frame_next(Module, Cursor, _, Next, _),
    (   Next \= step(_)
    ->  Offers0-Obstacles0 = Offers-Obstacles
    ;   offer(View, Cursor, Table)
    ->  truth(( Next = step(Step), own_step(View, Step) ), Own),
        Offers0-Obstacles0 = [[Name, Index, Own, Table]|Offers]-Obstacles
    ;   view_wants(View, everything),
        view_self(View, Self),
        obstacle(Module, Self, Cursor, Reason)
    ->  term_text(Reason, Text),
        Offers0-Obstacles0 = Offers-[[Name, Text]|Obstacles]
    ;   Offers0-Obstacles0 = Offers-Obstacles
    ),
    Later is Index + 1,
    offers(Cursors, Later, View, Offers, Obstacles).

offer(View, Cursor, Table) :-
    (   ( view_wants(View, everything) ; ground(Cursor) )
    ->  prospect(View, Cursor, Table)
    ;   Cursor = at(Frame, _, _),
        in_frame(Frame, enactable(View, Cursor)),
        Table = []
    ).
