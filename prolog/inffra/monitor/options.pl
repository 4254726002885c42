:- module(inffra_options,
          [ possible_option/6,          % +Judge, +Conversation, ?Party, -Parties, -Cursor, -Step
            instances/4                 % +Judge, +Cursor, +Step, -Instances
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module('../language/calls').
:- use_module('../language/frames').
:- use_module('../language/rules').
:- use_module('../reasoning/conformance').
:- use_module('../reasoning/judging').
:- use_module('../reasoning/knowledge').
:- use_module('../reasoning/readings').

/** <module> What a party may send now, and what the guards say of its values

The guards are partially evaluated.  Facts and short lists give an open variable each of its values.
A goal that only tests one is left over as a _constraint_.
*/

%!  possible_option(+Judge, +Conversation, ?Party, -Parties:list, -Cursor, -Step) is nondet.
%
%   Party may take Step at Cursor, and no guard or `gather` is known to forbid that.  Parties already
%   have a role in the frame, or in the conversation if Step would start a further encounter.

possible_option(Judge, Conversation, Party, Parties, Cursor, Step) :-
    Judge = judge(Module, _),
    option(Judge, Conversation, Party, Parties, Encounter, Cursor, Step),
    \+ awaited(Judge, Conversation, Encounter, Step, _),
    recall_said(Module, Conversation, Party),
    \+ \+ constraints(Judge, lazy, Cursor, Step, _).

option(judge(Module, _), Conversation, Party, Parties, Encounter, Cursor, Step) :-
    conversation_encounter(Conversation, Encounter),
    next_cursor(Module, Encounter, Party, Cursor, Step),
    Cursor = at(Frame, _, Variables),
    frame_parties(Module, Frame, Variables, Roles),
    include(atom, Roles, Parties).
option(judge(Module, _), Conversation, Party, Parties, Encounter, Cursor, Step) :-
    is_inviting(Module, Conversation),
    new_conversation(Module, Start),
    conversation_encounter(Start, Encounter),
    next_cursor(Module, Encounter, Party, Cursor, Step),
    further_encounter(Module, Conversation, Step, _),
    findall(Known,
            ( conversation_encounter(Conversation, Other),
              encounter_parties(Other, All),
              member(Known, All)
            ),
            Parties).

%!  instances(+Judge, +Cursor, +Step, -Instances:list(pair)) is det.
%
%   Instances has `Step-Constraints` for each way to pass the guards.  If there are too many, the
%   variables that have them stay open.

instances(Judge, Cursor, Step, Instances) :-
    Most = 1000,
    member(Mode, [eager, lazy]),
    findall(Step-Left, limit(Most, constraints(Judge, Mode, Cursor, Step, Left)), Instances),
    ( Mode == lazy ; \+ length(Instances, Most) ),
    !.

constraints(Judge, Mode, Cursor, Step, Constraints) :-
    Judge = judge(Module, _),
    pending_goals(Judge, Cursor, Open, Guards),
    (   Step = do(Agent, Action),
        nonvar(Action),
        \+ \+ Module:action(Agent, Action, _, _)
    ->  Module:action(Agent, Action, Preconditions, _),
        append(Guards, Preconditions, Goals)
    ;   ( Step = do(_, Any), var(Any) -> true ; is_credible(Module, Step) ),
        Goals = Guards
    ),
    foldl(reduced(scope(Module, Mode, Open-Step, 8)), Goals, [], Constraints),
    forall(( member(Goal, Constraints), ground(Goal) ), tolerates(Module, [], [Goal])).

%   The variables of a goal that is left over are open from there on.

reduced(Scope, Goal, Left0, Left) :-
    Scope = scope(Module, Mode, Open, Depth),
    goal_kind(Module, Goal, Kind),
    term_variables(Open-Left0, Unknown),
    term_variables(Goal, Variables),
    (   \+ ( member(Variable, Variables), variable_in(Unknown, Variable) )
    ->  distinct(Variables, tolerates(Module, [], [Goal])),
        Left = Left0
    ;   Depth > 0,
        memberchk(Kind, [control, rule, ranging])
    ->  Below is Depth - 1,
        parts(Kind, Module, Goal, Goals),
        foldl(reduced(scope(Module, Mode, Open, Below)), Goals, Left0, Left)
    ;   generator(Kind, Goal, Generator)
    ->  (   Mode == eager
        ->  tolerates(Module, Unknown, [Generator])
        ;   \+ \+ tolerates(Module, Unknown, [Generator])
        ),
        Left = [Goal|Left0]
    ;   Left = [Goal|Left0]
    ).

parts(control, Module, Goal, Goals) :-
    !,
    (   Goal = (First, Second)
    ->  Goals = [First, Second]
    ;   inner_goal(Module, Goal, Inner),
        Goals = [Inner]
    ).
parts(_, Module, Goal, [Body]) :-
    rule_body(Module, Goal, Body).

generator(relation, Goal,               Goal).
generator(can,      Goal,               Goal).
generator(_,        memberchk(X, List), member(X, List)) :- is_list(List).
generator(test,     X == Y,             X = Y)           :- ( ground(X) ; ground(Y) ).
