:- module(inffra_enactability,
          [ enactment_error/3           % +Module, -Frame, -Fault
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(nb_set)).
:- use_module(library(occurs), [contains_var/2]).
:- use_module(library(solution_sequences)).
:- use_module('../../language/frames').
:- use_module('../../language/steps').
:- use_module('../../reasoning/matching').
:- use_module('../../reasoning/roles').

/** <module> Whether each role can play its part

Every conversation that the patterns allow is played through, shortest first, with a made-up name
for each value.  Beside the true position goes the one that each role would have from the steps that
it sees.  The protocol can be enacted if, at each point, a role that must move knows all of its
step, and no role would take a step that the true position rules out.  Then nobody waits for ever,
either: the true position is among those that each role considers.

A state is `state(Position, Roles, Steps)`, with `Name-Position` for each role that has taken part,
and the steps so far, latest first.
*/

%!  enactment_error(+Module, -Frame, -Fault) is nondet.

enactment_error(Module, Frame, Fault) :-
    once(( has_trait(Module, roles) ; has_trait(Module, gather) )),
    opening(Module, Start),
    empty_nb_set(Seen),
    distinct(Frame-Kind,
             ( explored([state(Start, [], [])], Module, Seen, Frame, Fault), kind(Fault, Kind) )).

kind(Fault, Kind) :-
    ( Fault = cannot_know(_, Role, _, _) -> Kind = Role ; functor(Fault, Kind, _) ).

explored(States, Module, Seen, Frame, Fault) :-
    States = [state([at(First, _, _)|_], _, _)|_],
    (   size_nb_set(Seen, Size),
        Size > 50 000
    ->  Frame-Fault = First-too_large(50 000)
    ;   findall(Name-Found, ( member(State, States), fault(Module, State, Name, Found) ), Faults),
        (   Faults \== []
        ->  member(Frame-Fault, Faults)
        ;   findall(Next,
                    ( member(State, States), next(Module, State, Next), is_new(Next, Seen) ),
                    Later),
            explored(Later, Module, Seen, Frame, Fault)
        )
    ).

%   States are alike if all stand at the same places, and know the same of their variables.  Roles
%   at the same places count once, since a loop may bring in ever new parties.

is_new(state(Position, Roles, _), Seen) :-
    places(Position, True),
    findall(Places, ( member(_-Cursors, Roles), places(Cursors, Places) ), All),
    list_to_set(All, Distinct),
    add_nb_set(True-Distinct, Seen, true).

places(Cursors, Places) :-
    findall(Frame-Done-Known,
            ( member(at(Frame, Done, Variables), Cursors),
              findall(Index, ( arg(Index, Variables, Value), nonvar(Value) ), Known)
            ),
            Found),
    sort(Found, Places).

next(Module, state(Position0, Roles0, Steps), state(Position, Roles, [Step|Steps])) :-
    member(Cursor, Position0),
    frame_next(Module, Cursor, _, step(Step), _),
    name_values(Module, Cursor, Step, Steps),
    follow(Module, Position0, Step, Position),
    step_parties(Step, Parties),
    findall(Party-Start,
            ( member(Party, Parties),
              \+ memberchk(Party-_, Roles0),
              role_opening(Module, Party, Start)
            ),
            Joining),
    append(Roles0, Joining, Present),
    maplist(seen_by(Module, Step), Present, Roles).

seen_by(Module, Step, Role-Position0, Role-Position) :-
    (   sees(Role, Step)
    ->  follow(Module, Position0, Step, Moved),
        role_position(Module, Role, Moved, Position)
    ;   Position = Position0
    ).

%   A value is called after its variable, with a number if an earlier one has that name.

name_values(Module, at(Frame, _, Variables), Step, Earlier) :-
    once(frame_substitution(Module, Frame, Variables, Names)),
    term_variables(Step, Unbound),
    maplist(name_value(Names, Step-Earlier), Unbound).

name_value(Names, Taken, Variable) :-
    ( member(Wanted=Named, Names), Named == Variable -> true ; Wanted = 'X' ),
    once(( ( Name = Wanted ; between(2, inf, Number), atom_concat(Wanted, Number, Name) ),
           \+ contains_var(Name, Taken)
         )),
    Variable = Name.

fault(Module, state(Position, Roles, Latest), Frame, Fault) :-
    reverse(Latest, Steps),
    member(Cursor, Position),
    Cursor = at(Frame, Done, _),
    frame_next(Module, Cursor, Guards, step(Step), _),
    step_sender(Step, Role),
    Steps = [First|_],
    (   memberchk(gather(_), Guards),
        step_sender(First, Opener),
        Role \== Opener,
        Fault = foreign_gather(Role, Step, Opener)
    ;   has_trait(Module, roles),
        (   nonvar(Role),
            memberchk(Role-Own, Roles)
        ->  Local = at(Frame, Done, _),
            forall(member(Local, Own), lacks(Module, Local, Guards-Step, _)),
            once(( member(Local, Own), lacks(Module, Local, Guards-Step, What) ))
        ;   What = start
        ),
        Fault = cannot_know(What, Role, Step, Steps)
    ),
    name_values(Module, Cursor, Step, Steps).
fault(Module, state(Position, Roles, Latest), Frame, cannot_know(branch, Role, Step, Steps)) :-
    has_trait(Module, roles),
    reverse(Latest, Steps),
    member(Role-Own, Roles),
    role_position(Module, Role, Position, True),
    member(Cursor, Own),
    Cursor = at(Frame, _, _),
    frame_next(Module, Cursor, _, step(Step), _),
    step_sender(Step, Sender),
    Sender == Role,
    \+ ( member(Other, True), frame_next(Module, Other, _, step(Step), _) ),
    name_values(Module, Cursor, Step, Steps).

%   The true Step, or a guard on it, has a value from a step that its sender did not see.

lacks(Module, Cursor, Guards-Step, What) :-
    frame_next(Module, Cursor, OwnGuards, step(Own), _),
    Known = OwnGuards-Own,
    term_variables(Known, Unbound),
    copy_term(Unbound-Known, Values-(Guards-Step)),
    member(Value, Values),
    nonvar(Value),
    (   step_receiver(Step, Receiver),
        Receiver == Value
    ->  What = address(Value)
    ;   What = value(Value)
    ),
    !.
