:- module(inffra_bridge_agent,
          [ traits/2, opening/4, step/6, choice/4, prospect/5, remember/3, change/3, observe/3,
            reset/2, bindings/5, reasons/4, save/2, restore/3
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../cases', [remember_position/4]).
:- use_module('../enactments', [own_variables/3]).
:- use_module('../frames').
:- use_module('../knowledge', [change/3 as apply_effect, perform/4]).
:- use_module('../memory').
:- use_module('../messages').
:- use_module('../prospects', [prospect/3, truth/2]).
:- use_module('../purity').
:- use_module('../reasons').
:- use_module('../scenes').
:- use_module('../terms').
:- use_module('../view').
:- use_module('../vocabulary').

/** <module> An agent's requests

Those that take Known, the size of Python's copy of the vocabulary, reply `[NewWords, Result]`.
*/

%!  traits(+Module, -Reply) is det.
%
%   Reply is `[Repeatable, ReadsPrefix]`.

traits(Module, [Repeatable, ReadsPrefix]) :-
    truth(repeatable(Module), Repeatable),
    truth(( clause(Module:abstraction(_, _, _), _) ; clause(Module:feature(_, _, _, _), _) ),
          ReadsPrefix).

%!  opening(+View, +Known, +Goals, -Reply) is det.
%!  step(+View, +Known, +Mode, +Position, +Step, -Reply) is det.
%!  choice(+View, +Known, +Position, -Reply) is det.
%!  prospect(+View, +Known, +Position, +Index, -Reply) is det.
%
%   See scenes.pl and prospects.pl.

opening(View, Known, Goals, Reply) :-
    opening_scene(View, Goals, Scene),
    with_words(View, Known, Scene, Reply).

step(View, Known, Mode, Position, Step, Reply) :-
    take_step(Mode, View, Position, Step, Transition),
    with_words(View, Known, Transition, Reply).

choice(View, Known, Position, Reply) :-
    choice(View, Position, Choice),
    with_words(View, Known, Choice, Reply).

prospect(View, Known, Position, Index, Reply) :-
    nth0(Index, Position, Cursor),
    (   prospect(View, Cursor, Table)
    ->  true
    ;   Table = []
    ),
    with_words(View, Known, Table, Reply).

with_words(View, Known, Result, [Words, Result]) :-
    view_module(View, Module),
    definitions(Module, Known, Words).

%!  remember(+Module, +Visits:list, -Reply) is det.
%
%   Visits holds `visit(Position, Final, Times)`.

remember(Module, Visits, []) :-
    forall(member(visit(Position, Final, Times), Visits),
           remember_position(Module, Position, Final, Times)).

%!  change(+Module, +Changes:list, -Changed:integer) is det.
%
%   Changes holds `+Text` and `-Text`.  They all apply, or none does.

change(Module, Changes, Changed) :-
    maplist(effect, Changes, Effects),
    transaction(maplist(apply_effect(Module), Effects, Flags)),
    sum_list(Flags, Changed).

effect(+Text, +Fact) :-
    text_term(Text, 100, Fact, _),
    (   ground(Fact)
    ->  true
    ;   raise(not_ground(Text))
    ).
effect(-Text, -Pattern) :-
    text_term(Text, 100, Pattern, _).

%!  observe(+Module, +Step, -Changed:integer) is det.

observe(Module, do(Agent, Action), Changed) :-
    perform(Module, Agent, Action, Changed).

%!  reset(+Module, -Reply) is det.

reset(Module, []) :-
    reset_knowledge(Module).

%!  bindings(+View, +Position, +Index, +Rows:list, -Bindings:list) is det.
%
%   For each list of steps in Rows, `[Name, Value]` of the agent's own free variables.

bindings(View, Position, Index, Rows, Bindings) :-
    nth0(Index, Position, Cursor),
    Cursor = at(Frame, _, Variables),
    view_module(View, Module),
    frame_postfix(Module, Cursor, Items),
    items_steps(Items, Steps),
    own_variables(View, Steps, Own),
    once(frame_substitution(Module, Frame, Variables, Substitution)),
    include(mentions(Own), Substitution, Chosen),
    findall(Pairs, ( member(Steps, Rows), convlist(binding, Chosen, Pairs) ), Bindings).

mentions(Own, _=Value) :-
    term_variables(Value, Variables),
    once(( member(Variable, Variables), variable_in(Own, Variable) )).

binding(Variable=Value, [Name, Text]) :-
    nonvar(Value),
    atom_string(Variable, Name),
    term_text(Value, Text).

%!  reasons(+Module, +Prefix:list, +Obstacles:list, -Reasons:list) is det.
%
%   Reasons has `[Frame, Sentence]` for every frame, were it not possible after Prefix.
%   Obstacles holds `Frame-Reason` for those that fit Prefix.

reasons(Module, Prefix, Obstacles, Reasons) :-
    findall([Name, Text],
            ( frame_entry(Module, _, Frame, _),
              (   ( memberchk(Frame-Reason, Obstacles) ; mismatch(Module, Frame, Prefix, Reason) )
              ->  true
              ;   Reason = ruled_out
              ),
              atom_string(Frame, Name),
              message_text(inffra(why_not(Reason)), Text)
            ),
            Reasons).

%!  save(+Module, -Lines:list(string)) is det.

save(Module, Lines) :-
    findall(Line, ( memory_fact(Module, Fact), fact_line(Fact, Line) ), Lines).

fact_line(Fact, Line) :-
    term_variables(Fact, Variables),
    letter_names(Variables, Names),
    term_text(Fact, Names, Line).

%!  restore(+Module, +Text, -Reply) is det.
%
%   Reply is `[Facts, Notes]`.  A fact is its name, then its arguments: numbers, the plain text of
%   names and keys, and the Prolog text of other terms.

restore(Module, Text, [Facts, Sentences]) :-
    restore_memory(Module, Text, Learned, Notes),
    maplist(fact_row, Learned, Facts),
    findall(Sentence, ( member(Note, Notes), message_text(inffra(memory(Note)), Sentence) ),
            Sentences).

fact_row(Fact, [Name|Fields]) :-
    compound_name_arguments(Fact, Functor, Arguments),
    atom_string(Functor, Name),
    same_length(Arguments, Types),
    compound_name_arguments(Shape, Functor, Types),
    once(memory_shape(Shape)),
    maplist(field, Types, Arguments, Fields).

field(any,  Term,  Text)  :- !, term_text(Term, Text).
field(list, Terms, Texts) :- !, maplist(term_text, Terms, Texts).
field(_,    Value, Field) :-
    (   integer(Value)
    ->  Field = Value
    ;   number(Value)
    ->  Field is float(Value)
    ;   atom_string(Value, Field)
    ).
