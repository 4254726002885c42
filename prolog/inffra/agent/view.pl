:- module(inffra_view,
          [ view_module/2,              % +View, -Module
            view_self/2,                % +View, -Self
            view_peer/2,                % +View, -Peer
            view_limit/2,               % +View, -MaxSubstitutions
            view_prefix/2,              % +View, -Prefix
            view_wants/2,               % +View, +Extra
            view_extended/3,            % +View0, +Step, -View
            view_seated/2,              % +View, ?Cursor
            step_turn/3                 % +View, +Step, ?Turn
          ]).
:- use_module(library(lists)).
:- use_module('../reasoning/matching').

/** <module> An encounter as one of its parties sees it

A view is `view(Module, Self, Peer, MaxSubstitutions, Extras, Prefix)`.  Prefix is there for
abstraction/3 and feature/4 alone, and may be left empty without them.  Extras say what the agent
needs beyond the possible steps:

  - `utility`: what utility/3 says of each step.
  - `evidence`: the features of each step that it awaits from the peer.
  - `outcomes`: the features of the step that ends a frame.
  - `everything`: the prospects of all frames at once, and the obstacles to the others.
*/

%!  view_module(+View, -Module) is det.
%!  view_self(+View, -Self) is det.
%!  view_peer(+View, -Peer) is det.
%!  view_limit(+View, -MaxSubstitutions:integer) is det.
%!  view_prefix(+View, -Prefix:list) is det.
%!  view_wants(+View, +Extra:atom) is semidet.

view_module(view(Module, _, _, _, _, _), Module).
view_self(view(_, Self, _, _, _, _), Self).
view_peer(view(_, _, Peer, _, _, _), Peer).
view_limit(view(_, _, _, Limit, _, _), Limit).
view_prefix(view(_, _, _, _, _, Prefix), Prefix).

view_wants(view(_, _, _, _, Extras, _), Extra) :-
    memberchk(Extra, Extras).

%!  view_extended(+View0, +Step, -View) is det.
%
%   View is View0 after Step.

view_extended(view(Module, Self, Peer, Limit, Extras, Prefix0), Step,
              view(Module, Self, Peer, Limit, Extras, Prefix)) :-
    append(Prefix0, [Step], Prefix).

%!  view_seated(+View, ?Cursor) is nondet.
%
%   The parties of Cursor's frame are the agent and its peer, one way round or the other.

view_seated(view(Module, Self, Peer, _, _, _), Cursor) :-
    seated(Module, Self, Peer, Cursor).

%!  step_turn(+View, +Step, ?Turn:integer) is semidet.
%
%   Turn is 1 if Step is the agent's, and 0 if it is the peer's.

step_turn(view(_, Self, _, _, _, _), Step, Turn) :-
    (   arg(1, Step, Sender),
        Sender == Self
    ->  Turn = 1
    ;   Turn = 0
    ).
