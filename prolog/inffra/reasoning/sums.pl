:- module(inffra_sums,
          [ would_compute/3,            % +Step, -Masked, :Goal
            would_store_sum/2,          % +Module, +Step
            holds_sum/1                 % +Term
          ]).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(knowledge).
:- use_module('../language/objects').
:- use_module('../language/steps').

/** <module> Keeping a peer's text out of arithmetic

Prolog's comparisons evaluate their arguments, so `{Bid < 10}` would run a bid of `9**9**9`.
Yet `9-11` and `round(2)` are good content.  So a step is not judged by its looks: it is tried out
with such parts masked, and refused if a goal then tries to compute the mask.  The same goes for
NaN, and for numbers from 1e100 on.
*/

:- meta_predicate would_compute(+, -, 0).

%!  would_compute(+Step, -Masked, :Goal) is semidet.
%
%   Goal, which takes Masked in place of Step, would evaluate a part of Step that is no number.
%   It leaves no change behind.

would_compute(Step, Masked, Goal) :-
    step_content(Step, Content),
    mask(Content, Inert),
    Inert \== Content,
    with_content(Step, Inert, Masked),
    catch(( snapshot(Goal), fail ), error(Cause, _), true),
    sub_term(Error, Cause),
    ( Error == type_error(evaluable, '$text'/0) ; subsumes_term(not_a_utility(_, '$text'), Error) ),
    !.

mask(Term, Masked) :-
    (   number(Term)
    ->  ( abs(Term) < 1e100 -> Masked = Term ; Masked = '$text' )
    ;   compound(Term)
    ->  map_parts(mask, Term, Inner),
        (   evaluable(Term),
            (   Term = [Character], atom(Character), atom_length(Character, 1)
            ;   forall(arg(_, Inner, Part), ( number(Part) ; Part == '$text' ; Part == [] ))
            )
        ->  Masked = '$text'
        ;   Masked = Inner
        )
    ;   evaluable(Term)
    ->  Masked = '$text'
    ;   Masked = Term
    ).

evaluable([_]) :- !.
evaluable(Term) :- string(Term), !, string_length(Term, 1).
evaluable(Term) :- atom(Term), !, constant(Term).
evaluable(Term) :- compound(Term), current_arithmetic_function(Term).

%   Asking about an atom itself would make it a functor, and those are never freed.

:- dynamic constant/1.
:- forall(( current_arithmetic_function(Head), functor(Head, Name, 0) ), assertz(constant(Name))).

%!  would_store_sum(+Module, +Step) is semidet.
%
%   Step is an action whose effects would put a sum into the knowledge, for some later goal to
%   compute.

would_store_sum(Module, do(Agent, Action)) :-
    holds_sum(Action),
    action_effects(Module, Agent, Action, Effects),
    member(+Fact, Effects),
    holds_sum(Fact),
    !.

%!  holds_sum(+Term) is semidet.
%
%   Term holds a float out of range, or arithmetic written with an operator.  `-` and `/` do not
%   count, since they also write pairs, dates and ranges, and cost nothing to compute.

holds_sum(Term) :-
    float(Term),
    !,
    \+ abs(Term) < 1e100.
holds_sum(Term) :-
    compound(Term),
    (   compound_name_arity(Term, Name, 2),
        current_arithmetic_function(Term),
        \+ memberchk(Name, [-, /]),
        current_op(_, _, Name),
        mask(Term, Masked),
        Masked == '$text'
    ;   arg(_, Term, Part),
        holds_sum(Part)
    ),
    !.
