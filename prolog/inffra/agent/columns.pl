:- module(inffra_columns,
          [ settle/2,                   % +Table, +Variables
            value_cells/4,              % +Substitution, +Table, +Inherited, -Cells
            utility_column/5,           % +View, +Table, +Index, +Step, -Values
            evidence_column/5,          % +View, +Table, +Index, +Cursor, -Evidence
            answered_features/4,        % +View, +Table, +Index, -Text
            lines/2                     % +Terms, -Text
          ]).
:- use_module(library(lists)).
:- use_module(enactments).
:- use_module(features).
:- use_module('../language/frames').
:- use_module('../reasoning/knowledge').
:- use_module(view).
:- set_prolog_flag(optimise, true).

/** <module> The columns of a table of enactments

A Table here is `Row-Rows`, as enactments/6 gives them.  A column has an entry for each row, or
just one if that would be the same throughout.  Terms cross the bridge as lines of canonical text,
and `_` stands for one that is still open.
*/

%!  settle(+Table, +Variables:list) is det.
%
%   Bind those of Variables that have the same value in every row.

settle(Row-[Only], _) :-
    !,
    Row = Only.
settle(Row-[First|Rows], Variables) :-
    settle_(Variables, Row, First, Rows).

settle_([], _, _, _).
settle_([Variable|Variables], Row, First, Rows) :-
    copy_term(Variable-Row, Value-First),
    (   ground(Value),
        \+ ( member(Row, Rows), Variable \== Value )
    ->  Variable = Value
    ;   true
    ),
    settle_(Variables, Row, First, Rows).

%!  value_cells(+Substitution:list, +Table, +Inherited:list, -Cells:list) is det.
%
%   Cells is `[Lengths, Text]`, where Text has the column of each variable in Substitution, one
%   after the other.  A column that is number N (from 1) of the preceding table, whose substitution
%   is Inherited, is left out and has the length -N.

value_cells(Substitution, Table, Inherited, [Lengths, Text]) :-
    value_cells_(Substitution, Table, Inherited, Lengths, Values),
    lines(Values, Text).

value_cells_([], _, _, [], []).
value_cells_([_=Value|Substitution], Row-Rows, Inherited, [Length|Lengths], Values0) :-
    (   ground(Value)
    ->  Length = 1,
        Values0 = [Value|Values]
    ;   nth1(Number, Inherited, _=Same),
        Same == Value
    ->  Length is -Number,
        Values0 = Values
    ;   length(Rows, Length),
        findall(Shown, ( member(Row, Rows), ( ground(Value) -> Shown = Value ; true ) ),
                Values0, Values)
    ),
    value_cells_(Substitution, Row-Rows, Inherited, Lengths, Values).

%!  lines(+Terms:list, -Text:string) is det.

lines([], "") :-
    !.
lines([Term|Terms], Text) :-
    directives(Terms, Directives),
    format(string(Text), [0'~, 0'k|Directives], [Term|Terms]).

directives([], []).
directives([_|Terms], [0'\n, 0'~, 0'k|Directives]) :-
    directives(Terms, Directives).

%!  utility_column(+View, +Table, +Index:integer, +Step, -Values:list(number)) is det.
%
%   Values are what utility/3 says of Step, which is number Index (from 0) of those that remain.

utility_column(View, Table, Index, Step, Values) :-
    view_module(View, Module),
    view_self(View, Self),
    (   view_wants(View, utility),
        \+ \+ clause(Module:utility(Self, Step, _), _)
    ->  findall(Value,
                ( each_row(Table, Index, Module, Place),
                  ( at_place(Place, step_utility(Module, Self, Step, Value)) -> true ; Value = 0 )
                ),
                Values)
    ;   Values = [0]
    ).

%   Each row in turn, and the place just before its step number Index.

each_row(Row-Rows, Index, Module, place(Effects, Status, Module)) :-
    Row = row(_, _, Outlooks, Status),
    length(Before, Index),
    append(Before, [Outlook|_], Pattern),
    outlook_effects(Outlook, Effects),
    member(Row, Rows),
    Outlooks = Pattern.

at_place(place([], closed, _), Goal) :-
    !,
    call(Goal).
at_place(place(Effects, Status, Module), Goal) :-
    if_sound(Status, supposing(Module, Effects, Goal)).

%!  evidence_column(+View, +Table, +Index:integer, +Cursor, -Evidence:list) is det.
%
%   Evidence is `[]` unless the agent predicts something from the step after Cursor.  Then it is
%   `[Features]`, with what feature/4 says of that step, as answered_features/4 lays it out.

evidence_column(View, Table, Index, Cursor, Evidence) :-
    view_module(View, Module),
    Cursor = at(Frame, Done, _),
    (   (   view_wants(View, evidence),
            frame_next(Module, Cursor, _, step(Step), _),
            step_turn(View, Step, 0)
        ;   view_wants(View, outcomes),
            Last is Done + 1,
            frame_next(Module, at(Frame, Last, _), _, end, _)
        )
    ->  Evidence = [Text],
        (   has_features(Module, _)
        ->  unchosen_step(Module, Cursor, Awaited),
            view_prefix(View, Prefix),
            feature_lines(View, Table, Index, Prefix, Awaited, Text)
        ;   Text = ""
        )
    ;   Evidence = []
    ).

%!  answered_features(+View, +Table, +Index:integer, -Text:string) is det.
%
%   Text has what feature/4 says of the last step of View's prefix, in the knowledge before step
%   number Index.  The features of each row end with a line `_`.  Without any clause, Text is "".

answered_features(View, Table, Index, Text) :-
    view_prefix(View, Prefix),
    (   append(Before, [Step], Prefix)
    ->  feature_lines(View, Table, Index, Before, Step, Text)
    ;   Text = ""
    ).

feature_lines(View, Table, Index, Prefix, Step, Text) :-
    view_module(View, Module),
    view_self(View, Self),
    (   has_features(Module, Step)
    ->  findall(Feature,
                ( each_row(Table, Index, Module, Place),
                  ( at_place(Place, step_feature(Module, Self, Prefix, Step, Feature)) ; true )
                ),
                Features),
        lines(Features, Text)
    ;   Text = ""
    ).
