:- module(inffra_readings,
          [ new_encounter/2,            % +Position, -Encounter
            encounter_step/5,           % +Order, +Judge, +Step, +Encounter0, -Encounter
            encounter_parties/2,        % +Encounter, -Parties
            encounter_stops/2,          % +Encounter, -Stops
            encounter_position/2,       % +Encounter, -Position
            next_cursor/5,              % +Module, +Encounter, ?Party, -Cursor, -Step
            may_end/2,                  % +Module, +Encounter
            is_over/2                   % +Module, +Encounter
          ]).
:- use_module(library(apply)).
:- use_module(library(dif)).
:- use_module(library(lists)).
:- use_module(library(nb_set)).
:- use_module('../io/terms').
:- use_module('../language/frames').
:- use_module('../language/steps').
:- use_module(judging).
:- use_module(matching).
:- use_module(roles).
:- set_prolog_flag(optimise, true).

/** <module> One encounter, as an onlooker follows it

An onlooker sees each step as it is sent.  A step may then come before one that the frame has
earlier, if its sender did not have to see that one, or if the two crossed.

An encounter is `encounter(Parties, Stops, Readings)`.  Each way to understand its steps so far is a
`reading(Position, Held, Flying)`:

  - Held are steps that came early, and are placed as soon as they fit.  Further steps can always
    make them fit, so the first step that leaves no reading is the first wrong one.
  - Flying has `Position-Step` for the latest steps that another may yet cross, latest first.
  - Position is empty after steps have crossed that no frame has in either order.  That is an end.
*/

most_out_of_order(8).

%!  new_encounter(+Position:list, -Encounter) is det.
%!  encounter_parties(+Encounter, -Parties:list) is det.
%!  encounter_stops(+Encounter, -Stops:list) is det.
%!  encounter_position(+Encounter, -Position:list) is nondet.

new_encounter(Position, encounter([], [], [reading(Position, [], [])])).

encounter_parties(encounter(Parties, _, _), Parties).

encounter_stops(encounter(_, Stops, _), Stops).

encounter_position(encounter(_, _, Readings), Position) :-
    member(reading(Position, _, _), Readings).

%!  encounter_step(+Order, +Judge, +Step, +Encounter0, -Encounter) is semidet.
%
%   Step comes next.  With the Order `strict` it must fit now.  So it must with `in_order`, but another
%   frame may then read it as early.  With `out_of_order` it is early, or has crossed others.

encounter_step(Order, Judge, Step, encounter(Known, Stops0, Readings0),
               encounter(Parties, Stops, Readings)) :-
    Judge = judge(Module, _),
    arg(1, Step, Sender),
    ( Step = do(_, _) -> Receiver = Sender ; arg(2, Step, Receiver), Receiver \== Sender ),
    (   Known = [One, Other],           % The usual case, for speed.
        ( Sender == One -> Receiver == Other ; Sender == Other, Receiver == One )
    ->  Parties = Known
    ;   joined(Sender, Known, More),
        joined(Receiver, More, Parties),
        ( has_trait(Module, roles) -> true ; Parties \= [_, _, _|_] )
    ),
    (   Step = stop(_, _)
    ->  ( has_trait(Module, roles) -> Parties == Known ; true ),
        \+ memberchk(stop(Receiver, Sender), Stops0),
        \+ memberchk(Step, Stops0),
        Stops-Readings = [Step|Stops0]-Readings0
    ;   ( Stops0 == [] -> true ; \+ is_stopped(Sender, Stops0) ),
        Stops = Stops0,
        readings(Order, Judge, Step, Known, Readings0, Readings)
    ).

joined(Party, Known, Parties) :-
    ( memberchk(Party, Known) -> Parties = Known ; Parties = [Party|Known] ).

%   A party that no stop has reached may go on.

is_stopped(Party, Stops) :-
    member(Stop, Stops),
    is_party(Party, Stop),
    !.

readings(strict, Judge, Step, _, Readings0, Taken) :-
    (   Readings0 = [Only]
    ->  taken(Judge, Step, Only, Reading),
        Taken = [Reading]
    ;   convlist(taken(Judge, Step), Readings0, Taken),
        Taken \== []
    ).
readings(in_order, Judge, Step, Known, Readings0, Readings) :-
    Judge = judge(Module, _),
    readings(strict, Judge, Step, Known, Readings0, Taken),
    (   has_trait(Module, roles),
        Known \== []
    ->  convlist(early(Judge, Step, Taken), Readings0, Early),
        append(Taken, Early, All),
        ( All = [_] -> Readings = All ; distinct_variants(All, Readings) )
    ;   Readings = Taken
    ).
readings(out_of_order, Judge, Step, _, Readings0, Readings) :-
    convlist(early(Judge, Step, []), Readings0, Early),
    convlist(crossed(Judge, Step), Readings0, Crossed),
    append(Early, Crossed, All),
    All \== [],
    distinct_variants(All, Readings).

taken(Judge, Step, reading(Position0, Held0, Flying0), reading(Position, Held, Flying)) :-
    Judge = judge(Module, _),
    (   Held0 == []
    ->  placed(Judge, Position0, Step, Position),
        Held = [],
        flying(Module, Position0, Step, Flying0, Flying)
    ;   may_pass(Step, Held0),
        placed(Judge, Position0, Step, Moved),
        settled(Module, Moved, Held0, Position, Held),
        can_settle(Module, Position, Held),
        Flying = []
    ).

		 /*******************************
		 *          EARLY STEPS         *
		 *******************************/

early(Judge, Step, Taken, reading(Position, Held0, _), reading(Position, Held, [])) :-
    Judge = judge(Module, _),
    has_trait(Module, roles),
    step_sender(Step, Sender),
    \+ \+ ( member(Start, Position),
            Start = at(Frame, _, _),
            \+ ( member(reading(Moved, _, _), Taken), memberchk(at(Frame, _, _), Moved) ),
            turn(Module, Start, Held0, Sender, Cursor, _),
            placed(Judge, [Cursor], Step, _)
          ),
    append(Held0, [Step], Held),
    length(Held, Count),
    most_out_of_order(Most),
    Count =< Most,
    can_settle(Module, Position, Held).

%   The frame may have Step before all of Earlier, although those were sent first.

may_pass(Step, Earlier) :-
    \+ ( member(Other, Earlier), step_sender(Other, Sender), sees(Sender, Step) ).

%   The knowledge has judged a held step as it came, and may have changed since.

place_held(Module, Position0, Held0, Position, Held) :-
    append(Passed, [Step|Later], Held0),
    may_pass(Step, Passed),
    placed(judge(Module, log), Position0, Step, Position),
    append(Passed, Later, Held).

settled(Module, Position0, Held0, Position, Held) :-
    (   place_held(Module, Position0, Held0, Moved, Rest)
    ->  settled(Module, Moved, Rest, Position, Held)
    ;   Position-Held = Position0-Held0
    ).

can_settle(Module, Position, Held) :-
    empty_nb_set(Seen),
    \+ \+ ( member(Start, Position), ahead(Module, Seen, [], Start, Held, _, []) ).

%   turn(+Module, +Start, +Held, +Party, -Cursor, -Step): Party need not wait to take Step at Cursor.

turn(Module, Start, Held, Party, Cursor, Step) :-
    empty_nb_set(Seen),
    ahead(Module, Seen, [Party], Start, Held, Cursor, Left),
    frame_next(Module, Cursor, _, step(Step), _),
    step_sender(Step, Party),
    maplist(step_sender, Left, Senders),
    maplist(unseen(Step), Senders),
    has_distinct_parties(Module, Cursor).

%   Go on by held steps, and by missing ones that neither Parties nor the senders of Held would see.

ahead(_, _, _, Cursor, Held, Cursor, Held).
ahead(Module, Seen, Parties, Cursor0, Held0, Cursor, Held) :-
    frame_next(Module, Cursor0, _, step(Missing), _),
    (   place_held(Module, [Cursor0], Held0, Moved, Rest),
        member(Later, Moved)
    ;   maplist(unseen(Missing), Parties),
        maplist(step_sender, Held0, Senders),
        maplist(unseen(Missing), Senders),
        Rest = Held0,
        frame_advance(Module, Cursor0, Next),
        (   frame_next(Module, Next, _, then(Situation), _)
        ->  frame_start(Module, after(Situation), Later)
        ;   Later = Next
        ),
        Later = at(Frame, Done, _),
        add_nb_set(Frame-Done-Rest, Seen, true)
    ),
    ahead(Module, Seen, Parties, Later, Rest, Cursor, Held).

unseen(Step, Party) :-
    \+ sees(Party, Step),
    step_parties(Step, Parties),
    maplist(dif(Party), Parties).

		 /*******************************
		 *           CROSSING           *
		 *******************************/

flying(Module, Position, Step, Flying0, Flying) :-
    arg(1, Step, Sender),
    (   Flying0 = [_-Last|_],
        ( step_sender(Last, Sender) ; \+ sees(Sender, Last) )
    ->  most_out_of_order(Most),
        ( length(Flying0, Most) -> once(append(Kept, [_], Flying0)) ; Kept = Flying0 ),
        Flying = [Position-Step|Kept]
    ;   Position = [_, _|_],
        another_may_move(Position, Module, Sender)
    ->  Flying = [Position-Step]
    ;   Flying = []
    ).

another_may_move([Cursor|Cursors], Module, Sender) :-
    (   frame_next(Module, Cursor, _, step(Step), _),
        arg(1, Step, Other),
        nonvar(Other),
        Other \== Sender
    ->  true
    ;   another_may_move(Cursors, Module, Sender)
    ).

crossed(Judge, Step, reading(_, [], Flying), Reading) :-
    Judge = judge(Module, _),
    step_sender(Step, Sender),
    append(Later, [Before-First|_], Flying),
    \+ ( member(_-Other, [Before-First|Later]), step_sender(Other, Sender) ),
    placed(Judge, Before, Step, Position),
    !,
    reverse(Later, Others),
    foldl(retaken(Module), [Before-First|Others], reading(Position, [], []), Reading).

retaken(Module, _-Step, reading(Position0, [], Flying),
        reading(Position, [], [Position0-Step|Flying])) :-
    (   member(Kind, [log, patterns]),
        placed(judge(Module, Kind), Position0, Step, Moved)
    ->  Position = Moved
    ;   Position = []
    ).

		 /*******************************
		 *        WHAT MAY FOLLOW       *
		 *******************************/

%!  next_cursor(+Module, +Encounter, ?Party, -Cursor, -Step) is nondet.
%
%   By the patterns, Party may now take Step at Cursor.  If Party is unbound, it is anyone who is next
%   in a frame.

next_cursor(Module, encounter(Parties, Stops, Readings), Party, Cursor, Step) :-
    member(reading(Position, Held, _), Readings),
    member(Start, Position),
    (   nonvar(Party),
        has_trait(Module, roles)
    ->  turn(Module, Start, Held, Party, Cursor, Step)
    ;   Cursor = Start,
        frame_next(Module, Cursor, _, step(Step), _),
        step_sender(Step, Party),
        ( has_trait(Module, roles) -> true ; between_parties(Parties, Step) )
    ),
    \+ is_stopped(Party, Stops).

between_parties(Parties, Step) :-
    step_parties(Step, Named),
    (   Parties = [Other, One]
    ->  ( prefix(Named, [One, Other]) ; prefix(Named, [Other, One]) )
    ;   is_set(Named)
    ).

%!  may_end(+Module, +Encounter) is semidet.
%!  is_over(+Module, +Encounter) is semidet.
%
%   Encounter is complete or has been broken off.  It is over if, besides, no step comes next.

may_end(Module, encounter(_, Stops, Readings)) :-
    (   Stops \== []
    ->  true
    ;   member(reading(Position, [], _), Readings),
        ( Position == [] ; complete(Module, Position) )
    ->  true
    ).

is_over(Module, encounter(_, Stops, Readings)) :-
    (   Stops \== []
    ->  true
    ;   \+ ( member(reading(Position, _, _), Readings),
             member(Cursor, Position),
             frame_next(Module, Cursor, _, step(_), _)
           )
    ).
