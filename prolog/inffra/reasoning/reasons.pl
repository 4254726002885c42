:- module(inffra_reasons,
          [ why_not/3,                  % :Frame, +Prefix, -Reason
            mismatch/4,                 % +Module, +Frame, +Prefix, -Reason
            obstacle/4                  % +Module, +Self, +Cursor, -Reason
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module('../language/frames').
:- use_module(judging).
:- use_module('../language/objects').
:- use_module(knowledge).
:- use_module(matching).
:- use_module(possible).
:- use_module('../language/steps').

/** <module> Why a frame is not possible
*/

:- meta_predicate why_not(:, +, -).

%!  why_not(:Frame, +Prefix:list, -Reason) is nondet.
%
%   Frame cannot go on from Prefix, because of Reason.  There is at most one answer a frame.
%
%     - `mismatch(N, Expected, Found)`: step N of Prefix is Found, and the frame has Expected
%       there, or `end` if it is over by then.
%     - `not_in_situation(Situation)`: the conversation is not at `then(Situation)`.
%     - `guard_fails(Goal)`: a guard ahead, or one in Prefix that needs no knowledge.
%     - `precondition_fails(do(Agent, Action), Goal)`
%     - `no_action(do(Agent, Action))`: no action/4 matches.
%     - `unbound(Name)`: nothing gives the next step's variable Name a value.

why_not(Module:Frame, Prefix, Reason) :-
    prefix_position(Module, Prefix, Position),
    new_judge(Module, log, Judge),
    opening(Module, Start),
    foldl(judged(Judge), Prefix, Start-[], Sound-Breaches),
    frame_entry(Module, _, Frame, _),
    frame_cursors(Module, Position, Frame, Cursors),
    (   Cursors == []
    ->  mismatch(Module, Frame, Prefix, Reason)
    ;   \+ memberchk(at(Frame, _, _), Sound),
        ( member(Frame-Goal, Breaches) ; Breaches = [_-Goal|_] )
    ->  Reason = guard_fails(Goal)
    ;   maplist(speaker_obstacle(Module), Cursors, [Reason|_])
    ).

%   Breaches has `Frame-Goal` for each guard that a step has broken, latest first.

judged(Judge, Step, Position0-Earlier, Position-Breaches) :-
    findall(Frame-Goal,
            ( member(Cursor, Position0),
              broken_guard(Judge, Cursor, Step, breach(Frame, _-Goal, _, _))
            ),
            Breaches, Earlier),
    ( placed(Judge, Position0, Step, Moved) -> Position = Moved ; Position = [] ).

speaker_obstacle(Module, Cursor, Reason) :-
    cursor_speaker(Module, Cursor, Self),
    obstacle(Module, Self, Cursor, Reason).

%!  mismatch(+Module, +Frame, +Prefix:list, -Reason) is semidet.
%
%   Reason says where the patterns of Frame part from Prefix.

mismatch(Module, Frame, Prefix, Reason) :-
    once(frame_entry(Module, Entry, Frame, Variables)),
    frame_steps(Module, Frame, Variables, Steps),
    (   Entry = after(Situation)
    ->  Reason = not_in_situation(Situation)
    ;   copy_term(Steps, Written),
        first_mismatch(Steps, Written, Prefix, 1, Reason)
    ).

first_mismatch([], [], [Found|_], N, mismatch(N, end, Found)).
first_mismatch([Expected|Steps], [General|Written], [Found|Prefix], N, Reason) :-
    (   matches(General, Expected, Found)
    ->  Next is N + 1,
        first_mismatch(Steps, Written, Prefix, Next, Reason)
    ;   Reason = mismatch(N, Expected, Found)
    ).

%!  obstacle(+Module, +Self, +Cursor, -Reason) is semidet.
%
%   Reason is the first thing in the knowledge of Self that stops the frame at Cursor.

obstacle(Module, Self, Cursor, Reason) :-
    Cursor = at(Frame, _, _),
    in_frame(Frame, findall(Found, once(obstacle_(Module, Self, Cursor, Found)), [Reason])).

obstacle_(Module, Self, Cursor, Reason) :-
    Cursor = at(Frame, _, Variables),
    frame_substitution(Module, Frame, Variables, Substitution),
    frame_postfix(Module, Cursor, Items),
    present(Now),
    Walk = walk(Module, Self, Substitution, Now),
    (   \+ call(Walk, Items, _)
    ->  first_failure(Items, Walk, Item, Outlook),
        failure(Item, Module, Substitution, Outlook, Reason)
    ;   frame_next(Module, Cursor, _, step(Step), _),
        step_sender(Step, Sender),
        Sender == Self,
        step_content(Step, Content),
        \+ ( call(Walk, Items, _), ground(Content) ),
        call(Walk, Items, _),
        term_variables(Content, Unbound),
        member(Name=Value, Substitution),
        term_variables(Value, [Variable|_]),
        variable_in(Unbound, Variable),
        Reason = unbound(Name)
    ).

walk(Module, Self, Open, Now, Items, Outlook) :-
    possible(Items, Module, Self, Open, Now, Outlooks),
    last(Outlooks, Outlook).

%   first_failure(+Parts, :Run, -Part, -Outlook): Run succeeds on all that is before Part, leaving
%   Outlook, and fails once Part is added.

first_failure(Parts, Run, Part, Outlook) :-
    append(Before, [Part|_], Parts),
    append(Before, [Part], Through),
    \+ call(Run, Through, _),
    !,
    call(Run, Before, Outlook).

failure(guard(Goals), _, _, _, guard_fails(Goal)) :-
    comma_list(Goal, Goals).
failure(private(_, Goals), _, _, _, guard_fails(Goal)) :-
    comma_list(Goal, Goals).
failure(do(Agent, Action), Module, Open, Outlook, Reason) :-
    (   Module:action(Agent, Action, Preconditions, _)
    ->  (   first_failure(Preconditions, preconditions(Module, Open, Outlook), Goal, _)
        ->  true
        ;   Goal = can(Agent, Action)   % Possible in itself, but not with a guard that waited.
        ),
        Reason = precondition_fails(do(Agent, Action), Goal)
    ;   Reason = no_action(do(Agent, Action))
    ).

preconditions(Module, Open, Outlook0, Goals, Outlook) :-
    satisfy(Goals, Module, Open, Outlook0, Outlook).
