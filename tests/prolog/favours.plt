% The worked example, as a user of plain swipl meets it.
:- use_module(library(plunit)).
:- use_module(library(lists)).
:- favours:consult('../../docs/examples/favours.pl').
:- use_module(library(inffra)).

bike([request(ann,bob,give(bike,ann))]).

swap(Y, ['A'=ann, 'B'=bob, 'X'=give(bike,ann), 'Y'=Y]).

figures(give(bike,bob), 3.450000, 0.318952).
figures(give(book,bob), 3.566667, 0.329738).
figures(give(lamp,bob), 3.800000, 0.351310).

near(Found, Expected) :-
    abs(Found - Expected) < 5.0e-7.

:- begin_tests(matching).

test(prefix_fixes_some_variables_and_leaves_a_postfix, Fixed-Postfix =@= Expected) :-
    bike(Prefix),
    once(frame_match(favours:swap, Prefix, Fixed, Postfix)),
    Expected = ['A'=ann, 'B'=bob, 'X'=give(bike,ann)] -
               [prop_also(bob,ann,Y), accept(ann,bob,Y), do(bob,give(bike,ann)), do(ann,Y)].

test(request_matches_every_frame, all(Frame == [comply, counter, swap, refuse])) :-
    bike(Prefix),
    frame_match(favours:Frame, Prefix, _, _).

test(answer_leaves_one_frame, all(Frame-Postfix == [refuse-[]])) :-
    frame_match(favours:Frame, [request(ann,bob,x), reject(bob,ann,x)], _, Postfix).

test(answer_must_repeat_the_content, fail) :-
    frame_match(favours:_, [request(ann,bob,x), reject(bob,ann,y)], _, _).

test(answer_must_come_from_the_receiver, fail) :-
    frame_match(favours:_, [request(ann,bob,x), reject(ann,bob,x)], _, _).

test(empty_prefix_fixes_nothing, all(Fixed == [[]])) :-
    frame_match(favours:refuse, [], Fixed, _).

:- end_tests(matching).

:- begin_tests(possible).

test(ann_can_give_back_the_bike_that_she_would_have, Found == Expected) :-
    bike(Prefix),
    findall(Substitution, ( figures(Y, _, _), swap(Y, Substitution) ), Expected),
    once(theta_poss(favours:swap, Prefix, Found)).

test(real_knowledge_is_untouched, After == Before) :-
    findall(Who-What, favours:has(Who, What), Before),
    forall(theta_poss(favours:_, [], _), true),
    findall(Who-What, favours:has(Who, What), After).

test(one_answer_a_frame, all(Frame-Count == [comply-0, counter-2, swap-0, refuse-1])) :-
    theta_poss(favours:Frame, [request(ann,bob,give(kite,ann))], Substitutions),
    length(Substitutions, Count).

test(guard_enumerates_and_excludes, all(Y == [give(tent,ann)])) :-
    bike(Prefix),
    theta_poss(favours:counter, Prefix, Substitutions),
    member(Substitution, Substitutions),
    member('Y'=Y, Substitution).

test(can_enumerates_actions, set(Action == [give(bike,ann), give(tent,ann)])) :-
    can(favours:bob, Action).

:- end_tests(possible).

:- begin_tests(probability).

test(sigma, forall(figures(Y, Expected, _))) :-
    swap(Y, Substitution),
    once(substitution_similarity(favours:swap, Substitution, Sigma)),
    assertion(near(Sigma, Expected)).

test(equation_3, forall(figures(Y, _, Expected))) :-
    bike(Prefix),
    swap(Y, Substitution),
    once(substitution_probability(favours:swap, Prefix, Substitution, P)),
    assertion(near(P, Expected)).

test(probabilities_sum_to_one) :-
    findall(P, substitution_probability(favours:swap, [], _, P), Shares),
    sum_list(Shares, Sum),
    assertion(near(Sum, 1)).

test(impossible_substitution_has_none, all(P == [0.0])) :-
    bike(Prefix),
    swap(give(tent,bob), Substitution),
    substitution_probability(favours:swap, Prefix, Substitution, P).

test(uniform_without_cases, all(P == [0.5, 0.5])) :-
    substitution_probability(favours:counter, [request(ann,bob,give(kite,ann))], _, P).

test(authored_cases_count, Found == Expected) :-
    Expected = [comply-[9,0,0,0], counter-[9,0,0,0], swap-[9,9,9,9,9], refuse-[9,0]],
    findall(Frame-Counts, frame_counts(favours:Frame, Counts), Found).

test(authored_cases_read_back, Found == Expected) :-
    Expected = [[can(var('A'),var('Y'))]-3, []-1, [has(var('B'),book)]-5],
    findall(Conditions-Count, frame_case(favours:swap, _, Conditions, Count), Found).

:- end_tests(probability).

:- begin_tests(why_not).

test(precondition, all(Reason == [precondition_fails(do(bob,give(kite,ann)), has(bob,kite))])) :-
    why_not(favours:comply, [request(ann,bob,give(kite,ann))], Reason).

test(no_action, all(Reason == [no_action(do(bob,sing))])) :-
    why_not(favours:comply, [request(ann,bob,sing)], Reason).

test(mismatch, all(Reason == [mismatch(2, accept(bob,ann,x), reject(bob,ann,x))])) :-
    why_not(favours:comply, [request(ann,bob,x), reject(bob,ann,x)], Reason).

test(past_the_end, all(Reason == [mismatch(3, end, thanks(ann,bob))])) :-
    why_not(favours:refuse, [request(ann,bob,x), reject(bob,ann,x), thanks(ann,bob)], Reason).

test(guard, all(Goal = [(can(cy,_), _)])) :-
    why_not(favours:counter, [request(ann,cy,x)], guard_fails(Goal)).

test(unbound_variable, all(Reason == [unbound('X')])) :-
    why_not(favours:refuse, [], Reason).

test(nothing_against_a_possible_frame, fail) :-
    bike(Prefix),
    why_not(favours:_, Prefix, _).

:- end_tests(why_not).
