:- module(inffra_calls,
          [ rule_body/3,                % +Module, +Head, -Body
            rule_body/4,                % +Module, +Head, -Body, -Reference
            has_rules/2,                % +Module, +Head
            inner_goal/3,               % +Module, +Goal, -Inner
            extended/3,                 % @Closure, +Arguments, -Goal
            subgoal/3,                  % +Module, @Goal, -Called
            reached/3,                  % +Module, @Goal, -Called
            users_predicate/3,          % +Module, @Goal, -Home
            program_goal/2,             % +Module, -Goal
            is_stored/2                 % +Module, +Fact
          ]).
:- use_module(library(lists)).
:- use_module(library(nb_set)).
:- use_module(library(prolog_code), [semicolon_list/2]).
:- use_module(declarations).
:- use_module(heads).

/** <module> The call graph of a program

What a goal may call is found without running it: through control constructs, the arguments of
meta-predicates, lambdas, grammar bodies and the user's own rules.  Whatever needs to know what a
goal does asks here: the cache (purity.pl), tabling (tables.pl), waiting for open variables
(reasoning/solving.pl) and the checker.

A goal that is found has the form `Module:Goal`, where Goal is a variable if it is only put together
as the program runs.
*/

%!  rule_body(+Module, +Head, -Body) is nondet.
%!  rule_body(+Module, +Head, -Body, -Reference) is nondet.
%
%   As clause/2.  Since 9.3.22, that gives the body of a multifile predicate as `Module:Body`.
%   A clause with objects in its head is given as it was written, and Head matches it.

rule_body(Module, Head, Body) :-
    clause(Module:Head, Written),
    unqualified(Module, Written, Body).

rule_body(Module, Head, Body, Reference) :-
    clause(Module:Head, Written, Reference),
    unqualified(Module, Written, Body).

unqualified(Module, Written, Body) :-
    (   Written = Home:Plain,
        Home == Module
    ->  matched_body(Plain, Body)
    ;   Written = (_:_, _)
    ->  matched_body(Written, Body)
    ;   Body = Written
    ).

%!  has_rules(+Module, +Head) is semidet.

has_rules(Module, Head) :-
    predicate_property(Module:Head, number_of_rules(Rules)),
    Rules > 0.

%!  subgoal(+Module, @Goal, -Called) is nondet.
%
%   Called is Goal, or a goal within its arguments.  Rules are not looked into.

subgoal(Module0, Goal0, Called) :-
    strip_module(Module0:Goal0, Module, Goal),
    (   subsumes_term(_:_, Goal)
    ->  Called = Module:_
    ;   Called = Module:Goal
    ;   inner_goal(Module, Goal, Inner),
        subgoal(Module, Inner, Called)
    ).

%!  inner_goal(+Module, @Goal, -Inner) is nondet.
%
%   Goal calls Inner, which it takes from its own arguments.

inner_goal(Module, Goal, Inner) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, Arguments),
    (   applies(Name, Arguments, Found)
    ->  Inner = Found
    ;   predicate_property(Module:Goal, meta_predicate(Modes)),
        arg(Index, Modes, Mode),
        arg(Index, Goal, Argument),
        argument_goal(Mode, Argument, Inner)
    ).

applies(call, [Closure|Arguments], Goal) :-
    (   var(Closure)
    ->  Goal = Closure
    ;   extended(Closure, Arguments, Goal)
    ).
applies(apply, [Closure, Arguments], Goal) :-
    (   is_list(Arguments)
    ->  extended(Closure, Arguments, Goal)
    ;   Goal = (Closure = Unknown, Unknown)
    ).
applies(>>, [Head, Body|Arguments], (Parameters = Given, Goal)) :-
    ( subsumes_term(_/_, Head) -> Head = _/Parameters ; Parameters = Head ),
    is_list(Parameters),
    same_length(Parameters, Given),
    append(Given, Others, Arguments),
    extended(Body, Others, Goal).
applies(format, Parts, Goal) :-
    append(_, [Format, Arguments], Parts),
    catch(text_to_string(Format, Text), error(_, _), fail),
    sub_string(Text, _, _, _, "~@"),
    Goal = (Arguments = Unknown, Unknown).

argument_goal(Extra, Closure, Goal) :-
    integer(Extra),
    length(Arguments, Extra),
    extended(Closure, Arguments, Goal).
argument_goal(^, Term, Goal) :-
    (   subsumes_term(_^_, Term)
    ->  Term = _^Inner,
        argument_goal(^, Inner, Goal)
    ;   Goal = Term
    ).
argument_goal(//, Body, Goal) :-
    (   var(Body)
    ->  Goal = Body
    ;   catch(dcg_translate_rule((phrase --> Body), (_ :- Goal)), error(_, _), fail)
    ).

%!  extended(@Closure, +Arguments:list, -Goal) is det.
%
%   Goal is Closure with further Arguments.

extended(Closure, Arguments, Goal) :-
    (   var(Closure),
        Arguments \== []
    ->  Goal =.. [call, Closure|Arguments]
    ;   subsumes_term(_:_, Closure)
    ->  Closure = Module:Plain,
        Goal = Module:Inner,
        extended(Plain, Arguments, Inner)
    ;   callable(Closure),
        Arguments \== []
    ->  ( atom(Closure) -> Name-Own = Closure-[] ; compound_name_arguments(Closure, Name, Own) ),
        append(Own, Arguments, All),
        compound_name_arguments(Goal, Name, All)
    ;   Goal = Closure
    ).

%!  reached(+Module, @Goal, -Called) is nondet.
%
%   Called is a subgoal of Goal, or of any rule of the user's that Goal may lead to.

reached(Module, Goal, Called) :-
    empty_nb_set(Seen),
    reached_(Module, Goal, Seen, Called).

reached_(Module0, Goal0, Seen, Called) :-
    subgoal(Module0, Goal0, Module:Goal),
    (   Called = Module:Goal
    ;   users_predicate(Module, Goal, Home)
    ->  has_rules(Home, Goal),
        functor(Goal, Name, Arity),
        add_nb_set(Home:Name/Arity, Seen, true),
        functor(Head, Name, Arity),
        rule_body(Home, Head, Body),
        reached_(Home, Body, Seen, Called)
    ;   subsumes_term(can(_, _), Goal),
        add_nb_set(can, Seen, true),
        ( Body = action(_, _, _, _) ; precondition(Module, Body) ),
        reached_(Module, Body, Seen, Called)
    ).

%!  users_predicate(+Module, @Goal, -Home) is semidet.
%
%   The user's code defines Goal, in the module Home, and no library does.

users_predicate(Module, Goal, Home) :-
    callable(Goal),
    predicate_property(Module:Goal, implementation_module(Home)),
    (   Home == Module,
        \+ module_property(Home, class(library)),
        \+ module_property(Home, class(system))
    ;   module_property(Home, class(user)),
        \+ sub_atom(Home, 0, _, _, inffra)
    ),
    !,
    predicate_property(Home:Goal, defined).

%!  program_goal(+Module, -Goal) is det.
%
%   Goal is the disjunction of all that inffra may call in Module.

program_goal(Module, Goal) :-
    findall(Entry, entry_goal(Module, Entry), Entries),
    semicolon_list(Goal, Entries).

entry_goal(_, Head) :-
    language(Name, Arity),
    functor(Head, Name, Arity).
entry_goal(Module, Goal) :-
    frame_clause(Clause, _, _, Steps),
    Module:Clause,
    is_list(Steps),
    flat_trajectory(Steps, Elements),
    ( member({Goal}, Elements) ; member(private(Goal), Elements) ).
entry_goal(Module, Goal) :-
    precondition(Module, Goal).
entry_goal(Module, Goal) :-
    clause(Module:case(_, _, Conditions, _), _),
    listed(Conditions, Goal).

precondition(Module, Goal) :-
    clause(Module:action(_, _, Preconditions, _), _),
    listed(Preconditions, Goal).

listed(Goals, Goal) :-
    (   is_list(Goals)
    ->  member(Goal, Goals)
    ;   true
    ).

%!  is_stored(+Module, +Fact) is semidet.
%
%   An effect or an assertz/1 may add a fact like Fact, with values that are not known in advance.

is_stored(Module, Fact) :-
    \+ \+ ( added(Module, Added), \+ ground(Added), Added = Fact ).

added(Module, Fact) :-
    clause(Module:action(_, _, _, Effects), _),
    listed(Effects, +Fact).
added(Module, Fact) :-
    program_goal(Module, Program),
    reached(Module, Program, _:Goal),
    nonvar(Goal),
    memberchk(Goal, [assert(Clause), asserta(Clause), assertz(Clause)]),
    strip_module(Clause, _, Fact).
