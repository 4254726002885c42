:- module(test_conformance, []).
:- use_module(library(plunit)).
:- use_module(library(inffra)).

frame(open, [{on_sale(X)}, private(fail), offer(A,B,X), then(offered(A,B,X))]).
frame(take, offered(A,B,X), [accept(B,A,X), do(A,X)]).
frame(haggle, offered(A,B,X), [offer(B,A,Y), {Y > X}, then(offered(B,A,Y))]).
frame(loose, [hello(_,_), hello(_,_)]).
frame(buy, [quote(S,B,Total), {limit(Most), Total =< Most, Total =< 150}, order(B,S), ship(S,B)]).

:- begin_tests(conformance).

test(guards_that_need_knowledge_are_not_judged) :-
    conforms(test_conformance:[offer(a,b,1), offer(b,a,2), accept(a,b,2), do(b,2)]).

test(a_valid_prefix_and_stop_conforms) :-
    conforms(test_conformance:[offer(a,b,1), stop(a,b)]).

test(these_do_not,
     [ forall(member(Steps,
                     [ [],
                       [offer(a,b,1)],
                       [offer(a,b,1), accept(b,a,2), do(a,2)],
                       [offer(a,b,1), accept(a,b,1), do(b,1)],
                       [offer(a,b,1), stop(b,a), stop(a,b)],
                       [offer(a,b,1), stop(c,a)],
                       [accept(a,b,1), stop(a,b)],
                       [offer(a,b,2), offer(b,a,1), accept(a,b,1), do(b,1)],
                       [offer(a,b,2), offer(b,a,9^9^9), stop(a,b)],
                       [quote(s,b,151), order(b,s), ship(s,b)],
                       [hello(a,a), hello(a,a)],
                       [hello(a,b), hello(b,c)]
                     ])),
       fail
     ]) :-
    conforms(test_conformance:Steps).

test(the_rest_of_a_guard_is_judged) :-
    conforms(test_conformance:[quote(s,b,150), order(b,s), ship(s,b)]).

test(why_not_judges_its_prefix, all(Reason == [guard_fails(200 =< 150)])) :-
    why_not(test_conformance:buy, [quote(s,b,200), order(b,s)], Reason).

test(why_not_names_a_guard_before_a_then, all(Reason == [guard_fails(1 > 2)])) :-
    why_not(test_conformance:take, [offer(a,b,2), offer(b,a,1)], Reason).

:- end_tests(conformance).
