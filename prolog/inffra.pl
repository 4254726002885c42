:- module(inffra, []).
:- reexport(inffra/reasoning/matching,    [frame_match/4]).
:- reexport(inffra/reasoning/possible,    [theta_poss/3]).
:- reexport(inffra/reasoning/reasons,     [why_not/3]).
:- reexport(inffra/reasoning/knowledge,   [can/2]).
:- reexport(inffra/cases/similarity,      [similarity/3]).
:- reexport(inffra/cases/probability,     [ substitution_similarity/3,
                                            substitution_probability/4
                                          ]).
:- reexport(inffra/cases/cases,           [remember/1, frame_counts/2, frame_case/4]).
:- reexport(inffra/reasoning/conformance, [conforms/1]).

/** <module> Interaction frames

A frame is a conversation pattern, after Rovatsos, Fischer and Weiss, "Hierarchical Reinforcement
Learning for Communicating Agents" (2004).  Load this library, and write frames, actions and
knowledge as ordinary clauses:

    :- use_module(library(inffra)).
    :- dynamic has/2.

    frame(comply, [request(A,B,X), accept(B,A,X), do(B,X)]).
    frame(refuse, [request(A,B,X), reject(B,A,X)]).

    action(Giver, give(Item,To), [has(Giver,Item)], [-has(Giver,Item), +has(To,Item)]).

    has(bob, bike).

Then ask how a conversation can go on, and why not:

    ?- theta_poss(comply, [request(ann,bob,give(bike,ann))], Substitutions).
    Substitutions = [['A'=ann, 'B'=bob, 'X'=give(bike,ann)]].

    ?- why_not(comply, [request(ann,bob,give(tent,ann))], Reason).
    Reason = precondition_fails(do(bob,give(tent,ann)), has(bob,tent)).

Every predicate works on the frames and knowledge of the module that calls it, or of the one that
qualifies its first argument.  So each agent is a module: `theta_poss(bob:Frame, Prefix, S)`.
*/
