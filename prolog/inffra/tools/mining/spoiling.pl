:- module(inffra_mining_spoiling,
          [ spoiled/3                   % +Conversations, -Kind, -Copy
          ]).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module('../../language/steps').
:- use_module(parts).

/** <module> Conversations with one thing wrong, which good frames reject
*/

%!  spoiled(+Conversations:list(list), -Kind, -Copy:list) is nondet.
%
%   Copy is one of Conversations after a change of some Kind, and is not itself among them.  Kind is
%   `dropped`, `swapped`, or `changed` for a value that nearly always repeats an earlier one.  The
%   place of the change is arbitrary, but always the same.

spoiled(Conversations, Kind, Copy) :-
    echoes(Conversations, Echoes),
    sort(Conversations, Known),
    member(Kind, [dropped, swapped, changed]),
    nth1(Number, Conversations, Steps),
    \+ last(Steps, stop(_, _)),
    findall(Place, place(Kind, Echoes, Steps, Place), Places),
    length(Places, Count),
    Count > 0,
    term_hash(Number-Kind, Hash),
    Index is Hash mod Count,
    nth0(Index, Places, Place),
    spoil(Kind, Place, Steps, Copy),
    \+ ord_memberchk(Copy, Known).

place(dropped, _, Steps, N) :-
    Steps = [_, _|_],
    nth0(N, Steps, _).
place(swapped, _, [_|Later], N) :-
    nth0(N, Later, _).
place(changed, Echoes, Steps, N-Value) :-
    said(Steps, N, Slot, Value, repeated),
    memberchk(Slot, Echoes).

spoil(dropped, N, Steps, Copy) :-
    nth0(N, Steps, _, Copy).
spoil(swapped, N, Steps, Copy) :-
    nth0(N, Steps, Step, Others),
    Next is N + 1,
    nth0(Next, Copy, Step, Others).
spoil(changed, N-Value, Steps, Copy) :-
    nth0(N, Steps, Step, Others),
    step_parts(Step, Sender, Receiver, Body),
    mapsubterms(replaced(Value), Body, Changed),
    step_parts(New, Sender, Receiver, Changed),
    nth0(N, Copy, New, Others).

replaced(Value, Term, unheard_of) :-
    Term == Value.

%   Echoes are the slots that hold many values, nearly all of which were said before.

echoes(Conversations, Echoes) :-
    findall(Slot-(Origin-Value),
            ( member(Steps, Conversations), said(Steps, _, Slot, Value, Origin) ),
            Pairs),
    grouped(Pairs, Groups),
    findall(Slot,
            ( member(Slot-Uses, Groups),
              pairs_values(Uses, Values),
              sort(Values, [_, _, _, _, _|_]),
              findall(Value, member(new-Value, Uses), New),
              length(New, Exceptions),
              length(Uses, Count),
              Exceptions =< 0.05 * Count
            ),
            Echoes).

%   Step N, among the first hundred, has an atomic Value in Slot.  Origin is `repeated` or `new`.

said(Steps, N, Performative-Path, Value, Origin) :-
    between(0, 99, N),
    length(Earlier, N),
    ( append(Earlier, [Step|_], Steps) -> true ; !, fail ),
    functor(Step, Performative, _),
    value(Step, Path, Value),
    ( member(Before, Earlier), value(Before, _, Value) -> Origin = repeated ; Origin = new ).

value(Step, Path, Value) :-
    step_content(Step, Content),
    term_path(Content, Path, Value),
    atomic(Value).
