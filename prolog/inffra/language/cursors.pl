:- module(inffra_cursors,
          [ compile_cursors/5,          % +Module, +Frame, +Variables, +Spoken, +Trajectory
            assert_pattern/4,           % +Module, +Frame, +Fact, +Place
            trajectory_items/2,         % +Trajectory, -Items
            items_steps/2,              % +Items, -Steps
            item_element/2,             % +Item, -Element
            steps_done/2,               % +Done, -Count
            variable_in/2               % +Variables, @Variable
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(declarations).
:- use_module(heads).
:- use_module(objects).
:- use_module(rules).
:- use_module(steps).

/** <module> The places in a frame at which a conversation can stand

The _items_ of a trajectory are its elements with one functor a kind: `say(Message)`,
`do(Agent, Action)` and `then(Situation)`, and before those any _guards_: `guard(Goals)`,
`private(Sender, Goals)` and `gather(Sender)`.

Each place has a name, Done, and one next item.  Done is the number of steps behind it.  Within an
any_order there is a place for each state and each lane that may move next.  Those that the written
order does not pass are called `Count-Lanes`, where Lanes tells them apart.
*/

%!  compile_cursors(+Module, +Frame, +Variables, +Spoken:list, +Trajectory:list) is det.
%
%   Spoken are the variables of the frame's situation and steps.

compile_cursors(Module, Frame, Variables, Spoken, Trajectory) :-
    flat_trajectory(Trajectory, Flat),
    Context = frame(Module, Frame, Variables, Spoken, Flat),
    findall(Done, place(Trajectory, Flat, 0, Done, _, _), [_|Others]),
    forall(member(Done, Others), assertz(Module:'$start'(Frame, Done))),
    forall(place(Trajectory, Flat, 0, Done, Written, Rest),
           compile_place(Context, Done, Written, Rest)).

compile_place(frame(Module, Frame, _, _, _), Done, _, _) :-
    Module:'$postfix'(Frame, Done, _, _),
    !.
compile_place(Context, Done, Written, Rest) :-
    Context = frame(Module, Frame, Variables, Spoken, Flat),
    trajectory_items(Written, Items),
    assertz(Module:'$postfix'(Frame, Done, Variables, Items)),
    leading_guards(Items, Guards, Later),
    term_variables(Guards, Guarded),
    term_variables(Later, Needed),
    include(variable_in(Needed), Guarded, Shared),
    exclude(variable_in(Spoken), Shared, Carried),
    (   Later = [Item|_]
    ->  ( item_step(Item, Step) -> Next = step(Step) ; Next = Item )
    ;   Next = end
    ),
    assert_pattern(Module, Flat, '$next'(Frame, Done, Variables, Guards, Next, Carried), 5),
    (   Next = step(_)
    ->  steps_done(Done, Behind),
        Count is Behind + 1,
        forall(place(Rest, Flat, Count, After, Ahead, Beyond),
               ( assertz(Module:'$after'(Frame, Done, After)),
                 compile_place(Context, After, Ahead, Beyond)
               ))
    ;   true
    ).

%!  assert_pattern(+Module, +Frame, +Fact, +Place:integer) is det.
%
%   Fact has a pattern of Frame at Place.  If Frame has objects, a look-up matches that pattern.

assert_pattern(Module, Frame, Fact, Place) :-
    ( holds_object(Frame) -> matching_clause(Fact, [Place], true, Clause) ; Clause = Fact ),
    assertz(Module:Clause).

%   place(+Trajectory, +Flat, +Count, -Done, -Written, -Rest): after Count steps of the frame Flat,
%   Trajectory is left.  Written is one way to go on, and Rest is left after its first step.

place(Trajectory, Flat, Count, Done, Written, Rest) :-
    first_step(Trajectory, Front, Rest, Lanes),
    flat_trajectory(Rest, Later),
    append(Front, Later, Written),
    (   ( Lanes == [] ; append(_, Suffix, Flat), Suffix == Written )
    ->  Done = Count
    ;   Done = Count-Lanes
    ).

first_step([], [], [], []).
first_step([Element|Elements], Front, Rest, Key) :-
    (   Element = any_order(Lanes)
    ->  (   maplist(==([]), Lanes)
        ->  first_step(Elements, Front, Rest, Key)
        ;   nth1(Index, Lanes, [First|Others], Idle),
            first_step([First|Others], Front, Left, _),
            nth1(Index, Moved, Left, Idle),
            maplist(length, Lanes, Lengths),
            Key = [Index|Lengths],
            Rest = [any_order(Moved)|Elements]
        )
    ;   is_step(Element)
    ->  Front-Rest-Key = [Element]-Elements-[]
    ;   Front = [Element|Later],
        first_step(Elements, Later, Rest, Key)
    ).

%!  steps_done(+Done, -Count:integer) is det.

steps_done(Done, Count) :-
    ( Done = Count0-_ -> Count = Count0 ; Count = Done ).

%!  trajectory_items(+Trajectory:list, -Items:list) is det.
%
%   Trajectory has no any_order.

trajectory_items([], []).
trajectory_items([Element|Rest], [Item|Items]) :-
    element_item(Element, Rest, Item),
    trajectory_items(Rest, Items).

element_item({Goal},            _,    guard(Goals))           :- !, goal_list(Goal, Goals).
element_item(private(Goal),     Rest, private(Sender, Goals)) :- !, goal_list(Goal, Goals),
                                                                 next_sender(Rest, Sender).
element_item(gather,            Rest, gather(Sender))         :- !, next_sender(Rest, Sender).
element_item(then(Situation),   _,    then(Situation))        :- !.
element_item(do(Agent, Action), _,    do(Agent, Action))      :- !.
element_item(Message,           _,    say(Message)).

next_sender(Elements, Sender) :-
    include(is_step, Elements, [Step|_]),
    step_sender(Step, Sender).

%   Each goal of a guard waits for open variables on its own, unless a cut ties them together.
goal_list(Goal, Goals) :-
    (   has_cut(Goal)
    ->  Goals = [call(Goal)]
    ;   comma_list(Goal, Goals)
    ).

%!  item_element(+Item, -Element) is det.

item_element(guard(Goals),      {Goal})        :- comma_list(Goal, Goals).
item_element(private(_, Goals), private(Goal)) :- comma_list(Goal, Goals).
item_element(gather(_),         gather).
item_element(then(Situation),   then(Situation)).
item_element(do(Agent, Action), do(Agent, Action)).
item_element(say(Message),      Message).

leading_guards([Item|Items], [Item|Guards], Rest) :-
    memberchk(Item, [guard(_), private(_, _), gather(_)]),
    !,
    leading_guards(Items, Guards, Rest).
leading_guards(Rest, [], Rest).

%!  items_steps(+Items:list, -Steps:list) is det.

items_steps(Items, Steps) :-
    convlist(item_step, Items, Steps).

item_step(say(Message),      Message).
item_step(do(Agent, Action), do(Agent, Action)).

%!  variable_in(+Variables:list, @Variable) is semidet.

variable_in([First|Variables], Variable) :-
    (   First == Variable
    ->  true
    ;   variable_in(Variables, Variable)
    ).
