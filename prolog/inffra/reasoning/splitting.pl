:- module(inffra_splitting,
          [ encounters/2                % +Steps, -Encounters
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(pairs)).
:- use_module('../language/steps').

/** <module> The encounters of a conversation, where there are no frames to tell them apart
*/

%!  encounters(+Steps:list, -Encounters:list(list)) is det.
%
%   Encounters has the steps with each peer to whom the opener has sent its first kind of message.

encounters(Steps, Encounters) :-
    (   Steps = [First|_],
        step_receiver(First, Peer)
    ->  empty_assoc(None),
        foldl(assigned(First), Steps, Keyed, Peer-None, _),
        keysort(Keyed, Sorted),
        group_pairs_by_key(Sorted, Groups),
        pairs_values(Groups, Encounters)
    ;   Encounters = [Steps]
    ).

%   A step belongs with the first peer that it names, or else where one of its parties last was, or
%   else with the last step.

assigned(First, Step, Peer-Step, Latest-Places0, Peer-Places) :-
    step_sender(First, Opener),
    step_parties(Step, Parties),
    exclude(==(Opener), Parties, Others),
    (   Parties = [Opener, Peer],
        functor(First, Performative, _),
        functor(Step, Performative, _),
        \+ get_assoc(Peer, Places0, _)
    ->  true
    ;   (   sub_term(Peer, Step), atom(Peer), get_assoc(Peer, Places0, Peer)
        ;   member(Party, Others), get_assoc(Party, Places0, Peer)
        )
    ->  true
    ;   Peer = Latest
    ),
    foldl(add_place(Peer), Others, Places0, Places).

add_place(Peer, Party, Places0, Places) :-
    ( get_assoc(Party, Places0, Party) -> Places = Places0 ; put_assoc(Party, Places0, Peer, Places) ).
