% What remember/1 stores, and how similar things are.  Each unit is a world of its own.
:- use_module(library(plunit)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(random)).
:- use_module(library(inffra)).

:- begin_tests(remember, [setup(history)]).
:- use_module(library(inffra)).
:- dynamic has/2.

frame(trade,  [ask(A,B,X), agree(B,A), do(B,give(X,A)), do(A,give(X,B))]).
frame(refuse, [ask(A,B,_), refuse(B,A)]).
frame(greet,  [hello(A,B), hello(B,A)]).

action(From, give(X,To), [has(From,X)], [-has(From,X), +has(To,X)]).

has(bob, pen).

trade(X, [ask(ann,bob,X), agree(bob,ann), do(bob,give(X,ann)), do(ann,give(X,bob))]).

history :-
    forall(( member(X, [pen, cup, pen]), trade(X, Steps) ), remember(Steps)),
    remember([ask(ann,bob,pen), refuse(bob,ann)]),
    remember([ask(ann,bob,hat), agree(bob,ann), stop(ann,bob)]),
    remember([ask(ann,bob,hat), nonsense(bob,ann), agree(bob,ann)]),
    remember([]).

test(every_matching_prefix_counts, Found == Expected) :-
    Expected = [trade-[6,4,3,3], refuse-[6,1], greet-[0,0]],
    findall(Frame-Counts, frame_counts(Frame, Counts), Found).

test(only_completed_encounters_are_cases, all(X-Count == [pen-2, cup-1])) :-
    frame_case(trade, ['A'=ann, 'B'=bob, 'X'=X], _, Count).

test(each_action_becomes_a_condition, Found == [Expected, Expected]) :-
    Expected = [can(var('B'), give(var('X'),var('A'))), can(var('A'), give(var('X'),var('B')))],
    findall(Conditions, frame_case(trade, _, Conditions, _), Found).

test(knowledge_is_untouched, all(Who-What == [bob-pen])) :-
    has(Who, What).

% Ann has no pen now, but would have one by her step.  The case with the cup scores 19/24.
test(condition_is_judged_at_its_place) :-
    once(substitution_similarity(trade, ['A'=ann, 'B'=bob, 'X'=pen], Sigma)),
    assertion(abs(Sigma - (2 + 19/24)) < 1.0e-9).

test(condition_that_fails_voids_its_cases, all(Sigma == [0.0])) :-
    substitution_similarity(trade, ['A'=ann, 'B'=bob, 'X'=cup], Sigma).

test(encounter_must_be_ground, error(instantiation_error)) :-
    remember([ask(ann,bob,_)]).

:- end_tests(remember).

:- begin_tests(remember_chains).
:- use_module(library(inffra)).

frame(open,                   [offer(A,B,X), then(offered(A,B,X))]).
frame(take,   offered(A,B,X), [accept(B,A,X)]).
frame(haggle, offered(A,B,_), [offer(B,A,Y), then(offered(B,A,Y))]).

test(each_link_is_a_case, all(Frame-Count == [open-1, take-1, haggle-2])) :-
    remember([offer(ann,bob,1), offer(bob,ann,9), offer(ann,bob,4), accept(bob,ann,4)]),
    frame_counts(Frame, [Count]),
    aggregate_all(sum(Times), frame_case(Frame, _, _, Times), Count).

:- end_tests(remember_chains).

:- begin_tests(similarity).
:- use_module(library(inffra)).

degree(_,           f(x),          1).
degree(f(_, a),     f(b, a),       1).
degree(a,           a,             1).
degree(a,           b,             0).
degree(1,           '1',           0).
degree(f(a),        g(a),          0).
degree(f(a),        f(a, a),       0).
degree(f(a, b),     f(a, c),       1/2).
degree(f(a, g(b,c)), f(a, g(b,d)), 3/4).
degree([],          [],            1).
degree([],          [a],           0).
degree([a, b],      [a, b, c, d],  1/2).
degree([a, b, c],   [x, b, c],     2/3).
degree([f(a,b)],    [f(a,c), d],   1/4).

test(default, forall(( degree(One, Other, Expected) ; degree(Other, One, Expected) ))) :-
    similarity(One, Other, Degree),
    assertion(abs(Degree - Expected) < 1.0e-12).

test(binds_nothing, true(var(X))) :-
    similarity(f(X), f(a), _).

:- end_tests(similarity).

:- begin_tests(similar).
:- use_module(library(inffra)).

frame(bid, [cfp(A,B), {member(P, [2, 6])}, bid(B,A,P)]).

case(bid, ['A'=ann, 'B'=bob, 'P'=1], [], 3).

similar(X, Y, Degree) :- number(X), number(Y), Degree is 1 - abs(X - Y) / 10.

test(overrides_inside_terms_and_leaves_the_rest) :-
    similarity(f(1, a, b), f(6, a, c), Degree),
    assertion(abs(Degree - 0.5) < 1.0e-12).

test(shapes_sigma) :-
    once(substitution_similarity(bid, ['A'=ann, 'B'=bob, 'P'=6], Sigma)),
    assertion(abs(Sigma - 3 * (1 + 2.5/3) / 2) < 1.0e-12).

test(favours_what_is_near) :-
    findall(P, substitution_probability(bid, [cfp(ann,bob)], _, P), [Near, Far]),
    assertion(Near > Far).

:- end_tests(similar).

:- begin_tests(count_tables, [setup(history)]).
:- use_module(library(inffra)).

frame(talk, [say(A,B,X), say(B,A,pair(Y,[X,fixed])), say(A,B,[first|Z]), bye(B,A,[Y,Z])]).

random_term(Depth, Term) :-
    random_between(0, 3, Length),
    length(Parts, Length),
    (   ( Depth =:= 0 ; maybe(0.3) )
    ->  random_member(Term, [a, b, 1, 1.0, "a", []])
    ;   Below is Depth - 1,
        maplist(random_term(Below), Parts),
        random_member(Shape, [f, g, list, list]),
        (   Shape == list
        ->  Term = Parts
        ;   Term =.. [Shape|Parts]
        )
    ).

random_substitution(['A'=A, 'B'=bob, 'X'=X, 'Y'=Y, 'Z'=Z]) :-
    random_member(A, [ann, cy]),
    maplist(random_term(3), [X, Y, Z]).

steps(['A'=A, 'B'=B, 'X'=X, 'Y'=Y, 'Z'=Z],
      [say(A,B,X), say(B,A,pair(Y,[X,fixed])), say(A,B,[first|Z]), bye(B,A,[Y,Z])]).

history :-
    set_random(seed(1)),
    forall(( between(1, 80, _), random_substitution(Substitution), steps(Substitution, Steps) ),
           remember(Steps)).

agrees(Substitution) :-
    steps(Substitution, Steps),
    aggregate_all(sum(Degree * Count),
                  ( frame_case(talk, Case, _, Count),
                    steps(Case, Past),
                    similarity(Steps, Past, Degree)
                  ),
                  Plain),
    once(substitution_similarity(talk, Substitution, Sigma)),
    Plain > 0,
    abs(Sigma - Plain) < 1.0e-9.

test(equal_the_plain_sum) :-
    forall(( between(1, 100, _), random_substitution(Substitution) ),
           assertion(agrees(Substitution))).

test(also_with_open_variables) :-
    forall(( between(1, 30, _), random_term(3, Y) ),
           assertion(agrees(['A'=ann, 'B'=bob, 'X'=[_, f(_)], 'Y'=Y, 'Z'=[a]]))).

:- end_tests(count_tables).

:- begin_tests(limit).
:- use_module(library(inffra)).
:- use_module(library(inffra/cases/cases)).

frame(order, [order(A,B,Id), ok(B,A,Id)]).

case(order, ['A'=ann, 'B'=bob, 'Id'=authored], [], 2).

afresh(Module) :-
    context_module(Module),
    discard_cases(Module),
    prepare_cases(Module).

orders(Ids) :-
    forall(member(Id, Ids), remember([order(ann,bob,Id), ok(bob,ann,Id)])).

kept(Pairs) :-
    findall(Id-Count, frame_case(order, [_, _, _=Id], _, Count), Pairs).

sigma(Id, Sigma) :-
    once(substitution_similarity(order, ['A'=ann, 'B'=bob, 'Id'=Id], Sigma)).

values(Module, Values) :-
    findall(Value, case_value(Module, order, 3, Value), Values).

trie_nodes(Nodes) :-
    findall(Count, ( current_trie(Trie), trie_property(Trie, node_count(Count)) ), Counts),
    sum_list(Counts, Nodes).

nested(0, Term, Term) :-
    !.
nested(Depth, Term, f(Inner)) :-
    Below is Depth - 1,
    nested(Below, Term, Inner).

large(list,   Term) :- numlist(1, 1000, Term).
large(nested, Term) :- nested(90, x, Term).
large(atom,   Term) :- format(atom(Term), "~`xt~50000|", []).
large(string, Term) :- format(string(Term), "~`xt~50000|", []).
large(number, Term) :- Term is 7 ** 50000.

test(nothing_is_forgotten_up_to_the_limit, Kept == [authored-2, a-1, give(pen,ann)-2]) :-
    afresh(Module),
    orders([a, give(pen,ann), give(pen,ann)]),
    limit_cases(Module, 2),
    kept(Kept).

test(those_that_recur_stay_and_then_the_latest, Kept == [authored-2, b-2, f-1, g-1]) :-
    afresh(Module),
    orders([a, b, b, c, d, e, f, g]),
    limit_cases(Module, 6),
    kept(Kept).

test(authored_cases_and_counters_stay, Kept-Counts == [authored-2]-[5,5]) :-
    afresh(Module),
    orders([a, a, b]),
    limit_cases(Module, 0),
    kept(Kept),
    once(frame_counts(order, Counts)).

test(a_large_case_weighs_more, [forall(large(Kind, _)), Count == 2]) :-
    afresh(Module),
    once(large(Kind, Id)),
    orders([a, Id, Id]),
    limit_cases(Module, 10),
    kept(Kept),
    memberchk(a-1, Kept),
    length(Kept, Count).

test(summaries_follow_the_cases) :-
    afresh(Module),
    sigma(a, First),
    assertion(abs(First - 2 * 2/3) < 1.0e-9),
    values(Module, [authored]),
    orders([a, b, a, 1+2, c, d]),
    sigma(a, Before),
    assertion(abs(Before - (2 + 6 * 2/3)) < 1.0e-9),
    assertion(values(Module, [d, c, b, a, authored])),
    limit_cases(Module, 4),
    orders([b]),
    sigma(a, After),
    assertion(abs(After - (2 + 4 * 2/3)) < 1.0e-9),
    assertion(values(Module, [b, d, a, authored])).

test(summaries_may_first_be_asked_for_in_a_snapshot, Values == [b, a, authored]) :-
    afresh(Module),
    orders([a]),
    snapshot(( sigma(a, _), values(Module, _) )),
    orders([b]),
    sigma(a, Sigma),
    assertion(abs(Sigma - (1 + 3 * 2/3)) < 1.0e-9),
    values(Module, Values).

test(an_interrupted_summary_is_built_again, Count == 301) :-
    afresh(Module),
    numlist(1, 300, Ids),
    orders(Ids),
    forall(member(Goal, [sigma(a, _), values(Module, _)]),
           catch(call_with_inference_limit(Goal, 4000, inference_limit_exceeded),
                 error(inffra(in_frame(order, _)), _), true)),
    sigma(a, Sigma),
    assertion(abs(Sigma - 302 * 2/3) < 1.0e-9),
    values(Module, Values),
    length(Values, Count).

test(tables_wait_to_be_asked_for_and_tries_are_freed) :-
    afresh(Module),
    trie_nodes(Empty),
    numlist(1, 300, Ids),
    orders(Ids),
    trie_nodes(Stored),
    sigma(a, _),
    values(Module, _),
    trie_nodes(Asked),
    assertion(Asked - Empty > 2 * (Stored - Empty)),
    limit_cases(Module, 0),
    trie_nodes(Left),
    assertion(Left - Empty < 20).

test(the_atoms_of_forgotten_cases_are_freed) :-
    afresh(Module),
    forall(between(1, 300, Number),
           ( format(atom(Id), "long~d~`xt~50000|", [Number]),
             orders([Id]),
             limit_cases(Module, 4000),
             sigma(a, _),
             values(Module, _)
           )),
    aggregate_all(count, ( current_atom(Atom), sub_atom(Atom, 0, _, _, long) ), Left),
    assertion(Left < 150).

:- end_tests(limit).
