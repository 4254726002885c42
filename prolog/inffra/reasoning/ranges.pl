:- module(inffra_ranges,
          [ prove/2,                    % +Module, +Goal
            with_ranges/3,              % +Mode, :Goal, -Point
            note_ranging_rules/1        % +Module
          ]).
:- use_module(library(lists)).
:- use_module(library(occurs), [contains_var/2]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module('../io/messages').
:- use_module('../language/frames').

/** <module> Sampling the ranges of between/3

An agent cannot weigh each of a million prices.  So it proves its guards and preconditions at a few
_points_.  A point has a coordinate from 0 to 1 for each range that the proof meets, in order.

A range is sampled only where leaving out values can lose solutions but never invent one: in a
conjunction, either in the guard itself or in rules without a cut.  Any other goal is just called.
*/

:- meta_predicate with_ranges(+, 0, -).

%!  with_ranges(+Mode, :Goal, -Point:list(float)) is nondet.
%
%   Call Goal.  Point has the coordinates of the values that its ranges took.  Mode is one of:
%
%     - `all(Most)`: enumerate, but throw `large_range` beyond Most combinations of values.
%     - `at(Coordinates)`: take one value of each range.
%     - `from(Coordinates)`: start there, and go on round the range.
%
%   @error inffra(endless_range(Goal))

with_ranges(Mode, Goal, Point) :-
    b_setval(inffra_ranges, ranges(Mode, [])),
    call(Goal),
    b_getval(inffra_ranges, ranges(_, Reversed)),
    b_setval(inffra_ranges, []),
    reverse(Reversed, Point).

%!  prove(+Module, +Goal) is nondet.
%
%   Call Goal, with its ranges as with_ranges/3 has asked.

prove(Module, Goal) :-
    (   nb_current(inffra_ranges, State),
        State \== []
    ->  sampled(Goal, Module, State)
    ;   Module:Goal
    ).

sampled(between(Low, High, Value), _, ranges(Mode0, Point)) :-
    var(Value),
    integer(Low),
    ( integer(High) ; High == inf ; High == infinite ),
    !,
    (   integer(High)
    ->  Size is High - Low + 1
    ;   raise(endless_range(between(Low, High, Value)))
    ),
    Size > 0,
    offset(Mode0, Size, Offset, Mode),
    Value is Low + Offset,
    Coordinate is (Offset + 0.5) / Size,
    b_setval(inffra_ranges, ranges(Mode, [Coordinate|Point])).
sampled(can(Agent, Action), Module, _) :-
    !,
    Module:can(Agent, Action).
sampled(Goal, Module, _) :-
    Module:'$ranging'(Goal),
    !,
    clause(Module:Goal, Body),
    body_goals(Body, Goals),
    prove_all(Goals, Module).
sampled(Goal, Module, State) :-
    b_setval(inffra_ranges, []),        % It might negate or count the solutions of can/2.
    Module:Goal,
    b_setval(inffra_ranges, State).

prove_all([], _).
prove_all([Goal|Goals], Module) :-
    prove(Module, Goal),
    prove_all(Goals, Module).

offset(all(Most), Size, Offset, all(Left)) :-
    (   Size > Most
    ->  throw(large_range)
    ;   Left is Most // Size,
        Last is Size - 1,
        between(0, Last, Offset)
    ).
offset(at([Coordinate|Others]), Size, Offset, at(Rotated)) :-
    Offset is min(Size - 1, floor(Coordinate * Size)),
    append(Others, [Coordinate], Rotated).
offset(from(Coordinates), Size, Offset, from(Rotated)) :-
    offset(at(Coordinates), Size, First, at(Rotated)),
    between(1, Size, Step),
    Offset is (First + Step) mod Size.

body_goals(Body, Goals) :-
    strip_module(Body, _, Plain),
    comma_list(Plain, Goals).

%!  note_ranging_rules(+Module) is det.
%
%   Find the predicates of Module that prove/2 looks into, because they lead to a range.

note_ranging_rules(Module) :-
    dynamic(Module:'$ranging'/1),
    findall(Head, ( own_predicate(Module, Head), ranges(Module, Head) ), Found),
    forall(member(Head, Found), assertz(Module:'$ranging'(Head))),
    (   Found == []
    ->  true
    ;   note_ranging_rules(Module)
    ).

ranges(Module, Head) :-
    \+ Module:'$ranging'(Head),
    \+ predicate_property(Module:Head, number_of_rules(0)),
    \+ predicate_property(Module:Head, tabled),
    \+ predicate_property(Module:Head, ssu),
    \+ ( clause(Module:Head, Body), contains_var(!, Body) ),
    \+ \+ ( clause(Module:Head, Body),
            body_goals(Body, Goals),
            member(Goal, Goals),
            nonvar(Goal),
            ( Goal = between(_, _, _) ; Goal = can(_, _) ; Module:'$ranging'(Goal) )
          ).
