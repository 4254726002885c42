:- module(inffra_face_values,
          [ face_paths/5,               % +View, +Position, +Goals, +Most, -Paths
            described_paths/3           % +View, +Paths, -Reply
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module('../language/frames').
:- use_module('../reasoning/knowledge').
:- use_module('../reasoning/possible').
:- use_module('../reasoning/ranges').
:- use_module(description).
:- use_module(view).

/** <module> What each move would bring if the peer went along

That is an upper bound on its value, and costs far less than its part of the tree of moves.  So an
agent with many moves needs to expand only those that could beat the best so far.
*/

%!  face_paths(+View, +Position:list, +Goals:list, +Most:integer, -Paths:list) is semidet.
%
%   Paths has `Frame-Steps` for each complete path that starts with a step of the agent's, with
%   `Step-Utility` for each step.  Fails where that would give no bound: past a `then`, for a
%   large range, for a utility that needs an open value, and for frames with roles or groups.

face_paths(View, Position, Goals, Most, Paths) :-
    goal_cursors(View, Position, self, Goals, Cursors),
    \+ \+ ( next_step(View, Cursors, self, _, Choice), \+ ground(Choice) ),
    view_module(View, Module),
    \+ has_trait(Module, _),
    \+ ( member(Cursor, Cursors), frame_postfix(Module, Cursor, Items), last(Items, then(_)) ),
    view_limit(View, Limit),
    catch(findall(Path, limit(Limit, face_path(View, Cursors, Most, Path)), Paths), Error,
          ( \+ memberchk(Error, [large_range, open_value, error(inffra(_), _)]), throw(Error) )),
    \+ length(Paths, Limit).

face_path(View, Cursors, Most, Frame-Valued) :-
    view_module(View, Module),
    view_self(View, Self),
    member(Cursor, Cursors),
    Cursor = at(Frame, _, Variables),
    once(frame_substitution(Module, Frame, Variables, Open)),
    frame_postfix(Module, Cursor, Items),
    items_steps(Items, Steps),
    present(Now),
    in_frame(Frame, with_ranges(all(Most), possible(Items, Module, Self, Open, Now, Outlooks), _)),
    valued_steps(Steps, Outlooks, View, Valued).

valued_steps([], _, _, []).
valued_steps([Step|Steps], [Outlook|Outlooks], View, [Step-Utility|Valued]) :-
    view_module(View, Module),
    (   ground(Step)
    ->  supposed_utility(View, Outlook, Step, Utility)
    ;   view_wants(View, utility),
        clause(Module:utility(_, Step, _), _)
    ->  throw(open_value)
    ;   Utility = 0
    ),
    valued_steps(Steps, Outlooks, View, Valued).

%!  described_paths(+View, +Paths:list(pair), -Reply:list) is det.
%
%   Paths share most of their steps.  Reply is `[Descriptions, Rows]`, with each step described
%   once, and `[Frame, Indices]` for each path.

described_paths(View, Paths, [Descriptions, Rows]) :-
    setup_call_cleanup(trie_new(Indices),
                       foldl(indexed_path(View, Indices), Paths, Rows, 0-Descriptions, _-[]),
                       trie_destroy(Indices)).

indexed_path(View, Indices, Frame-Valued, [Name, Row], State0, State) :-
    atom_string(Frame, Name),
    foldl(indexed_step(View, Indices), Valued, Row, State0, State).

indexed_step(View, Indices, Step-Utility, Index, Count-Descriptions, State) :-
    (   trie_lookup(Indices, Step-Utility, Index)
    ->  State = Count-Descriptions
    ;   Index = Count,
        trie_insert(Indices, Step-Utility, Index),
        describe(View, Step, _, Utility, [], Description),
        Descriptions = [Description|Later],
        Next is Count + 1,
        State = Next-Later
    ).
