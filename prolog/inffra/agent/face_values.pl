:- module(inffra_face_values,
          [ face_paths/5                % +View, +Position, +Goals, +Most, -Paths
          ]).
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
%   Paths has `[Frame, Steps]` for each complete path that starts with a step of the agent's, with
%   the description of each step.  Fails where that would give no bound: past a `then`, for a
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

face_path(View, Cursors, Most, [Name, Descriptions]) :-
    view_module(View, Module),
    view_self(View, Self),
    member(Cursor, Cursors),
    Cursor = at(Frame, _, Variables),
    atom_string(Frame, Name),
    once(frame_substitution(Module, Frame, Variables, Open)),
    frame_postfix(Module, Cursor, Items),
    items_steps(Items, Steps),
    present(Now),
    in_frame(Frame, with_ranges(all(Most), possible(Items, Module, Self, Open, Now, Outlooks), _)),
    descriptions(Steps, Outlooks, View, Descriptions).

descriptions([], _, _, []).
descriptions([Step|Steps], [Outlook|Outlooks], View, [Description|Descriptions]) :-
    view_module(View, Module),
    (   ground(Step)
    ->  supposed_utility(View, Outlook, Step, Utility)
    ;   view_wants(View, utility),
        clause(Module:utility(_, Step, _), _)
    ->  throw(open_value)
    ;   Utility = 0
    ),
    describe(View, Step, _, Utility, [], Description),
    descriptions(Steps, Outlooks, View, Descriptions).
