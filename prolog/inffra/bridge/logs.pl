:- module(inffra_bridge_logs, [contents/3, violations/3, split/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../reasoning/breaches').
:- use_module('../reasoning/conformance').
:- use_module('../reasoning/judging').
:- use_module('../reasoning/readings').
:- use_module('../io/messages').
:- use_module('../io/terms').
:- use_module(terms, [term/3]).

/** <module> Reading and checking logs, many rows a call
*/

%!  contents(+Texts:list, +MaxDepth, -Replies:list) is det.
%
%   Each reply is the ground term in a text as we write it, or `[Cause]` if there is none.

contents(Texts, MaxDepth, Replies) :-
    maplist(content(MaxDepth), Texts, Replies).

content(MaxDepth, Text, Reply) :-
    Error = error(inffra(_), _),
    catch(term(Text, MaxDepth, Reply),
          Error,
          ( message_text(Error, Cause), Reply = [Cause] )).

%!  violations(+Module, +Conversations:list(list), -Rows:list) is det.
%
%   Rows holds `[Index, Step, Expected]` for each conversation that does not conform, with a sentence
%   as a fourth member if that step breaks a guard.

violations(Module, Conversations, Rows) :-
    new_judge(Module, log, Judge),
    new_conversation(Module, Start),
    findall([Index, N|Details],
            ( nth0(Index, Conversations, Steps),
              conversation_verdict(Judge, Start, Steps, Verdict),
              Verdict = violation(N, Conversation),
              details(Judge, Conversation, Steps, N, Details)
            ),
            Rows).

details(Judge, Conversation, Steps, N, [Expected|Reasons]) :-
    Judge = judge(Module, _),
    (   nth1(N, Steps, Step)
    ->  concerned(Module, Conversation, Step, Encounters),
        findall(Reason, guard_breach(Judge, Encounters, Step, Reason), Reasons)
    ;   once(( conversation_encounter(Conversation, Open), \+ may_end(Module, Open) )),
        Encounters-Reasons = [Open]-[]
    ),
    findall(Text, ( member(Encounter, Encounters), expected(Module, Encounter, Text) ), Texts),
    list_to_set(Texts, Expected).

expected(Module, Encounter, Text) :-
    next_cursor(Module, Encounter, _, Cursor, Step),
    pattern_text(Module, Cursor, Step, Text).
expected(Module, Encounter, "end") :-
    may_end(Module, Encounter).

%!  split(+Steps:list, -Encounters:list(list(string))) is det.

split(Steps, Encounters) :-
    encounters(Steps, Found),
    maplist(maplist(term_text), Found, Encounters).
