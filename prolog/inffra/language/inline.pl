:- module(inffra_inline,
          [ inline/1                    % :Indicators
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).

/** <module> Accessors that cost no call

Each node of the tree of moves reads a few dozen fields of records.
*/

:- meta_predicate inline(:).
:- dynamic inlined/3.                   % Head, Module, Body

%!  inline(:Indicators:list) is det.
%
%   From here on, a call to one of these predicates is compiled as its body.  Each has one clause
%   without a cut, which calls only built-ins and qualified goals.

inline(Module:Indicators) :-
    forall(member(Name/Arity, Indicators),
           ( functor(Head, Name, Arity),
             clause(Module:Head, Body),
             assertz(inlined(Head, Module, Body))
           )).

:- multifile system:goal_expansion/2.

system:goal_expansion(Goal, Expanded) :-
    functor(Goal, Name, Arity, compound),
    functor(Head, Name, Arity),
    inffra_inline:inlined(Head, Home, Body),
    prolog_load_context(module, Module),
    predicate_property(Module:Head, implementation_module(Home)),
    inffra_inline:unifications(Goal, Head, Body, Expanded).

unifications(Goal, Head, Body, Expanded) :-
    Goal =.. [_|Actuals],
    Head =.. [_|Formals],
    foldl(unification, Actuals, Formals, Expanded, Body).

unification(Actual, Formal, Goal0, Goal) :-
    (   var(Formal)
    ->  Formal = Actual,
        Goal0 = Goal
    ;   Goal0 = (Actual = Formal, Goal)
    ).
