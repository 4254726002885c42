:- module(inffra_migration,
          [ episode/4,                  % +Module, +Owner, +Facts, -Episode
            awaited_step/3              % +Module, +Key, -Cursor
          ]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../cases/cases').
:- use_module('../language/frames').
:- use_module('../language/steps').
:- use_module(terms).

/** <module> A memory of format 1, as conversations to learn from

Format 1 has `went_on(Key, Peer, Values, K, N)`: fading counts of how often Peer took the last step
of the patterns Key, K times in N, where the earlier steps had Values.
*/

%!  episode(+Module, +Owner, +Facts:list, -Episode) is nondet.
%
%   Episode is `episode(Peer, Start, Steps, Count, Replies)`: Count times, Owner and Peer went
%   through Steps from the position Start.  For a stored case Replies is `[]`.  Otherwise it holds
%   `Performative-Share` for what Peer did next.

episode(Module, Owner, _, episode(Peer, Start, Steps, Count, [])) :-
    remembered_case(Module, _, Entry, Last, Count),
    once(( member(Step, Last), step_parties(Step, Names), member(Peer, Names), Peer \== Owner )),
    led_in(Module, Entry, Last, Start, Steps).
episode(Module, Owner, Facts, episode(Peer, Start, Steps, Count, Replies)) :-
    findall(Point-Counts, ( member(Fact, Facts), asked(Module, Owner, Fact, Point, Counts) ), All),
    keysort(All, Sorted),
    group_pairs_by_key(Sorted, Groups),
    member(point(Peer, Entry, Last)-Asked, Groups),
    aggregate_all(max(N), member(asked(_, _, _, N), Asked), Faded),
    Count is max(1, log(max(1 - Faded/5, 0.001)) / log(0.8)),
    findall(Place-Said-Share,
            ( aggregate(sum(K)-sum(N), member(asked(Place, Said, K, N), Asked), Went-Could),
              Share is min(1, Went / Could)
            ),
            Ordered),
    foldl(share(Last), Ordered, Shares, 1, Left),
    append(Shares, [stop-Left], Replies),
    led_in(Module, Entry, Last, Start, Steps).

%   Past a `then`, a reply was counted only where no earlier frame's was made.

share(Before, _-Said-Given, Said-Share, Left0, Left) :-
    ( Before == [] -> Share is Given * Left0 ; Share is min(Given, Left0) ),
    Left is Left0 - Share.

asked(Module, Owner, went_on(Key, Peer, Values, K, N), point(Peer, Entry, Before),
      asked(Place, Said, K, N)) :-
    N > 0,
    awaited_step(Module, Key, Cursor),
    Cursor = at(Frame, _, Variables),
    findall(Name, frame_entry(Module, _, Name, _), Frames),
    once(nth1(Place, Frames, Frame)),
    once(frame_entry(Module, Entry, Frame, Variables)),
    frame_prefix(Module, Cursor, Before),
    frame_next(Module, Cursor, _, step(Step), _),
    functor(Step, Said, _),
    step_sender(Step, Peer),
    frame_parties(Module, Frame, Variables, Parties),
    include(var, Parties, Others),
    maplist(=(Owner), Others),
    term_variables(Entry-Before, Known),
    append(Known, _Features, Values),
    ground(Known).

%!  awaited_step(+Module, +Key:string, -Cursor) is semidet.
%
%   Cursor is just before the last step of Key, in a frame that starts with its patterns.

awaited_step(Module, Key, at(Frame, Done, Variables)) :-
    catch(text_term(Key, 1000, Pattern, _), error(inffra(_), _), fail),
    is_list(Pattern),
    (   subsumes_term([then(_)|_], Pattern)
    ->  Pattern-Entry = [then(Situation)|Steps]-after(Situation)
    ;   Pattern-Entry = Steps-opens
    ),
    length(Steps, Length),
    Done is Length - 1,
    Done >= 0,
    frame_entry(Module, Start, Frame, Variables),
    frame_prefix(Module, at(Frame, Length, Variables), Prefix),
    Start-Prefix =@= Entry-Steps,
    !.

%   Put the steps of a case that led to the situation in front, since the agent goes by them.

led_in(_, opens, Steps, opening(_), Steps).
led_in(Module, after(Situation), Last, Start, Steps) :-
    (   ( Entry = opens ; Entry = after(_) ),
        frame_entry(Module, Entry, Frame, Variables),
        frame_postfix(Module, at(Frame, 0, Variables), Items),
        last(Items, then(Situation)),
        frame_steps(Module, Frame, Variables, Before),
        remembered_case(Module, Frame, Entry, Before, _)
    ->  ( Entry == opens -> Start = opening(_) ; Start = Entry ),
        append(Before, Last, Steps)
    ;   Start-Steps = after(Situation)-Last
    ).
