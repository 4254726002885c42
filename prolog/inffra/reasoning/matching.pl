:- module(inffra_matching,
          [ frame_match/4,              % :Frame, +Prefix, -Fixed, -Postfix
            opening/2,                  % +Module, -Position
            follow/4,                   % +Module, +Position0, +Step, -Position
            follow/5,                   % +Module, +Judge, +Position0, +Step, -Position
            prefix_position/3,          % +Module, +Prefix, -Position
            frame_cursors/4,            % +Module, +Position, +Frame, -Cursors
            complete/2,                 % +Module, +Position
            seated/4                    % +Module, +One, +Other, ?Cursor
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module('../language/frames').
:- use_module(knowledge).
:- use_module('../language/said').
:- use_module('../language/steps').
:- use_module('../io/terms').
:- set_prolog_flag(optimise, true).

/** <module> Matching a conversation against the frames

A _position_ is the list of cursors (see frames.pl) that fit a conversation so far.  It is all
that the next step needs, so a step costs the same however long the conversation has run.  A
cursor that reaches a `then` stays in the position for that one step, beside a fresh cursor for
each frame that takes up the situation.
*/

:- meta_predicate frame_match(:, +, -, -).

%!  frame_match(:Frame, +Prefix:list, -Fixed:list, -Postfix:list) is nondet.
%
%   Frame fits the steps in Prefix.  Fixed is the substitution that Prefix fixes, the paper's
%   theta_f(F,w), and Postfix is what is left of the trajectory under it, post(T,w).
%
%       ?- frame_match(refuse, [request(ann,bob,lunch)], Fixed, Postfix).
%       Fixed = ['A'=ann, 'B'=bob, 'X'=lunch],
%       Postfix = [reject(bob,ann,lunch)].

frame_match(Module:Frame, Prefix, Fixed, Postfix) :-
    prefix_position(Module, Prefix, Position),
    frame_entry(Module, _, Frame, _),
    frame_cursors(Module, Position, Frame, Cursors),
    member(at(Frame, Done, Variables), Cursors),
    frame_substitution(Module, Frame, Variables, Substitution),
    exclude(is_open, Substitution, Fixed),
    frame_postfix(Module, at(Frame, Done, Variables), Items),
    maplist(item_element, Items, Postfix).

is_open(_=Value) :-
    var(Value).

%!  opening(+Module, -Position:list) is det.
%
%   Position is where every conversation starts.

opening(Module, Position) :-
    findall(Cursor, frame_start(Module, opens, Cursor), Position).

%!  follow(+Module, +Position0:list, +Step, -Position:list) is det.
%!  follow(+Module, +Judge, +Position0:list, +Step, -Position:list) is det.
%
%   Position holds the cursors of Position0 that fit Step, moved past it.  Judge says what
%   becomes of the guards that are passed:
%
%     - `patterns`, the default, ignores them.
%     - `hindsight` asks them only for the values that they carry forward.
%     - `agent(Self, Effects)` also drops a cursor whose public guard fails or raises, in the
%       knowledge that Effects (latest first) would leave.

follow(Module, Position0, Step, Position) :-
    follow(Module, patterns, Position0, Step, Position).

follow(Module, Judge, Position0, Step, Position) :-
    findall(Cursor-Next, moved(Module, Judge, Position0, Step, Cursor, Next), Pairs),
    cursors_situations(Pairs, Position, Entered, Reached),
    (   Reached == []
    ->  Entered = []
    ;   distinct_variants(Reached, Situations),
        findall(Start,
                ( member(Situation, Situations), frame_start(Module, after(Situation), Start) ),
                Entered)
    ).

moved(Module, Judge, Position, Step, Cursor, Next) :-
    member(at(Frame, Done0, Variables), Position),
    frame_next(Module, at(Frame, Done0, Variables), Guards, step(Step), Carried),
    passes(Guards, Judge, Module, Frame, Variables, Carried),
    frame_advance(Module, at(Frame, Done0, Variables), Cursor),
    frame_next(Module, Cursor, Last, Next, Handed),
    (   Last \== [],
        Next = then(_)
    ->  after_step(Judge, Module, Step, Later),
        passes(Last, Later, Module, Frame, Variables, Handed)
    ;   true
    ).

%   A guard on a `then` comes after the step, whose effects an agent has yet to apply.

after_step(agent(Self, Earlier), Module, do(Agent, Action), agent(Self, Effects)) :-
    !,
    supposing(Module, Earlier, action_effects(Module, Agent, Action, Latest)),
    append(Latest, Earlier, Effects).
after_step(Judge, _, _, Judge).

cursors_situations([], Tail, Tail, []).
cursors_situations([Cursor-Next|Pairs], [Cursor|Cursors], Tail, Situations0) :-
    (   Next = then(Situation)
    ->  Situations0 = [Situation|Situations]
    ;   Situations0 = Situations
    ),
    cursors_situations(Pairs, Cursors, Tail, Situations).

passes([], _, _, _, _, _) :-
    !.
passes(_, patterns, _, _, _, _) :-
    !.
passes(Guards, agent(Self, Effects), Module, Frame, Variables, Carried) :-
    Effects \== [],
    !,
    supposing(Module, Effects, passes(Guards, agent(Self, []), Module, Frame, Variables, Carried)).
passes(Guards, Judge, Module, Frame, Variables, Carried) :-
    once(frame_substitution(Module, Frame, Variables, Open)),
    ( Judge = agent(_, _) -> guard_goals(Guards, _NoSender, Public) ; Public = [] ),
    (   Carried == []
    ->  \+ \+ in_frame(Frame, tolerates(Module, Open, Public))
    ;   judge_self(Judge, Guards, Self),
        guard_goals(Guards, Self, Goals),
        in_frame(Frame, carried_values(Carried, tolerates(Module, Open, Goals), Values)),
        (   Values == none
        ->  Goals \== Public,
            \+ \+ in_frame(Frame, tolerates(Module, Open, Public))
        ;   ignore(Values = one(Carried))
        )
    ).

%   Values is `none`, `one(Value)` or `many`, by what the solutions of Goal make of Carried.

carried_values(Carried, Goal, Values) :-
    Found = found(none),
    (   \+ ( call(Goal),
             (   Found = found(one(First))
             ->  First \=@= Carried
             ;   nb_setarg(1, Found, one(Carried)),
                 fail
             )
           )
    ->  arg(1, Found, Values)
    ;   Values = many
    ).

%   In hindsight, the knowledge is taken to be that of the step's sender.

judge_self(agent(Self, _), _, Self).
judge_self(hindsight, Guards, Self) :-
    ignore(memberchk(private(Self, _), Guards)).

guard_goals([], _, []).
guard_goals([Guard|Guards], Self, Goals) :-
    (   ( Guard = guard(Own) ; Guard = private(Sender, Own), Sender == Self )
    ->  append(Own, Rest, Goals)
    ;   Goals = Rest
    ),
    guard_goals(Guards, Self, Rest).

%!  prefix_position(+Module, +Prefix:list, -Position:list) is det.

prefix_position(Module, Prefix, Position) :-
    must_be(list(compound), Prefix),
    compile_frames(Module),
    opening(Module, Start),
    foldl(recall(Module), Prefix, Start, Position),
    having_said(Prefix).

recall(Module, Step, Position0, Position) :-
    follow(Module, hindsight, Position0, Step, Position).

%!  frame_cursors(+Module, +Position:list, +Frame, -Cursors:list) is det.
%
%   Cursors are those of Frame.  Where a frame has just led back to itself, the new round counts.
%   Within an any_order, the first lane that may move stands for all.

frame_cursors(Module, Position, Frame, Cursors) :-
    include(cursor_of(Frame), Position, All),
    (   include(has_step(Module), All, Going),
        Going = [First|_]
    ->  (   has_trait(Module, any_order)
        ->  include(same_place(First), Going, Cursors)
        ;   Cursors = Going
        )
    ;   Cursors = All
    ).

cursor_of(Frame, at(Frame, _, _)).

same_place(at(_, One, _), at(_, Other, _)) :-
    ( One == Other -> true ; steps_done(One, Count), \+ steps_done(Other, Count) ).

has_step(Module, Cursor) :-
    frame_next(Module, Cursor, _, step(_), _).

%!  complete(+Module, +Position:list) is semidet.
%
%   A frame without `then` has run to its end, so the conversation may end here.

complete(Module, Position) :-
    member(Cursor, Position),
    frame_next(Module, Cursor, _, end, _),
    !.

%!  seated(+Module, +One, +Other, ?Cursor) is nondet.
%
%   Bind the parties of Cursor's frame, so that each step goes between One and Other.

seated(Module, One, Other, at(Frame, _, Variables)) :-
    frame_parties(Module, Frame, Variables, Parties),
    ( prefix(Parties, [One, Other]) ; prefix(Parties, [Other, One]) ).
