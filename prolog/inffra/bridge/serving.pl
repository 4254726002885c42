:- module(inffra_bridge_serving, [roles/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(nb_set)).
:- use_module('../io/terms').
:- use_module('../language/frames').
:- use_module('../language/steps').
:- use_module('../reasoning/roles').

/** <module> The roles that a server would play: those that begin when a caller speaks to it
*/

%!  roles(+Module, +Self:atom, -Reply:list) is det.
%
%   Reply is `[Openings, Strays]`, both lists of `[Frame, Step]`.  An opening is a step with which a
%   caller may begin.  A stray is a later one, in which Self would deal with another party.

roles(Module, Self, [Openings, Strays]) :-
    compile_frames(Module),
    findall(Row,
            ( opening(Module, Self, Cursor, Step), example(Module, Cursor, Step, Row) ),
            Openings),
    findall(Row, once(stray(Module, Self, Row)), Strays).

opening(Module, Self, Cursor, Step) :-
    (   has_trait(Module, roles)
    ->  role_opening(Module, Self, Position),
        member(Cursor, Position)
    ;   empty_nb_set(Seen),
        frame_start(Module, opens, Start),
        first_step(Module, Seen, Start, Cursor)
    ),
    frame_next(Module, Cursor, _, step(Step), _),
    ( step_receiver(Step, Receiver) -> Receiver = Self ; true ),
    step_sender(Step, Caller),
    Caller \== Self.

first_step(Module, Seen, Start, Cursor) :-
    (   frame_next(Module, Start, _, then(Situation), _)
    ->  entered(Module, Seen, Situation, Next),
        first_step(Module, Seen, Next, Cursor)
    ;   Cursor = Start
    ).

stray(Module, Self, Row) :-
    has_trait(Module, roles),
    opening(Module, Self, Start, Opening),
    step_sender(Opening, Caller),
    empty_nb_set(Seen),
    later_step(Module, Seen, Start, Cursor, Step),
    sees(Self, Step),
    step_parties(Step, Parties),
    member(Party, Parties),
    \+ variable_in([Self, Caller], Party),
    example(Module, Cursor, Step, Row).

later_step(Module, Seen, Start, Cursor, Step) :-
    frame_postfix(Module, Start, Items),
    (   items_steps(Items, Steps),
        member(Step, Steps),
        Cursor = Start
    ;   last(Items, then(Situation)),
        entered(Module, Seen, Situation, Next),
        later_step(Module, Seen, Next, Cursor, Step)
    ).

entered(Module, Seen, Situation, Start) :-
    frame_start(Module, after(Situation), Start),
    Start = at(Frame, Done, _),
    add_nb_set(Frame-Done, Seen, true).

%   Step is made ground, with '<Name>' in place of each variable.

example(Module, at(Frame, _, Variables), Step, [Name, Text]) :-
    frame_substitution(Module, Frame, Variables, Substitution),
    maplist(placeholder, Substitution),
    format(string(Name), "~w", [Frame]),
    term_text(Step, Text).

placeholder(Name=Value) :-
    (   var(Value)
    ->  format(atom(Value), "<~w>", [Name])
    ;   term_variables(Value, Unnamed),
        maplist(=('<_>'), Unnamed)
    ).
