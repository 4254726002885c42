:- module(inffra_bridge_mining, [frames/2, uses/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../conformance').
:- use_module('../matching').
:- use_module('../mining').

/** <module> Mining frames, and counting their use in a whole log
*/

%!  frames(+Conversations:list(list), -Rows:list) is det.
%
%   Rows holds `[Name, Clause]` for each mined frame.

frames(Conversations, Rows) :-
    mine(Conversations, Frames),
    maplist(frame_row, Frames, Rows).

frame_row(Name-Clause, [Text, Clause]) :-
    atom_string(Name, Text).

%!  uses(+Module, +Conversations:list(list), -Replies:list) is det.
%
%   Each reply is the list of the frames that a conversation uses. For one that does not conform it
%   is a number, which is the same for those that go wrong in the same way.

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
verdict_reply(violation(N, Standing), _, Steps, Kind) :-
    findall(Frame-Done, ( Standing = _-Position, member(at(Frame, Done, _), Position) ), Places),
    findall(Performative, ( nth1(N, Steps, Step), functor(Step, Performative, _) ), Found),
    term_hash(Places-Found, Kind).
