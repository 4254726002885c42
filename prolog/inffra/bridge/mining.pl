:- module(inffra_bridge_mining,
          [frames/3, load_draft/3, variants/3, uses/3, uninvited/2, spoiled/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../language/frames', [compile_frames/1]).
:- use_module('../language/loading', [load_program/3]).
:- use_module('../reasoning/verdicts').
:- use_module('../reasoning/matching').
:- use_module('../tools/mining').
:- use_module('../tools/mining/parties', [has_uninvited/1, separate_encounters/2]).
:- use_module('../tools/mining/spoiling', [spoiled/3 as spoiled_copy]).

/** <module> Mining frames, and counting their use in a whole log
*/

%!  frames(+Conversations:list(list), +Least:number, -Rows:list) is det.
%
%   Rows holds `[Name, Clause]` for each mined frame.

frames(Conversations, Least, Rows) :-
    mine(Conversations, Least, Frames),
    maplist(frame_row, Frames, Rows).

%!  load_draft(+Module, +Text:string, -Reply:list) is det.
%
%   Load mined frames for matching. They need not pass `check`, which can take long.

load_draft(Module, Text, []) :-
    load_program(Module, ['mined.pl'-Text], _),
    compile_frames(Module).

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
              separate_encounters(Steps, Encounters),
              encounters_reply(Module, Opening, Encounters, Reply)
            ),
            Replies).

encounters_reply(Module, Opening, Encounters, Reply) :-
    (   maplist(encounter_frames(Module, Opening), Encounters, Lists)
    ->  ord_union(Lists, Frames),
        maplist(atom_string, Frames, Reply)
    ;   maplist(describable, Encounters)
    ->  Reply = "strays"
    ;   Reply = "unfit"
    ).

encounter_frames(Module, Opening, Steps, Frames) :-
    verdict(Module, Opening, Steps, Verdict),
    Verdict = conforms(Trail),
    frames_used(Module, Trail, Frames).

%!  uninvited(+Conversations:list(list), -Replies:list) is det.
%
%   Each reply is 1 if a further party acts before anyone has addressed it, and otherwise 0.

uninvited(Conversations, Replies) :-
    findall(Reply,
            ( member(Steps, Conversations), ( has_uninvited(Steps) -> Reply = 1 ; Reply = 0 ) ),
            Replies).

%!  spoiled(+Module, +Conversations:list(list), -Rows:list) is det.
%
%   Rows has `[Kind, Conforms]` for each spoiled copy of a conversation, where Conforms is 1 or 0.

spoiled(Module, Conversations, Rows) :-
    prefix_position(Module, [], Opening),
    maplist(separate_encounters, Conversations, Lists),
    append(Lists, Encounters),
    findall([Name, Conforms],
            ( spoiled_copy(Encounters, Kind, Copy),
              atom_string(Kind, Name),
              verdict(Module, Opening, Copy, Verdict),
              ( Verdict = conforms(_) -> Conforms = 1 ; Conforms = 0 )
            ),
            Rows).
