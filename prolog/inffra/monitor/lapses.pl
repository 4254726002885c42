:- module(inffra_lapses,
          [ lapses/6,                   % +Judge, +Step, +Before, +After, +Lapses0, -Lapses
            lapse_reason/4              % +Module, +Lapses, +Step, -Text
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../reasoning/breaches').
:- use_module('../reasoning/conformance').
:- use_module('../reasoning/judging').
:- use_module('../reasoning/readings').

/** <module> Frames that a guard has ruled out, while another frame took the step

A party may not notice that, and go on by such a frame.  So it is followed further by its patterns, as
`lapse(Position, Text)`, where Text says which guard failed.
*/

%!  lapses(+Judge, +Step, +Before, +After, +Lapses0:list, -Lapses:list) is det.
%
%   Step has led from the conversation Before to After.  Its effects have yet to apply.

lapses(Judge, Step, Before, After, Lapses0, Lapses) :-
    Judge = judge(Module, _),
    convlist(followed(Module, Step), Lapses0, Kept),
    (   changed_encounter(Before, After, Old, New),
        encounter_position(Old, Position),
        member(Cursor, Position),
        Cursor = at(Frame, _, _),
        \+ ( encounter_position(New, Moved), member(at(Frame, Done, _), Moved), Done \== 0 ),
        cursor_breach(Judge, Cursor, Step, Text),
        followed(Module, Step, lapse([Cursor], Text), Lapse)
    ->  ( Kept = [One, Two, Three|_] -> Lapses = [Lapse, One, Two, Three] ; Lapses = [Lapse|Kept] )
    ;   Lapses = Kept
    ).

followed(Module, Step, lapse(Position0, Text), lapse(Position, Text)) :-
    placed(judge(Module, patterns), Position0, Step, Position).

%!  lapse_reason(+Module, +Lapses:list, +Step, -Text:string) is semidet.
%
%   Step would have fitted, but for the guard in Text.

lapse_reason(Module, Lapses, Step, Text) :-
    convlist(followed(Module, Step), Lapses, [lapse(_, Text)|_]).
