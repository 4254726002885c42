:- module(inffra_mining_echoes,
          [ find_echoes/3,              % +Runs, -Echoes, -Registers
            find_habits/2               % +Runs, -Marks
          ]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module(parts).
:- use_module(registers).

/** <module> Which values repeat earlier ones

For each part of each transition's content, from the outside in, we look for something that equals
it in every run: a party, another part of the same step, a register or a constant. Registers,
demands and tasks are explained in registers.pl.

What has been found so far is Registers-Findings, the latter being the open end of a list of echoes
and of marks, which are (Conversation-Step)-Habit.
*/

%!  find_echoes(+Runs, -Echoes, -Registers) is det.
%
%   Echoes are echo(Transition, Path, Source), where Source is `sender`, `receiver`, part(Path),
%   constant(Term) or register(N, View), N counting in Registers.

find_echoes(Runs, Echoes, Registers) :-
    explain_runs(Runs, 0, Registers, Findings),
    include(subsumes_term(echo(_, _, _)), Findings, Echoes).

%!  find_habits(+Runs, -Marks) is det.
%
%   Marks are for the moves that must become transitions of their own before their echoes show:
%   those that break an echo which holds 19 times in 20, and those that pick among alternatives.

find_habits(Runs, Marks) :-
    explain_runs(Runs, 0.05, _, Findings),
    exclude(subsumes_term(echo(_, _, _)), Findings, Marks).

%   Busy transitions go first, so that rare ones can use their registers.

explain_runs(Runs, Slack, Registers, Findings) :-
    rarity(Runs, Rarity),
    foldl(run_demands, Runs, Demandss, 1, _),
    append(Demandss, Demands),
    grouped(Demands, Groups),
    map_list_to_pairs(group_size, Groups, Sized),
    sort(1, @>=, Sized, Sorted),
    pairs_values(Sorted, Busiest),
    foldl(explain_transition(Slack, Rarity), Busiest, []-Findings, Registers-[]).

group_size(_-Members, Size) :-
    length(Members, Size).

run_demands(Run, Demands, Conversation, Next) :-
    foldl(event_demand(Conversation), Run, Demands, 1-[], _),
    Next is Conversation + 1.

event_demand(Conversation, Event, Reader-demand(Body, View, Past, Move, Conversation-Step),
             Step-Past, Next-[Event|Past]) :-
    Event = event(Transition, View, After, Move),
    Swap is View xor After,
    Reader = Transition-Swap,
    Move = move(_, Body, _, _, _),
    Next is Step + 1.

explain_transition(Slack, Rarity, Reader-Demands, Found0, Found) :-
    Demands = [demand(_, _, _, move(_, _, _, Shape, _), _)|_],
    explain_parts(Shape, [], task(Reader, Slack, Rarity), Demands, Found0, Found).

explain_parts(Shape, Path, Task, Demands, Found0, Found) :-
    findall(N-Part, shape_part(Shape, N, Part), Numbered),
    foldl(explain_part(Path, Task, Demands), Numbered, Found0, Found).

explain_part(Outer, Task, Wholes, N-Shape, Found0, Found) :-
    append(Outer, [N], Path),
    maplist(part_demand(N), Wholes, Demands),
    (   varies(Shape),
        \+ only_defaults_agree(Shape, Path, Task, Demands, Found0),
        explanation(Shape, Path, Task, Demands, Found0, Found)
    ->  true
    ;   Found = Found0
    ).

part_demand(N, demand(Whole, View, Past, Move, Place), demand(Part, View, Past, Move, Place)) :-
    part(N, Whole, Part).

%   Fields that mostly have a default, such as null or false, are mostly equal. That is an echo only
%   if their other values are repeated too.

only_defaults_agree(any, Path, Task, Demands, Registers-_) :-
    \+ maplist(integer, Path),
    map_list_to_pairs(arg(1), Demands, Pairs),
    grouped(Pairs, Groups),
    length(Demands, Count),
    member(Default-Usual, Groups),
    length(Usual, Size),
    Size >= max(5, 0.8 * Count),
    exclude(supplies(constant(Default), _), Demands, Others),
    \+ ( Others \== [],
         once(explanation(any, Path, Task, Others, Registers-Findings, _-[])),
         member(echo(_, _, Source), Findings),
         Source \= constant(_)
       ).

varies(Shape) :-
    value_path(Shape, [], _),
    !.

value_path(any, Path, Path).
value_path(Whole, Outer, Path) :-
    shape_part(Whole, N, Shape),
    append(Outer, [N], Inner),
    value_path(Shape, Inner, Path).

%   The explanations, best first.

explanation(Shape, Path, Task, Demands, Found0, Found) :-
    is_open_shape(Shape),
    !,
    explain_parts(Shape, Path, Task, Demands, Found0, Found).
explanation(_, Path, Task, Demands, Found0, Found) :-
    Found0 = Registers-_,
    known_source(Path, Demands, Registers, Source),
    echo(Path, Source, Task, Demands, Found0, Found).
explanation(Shape, Path, Task, Demands, Registers0-Findings, Found) :-
    explain_parts(Shape, Path, Task, Demands, Registers0-ByParts, Registers-[]),
    (   \+ carried_in_parts(Shape, Path, Registers0, ByParts),
        find_register(Task, 0, Demands, Full),
        trim_register(Demands, Full, Register),
        add_register(Register, Source, Registers0, More),
        echo(Path, Source, Task, Demands, More-Findings, Found)
    ->  true
    ;   Shape \== any,
        append(ByParts, Rest, Findings),
        Found = Registers-Rest
    ).
explanation(any, _, task(_, Slack, Rarity), Demands, Registers-Findings, Registers-Rest) :-
    Slack > 0,
    alternatives(Demands, Rarity, 3, Marks),
    append(Marks, Rest, Findings).
%   An echo along some ways only; on the others the register is empty. Each writer is one of many
%   that were tried, so it needs strong evidence of its own.
explanation(any, Path, Task, Demands, Registers0-[Echo|Rest], Registers-Rest) :-
    Echo = echo(Reader, Path, Source),
    Task = task(Reader-_, _, _),
    find_register(Task, 14, Demands, Register),
    memberchk(_-write(_), Register),
    add_register(Register, Source, Registers0, Registers).
explanation(any, Path, Task, Demands, Found0, Found) :-
    length(Demands, Count),
    Count >= 12,
    Demands = [demand(Value, _, _, move(_, _, Parties, _, _), _)|_],
    \+ ( term_part(Value, Part), memberchk(Part, Parties) ),
    echo(Path, constant(Value), Task, Demands, Found0, Found).

%   A situation should not carry a whole beside one of its parts.

carried_in_parts(Shape, Path, Registers, Findings) :-
    Shape = compound(_, [_, _|_]),
    length(Registers, Known),
    once(( member(echo(_, _, register(N, _)), Findings), N =< Known )),
    forall(value_path(Shape, Path, Value),
           ( member(echo(_, Whole, _), Findings), prefix(Whole, Value) )).

echo(Path, Source, task(Reader-_, Slack, Rarity), Demands,
     Registers-[echo(Reader, Path, Source)|Marks], Registers-Rest) :-
    holds(Slack, supplies(Source, Registers), Demands, Hits, Misses),
    convincing(Rarity, Hits, 3),
    foldl(mark(odd), Misses, Rest, Marks).

add_register(Register, register(N, 0), Registers0, Registers) :-
    append(Registers0, [Register], Registers),
    length(Registers, N).

known_source(_, _, _, sender).
known_source(_, _, _, receiver).
known_source(_, _, Registers, register(N, View)) :-
    nth1(N, Registers, _),
    member(View, [0, 1]).
known_source(Path, [demand(_, _, _, move(_, _, _, Shape, _), _)|_], _, part(Earlier)) :-
    shape_path(Shape, Earlier),
    Earlier @< Path,
    \+ prefix(Earlier, Path).

supplies(constant(Value), _, demand(Value, _, _, _, _)).
supplies(sender, _, demand(Value, _, _, move(_, _, [Value|_], _, _), _)).
supplies(receiver, _, demand(Value, _, _, move(_, _, [_, Value|_], _, _), _)).
supplies(part(Path), _, demand(Value, _, _, move(_, Body, _, _, _), _)) :-
    path_part(Path, Body, Value).
supplies(register(N, View), Registers, Demand) :-
    nth1(N, Registers, Register),
    register_supplies(Register, View, Demand).

                 /*******************************
                 *         ALTERNATIVES         *
                 *******************************/

%   Every demand is met by one of a few places in the steps just before, as when a buyer picks one
%   of two quotes. Marks say which, so that the next reading has a transition for each.

alternatives([], _, _, []).
alternatives(Demands, Rarity, Most, Marks) :-
    Most > 0,
    findall(Place, ( member(Demand, Demands), recent_place(Demand, Place) ), Places),
    tally(Places, Counts),
    aggregate_all(max(Count, Place), member(Place-Count, Counts), max(_, Best)),
    partition(has_recent_place(Best), Demands, Hits, Others),
    convincing(Rarity, Hits, 14),
    Fewer is Most - 1,
    alternatives(Others, Rarity, Fewer, Rest),
    foldl(mark(picks(Best)), Hits, Rest, Marks).

recent_place(demand(Value, _, Past, _, _), Distance-Path) :-
    limit(4, nth1(Distance, Past, event(_, _, _, move(_, Body, _, Shape, _)))),
    shape_path(Shape, Path),
    path_part(Path, Body, Value).

has_recent_place(Place, Demand) :-
    recent_place(Demand, Place).

mark(Habit, demand(_, _, _, _, Place), Marks, [Place-Habit|Marks]).
