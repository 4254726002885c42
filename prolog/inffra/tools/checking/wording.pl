:- module(inffra_wording, []).
:- use_module(library(lists)).
:- use_module('../../io/messages').

/** <module> What the checker says: the mistake, and then how to mend it
*/

:- multifile prolog:message//1.

prolog:message(inffra(check(Subject, Fault))) --> subject(Subject), fault(Fault).

subject(file)           --> [].
subject(frame(Frame))   --> [ 'frame ~q: '-[Frame] ].
subject(action(Action)) --> [ 'action ~q: '-[Action] ].
subject(case(Frame))    --> [ 'case of ~q: '-[Frame] ].

% Errors

fault(duplicate(File:Line)) -->
    [ 'the frame at ~w:~d has this name already. Rename one of them'-[File, Line] ].
fault(cannot_know(What, Role, Step, Steps)) -->
    [ '~w cannot know '-[Role] ], unknown(What, Step), conversation(Steps),
    [ 'Add a message that tells ~w'-[Role] ].
fault(foreign_gather(Role, Step, Opener)) -->
    [ 'gather stands before ~w, a step of ~w. Only ~w, who opens, has others to wait for'-
      [Step, Role, Opener] ].
fault(too_large(States)) -->
    [ 'the protocol is too large to check: it has over ~D states. \c
       Fix the order of some steps'-[States] ].
fault(unbraced(Goal)) -->
    [ '~q reads as a message, which brings in a third party. If it is a guard, write {~q}'-
      [Goal, Goal] ].
fault(to_itself(Step)) -->
    [ '~q goes to its own sender. Name the other party as its receiver'-[Step] ].
fault(undefined(Predicate, Near)) -->
    [ '~q is not defined. '-[Predicate] ], suggestion(Near),
    [ 'Define it, add the file that does, or declare it with :- dynamic ~q.'-[Predicate] ].
fault(forgotten(Variable, Step, Later)) -->
    [ 'the guard\'s value for ~q is forgotten once ~q is sent. \c
       Repeat the guard just before ~q'-[Variable, Step, Later] ].
fault(calls_content(Goal)) -->
    [ '~q would run a peer\'s text as code. Write a rule for each thing that may be asked, \c
       such as holds(has(Who,What)) :- has(Who,What), and call that'-[Goal] ].
fault(empty_range(Range)) -->
    [ '~q is empty. Write the lower bound first'-[Range] ].
fault(not_a_goal(Term)) -->
    [ '~q is not a goal. Write a call, such as has(Agent,Item)'-[Term] ].
fault(not_a_list(Part)) -->
    [ 'the ~w must be a list. Put them in square brackets, or write []'-[Part] ].
fault(not_an_effect(Term)) -->
    [ '~q is not an effect. Write +Fact to add a fact, or -Fact to remove one'-[Term] ].
fault(not_dynamic(Fact)) -->
    prolog:error_message(inffra(not_dynamic(Fact))).
fault(case_not_ground) -->
    [ 'it holds a variable. Quote each name, as in \'X\'=bike, and write var(\'X\') \c
       in a condition' ].
fault(unknown_frame(Near)) -->
    [ 'no frame has this name. ' ], suggestion(Near), [ 'Name a frame, or remove the case' ].
fault(not_a_substitution) -->
    [ 'the substitution must be a list of \'Name\'=Value. Write it like [\'X\'=bike]' ].
fault(given_twice(Name)) -->
    [ '~q has two values. Keep one'-[Name] ].
fault(unknown_variable(Name, Known)) -->
    [ 'the steps of the frame have no variable ~q. '-[Name] ],
    (   { Known == [] }
    ->  [ 'Remove it' ]
    ;   [ 'Write ' ], alternatives(Known)
    ).
fault(not_a_count(Count)) -->
    [ '~q is not a count. Write how often the case occurred, a number above 0'-[Count] ].
fault(near_miss(Written, frame/_)) -->
    !,
    [ '~q is not a frame, and is ignored. \c
       Write frame(Name, Steps) or frame(Name, Situation, Steps)'-[Written] ].

% Warnings

fault(near_miss(Written, Form)) -->
    [ 'nothing uses ~q. Did you mean ~w?'-[Written, Form] ].
fault(private(Fault)) -->
    [ 'a party that checks the private guard will fail: ' ], fault(Fault).
fault(no_frames) -->
    [ 'there is no frame. Write one as frame(Name, Steps), or add the file that has them' ].
fault(no_library) -->
    [ 'plain swipl cannot query this file. Start it with :- use_module(library(inffra)).' ].
fault(no_action(Step)) -->
    [ 'no action matches ~q, so no agent can take it. \c
       Add action(Agent, Action, Preconditions, Effects)'-[Step] ].
fault(not_an_object(Dict)) -->
    [ '~q is no pattern of a JSON object. Give it the tag json, as in json{id:Id}'-[Dict] ].
fault(loose_effect(Effect)) -->
    [ 'nothing gives a variable of ~q a value, so the fact is never added. \c
       Use that variable in the action or a precondition'-[Effect] ].
fault(never_ground(Variable, Step, Opens)) -->
    [ 'no frame gives ~q a value, so ~q cannot be sent. \c
       Put a guard before it that enumerates ~q'-[Variable, Step, Variable] ],
    (   { Opens == true }
    ->  [ ', or open with a goal' ]
    ;   []
    ).
fault(no_refusal(Sender, Receiver, Step)) -->
    [ '~q has no way to refuse ~q, other than stop. \c
       Add a frame that answers it with, say, ~q'-[Receiver, Step, reject(Receiver, Sender)] ].
fault(dead_end(Situation, Near)) -->
    [ 'no frame takes up ~q. '-[then(Situation)] ], suggestion(Near),
    [ 'Add frame(Name, ~q, Steps), or remove the then'-[Situation] ].
fault(unreached(Situation)) -->
    [ 'no conversation reaches this frame. \c
       End a frame that is reached with ~q, or remove this one'-[then(Situation)] ].
fault(endless(Situation)) -->
    [ 'the loop through ~q has no way out, other than stop. \c
       Add a frame(Name, ~q, Steps) with no then'-[Situation, Situation] ].

unknown(start, Step)        --> [ 'when to send ~w, since nothing has reached it. '-[Step] ].
unknown(branch, Step)       --> [ 'whether to send ~w, since it has not seen the choice. '-[Step] ].
unknown(address(To), Step)  --> [ 'who ~w is, and so where to send ~w. '-[To, Step] ].
unknown(value(Value), Step) --> [ '~w, which it needs for ~w. '-[Value, Step] ].

conversation(Steps) -->
    { findall(Text, ( member(Step, Steps), format(atom(Text), "~w", [Step]) ), Texts),
      atomic_list_concat(Texts, ', ', Joined)
    },
    [ 'This goes wrong after: ~w. '-[Joined] ].

suggestion([])           --> [].
suggestion([Near|Other]) --> [ 'Did you mean ' ], alternatives([Near|Other]), [ '? ' ].

alternatives([Only])        --> !, [ '~q'-[Only] ].
alternatives([One, Other])  --> !, [ '~q or ~q'-[One, Other] ].
alternatives([First|Later]) --> [ '~q, '-[First] ], alternatives(Later).
