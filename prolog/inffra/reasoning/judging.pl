:- module(inffra_judging,
          [ new_judge/3,                % +Module, +Kind, -Judge
            placed/4,                   % +Judge, +Position0, +Step, -Position
            broken_guard/4,             % +Judge, +Cursor, +Step, -Breach
            failing_goal/5,             % +Module, +Open, +Goals, -Index, -Goal
            pending_goals/4,            % +Judge, +Cursor, -Open, -Goals
            is_arithmetic/1             % +Goal
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(library(solution_sequences)).
:- use_module('../language/calls').
:- use_module('../language/frames').
:- use_module('../language/purity').
:- use_module('../language/rules').
:- use_module(knowledge).
:- use_module(matching).
:- use_module(roles).
:- use_module(sums).
:- set_prolog_flag(optimise, true).

/** <module> Guards, as an onlooker judges them

An onlooker is no party, and asks only the goals that it can answer.  It is `judge(Module, Kind)`:

| Kind | Asks |
| `patterns` | Nothing |
| `log` | The goals of public guards that call only Prolog's own predicates |
| `knowing(Blank)` | Public guards, and the goals of private ones whose predicates are defined |

Blank lists the `Name/Arity` that count as undefined, although they are declared.  A goal that would
take a value from one that is not asked is not asked either.
*/

%!  new_judge(+Module, +Kind, -Judge) is det.
%
%   Judge goes by the program as it is now.

new_judge(Module, Wanted, judge(Module, Kind)) :-
    compile_frames(Module),
    (   Wanted == log,
        \+ ( frame_entry(Module, _, Frame, _),
             frame_postfix(Module, at(Frame, 0, _), Items),
             memberchk(guard(_), Items)
           )
    ->  Kind = patterns
    ;   Kind = Wanted
    ),
    dynamic(Module:'$checks'/5),
    retractall(Module:'$checks'(_, _, _, _, _)).

%!  placed(+Judge, +Position0:list, +Step, -Position:list) is semidet.
%
%   As follow/4, for the cursors whose guards let Step pass.  Fails if there are none.

placed(Judge, Position0, Step, Position) :-
    Judge = judge(Module, Kind),
    ( Kind == patterns -> Admitted = Position0 ; admitted(Position0, Judge, Step, Admitted) ),
    follow(Module, Admitted, Step, Moved),
    (   has_trait(Module, roles)
    ->  include(has_distinct_parties(Module), Moved, Position)
    ;   Position = Moved
    ),
    Position \== [].

admitted([], _, _, []).
admitted([Cursor0|Cursors], Judge, Step, Admitted) :-
    (   checks(Judge, Cursor0, [])
    ->  Admitted = [Cursor0|Others]
    ;   fitted(Judge, Cursor0, Step, Cursor, Checks),
        pass_all(Checks, Judge, Cursor, Step)
    ->  Admitted = [Cursor|Others]
    ;   Admitted = Others
    ),
    admitted(Cursors, Judge, Step, Others).

%   Cursor is a copy of Cursor0 that has the values of Step.

fitted(Judge, Cursor0, Step, Cursor, Checks) :-
    Judge = judge(Module, _),
    copy_term(Cursor0, Cursor),
    frame_next(Module, Cursor, _, step(Step), _),
    checks(Judge, Cursor, Checks).

pass_all([], _, _, _).
pass_all([Check|Checks], Judge, Cursor, Step) :-
    Judge = judge(Module, _),
    Check = check(When, _, _, _, _),
    (   When == before
    ->  passes(Judge, Cursor, Check)
    ;   in_time(When, Module, Step, passes(Judge, Cursor, Check))
    ),
    pass_all(Checks, Judge, Cursor, Step).

%   A guard on a `then` comes after the step, and so after its effects.

in_time(When, Module, Step, Goal) :-
    (   When-Step = with_effects-do(Agent, Action)
    ->  action_effects(Module, Agent, Action, Effects),
        supposing(Module, Effects, Goal)
    ;   call(Goal)
    ).

passes(Judge, Cursor, Check) :-
    Judge = judge(Module, _),
    Check = check(_, Open, _, Goals, Carried),
    \+ computes(Judge, Cursor, Check),
    (   Carried == []
    ->  \+ \+ tolerates(Module, Open, Goals)
    ;   findall(Carried, limit(2, distinct(Carried, tolerates(Module, Open, Goals))), Found),
        ( Found = [Values] -> Carried = Values ; Found \== [] )
    ).

%   The guard would evaluate a party's text, from this step or an earlier one: see sums.pl.

computes(Judge, at(Frame, Done, _), check(When, _, Inputs, _, _)) :-
    \+ plain_numbers(Inputs),
    maplist(given, Inputs, Given),
    Values =.. [values|Given],
    would_compute(do(_, Values), do(_, Masked), masked_trial(Judge, Frame, Done, When, Masked)).

plain_numbers([]).
plain_numbers([Value|Values]) :-
    ( var(Value) -> true ; number(Value), abs(Value) < 1.0e100 ),
    plain_numbers(Values).

given(Value, Given) :-
    ( ground(Value) -> Given = given(Value) ; Given = open ).

masked_trial(Judge, Frame, Done, When, Masked) :-
    Judge = judge(Module, _),
    checks(Judge, at(Frame, Done, _), Checks),
    memberchk(check(When, Open, Inputs, Goals, _), Checks),
    Masked =.. [_|Given],
    maplist(restored, Given, Inputs),
    tolerates(Module, Open, Goals).

restored(given(Value), Value).
restored(open,         _).

%!  broken_guard(+Judge, +Cursor, +Step, -Breach) is semidet.
%
%   Step fits the pattern at Cursor, but not its guards.  Breach is
%   `breach(Frame, Variables-Goal, General, Cause)`, where Goal is the first that fails, and General is
%   that pair without any values.  Cause is `fails(Inner)`, for the goal at fault within Goal's rules,
%   or `computes` if Goal would evaluate a party's text.

broken_guard(Judge, Cursor0, Step, breach(Frame, Variables-Goal, Fresh-General, Cause)) :-
    Judge = judge(Module, _),
    fitted(Judge, Cursor0, Step, Cursor, Checks),
    Cursor = at(Frame, Done, Variables),
    append(Earlier, [Check|_], Checks),
    pass_all(Earlier, Judge, Cursor, Step),
    \+ pass_all([Check], Judge, Cursor, Step),
    !,
    Check = check(When, _, _, Goals, _),
    once(in_time(When, Module, Step, first_failure(Judge, Cursor, Check, Index, Cause))),
    nth1(Index, Goals, Goal),
    checks(Judge, at(Frame, Done, Fresh), Generals),
    memberchk(check(When, _, _, Written, _), Generals),
    nth1(Index, Written, General).

first_failure(Judge, Cursor, Check, Index, Cause) :-
    Judge = judge(Module, _),
    Check = check(_, Open, _, Goals, _),
    (   computes(Judge, Cursor, Check)
    ->  ( nth1(Index, Goals, Goal), is_arithmetic(Goal) ; Index = 1 ),
        Cause = computes
    ;   failing_goal(Module, Open, Goals, Index, Goal),
        innermost(Module, Open, 8, Goal, Inner),
        Cause = fails(Inner)
    ).

innermost(Module, Open, Depth, Goal, Inner) :-
    (   Depth > 0,
        goal_kind(Module, Goal, Kind),
        memberchk(Kind, [rule, ranging]),
        findall(Body, limit(2, rule_body(Module, Goal, Body)), [Only]),
        comma_list(Only, Goals),
        failing_goal(Module, Open, Goals, _, Part)
    ->  Below is Depth - 1,
        innermost(Module, Open, Below, Part, Inner)
    ;   Inner = Goal
    ).

%!  failing_goal(+Module, +Open, +Goals:list, -Index:integer, -Goal) is semidet.
%
%   Goal is the first of Goals that cannot be added to those before it, which give it their values.

failing_goal(Module, Open, Goals, Index, Goal) :-
    append(Before, [Goal|_], Goals),
    append(Before, [Goal], Through),
    \+ tolerates(Module, Open, Through),
    tolerates(Module, Open, Before),
    !,
    length(Through, Index).

%!  is_arithmetic(+Goal) is semidet.

is_arithmetic(Goal) :-
    functor(Goal, Name, 2),
    memberchk(Name, [is, <, >, =<, >=, =:=, =\=]).

%!  pending_goals(+Judge, +Cursor, -Open, -Goals:list) is semidet.
%
%   Goals would be asked of the step at Cursor, but for those that depend on its effects.  Fails if
%   no step could pass them, since they would evaluate a party's text.

pending_goals(Judge, Cursor, Open, Goals) :-
    checks(Judge, Cursor, Checks),
    \+ ( member(Check, Checks), computes(Judge, Cursor, Check) ),
    foldl(pending(Open), Checks, Goals, []).

pending(Open, check(When, Open, _, Own, _), Goals, Later) :-
    ( When == with_effects -> Goals = Later ; append(Own, Later, Goals) ).

		 /*******************************
		 *         WHAT IS ASKED        *
		 *******************************/

%   checks(+Judge, +Cursor, ?Checks): each is check(When, Open, Inputs, Goals, Carried), for the guards
%   before the next step, and for those between it and a `then`.  Inputs are the variables of Goals.

checks(Judge, at(Frame, Done, Variables), Checks) :-
    Judge = judge(Module, Kind),
    (   Module:'$checks'(Frame, Done, Kind, Variables, Known)
    ->  Checks = Known
    ;   General = at(Frame, Done, Fresh),
        findall(When-Place, guarded_place(Module, Kind, General, When, Place), Places),
        convlist(check(Judge, Frame, Fresh), Places, Found),
        assertz(Module:'$checks'(Frame, Done, Kind, Fresh, Found)),
        Variables-Checks = Fresh-Found
    ).

guarded_place(Module, Kind, Cursor, When, Place) :-
    frame_next(Module, Cursor, _, step(Step), _),
    (   Cursor = at(_, Place, _),
        When = before
    ;   once(frame_advance(Module, Cursor, Later)),
        frame_next(Module, Later, _, then(_), _),
        Later = at(_, Place, _),
        ( Kind-Step = knowing(_)-do(_, _) -> When = with_effects ; When = after )
    ).

check(Judge, Frame, Variables, When-Done, check(When, Open, Inputs, Goals, Carried)) :-
    Judge = judge(Module, _),
    frame_next(Module, at(Frame, Done, Variables), Guards, _, Handed),
    Guards \== [],
    once(frame_substitution(Module, Frame, Variables, Open)),
    frame_postfix(Module, at(Frame, 0, Variables), Items),
    term_variables(Open, Spoken),
    foldl(asked(Judge, Spoken), Items, _, [], Hidden),
    foldl(asked(Judge, Spoken), Guards, Lists, Hidden, _),
    append(Lists, Goals),
    Goals \== [],
    term_variables(Goals, Inputs),
    include(variable_in(Inputs), Handed, Carried).

%   Hidden are the variables that only a goal which is not asked could give a value.

asked(Judge, Spoken, Item, Asked, Hidden0, Hidden) :-
    (   ( Item = guard(Goals), Scope = (public) ; Item = private(_, Goals), Scope = private )
    ->  foldl(asked_goal(Judge, Scope, Spoken), Goals, Asked-Hidden0, []-Hidden)
    ;   Asked-Hidden = []-Hidden0
    ).

asked_goal(judge(Module, Kind), Scope, Spoken, Goal, Asked-Hidden0, Later-Hidden) :-
    term_variables(Goal, Variables),
    (   \+ ( member(Variable, Variables), variable_in(Hidden0, Variable) ),
        can_answer(Kind, Scope, Module, Goal)
    ->  Asked-Hidden = [Goal|Later]-Hidden0
    ;   exclude(variable_in(Spoken), Variables, Local),
        append(Local, Hidden0, Hidden),
        Asked = Later
    ).

can_answer(log, public, Module, Goal) :-
    forall(subgoal(Module, Goal, Called), needs_no_knowledge(Module, Called)).
can_answer(knowing(_), public, _, _).
can_answer(knowing(Blank), private, Module, Goal) :-
    \+ ( reached(Module, Goal, Called), is_undefined(Blank, Called) ).

needs_no_knowledge(Module, Context:Goal) :-
    pure_call(Module, Context:Goal),
    predicate_property(Context:Goal, defined),
    predicate_property(Context:Goal, implementation_module(Home)),
    \+ users_predicate(Context, Goal, _),
    \+ sub_atom(Home, 0, _, _, inffra).

is_undefined(Blank, Module:Goal) :-
    callable(Goal),
    functor(Goal, Name, Arity),
    (   memberchk(Name/Arity, Blank)
    ;   \+ predicate_property(Module:Goal, defined)
    ;   Name/Arity == can/2,
        \+ clause(Module:action(_, _, _, _), _)
    ).
