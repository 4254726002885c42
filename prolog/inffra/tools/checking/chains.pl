:- module(inffra_chains,
          [ chain_warning/3             % +Frames, -Source, -Fault
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../graph').
:- use_module(goals).

/** <module> Where chained frames lead

The vertices here are `opens`, `end`, `frame(N)` for the Nth frame, and `situation(N)` for the
situation that the Nth frame is the first to take up.  Guards are ignored.
*/

%!  chain_warning(+Frames:list, -Source, -Fault) is nondet.
%
%   Among the written Frames is a situation that none takes up, a frame that no conversation
%   reaches, or a loop with no way out.

chain_warning(Frames, Source, Fault) :-
    maplist(arg(2), Frames, Entries),
    situation_index(Entries, Index),
    findall(Edge, ( nth1(N, Frames, Frame), edge(Index, N, Frame, Edge) ), Edges),
    adjacency(Edges, Forward),
    (   member(written(_, _, Trajectory, Source), Frames),
        memberchk(then(Situation), Trajectory),
        \+ situation_root(Index, Situation, _),
        near_situations(Situation, Entries, Near),
        Fault = dead_end(Situation, Near)
    ;   empty_assoc(None),
        visit(Forward, opens, None, Reached),
        nth1(N, Frames, written(_, after(Situation), _, Source)),
        \+ get_assoc(frame(N), Reached, _),
        Fault = unreached(Situation)
    ;   endless_loops(Edges, Forward, Loops),
        member(situation(N), Loops),
        nth1(N, Frames, written(_, after(Situation), _, Source)),
        Fault = endless(Situation)
    ).

edge(Index, N, written(_, Entry, _, _), From-frame(N)) :-
    (   Entry = after(Situation)
    ->  trie_lookup(Index, Situation, Root),
        From = situation(Root)
    ;   From = opens
    ).
edge(Index, N, written(_, _, Trajectory, _), frame(N)-To) :-
    (   memberchk(then(Situation), Trajectory),
        situation_root(Index, Situation, Root)
    *-> To = situation(Root)
    ;   To = end
    ).

near_situations(Situation, Entries, Near) :-
    findall(Other/Arity,
            (   callable(Situation),
                functor(Situation, Name, _),
                member(after(Taken), Entries),
                callable(Taken),
                functor(Taken, Other, Arity),
                \+ functor(Situation, Other, Arity),
                ( Other == Name ; resembles(Name, Other) )
            ),
            Found),
    sort(Found, Near).

%   From a vertex that cannot reach `end`, any walk runs into a loop.  All that leads into that
%   loop is then accounted for, so each is reported once.

endless_loops(Edges, Forward, Loops) :-
    transpose_pairs(Edges, Reversed),
    adjacency(Reversed, Backward),
    empty_assoc(None),
    visit(Backward, end, None, Ending),
    assoc_to_keys(Forward, Vertices),
    foldl(endless_loop(Forward, Backward), Vertices, Ending-Loops, _-[]).

endless_loop(Forward, Backward, Vertex, Settled0-Loops0, Settled-Loops) :-
    (   get_assoc(Vertex, Settled0, _)
    ->  Settled-Loops = Settled0-Loops0
    ;   empty_assoc(None),
        repeated_situation(Forward, Vertex, None, Loop),
        visit(Backward, Loop, Settled0, Settled),
        Loops0 = [Loop|Loops]
    ).

repeated_situation(Forward, Vertex, Passed0, Loop) :-
    (   Vertex = situation(_),
        get_assoc(Vertex, Passed0, _)
    ->  Loop = Vertex
    ;   put_assoc(Vertex, Passed0, true, Passed),
        get_assoc(Vertex, Forward, [Next|_]),
        repeated_situation(Forward, Next, Passed, Loop)
    ).

adjacency(Edges, Neighbours) :-
    keysort(Edges, Sorted),
    group_pairs_by_key(Sorted, Groups),
    list_to_assoc(Groups, Neighbours).

visit(Neighbours, Vertex, Seen0, Seen) :-
    (   get_assoc(Vertex, Seen0, _)
    ->  Seen = Seen0
    ;   put_assoc(Vertex, Seen0, true, Seen1),
        (   get_assoc(Vertex, Neighbours, Next)
        ->  foldl(visit(Neighbours), Next, Seen1, Seen)
        ;   Seen = Seen1
        )
    ).
