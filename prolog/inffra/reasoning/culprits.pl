:- module(inffra_culprits,
          [ despite_culprits/2,         % +Module, :Goal
            dealing_with/1,             % +Peer
            may_cause/2                 % +Cause, +Term
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module('../language/calls').
:- use_module('../io/messages').
:- use_module(effects).

/** <module> Values from peers on which a goal raises

A peer may say `free` where a rule expects a price, and an action's effects may store that.  Such a
fact is a _culprit_.  It stays in the knowledge, but a goal that raises on it is proved without it,
so that one peer cannot spoil dealings with the others.  An error that no peer's value explains is
the program's own, and is raised.
*/

:- meta_predicate despite_culprits(+, 0).

%!  despite_culprits(+Module, :Goal) is nondet.
%
%   Call Goal, without any culprits that it meets.
%
%   @error inffra(own_culprit(Fact)) if one is about the present peer, who must gain nothing by it.

despite_culprits(Module, Goal) :-
    catch(Goal, error(Cause, Context), without_culprits(Module, Goal, Cause, Context)).

without_culprits(Module, Goal, Cause, Context) :-
    findall(Found, culprits(Module, Goal, Cause, Found), Choices),
    (   Choices == []
    ->  throw(error(Cause, Context))
    ;   % A fact that merely leads up to the error would take all solutions with it.
        once(( member(Facts, Choices), outcome(Module, Goal, Facts, true) ; Choices = [Facts|_] )),
        report(Facts, Cause),
        maplist(removal, Facts, Hidden),
        supposing(Module, Hidden, despite_culprits(Module, Goal))
    ).

%   Among the stored facts of one predicate, each of Facts makes Goal raise by itself.

culprits(Module, Goal, Cause, Facts) :-
    changeable(Module, Head),
    findall(Head, ( clause(Module:Head, true), may_cause(Cause, Head), is_new(Module, Head) ), All),
    All \== [],
    is_stored(Module, Head),
    \+ outcome(Module, Goal, All, raises(Cause)),
    findall(Fact, culprit(All, [], Module, Goal, Fact), Facts),
    Facts \== [].

is_new(Module, Fact) :-
    \+ ( current_predicate(Module:'$initial'/1), Module:'$initial'(Fact) ).

culprit(Suspects, Hidden, Module, Goal, Fact) :-
    outcome(Module, Goal, Hidden, raises(_)),
    (   Suspects = [Only]
    ->  Fact = Only
    ;   length(Suspects, Count),
        Half is Count // 2,
        length(Front, Half),
        append(Front, Back, Suspects),
        select(Shown, [Front, Back], [Others]),
        append(Others, Hidden, More),
        culprit(Shown, More, Module, Goal, Fact)
    ).

outcome(Module, Goal, Facts, Outcome) :-
    maplist(removal, Facts, Hidden),
    catch(supposing(Module, Hidden, findall(true, Goal, Solutions)), error(Cause, _), true),
    (   nonvar(Cause)
    ->  Outcome = raises(Cause)
    ;   Solutions = [Outcome|_]
    ).

removal(Fact, -Fact).

report(Facts, Cause) :-
    Facts = [First|_],
    functor(First, Name, _),
    atom_concat(inffra_culprit_, Name, Warned),
    (   flag(Warned, 0, 1)
    ->  print_message(warning, inffra(culprit(First, Cause)))
    ;   true
    ),
    (   nb_current(inffra_peer, Peer),
        member(Fact, Facts),
        arg(_, Fact, Peer),
        Cause \= type_error(evaluable, Peer/0)
    ->  raise(own_culprit(Fact))
    ;   true
    ).

%!  dealing_with(+Peer:atom) is det.
%
%   Peer is the present one, until backtracking.

dealing_with(Peer) :-
    b_setval(inffra_peer, Peer).

%!  may_cause(+Cause, +Term) is semidet.
%
%   A value in Term may have caused `error(Cause, _)`.

may_cause(Cause, Term) :-
    sub_term(Value, Term),
    Value \== '$text',                  % See sums.pl.
    causes(Cause, Value),
    !.

causes(type_error(Type, Culprit), Value) :-
    (   Type-Culprit = evaluable-Name/Arity
    ->  functor(Value, Name, Arity, _)
    ;   is_source(Value, Culprit)
    ).
causes(domain_error(_, Culprit), Value)          :- is_source(Value, Culprit).
causes(inffra(not_a_utility(_, Culprit)), Value) :- is_source(Value, Culprit).
causes(existence_error(key, _, _), Value)        :- is_dict(Value).
causes(evaluation_error(_), Value)               :- number(Value).
causes(syntax_error(_), Value)                   :- ( atom(Value) ; string(Value) ).
causes(resource_error(_), Value)                 :- number(Value), abs(Value) > 1e6.
causes(inffra(out_of_range), Value)              :- number(Value), \+ abs(Value) < 1e15.

is_source(Value, Culprit) :-
    ( Value == Culprit ; number(Value), number(Culprit) ).
