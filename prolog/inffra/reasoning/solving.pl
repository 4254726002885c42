:- module(inffra_solving,
          [ solve/7                     % +Goals, +Module, +Open, +Theirs, +Unknown, +Waiting0, -Waiting
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/calls').
:- use_module('../language/frames').
:- use_module('../language/rules').
:- use_module(ranges).
:- use_module(spelling).

/** <module> Proving goals while some values are still open

A goal that needs an open value _waits_: it is passed over, and tried again once it has the value.
What needs a value depends on the kind of goal (see language/rules.pl):

  - Any goal does, if it raises an instantiation error.
  - A test waits for each open variable.
  - A commitment or a condition waits for a value that the peer has yet to choose.  With the agent's
    own variables it runs as in Prolog, and may choose them.

Rules are unfolded, so a goal means the same under a name as it does written out.  A recursion could
not be written out, and might never end if it passed over its tests.  So it is _strict_: it runs as
in Prolog, and waits as a whole if any part of it needs a value of the peer's.

The scope of a proof is `scope(Module, Open, Theirs, Unknown, Unfolding)`.  Unfolding lists the
predicates that are being unfolded, or is `strict`.  A goal that waits is held as
`waits(Owner, Variables, Goal)`, with the variables that it had then.
*/

%!  solve(+Goals:list, +Module, +Open, +Theirs, +Unknown:list, +Waiting0, -Waiting:list) is nondet.
%
%   Each of Goals holds, or is added to Waiting.  The variables of the term Open are open, and those
%   of Theirs are the peer's to choose, as are frozen ones.  The facts in Unknown may or may not hold.

solve(Goals, Module, Open, Theirs, Unknown, Waiting0, Waiting) :-
    solve_all(Goals, scope(Module, Open, Theirs, Unknown, []), Waiting0, Waiting).

solve_all(Goals, Scope, Waiting0, Waiting) :-
    solve_each(Goals, Scope, Waiting0, Waiting1),
    (   Waiting1 \== Waiting0,
        added(Waiting1, Waiting0, [], New),
        member(waits(_, Variables, _), New),
        member(Variable, Variables),
        nonvar(Variable)
    ->  waiting_goals(New, Again),
        solve_all(Again, Scope, Waiting0, Waiting)
    ;   Waiting = Waiting1
    ).

added(Waiting, Before, New0, New) :-
    (   same_term(Waiting, Before)
    ->  New = New0
    ;   Waiting = [Latest|Earlier],
        added(Earlier, Before, [Latest|New0], New)
    ).

waiting_goals([], []).
waiting_goals([waits(_, _, Goal)|Waiting], [Goal|Goals]) :-
    waiting_goals(Waiting, Goals).

solve_each([], _, Waiting, Waiting).
solve_each([Goal|Goals], Scope, Waiting0, Waiting) :-
    arg(1, Scope, Module),
    goal_kind(Module, Goal, Kind),
    (   must_wait(Kind, Goal, Scope, Waiting0)
    ->  wait(Goal, Scope, Waiting0, Waiting1)
    ;   (   is_listing,
            memberchk(Kind, [relation, commitment]),
            \+ ground(Goal)
        ->  How = listed
        ;   How = Kind
        ),
        catch(prove(How, Goal, Module, Scope, Waiting0, Waiting1), error(instantiation_error, _),
              wait(Goal, Scope, Waiting0, Waiting1))
    ),
    solve_each(Goals, Scope, Waiting1, Waiting).

		 /*******************************
		 *            WAITING           *
		 *******************************/

must_wait(relation, Goal, Scope, _) :-
    reads_unknown(Goal, Scope).
must_wait(test, Goal, Scope, Waiting) :-
    ( is_open(Goal, Scope, Waiting) ; reads_unknown(Goal, Scope) ).
must_wait(commitment, Goal, Scope, Waiting) :-
    ( is_theirs(Goal, Scope, Waiting) ; reads_unknown(Goal, Scope) ).
must_wait(condition, Goal, Scope, Waiting) :-
    branches(Goal, If, _, _),
    must_wait(commitment, If, Scope, Waiting).

wait(Goal, Scope, Waiting, [waits(Owner, Variables, Goal)|Waiting]) :-
    (   arg(5, Scope, strict)
    ->  throw(error(instantiation_error, _))
    ;   term_variables(Goal, Variables),
        ( is_theirs(Goal, Scope, Waiting) -> Owner = theirs ; Owner = own )
    ).

is_open(Goal, scope(_, Open, _, _, _), Waiting) :-
    \+ ground(Goal),
    holds_variable_of(Goal, Open-Waiting).

%   What a waiting goal would have computed from the peer's value is the peer's too.

is_theirs(Goal, scope(_, _, Theirs, _, _), Waiting) :-
    \+ ground(Goal),
    add_theirs(Waiting, Theirs, All),
    holds_variable_of(Goal, All).

add_theirs([], Theirs, Theirs).
add_theirs([waits(Owner, Variables, _)|Waiting], Theirs0, Theirs) :-
    (   Owner == theirs
    ->  add_theirs(Waiting, Variables-Theirs0, Theirs)
    ;   add_theirs(Waiting, Theirs0, Theirs)
    ).

holds_variable_of(Goal, Term) :-
    term_variables(Goal, Variables),
    term_variables(Term, Others),
    member(Variable, Variables),
    ( variable_in(Others, Variable) ; get_attr(Variable, freeze, _) ),
    !.

reads_unknown(Goal, scope(Module, _, _, Unknown, _)) :-
    Unknown \== [],
    \+ \+ ( reached(Module, Goal, Module:Called), memberchk(Called, Unknown) ).

		 /*******************************
		 *            PROVING           *
		 *******************************/

prove(relation, Goal, Module, _, Waiting, Waiting) :-
    ( call(Module:Goal) *-> true ; respelled_relation(Module, Goal) ).
prove(listed, Goal, Module, Scope, Waiting0, Waiting) :-
    (   mapped_goals(Goal, Goals)
    ->  solve_each(Goals, Scope, Waiting0, Waiting)
    ;   listed_solution(Module:Goal),
        Waiting = Waiting0
    ).
prove(test, Goal, Module, _, Waiting, Waiting) :-
    unsampled(Module:Goal).
prove(commitment, Goal, Module, _, Waiting, Waiting) :-
    unsampled(Module:Goal).
prove(range, between(Low, High, Value), _, _, Waiting, Waiting) :-
    range_value(Low, High, Value).
prove(control, Goal, Module, Scope, Waiting0, Waiting) :-
    (   Goal = (First, Second)
    ->  Goals = [First, Second]
    ;   inner_goal(Module, Goal, Inner),
        Goals = [Inner]
    ),
    solve_each(Goals, Scope, Waiting0, Waiting).
prove(condition, Goal, Module, Scope, Waiting0, Waiting) :-
    branches(Goal, If, Then, Else),
    ( unsampled(Module:If) -> Branch = Then ; Branch = Else ),
    solve_each([Branch], Scope, Waiting0, Waiting).
prove(can, can(Agent, Action), Module, Scope0, Waiting0, Waiting) :-
    Scope0 = scope(Module, Open, Theirs, Unknown, Unfolding),
    Scope = scope(Module, Open-Agent-Action, Theirs, Unknown, Unfolding),
    unfold(can(Agent, Action), Scope, Waiting0, Waiting).
prove(rule, Goal, Module, Scope, Waiting0, Waiting) :-
    (   ( is_open(Goal, Scope, Waiting0) ; \+ arg(4, Scope, []) )
    ->  unfold(Goal, Scope, Waiting0, Waiting)
    ;   prove(commitment, Goal, Module, Scope, Waiting0, Waiting)
    *-> true
    ;   unsampled(respelled_rule(Module, Goal)),
        Waiting = Waiting0
    ).
prove(ranging, Goal, Module, Scope, Waiting0, Waiting) :-
    (   is_sampling
    ->  unfold(Goal, Scope, Waiting0, Waiting)
    ;   prove(rule, Goal, Module, Scope, Waiting0, Waiting)
    ).

mapped_goals(Goal, Goals) :-
    Goal =.. [maplist, Closure|Lists],
    once(( member(List, Lists), is_list(List) )),
    maplist(same_length(List), Lists),
    same_length(List, Goals),
    foldl(next_goal(Closure), Goals, Lists, _).

next_goal(Closure, Goal, Lists, Tails) :-
    maplist(head_tail, Lists, Heads, Tails),
    extended(Closure, Heads, Goal).

head_tail([Head|Tail], Head, Tail).

branches((If -> Then ; Else), If, Then, Else).
branches((If -> Then),        If, Then, fail).

%   If a part of a rule waits, the goal does, and is tried again as a whole.  Its solutions may then
%   differ only in variables of their own, and the first of those stands for all.

unfold(Goal, Scope0, Waiting0, Waiting) :-
    inner_scope(Goal, Waiting0, Scope0, Scope, Known),
    Latest = latest(_),
    unfolded(Goal, Scope, Body),
    solve_all(Body, Scope, Known, Left),
    (   Left == Known
    ->  Waiting = Waiting0
    ;   arg(1, Latest, Before),
        Before \=@= Goal,
        nb_setarg(1, Latest, Goal),
        wait(Goal, Scope0, Waiting0, Waiting)
    ).

unfolded(Goal, scope(Module, _, _, _, _), Goals) :-
    (   Goal = can(Agent, Action)
    ->  Module:action(Agent, Action, Goals, _)
    ;   rule_body(Module, Goal, Body),
        Goals = [Body]
    ).

inner_scope(Goal, Waiting, scope(Module, Open, Theirs, Unknown, Unfolding), Scope, Known) :-
    functor(Goal, Name, Arity),
    (   ( Unfolding == strict ; memberchk(Name/Arity, Unfolding) )
    ->  add_theirs(Waiting, Theirs, All),
        Scope-Known = scope(Module, All, All, Unknown, strict)-[]
    ;   Scope-Known = scope(Module, Open, Theirs, Unknown, [Name/Arity|Unfolding])-Waiting
    ).
