:- module(inffra_ranges,
          [ with_ranges/3,              % +Mode, :Goal, -Point
            is_sampling/0,
            with_lists/2,               % +Lists, :Goal
            is_listing/0,
            listed_solution/1,          % :Goal
            range_value/3,              % +Low, +High, ?Value
            unsampled/1                 % :Goal
          ]).
:- use_module(library(lists)).
:- use_module('../io/messages').

/** <module> Sampling the ranges of between/3

An agent cannot weigh each of a million prices.  So it proves its guards and preconditions at a few
_points_.  A point has a coordinate from 0 to 1 for each range that the proof meets, in order.

A range is sampled only where leaving out values can lose solutions but never invent one.  Those are
the goals that solving.pl takes apart.  Any other goal is just called.
*/

:- meta_predicate
    with_ranges(+, 0, -),
    with_lists(+, 0),
    listed_solution(0),
    unsampled(0).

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

%!  is_sampling is semidet.

is_sampling :-
    nb_current(inffra_ranges, ranges(_, _)).

%!  range_value(+Low, +High, ?Value) is nondet.
%
%   As between/3, with the values that with_ranges/3 has asked for.

range_value(Low, High, Value) :-
    var(Value),
    integer(Low),
    ( integer(High) ; High == inf ; High == infinite ),
    nb_current(inffra_ranges, ranges(Mode0, Point)),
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
range_value(Low, High, Value) :-
    between(Low, High, Value).

%!  with_lists(+Lists, :Goal) is nondet.
%!  is_listing is semidet.
%!  listed_solution(:Goal) is nondet.
%
%   Where choices are too many although no range is large, the solutions of any goal count as a
%   range.  So independent choices add up, and do not multiply.  Lists starts as `lists([])`, and
%   keeps the latest long list from one point to the next.  It is `none` to list no goal.

with_lists(Lists, Goal) :-
    ( nb_current(inffra_lists, Outer) -> true ; Outer = none ),
    b_setval(inffra_lists, Lists),
    call(Goal),
    b_setval(inffra_lists, Outer).

is_listing :-
    nb_current(inffra_lists, lists(_)),
    is_sampling.

listed_solution(Goal) :-
    b_getval(inffra_lists, Lists),
    solutions(Lists, Goal, Solutions),
    functor(Solutions, _, Count),
    ( Count =:= 1 -> Index = 1 ; range_value(1, Count, Index) ),
    arg(Index, Solutions, Solution),
    copy_term(Solution, Values),
    term_variables(Goal, Values).

solutions(Lists, Goal, Solutions) :-
    arg(1, Lists, Known),
    (   member(Earlier-Solutions, Known),
        Earlier =@= Goal
    ->  true
    ;   term_variables(Goal, Variables),
        findall(Variables, unsampled(Goal), List),
        Solutions =.. [solutions|List],
        length(List, Count),
        ( Count > 100 -> nb_setarg(1, Lists, [Goal-Solutions]) ; true )
    ).

%!  unsampled(:Goal) is nondet.
%
%   Call Goal with whole ranges, since it might negate or count the solutions of can/2.

unsampled(Goal) :-
    (   nb_current(inffra_ranges, State),
        State \== []
    ->  b_setval(inffra_ranges, []),
        call(Goal),
        b_setval(inffra_ranges, State)
    ;   call(Goal)
    ).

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
