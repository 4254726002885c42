:- module(inffra_heads,
          [ matching_clause/4,          % +Head, +Places, +Body, -Clause
            matching_rule/2,            % +Written, -Clause
            matched_body/2              % +Compiled, -Body
          ]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(terms), [same_functor/2]).
:- use_module(objects).

/** <module> Clauses whose heads hold patterns of objects

Unification cannot match those.  So such an argument keeps only its functor, and the first goal of
the body matches it.  A cut in the body then means what it did.
*/

%!  matching_rule(+Written, -Clause) is det.
%
%   Clause is what a user's clause is loaded as.

matching_rule(Written, Clause) :-
    ( Written = (Head :- Body) -> true ; Head-Body = Written-true ),
    (   functor(Head, Name, Arity),
        memberchk(Name/Arity-Places,
                  [utility/3-[2], action/4-[2], feature/4-[2, 3], abstraction/3-[2]]),
        member(Place, Places),
        arg(Place, Head, Pattern),
        holds_object(Pattern)
    ->  matching_clause(Head, Places, Body, Clause)
    ;   Clause = Written
    ).

%!  matching_clause(+Head, +Places:list(integer), +Body, -Clause) is det.
%
%   Clause is `Head :- Body`, where the arguments at Places are matched with matches/3.

matching_clause(Head0, Places, Body, (Head :- inffra_objects:Match, Body)) :-
    Head0 =.. [Name|Arguments0],
    foldl(argument(Places), Arguments0, Arguments, 1-Pairs, _-[]),
    Head =.. [Name|Arguments],
    pairs_keys_values(Pairs, Patterns, Variables),
    copy_term(Patterns, General),
    Match = matches(General, Patterns, Variables).

argument(Places, Argument0, Argument, Place-Pairs0, Next-Pairs) :-
    Next is Place + 1,
    (   memberchk(Place, Places)
    ->  Pairs0 = [Argument0-Argument|Pairs],
        ( compound(Argument0), \+ is_dict(Argument0) -> same_functor(Argument0, Argument) ; true )
    ;   Argument-Pairs = Argument0-Pairs0
    ).

%!  matched_body(+Compiled, -Body) is semidet.
%
%   Finish matching the head of a clause with the body Compiled.  Body is what its author wrote.

matched_body(Compiled, Body) :-
    (   subsumes_term((inffra_objects:matches(_, _, _), _), Compiled)
    ->  Compiled = (Match, Body),
        call(Match)
    ;   Body = Compiled
    ).
