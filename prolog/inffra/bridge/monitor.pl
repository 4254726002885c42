:- module(inffra_bridge_monitor,
          [ prepare/2, reconsider/2, submit/5, allowed/5, shapes/5
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(library(readutil)).
:- use_module('../language/flags').
:- use_module('../language/frames').
:- use_module('../language/loading').
:- use_module('../language/purity').
:- use_module('../language/steps').
:- use_module('../monitor/lapses').
:- use_module('../monitor/options').
:- use_module('../monitor/refusals').
:- use_module('../monitor/shapes').
:- use_module('../reasoning/breaches').
:- use_module('../reasoning/conformance').
:- use_module('../reasoning/judging').
:- use_module('../reasoning/knowledge').
:- use_module('../reasoning/sums').

/** <module> A monitor's requests

Its program holds `'$monitor'(Judge, Store)`, where Store is a trie from numbers to conversations,
each with its lapses.  Python hands out the numbers, and uses them again.  In a request, Age is `new`
for a conversation without a step so far, whose number may still hold a forgotten one.
*/

%!  prepare(+Module, -Flagged:integer) is det.
%
%   Flagged is 1 if requests must be made under the program's own flags, and 0 if not.

prepare(Module, Flagged) :-
    compile_frames(Module),
    findall(File, frame_source(Module, _, _, File:_), Found),
    sort(Found, Files),
    findall(Indicator, ( member(File, Files), library_declares(File, Indicator) ), Declared),
    trie_new(Store),
    keep(Module, Declared, Store),
    ( repeatable(Module), \+ has_flags(Module) -> Flagged = 0 ; Flagged = 1 ).

%   A standard protocol declares the predicates that its users may define.

library_declares(File, Indicator) :-
    source_path(File, Path),
    file_base_name(Path, Name),
    absolute_file_name(library(inffra/protocols/Name), Own, [access(read), file_errors(fail)]),
    same_file(Path, Own),
    read_file_to_terms(Path, Terms, []),
    member((:- dynamic(Declaration)), Terms),
    comma_list(Declaration, Indicators),
    member(Indicator, Indicators).

keep(Module, Declared, Store) :-
    include(is_blank(Module), Declared, Blank),
    new_judge(Module, knowing(Blank), Judge),
    retractall(Module:'$monitor'(_, _)),
    assertz(Module:'$monitor'(Judge, Store)).

is_blank(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    \+ clause(Module:Head, _).

%!  reconsider(+Module, -Reply) is det.
%
%   Facts have been added.  A predicate that has had one is defined from then on.

reconsider(Module, []) :-
    Module:'$monitor'(judge(_, knowing(Blank)), Store),
    ( maplist(is_blank(Module), Blank) -> true ; keep(Module, Blank, Store) ).

recalled(Module, Age, Number, Judge, Store, Conversation-Lapses) :-
    Module:'$monitor'(Judge, Store),
    (   Age == new
    ->  new_conversation(Module, Conversation),
        Lapses = []
    ;   trie_lookup(Store, Number, Conversation-Lapses)
    ).

%!  submit(+Module, +Age, +Number:integer, +Step, -Reply) is det.
%
%   Reply is 1 if Step has finished the conversation, 0 if that goes on, and otherwise the reason why
%   Step is refused.

submit(Module, Age, Number, Step, Reply) :-
    recalled(Module, Age, Number, Judge, Store, Before-Earlier),
    (   conversation_step(Judge, Step, Before, After),
        is_sound(Module, Step)
    ->  lapses(Judge, Step, Before, After, Earlier, Lapses),
        (   Step = do(Agent, Action)
        ->  perform(Module, Agent, Action, _),
            reconsider(Module, _)
        ;   true
        ),
        trie_update(Store, Number, After-Lapses),
        ( is_finished(Module, After) -> Reply = 1 ; Reply = 0 )
    ;   refusal(Judge, Before, Earlier, Step, Reply)
    ).

%   No goal will compute a part of Step, and the knowledge does not rule it out.

is_sound(Module, Step) :-
    \+ ( has_trait(Module, said), holds_sum(Step) ),
    (   Step = do(Agent, _)
    ->  \+ would_compute(Step, do(_, Masked), perform(Module, Agent, Masked, _)),
        is_credible(Module, Step),
        \+ would_store_sum(Module, Step)
    ;   true
    ).

%!  allowed(+Module, +Age, +Number:integer, ?Party, -Patterns:list(string)) is det.

allowed(Module, Age, Number, Party, Patterns) :-
    recalled(Module, Age, Number, Judge, _, Conversation-_),
    findall(Text,
            ( possible_option(Judge, Conversation, Party, _, Cursor, Step),
              pattern_text(Module, Cursor, Step, Text)
            ),
            Texts),
    list_to_set(Texts, Patterns).

%!  shapes(+Module, +Age, +Number:integer, +Party, -Rows:list) is det.
%
%   Rows say what Party may send: see row_shape/4.

shapes(Module, Age, Number, Party, Rows) :-
    recalled(Module, Age, Number, Judge, _, Conversation-_),
    findall(Row,
            ( possible_option(Judge, Conversation, Party, Parties, Cursor, Step),
              general_step(Module, Cursor, General),
              instances(Judge, Cursor, Step, Instances),
              member(Found, Instances),
              copy_term(Found, Instance, _),
              Instance = Chosen-_,
              \+ ( step_receiver(Step, Open), var(Open),
                   step_receiver(Chosen, Receiver), variable_in([Party|Parties], Receiver)
                 ),
              row_shape(General, [Party|Parties], Instance, Row)
            ),
            All),
    list_to_set(All, Rows).
