:- module(inffra_bridge_logs, [contents/3, violations/3, split/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../reasoning/conformance').
:- use_module('../reasoning/matching').
:- use_module('../reasoning/verdicts').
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
%   Rows holds `[Index, Step, Expected]` for each conversation that does not conform.

violations(Module, Conversations, Rows) :-
    prefix_position(Module, [], Opening),
    findall([Index, N, Expected],
            ( nth0(Index, Conversations, Steps),
              conversation_verdict(Module, Opening, Steps, Verdict),
              Verdict = violation(N, Standing),
              findall(Text,
                      ( expected(Module, Standing, Step, Names),
                        term_text(Step, Names, Text)
                      ),
                      Texts),
              list_to_set(Texts, Expected)
            ),
            Rows).

%!  split(+Steps:list, -Encounters:list(list(string))) is det.

split(Steps, Encounters) :-
    encounters(Steps, Found),
    maplist(maplist(term_text), Found, Encounters).
