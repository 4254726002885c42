:- module(inffra_conformance,
          [ conforms/1,                 % :Steps
            conversation_verdict/4,     % +Module, +Opening, +Steps, -Verdict
            encounters/2                % +Steps, -Encounters
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(pairs)).
:- use_module('../io/terms').
:- use_module('../language/frames').
:- use_module('../language/steps').
:- use_module(matching).
:- use_module(roles).
:- use_module(verdicts).

/** <module> Whether a conversation keeps to the frames

A log lists steps as they were sent.  A step may then stand before one that the frame has earlier,
if its sender did not have to see that one, or if the two crossed.  And one conversation may hold an
encounter with each of several peers.

A _reading_ is `Position-Held`, where Held are the steps so far that still have to be placed.
*/

:- meta_predicate conforms(:).

%!  conforms(:Steps:list) is semidet.
%
%   Steps are one complete conversation, going by the patterns.  A valid prefix and then `stop`
%   conforms too, as broken off.
%
%       ?- conforms([request(ann,bob,lunch), reject(bob,ann,lunch)]).
%       true.

conforms(Module:Steps) :-
    must_be(list(compound), Steps),
    prefix_position(Module, [], Opening),
    conversation_verdict(Module, Opening, Steps, Verdict),
    Verdict == conforms.

%!  conversation_verdict(+Module, +Opening:list, +Steps:list, -Verdict) is det.
%
%   Verdict is `conforms`, or violation(N, Standing) as for verdict/4.

conversation_verdict(Module, Opening, Steps, Verdict) :-
    encounter_verdict(Module, Opening, Steps, Whole),
    (   Whole \== conforms,
        numbered_encounters(Steps, Encounters),
        Encounters = [_, _|_]
    ->  findall(violation(N, Standing),
                ( member(Numbered, Encounters),
                  pairs_keys_values(Numbered, Numbers, Own),
                  encounter_verdict(Module, Opening, Own, violation(Place, Standing)),
                  ( nth1(Place, Numbers, N) -> true ; length(Steps, Last), N is Last + 1 )
                ),
                Violations),
        sort(1, @=<, Violations, Sorted),
        ( Sorted = [Verdict|_] -> true ; Verdict = conforms )
    ;   Verdict = Whole
    ).

encounter_verdict(Module, Opening, Steps, Verdict) :-
    verdict(Module, Opening, Steps, InOrder),
    (   (   InOrder = conforms(_)
        ;   same_parties(Module, Steps),
            reads(Steps, Module, [Opening-[]])
        )
    ->  Found = conforms
    ;   Found = InOrder
    ),
    Verdict = Found.

same_parties(Module, Steps) :-
    (   has_trait(Module, roles)
    ->  forall(append(Before, [stop(From, To)|_], Steps), may_stop(From, To, Before))
    ;   maplist(between_parties(_-_), Steps)
    ).

may_stop(Sender, Receiver, Before) :-
    \+ memberchk(stop(Receiver, Sender), Before),
    forall(member(Party, [Sender, Receiver]),
           once(( member(Step, Before), step_parties(Step, Parties), memberchk(Party, Parties) ))).

reads([], Module, Readings) :-
    member(Position-Held, Readings),
    (   Held == []
    ->  complete(Module, Position)
    ;   Held = [One|Others],            % They crossed, and neither order is allowed.
        member(Other, Others),
        cross(Module, Position, One, Other),
        \+ ( select(First, [One, Other], [Second]),
             placed(Module, Position, First, Later),
             placed(Module, Later, Second, _)
           ),
        Others = [_]
    ).
reads([Step|Steps], Module, Readings0) :-
    (   Step = stop(Sender, _)
    ->  has_trait(Module, roles),
        memberchk(_-[], Readings0),
        \+ ( member(Later, Steps), step_sender(Later, Sender), Later \= stop(_, _) )
    ;   findall(Reading, ( member(Old, Readings0), with_step(Module, Step, Old, Reading) ), Found),
        distinct_variants(Found, Readings),
        Readings \== [],
        reads(Steps, Module, Readings)
    ).

%   Step is held too, or is placed now.  Placing a held step first is what another reading has done.

with_step(Module, Step, Position-Held0, Position-Held) :-
    append(Held0, [Step], Held),
    stays_held(Module, Position, Held).
with_step(Module, Step, Position0-Held, Reading) :-
    placed_before(Module, Position0, Step, Held, Position),
    reading(Module, Position, Held, Reading).

reading(Module, Position, Held, Position-Held) :-
    stays_held(Module, Position, Held).
reading(Module, Position0, Held0, Reading) :-
    append(Passed, [Step|Later], Held0),
    placed_before(Module, Position0, Step, Passed, Position),
    append(Passed, Later, Held),
    reading(Module, Position, Held, Reading).

%   A step stays held if it does not fit yet, or if another party may move there too.

stays_held(Module, Position, Held) :-
    length(Held, Count),
    Count =< 8,
    (   Held = [First|_],
        placed(Module, Position, First, _)
    ->  step_sender(First, Sender),
        \+ \+ ( member(Cursor, Position),
                frame_next(Module, Cursor, _, step(Step), _),
                step_sender(Step, Other),
                Other \== Sender,
                nonvar(Other)
              )
    ;   true
    ).

placed_before(Module, Position0, Step, Passed, Position) :-
    forall(member(Earlier, Passed), may_pass(Module, Position0, Step, Earlier)),
    placed(Module, Position0, Step, Position).

%   The frame may have Step before Earlier, although that was sent first.

may_pass(Module, Position, Step, Earlier) :-
    step_sender(Earlier, Sender),
    ( \+ sees(Sender, Step) -> true ; cross(Module, Position, Step, Earlier) ).

cross(Module, Position, One, Other) :-
    step_sender(One, Sender),
    \+ step_sender(Other, Sender),
    placed(Module, Position, One, _),
    placed(Module, Position, Other, _).

placed(Module, Position0, Step, Position) :-
    follow(Module, Position0, Step, Moved),
    include(has_distinct_parties(Module), Moved, Position),
    Position \== [].

%!  encounters(+Steps:list, -Encounters:list(list)) is det.
%
%   Encounters has the steps with each peer to whom the opener has sent its first kind of message.

encounters(Steps, Encounters) :-
    numbered_encounters(Steps, Numbered),
    maplist(pairs_values, Numbered, Encounters).

numbered_encounters(Steps, Encounters) :-
    (   Steps = [First|_],
        step_receiver(First, Peer)
    ->  empty_assoc(None),
        foldl(assigned(First), Steps, Keyed, 1-Peer-None, _),
        keysort(Keyed, Sorted),
        group_pairs_by_key(Sorted, Groups),
        pairs_values(Groups, Encounters)
    ;   findall(N-Step, nth1(N, Steps, Step), Numbered),
        Encounters = [Numbered]
    ).

%   A step belongs with the first peer that it names, or else where one of its parties last was, or
%   else with the last step.

assigned(First, Step, Peer-(N-Step), N-Latest-Places0, Next-Peer-Places) :-
    Next is N + 1,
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
