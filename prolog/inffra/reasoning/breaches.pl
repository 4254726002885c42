:- module(inffra_breaches,
          [ concerned/4,                % +Module, +Conversation, +Step, -Encounters
            guard_breach/4,             % +Judge, +Encounters, +Step, -Text
            cursor_breach/4,            % +Judge, +Cursor, +Step, -Text
            pattern_text/4,             % +Module, +Cursor, +Step, -Text
            brief/2,                    % +Term, -Text
            listed/3                    % +Texts, +Conjunction, -Text
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs), [sub_term/2]).
:- use_module('../io/terms').
:- use_module('../language/frames').
:- use_module('../language/objects').
:- use_module('../language/steps').
:- use_module(conformance).
:- use_module(judging).
:- use_module(readings).

/** <module> The words for a wrong step that logs and the monitor share
*/

%!  concerned(+Module, +Conversation, +Step, -Encounters:list) is det.
%
%   Encounters are those that Step may have been meant for.

concerned(Module, Conversation, Step, Encounters) :-
    step_parties(Step, Named),
    Named = [Sender|_],
    findall(Encounter, conversation_encounter(Conversation, Encounter), All),
    (   further_encounter(Module, Conversation, Step, New)
    ->  Encounters = [New]
    ;   member(Wanted, [Named, [Sender], []]),
        include(involves(Wanted), All, Encounters),
        Encounters \== []
    ->  true
    ).

involves(Wanted, Encounter) :-
    encounter_parties(Encounter, Parties),
    subset(Wanted, Parties).

%!  guard_breach(+Judge, +Encounters:list, +Step, -Text:string) is semidet.
%!  cursor_breach(+Judge, +Cursor, +Step, -Text:string) is semidet.
%
%   Text names a guard that Step breaks, in its author's words, and gives its values.

guard_breach(Judge, Encounters, Step, Text) :-
    Judge = judge(Module, _),
    step_parties(Step, [Sender|Receivers]),
    findall(Found,
            once(( member(Encounter, Encounters),
                   next_cursor(Module, Encounter, Sender, Cursor, Pattern),
                   step_parties(Pattern, [_|Receivers]),
                   cursor_breach(Judge, Cursor, Step, Found)
                 )),
            [Text]).

cursor_breach(Judge, Cursor, Step, Text) :-
    Judge = judge(Module, _),
    broken_guard(Judge, Cursor, Step, breach(Frame, Values-Failed, Variables-Goal, Cause)),
    step_sender(Step, Sender),
    once(( frame_entry(Module, Entry, Frame, Variables),
           frame_trajectory(Module, Frame, Variables, Trajectory),
           frame_clause(Clause, Frame, Entry, Trajectory)
         )),
    once(( frame_clause(Source, Frame, _, _), frame_source(Module, Source, Names, _) )),
    Source = Clause,
    term_variables(Goal, Used),
    convlist(value_text(Clause, Names, Variables-Values), Used, Texts),
    term_text(Goal, Names, Guard),
    functor(Step, Performative, _),
    ( listed(Texts, and, Given) -> string_concat(", where ", Given, Where) ; Where = "" ),
    cause_text(Cause, Failed, Since),
    format(string(Text), "~w from ~w breaks the guard {~w} of frame ~w~w~w",
           [Performative, Sender, Guard, Frame, Where, Since]).

cause_text(computes, _, ", since it needs a plain number below 1e100").
cause_text(fails(Inner), Goal, Text) :-
    (   Inner =@= Goal
    ->  Text = ""
    ;   brief(Inner, Shown),
        format(string(Text), ", since ~w fails", [Shown])
    ).

value_text(Clause, Names, Variables-Values, Variable, Text) :-
    once(( arg(Index, Variables, Same), Same == Variable )),
    arg(Index, Values, Value),
    nonvar(Value),
    term_text(Variable, Names, Name),
    brief(Value, Shown),
    (   sub_term(Object, Clause),
        is_object(Object),
        get_dict(Key, Object, Field),
        Field == Variable
    ->  format(string(Text), "~w (the field ~w) is ~w", [Name, Key, Shown])
    ;   format(string(Text), "~w is ~w", [Name, Shown])
    ).

%!  pattern_text(+Module, +Cursor, +Step, -Text:string) is det.
%
%   Text is the pattern Step, with the names that the frame at Cursor gives its variables.

pattern_text(Module, at(Frame, _, Variables), Step, Text) :-
    once(frame_substitution(Module, Frame, Variables, Names)),
    copy_term(Step-Names, Plain-PlainNames, _),
    term_text(Plain, PlainNames, Text).

%!  brief(+Term, -Text:string) is det.
%
%   Text is Term, or its start.  A party's value may be of any size.

brief(Term, Text) :-
    copy_term(Term, Plain, _),
    term_text(Plain, Whole),
    ( sub_string(Whole, 0, 120, _, Start) -> string_concat(Start, "...", Text) ; Text = Whole ).

%!  listed(+Texts:list, +Conjunction, -Text:string) is semidet.

listed(Texts, Conjunction, Text) :-
    list_to_set(Texts, Set),
    once(append(Front, [Last], Set)),
    (   Front == []
    ->  format(string(Text), "~w", [Last])
    ;   atomic_list_concat(Front, ', ', Start),
        format(string(Text), "~w ~w ~w", [Start, Conjunction, Last])
    ).
