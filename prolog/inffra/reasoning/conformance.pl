:- module(inffra_conformance,
          [ conforms/1,                 % :Steps
            conversation_verdict/4,     % +Judge, +Start, +Steps, -Verdict
            new_conversation/2,         % +Module, -Conversation
            conversation_step/4,        % +Judge, +Step, +Conversation0, -Conversation
            conversation_encounter/2,   % +Conversation, -Encounter
            changed_encounter/4,        % +Before, +After, -Old, -New
            further_encounter/4,        % +Module, +Conversation, +Step, -Encounter
            is_inviting/2,              % +Module, +Conversation
            awaited/5,                  % +Judge, +Conversation, +Encounter, +Step, -Other
            recall_said/3,              % +Module, +Conversation, ?Party
            is_finished/2               % +Module, +Conversation
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module('../language/frames').
:- use_module('../language/said').
:- use_module('../language/steps').
:- use_module(judging).
:- use_module(matching).
:- use_module(readings).
:- use_module(roles).
:- reexport(splitting).
:- set_prolog_flag(optimise, true).

/** <module> Whether a conversation keeps to the frames

This is a fold over the steps, which a log and the monitor run with different judges: see
judging.pl.  Its state is `conversation(Opening, Encounters, Said)`:

  - Opening is `none`, or `opened(Opener, Performative, Replied)`.  With that kind of message, the
    opener may start an encounter with each of several peers.
  - Encounters has `Gathers-Encounter`, with the number of `gather`s that each has passed.
  - Said are the steps so far, latest first, if the judge may be asked said/1.
*/

:- meta_predicate conforms(:).

%!  conforms(:Steps:list) is semidet.
%
%   Steps are one complete conversation, going by the patterns and by the public guards that need no
%   knowledge.  A valid prefix and then `stop` conforms too, as broken off.
%
%       ?- conforms([request(ann,bob,lunch), reject(bob,ann,lunch)]).
%       true.

conforms(Module:Steps) :-
    must_be(list(compound), Steps),
    new_judge(Module, log, Judge),
    new_conversation(Module, Start),
    conversation_verdict(Judge, Start, Steps, Verdict),
    Verdict == conforms.

%!  conversation_verdict(+Judge, +Start, +Steps:list, -Verdict) is det.
%
%   Verdict is `conforms`, or violation(N, Conversation) if step N is the first that is wrong or
%   missing, with the Conversation before it.

conversation_verdict(Judge, Start, Steps, Verdict) :-
    verdict_(Steps, 1, Judge, Start, Verdict).

verdict_([], N, judge(Module, _), Conversation, Verdict) :-
    (   \+ ( conversation_encounter(Conversation, Encounter), \+ may_end(Module, Encounter) )
    ->  Verdict = conforms
    ;   Verdict = violation(N, Conversation)
    ).
verdict_([Step|Steps], N, Judge, Conversation0, Verdict) :-
    (   conversation_step(Judge, Step, Conversation0, Conversation)
    ->  Next is N + 1,
        verdict_(Steps, Next, Judge, Conversation, Verdict)
    ;   Verdict = violation(N, Conversation0)
    ).

%!  new_conversation(+Module, -Conversation) is det.
%!  conversation_encounter(+Conversation, -Encounter) is multi.

new_conversation(Module, conversation(none, [0-Encounter], [])) :-
    opening(Module, Position),
    new_encounter(Position, Encounter).

conversation_encounter(conversation(_, Encounters, _), Encounter) :-
    member(_-Encounter, Encounters).

%!  changed_encounter(+Before, +After, -Old, -New) is semidet.
%
%   The step from the conversation Before to After has turned the encounter Old into New.

changed_encounter(conversation(_, Before, _), conversation(_, After, _), Old, New) :-
    first_change(Before, After, Old, New).

first_change([_-One|Before], [_-Other|After], Old, New) :-
    ( One == Other -> first_change(Before, After, Old, New) ; Old-New = One-Other ).

%!  conversation_step(+Judge, +Step, +Conversation0, -Conversation) is semidet.
%
%   Step may come next.  It goes to the first encounter that it fits, and a `stop` to all.

conversation_step(Judge, Step, Conversation0, conversation(Opening, Encounters, Said)) :-
    Judge = judge(Module, Kind),
    Conversation0 = conversation(Opening0, Encounters0, Said0),
    arg(1, Step, Sender),
    (   Kind = knowing(_),
        has_trait(Module, said)
    ->  recall_said(Module, Conversation0, Sender),
        Said = [Step|Said0]
    ;   Said = Said0
    ),
    (   Step = stop(_, _)
    ->  maplist(stopped(Judge, Step), Encounters0, Encounters),
        Encounters \== Encounters0,
        noted(Opening0, Step, Opening)
    ;   routed(Encounters0, in_order, Judge, Conversation0, Step, Encounters)
    ->  noted(Opening0, Step, Opening)
    ;   further_encounter(Module, Conversation0, Step, New),
        encounter_step(in_order, Judge, Step, New, Begun)
    ->  append(Encounters0, [0-Begun], Encounters),
        Opening = Opening0
    ;   routed(Encounters0, out_of_order, Judge, Conversation0, Step, Encounters),
        noted(Opening0, Step, Opening)
    ).

noted(none, Step, opened(Opener, Performative, false)) :-
    arg(1, Step, Opener),
    functor(Step, Performative, _).
noted(opened(Opener, Performative, _), _, opened(Opener, Performative, true)).

stopped(Judge, Stop, Gathers-Encounter0, Gathers-Encounter) :-
    (   encounter_step(in_order, Judge, Stop, Encounter0, Stopped)
    ->  Encounter = Stopped
    ;   Encounter = Encounter0
    ).

routed([Gathers0-Encounter0|Others0], Order, Judge, Conversation, Step, [First|Others]) :-
    (   encounter_step(Order, Judge, Step, Encounter0, Encounter),
        (   Judge = judge(_, knowing(_)),
            gathers(Judge, Encounter0, Step)
        ->  \+ awaited(Judge, Conversation, Encounter0, Step, _),
            Gathers is Gathers0 + 1
        ;   Gathers = Gathers0
        )
    ->  First-Others = (Gathers-Encounter)-Others0
    ;   First = Gathers0-Encounter0,
        routed(Others0, Order, Judge, Conversation, Step, Others)
    ).

%!  further_encounter(+Module, +Conversation, +Step, -Encounter) is semidet.
%
%   Step is of the kind that would start Encounter, with a peer that has had no part so far.

further_encounter(Module, Conversation, Step, Encounter) :-
    Conversation = conversation(opened(Opener, Performative, _), _, _),
    functor(Step, Performative, _),
    step_parties(Step, [Opener, Peer]),
    \+ ( conversation_encounter(Conversation, Other),
         encounter_parties(Other, Parties),
         variable_in(Parties, Peer)
       ),
    new_conversation(Module, conversation(_, [_-Encounter], _)).

%!  is_inviting(+Module, +Conversation) is semidet.
%
%   The frames are meant for many peers, and nothing but opening steps has been taken.

is_inviting(Module, conversation(opened(_, _, false), _, _)) :-
    has_trait(Module, gather).

%!  awaited(+Judge, +Conversation, +Encounter, +Step, -Other) is nondet.
%
%   A `gather` stands before Step in Encounter, and the encounter Other has yet to come that far.  As
%   with a private guard, that is the sender's own affair, and so a log is not asked.

awaited(Judge, conversation(_, Encounters, _), Encounter, Step, Other) :-
    Judge = judge(Module, _),
    gathers(Judge, Encounter, Step),
    once(( member(Gathers-Same, Encounters), Same =@= Encounter )),
    member(Passed-Other, Encounters),
    Passed =< Gathers,
    \+ is_over(Module, Other),
    \+ gathers(Judge, Other, _).

gathers(judge(Module, knowing(_)), Encounter, Step) :-
    has_trait(Module, gather),
    \+ \+ ( encounter_position(Encounter, Position),
            member(Cursor, Position),
            frame_next(Module, Cursor, Guards, step(Next), _),
            memberchk(gather(Sender), Guards),
            ( var(Step) ; step_sender(Step, Sender), functor(Next, Name, _), functor(Step, Name, _) )
          ).

%!  recall_said(+Module, +Conversation, ?Party) is det.
%
%   Until backtracking, said/1 has the steps that Party has seen, in any encounter.

recall_said(Module, conversation(_, _, Said), Party) :-
    (   has_trait(Module, said)
    ->  include(sees(Party), Said, Seen),
        reverse(Seen, Steps),
        having_said(Steps)
    ;   true
    ).

%!  is_finished(+Module, +Conversation) is semidet.

is_finished(Module, conversation(opened(_, _, _), Encounters, _)) :-
    \+ ( member(_-Encounter, Encounters), \+ is_over(Module, Encounter) ).
