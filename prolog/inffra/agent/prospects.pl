:- module(inffra_prospects,
          [ prospect/3,                 % +View, +Cursor, -Table
            frame_outline/3             % +Module, +Frame, -Outline
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(columns).
:- use_module(enactments).
:- use_module(features).
:- use_module('../language/frames').
:- use_module('../reasoning/knowledge').
:- use_module('../cases/probability').
:- use_module(view).
:- set_prolog_flag(optimise, true).

/** <module> The ways to go on with a frame, as a table

What never changes about a frame crosses the bridge once, as its _outline_.  A table has the rest,
with a row for each enactment: `[Frame, Turns, Status, Groups, Chosen, Cells, Columns, Sequels]`.

  - Turns has 1 for each remaining step that is the agent's, and 0 for each of the peer's.
  - Status is "open" if any row is, else "recalled" if any is, else "weighed" if there are Sigmas.
  - Rows come in groups, one for each choice of the agent's own.  Groups is `[Count, Sizes, Origins,
    Sigmas]`.  Sizes is `[]` if each group is one row.  Origins has the row of the preceding table
    that each group goes on from, or is `[]` if they pair off.  Where the peer has a choice, Sigmas
    is in proportion to sigma(theta,F) of each row.
  - Cells has the values of the frame's variables (see columns.pl), and Chosen the indices of
    those that the agent is choosing.
  - Columns has `[Utilities, Evidence]` for each remaining step.  Evidence is `[]`, or the features
    of that step and then those of the step that it answers.
  - Sequels is `[]`, or `[Features, Tables]` for a `then`: the features of the last step, and the
    tables of the frames that take up the situation.
*/

%!  frame_outline(+Module, +Frame, -Outline:list) is det.
%
%   Outline is `[Names, Chains, Steps]`.  Steps has `[Template, Key, Clues]` for each step, where
%   Template is its canonical text, with `'$hole'(Index)` for each variable of Names.

frame_outline(Module, Frame, [Names, Chains, Outlines]) :-
    once(frame_substitution(Module, Frame, Variables, Substitution)),
    once(frame_steps(Module, Frame, Variables, Steps)),
    foldl(hole, Substitution, Names, 0, _),
    length(Steps, Length),
    (   frame_next(Module, at(Frame, Length, _), _, end, _)
    ->  Chains = 0
    ;   Chains = 1
    ),
    findall([Template, Key, Clues],
            ( nth0(Done, Steps, Step),
              lines([Step], Template),
              step_clues(Module, Frame, Done, Key, Clues)
            ),
            Outlines).

hole(Variable='$hole'(Index), Name, Index, Next) :-
    atom_string(Variable, Name),
    Next is Index + 1.

%!  prospect(+View, +Cursor, -Table:list) is semidet.
%
%   Fails if the frame is not possible.

prospect(View, Cursor, Table) :-
    Cursor = at(Frame, _, _),
    view_limit(View, Limit),
    Most is Limit + 1,
    present(Now),
    findall(Found, in_frame(Frame, table(View, Cursor, now(Now), [], Most, Found)), [Table]).

table(View, Cursor, Origins, Inherited, Most,
      [Name, Turns, Status, [Count, Sizes, Starts, Sigmas], Chosen, Cells, Columns, Sequels]) :-
    cursor_plan(View, Cursor, Plan),
    enactments(View, Plan, Origins, Most, Row, Rows),
    Rows \== [],
    Cursor = at(Frame, _, Variables),
    Plan = plan(_, _, Steps, Turns, _, _, Ending),
    Row = row(choice(_, Own, Others), _, _, _),
    Table = Row-Rows,
    view_module(View, Module),
    atom_string(Frame, Name),
    once(frame_substitution(Module, Frame, Variables, Substitution)),
    chosen(Own, Substitution, Chosen),
    append(Own, Others, Free),
    settle(Table, Free),
    groups(Rows, Origins, Count, Sizes, Starts),
    (   Origins = now(_),
        Sizes \== []
    ->  member_sigmas(Module, Frame, Variables, Table, Floats),
        maplist(fixed_point, Floats, Sigmas)
    ;   Sigmas = []
    ),
    status(Rows, Sigmas, Status),
    value_cells(Substitution, Table, Inherited, Cells),
    columns(Steps, 0, Origins, View, Cursor, Table, Later, Columns),
    sequels(Ending, Origins, Later, Substitution, Table, Sequels).

chosen([], _, []) :-
    !.
chosen(Own, Substitution, Chosen) :-
    findall(Index,
            ( nth0(Index, Substitution, _=Value),
              term_variables(Value, Variables),
              once(( member(Variable, Variables), variable_in(Own, Variable) ))
            ),
            Chosen).

groups(Rows, Origins, Count, Sizes, Starts) :-
    row_groups(Rows, Numbers, All),
    length(All, Count),
    (   length(Rows, Count)
    ->  Sizes = []
    ;   Sizes = All
    ),
    (   Origins = after(_, List),
        \+ maplist(numbered_origin, Numbers, List)
    ->  Starts = Numbers
    ;   Starts = []
    ).

numbered_origin(Number, origin(Number, _, _, _)).

%   An integer is written ten times as fast as a float, and this one loses nothing that matters.
fixed_point(Float, Integer) :-
    Integer is round(Float * 0x10000000000).

status(Rows, _, "open")      :- memberchk(row(_, _, _, open), Rows), !.
status(Rows, _, "recalled")  :- memberchk(row(_, _, _, recalled), Rows), !.
status(_, [_|_], "weighed")  :- !.
status(_, _, "closed").

columns([], _, _, View, _, _, View, []).
columns([Step|Steps], Index, Origins, View0, Cursor, Table, View, [[Values, Evidence]|Columns]) :-
    utility_column(View0, Table, Index, Step, Values),
    evidence_column(View0, Table, Index, Cursor, Awaited),
    (   Awaited = [Features],
        Index-Origins \= 0-after(_, _)
    ->  answered_features(View0, Table, Index, Answered),
        Evidence = [Features, Answered]
    ;   Evidence = Awaited              % The first step of a sequel answers the preceding table.
    ),
    Cursor = at(Frame, Done0, Variables),
    Done is Done0 + 1,
    Next is Index + 1,
    view_extended(View0, Step, View1),
    columns(Steps, Next, Origins, View1, at(Frame, Done, Variables), Table, View, Columns).

%   Looking past a `then` would multiply the rows.  So each row is followed by only a few ways of
%   enacting each next frame, and by just one once there are 16 rows.

sequels(end, _, _, _, _, []).
sequels(then(_), after(_, _), _, _, _, ["", []]) :-
    !.
sequels(then(Situation), now(_), View, Substitution, Row-Rows, [Features, Tables]) :-
    view_module(View, Module),
    Row = row(choice(_, Own, Others), _, Outlooks, Status),
    term_variables(Own-Others, Shared),
    findall(origin(Number, Shared, Last, Status), ( nth0(Number, Rows, Row), last(Outlooks, Last) ),
            List),
    length(Rows, Count),
    Most is max(1, 16 // Count),
    findall(Table,
            ( frame_entry(Module, after(Situation), Frame, Fresh),
              Cursor = at(Frame, 0, Fresh),
              view_seated(View, Cursor),
              in_frame(Frame, table(View, Cursor, after(Shared, List), Substitution, Most, Table))
            ),
            Tables),
    (   ( view_wants(View, evidence) ; view_wants(View, outcomes) )
    ->  Rows = [row(_, _, [_|After], _)|_],
        length(After, Index),
        answered_features(View, Row-Rows, Index, Features)
    ;   Features = ""
    ).
