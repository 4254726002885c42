:- module(inffra_graph,
          [ conversation_graph/2,       % +Module, -Graph
            graph_tree/3,               % +Graph, ?Root, -Tree
            situation_index/2,          % +Entries, -Index
            situation_root/3            % +Index, +Situation, -Root
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(checking/sources).
:- use_module('../language/frames').
:- use_module('../language/objects').

/** <module> All frames as one conversation graph

Frames with the same entry form a tree, in which steps that differ only in the names of their
variables are merged, and those variables unified.  A `then` leads to the root of each tree whose
situation it matches.

  - A _tree_ is `tree(Root, Entry, Ways, Branches)`.  Roots count from 1.
  - A _branch_ is `step(Step, Fresh, Ways, Branches)`, where Fresh are the variables that Step
    is the first to mention, or `leaf(Next, Way)`, where Next is `end` or `then(Situation)`.
  - A _way_ is `way(Cursor, Guards, Source)`: one frame that passes here, with the guards that it
    sets before this branch.
*/

%!  conversation_graph(+Module, -Graph) is det.
%
%   Graph is `graph(Index, Trees)`, with a situation_index/2 and a term that has a tree for each
%   argument.  Trees and branches are in the order in which they were written, `opens` first.

conversation_graph(Module, graph(Index, Trees)) :-
    written_frames(Module, Written),
    convlist(starting(Module), Written, Starts0),
    partition(subsumes_term(opens-_), Starts0, Opening, Chained),
    append(Opening, Chained, Starts),
    merged([], Starts, Groups),
    pairs_keys(Groups, Entries),
    situation_index(Entries, Index),
    foldl(tree(Module), Groups, List, 1, _),
    compound_name_arguments(Trees, trees, List).

%   Fails for a frame that was not compiled, being malformed or a duplicate.

starting(Module, written(Frame, Entry, Trajectory, Source), Entry-Way) :-
    Way = way(at(Frame, 0, Variables), [], Source),
    atom(Frame),
    frame_entry(Module, Compiled, Frame, Variables),
    frame_trajectory(Module, Frame, Variables, Nested),
    flat_trajectory(Nested, Elements),
    Compiled-Elements =@= Entry-Trajectory,
    Compiled-Elements = Entry-Trajectory.

tree(Module, Entry-Ways, tree(Root, Entry, Ways, Branches), Root, Next) :-
    term_variables(Entry, Known),
    branches(Module, Known, Ways, Branches),
    Next is Root + 1.

branches(Module, Known, Ways, Branches) :-
    maplist(upcoming(Module), Ways, Pairs),
    merged(Known, Pairs, Groups),
    maplist(branch(Module, Known), Groups, Branches).

upcoming(Module, way(Cursor, _, Source), Key-way(Cursor, Guards, Source)) :-
    frame_next(Module, Cursor, Guards, Next, _),
    (   Next = step(_)
    ->  Key = Next
    ;   arg(1, Cursor, Frame),
        Key = leaf(Frame, Next)
    ).

branch(_, _, leaf(_, Next)-[Way|_], leaf(Next, Way)) :-
    !.
branch(Module, Known, step(Step)-Ways, step(Step, Fresh, Ways, Branches)) :-
    term_variables(Known-Step, All),
    append(Known, Fresh, All),
    maplist(advanced, Ways, Later),
    branches(Module, All, Later, Branches).

advanced(way(at(Frame, Done, Variables), _, Source), way(at(Frame, Next, Variables), [], Source)) :-
    Next is Done + 1.

%   merged(+Known, +Pairs, -Groups): group by keys that differ only in variables not in Known.

merged(Known, Pairs, Groups) :-
    trie_new(Seen),
    foldl(ranked(Seen, Known), Pairs, Ranked, 1, _),
    trie_destroy(Seen),
    keysort(Ranked, Sorted),
    group_pairs_by_key(Sorted, ByRank),
    maplist(unified, ByRank, Groups).

ranked(Seen, Known, Key-Value, Rank-(Key-Value), Count, Next) :-
    (   trie_lookup(Seen, Known-Key, Rank)
    ->  true
    ;   Rank = Count,
        trie_insert(Seen, Known-Key, Rank)
    ),
    Next is Count + 1.

unified(_-Pairs, Key-Values) :-
    pairs_keys_values(Pairs, Keys, Values),
    maplist(=(Key), Keys).

%!  graph_tree(+Graph, ?Root:integer, -Tree) is nondet.

graph_tree(graph(_, Trees), Root, Tree) :-
    arg(Root, Trees, Tree).

%!  situation_index(+Entries:list, -Index) is det.
%!  situation_root(+Index, +Situation, -Root:integer) is nondet.
%
%   `then(Situation)` leads to the entry that is number Root in Entries, and first among its
%   variants.  Situation is not bound.

situation_index(Entries, Index) :-
    trie_new(Index),
    forall(( nth1(Root, Entries, after(Situation)), \+ trie_lookup(Index, Situation, _) ),
           trie_insert(Index, Situation, Root)).

situation_root(Index, Situation, Root) :-
    findall(Found,
            (   holds_object(Situation)
            ->  trie_gen(Index, Pattern, Found),
                matches(Pattern, Situation)
            ;   trie_gen(Index, Situation, Found)
            ),
            Roots),
    sort(Roots, Sorted),
    member(Root, Sorted).
