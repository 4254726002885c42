:- module(inffra_checking,
          [ program_errors/2            % +Module, -Problems
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(pairs)).
:- use_module(checking/content).
:- use_module(checking/enactability).
:- use_module(checking/goals).
:- use_module(checking/sources).
:- use_module('../language/calls').
:- use_module('../language/frames').
:- use_module('../reasoning/knowledge').
:- use_module('../language/steps').

/** <module> Mistakes that make an agent refuse its files

Every agent runs these checks as it loads, so each takes one pass over the clauses.  Syntax errors
and malformed steps are reported earlier, by the loader.  What may be a mistake, or takes longer to
find, is in checking/warnings.pl.
*/

%!  program_errors(+Module, -Problems:list) is det.
%
%   Problems holds `problem(error, File:Line, Text)` for each mistake in the frames, actions and
%   cases of Module.

program_errors(Module, Problems) :-
    written_frames(Module, Frames),
    problems(error, error(Module, Frames), Problems).

error(Module, Frames, Source, Fault) :-
    member(written(_, _, Trajectory, Source), Frames),
    frame_error(Module, Trajectory, Fault).
error(Module, Frames, Source, Fault) :-
    content_error(Module, Frames, Source, Fault).
error(Module, Frames, Source, Fault) :-
    \+ ( member(written(_, _, Trajectory, _), Frames), frame_error(Module, Trajectory, unbraced(_)) ),
    enactment_error(Module, Frame, Fault),
    once(( member(written(Name, _, _, Source), Frames), Name == Frame )).
error(_, Frames, Source, duplicate(Place)) :-
    map_list_to_pairs(arg(1), Frames, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    member(_-[written(_, _, _, source(_, _, Place))|Later], Groups),
    member(written(_, _, _, Source), Later).
error(Module, _, source(action(Action), [], Place), Fault) :-
    written_clause(Module, action(_, Action, Preconditions, Effects), Body, Place),
    (   list_error(preconditions, Preconditions, Body, goal_error(Module), Fault)
    ;   is_list(Preconditions),
        member(Goal, Preconditions),
        empty_range(Module, Goal, Fault)
    ;   list_error(effects, Effects, Body, effect_error(Module), Fault)
    ).
error(Module, Frames, source(case(Frame), [], Place), Fault) :-
    written_fact(Module, case(Frame, Given, Conditions, Count), Place),
    (   ground(case(Frame, Given, Conditions, Count))
    ->  case_error(Module, Frames, case(Frame, Given, Conditions, Count), Fault)
    ;   Fault = case_not_ground
    ).
error(Module, _, source(file, [], Place), near_miss(frame/Arity, frame/2)) :-
    current_predicate(Module:frame/Arity),
    \+ between(2, 3, Arity),
    functor(Head, frame, Arity),
    written_clause(Module, Head, _, Place),
    \+ \+ ( sub_term(Steps, Head), is_list(Steps), include(is_step, Steps, [_|_]) ).

		 /*******************************
		 *            FRAMES            *
		 *******************************/

%   A private guard is left to the warnings: only the party that checks it needs its predicates.

frame_error(Module, Trajectory, Fault) :-
    member({Goal}, Trajectory),
    callable(Goal),
    goal_error(Module, Goal, Fault).
frame_error(Module, Trajectory, unbraced(Goal)) :-
    include(is_step, Trajectory, Steps),
    third_party(Steps, [], Step),
    once(( member(Goal, Steps),
           ( Goal == Step ; Steps = [First|_], Goal == First ),
           users_predicate(Module, Goal, _)
         ; Step = Goal,
           memberchk(Goal, [_ = _, _ \= _, _ == _, _ \== _, _ < _, _ > _, _ =< _, _ >= _, _ is _,
                            member(_, _), between(_, _, _)])
         )).
frame_error(Module, Trajectory, Fault) :-
    ( member({Goal}, Trajectory) ; member(private(Goal), Trajectory) ),
    empty_range(Module, Goal, Fault).
frame_error(_, Trajectory, to_itself(Step)) :-
    member(Step, Trajectory),
    is_step(Step),
    step_parties(Step, [Sender, Receiver]),
    Sender == Receiver.

%   Bounds that are computed may well cross.  Only those that are written out are a mistake.

empty_range(Module, Goal, empty_range(Range)) :-
    called(Module, Goal, Range),
    Range = between(Low, High, _),
    integer(Low),
    integer(High),
    Low > High.

third_party([Step|Steps], Known0, Culprit) :-
    step_parties(Step, Named),
    append(Known0, Named, All),
    list_to_set(All, Known),
    (   Known = [_, _, _|_]
    ->  Culprit = Step
    ;   third_party(Steps, Known, Culprit)
    ).

		 /*******************************
		 *            ACTIONS           *
		 *******************************/

%   The body of a rule may yet bind what its head leaves open.

list_error(Part, List, Body, Check, Fault) :-
    (   is_list(List)
    ->  member(Element, List),
        call(Check, Element, Fault)
    ;   ( Body == true ; nonvar(List), List \= [_|_] )
    ->  Fault = not_a_list(Part)
    ).

effect_error(Module, Effect, Fault) :-
    nonvar(Effect),
    (   memberchk(Effect, [+Fact, -Fact]),
        ( var(Fact) ; callable(Fact) )
    ->  nonvar(Fact),
        \+ changeable(Module, Fact),
        Fault = not_dynamic(Fact)
    ;   Fault = not_an_effect(Effect)
    ).

		 /*******************************
		 *             CASES            *
		 *******************************/

case_error(Module, Frames, case(Frame, _, _, _), unknown_frame(Near)) :-
    \+ frame_entry(Module, _, Frame, _),
    \+ ( member(written(Name, _, _, _), Frames), Name == Frame ),
    findall(Name, ( frame_entry(Module, _, Name, _), resembles(Frame, Name) ), Near).
case_error(_, _, case(_, Given, _, _), Fault) :-
    (   maplist(binding_name, Given, Names)
    ->  msort(Names, Sorted),
        nextto(Name, Name, Sorted),
        Fault = given_twice(Name)
    ;   Fault = not_a_substitution
    ).
case_error(Module, _, case(Frame, Given, Conditions, _), unknown_variable(Name, Known)) :-
    frame_substitution(Module, Frame, _, Substitution),
    ( member(Name=_, Given) ; sub_term(var(Name), Conditions) ),
    \+ memberchk(Name=_, Substitution),
    maplist(binding_name, Substitution, Known).
case_error(Module, _, case(_, _, Conditions, _), Fault) :-
    list_error(conditions, Conditions, true, goal_error(Module), Fault).
case_error(_, _, case(_, _, _, Count), not_a_count(Count)) :-
    \+ ( number(Count), Count > 0, Count < inf ).

binding_name(Name=_, Name).
