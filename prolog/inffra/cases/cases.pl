:- module(inffra_cases,
          [ remember/1,                 % :Encounter
            frame_counts/2,             % :Frame, -Counts
            frame_case/4,               % :Frame, -Substitution, -Conditions, -Count
            prepare_cases/1,            % +Module
            discard_cases/1,            % +Module
            remember_prefix/4,          % +Module, +Frame, +Done, +Times
            remember_cases/4,           % +Module, +Position, +Final, +Times
            completed_case/6,           % +Module, +Position, +Final, -Frame, -Entry, -Steps
            remembered_case/5,          % +Module, ?Frame, -Entry, -Steps, -Count
            restore_case/5,             % +Module, +Frame, +Entry, +Steps, +Count
            remembered_counts/3,        % +Module, ?Frame, -Counts
            restore_counts/3,           % +Module, +Frame, +Counts
            limit_cases/2,              % +Module, +Max
            generated_conditions/3,     % +Module, +Frame, ?Conditions
            condition_goal/3            % +Substitution, +Condition, -Goal
          ]).
:- reexport(store,     [stored_case/5]).
:- reexport(summaries, [case_table/4, case_parts/5, case_value/4]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module('../language/frames').
:- use_module('../reasoning/matching').
:- use_module(store).
:- use_module(summaries).
:- use_module(weight).
:- set_prolog_flag(optimise, true).

/** <module> What a frame has stored: Theta, C, h_T and h_Theta

This file turns encounters and case/4 clauses into cases and counters.  store.pl keeps them, and
summaries.pl derives from them what sigma and open variables need.
*/

:- meta_predicate
    remember(:),
    frame_counts(:, -),
    frame_case(:, -, -, -).

%!  remember(:Encounter:list) is det.
%
%   Store the ground steps of Encounter, finished or not.  This counts each prefix in every frame
%   that it matches, and adds a case to each frame that was completed.  The conditions of that
%   case are `can(Agent, Action)` for each of the frame's actions.

remember(Module:Encounter) :-
    must_be(list(compound), Encounter),
    must_be(ground, Encounter),
    prepare_cases(Module),
    opening(Module, Start),
    (   append(Steps, [stop(_, _)], Encounter)
    ->  true
    ;   Steps = Encounter
    ),
    remember_steps(Steps, Module, Start).

remember_steps([], _, _).
remember_steps([Step|Steps], Module, Position0) :-
    follow(Module, hindsight, Position0, Step, Position),
    forall(matched_prefix(Position, Frame, Done),
           remember_prefix(Module, Frame, Done, 1)),
    (   Steps == []
    ->  remember_cases(Module, Position, true, 1)
    ;   remember_cases(Module, Position, false, 1)
    ),
    remember_steps(Steps, Module, Position).

matched_prefix(Position, Frame, Count) :-
    distinct(Frame-Count, ( member(at(Frame, Done, _), Position), steps_done(Done, Count) )),
    Count > 0.

%!  remember_prefix(+Module, +Frame, +Done:integer, +Times:integer) is det.
%
%   Times more encounters have matched the first Done steps of Frame.

remember_prefix(Module, Frame, Done, Times) :-
    count_prefix(Module, remembered, Frame, Done, Times).

%!  remember_cases(+Module, +Position:list, +Final:boolean, +Times:integer) is det.
%
%   Times encounters came through Position, and ended there if Final.  Store them in the frames
%   that they completed.

remember_cases(Module, Position, Final, Times) :-
    forall(completed_case(Module, Position, Final, Frame, Entry, Steps),
           restore_case(Module, Frame, Entry, Steps, Times)).

%!  completed_case(+Module, +Position:list, +Final:boolean, -Frame, -Entry, -Steps:list) is nondet.

completed_case(Module, Position, Final, Frame, Entry, Steps) :-
    member(Cursor, Position),
    frame_next(Module, Cursor, _, Next, _),
    ( Next = then(_) ; Next-Final == end-true ),
    Cursor = at(Frame, _, Variables),
    once(( frame_steps(Module, Frame, Variables, Steps),
           frame_entry(Module, Entry, Frame, Variables)
         )).

%!  restore_case(+Module, +Frame, +Entry, +Steps:list, +Count:integer) is semidet.
%!  remembered_case(+Module, ?Frame, -Entry, -Steps:list, -Count:integer) is nondet.
%
%   A remembered case, in a form that does not depend on the frame's variables.  Restoring fails
%   if Steps do not match Frame.

restore_case(Module, Frame, Entry, Steps, Count) :-
    frame_steps(Module, Frame, Variables, Steps),
    frame_entry(Module, Entry, Frame, Variables),
    !,
    generated_conditions(Module, Frame, Conditions),
    add_case(Module, remembered, Frame, Variables, Conditions, Count).

remembered_case(Module, Frame, Entry, Steps, Count) :-
    remembered_count(Module, case(Frame, _, Variables), Count),
    Module:'$instance'(Frame, Variables, Entry, Steps).

%!  remembered_counts(+Module, ?Frame, -Counts:list) is nondet.
%!  restore_counts(+Module, +Frame, +Counts:list) is det.
%
%   The part of h_T that was remembered, not authored.

remembered_counts(Module, Frame, Counts) :-
    origin_counts(Module, [remembered], Frame, Counts).

restore_counts(Module, Frame, Counts) :-
    forall(nth1(Done, Counts, Count), remember_prefix(Module, Frame, Done, Count)).

%!  frame_counts(:Frame, -Counts:list(integer)) is nondet.
%
%   Counts is the paper's h_T: how many encounters matched the first step of Frame, how many the
%   first two, and so on.  An authored case counts like that many remembered encounters.

frame_counts(Module:Frame, Counts) :-
    prepare_cases(Module),
    origin_counts(Module, [authored, remembered], Frame, Counts).

origin_counts(Module, Origins, Frame, Counts) :-
    Module:'$instance'(Frame, _, _, Steps),
    findall(Count,
            ( nth1(Done, Steps, _), foldl(add_origin(Module, Frame, Done), Origins, 0, Count) ),
            Counts).

add_origin(Module, Frame, Done, Origin, Total0, Total) :-
    prefix_count(Module, Origin, Frame, Done, Count),
    Total is Total0 + Count.

%!  frame_case(:Frame, -Substitution:list, -Conditions:list, -Count:integer) is nondet.
%
%   Frame was enacted Count times under Substitution, while Conditions held: one member each of
%   the paper's Theta, C and h_Theta.  A condition writes the frame's X as `var('X')`.

frame_case(Module:Frame, Substitution, Conditions, Count) :-
    prepare_cases(Module),
    stored_case(Module, Frame, Variables, Conditions, Count),
    frame_substitution(Module, Frame, Variables, Substitution).

%!  limit_cases(+Module, +Max:number) is det.
%
%   If the remembered cases weigh more than Max, forget some until they weigh at most half of it.
%   Those that recur are kept first, and then the latest.  A case weighs 1, or more if it is large:
%   see case_weight/2.  Authored cases and h_T stay as they are.

limit_cases(Module, Max) :-
    (   remembered_weight(Module, Before),
        Before > Max
    ->  reset_summaries(Module),
        Room is max(0, Max / 2),
        forget_cases(Module, Room),
        remembered_weight(Module, After),
        Forgotten is Before - After,
        reclaim(Forgotten)
    ;   true
    ).

%!  generated_conditions(+Module, +Frame, ?Conditions:list) is semidet.
%
%   Conditions are those that a remembered case of Frame gets.

generated_conditions(Module, Frame, Conditions) :-
    Module:'$generated'(Frame, Conditions),
    !.

%!  condition_goal(+Substitution:list, +Condition, -Goal) is det.

condition_goal(Substitution, Condition, Goal) :-
    mapsubterms(named_value(Substitution), Condition, Goal).

named_value(Substitution, Term, Value) :-
    nonvar(Term),
    Term = var(Name),
    memberchk(Name=Value, Substitution).

add_case(Module, Origin, Frame, Variables, Conditions, Count) :-
    Case = case(Frame, Conditions, Variables),
    count_case(Module, Origin, Case, Count, New),
    update_summaries(Module, Case, Count, New).

		 /*******************************
		 *            SET-UP            *
		 *******************************/

%!  prepare_cases(+Module) is det.
%
%   Bring the stored cases up to date with the frames and case/4 clauses of Module.  What was
%   remembered is matched again, so it survives make/0.

prepare_cases(Module) :-
    compile_frames(Module),
    frames_version(Module, Version),
    (   store_version(Module, Version)
    ->  true
    ;   findall(Goal, ( store_version(Module, _), restoring(Module, Goal) ), Restore),
        discard_cases(Module),
        dynamic([Module:'$instance'/4, Module:'$generated'/2]),
        new_store(Module, Version),
        prepare_summaries(Module),
        forall(frame_entry(Module, _, Frame, _), prepare_frame(Module, Frame)),
        forall(Module:case(Frame, Substitution, Conditions, Count),
               ignore(add_authored(Module, Frame, Substitution, Conditions, Count))),
        forall(member(Goal, Restore), ignore(Goal))
    ).

restoring(Module, restore_case(Module, Frame, Entry, Steps, Count)) :-
    remembered_case(Module, Frame, Entry, Steps, Count).
restoring(Module, restore_counts(Module, Frame, Counts)) :-
    remembered_counts(Module, Frame, Counts),
    Module:'$instance'(Frame, _, _, Old),
    frame_steps(Module, Frame, _, New),
    Old =@= New.

%!  discard_cases(+Module) is det.
%
%   Forget all cases and counters, and free their tries.

discard_cases(Module) :-
    discard_summaries(Module),
    discard_store(Module),
    retractall(Module:'$instance'(_, _, _, _)),
    retractall(Module:'$generated'(_, _)).

prepare_frame(Module, Frame) :-
    frame_entry(Module, Entry, Frame, Variables),
    frame_steps(Module, Frame, Variables, Steps),
    assertz(Module:'$instance'(Frame, Variables, Entry, Steps)),
    frame_substitution(Module, Frame, Variables, Substitution),
    maplist(stand_for_itself, Substitution),
    findall(can(Agent, Action), member(do(Agent, Action), Steps), Conditions),
    assertz(Module:'$generated'(Frame, Conditions)).

stand_for_itself(Name=var(Name)).

%   Fails for a case that does not fit its frame, which the checker reports.

add_authored(Module, Frame, Given, Conditions, Count) :-
    ground(case(Frame, Given, Conditions)),
    is_list(Conditions),
    number(Count),
    frame_substitution(Module, Frame, Variables, Substitution),
    is_list(Given),
    subset(Given, Substitution),
    add_case(Module, authored, Frame, Variables, Conditions, Count),
    frame_steps(Module, Frame, Variables, Steps),
    frame_entry(Module, Entry, Frame, Variables),
    findall(at(Other, 0, Fresh), frame_entry(Module, Entry, Other, Fresh), Start),
    foldl(count_authored(Module, Count), Steps, Start, _).

count_authored(Module, Count, Step, Position0, Position) :-
    follow(Module, Position0, Step, Position),
    forall(matched_prefix(Position, Frame, Done),
           count_prefix(Module, authored, Frame, Done, Count)).
