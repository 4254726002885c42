:- module(inffra_cases,
          [ remember/1,                 % :Encounter
            frame_counts/2,             % :Frame, -Counts
            frame_case/4,               % :Frame, -Substitution, -Conditions, -Count
            prepare_cases/1,            % +Module
            discard_cases/1,            % +Module
            remember_prefix/4,          % +Module, +Frame, +Done, +Times
            remember_cases/4,           % +Module, +Position, +Final, +Times
            remembered_case/5,          % +Module, ?Frame, -Entry, -Steps, -Count
            restore_case/5,             % +Module, +Frame, +Entry, +Steps, +Count
            remembered_counts/3,        % +Module, ?Frame, -Counts
            restore_counts/3,           % +Module, +Frame, +Counts
            stored_case/5,              % +Module, ?Frame, ?Variables, ?Conditions, -Count
            case_table/4,               % +Module, +Frame, -Conditions, -Table
            case_parts/5,               % +Module, +Frame, ?Variables, -Constant, -Parts
            case_value/4,               % +Module, +Frame, +Index, -Value
            frame_choosing/5,           % +Module, +Frame, ?Variables, -Conversation, -Step
            case_reply/3,               % +Module, +Conversation, ?Step
            generated_conditions/3,     % +Module, +Frame, ?Conditions
            condition_goal/3            % +Substitution, +Condition, -Goal
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module('../language/frames').
:- use_module('../reasoning/matching').
:- use_module(similarity).
:- use_module('../reasoning/sums').
:- set_prolog_flag(optimise, true).

/** <module> What a frame has stored: Theta, C, h_T and h_Theta

Each distinct case is one '$case'/3 fact, in order of first sight.  All counters live in the
module's one trie, '$counters'/2, where authored and remembered ones have keys of their own.
The count tables of similarity.pl, one for each condition set, are derived from the cases.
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
    forall(distinct(Frame-Done, ( member(at(Frame, Done, _), Position), Done > 0 )),
           remember_prefix(Module, Frame, Done, 1)),
    (   Steps == []
    ->  remember_cases(Module, Position, true, 1)
    ;   remember_cases(Module, Position, false, 1)
    ),
    remember_steps(Steps, Module, Position).

%!  remember_prefix(+Module, +Frame, +Done:integer, +Times:integer) is det.
%
%   Times more encounters have matched the first Done steps of Frame.

remember_prefix(Module, Frame, Done, Times) :-
    Module:'$counters'(_, Counters),
    count_up(Counters, remembered(prefix(Frame, Done)), Times).

%!  remember_cases(+Module, +Position:list, +Final:boolean, +Times:integer) is det.
%
%   Times encounters came through Position, and ended there if Final.  Store them in the frames
%   that they completed.

remember_cases(Module, Position, Final, Times) :-
    forall(( member(Cursor, Position),
             frame_next(Module, Cursor, _, Next, _),
             ( Next = then(_) ; Next-Final == end-true )
           ),
           ( Cursor = at(Frame, _, Variables),
             frame_steps(Module, Frame, Variables, Steps),
             frame_entry(Module, Entry, Frame, Variables),
             restore_case(Module, Frame, Entry, Steps, Times)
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
    Module:'$counters'(_, Counters),
    Module:'$case'(Frame, Variables, Conditions),
    trie_lookup(Counters, remembered(case(Frame, Variables, Conditions)), Count),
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
            ( nth1(Done, Steps, _), total(Module, Origins, prefix(Frame, Done), Count) ),
            Counts).

total(Module, Origins, Key, Total) :-
    Module:'$counters'(_, Counters),
    foldl(add_origin(Counters, Key), Origins, 0, Total).

add_origin(Counters, Key, Origin, Total0, Total) :-
    Qualified =.. [Origin, Key],
    count_of(Counters, Qualified, Count),
    Total is Total0 + Count.

%!  frame_case(:Frame, -Substitution:list, -Conditions:list, -Count:integer) is nondet.
%
%   Frame was enacted Count times under Substitution, while Conditions held: one member each of
%   the paper's Theta, C and h_Theta.  A condition writes the frame's X as `var('X')`.

frame_case(Module:Frame, Substitution, Conditions, Count) :-
    prepare_cases(Module),
    stored_case(Module, Frame, Variables, Conditions, Count),
    frame_substitution(Module, Frame, Variables, Substitution).

%!  stored_case(+Module, ?Frame, ?Variables, ?Conditions:list, -Count:integer) is nondet.

stored_case(Module, Frame, Variables, Conditions, Count) :-
    Module:'$case'(Frame, Variables, Conditions),
    total(Module, [authored, remembered], case(Frame, Variables, Conditions), Count).

%!  case_table(+Module, +Frame, -Conditions:list, -Table) is nondet.
%
%   Table tallies the cases of Frame that have Conditions.  Their number is under the key `[]`,
%   and each of their parts under the path that case_parts/5 gives.

case_table(Module, Frame, Conditions, Table) :-
    Module:'$table'(Frame, Conditions, Table).

%!  case_parts(+Module, +Frame, ?Variables, -Constant:number, -Parts:list) is det.
%
%   The weighted_parts/3 of the frame's steps, as `part(Path, Term, Weight)`.

case_parts(Module, Frame, Variables, Constant, Parts) :-
    Module:'$parts'(Frame, Variables, Constant, Parts),
    !.

%!  case_value(+Module, +Frame, +Index:integer, -Value) is nondet.
%
%   The frame's variable number Index has Value in some case.  The latest new value comes first.

case_value(Module, Frame, Index, Value) :-
    Module:'$value'(Frame, Index, Value).

%!  frame_choosing(+Module, +Frame, ?Variables, -Conversation, -Step) is nondet.
%
%   Step of Frame brings in new variables, in reply to Conversation, which is `Entry-Steps`.

frame_choosing(Module, Frame, Variables, Conversation, Step) :-
    Module:'$choosing'(Frame, Variables, Conversation, Step).

%!  case_reply(+Module, +Conversation, ?Step) is nondet.
%
%   In a case of any frame, Step brought new values after Conversation, which is a ground
%   `Entry-Steps`.  The latest new one comes first.

case_reply(Module, Conversation, Step) :-
    term_hash(Conversation, Hash),
    Module:'$reply'(Hash, Conversation, Step).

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
    Module:'$counters'(_, Counters),
    Case = case(Frame, Variables, Conditions),
    (   ( trie_lookup(Counters, remembered(Case), _) ; trie_lookup(Counters, authored(Case), _) )
    ->  true
    ;   assertz(Module:'$case'(Frame, Variables, Conditions)),
        forall(( case_fact(Module, Frame, Variables, Fact),
                 ground(Fact),
                 trie_insert(Counters, Fact, 0),
                 \+ holds_sum(Fact)
               ),
               asserta(Module:Fact))
    ),
    Key =.. [Origin, Case],
    count_up(Counters, Key, Count),
    (   case_table(Module, Frame, Conditions, Table)
    ->  true
    ;   trie_new(Table),
        assertz(Module:'$table'(Frame, Conditions, Table))
    ),
    count_up(Table, [], Count),
    case_parts(Module, Frame, Variables, _, Parts),
    forall(member(part(Path, Term, _), Parts), tally(Table, Path, Term, Count)).

case_fact(_, Frame, Variables, '$value'(Frame, Index, Value)) :-
    arg(Index, Variables, Value).
case_fact(Module, Frame, Variables, '$reply'(Hash, Conversation, Step)) :-
    frame_choosing(Module, Frame, Variables, Conversation, Step),
    term_hash(Conversation, Hash).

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
    forall(store(Head), ( functor(Head, Name, Arity), dynamic(Module:Name/Arity) )),
    (   Module:'$counters'(Version, _)
    ->  true
    ;   findall(Goal, restoring(Module, Goal), Restore),
        discard_cases(Module),
        trie_new(Counters),
        assertz(Module:'$counters'(Version, Counters)),
        forall(frame_entry(Module, _, Frame, _), prepare_frame(Module, Frame)),
        forall(Module:case(Frame, Substitution, Conditions, Count),
               ignore(add_authored(Module, Frame, Substitution, Conditions, Count))),
        forall(member(Goal, Restore), ignore(Goal))
    ).

store('$counters'(_, _)).
store('$case'(_, _, _)).
store('$value'(_, _, _)).
store('$reply'(_, _, _)).
store('$choosing'(_, _, _, _)).
store('$table'(_, _, _)).
store('$parts'(_, _, _, _)).
store('$generated'(_, _)).
store('$instance'(_, _, _, _)).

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
    forall(( Module:'$counters'(_, Trie) ; Module:'$table'(_, _, Trie) ), trie_destroy(Trie)),
    forall(store(Head), retractall(Module:Head)).

prepare_frame(Module, Frame) :-
    frame_entry(Module, Entry, Frame, Variables),
    frame_steps(Module, Frame, Variables, Steps),
    assertz(Module:'$instance'(Frame, Variables, Entry, Steps)),
    forall(( append(Before, [Step|_], Steps),
             Entry-Before \== opens-[],
             term_variables(Entry-Before, Known),
             term_variables(Known-Step, All),
             All \== Known
           ),
           assertz(Module:'$choosing'(Frame, Variables, Entry-Before, Step))),
    weighted_parts(Steps, Constant, Pairs),
    foldl(numbered_part, Pairs, Parts, 1, _),
    assertz(Module:'$parts'(Frame, Variables, Constant, Parts)),
    frame_substitution(Module, Frame, Variables, Substitution),
    maplist(stand_for_itself, Substitution),
    findall(can(Agent, Action), member(do(Agent, Action), Steps), Conditions),
    assertz(Module:'$generated'(Frame, Conditions)).

numbered_part(Term-Weight, part([Index], Term, Weight), Index, Next) :-
    Next is Index + 1.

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
    Module:'$counters'(_, Counters),
    frame_steps(Module, Frame, Variables, Steps),
    frame_entry(Module, Entry, Frame, Variables),
    findall(at(Other, 0, Fresh), frame_entry(Module, Entry, Other, Fresh), Start),
    foldl(count_authored(Module, Counters, Count), Steps, Start, _).

count_authored(Module, Counters, Count, Step, Position0, Position) :-
    follow(Module, Position0, Step, Position),
    forall(( member(at(Frame, Done, _), Position), Done > 0 ),
           count_up(Counters, authored(prefix(Frame, Done)), Count)).
