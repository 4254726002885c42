:- module(inffra_enactments,
          [ enactments/6,               % +View, +Cursor, +Origins, +Most, -Template, -Rows
            enactable/2,                % +View, +Cursor
            own_variables/3,            % +View, +Steps, -Own
            row_groups/2                % +Rows, -Groups
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module(cases).
:- use_module(frames).
:- use_module(knowledge).
:- use_module(messages).
:- use_module(possible).
:- use_module(view).

/** <module> Theta_poss as an agent needs it

An agent splits the free variables into its own and the peer's, lets the peer's open ones range
over stored cases, and drops the ways of going on whose next step it could not send.

A row is `row(Origin, Instance, Outlooks, Status)`.  Instance instantiates the template of its
table, and Outlooks are those of possible/6.  Status is `closed`, `recalled` if an open variable
took its value from a case, or `open` if one has none.
*/

%!  enactments(+View, +Cursor, +Origins, +Most:integer, -Template, -Rows:list(pair)) is det.
%
%   Rows holds `Key-Row` for the first Most ways to go on from Cursor, from each origin.  They are
%   sorted by origin, then by the agent's own choice.  Origins is `Shared-List`, where List holds
%   `origin(Number, Instance, Outlook)`, and each Instance instantiates Shared.

enactments(View, Cursor, Shared-Origins, Most, Template, Rows) :-
    search(View, Cursor, Shared, Search, Own-Others),
    Template = Shared-Own-Others,
    findall(Key-row(Number, Template, Outlooks, Status),
            ( member(origin(Number, Shared, Outlook), Origins),
              limit(Most, enactment(Search, Outlook, Outlooks, Status)),
              sort_key(Number-Own-Others, Key)
            ),
            Found),
    within_limit(View, Found),
    sort(1, @<, Found, Rows).

within_limit(View, Rows) :-
    view_limit(View, Limit),
    length(Rows, Count),
    (   Count > Limit
    ->  raise(too_many_substitutions(Limit))
    ;   true
    ).

sort_key(Term, Key) :-
    (   ground(Term)
    ->  Key = Term
    ;   copy_term(Term, Key, _),
        numbervars(Key, 0, _)
    ).

%!  enactable(+View, +Cursor) is semidet.

enactable(View, Cursor) :-
    search(View, Cursor, [], Search, _),
    present(Now),
    \+ \+ enactment(Search, Now, _, _).

search(View, Cursor, Shared, search(Walk, Needed, Module, Frame, Peers), Own-Others) :-
    view_module(View, Module),
    view_self(View, Self),
    Cursor = at(Frame, _, Variables),
    frame_postfix(Module, Cursor, Items),
    items_steps(Items, Steps),
    term_variables(Shared, Taken),
    owners(Steps, View, Taken, Own, Theirs),
    (   memberchk(then(Situation), Items)
    ->  term_variables(Theirs-Situation, Others)
    ;   Others = Theirs
    ),
    Walk = possible(Items, Module, Self, Shared-Own-Others),
    (   Steps = [Next|_],
        own_step(View, Next),
        Shared == []
    ->  Needed = Next
    ;   Needed = []
    ),
    maplist(variable_index(Variables), Theirs, Peers).

%!  own_variables(+View, +Steps:list, -Own:list) is det.
%
%   A variable belongs to whoever sends the first step that contains it.

own_variables(View, Steps, Own) :-
    owners(Steps, View, [], Own, _).

owners([], _, _, [], []).
owners([Step|Steps], View, Taken, Own, Theirs) :-
    term_variables(Taken-Step, All),
    append(Taken, New, All),
    (   own_step(View, Step)
    ->  append(New, Own1, Own),
        Theirs = Theirs1
    ;   append(New, Theirs1, Theirs),
        Own = Own1
    ),
    owners(Steps, View, All, Own1, Theirs1).

variable_index(Variables, Variable, Index-Value) :-
    arg(Index, Variables, Value),
    term_variables(Value, Parts),
    variable_in(Parts, Variable),
    !.

enactment(search(Walk, Needed, Module, Frame, Peers), Outlook, Outlooks, Status) :-
    call(Walk, Outlook, First),
    ground(Needed),
    (   ground(Peers)
    ->  Outlooks = First,
        Status = closed
    ;   recall(Peers, Module, Frame),
        % A value that some peer once sent may be of no use here, and that is no error of ours.
        catch(call(Walk, Outlook, Outlooks), error(type_error(_, _), _), fail)
    *-> Status = recalled
    ;   Outlooks = First,
        Status = open
    ).

%   So that a decision costs the same however many cases there are, the open variables together
%   take about a hundred combinations of values, the newest ones.

recall(Peers, Module, Frame) :-
    exclude(ground, Peers, Open),
    length(Open, Count),
    Most is max(2, round(100 ** (1/Count))),
    maplist(recall_value(Module, Frame, Most), Open).

recall_value(Module, Frame, Most, Index-Value) :-
    limit(Most, case_value(Module, Frame, Index, Value)).

%!  row_groups(+Rows:list(pair), -Groups:list(pair)) is det.
%
%   Groups holds `Origin-Size` for each run of Rows that differ in the peer's choice alone.

row_groups([], []).
row_groups([(Choice-_)-_|Rows0], [Origin-Size|Groups]) :-
    Choice = Origin-_,
    same_choice(Rows0, Choice, 1, Size, Rows),
    row_groups(Rows, Groups).

same_choice(Rows0, Choice, Size0, Size, Rows) :-
    (   Rows0 = [(Next-_)-_|Rest],
        Next == Choice
    ->  Size1 is Size0 + 1,
        same_choice(Rest, Choice, Size1, Size, Rows)
    ;   Size = Size0,
        Rows = Rows0
    ).
