:- module(inffra_verdicts,
          [ verdict/4,                  % +Module, +Opening, +Steps, -Verdict
            expected/4,                 % +Module, +Standing, -Step, -Names
            frames_used/3,              % +Module, +Trail, -Frames
            between_parties/2           % ?Parties, ?Step
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs), [contains_var/2]).
:- use_module('../language/frames').
:- use_module(matching).
:- use_module(roles).
:- use_module('../language/steps').

/** <module> Whether a conversation keeps to the frames, in their own order

Only the frames' patterns count. A log does not say what its parties knew, so guards and
preconditions are not judged, and nothing in a step is ever called.
*/

%!  verdict(+Module, +Opening:list, +Steps:list, -Verdict) is det.
%
%   Verdict is conforms(Trail), with the position after each step, latest first; or
%   violation(N, Standing), where step N is wrong or missing. Standing is `stopped`, or
%   Parties-Position before that step.

verdict(Module, Opening, Steps, Verdict) :-
    verdict_(Steps, 1, Module, _-_, Opening, [], Verdict).

verdict_([], N, Module, Parties, Position, Trail, Verdict) :-
    (   complete(Module, Position)
    ->  Verdict = conforms(Trail)
    ;   Verdict = violation(N, Parties-Position)
    ).
verdict_([Step|Steps], N, Module, Parties, Position, Trail, Verdict) :-
    Next is N + 1,
    (   Step = stop(Sender, _),
        has_parties(Module, Parties, Step),
        ( has_trait(Module, roles) -> contains_var(Sender, Position) ; true )
    ->  (   Steps == []
        ->  Verdict = conforms(Trail)
        ;   Verdict = violation(Next, stopped)
        )
    ;   has_parties(Module, Parties, Step),
        follow(Module, Position, Step, All),
        (   has_trait(Module, roles)
        ->  include(has_distinct_parties(Module), All, Moved)
        ;   Moved = All
        ),
        Moved \== []
    ->  verdict_(Steps, Next, Module, Parties, Moved, [Moved|Trail], Verdict)
    ;   Verdict = violation(N, Parties-Position)
    ).

has_parties(Module, Parties, Step) :-
    ( has_trait(Module, roles) -> true ; between_parties(Parties, Step) ).

%!  between_parties(?Parties:pair, ?Step) is nondet.
%
%   Step goes from one of two distinct parties to the other, or is the action of one.

between_parties(One-Other, Step) :-
    step_sender(Step, Sender),
    (   Sender = One,   Receiver = Other
    ;   Sender \== One,
        Sender = Other, Receiver = One
    ),
    (   step_receiver(Step, Named)
    ->  Named = Receiver
    ;   true
    ),
    One \== Other.

%!  expected(+Module, +Standing, -Step, -Names:list) is nondet.
%
%   Step is a pattern that could have come next, or `end`. Names are its frame's for its variables.

expected(_, stopped, end, []).
expected(Module, Parties-Position, Step, Names) :-
    member(Cursor, Position),
    Cursor = at(Frame, _, Variables),
    frame_next(Module, Cursor, _, step(Step), _),
    frame_substitution(Module, Frame, Variables, Names),
    (   ground(Parties)
    ->  between_parties(Parties, Step)
    ;   true
    ).
expected(Module, _-Position, end, []) :-
    complete(Module, Position).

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
