:- module(inffra_prospects,
          [ prospect/3,                 % +View, +Cursor, -Table
            next_evidence/3,            % +View, +Cursor, -Evidence
            truth/2                     % :Goal, -Flag
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(enactments).
:- use_module(features).
:- use_module(frames).
:- use_module(knowledge).
:- use_module(probability).
:- use_module(view).
:- use_module(vocabulary).

/** <module> The ways to go on with a frame, as a table of numbers

A table has a row for each enactment and a column for each remaining step.  It is the list
`[Frame, Status, Origins, Sizes, Sigmas, Columns, Sequels]`:

  - Status is "open" if any row is, else "recalled" if the table rests on stored cases.
  - Rows come in groups, one for each choice of the agent's own.  Sizes has their sizes, and
    Origins the row of the preceding table that each goes on from, or `[]` if they pair off.
  - Sigmas has sigma(theta,F) for each row, where the peer has a choice.
  - A column is `[Own, Message, Steps, Utilities, Evidence]`.  Evidence is `[]` or
    `[Key, Values, Features]`, with a list of ids for each `value` clue, and a list of `feature`
    clues for each row.  A list that would hold one number throughout holds it once.
  - Sequels is `[]`, or for a frame that ends in `then`, `[Tables]` of the frames that take it up.
*/

:- meta_predicate truth(0, -).

%!  prospect(+View, +Cursor, -Table:list) is semidet.
%
%   Fails if the frame is not possible.

prospect(View, Cursor, Table) :-
    Cursor = at(Frame, _, _),
    view_limit(View, Limit),
    Most is Limit + 1,
    present(Now),
    in_frame(Frame, table(first, View, Cursor, []-[origin(0, [], Now)], Most, Table)).

table(Depth, View, Cursor, Origins, Most,
      [Name, Status, Starts, Sizes, Sigmas, Columns, Sequels]) :-
    enactments(View, Cursor, Origins, Most, Template, Keyed),
    Keyed \== [],
    pairs_values(Keyed, Rows),
    row_groups(Keyed, Groups),
    pairs_keys_values(Groups, Numbers, Sizes),
    Origins = _-Before,
    (   ( Depth == first ; maplist(numbered_origin, Numbers, Before) )
    ->  Starts = []
    ;   Starts = Numbers
    ),
    Cursor = at(Frame, _, Variables),
    atom_string(Frame, Name),
    view_module(View, Module),
    (   Depth == first,
        \+ same_length(Rows, Groups)
    ->  findall(Variables, member(row(_, Template, _, _), Rows), Members),
        member_sigmas(Module, Frame, Variables, Members, Sigmas)
    ;   Sigmas = []
    ),
    status(Rows, Sigmas, Status),
    frame_postfix(Module, Cursor, Items),
    items_steps(Items, Steps),
    columns(Steps, 0, View, Cursor, Template-Rows, Columns),
    (   memberchk(then(Situation), Items)
    ->  Sequels = [Tables],
        view_extended(View, Steps, Later),
        sequels(Depth, Later, Situation, Template-Rows, Tables)
    ;   Sequels = []
    ).

numbered_origin(Number, origin(Number, _, _)).

status(Rows, _, "open")     :- memberchk(row(_, _, _, open), Rows), !.
status(Rows, _, "recalled") :- memberchk(row(_, _, _, recalled), Rows), !.
status(_, [_|_], "recalled") :- !.
status(_, _, "closed").

packed([First|Rest], Packed) :-
    (   maplist(==(First), Rest)
    ->  Packed = [First]
    ;   Packed = [First|Rest]
    ).

%   Looking past a `then` would multiply the rows.  So each row is followed by only a few ways of
%   enacting each next frame, and by just one once there are 32 rows.

sequels(second, _, _, _, []).
sequels(first, View, Situation, Template-Rows, Tables) :-
    view_module(View, Module),
    foldl(row_origin, Rows, Origins, 0, Count),
    Most is max(1, 32 // Count),
    findall(Table,
            ( frame_entry(Module, after(Situation), Frame, Variables),
              Cursor = at(Frame, 0, Variables),
              view_seated(View, Cursor),
              in_frame(Frame, table(second, View, Cursor, Template-Origins, Most, Table))
            ),
            Tables).

row_origin(row(_, Instance, Outlooks, _), origin(Number, Instance, Outlook), Number, Next) :-
    last(Outlooks, Outlook),
    Next is Number + 1.

columns([], _, _, _, _, []).
columns([Step|Steps], Index, View, Cursor, Table, [[Own, Message, Ids, Values, Evidence]|Columns]) :-
    truth(own_step(View, Step), Own),
    truth(Step \= do(_, _), Message),
    word_column(View, Table, step(Step), Ids),
    utility_column(View, Table, Index, Step, Values),
    evidence(View, Table, Index, Cursor, Evidence),
    Cursor = at(Frame, Done0, Variables),
    Done is Done0 + 1,
    Next is Index + 1,
    view_extended(View, [Step], Later),
    columns(Steps, Next, Later, at(Frame, Done, Variables), Table, Columns).

%!  truth(:Goal, -Flag:integer) is det.
%
%   Flag is 1 if Goal succeeds, and 0 if not.

truth(Goal, Flag) :-
    (   \+ \+ Goal
    ->  Flag = 1
    ;   Flag = 0
    ).

word_column(View, Template-Rows, Word, Ids) :-
    view_module(View, Module),
    vocabulary(Module, Vocabulary),
    (   ground(Word)
    ->  word_id(Vocabulary, Word, Id),
        Ids = [Id]
    ;   findall(Id, ( member(row(_, Template, _, _), Rows), word_id(Vocabulary, Word, Id) ), Ids)
    ).

utility_column(View, Table, Index, Step, Values) :-
    view_module(View, Module),
    view_self(View, Self),
    (   view_wants(View, utility),
        \+ \+ clause(Module:utility(Self, Step, _), _)
    ->  each_row(Module, Table, Index, Value, step_utility(Module, Self, Step, Value), All),
        packed(All, Values)
    ;   Values = [0.0]
    ).

%   each_row(+Module, +Table, +Index, -Result, :Goal, -Results): call Goal for each row, in the
%   knowledge that the steps before column Index would leave.

each_row(Module, Template-Rows, Index, Result, Goal, Results) :-
    findall(Result,
            ( member(row(_, Template, Outlooks, _), Rows),
              nth0(Index, Outlooks, Outlook),
              outlook_effects(Outlook, Effects),
              supposing(Module, Effects, Goal)
            ),
            Results).

%!  next_evidence(+View, +Cursor, -Evidence:list) is det.
%
%   Evidence is that of a table's column, for the step after Cursor in the present knowledge.

next_evidence(View, Cursor, Evidence) :-
    present(Now),
    Cursor = at(Frame, _, _),
    in_frame(Frame, evidence(View, []-[row(0, [], [Now], closed)], 0, Cursor, Evidence)).

evidence(View, Table, Index, Cursor, [Key, Values, Features]) :-
    view_module(View, Module),
    frame_next(Module, Cursor, _, step(Step), _),
    Cursor = at(Frame, Done, _),
    (   view_wants(View, evidence),
        \+ own_step(View, Step)
    ;   view_wants(View, outcomes),
        Last is Done + 1,
        frame_next(Module, at(Frame, Last, _), _, end, _)
    ),
    !,
    step_key(Module, Frame, Done, Key),
    step_clues(Module, Cursor, Clues),
    maplist(word_column(View, Table), Clues, Values),
    unchosen(Module, Cursor, Awaited),
    (   has_features(View, Awaited)
    ->  vocabulary(Module, Vocabulary),
        each_row(Module, Table, Index, Ids,
                 ( extra_clues(View, Module, Awaited, Extra),
                   maplist(word_id(Vocabulary), Extra, Ids)
                 ),
                 Features)
    ;   Features = []
    ).
evidence(_, _, _, _, []).

%   Step is the one after Cursor, without the values that are chosen in sending it.

unchosen(Module, Cursor, Step) :-
    Cursor = at(Frame, Done, Variables),
    frame_prefix(Module, Cursor, Before),
    frame_prefix(Module, at(Frame, Done, Fresh), Before),
    frame_entry(Module, Entry, Frame, Variables),
    frame_entry(Module, Entry, Frame, Fresh),
    frame_next(Module, at(Frame, Done, Fresh), _, step(Step), _),
    !.
