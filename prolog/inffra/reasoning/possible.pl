:- module(inffra_possible,
          [ theta_poss/3,               % :Frame, +Prefix, -Substitutions
            possible/6,                 % +Items, +Module, +Self, +Open, +Outlook, -Outlooks
            position_members/4,         % +Module, +Position, +Frame, -Members
            cursor_speaker/3,           % +Module, +Cursor, -Self
            undecided/2                 % +Item0, -Item
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/calls').
:- use_module('../language/frames').
:- use_module('../language/objects').
:- use_module(knowledge).
:- use_module(matching).
:- use_module(roles).
:- use_module('../language/steps').
:- use_module('../io/terms').

/** <module> The substitutions under which a frame can still be enacted
*/

:- meta_predicate theta_poss(:, +, -).

%!  theta_poss(:Frame, +Prefix:list, -Substitutions:list) is nondet.
%
%   Substitutions is the paper's Theta_poss(F,w,KB), as an ordered set: the ways to go on from
%   Prefix so that each guard holds and each action is executable, in the knowledge that the
%   earlier steps would leave.  There is one answer a frame, with `[]` where it is not possible.
%
%   The knowledge is taken to be that of whoever moves next, so only that party's private guards
%   are checked.  A variable that nothing bounds stays unbound.
%
%       ?- theta_poss(comply, [request(ann,bob,give(bike,ann))], Substitutions).
%       Substitutions = [['A'=ann, 'B'=bob, 'X'=give(bike,ann)]].

theta_poss(Module:Frame, Prefix, Substitutions) :-
    prefix_position(Module, Prefix, Position),
    frame_entry(Module, _, Frame, _),
    position_members(Module, Position, Frame, Substitutions).

%!  position_members(+Module, +Position:list, +Frame, -Substitutions:list) is det.

position_members(Module, Position, Frame, Substitutions) :-
    frame_cursors(Module, Position, Frame, Cursors),
    in_frame(Frame, findall(Substitution,
                            ( member(Cursor, Cursors),
                              cursor_member(Module, Cursor, Substitution)
                            ),
                            Found)),
    distinct_variants(Found, Substitutions).

cursor_member(Module, Cursor, Substitution) :-
    Cursor = at(Frame, _, Variables),
    frame_substitution(Module, Frame, Variables, Substitution),
    frame_postfix(Module, Cursor, Items),
    cursor_speaker(Module, Cursor, Self),
    present(Now),
    possible(Items, Module, Self, Substitution, Now, _).

%!  cursor_speaker(+Module, +Cursor, -Self) is det.
%
%   Self sends the next step, if there is one.

cursor_speaker(Module, Cursor, Self) :-
    (   frame_next(Module, Cursor, _, step(Step), _)
    ->  step_sender(Step, Self)
    ;   true
    ).

%!  possible(+Items:list, +Module, +Self, +Open, +Outlook, -Outlooks:list) is nondet.
%
%   Items can be enacted from Outlook, as far as Self can tell.  Outlooks holds the outlook
%   before each step, and last the one after them all.  Goals may wait for the variables of Open;
%   if a later item binds one, the walk is taken again.

possible(Items, Module, Self, Open, Outlook, Outlooks) :-
    term_variables(Open, Unbound),
    ( has_trait(Module, roles) -> own_part(Items, Self, Part) ; Part = Items ),
    walk(Part, view(Module, Self, Unbound), Outlook, Last, Found),
    (   outlook_waits(Last),
        member(Variable, Unbound),
        nonvar(Variable)
    ->  possible(Items, Module, Self, Unbound, Outlook, Outlooks)
    ;   Outlooks = Found
    ).

%   A guard on a message is for its sender and its receiver.

own_part([], _, []).
own_part([Item|Items], Self, Part) :-
    (   Item = guard(_),
        items_steps(Items, [Step|_]),
        \+ sees(Self, Step)
    ->  Part = Rest
    ;   Part = [Item|Rest]
    ),
    own_part(Items, Self, Rest).

walk([], _, Outlook, Outlook, [Outlook]).
walk([Step, gather(_)|Items0], View, Outlook0, Outlook, Outlooks) :-
    items_steps([Step], [_]),
    !,
    maplist(undecided, Items0, Items),
    walk([Step|Items], View, Outlook0, Outlook, Outlooks).
walk([Item|Items], View, Outlook0, Outlook, Outlooks0) :-
    item(Item, View, Outlook0, Outlook1, Outlooks0, Outlooks),
    walk(Items, View, Outlook1, Outlook, Outlooks).

item(say(Message), View, Outlook0, Outlook, [Outlook0|Outlooks], Outlooks) :-
    said(Message, View, Outlook0, Outlook).
item(do(Agent, Action), View, Outlook0, Outlook, [Outlook0|Outlooks], Outlooks) :-
    View = view(Module, Self, Open),
    (   has_trait(Module, objects),
        Agent \== Self,                 % It may add the fields that its action needs.
        \+ rule_body(Module, action(Agent, Action, _, _), _)
    ->  opened(Action, Action, Done)
    ;   Done = Action
    ),
    execute(Agent, Done, Module, Open, Outlook0, Outlook1),
    said(do(Agent, Action), View, Outlook1, Outlook).
item(guard(Goals), view(Module, _, Open), Outlook0, Outlook, Outlooks, Outlooks) :-
    satisfy(Goals, Module, Open, Outlook0, Outlook).
item(private(Sender, Goals), view(Module, Self, Open), Outlook0, Outlook, Outlooks, Outlooks) :-
    (   Sender == Self
    ->  satisfy(Goals, Module, Open, Outlook0, Outlook)
    ;   Outlook = Outlook0
    ).
item(gather(_), _, Outlook, Outlook, Outlooks, Outlooks).
item(undecided(Guard), View, Outlook0, Outlook, Outlooks, Outlooks) :-
    ( item(Guard, View, Outlook0, Outlook, _, _) *-> true ; Outlook = Outlook0 ).
item(then(_), _, Outlook, Outlook, Outlooks, Outlooks).

said(Step, view(_, Self, _), Outlook0, Outlook) :-
    (   ground(Step)
    ->  Outlook = Outlook0
    ;   step_sender(Step, Sender),
        ( Sender == Self -> Owner = own ; Owner = theirs ),
        outlook_said(Owner, Step, Outlook0, Outlook)
    ).

%!  undecided(+Item0, -Item) is det.
%
%   A guard past a `gather` that is still ahead counts as possible, even if it fails now.

undecided(Item0, Item) :-
    ( memberchk(Item0, [guard(_), private(_, _)]) -> Item = undecided(Item0) ; Item = Item0 ).
