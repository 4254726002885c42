:- module(inffra_bridge_mining, [frames/3, variants/3, uses/3, spoiled/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../reasoning/verdicts').
:- use_module('../reasoning/matching').
:- use_module('../tools/mining').
:- use_module('../tools/mining/spoiling', [spoiled/3 as spoiled_copy]).

/** <module> Mining frames, and counting their use in a whole log
*/

%!  frames(+Conversations:list(list), +Least:number, -Rows:list) is det.
%
%   Rows holds `[Name, Clause]` for each mined frame.

frames(Conversations, Least, Rows) :-
    mine(Conversations, Least, Frames),
    maplist(frame_row, Frames, Rows).

%!  variants(+Module, +Conversations:list(list), -Rows:list) is det.
%
%   Rows holds the frames to add to those of Module, for conversations that stray from them.

variants(Module, Conversations, Rows) :-
    mine_variants(Module, Conversations, Frames),
    maplist(frame_row, Frames, Rows).

frame_row(Name-Clause, [Text, Clause]) :-
    atom_string(Name, Text).

%!  uses(+Module, +Conversations:list(list), -Replies:list) is det.
%
%   Each reply is the list of the frames that a conversation uses. It is "strays" for one that does
%   not conform, and "unfit" for one that could not.

uses(Module, Conversations, Replies) :-
    prefix_position(Module, [], Opening),
    findall(Reply,
            ( member(Steps, Conversations),
              verdict(Module, Opening, Steps, Verdict),
              verdict_reply(Verdict, Module, Steps, Reply)
            ),
            Replies).

verdict_reply(conforms(Trail), Module, _, Names) :-
    frames_used(Module, Trail, Frames),
    maplist(atom_string, Frames, Names).
verdict_reply(violation(_, _), _, Steps, Reply) :-
    (   describable(Steps)
    ->  Reply = "strays"
    ;   Reply = "unfit"
    ).

%!  spoiled(+Module, +Conversations:list(list), -Rows:list) is det.
%
%   Rows has `[Kind, Conforms]` for each spoiled copy of a conversation, where Conforms is 1 or 0.

spoiled(Module, Conversations, Rows) :-
    prefix_position(Module, [], Opening),
    findall([Name, Conforms],
            ( spoiled_copy(Conversations, Kind, Copy),
              atom_string(Kind, Name),
              verdict(Module, Opening, Copy, Verdict),
              ( Verdict = conforms(_) -> Conforms = 1 ; Conforms = 0 )
            ),
            Rows).
