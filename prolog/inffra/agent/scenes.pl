:- module(inffra_scenes,
          [ opening_scene/3,            % +View, +Goals, -Scene
            take_step/5,                % +View, +Position, +Mode, +Step, -Transition
            choice/3                    % +View, +Position, -Choice
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(columns).
:- use_module(features).
:- use_module('../language/frames').
:- use_module('../reasoning/knowledge').
:- use_module('../reasoning/matching').
:- use_module(prospects).
:- use_module('../reasoning/reasons').
:- use_module('../language/steps').
:- use_module('../reasoning/sums').
:- use_module('../io/terms').
:- use_module(view).
:- set_prolog_flag(optimise, true).

/** <module> All that an agent needs to know at one point of an encounter

A scene is `[Position, Cursors, Answered, Choice]`:

  - Position is text for the agent to hand back with the next step.
  - Cursors has `[Frame, Done, Turn, Evidence]` for each cursor.  Turn is 1 if its next step is
    the agent's, 0 if it is the peer's, and -1 if it has none.  Evidence is `[]`, or the features
    of that step and the values of the frame's variables (see columns.pl).
  - Answered has the features of the last step.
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
              step_turn(View, Step, 1),
              maplist(step_content(Step), Goals)
            ),
            Position),
    scene(live, View, Position, Scene).

%!  take_step(+View, +Position, +Mode, +Step, -Transition:list) is det.
%
%   Transition is `[Text, Changed, Utility, Scene]`, where Text is the canonical form of a Step that
%   is not `own`.  It is `[]` if Step fits no frame, and then nothing changes.
%   Position may be `opening`.  Mode is one of:
%
%     - `own`: the agent takes Step, and its effects apply.
%     - `heard`: so does the peer.  A step whose content would be computed (see sums.pl) fits none.
%     - `past`: Step was taken some other time, so guards and effects are left alone.

take_step(View, Position, Mode, Step, Transition) :-
    view_module(View, Module),
    (   (   Mode \== own,
            would_compute(Step, Masked, transition(View, Position, Mode, Masked, _))
        ;   would_store_sum(Module, Step)
        )
    ->  Transition = []
    ;   transition(View, Position, Mode, Step, Transition)
    ).

transition(View, Position0, Mode, Step, Transition) :-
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
        ;   Utility = 0
        ),
        (   Timing-Step = live-do(Agent, Action)
        ->  perform(Module, Agent, Action, Changed)
        ;   Changed = 0
        ),
        view_extended(View, Step, Later),
        scene(Timing, Later, Position, Scene),
        (   Mode == own
        ->  Text = ""
        ;   lines([Step], Text)
        ),
        Transition = [Text, Changed, Utility, Scene]
    ).

mode_judge(own,   Self, agent(Self), live).
mode_judge(heard, Self, agent(Self), live).
mode_judge(past,  _,    hindsight,   past).

seated_position(View, Cursors, Position) :-
    (   memberchk(at(_, 0, _), Cursors)
    ->  findall(Cursor, ( member(Cursor, Cursors), view_seated(View, Cursor) ), Position)
    ;   Position = Cursors
    ).

scene(Timing, View, Position, [Text, Cursors, Answered, Choice]) :-
    format(string(Text), "~k", [Position]),
    view_module(View, Module),
    present(Now),
    Row = row(none, [], [Now], closed),
    cursors(Position, Module, View, Row-[Row], Cursors),
    (   memberchk([_, _, _, [_|_]], Cursors)
    ->  answered_features(View, Row-[Row], 0, Answered)
    ;   Answered = ""
    ),
    (   Timing == live,
        memberchk([_, _, 1, _], Cursors),
        \+ memberchk([_, _, 0, _], Cursors)
    ->  choice(View, Position, Choice)
    ;   Choice = []
    ).

cursors([], _, _, _, []).
cursors([Cursor|Position], Module, View, Table, [[Name, Done, Turn, Evidence]|Cursors]) :-
    Cursor = at(Frame, Done, Variables),
    atom_string(Frame, Name),
    (   frame_next(Module, Cursor, _, step(Step), _)
    ->  step_turn(View, Step, Turn),
        in_frame(Frame, evidence_column(View, Table, 0, Cursor, Awaited))
    ;   Turn = -1,
        Awaited = []
    ),
    (   Awaited = [Features]
    ->  once(frame_substitution(Module, Frame, Variables, Substitution)),
        value_cells(Substitution, Table, [], Cells),
        Evidence = [Features, Cells]
    ;   Evidence = []
    ),
    cursors(Position, Module, View, Table, Cursors).

%!  choice(+View, +Position:list, -Choice:list) is det.
%
%   Choice is `[State, Offers, Obstacles]`.  Offers has `[Index, Table]` for each cursor that is
%   possible.  If the view wants `everything`, Obstacles has `[Frame, Reason]` for the others, and
%   otherwise only for the complete ones.  An agent that may get by with assessing only some of
%   several frames is offered each of them unseen, with `[]` for its Table.

choice(View, Position, [Text, Offers, Obstacles]) :-
    abstract_state(View, Position, State),
    term_text(State, Text),
    view_module(View, Module),
    (   ( view_wants(View, everything) ; view_wants(View, evidence) ; Position = [_] )
    ->  Tables = now
    ;   Tables = on_demand
    ),
    offers(Position, 0, Module-Tables, View, Offers, Obstacles).

offers([], _, _, _, [], []).
offers([Cursor|Cursors], Index, Module-Tables, View, Offers0, Obstacles0) :-
    (   \+ frame_next(Module, Cursor, _, step(_), _)
    ->  arg(1, Cursor, Frame),
        atom_string(Frame, Name),
        Offers0-Obstacles0 = Offers-[[Name, "complete"]|Obstacles]
    ;   Tables == on_demand
    ->  Offers0-Obstacles0 = [[Index, []]|Offers]-Obstacles
    ;   prospect(View, Cursor, Table)
    ->  Offers0-Obstacles0 = [[Index, Table]|Offers]-Obstacles
    ;   view_wants(View, everything),
        view_self(View, Self),
        obstacle(Module, Self, Cursor, Reason)
    ->  arg(1, Cursor, Frame),
        atom_string(Frame, Name),
        term_text(Reason, Text),
        Offers0-Obstacles0 = Offers-[[Name, Text]|Obstacles]
    ;   Offers0-Obstacles0 = Offers-Obstacles
    ),
    Next is Index + 1,
    offers(Cursors, Next, Module-Tables, View, Offers, Obstacles).
