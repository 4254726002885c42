:- module(inffra_description,
          [ describe/6,                 % +View, +Step, +Label, +Utility, +Hints, -Description
            has_known_utility/1,        % +Description
            situation_name/2,           % +Situation, -Name
            supposed_utility/4,         % +View, +Outlook, +Step, -Utility
            lacks_field/4,              % +View, +Outlook, +Cursors, +Step
            largest_utility/2           % +View, -Utility
          ]).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module('../language/calls').
:- use_module('../language/frames').
:- use_module('../language/objects').
:- use_module('../reasoning/knowledge').
:- use_module('../reasoning/matching').
:- use_module(attributes).
:- use_module(candidates).
:- use_module(fields).
:- use_module(view).
:- set_prolog_flag(optimise, true).

/** <module> What Python is told of one step
*/

%!  describe(+View, +Step, +Label, +Utility, +Hints:list, -Description:list) is det.
%
%   `Move.of`, in python/inffra/reasoner/moves.py, reads Description.  A field of the agent's that
%   nothing reads, such as a timestamp, is no choice to explore.  So it is a hint.

describe(View, Step, Label, Utility, Hints,
         [Utility, Text, Performative, Own, Ground, Attributes, AllHints]) :-
    format(string(Text), "~k", [Step]),
    functor(Step, Name, _),
    atom_string(Name, Performative),
    ( step_mover(View, Step, self) -> Own = 1 ; Own = 0 ),
    ( ground(Step) -> Ground = 1 ; Ground = 0 ),
    step_attributes(View, Label, All),
    view_module(View, Module),
    (   All \== [],
        Own == 1,
        has_trait(Module, objects),
        view_wants(View, attributes)
    ->  read_part(Module, Label, Read),
        step_attributes(View, Read, Values),
        subtract(All, Values, Unread),
        append(Unread, Hints, AllHints)
    ;   Values-AllHints = All-Hints
    ),
    (   has_trait(Module, roles),
        party_attributes(View, Step, Parties)
    ->  append(Parties, Values, Attributes)
    ;   Attributes = Values
    ).

%!  has_known_utility(+Description:list) is semidet.

has_known_utility([Utility|_]) :-
    number(Utility).

%!  situation_name(+Situation, -Name:string) is det.

situation_name(Situation, Name) :-
    functor(Situation, Functor, _),
    format(string(Name), "~w", [Functor]).

%!  supposed_utility(+View, +Outlook, +Step, -Utility) is det.
%
%   Utility is a number, or "unknown" if it would take an open value of Step to compute it.

supposed_utility(View, Outlook, Step, Utility) :-
    view_module(View, Module),
    view_self(View, Self),
    (   \+ view_wants(View, utility)   % One in Python may read any field.
    ->  (   has_trait(Module, objects),
            \+ ground(Step),
            holds_object(Step)
        ->  Utility = "unknown"
        ;   Utility = 0
        )
    ;   functor(Step, Performative, Arity),
        functor(Shape, Performative, Arity),
        \+ clause(Module:utility(_, Shape, _), _)
    ->  Utility = 0
    ;   outlook_effects(Outlook, Effects),
        Goal = supposing(Module, Effects, step_utility(Module, Self, Step, Value)),
        (   ground(Step)
        ->  call(Goal),
            Utility = Value
        ;   if_sound(( Goal, ( Value =\= 0 ; \+ rule_body(Module, utility(Self, Step, _), _) ) ))
        ->  Utility = Value
        ;   Utility = "unknown"
        )
    ).

%!  lacks_field(+View, +Outlook, +Cursors:list, +Step) is semidet.
%
%   Step is the peer's, as the pattern after one of Cursors has it.  Its action or its utility may
%   need a field which that pattern does not list.

lacks_field(View, Outlook, Cursors, Step) :-
    view_module(View, Module),
    \+ \+ ( copy_term_nat(Cursors-Step, Plain-Copy),
            member(Cursor, Plain),
            frame_next(Module, Cursor, _, step(Copy), _),
            open_step(Module, Cursor, Copy, Open),
            Open \== Copy,
            (   Copy = do(Agent, Action),
                \+ rule_body(Module, action(Agent, Action, _, _), _)
            ;   leave_open(Open),
                supposed_utility(View, Outlook, Open, "unknown")
            )
          ).

%!  largest_utility(+View, -Utility:number) is det.
%
%   Utility is the most that a step of any frame is worth, of those that need no values to tell.

largest_utility(View, Largest) :-
    view_module(View, Module),
    view_self(View, Self),
    view_peer(View, Peer),
    findall(Utility,
            ( frame_steps(Module, Frame, Variables, Steps),
              (   has_trait(Module, roles)
              ->  frame_parties(Module, Frame, Variables, Parties),
                  member(Self, Parties)
              ;   seated(Module, Self, Peer, at(Frame, 0, Variables))
              ),
              member(Pattern, Steps),
              opened(Pattern, Pattern, Step),
              call_with_inference_limit(
                  findall(Value, limit(20, if_sound(Module:utility(Self, Step, Value))), Values),
                  10 000, Result),
              Result \== inference_limit_exceeded,
              member(Utility, Values),
              number(Utility),
              abs(Utility) < 1e100
            ),
            Utilities),
    max_list([0|Utilities], Largest).
