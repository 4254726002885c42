:- module(test_conformance, []).
:- use_module(library(plunit)).
:- use_module(library(inffra)).

frame(open, [{fail}, offer(A,B,X), then(offered(A,B,X))]).
frame(take, offered(A,B,X), [accept(B,A,X), do(A,X)]).
frame(haggle, offered(A,B,_), [offer(B,A,Y), then(offered(B,A,Y))]).
frame(loose, [hello(_,_), hello(_,_)]).

:- begin_tests(conformance).

test(a_loop_conforms_whatever_its_guards_say) :-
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
                       [hello(a,a), hello(a,a)],
                       [hello(a,b), hello(b,c)]
                     ])),
       fail
     ]) :-
    conforms(test_conformance:Steps).

:- end_tests(conformance).
