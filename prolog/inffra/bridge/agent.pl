:- module(inffra_bridge_agent,
          [ traits/2, prospect/4, remember/4, change/3, observe/3, reset/2, reasons/4, save/2,
            restore/3
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../cases/cases', [remember_prefix/4, remember_cases/4]).
:- use_module('../agent/columns', [lines/2]).
:- use_module('../language/frames').
:- use_module('../reasoning/knowledge', [change/3 as apply_effect, perform/4]).
:- use_module('../io/memory').
:- use_module('../io/messages').
:- use_module('../agent/prospects', [prospect/3]).
:- use_module('../language/purity').
:- use_module('../reasoning/reasons').
:- use_module('../reasoning/sums').
:- use_module('../io/terms').
:- reexport('../agent/prospects', [frame_outline/3 as outline]).
:- reexport('../agent/scenes', [opening_scene/3 as opening, take_step/5 as step, choice/3]).

/** <module> An agent's requests
*/

%!  traits(+Module, -Traits:list(string)) is det.

traits(Module, Traits) :-
    findall(Trait, trait(Module, Trait), Traits).

trait(Module, "frames") :-
    once(frame_entry(Module, _, _, _)).
trait(Module, "utility") :-
    once(clause(Module:utility(_, _, _), _)).
trait(Module, "repeatable") :-
    repeatable(Module).
trait(Module, "reads_prefix") :-
    once(( clause(Module:abstraction(_, _, _), _) ; clause(Module:feature(_, _, _, _), _) )).

%!  prospect(+View, +Position:list, +Index:integer, -Table:list) is det.
%
%   Table is that of one cursor, or `[]` if it is not possible.

prospect(View, Position, Index, Table) :-
    nth0(Index, Position, Cursor),
    (   prospect(View, Cursor, Found)
    ->  Table = Found
    ;   Table = []
    ).

%!  remember(+Module, +Prefixes:list, +Cases:list, -Reply) is det.
%
%   Prefixes holds `prefix(Frame, Done, Times)`, and Cases holds `cases(Position, Final, Times)`.

remember(Module, Prefixes, Cases, []) :-
    forall(member(prefix(Frame, Done, Times), Prefixes),
           remember_prefix(Module, Frame, Done, Times)),
    forall(member(cases(Position, Final, Times), Cases),
           remember_cases(Module, Position, Final, Times)).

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

observe(Module, Step, Changed) :-
    Step = do(Agent, Action),
    (   ( would_compute(Step, do(_, Masked), perform(Module, Agent, Masked, _))
        ; would_store_sum(Module, Step)
        )
    ->  raise(holds_sum(Step))
    ;   perform(Module, Agent, Action, Changed)
    ).

%!  reset(+Module, -Reply) is det.

reset(Module, []) :-
    reset_knowledge(Module).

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
field(list, Terms, Text)  :- !, lines(Terms, Text).
field(ground, Term, Text) :- !, lines([Term], Text).
field(context, Term, Text) :- !, lines([Term], Text).
field(_,    Value, Field) :-
    (   integer(Value)
    ->  Field = Value
    ;   number(Value)
    ->  Field is float(Value)
    ;   atom_string(Value, Field)
    ).
