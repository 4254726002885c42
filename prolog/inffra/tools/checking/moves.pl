:- module(inffra_move_warnings,
          [ move_warning/3              % +Module, -Source, -Fault
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module('../../language/calls').
:- use_module('../../language/frames').
:- use_module('../../language/objects').
:- use_module('../graph').
:- use_module('../../language/steps').
:- use_module(sources).

/** <module> Moves that a party cannot make, or has to

Both questions concern all the frames that share a prefix, so they are put to the conversation
graph.  No goal is run: the answers hold whatever an agent knows.
*/

%!  move_warning(+Module, -Source, -Fault) is nondet.
%
%   No frame lets the sender of a step make it ground, or lets its receiver refuse it.

move_warning(Module, Source, Fault) :-
    conversation_graph(Module, Graph),
    graph_tree(Graph, _, tree(_, Entry, _, Top)),
    branch_among(Top, Top, Branch, Siblings),
    Branch = step(Step, _, [way(at(_, Done, _), _, Source)|_], _),
    (   Entry-Done == opens-0
    ->  Opens = true
    ;   Opens = false
    ),
    (   never_ground(Module, Branch, Siblings, Variable),
        Fault = never_ground(Variable, Step, Opens)
    ;   step_parties(Step, [Sender, Receiver]),
        Sender \== Receiver,
        ( Opens == true -> true ; proposes(Module, Branch), \+ is_passed_on(Branch) ),
        include(is_alike(Step), Siblings, Alike),
        cannot_refuse(Graph, Alike),
        Fault = no_refusal(Sender, Receiver, Step)
    ).

%   Siblings are the branches that could follow the same conversation as Branch.  One frame's pattern
%   may be more general than another's, so they need not have the same parent.

branch_among(Branches, Cousins, Branch, Siblings) :-
    member(Child, Branches),
    (   Branch-Siblings = Child-Cousins
    ;   Child = step(Step, _, _, Below),
        include(is_alike(Step), Cousins, Alike),
        maplist(arg(4), Alike, Broods),
        append(Broods, Later),
        branch_among(Below, Later, Branch, Siblings)
    ).

is_passed_on(step(Step, _, _, Branches)) :-
    step_sender(Step, Sender),
    forall(member(Branch, Branches),
           ( Branch = step(Next, _, _, _), step_parties(Next, [_,To]), To \== Sender,
             step_receiver(Step, Receiver), To \== Receiver )).

is_alike(Step, step(Other, _, _, _)) :-
    \+ \+ ( matches(Other, Step) ; matches(Step, Other) ).

%   chosen(+Branch, -Variable): the step's sender has to choose a value for Variable.

chosen(step(Step, Fresh, _, _), Variable) :-
    step_parties(Step, Parties),
    order_key(Step, Ordered),
    term_variables(Ordered, Variables),
    member(Variable, Variables),
    variable_in(Fresh, Variable),
    \+ variable_in(Parties, Variable).

		 /*******************************
		 *           GROUNDING          *
		 *******************************/

never_ground(Module, Branch, Siblings, Variable) :-
    Branch = step(Step, _, [Way|_], _),
    once(unbound(Module, Branch, Way, Variable)),
    \+ ( member(Sibling, Siblings),
         Sibling = step(Other, _, Ways, _),
         \+ \+ matches(Step, Other),
         member(Another, Ways),
         \+ unbound(Module, Sibling, Another, _)
       ).

unbound(Module, Branch, way(at(Frame, _, Variables), _, _), Variable) :-
    chosen(Branch, Variable),
    arg(1, Branch, Step),
    step_sender(Step, Sender),
    frame_postfix(Module, at(Frame, 0, Variables), Items),
    \+ ( member(Item, Items), binds(Item, Module, Sender, Variable) ).

binds(say(Message), _, _, Variable) :-
    step_parties(Message, Parties),
    variable_in(Parties, Variable).
binds(guard(Goals), _, _, Variable) :-
    goals_bind(Goals, Variable).
binds(private(Checker, Goals), _, Sender, Variable) :-
    Checker == Sender,
    goals_bind(Goals, Variable).
binds(do(Agent, Action), Module, _, Variable) :-
    rule_body(Module, action(Agent, Action, Preconditions, _), Body),
    term_variables(Variable, Open),
    forall(member(Part, Open), ( Part == Agent ; goals_bind([Body|Preconditions], Part) )).

goals_bind(Goals, Variable) :-
    is_list(Goals),
    member(Goal, Goals),
    \+ only_tests(Goal),
    mentions(Goal, Variable).

only_tests(Goal) :-
    callable(Goal),
    functor(Goal, Name, _),
    memberchk(Name, [ \+, not, \=, \==, ==, <, >, =<, >=, =:=, =\=, @<, @>, @=<, @>=,
                      atom, atomic, compound, float, ground, integer, is_list, nonvar, number
                    ]).

mentions(Term, Variable) :-
    term_variables(Term, Variables),
    variable_in(Variables, Variable).

		 /*******************************
		 *           REFUSING           *
		 *******************************/

%   A message proposes something if the rest of a frame depends on what its sender chose.

proposes(Module, Branch) :-
    Branch = step(_, _, Ways, _),
    chosen(Branch, Variable),
    member(Way, Ways),
    after_step(Module, Way, Items),
    mentions(Items, Variable),
    !.

after_step(Module, way(at(Frame, Done, Variables), _, _), Items) :-
    Next is Done + 1,
    frame_postfix(Module, at(Frame, Next, Variables), Items).

%   The receiver of the Alike steps has to answer, and no answer is a refusal: one that says so by its name, or one of
%   several that adds nothing new and need not lead to an action.

cannot_refuse(Graph, Alike) :-
    \+ ( member(step(_, _, _, Branches), Alike), memberchk(leaf(end, _), Branches) ),
    Answer = answer(Graph, Alike),
    \+ \+ call(Answer, _),
    \+ ( call(Answer, step(Step, _, _, _)), says_no(Step) ),
    \+ ( call_nth(call(Answer, _), 2), call(Answer, Branch), commits_to_nothing(Branch) ).

answer(Graph, Alike, Answer) :-
    member(step(Asked, _, _, Branches), Alike),
    step_receiver(Asked, Receiver),
    (   member(Answer, Branches),
        Party = Receiver
    ;   member(leaf(then(Reached), _), Branches),
        copy_term(Receiver-Reached, Party-Situation),
        Graph = graph(Index, _),
        situation_root(Index, Situation, Root),
        graph_tree(Graph, Root, tree(_, after(Pattern), _, Top)),
        matches(Pattern, Situation),
        member(Answer, Top)
    ),
    Answer = step(Step, _, _, _),
    step_sender(Step, Sender),
    Sender == Party.

says_no(Step) :-
    functor(Step, Performative, _),
    member(Word, [refuse, reject, decline, deny, cancel, stop]),
    sub_atom_icasechk(Performative, _, Word).

commits_to_nothing(Branch) :-
    \+ chosen(Branch, _),
    without_action(Branch).

without_action(leaf(_, _)).
without_action(step(Step, _, _, Branches)) :-
    Step \= do(_, _),
    member(Branch, Branches),
    without_action(Branch).
