:- module(inffra_rules,
          [ classify_rules/1,           % +Module
            goal_kind/3,                % +Module, +Goal, -Kind
            has_cut/1                   % @Body
          ]).
:- use_module(library(lists)).
:- use_module(calls).
:- use_module(declarations).

/** <module> How each kind of goal takes an unbound variable

| Kind | |
| `control` | A conjunction, a disjunction or a call/N, which is taken apart |
| `condition` | An if-then-else |
| `range` | between/3 |
| `can` | can/2, whose preconditions stand in its place |
| `rule`, `ranging` | A predicate whose clauses can stand in its place; one that leads to a range |
| `relation` | Facts and the like, which give an unbound variable all its values, or raise |
| `test` | A negation, comparison or type check, which is wrong on an unbound variable |
| `commitment` | All else, such as a rule with a cut.  It may give a variable some value |
*/

%!  classify_rules(+Module) is det.

classify_rules(Module) :-
    forall(own_predicate(Module, Head),
           ( own_kind(Module, Head, Kind), assertz(Module:'$kind'(Head, Kind)) )),
    note_ranging(Module).

own_kind(Module, Head, Kind) :-
    (   \+ has_rules(Module, Head)
    ->  Kind = relation
    ;   predicate_property(Module:Head, tabled)
    ->  (   reached(Module, Head, Context:Goal),
            \+ is_relational(Context, Goal)
        ->  Kind = commitment
        ;   Kind = relation
        )
    ;   (   predicate_property(Module:Head, ssu)
        ;   \+ \+ ( rule_body(Module, Head, Body), has_cut(Body) )
        )
    ->  Kind = commitment
    ;   Kind = rule
    ).

is_relational(Module, Goal) :-
    nonvar(Goal),
    (   users_predicate(Module, Goal, _)
    ->  true
    ;   builtin_kind(Goal, Kind),
        memberchk(Kind, [control, range, relation])
    ).

note_ranging(Module) :-
    findall(Head, ( Module:'$kind'(Head, rule), \+ \+ calls_range(Module, Head) ), Found),
    forall(member(Head, Found),
           ( retract(Module:'$kind'(Head, rule)), assertz(Module:'$kind'(Head, ranging)) )),
    (   Found == []
    ->  true
    ;   note_ranging(Module)
    ).

calls_range(Module, Head) :-
    rule_body(Module, Head, Body),
    subgoal(Module, Body, Module:Goal),
    goal_kind(Module, Goal, Kind),
    memberchk(Kind, [range, can, ranging]).

%!  goal_kind(+Module, @Goal, -Kind) is det.

goal_kind(Module, Goal, Kind) :-
    (   var(Goal)
    ->  Kind = relation
    ;   Module:'$kind'(Goal, Own)
    ->  Kind = Own
    ;   builtin_kind(Goal, Known)
    ->  Kind = Known
    ;   Kind = commitment
    ).

builtin_kind(true,               relation).
builtin_kind((_, _),             control).
builtin_kind((Either ; _),       Kind) :-
    (   subsumes_term((_ -> _), Either)
    ->  Kind = condition
    ;   \+ subsumes_term((_ *-> _), Either),
        Kind = control
    ).
builtin_kind((_ -> _),           condition).
builtin_kind(call(Goal),         control) :- nonvar(Goal), \+ has_cut(Goal).
builtin_kind(call(Goal, _),      control) :- nonvar(Goal).
builtin_kind(call(Goal, _, _),   control) :- nonvar(Goal).
builtin_kind(between(_, _, _),   range).
builtin_kind(can(_, _),          can).
builtin_kind(said(_),            relation).
builtin_kind(_ = _,              relation).
builtin_kind(_ is _,             relation).
builtin_kind(_ < _,              relation).
builtin_kind(_ > _,              relation).
builtin_kind(_ =< _,             relation).
builtin_kind(_ >= _,             relation).
builtin_kind(_ =:= _,            relation).
builtin_kind(_ =\= _,            relation).
builtin_kind(member(_, List),    Kind) :- list_kind(List, Kind).
builtin_kind(select(_, List, _), Kind) :- list_kind(List, Kind).
builtin_kind(nth0(_, List, _),   Kind) :- list_kind(List, Kind).
builtin_kind(nth1(_, List, _),   Kind) :- list_kind(List, Kind).
builtin_kind(permutation(List, _), relation) :- is_list(List).
builtin_kind(append(_, _, List), relation) :- is_list(List).
builtin_kind(memberchk(X, List), test) :- ( var(X) ; var(List) ).
builtin_kind(sum_list(List, _),  test) :- var(List).
builtin_kind(max_list(List, _),  test) :- var(List).
builtin_kind(min_list(List, _),  test) :- var(List).
builtin_kind(\+ _,               test).
builtin_kind(not(_),             test).
builtin_kind(forall(_, _),       test).
builtin_kind(_ \= _,             test).
builtin_kind(_ == _,             test).
builtin_kind(_ \== _,            test).
builtin_kind(_ @< _,             test).
builtin_kind(_ @> _,             test).
builtin_kind(_ @=< _,            test).
builtin_kind(_ @>= _,            test).
builtin_kind(atom(_),            test).
builtin_kind(atomic(_),          test).
builtin_kind(compound(_),        test).
builtin_kind(float(_),           test).
builtin_kind(ground(_),          test).
builtin_kind(integer(_),         test).
builtin_kind(is_list(_),         test).
builtin_kind(nonvar(_),          test).
builtin_kind(number(_),          test).
builtin_kind(string(_),          test).

list_kind(List, Kind) :-
    ( is_list(List) -> Kind = relation ; Kind = test ).

%!  has_cut(@Body) is semidet.
%
%   Body has a cut that would cut the clause that it stands in.

has_cut(Body) :-
    nonvar(Body),
    (   Body == !
    ->  true
    ;   memberchk(Body, [(One, Other), (One ; Other), (_ -> Other), (_ *-> Other)]),
        ( has_cut(One) -> true ; has_cut(Other) )
    ).
