% Guards, open variables, effects and chained frames.  Each unit is a world of its own.
:- use_module(library(plunit)).
:- use_module(library(lists)).
:- use_module(library(inffra)).

:- meta_predicate value(:, +, +, -).

%   Name has Value in some member of Theta_poss.
value(Frame, Prefix, Name, Value) :-
    theta_poss(Frame, Prefix, Substitutions),
    member(Substitution, Substitutions),
    memberchk(Name=Value, Substitution).

:- begin_tests(guards).
:- use_module(library(inffra)).

frame(twice,  [{member(X, [b,a,b])}, tell(A,B,X), ok(B,A)]).
frame(behind, [{small(N)}, size(A,B,N), {M is N + 1}, next(B,A,M)]).
frame(secret, [ask(A,B), private(small(N)), answer(B,A,N), private(fail), ok(A,B)]).
frame(fipa,   [propose(A,B,X), 'accept-proposal'(B,A,X)]).

small(1).
small(2).

test(result_is_a_set, all(X == [a, b])) :-
    value(twice, [], 'X', X).

test(guard_behind_the_prefix_is_not_checked_again, all(M == [8])) :-
    value(behind, [size(ann,bob,7)], 'M', M).

test(guards_are_not_steps, all(Counts == [[0,0]])) :-
    frame_counts(behind, Counts).

test(only_the_sender_checks_a_private_guard, all(N == [1, 2])) :-
    value(secret, [ask(ann,bob)], 'N', N).

test(private_guard_binds_its_sender, all(Reason == [guard_fails(fail)])) :-
    why_not(secret, [ask(ann,bob), answer(bob,ann,1)], Reason).

test(any_atom_is_a_performative, all(Postfix == [['accept-proposal'(bob,ann,x)]])) :-
    frame_match(fipa, [propose(ann,bob,x)], _, Postfix).

:- end_tests(guards).

:- begin_tests(open_variables).
:- use_module(library(inffra)).
:- dynamic owes/2.

frame(buy, [cfp(A,B), bid(B,A,P), {P =< 5, P \== 3}, accept(A,B,P), do(A,promise(P))]).

action(A, promise(P), [P > 0], [+owes(A,P)]).

test(guard_and_precondition_wait, all(Open == [true])) :-
    value(buy, [cfp(ann,bob)], 'P', P),
    ( var(P) -> Open = true ; Open = false ).

test(and_are_judged_once_the_value_comes, all(P == [1, 2, 4, 5])) :-
    between(0, 7, P),
    value(buy, [cfp(ann,bob), bid(bob,ann,P)], 'P', P).

test(effect_waits, fail) :-
    theta_poss(buy, [cfp(ann,bob)], _),
    owes(_, _).

:- end_tests(open_variables).

:- begin_tests(effects).
:- use_module(library(inffra)).
:- dynamic lit/1.

frame(on_off,  [go(A,B), do(B,light(X)), do(B,douse(X))]).
frame(on_on,   [go(A,B), do(B,light(X)), do(B,light(X))]).
frame(count,   [go(A,B), do(B,light(_)), {aggregate_all(count, lit(_), N)}, tell(B,A,N)]).
frame(relight, [go(A,B), do(B,stoke(hall)), do(B,douse(hall)), {\+ lit(hall)}, dark(B,A)]).
frame(broken,  [oops(A,B), do(B,douse(hall)), {atom_length(_, foo, _)}, dark(B,A)]).

action(_, light(X), [member(X, [hall, porch]), \+ lit(X)], [+lit(X)]).
action(_, douse(X), [lit(X)], [-lit(X)]).
action(_, stoke(X), [], [+lit(X)]).

lit(hall).

test(later_step_sees_what_was_added, all(X == [porch])) :-
    value(on_off, [go(ann,bob)], 'X', X).

test(earlier_step_can_spoil_a_later_one, all(Found == [[]])) :-
    theta_poss(on_on, [go(ann,bob)], Found).

test(guard_sees_effects_through_any_goal, all(N == [2])) :-
    value(count, [go(ann,bob)], 'N', N).

test(facts_form_a_set, all(A == [ann])) :-
    value(relight, [go(ann,bob)], 'A', A).

test(error_leaves_the_knowledge_whole, all(X == [hall])) :-
    catch(( theta_poss(broken, [oops(ann,bob)], _), fail ), error(_, _), true),
    lit(X).

:- end_tests(effects).

:- begin_tests(chains).
:- use_module(library(inffra)).

frame(open,                   [{split(X)}, offer(A,B,X), then(offered(A,B,X))]).
frame(take,   offered(A,B,X), [accept(B,A,X), do(A, divide(X))]).
frame(haggle, offered(A,B,X), [{split(Y), Y \== X}, offer(B,A,Y), then(offered(B,A,Y))]).

action(_, divide(_), [], []).

split(X) :- between(1, 3, X).

test(only_a_frame_without_a_situation_opens, all(Frame == [open])) :-
    theta_poss(Frame, [], [_|_]).

test(situation_is_matched_by_unification, all(Y == [1, 3])) :-
    value(haggle, [offer(ann,bob,2)], 'Y', Y).

test(roles_swap_each_round, all(Found == [[['A'=bob, 'B'=ann, 'X'=3]]])) :-
    theta_poss(take, [offer(ann,bob,2), offer(bob,ann,3)], Found).

test(loop_goes_on_for_any_length, all(A == [bob])) :-
    findall(Step, ( between(1, 500, _), member(Step, [offer(ann,bob,1), offer(bob,ann,2)]) ), Steps),
    value(take, Steps, 'A', A).

test(stale_offer_cannot_be_taken, fail) :-
    frame_match(_, [offer(ann,bob,2), offer(bob,ann,3), accept(bob,ann,2)], _, _).

test(why_not_names_the_situation, all(Reason = [not_in_situation(offered(_,_,_))])) :-
    why_not(take, [], Reason).

:- end_tests(chains).

:- begin_tests(objects).
:- use_module(library(inffra)).

frame(buy, [rfq(B,S,json{sku:Sku, id:Id}), quote(S,B,json{id:Id, total:T}), {T =< 500},
            order(B,S,json{id:Id, sku:Sku, by:"Air"})]).

quoted(Total, [rfq(b,s,json{id:1, sku:a, n:x}), quote(s,b,json{id:1, total:Total, n:y})]).

test(variables_come_in_the_written_order, Ways == [['B'=b, 'S'=s, 'Sku'=a, 'Id'=1, 'T'=9]]) :-
    quoted(9, Prefix),
    once(theta_poss(buy, Prefix, Ways)).

test(a_string_is_an_atom, all(Rest == [[{9 =< 500}, order(b,s,json{id:1, sku:a, by:'Air'})]])) :-
    quoted(9, Prefix),
    frame_match(buy, Prefix, _, Rest).

test(a_guard_sees_a_field, all(Reason == [guard_fails(501 =< 500)])) :-
    quoted(501, Prefix),
    why_not(buy, Prefix, Reason).

test(further_keys_are_no_mismatch, all(N == [2])) :-
    why_not(buy, [rfq(b,s,json{id:1, sku:a, n:x}), quote(s,b,json{id:2, total:1})],
            mismatch(N, _, _)).

test(objects_are_similar_by_their_keys, Degree =:= 1.5 / 4) :-
    similarity(json{a:1, b:[1,2], c:3}, json{z:0, b:[1], a:1, y:3}, Degree).

test(sigma_sums_the_similarity_to_each_case, true(abs(Sigma - Sum) < 1e-9)) :-
    Skus = [json{a:1, b:2}, json{b:2, c:[3], d:4}, json{}, [2]],
    forall(member(Sku, Skus),
           (   Steps = [rfq(b,s,json{id:1, sku:Sku, n:x}), quote(s,b,json{id:1, total:9}),
                        order(b,s,json{id:1, sku:Sku, by:'Air'})],
               assertion(conforms(Steps)),
               remember(Steps)
           )),
    New = json{b:2, c:[3,4]},
    once(substitution_similarity(buy, ['Sku'=New], Sigma)),
    once(frame(buy, [Rfq, Quote, _, Order])),
    Rfq = rfq(_,_,json{sku:Any, id:_}),
    copy_term(Any-[Rfq, Quote, Order], New-Asked),
    aggregate_all(sum(Degree),
                  ( member(Any, Skus), similarity(Asked, [Rfq, Quote, Order], Degree) ), Sum).

:- end_tests(objects).
