:- module(inffra_refusals,
          [ refusal/5                   % +Judge, +Conversation, +Lapses, +Step, -Text
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../language/frames').
:- use_module('../language/objects').
:- use_module('../language/steps').
:- use_module('../reasoning/breaches').
:- use_module('../reasoning/conformance').
:- use_module('../reasoning/judging').
:- use_module('../reasoning/knowledge').
:- use_module('../reasoning/readings').
:- use_module('../reasoning/sums').
:- use_module(lapses).
:- use_module(options).

/** <module> Why the monitor has refused a step

The causes are tried from the nearest miss to the farthest, and the first one is told.
*/

%!  refusal(+Judge, +Conversation, +Lapses:list, +Step, -Text:string) is det.

refusal(Judge, Conversation, Lapses, Step, Text) :-
    Judge = judge(Module, _),
    step_sender(Step, Sender),
    recall_said(Module, Conversation, Sender),
    concerned(Module, Conversation, Step, Encounters),
    findall(General-Pattern,
            ( member(Encounter, Encounters),
              next_cursor(Module, Encounter, Sender, Cursor, Pattern),
              general_step(Module, Cursor, General)
            ),
            Patterns),
    once(( breach(Judge, Conversation, Encounters, Lapses, Step, Format-Arguments)
         ; mismatch(Judge, Conversation, Encounters, Patterns, Step, Format-Arguments)
         )),
    format(string(Text), Format, Arguments).

%   Step fits a pattern.

breach(Judge, Conversation, _, _, do(Agent, Action), Words) :-
    Judge = judge(Module, _),
    conversation_step(Judge, do(Agent, Action), Conversation, _),
    \+ would_compute(do(Agent, Action), Masked, is_credible(Module, Masked)),
    \+ is_credible(Module, do(Agent, Action)),
    brief(Action, Shown),
    (   Module:action(Agent, Action, Preconditions, _),
        failing_goal(Module, [], Preconditions, _, Goal)
    ->  brief(Goal, Needed),
        Words = "~w cannot do ~w, since its precondition ~w fails"-[Agent, Shown, Needed]
    ;   Words = "~w cannot do ~w, since no action matches it"-[Agent, Shown]
    ).
breach(Judge, Conversation, _, _, Step, "the content holds arithmetic, so give its value"-[]) :-
    conversation_step(Judge, Step, Conversation, _).
breach(Judge, Conversation, Encounters, _, Step,
       "~w must first hear from ~w, or send stop"-[Sender, Names]) :-
    step_sender(Step, Sender),
    findall(Party,
            ( member(Encounter, Encounters),
              awaited(Judge, Conversation, Encounter, Step, Other),
              mover(Judge, Other, Party),
              Party \== Sender
            ),
            Parties),
    listed(Parties, and, Names).
breach(Judge, _, Encounters, _, Step, "~w"-[Text]) :-
    guard_breach(Judge, Encounters, Step, Text).
breach(judge(Module, _), _, _, Lapses, Step, "~w is ruled out, as the earlier ~w"-[Name, Text]) :-
    lapse_reason(Module, Lapses, Step, Text),
    functor(Step, Name, _).

%   It fits none.

mismatch(_, _, _, _, Step, "~w cannot send a message to itself"-[Sender]) :-
    step_parties(Step, [Sender, Sender]).
mismatch(_, _, _, Patterns, Step, Words) :-
    alike(Patterns, Step, Alike),
    step_parties(Step, Parties),
    member(General-Pattern, Alike),
    step_parties(Pattern, Parties),
    content_fault(General, Pattern, Step, Words).
mismatch(_, _, _, Patterns, Step, Words) :-
    alike(Patterns, Step, Alike),
    step_receiver(Step, Receiver),
    functor(Step, Performative, _),
    pairs_values(Alike, Steps),
    convlist(step_receiver, Steps, Receivers),
    (   member(Open, Receivers),
        var(Open)
    ->  Words = "~w cannot go to ~w, who has another role"-[Performative, Receiver]
    ;   \+ memberchk(Receiver, Receivers),
        listed(Receivers, or, Names),
        Words = "~w must go to ~w, not to ~w"-[Performative, Names, Receiver]
    ).
mismatch(judge(Module, _), Conversation, Encounters, _, Step, Words) :-
    forall(member(Encounter, Encounters), is_over(Module, Encounter)),
    (   member(Encounter, Encounters),
        encounter_stops(Encounter, Stops),
        last(Stops, stop(Stopper, _))
    ->  format(string(How), ", since ~w has sent stop", [Stopper])
    ;   How = ""
    ),
    (   is_finished(Module, Conversation)
    ->  Words = "the conversation is over~w"-[How]
    ;   step_parties(Step, Parties),
        listed(Parties, and, Names),
        Words = "the encounter of ~w is over~w"-[Names, How]
    ).
mismatch(_, Conversation, _, Patterns, Step, "~w has no part in this conversation"-[Party]) :-
    ( Step = stop(_, _) -> step_parties(Step, Named) ; Patterns == [], Named = [Sender] ),
    step_sender(Step, Sender),
    member(Party, Named),
    \+ ( conversation_encounter(Conversation, Encounter),
         encounter_parties(Encounter, Parties),
         ( Parties == [], Step \= stop(_, _) ; memberchk(Party, Parties) )
       ).
mismatch(Judge, Conversation, _, _, Step, "~w may not send ~w now, only ~w"-[Sender, Name, Names]) :-
    step_sender(Step, Sender),
    functor(Step, Name, _),
    findall(Other,
            ( possible_option(Judge, Conversation, Sender, _, _, Option), functor(Option, Other, _) ),
            Others),
    \+ memberchk(Name, Others),
    listed(Others, or, Names).
mismatch(Judge, _, Encounters, _, Step, "it is the turn of ~w, so ~w must wait"-[Names, Sender]) :-
    step_sender(Step, Sender),
    findall(Party, ( member(Encounter, Encounters), mover(Judge, Encounter, Party) ), Parties),
    \+ memberchk(Sender, Parties),
    listed(Parties, or, Names).
mismatch(_, _, _, _, Step, "no frame allows ~w now"-[Shown]) :-
    brief(Step, Shown).

mover(judge(Module, _), Encounter, Party) :-
    next_cursor(Module, Encounter, Party, _, _),
    nonvar(Party).

alike(Patterns, Step, Alike) :-
    functor(Step, Performative, _),
    include(has_performative(Performative), Patterns, Alike).

has_performative(Performative, _-Step) :-
    functor(Step, Performative, _).

content_fault(General, Pattern, Step, Words) :-
    functor(Step, Name, _),
    (   step_content(Pattern, Wanted)
    ->  (   step_content(Step, Found)
        ->  step_content(General, Written),
            once(difference(Written, Wanted, Found, [], Fault)),
            fault_words(Fault, Name, Words)
        ;   Words = "~w needs content"-[Name]
        )
    ;   step_content(Step, _),
        Words = "~w takes no content"-[Name]
    ).

%   A path lists the keys and indexes that lead to a value, innermost first.

difference(Written, Wanted, Found, Path, Fault) :-
    \+ matches(Written, Wanted, Found),
    (   is_object(Written),
        is_object(Found),
        dict_pairs(Wanted, _, Fields),
        member(Key-Part, Fields),
        (   get_dict(Key, Found, Value)
        ->  get_dict(Key, Written, General),
            difference(General, Part, Value, [Key|Path], Fault)
        ;   Fault = missing([Key|Path])
        )
    ;   is_list(Written),
        is_list(Found),
        same_length(Written, Found),
        nth0(Index, Written, General),
        nth0(Index, Wanted, Part),
        nth0(Index, Found, Value),
        difference(General, Part, Value, [Index|Path], Fault)
    ;   Fault = wrong(Path, Wanted, Found)
    ).

fault_words(missing(Path), Name, "~w lacks ~w"-[Name, Place]) :-
    place(Path, Place).
fault_words(wrong(Path, Wanted, Found), Name,
            "~w of ~w must be ~w, not ~w"-[Place, Name, Right, Wrong]) :-
    place(Path, Place),
    brief(Found, Wrong),
    (   is_object(Wanted),
        \+ is_object(Found),
        dict_pairs(Wanted, _, Fields),
        findall(Key, member(Key-_, Fields), Keys),
        listed(Keys, and, Names)
    ->  string_concat("an object with ", Names, Right)
    ;   brief(Wanted, Right)
    ).

place([], "the content").
place([Key|Keys], Place) :-
    reverse([Key|Keys], Path),
    atomic_list_concat(Path, '.', Dotted),
    string_concat("the field ", Dotted, Place).
