:- module(inffra_roles,
          [ role_opening/3,             % +Module, +Self, -Position
            role_position/4,            % +Module, +Self, +Position0, -Position
            has_distinct_parties/2,     % +Module, +Cursor
            is_party/2,                 % +Party, +Step
            sees/2                      % +Party, +Step
          ]).
:- use_module(library(lists)).
:- use_module(library(nb_set)).
:- use_module('../language/frames').
:- use_module('../language/steps').
:- use_module('../io/terms').

/** <module> A conversation of many parties, as one of them sees it

A party sees the messages that it sends or receives, and each action once it has taken part.  So its
cursors pass over the other steps, and leave their variables unbound.  Frames that differ only in
such steps all stay in its position, until a step that it sees tells them apart.
*/

%!  role_opening(+Module, +Self, -Position:list) is det.
%
%   Position has a cursor for each step at which Self could first take part, in any role.

role_opening(Module, Self, Position) :-
    empty_nb_set(Seen),
    findall(Cursor,
            ( frame_start(Module, opens, Start), joining(Module, Self, Seen, [], Start, Cursor) ),
            Position).

%   Taken are the roles that have had a step without Self.

joining(Module, Self, Seen, Taken, Cursor0, Cursor) :-
    frame_next(Module, Cursor0, _, Next, _),
    (   Next = step(Step),
        step_parties(Step, Parties),
        (   member(Role, Parties),
            \+ variable_in(Taken, Role),
            Role = Self,
            has_distinct_parties(Module, Cursor0),
            Cursor = Cursor0
        ;   \+ is_party(Self, Step),
            append(Parties, Taken, More),
            frame_advance(Module, Cursor0, Later),
            joining(Module, Self, Seen, More, Later, Cursor)
        )
    ;   Next = then(Situation),
        entered(Module, Seen, Situation, Start),
        joining(Module, Self, Seen, Taken, Start, Cursor)
    ).

%   Unseen rounds of a loop leave no trace, so each situation is entered once.

entered(Module, Seen, Situation, Start) :-
    add_once(Situation, Seen),
    size_nb_set(Seen, Size),
    Size < 10 000,
    frame_start(Module, after(Situation), Start).

add_once(Term, Seen) :-
    variant_key(Term, Key),
    add_nb_set(Key, Seen, true).

%!  role_position(+Module, +Self, +Position0:list, -Position:list) is det.
%
%   Position is Position0, with each cursor at the next step that Self would see.

role_position(Module, Self, Position0, Position) :-
    empty_nb_set(Seen),
    findall(Cursor,
            ( member(Start, Position0),
              has_distinct_parties(Module, Start),
              (   frame_next(Module, Start, _, step(_), _)
              ->  passing(Module, Self, Seen, Start, Cursor)
              ;   Cursor = Start
              )
            ),
            Position).

passing(Module, Self, Seen, Cursor0, Cursor) :-
    frame_next(Module, Cursor0, _, Next, _),
    (   Next = step(Step),
        \+ sees(Self, Step)
    ->  frame_advance(Module, Cursor0, Later),
        add_once(Later, Seen),
        passing(Module, Self, Seen, Later, Cursor)
    ;   (   Cursor = Cursor0
        ;   Next = then(Situation),
            entered(Module, Seen, Situation, Start),
            passing(Module, Self, Seen, Start, Cursor)
        )
    ).

%!  has_distinct_parties(+Module, +Cursor) is semidet.
%
%   No party has two roles in the frame.

has_distinct_parties(Module, at(Frame, _, Variables)) :-
    frame_parties(Module, Frame, Variables, Parties),
    is_set(Parties).

%!  is_party(+Party, +Step) is semidet.
%!  sees(+Party, +Step) is semidet.

is_party(Party, Step) :-
    step_parties(Step, Parties),
    variable_in(Parties, Party).

sees(Party, Step) :-
    ( Step = do(_, _) -> true ; is_party(Party, Step) ).
