:- module(inffra_content,
          [ content_error/4             % +Module, +Frames, -Source, -Fault
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(nb_set)).
:- use_module(library(occurs)).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(library(terms), [mapargs/3]).
:- use_module('../../cases/cases').
:- use_module('../../language/calls').
:- use_module('../../language/declarations').
:- use_module('../../language/purity').
:- use_module(sources).

/** <module> Programs that could run a peer's content

This is a taint analysis.  Each goal that inffra calls is followed through the rules with a mark on
every variable that a peer could fill, and nothing is really run.  A mark is an attribute:

  - `content`: the value may come from a peer.  Whatever it is unified with is marked too.
  - `fixed(Fact)`: the value comes from ground facts of the program's.

Only goals that lead to a _sink_, such as call/1 on a variable, are followed.  Most programs have none.
*/

%!  content_error(+Module, +Frames:list, -Source, -Fault) is nondet.
%
%   Fault is `calls_content(Goal)`, where Goal could run what a peer has said.

content_error(Module, Frames, Source, calls_content(Goal)) :-
    (   program_goal(Module, Program),
        leads_to_sink(Module, Program),
        entry(Module, Frames, Source, Inputs, Goal)
    ;   case_entry(Module, Source, Inputs, Goal)
    ),
    leads_to_sink(Module, Goal),
    runs_content(Module, Inputs, Goal).

leads_to_sink(Module, Goal) :-
    \+ \+ ( reached(Module, Goal, _:Called), sink(Called, Code), \+ ground(Code) ).

%   sink(@Goal, -Code): Goal runs Code, now or later.

sink(Goal, Goal) :-
    ( var(Goal) ; Goal = [_|_] ),
    !.
sink(Goal, Code) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [First|Others]),
    (   memberchk(Name, [assert, asserta, assertz])
    ->  strip_module(First, _, Clause),
        ( var(Clause) -> Code = Clause ; Clause = (_ :- Code) )
    ;   Name == format
    ->  ( Others = [Code, _] -> true ; Code = First )
    ;   memberchk(Name, [consult, ensure_loaded, load_files, process_create, shell, use_module]),
        Code = First
    ).

%   entry(+Module, +Frames, -Source, -Inputs, -Goal): inffra calls Goal with a peer's values in Inputs.

entry(_, Frames, Source, Entry-Others, Goal) :-
    member(written(_, Entry, Trajectory, Source), Frames),
    ( select({Goal}, Trajectory, Others) ; select(private(Goal), Trajectory, Others) ).
entry(Module, _, source(action(Action), [], Place), Agent-Action, Goal) :-
    written_clause(Module, action(Agent, Action, Preconditions, _), Body, Place),
    ( var(Preconditions) -> Goals = [maplist(call, Preconditions)] ; Goals = Preconditions ),
    is_list(Goals),
    exclude(==(true), [Body|Goals], Parts),
    Parts \== [],
    comma_list(Goal, Parts).
entry(Module, _, source(file, [], Place), Head, Body) :-
    member(Head, [utility(_, _, _), abstraction(_, _, _), feature(_, _, _, _), similar(_, _, _)]),
    written_clause(Module, Head, Body, Place).

case_entry(Module, source(case(Frame), [], Place), Substitution, Goal) :-
    written_fact(Module, case(Frame, _, Conditions, _), Place),
    is_list(Conditions),
    member(Condition, Conditions),
    findall(Name=_, sub_term(var(Name), Condition), Substitution),
    condition_goal(Substitution, Condition, Goal).

runs_content(Module, Inputs, Goal) :-
    empty_nb_set(Seen),
    catch(( taint(Inputs), follow(Goal, at(Module, Module, Seen)), fail ), runs_content, true).

		 /*******************************
		 *             MARKS            *
		 *******************************/

taint(Term) :-
    mark(content, Term).

mark(Mark, Term) :-
    term_variables(Term, Variables),
    maplist(put_mark(Mark), Variables).

put_mark(Mark, Variable) :-
    (   Mark == content,
        get_attr(Variable, inffra_content, fixed(_))
    ->  true
    ;   put_attr(Variable, inffra_content, Mark)
    ).

attr_unify_hook(Mark, Value) :-
    mark(Mark, Value).

is_tainted(Term) :-
    term_variables(Term, Variables),
    member(Variable, Variables),
    get_attr(Variable, inffra_content, content),
    !.

		 /*******************************
		 *       FOLLOWING A GOAL       *
		 *******************************/

%   follow(@Goal, +At) has a solution for each way through Goal, with the marks that it would leave.
%   At is `at(Program, Context, Seen)`: the agent's module, the goal's, and the calls so far.

follow(Goal, _) :-
    sink(Goal, Code),
    is_tainted(Code),
    throw(runs_content).
follow(Goal, At) :-
    (   var(Goal)
    ->  follow_closure(Goal, [], At)
    ;   follow_(Goal, At)
    ).

follow_(Context:Goal, at(Program, Module, Seen)) :-
    !,
    ( atom(Context) -> Inner = Context ; Inner = Module ),
    follow(Goal, at(Program, Inner, Seen)).
follow_((First, Second), At) :-
    !,
    follow(First, At),
    follow(Second, At).
follow_((If -> Then), At) :-
    !,
    follow((If, Then), At).
follow_((Either ; Or), At) :-
    !,
    empty_nb_set(Ways),
    ( follow(Either, At) ; follow(Or, At) ),
    is_new(Either-Or, Ways).
follow_(\+ Goal, At) :-
    !,
    forall(follow(Goal, At), true).
follow_(Goal, At) :-
    means(Goal, Plain),
    !,
    follow(Plain, At).
follow_(One = Other, _) :-
    !,
    ( ( number(One) ; number(Other) ) -> true ; unify_with_occurs_check(One, Other) ).
follow_(Goal, At) :-
    needs_value(Goal, Value),
    get_attr(Value, inffra_content, fixed(Fact)),
    !,
    clause(Fact, _),
    follow(Goal, At).
follow_(Goal, _) :-
    memberchk(Goal, [member(Member, List), memberchk(Member, List)]),
    is_list(List),
    !,
    member(Member, List).
follow_(Term =.. [Name|Arguments], _) :-
    atom(Name),
    is_list(Arguments),
    !,
    Term =.. [Name|Arguments].
follow_(functor(Term, Name, Arity), _) :-
    atom(Name),
    integer(Arity),
    !,
    functor(Term, Name, Arity).
follow_(Goal, At) :-
    memberchk(Goal, [catch(_, Later, _), freeze(_, Later), when(_, Later)]),
    \+ ground(Later),
    \+ is_tainted(Later),
    taint(Later),                       % It gets its value only after this goal.
    is_tainted(Later),
    !,
    follow(Goal, At).
follow_(Goal, At) :-
    compound(Goal),
    compound_name_arguments(Goal, call, [Closure|Arguments]),
    !,
    follow_closure(Closure, Arguments, At).
follow_(Goal, At) :-
    At = at(Program, Module, Seen),
    users_predicate(Module, Goal, Home),
    !,
    (   predicate_property(Home:Goal, dynamic),
        is_stored(Program, Goal)
    ->  taint(Goal)
    ;   \+ has_rules(Home, Goal),
        functor(Goal, Name, Arity),
        functor(Head, Name, Arity),
        forall(clause(Home:Head, _), ground(Head))
    ->  mark(fixed(Home:Goal), Goal)
    ;   follow_rule(Goal, at(Program, Home, Seen))
    ).
follow_(Goal, At) :-
    At = at(Program, Module, _),
    ( bagof(Each, inner_goal(Module, Goal, Each), Inners) -> true ; Inners = [] ),
    forall(follow_inner(Inners, Goal, At), true),
    ( reads_content(Program, Module:Goal) -> taint(Goal) ; spread(Goal) ).

follow_closure(Closure, Arguments, At) :-
    (   nonvar(Closure)
    ->  extended(Closure, Arguments, Goal),
        follow(Goal, At)
    ;   is_tainted(Closure)
    ->  throw(runs_content)
    ;   get_attr(Closure, inffra_content, fixed(Fact))
    ->  clause(Fact, _),
        follow_closure(Closure, Arguments, At)
    ;   At = at(Program, _, _),         % Any term in the program's facts might get here.
        forall(( is_tainted(Arguments), mentioned(Program, Closure) ),
               forall(follow_closure(Closure, Arguments, At), true)),
        spread(Arguments)
    ).

mentioned(Module, Term) :-
    own_predicate(Module, Fact),
    \+ ( functor(Fact, Name, Arity), language(Name, Arity) ),
    clause(Module:Fact, true),
    compound(Fact),
    arg(_, Fact, Argument),
    sub_term(Term, Argument),
    callable(Term),
    Term \= [_|_].

means(once(Goal),          Goal).
means(ignore(Goal),        (Goal ; true)).
means(One == Other,        One = Other).
means(maplist(_, List),    true) :- List == [].
means(maplist(Goal, List), (call(Goal, First), maplist(Goal, Rest))) :-
    is_list(List),
    List = [First|Rest].

needs_value(member(_, List),      List).
needs_value(memberchk(_, List),   List).
needs_value(_ =.. [Name|_],       Name).
needs_value(format(_, Format, _), Format).
needs_value(format(Format, _),    Format).

%   A meta-predicate may pass any of its other arguments to the goal that it calls.

follow_inner(Inners, Goal, At) :-
    term_variables(Goal, Own),
    term_variables(Own-Inners, All),
    append(Own, Added, All),
    ( is_tainted(Goal) -> taint(Added) ; true ),
    maplist(follow_if_possible(At), Inners).

follow_if_possible(At, Goal) :-
    ( follow(Goal, At) *-> true ; true ).

%   Each call is followed once.  Its deepest parts are merged, so that a recursion comes to an end.

follow_rule(Goal, At) :-
    At = at(Program, Home, Seen),
    size_nb_set(Seen, Calls),
    ( Calls < 100 -> General = Goal ; shallow(3, Goal, General) ),
    (   is_new(Home:General, Seen)
    ->  rule_body(Home, General, Body),
        follow(Body, At),
        ignore(unify_with_occurs_check(General, Goal))
    ;   reads_content(Program, Home:Goal)
    ->  taint(Goal)
    ;   spread(Goal)
    ).

is_new(Term, Set) :-
    copy_term(Term, Plain, Marks),
    maplist(mark_name, Marks, Names),
    add_nb_set(Plain-Names, Set, true).

mark_name(put_attr(Variable, _, Mark), Variable-Name) :-
    functor(Mark, Name, _).

shallow(Depth, Term, General) :-
    (   \+ compound(Term)
    ->  General = Term
    ;   Depth > 0
    ->  Below is Depth - 1,
        mapargs(shallow(Below), Term, General)
    ;   is_tainted(Term)
    ->  taint(General)
    ;   true
    ).

spread(Term) :-
    ( is_tainted(Term) -> taint(Term) ; true ).

%   What an impure goal reads may have been put there by any other.

reads_content(Program, Goal) :-
    \+ \+ ( reached(Program, Goal, Context:Called),
            nonvar(Called),
            (   predicate_property(Context:Called, dynamic)
            ->  is_stored(Program, Called)
            ;   \+ pure_call(Program, Context:Called)
            )
          ).
