:- module(inffra_view,
          [ view_module/2,              % +View, -Module
            view_self/2,                % +View, -Self
            view_peer/2,                % +View, -Peer
            view_limit/2,               % +View, -MaxSubstitutions
            view_prefix/2,              % +View, -Prefix
            view_wants/2,               % +View, +Extra
            view_extended/3,            % +View0, +Step, -View
            enter_view/1,               % +View
            view_position/3,            % +View, +Given, -Position
            view_follow/5,              % +View, +Judge, +Position0, +Step, -Position
            next_step/5,                % +View, +Position, ?Mover, -Cursor, -Step
            goal_cursors/5,             % +View, +Position, ?Mover, +Goals, -Cursors
            gathers/3,                  % +View, +Position, ?Mover
            step_mover/3,               % +View, +Step, ?Mover
            position_turn/3,            % +View, +Position, -Turn
            turn_own/2,                 % +Turn, ?Pairs
            turn_peers/2,               % +Turn, ?Pairs
            turn_situations/2,          % +Turn, ?Situations
            turn_ended/2,               % +Turn, ?Frames
            turn_complete/2,            % +Turn, ?Complete
            within_limit/4,             % +View, +Template, :Goal, -List
            if_sound/1                  % :Goal
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(record)).
:- use_module(library(solution_sequences)).
:- use_module('../io/messages').
:- use_module('../language/frames').
:- use_module('../language/inline').
:- use_module('../language/said').
:- use_module('../language/steps').
:- use_module('../language/tables').
:- use_module('../reasoning/culprits').
:- use_module('../reasoning/matching').
:- use_module('../reasoning/roles').

/** <module> An encounter as one of its parties sees it

The extras of a view say what the agent needs to know of each step:

  - `utility`: what utility/3 says of it.
  - `attributes`: all that attributes.pl finds.
  - `contents`: only the attributes in its content.
  - `partial_view`: nothing, but its knowledge may be behind, so it believes a peer's action.
  - `prefix`: the steps before it, for abstraction/3, feature/4 and said/1.  Otherwise none.
  - `group(Group, Version)`: nothing, but said/1 also sees the other encounters of that group.
  - `ahead`: nothing, but some of those steps are only supposed.
*/

:- record view(module, self, peer, limit, extras, prefix).
:- record turn(own, peers, situations, ended, complete).

:- meta_predicate
    within_limit(+, ?, 0, -),
    if_sound(0).

%!  view_module(+View, -Module) is det.
%!  view_self(+View, -Self) is det.
%!  view_peer(+View, -Peer) is det.
%!  view_limit(+View, -MaxSubstitutions:integer) is det.
%!  view_prefix(+View, -Prefix:list) is det.
%!  view_wants(+View, +Extra:atom) is semidet.

view_wants(view(_, _, _, _, Extras, _), Extra) :-
    memberchk(Extra, Extras).

:- inline([ view_module/2, view_self/2, view_peer/2, view_prefix/2, view_wants/2, turn_own/2,
            turn_peers/2, turn_situations/2, turn_ended/2, turn_complete/2
          ]).

%!  view_extended(+View0, +Step, -View) is det.
%
%   View is View0 after Step.

view_extended(View0, Step, View) :-
    (   view_wants(View0, prefix)
    ->  view_prefix(View0, Prefix0),
        append(Prefix0, [Step], Prefix),
        view_extras(View0, Extras),
        set_view_fields([prefix(Prefix), extras([ahead|Extras])], View0, View)
    ;   View = View0
    ).

%!  enter_view(+View) is det.
%
%   Until backtracking, said/1 sees what View has seen.

enter_view(view(Module, _, Peer, _, Extras, Prefix)) :-
    (   \+ memberchk(prefix, Extras)
    ->  true
    ;   memberchk(group(Group, _), Extras)
    ->  having_said(Prefix, Module, Group, Peer)
    ;   having_said(Prefix)
    ).

%!  view_position(+View, +Given, -Position:list) is det.
%
%   Given is a position, `opening(Mover)` for the start of an encounter that Mover opens, or
%   `after(Situation)`.  Each request about an encounter starts here.

view_position(View, Given, Position) :-
    view_peer(View, Peer),
    dealing_with(Peer),
    view_module(View, Module),
    refresh_tables(Module),
    enter_view(View),
    position(Given, View, Position).

position(opening(Mover), View, Position) :-
    View = view(Module, Self, Peer, _, _, _),
    has_trait(Module, roles),
    !,
    role_opening(Module, Self, Start),
    findall(Cursor, first_meeting(View, Start, Mover, Peer, Cursor), Position).
position(opening(Mover), View, Position) :-
    !,
    view_module(View, Module),
    opening(Module, Start),
    seated_position(View, Start, Seated),
    goal_cursors(View, Seated, Mover, [], Position).
position(after(Situation), View, Position) :-
    !,
    view_module(View, Module),
    findall(Cursor, frame_start(Module, after(Situation), Cursor), All),
    seated_position(View, All, Position).
position(Position, _, Position).

%   Nothing tells an agent to join a conversation by a step of its own, unless that opens it.

first_meeting(View, Start, Mover, Peer, Cursor) :-
    View = view(Module, Self, _, _, _, _),
    next_step(View, Start, Mover, Cursor, Step),
    Cursor = at(Frame, Done, Variables),
    ( Mover == self -> steps_done(Done, 0), once(frame_entry(Module, opens, Frame, _)) ; true ),
    frame_parties(Module, Frame, Variables, Roles),
    step_parties(Step, Parties),
    once(( ( member(Role, Parties) ; member(Role, Roles) ), Role \== Self )),
    Role = Peer.

%!  view_follow(+View, +Judge, +Position0:list, +Step, -Position:list) is semidet.
%
%   As follow/5, with the agent and its peer as the parties of each frame that starts, or with
%   roles, past the steps that it does not see.  Fails if Step fits no frame.

view_follow(View, Judge, Position0, Step, Position) :-
    view_module(View, Module),
    enter_view(View),
    follow(Module, Judge, Position0, Step, Moved),
    Moved \== [],
    (   has_trait(Module, roles)
    ->  view_self(View, Self),
        role_position(Module, Self, Moved, Position),
        Position \== []
    ;   memberchk(at(_, 0, _), Moved)
    ->  seated_position(View, Moved, Position)
    ;   Position = Moved
    ).

seated_position(view(Module, Self, Peer, _, _, _), Cursors, Position) :-
    findall(Cursor, ( member(Cursor, Cursors), seated(Module, Self, Peer, Cursor) ), Position).

%!  next_step(+View, +Position:list, ?Mover, -Cursor, -Step) is nondet.
%
%   Step is the pattern after Cursor, one of Position.

next_step(View, Position, Mover, Cursor, Step) :-
    view_module(View, Module),
    member(Cursor, Position),
    frame_next(Module, Cursor, _, step(Step), _),
    step_mover(View, Step, Mover).

%!  goal_cursors(+View, +Position:list, ?Mover, +Goals:list, -Cursors:list) is det.
%
%   Cursors are those at which Mover moves next.  Goals is `[]`, or `[Content]` of that step.
%   An object in Content may have fewer keys than the pattern, or more.

goal_cursors(View, Position, Mover, Goals, Cursors) :-
    view_module(View, Module),
    findall(Cursor,
            ( next_step(View, Position, Mover, Cursor, Step),
              maplist(takes_goal(Module, Cursor, Step), Goals)
            ),
            Cursors).

takes_goal(Module, Cursor, Step, Goal) :-
    (   has_trait(Module, objects)
    ->  with_content(Step, Goal, Partial),
        completed_step(Module, Cursor, Partial, _)
    ;   step_content(Step, Goal)
    ).

%!  gathers(+View, +Position:list, ?Mover) is semidet.
%
%   A `gather` stands before a next step of Mover's.

gathers(View, Position, Mover) :-
    view_module(View, Module),
    has_trait(Module, gather),
    \+ \+ ( next_step(View, Position, Mover, Cursor, _),
            frame_next(Module, Cursor, Guards, _, _),
            memberchk(gather(_), Guards)
          ).

%!  step_mover(+View, +Step, ?Mover) is semidet.
%
%   Mover is `self` if Step is the agent's, and otherwise `peer`.

step_mover(view(_, Self, _, _, _, _), Step, Mover) :-
    (   arg(1, Step, Sender),
        Sender == Self
    ->  Mover = self
    ;   Mover = peer
    ).

%!  position_turn(+View, +Position:list, -Turn) is det.
%!  turn_own(+Turn, ?Pairs:list) is semidet.
%!  turn_peers(+Turn, ?Pairs:list) is semidet.
%!  turn_situations(+Turn, ?Situations:list) is semidet.
%!  turn_ended(+Turn, ?Frames:list) is semidet.
%!  turn_complete(+Turn, ?Complete:integer) is semidet.
%
%   Turn sorts the cursors by what comes next.  Pairs are `Cursor-Step`, for the agent's steps and
%   the peer's.  Frames have no step left, and those with a `then` have come to Situations.
%   Complete is 1 if the encounter may end here, and 0 if not.

position_turn(view(Module, Self, _, _, _, _), Position, Turn) :-
    sorted_cursors(Position, Module, Self, Turn).

sorted_cursors([], _, _, turn([], [], [], [], 0)).
sorted_cursors([Cursor|Cursors], Module, Self, Turn) :-
    sorted_cursors(Cursors, Module, Self, turn(Own, Peers, Situations, Ended, Complete)),
    frame_next(Module, Cursor, _, Next, _),
    Cursor = at(Frame, _, _),
    (   Next = step(Step)
    ->  (   arg(1, Step, Sender),
            Sender == Self
        ->  Turn = turn([Cursor-Step|Own], Peers, Situations, Ended, Complete)
        ;   Turn = turn(Own, [Cursor-Step|Peers], Situations, Ended, Complete)
        )
    ;   Next = then(Situation)
    ->  Turn = turn(Own, Peers, [Situation|Situations], [Frame|Ended], Complete)
    ;   Turn = turn(Own, Peers, Situations, [Frame|Ended], 1)
    ).

%!  within_limit(+View, +Template, :Goal, -List:list) is det.
%
%   As findall/3.
%
%   @error inffra(too_many_substitutions(Limit))

within_limit(View, Template, Goal, List) :-
    view_limit(View, Limit),
    Over is Limit + 1,
    findall(Template, limit(Over, Goal), List),
    (   length(List, Over)
    ->  raise(too_many_substitutions(Limit))
    ;   true
    ).

%!  if_sound(:Goal) is nondet.
%
%   Call Goal on values that are only supposed.  One that a peer once sent may be of no use here.
%   That is no error of the agent's, so Goal then fails.

if_sound(Goal) :-
    catch(Goal, error(Cause, Context),
          (   \+ unsound(Cause)
          ->  throw(error(Cause, Context))
          )).

unsound(instantiation_error).
unsound(type_error(_, _)).
unsound(domain_error(_, _)).
unsound(existence_error(key, _, _)).
unsound(evaluation_error(_)).
unsound(inffra(not_a_utility(_, _))).
unsound(inffra(in_frame(_, error(Cause, _)))) :- unsound(Cause).
