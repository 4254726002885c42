:- module(inffra_probability,
          [ substitution_similarity/3,  % :Frame, +Substitution, -Sigma
            substitution_probability/4, % :Frame, +Prefix, ?Substitution, -P
            member_sigmas/5             % +Module, +Frame, +Variables, +Table, -Sigmas
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(cases).
:- use_module('../language/frames').
:- use_module('../reasoning/knowledge').
:- use_module('../reasoning/matching').
:- use_module('../reasoning/possible').
:- use_module(similarity).
:- set_prolog_flag(optimise, true).

/** <module> How likely a substitution is, going by the stored cases
*/

:- meta_predicate
    substitution_similarity(:, +, -),
    substitution_probability(:, +, ?, -).

%!  substitution_similarity(:Frame, +Substitution:list, -Sigma:float) is nondet.
%
%   Sigma is the paper's sigma(theta,F): the similarity of the frame's steps under Substitution
%   to each stored case whose conditions hold, times the count of that case.  A condition
%   `can(Agent, Action)` on one of the frame's actions is judged at that action's place, and any
%   other in the present knowledge.

substitution_similarity(Module:Frame, Given, Sigma) :-
    must_be(list, Given),
    prepare_cases(Module),
    frame_substitution(Module, Frame, Variables, Substitution),
    subset(Given, Substitution),
    in_frame(Frame, sigmas(Module, at_place, Frame, Variables, Variables-[Variables], [Sigma])).

%!  substitution_probability(:Frame, +Prefix:list, ?Substitution:list, -P:float) is nondet.
%
%   P is the paper's equation 3: sigma(theta,F) as a share of its sum over Theta_poss, or an
%   equal share where that sum is 0.  An unbound Substitution ranges over Theta_poss.  A ground
%   one may name its variables in any order, and has P = 0.0 if it lies outside.

substitution_probability(Module:Frame, Prefix, Given, P) :-
    prepare_cases(Module),
    prefix_position(Module, Prefix, Position),
    frame_substitution(Module, Frame, Variables, Substitution),
    position_members(Module, Position, Frame, Substitutions),
    findall(Variables, member(Substitution, Substitutions), Members),
    in_frame(Frame, member_sigmas(Module, Frame, Variables, Variables-Members, Sigmas)),
    normalised(Sigmas, Shares),
    pairs_keys_values(Pairs, Substitutions, Shares),
    (   ground(Given)
    ->  findall(Share, ( member(Member-Share, Pairs), subset(Given, Member) ), Matching),
        sum_list([0.0|Matching], P)
    ;   member(Given-P, Pairs)
    ).

normalised(Sigmas, Shares) :-
    sum_list(Sigmas, Sum),
    length(Sigmas, Count),
    maplist(share(Sum, Count), Sigmas, Shares).

share(Sum, Count, Sigma, Share) :-
    (   Sum > 0
    ->  Share is Sigma / Sum
    ;   Share is 1.0 / Count
    ).

%!  member_sigmas(+Module, +Frame, +Variables, +Table:pair, -Sigmas:list(float)) is det.
%
%   Sigmas holds sigma(theta,F) for each member of Table, which is `Row-Rows`.  Unifying Row with
%   one of Rows gives Variables their values, which lie in Theta_poss.  So each
%   action is known to be executable at its place.

member_sigmas(Module, Frame, Variables, Table, Sigmas) :-
    sigmas(Module, possible, Frame, Variables, Table, Sigmas).

sigmas(Module, Actions, Frame, Variables, Row-Rows, Sigmas) :-
    findall(Conditions-Table, case_table(Module, Frame, Conditions, Table), Tables),
    maplist(case_set(Module, Actions, Frame, Variables), Tables, Sets),
    findall(Sigma, ( member(Row, Rows), sum_sets(Sets, 0.0, Sigma) ), Sigmas).

sum_sets([], Sum, Sum).
sum_sets([set(Tests, Score)|Sets], Sum0, Sum) :-
    (   ( Tests == [] ; \+ \+ maplist(call, Tests) )
    ->  score(Score, Sum0, Sum1)
    ;   Sum1 = Sum0
    ),
    sum_sets(Sets, Sum1, Sum).

%   The cases that share one condition set become set(Tests, Score).  What is the same for all
%   members is worked out here, once.

case_set(Module, Actions, Frame, Variables, Conditions-Table, set(Tests, Score)) :-
    condition_tests(Module, Actions, Frame, Variables, Conditions, Tests),
    (   \+ \+ clause(Module:similar(_, _, _), _)
    ->  Score = one_by_one(Module, Frame, Variables, Conditions)
    ;   case_parts(Module, Frame, Variables, Constant, Parts),
        partition(ground, Parts, Fixed, Varying),
        count_of(Table, [], Count),
        Base is Constant * Count,
        add_parts(Fixed, Table, Base, Shared),
        Score = tallied(Table, Shared, Varying)
    ).

score(tallied(Table, Shared, Parts), Sum0, Sum) :-
    Base is Sum0 + Shared,
    add_parts(Parts, Table, Base, Sum).
score(one_by_one(Module, Frame, Variables, Conditions), Sum0, Sum) :-
    once(frame_steps(Module, Frame, Variables, Steps)),
    findall(Share,
            ( stored_case(Module, Frame, Stored, Conditions, Count),
              frame_steps(Module, Frame, Stored, Past),
              similarity(Module:Steps, Past, Degree),
              Share is Degree * Count
            ),
            Shares),
    sum_list([Sum0|Shares], Sum).

add_parts([], _, Sum, Sum).
add_parts([part(Path, Term, Weight)|Parts], Table, Sum0, Sum) :-
    tallied(Table, Path, Term, Share),
    Sum1 is Sum0 + Weight * Share,
    add_parts(Parts, Table, Sum1, Sum).

condition_tests(Module, possible, Frame, _, Conditions, []) :-
    generated_conditions(Module, Frame, Conditions),
    !.
condition_tests(Module, Actions, Frame, Variables, Conditions, Tests) :-
    once(frame_substitution(Module, Frame, Fresh, Substitution)),
    once(frame_steps(Module, Frame, Fresh, Steps)),
    maplist(condition_goal(Substitution), Conditions, Goals),
    convlist(condition_test(Module, Actions, Steps, Fresh), Goals, Tests),
    Fresh = Variables.

condition_test(Module, Actions, Steps, Open, Goal, holds(Module, Open, Earlier, Goal)) :-
    (   Goal = can(Agent, Action),
        append(Earlier, [Step|_], Steps),
        Step == do(Agent, Action)
    ->  Actions == at_place
    ;   Earlier = []
    ).

holds(Module, Open, Earlier, Goal) :-
    foldl(add_effects(Module), Earlier, [], Effects),
    present(Now),
    supposing(Module, Effects, satisfy([Goal], Module, Open, Now, _)).

add_effects(Module, Step, Effects0, Effects) :-
    (   Step = do(Agent, Action)
    ->  supposing(Module, Effects0, action_effects(Module, Agent, Action, Latest)),
        append(Latest, Effects0, Effects)
    ;   Effects = Effects0
    ).
