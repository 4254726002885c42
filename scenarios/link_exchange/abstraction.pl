% The learner's state: its role, how many steps have been taken, and the subject of the encounter.
%
% The subject is the set of actions that have been named and are not done yet.  Each is reduced to
% up(Actor, Target, Attitude) or down(Actor, Target, Attitude), the paper's arrows.  A site is the
% initiator, the responder or a third party, and the learner likes the target (+), dislikes it (-)
% or has no opinion (?).
%
% The world tells each site its own private ratings, and no other's, as opinion(Target, Rating).
:- use_module(library(inffra)).
:- dynamic opinion/2, link/3.

abstraction(_, [], state(initiator, 0, [])).
abstraction(Me, Prefix, state(Role, Position, Subject)) :-
    Prefix = [Opening|_],
    role(Opening, Me, Role),
    length(Prefix, Position),
    findall(Arrow,
            ( pending(Prefix, Action), arrow(Me, Opening, Action, Arrow) ),
            Arrows),
    sort(Arrows, Subject).

pending(Prefix, Action) :-
    member(Message, Prefix),
    arg(3, Message, Action),
    \+ memberchk(do(_, Action), Prefix).

arrow(Me, Opening, Action, Arrow) :-
    direction(Action, Site, Target, Direction),
    role(Opening, Site, SiteRole),
    role(Opening, Target, TargetRole),
    attitude(Me, Target, Attitude),
    Arrow =.. [Direction, SiteRole, TargetRole, Attitude].

direction(add(Site,Target,_),         Site, Target, up).
direction(delete(Site,Target),        Site, Target, down).
direction(modify(Site,Target,Rating), Site, Target, Direction) :-
    (   link(Site, Target, Old), Rating < Old
    ->  Direction = down
    ;   Direction = up
    ).

role(Opening, Site, Role) :-
    (   arg(1, Opening, Site) -> Role = initiator
    ;   arg(2, Opening, Site) -> Role = responder
    ;   Role = third
    ).

attitude(Me, Target, Attitude) :-
    (   Target == Me                        -> Attitude = (+)
    ;   opinion(Target, Rating), Rating > 0 -> Attitude = (+)
    ;   opinion(Target, Rating), Rating < 0 -> Attitude = (-)
    ;   Attitude = (?)
    ).
