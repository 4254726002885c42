:- module(inffra_paths,
          [ frame_paths/3,              % +View, +Cursor, -Paths
            abstract_state/3            % +View, +Position, -State
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../cases/cases').
:- use_module('../cases/probability').
:- use_module('../io/terms').
:- use_module('../language/frames').
:- use_module('../language/objects').
:- use_module('../reasoning/knowledge').
:- use_module('../reasoning/matching').
:- use_module('../reasoning/possible').
:- use_module('../reasoning/roles').
:- use_module(attributes).
:- use_module(description).
:- use_module(view).

/** <module> The complete paths through one frame

The paper's agent chooses a frame, and then values each member of its Theta_poss.  So it takes the
tree of moves one frame at a time, with nothing sampled.  A path crosses the bridge as the fields of
`Path`, in python/inffra/reasoner/moves.py.
*/

%!  abstract_state(+View, +Position:list, -State) is det.
%
%   State is the first answer of abstraction/3.  By default it is `state(Peer, Entry, Steps)`:
%   the peer, and the steps since the conversation opened or last came to a `then`.

abstract_state(View, Position, State) :-
    view_module(View, Module),
    view_self(View, Self),
    view_prefix(View, Prefix),
    (   Module:abstraction(Self, Prefix, Given)
    ->  State = Given
    ;   view_peer(View, Peer),
        next_step(View, Position, _, Cursor, _)
    ->  Cursor = at(Frame, _, Variables),
        once(frame_entry(Module, Entry, Frame, Variables)),
        frame_prefix(Module, Cursor, Steps),
        State = state(Peer, Entry, Steps)
    ;   State = over
    ).

%!  frame_paths(+View, +Cursor, -Paths:list) is det.
%
%   Paths are the ways to go on from Cursor, in order of the agent's own choice.  If the next step
%   is the agent's, they are those on which it can be sent.

frame_paths(View, Cursor, Paths) :-
    Cursor = at(Frame, _, _),
    present(Now),
    in_frame(Frame, paths(View, Cursor, Now, first, Paths)).

paths(View, Cursor, From, Round, Paths) :-
    view_module(View, Module),
    Cursor = at(Frame, _, Variables),
    frame_postfix(Module, Cursor, Items),
    items_steps(Items, Steps),
    once(frame_entry(Module, Entry, Frame, Variables)),
    (   has_trait(Module, objects)
    ->  Objects = true,
        order_key(Entry-Steps, Before-Ahead)
    ;   Objects-Before-Ahead = false-Entry-Steps
    ),
    term_variables(Before, Given),
    foldl(add_owners(View), Ahead, Given-[]-[], _-Own-Theirs),
    ( last(Items, then(Situation)) -> Ending = [Situation] ; Ending = [] ),
    term_variables(Own-Theirs-Ending-Given, Open),
    Way = way(Open, Variables, Outlooks, Status),
    Search = way(View, Cursor, Items, Open, Theirs, From, Outlooks, Status),
    (   Round = sequel(Most)
    ->  findall(Way, limit(Most, Search), Found)
    ;   Steps = [Next|_],
        within_limit(View, Way, sendable(View, Search, Next), Found)
    ),
    map_list_to_pairs(way_key(Objects), Found, Keyed),
    sort(1, @<, Keyed, Sorted),
    pairs_values(Sorted, Ways),
    (   Round-Theirs-Ways = first-[_|_]-[_, _|_]
    ->  member_sigmas(Module, Frame, Variables, Way-Ways, Sigmas)
    ;   findall(1, member(_, Ways), Sigmas)
    ),
    pairs_keys_values(Pairs, Ways, Sigmas),
    length(Ways, Count),
    once(frame_substitution(Module, Frame, Variables, Substitution)),
    include(mentions(Own), Substitution, Chosen),
    findall([Bindings, Sigma, Status, Moves, Sequels],
            ( member(Way-Sigma, Pairs),
              convlist(binding, Chosen, Bindings),
              path_moves(Steps, Outlooks, View, Status, Moves, Last),
              sequels(Ending, Round, Count, View, Status, Last, Sequels)
            ),
            Paths).

sendable(View, Search, Next) :-
    call(Search),
    ( step_mover(View, Next, self) -> ground(Next) ; true ).

%   A variable belongs to whoever sends the first step that contains it.

add_owners(View, Step, Taken-Own0-Theirs0, All-Own-Theirs) :-
    term_variables(Taken-Step, All),
    append(Taken, New, All),
    (   step_mover(View, Step, self)
    ->  append(Own0, New, Own),
        Theirs = Theirs0
    ;   append(Theirs0, New, Theirs),
        Own = Own0
    ).

%   An open variable of the peer's ranges over its latest values in stored cases.  So that their
%   number does not matter, several variables share about a hundred combinations.

way(View, at(Frame, _, Variables), Items, Open, Theirs, From, Outlooks, Status) :-
    view_module(View, Module),
    view_self(View, Self),
    findall(Index, ( arg(Index, Variables, Variable), variable_in(Theirs, Variable) ), Indices),
    possible(Items, Module, Self, Open, From, First),
    (   ground(Theirs)
    ->  Outlooks-Status = First-"closed"
    ;   exclude(ground_at(Variables), Indices, Unknown),
        length(Unknown, Count),
        Most is max(2, round(100 ** (1/max(Count, 1)))),
        maplist(recall(Module, Frame, Most, Variables), Unknown),
        if_sound(possible(Items, Module, Self, Open, From, Outlooks))
    *-> Status = "recalled"
    ;   Outlooks-Status = First-"open"
    ).

ground_at(Variables, Index) :-
    arg(Index, Variables, Value),
    ground(Value).

recall(Module, Frame, Most, Variables, Index) :-
    arg(Index, Variables, Value),
    limit(Most, case_value(Module, Frame, Index, Value)).

way_key(Objects, way(Values, _, _, _), Key) :-
    ( Objects == true -> order_key(Values, Ordered) ; Ordered = Values ),
    variant_key(Ordered, Key).

mentions(Variables, _=Value) :-
    term_variables(Value, Mentioned),
    member(Variable, Mentioned),
    variable_in(Variables, Variable),
    !.

binding(Variable=Value, [Name, Text]) :-
    ground(Value),
    atom_string(Variable, Name),
    format(string(Text), "~k", [Value]).

path_moves([], [Last], _, _, [], Last).
path_moves([Step|Steps], [_|Outlooks], View, Status, Moves, Last) :-
    view_self(View, Self),
    \+ sees(Self, Step),
    !,
    path_moves(Steps, Outlooks, View, Status, Moves, Last).
path_moves([Step|Steps], [Outlook|Outlooks], View, Status, [Move|Moves], Last) :-
    (   ground(Step),
        guarded(Status, supposed_utility(View, Outlook, Step, Value))
    ->  Utility = Value
    ;   Utility = 0
    ),
    ( view_wants(View, contents) -> step_label(View, [], Step, Label) ; true ),
    describe(View, Step, Label, Utility, [], Move),
    path_moves(Steps, Outlooks, View, Status, Moves, Last).

guarded("recalled", Goal) :-
    !,
    if_sound(Goal).
guarded(_, Goal) :-
    call(Goal).

%   Past a `then` the paths go on for one frame.  That would multiply them, so each is followed by
%   only a few ways of enacting each next frame, and by just one once there are 16.

sequels([], _, _, _, _, _, "end").
sequels([_], sequel(_), _, _, _, _, "then") :-
    !.
sequels([Situation], first, Count, View, Status, Outlook, Sequels) :-
    view_module(View, Module),
    view_self(View, Self),
    view_peer(View, Peer),
    Most is max(1, 16 // Count),
    findall([Name, Key, Paths],
            ( frame_entry(Module, after(Situation), Frame, Variables),
              Cursor = at(Frame, 0, Variables),
              ( has_trait(Module, roles) -> true ; seated(Module, Self, Peer, Cursor) ),
              guarded(Status, in_frame(Frame, paths(View, Cursor, Outlook, sequel(Most), Paths))),
              Paths \== [],
              atom_string(Frame, Name),
              first_pattern(Module, Frame, Key)
            ),
            Sequels).

first_pattern(Module, Frame, Text) :-
    once(frame_entry(Module, Entry, Frame, Variables)),
    frame_next(Module, at(Frame, 0, Variables), _, Step, _),
    ( has_trait(Module, objects) -> order_key(Entry-Step, Key) ; Key = Entry-Step ),
    format(string(Text), "~k", [Key]).
