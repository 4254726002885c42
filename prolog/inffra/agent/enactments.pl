:- module(inffra_enactments,
          [ cursor_plan/3,              % +View, +Cursor, -Plan
            enactments/6,               % +View, +Plan, +Origins, +Most, -Row, -Rows
            if_sound/2,                 % +Status, :Goal
            row_groups/3                % +Rows, -Origins, -Sizes
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../cases/cases').
:- use_module(features).
:- use_module('../language/frames').
:- use_module('../io/messages').
:- use_module('../reasoning/possible').
:- use_module(view).
:- set_prolog_flag(optimise, true).

/** <module> Theta_poss as an agent needs it

An agent splits the free variables into its own and the peer's, lets the peer's open ones range
over stored cases, and drops the ways of going on whose next step it could not send.

A row is `row(choice(Origin, Own, Others), Shared, Outlooks, Status)`:

  - Own and Others are the values of the free variables.
  - Past a `then`, Origin is the number of the row that this one goes on from, and Shared holds
    the values of that one.
  - Outlooks are those of possible/6, if anything will look at them.
  - Status is `closed`, `recalled` if an open variable took its value from a case, or `open` if one
    has none.
*/

:- meta_predicate if_sound(+, 0).

%!  cursor_plan(+View, +Cursor, -Plan) is det.
%
%   Plan is `plan(Frame-Variables, Items, Steps, Turns, Own, Peers, Ending)`, for what is left of
%   the frame.  Turns has 1 for each step of the agent's and 0 for the peer's.  Own are the agent's
%   variables, and Peers has `Index-Variable` for the peer's.  Ending is `end` or `then(Situation)`.

cursor_plan(View, Cursor, Plan) :-
    view_module(View, Module),
    Cursor = at(Frame, Done, Variables),
    Plan = plan(_, _, Steps, Turns, _, _, _),
    (   Module:'$plan'(Frame, Done, Variables, Plan),
        turns(Steps, View, Turns)
    ->  true
    ;   frame_postfix(Module, Cursor, Items),
        items_steps(Items, Ahead),
        turns(Ahead, View, Seating),
        note_plan(Module, Frame, Done, Seating),
        cursor_plan(View, Cursor, Plan)
    ).

turns([], _, []).
turns([Step|Steps], View, [Turn|Turns]) :-
    step_turn(View, Step, Turn),
    turns(Steps, View, Turns).

note_plan(Module, Frame, Done, Turns) :-
    frame_postfix(Module, at(Frame, Done, Variables), Items),
    items_steps(Items, Steps),
    owners(Steps, Turns, [], Own, Theirs),
    maplist(indexed(Variables), Theirs, Peers),
    (   memberchk(then(Situation), Items)
    ->  Ending = then(Situation)
    ;   Ending = end
    ),
    Plan = plan(Frame-Variables, Items, Steps, Turns, Own, Peers, Ending),
    assertz(Module:'$plan'(Frame, Done, Variables, Plan)).

%   A variable belongs to whoever sends the first step that contains it.

owners([], [], _, [], []).
owners([Step|Steps], [Turn|Turns], Taken, Own0, Theirs0) :-
    term_variables(Taken-Step, All),
    append(Taken, New, All),
    (   Turn == 1
    ->  append(New, Own, Own0),
        Theirs0 = Theirs
    ;   append(New, Theirs, Theirs0),
        Own0 = Own
    ),
    owners(Steps, Turns, All, Own, Theirs).

indexed(Variables, Variable, Index-Variable) :-
    arg(Index, Variables, Same),
    Same == Variable,
    !.

%!  enactments(+View, +Plan, +Origins, +Most:integer, -Row, -Rows:list) is det.
%
%   Rows are the first Most ways to carry out Plan from each origin, sorted by origin and then by
%   the agent's own choice.  Each is an instance of Row, which shares its variables with Plan.
%   Origins is `now(Outlook)`, or `after(Shared, List)` where List has `origin(Number, Instance,
%   Outlook, Status)` and each Instance instantiates the list Shared.

enactments(View, Plan, Origins, Most, Row, Rows) :-
    Plan = plan(Frame, Items, _, _, Mine, Peers, Ending),
    view_module(View, Module),
    view_self(View, Self),
    demands(Origins, Plan, Shared, Needed),
    term_variables(Shared, Given),
    term_variables(Given-Mine, Taken),
    term_variables(Taken-Peers-Ending, Open),
    append(Given, Own, Taken),
    append(Taken, Others, Open),
    exclude(within(Taken), Peers, Unknown),
    Search = enactment(walk(Items, Module, Self, Open), Needed, recall(View, Frame), Unknown),
    (   ( view_wants(View, utility) ; Ending \== end ; has_features(Module, _) )
    ->  Kept = Outlooks
    ;   Kept = []
    ),
    Row = row(choice(Number, Own, Others), Shared, Kept, Status),
    (   same_after_every_origin(Origins, Items, Unknown, Outlook)
    ->  Way = Own-Others-Outlooks-Status,
        findall(Way, limit(Most, call(Search, Outlook, Outlooks, Status)), Ways),
        findall(Row, ( origin(Origins, Number, _, _), member(Way, Ways) ), Found)
    ;   findall(Row,
                ( origin(Origins, Number, From, Source),
                  search_from(Source, From, Most, Search, Outlooks, Status)
                ),
                Found)
    ),
    within_limit(View, Found),
    distinct_rows(Found, Rows).

%   Needed must come out ground: it is the step that the agent would have to send now, if any.

demands(after(Shared, _), _, Shared, []).
demands(now(_), plan(_, _, [Step|_], [Turn|_], _, _, _), [], Needed) :-
    (   Turn == 1
    ->  Needed = Step
    ;   Needed = []
    ).

%   No goal ahead looks at what tells the origins apart, so one search serves them all.

same_after_every_origin(after(Shared, [origin(_, _, Outlook, closed)|List]), Items, Unknown,
                        Outlook) :-
    exclude(subsumes_term(say(_)), Items, Searched),
    term_variables(Searched-Unknown, Used),
    \+ ( member(Variable, Shared), ( nonvar(Variable) ; variable_in(Used, Variable) ) ),
    \+ ( member(origin(_, _, Other, Source), List), Other-Source \== Outlook-closed ).

search_from(recalled, From, Most, Search, Outlooks, recalled) :-
    !,
    if_sound(recalled, limit(Most, call(Search, From, Outlooks, _))).
search_from(_, From, _, Search, Outlooks, Status) :-
    Search = enactment(walk(_, _, _, []), _, _, _),
    !,
    once(call(Search, From, Outlooks, Status)).
search_from(_, From, Most, Search, Outlooks, Status) :-
    limit(Most, call(Search, From, Outlooks, Status)).

within(Variables, Term) :-
    term_variables(Variables-Term, All),
    same_length(Variables, All).

origin(now(Outlook), 0, Outlook, closed).
origin(after(Shared, List), Number, Outlook, Status) :-
    member(origin(Number, Shared, Outlook, Status), List).

%!  if_sound(+Status, :Goal) is nondet.
%
%   Call Goal on a row with Status.  A value that some peer once sent may be of no use here.  That
%   is no error of the agent's, so Goal then fails.

if_sound(recalled, Goal) :-
    !,
    catch(Goal, error(Cause, Context),
          (   \+ memberchk(Cause, [type_error(_, _), domain_error(_, _), evaluation_error(_),
                                   inffra(not_a_utility(_, _))])
          ->  throw(error(Cause, Context))
          )).
if_sound(_, Goal) :-
    call(Goal).

enactment(walk(Items, Module, Self, Open), Needed, Recall, Unknown, From, Outlooks, Status) :-
    possible(Items, Module, Self, Open, From, First),
    ground(Needed),
    (   ( Unknown == [] ; ground(Unknown) )
    ->  Outlooks = First,
        Status = closed
    ;   call(Recall, Unknown),
        if_sound(recalled, possible(Items, Module, Self, Open, From, Outlooks))
    *-> Status = recalled
    ;   Outlooks = First,
        Status = open
    ).

%   An agent that models its peer goes by the replies to this very conversation, if it has had any.
%   So that a decision costs the same however many cases there are, the open variables together
%   take about a hundred combinations of values, the newest ones.

recall(View, Frame-Variables, Unknown) :-
    view_module(View, Module),
    (   view_wants(View, evidence),
        once(( frame_choosing(Module, Frame, Variables, Conversation, Step), \+ ground(Step) )),
        ground(Conversation),
        step_turn(View, Step, 0),
        \+ \+ case_reply(Module, Conversation, Step)
    ->  limit(100, case_reply(Module, Conversation, Step)),
        exclude(ground, Unknown, Open),
        ( maplist(recall_value(Module, Frame, 4), Open) *-> true ; true )
    ;   exclude(ground, Unknown, Open),
        length(Open, Count),
        Most is max(2, round(100 ** (1/Count))),
        maplist(recall_value(Module, Frame, Most), Open)
    ).

recall_value(Module, Frame, Most, Index-Value) :-
    limit(Most, case_value(Module, Frame, Index, Value)).

within_limit(View, Rows) :-
    view_limit(View, Limit),
    length(Rows, Count),
    (   Count > Limit
    ->  raise(too_many_substitutions(Limit))
    ;   true
    ).

distinct_rows(Found, Rows) :-
    (   ground(Found)
    ->  sort(1, @<, Found, Rows)
    ;   map_list_to_pairs(variant_key, Found, Keyed),
        sort(1, @<, Keyed, Sorted),
        pairs_values(Sorted, Rows)
    ).

variant_key(row(Choice, _, _, _), Key) :-
    copy_term(Choice, Key, _),
    numbervars(Key, 0, _).

%!  row_groups(+Rows:list, -Origins:list(integer), -Sizes:list(integer)) is det.
%
%   The origin and size of each run of Rows that differ in the peer's choice alone.

row_groups([], [], []).
row_groups([row(choice(Origin, Own, _), _, _, _)|Rows0], [Origin|Origins], [Size|Sizes]) :-
    same_choice(Rows0, Origin, Own, 1, Size, Rows),
    row_groups(Rows, Origins, Sizes).

same_choice(Rows0, Origin, Own, Size0, Size, Rows) :-
    (   Rows0 = [row(choice(Origin, Next, _), _, _, _)|Rest],
        Next =@= Own
    ->  Size1 is Size0 + 1,
        same_choice(Rest, Origin, Own, Size1, Size, Rows)
    ;   Size = Size0,
        Rows = Rows0
    ).
