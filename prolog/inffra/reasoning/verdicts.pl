:- module(inffra_verdicts,
          [ verdict/4,                  % +Module, +Opening, +Steps, -Verdict
            frames_used/3               % +Module, +Trail, -Frames
          ]).
:- use_module(library(lists)).
:- use_module('../language/frames').
:- use_module(matching).
:- use_module(readings).

/** <module> Which frames an encounter went through, for the miner

Only the patterns count, and each step must come in the frames' own order.
*/

%!  verdict(+Module, +Opening:list, +Steps:list, -Verdict) is det.
%
%   Verdict is conforms(Trail), with the position after each step but `stop`, latest first; or
%   violation(N, Encounter), where step N is wrong or missing after Encounter: see readings.pl.

verdict(Module, Opening, Steps, Verdict) :-
    new_encounter(Opening, Start),
    verdict_(Steps, 1, Module, Start, [], Verdict).

verdict_([], N, Module, Encounter, Trail, Verdict) :-
    ( may_end(Module, Encounter) -> Verdict = conforms(Trail) ; Verdict = violation(N, Encounter) ).
verdict_([Step|Steps], N, Module, Encounter0, Trail0, Verdict) :-
    (   encounter_step(strict, judge(Module, patterns), Step, Encounter0, Encounter),
        encounter_position(Encounter, Position)
    ->  ( Step = stop(_, _) -> Trail = Trail0 ; Trail = [Position|Trail0] ),
        Next is N + 1,
        verdict_(Steps, Next, Module, Encounter, Trail, Verdict)
    ;   Verdict = violation(N, Encounter0)
    ).

%!  frames_used(+Module, +Trail:list, -Frames:list) is det.
%
%   Frames is the set of frames that a conforming conversation went through. Where several fit, the
%   first in the file is taken. A frame that was broken off counts if no other fits.

frames_used(_, [], []) :-
    !.
frames_used(Module, Trail, Frames) :-
    Trail = [Position|_],
    (   member(Cursor, Position),
        frame_next(Module, Cursor, _, Next, _),
        Next \= step(_),
        ( Next == end ; \+ complete(Module, Position) )
    ->  Chain = Used
    ;   Position = [Cursor|Others],
        (   Others == []
        ->  Chain = Used
        ;   Chain = [_|Used]
        )
    ),
    once(chain(Module, Cursor, Trail, Chain)),
    sort(Used, Frames).

chain(Module, at(Frame, Done, Variables), Trail, [Frame|Frames]) :-
    steps_done(Done, Count),
    length(Own, Count),
    append(Own, Earlier, Trail),
    (   Earlier = [Position|_]
    ->  member(Cursor, Position),
        frame_next(Module, Cursor, _, then(Situation), _),
        frame_entry(Module, after(Situation), Frame, Variables),
        chain(Module, Cursor, Earlier, Frames)
    ;   Frames = []
    ).
