:- module(inffra_mining_parties,
          [ conversation_parties/2,     % +Steps, -Parties
            has_uninvited/1,            % +Steps
            separate_encounters/2,      % +Steps, -Encounters
            assign_roles/2,             % +Folded, -Trace
            body_element/3              % +Body, ?Principals, -Element
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../../language/steps').
:- use_module('../../reasoning/conformance', [encounters/2]).
:- use_module(parts).

/** <module> Who plays which role

The first two parties of a conversation are its _principals_, which every situation carries. Each
further party is a value like any other: a step brings it in, and later ones repeat it. So there may
be any number of them, even a new one in each round of a loop.

A step with such a party, or a whole any_order, is _packed_ into one move, whose body is
packed(Kind, Layout, Value, ...). Kind is `step` or `any_order`. Layout has the lanes, whose steps
have `own` or `other` for a principal, and `value` for each thing that is among the values.
*/

%!  conversation_parties(+Steps:list, -Parties:list) is det.
%
%   Parties are in the order in which they first take part.

conversation_parties(Steps, Parties) :-
    maplist(step_parties, Steps, Lists),
    append(Lists, All),
    list_to_set(All, Parties).

%!  has_uninvited(+Steps:list) is semidet.
%
%   A further party acts before anyone has addressed it.

has_uninvited(Steps) :-
    conversation_parties(Steps, [_, _|Further]),
    member(Party, Further),
    once(( member(Step, Steps), step_parties(Step, Parties), memberchk(Party, Parties) )),
    step_sender(Step, Party),
    !.

%!  separate_encounters(+Steps:list, -Encounters:list(list)) is det.
%
%   A conversation that was opened with several peers has an encounter with each, unless they have
%   more in common than the opener. Of the stops that end one of many parties, the first is kept.

separate_encounters(Steps, Encounters) :-
    (   conversation_parties(Steps, [Opener, _, _|_])
    ->  (   encounters(Steps, Several),
            maplist(conversation_parties, Several, Casts),
            append(Casts, All),
            exclude(==(Opener), All, Peers),
            is_set(Peers)
        ->  maplist(one_stop, Several, Encounters)
        ;   maplist(one_stop, [Steps], Encounters)
        )
    ;   Encounters = [Steps]
    ).

one_stop(Steps, Kept) :-
    (   append(Said, [stop(From, To)|Later], Steps),
        conversation_parties(Said, [_, _, _|_]),
        maplist(subsumes_term(stop(_, _)), Later)
    ->  append(Said, [stop(From, To)], Kept)
    ;   Kept = Steps
    ).

%!  assign_roles(+Folded, -Trace) is det.
%
%   Trace has a move with a role for each element of Folded, whose moves still hold their steps.

assign_roles(trace(Elements, Ending), trace(Moves, Ending)) :-
    findall(Step, ( member(Element, Elements), element_step(Element, Step) ), Steps),
    conversation_parties(Steps, Parties),
    append(Parties, [absent(0), absent(1)], [Opener, Peer|_]),
    subtract(Parties, [Opener, Peer], Further),
    maplist(element_move(Opener-Peer, Further), Elements, Moves).

element_step(move(Step, _, _, _, _), Step).
element_step(any_order(Lanes), Step) :-
    member(Lane, Lanes),
    member(move(Step, _, _, _, _), Lane).

element_move(Opener-Peer, Further, Element, move(Role, Body, [Own, Other|Further], Shape, _)) :-
    findall(Step, element_step(Element, Step), Steps),
    conversation_parties(Steps, Parties),
    (   subtract(Parties, Further, [Peer|_])
    ->  Role-Own-Other = 1-Peer-Opener
    ;   Role-Own-Other = 0-Opener-Peer
    ),
    (   Element = any_order(Lanes)
    ->  packed(any_order, Lanes, Own-Other, Body, Shape)
    ;   intersection(Parties, Further, [])
    ->  Element = move(_, Body, _, Shape, _)
    ;   packed(step, [[Element]], Own-Other, Body, Shape)
    ).

packed(Kind, Lanes, Principals, Body, compound(packed, [fixed(Kind), fixed(Layout)|Shapes])) :-
    foldl(foldl(pack_step(Principals)), Lanes, Layout, Pairs, []),
    pairs_keys_values(Pairs, Values, Shapes),
    Body =.. [packed, Kind, Layout|Values].

pack_step(Principals, move(Step, Body, _, compound(_, Shapes), _), Outline) -->
    { step_parties(Step, Parties),
      compound_name_arguments(Body, Performative, Content)
    },
    foldl(pack_party(Principals), Parties, Slots),
    foldl(pack_value, Content, Shapes, Rest),
    { append(Slots, Rest, Arguments),
      Outline =.. [Performative|Arguments]
    }.

pack_party(Own-_,   Own,   own)   --> !.
pack_party(_-Other, Other, other) --> !.
pack_party(_,       Party, Slot)  --> pack_value(Party, any, Slot).

pack_value(Value, Shape, value) -->
    [Value-Shape].

%!  body_element(+Body, ?Principals:pair, -Element) is det.
%
%   Element is the step or any_order of a move with this Body. Principals is Own-Other.

body_element(Body, Own-Other, Element) :-
    (   compound_name_arguments(Body, packed, [Kind, Layout|Values])
    ->  foldl(foldl(unpack_step(Own-Other)), Layout, Lanes, Values, []),
        (   Kind == step
        ->  Lanes = [[Element]]
        ;   Element = any_order(Lanes)
        )
    ;   step_parts(Element, Own, Other, Body)
    ).

unpack_step(Principals, Outline, Step) -->
    { Outline =.. [Performative|Slots] },
    foldl(unpack(Principals), Slots, Arguments),
    { Step =.. [Performative|Arguments] }.

unpack(Own-_,   own,   Own)   --> !.
unpack(_-Other, other, Other) --> !.
unpack(_,       value, Value) --> [Value].
