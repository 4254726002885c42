:- module(inffra_knowledge,
          [ can/2,                      % :Agent, ?Action
            present/1,                  % -Outlook
            outlook_effects/2,          % +Outlook, -Effects
            outlook_waits/1,            % +Outlook
            satisfy/5,                  % +Goals, +Module, +Open, +Outlook0, -Outlook
            execute/6,                  % ?Agent, ?Action, +Module, +Open, +Outlook0, -Outlook
            tolerates/3,                % +Module, +Open, +Goals
            supposing/3,                % +Module, +Effects, :Goal
            action_effects/4,           % +Module, +Agent, +Action, -Effects
            perform/4,                  % +Module, +Agent, +Action, -Changed
            change/3,                   % +Module, +Effect, -Changed
            changeable/2,               % +Module, ?Head
            step_utility/4              % +Module, +Agent, +Step, -Value
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/frames').
:- use_module('../io/messages').
:- use_module(ranges).
:- set_prolog_flag(optimise, true).

/** <module> An agent's knowledge, real and supposed

Knowledge is the clauses of a module.  Reasoning about steps that are still ahead threads an
_outlook_, `outlook(Effects, Waiting, Unknown)`:

  - Effects are what the actions so far would change, latest first.  They are only ever applied
    inside snapshot/1, so the real knowledge is untouched.
  - Waiting are the goals that were skipped because they need the value of an open variable.
  - Unknown are the facts that those actions would add or remove, if that value were known.
*/

:- meta_predicate
    can(:, ?),
    supposing(+, +, 0).

%!  can(:Agent, ?Action) is nondet.
%
%   The preconditions of Action hold for Agent.  They also enumerate it.

can(Module:Agent, Action) :-
    present(Now),
    Module:action(Agent, Action, Preconditions, _),
    satisfy(Preconditions, Module, Agent-Action, Now, _).

%!  present(-Outlook) is det.
%!  outlook_effects(+Outlook, -Effects:list) is det.
%!  outlook_waits(+Outlook) is semidet.

present(outlook([], [], [])).

outlook_effects(outlook(Effects, _, _), Effects).

outlook_waits(outlook(_, Waiting, Unknown)) :-
    ( Waiting \== [] -> true ; Unknown \== [] ).

%!  satisfy(+Goals:list, +Module, +Open, +Outlook0, -Outlook) is nondet.
%
%   Each of Goals holds in Outlook0, or waits for a variable of the term Open.

satisfy(Goals, Module, Open, outlook(Effects, Waiting0, Unknown),
        outlook(Effects, Waiting, Unknown)) :-
    (   ( Effects == [] ; Goals == [] )
    ->  solve(Goals, Module, Open, Unknown, Waiting0, Waiting)
    ;   supposing(Module, Effects, solve(Goals, Module, Open, Unknown, Waiting0, Waiting))
    ).

solve([], _, _, _, Waiting, Waiting).
solve([Goal|Goals], Module, Open, Unknown, Waiting0, Waiting) :-
    (   (   tested(Goal, Tested),
            \+ ground(Tested),
            shares_variable(Tested, Open-Waiting0)
        ;   Unknown \== [],
            \+ \+ memberchk(Goal, Unknown)
        )
    ->  Waiting1 = [Goal|Waiting0]
    ;   catch(prove(Module, Goal), error(instantiation_error, _), Waiting1 = [Goal|Waiting0]),
        (   var(Waiting1)
        ->  Waiting1 = Waiting0
        ;   true
        )
    ),
    solve(Goals, Module, Open, Unknown, Waiting1, Waiting).

%   tested(+Goal, -Term): while Term is unbound, Goal would go wrong with no instantiation error.

tested(\+ Goal,          Goal).
tested(not(Goal),        Goal).
tested(forall(If, Then), If-Then).
tested(X \= Y,           X-Y).
tested(X \== Y,          X-Y).
tested(X == Y,           X-Y).
tested(X @< Y,           X-Y).
tested(X @> Y,           X-Y).
tested(X @=< Y,          X-Y).
tested(X @>= Y,          X-Y).
tested(memberchk(X, Xs), X-Xs).
tested(member(_, Xs),    Xs) :- var(Xs).
tested(sum_list(Xs, _),  Xs).
tested(max_list(Xs, _),  Xs).
tested(min_list(Xs, _),  Xs).
tested(atom(X),          X).
tested(atomic(X),        X).
tested(compound(X),      X).
tested(float(X),         X).
tested(ground(X),        X).
tested(integer(X),       X).
tested(is_list(X),       X).
tested(nonvar(X),        X).
tested(number(X),        X).
tested(string(X),        X).
tested(findall(_, Goal, _), Term) :- tested(Goal, Term).
tested((First, _),       Term) :- tested(First, Term).
tested((If -> _),        If).
tested((Either ; Or),    Term) :- ( tested(Either, Term) ; tested(Or, Term) ).

shares_variable(One, Other) :-
    term_variables(One, Variables),
    term_variables(Other, Others),
    member(Variable, Variables),
    variable_in(Others, Variable),
    !.

%!  execute(?Agent, ?Action, +Module, +Open, +Outlook0, -Outlook) is nondet.
%
%   Agent can do Action in Outlook0, and that would leave Outlook.

execute(Agent, Action, Module, Open, Outlook0, Outlook) :-
    Module:action(Agent, Action, Preconditions, Effects),
    satisfy(Preconditions, Module, Open, Outlook0, Outlook1),
    (   ground(Effects)
    ->  Outlook1 = outlook(Earlier, Waiting, Unknown),
        stacked(Effects, Earlier, Latest),
        Outlook = outlook(Latest, Waiting, Unknown)
    ;   foldl(suppose(Open), Effects, Outlook1, Outlook)
    ).

stacked([], Stack, Stack).
stacked([Effect|Effects], Stack0, Stack) :-
    stacked(Effects, [Effect|Stack0], Stack).

suppose(Open, Effect, outlook(Effects, Waiting, Unknown), Outlook) :-
    (   (   ground(Effect)
        ;   Effect = -Pattern,
            \+ shares_variable(Pattern, Open-Waiting)
        )
    ->  Outlook = outlook([Effect|Effects], Waiting, Unknown)
    ;   arg(1, Effect, Fact),
        Outlook = outlook(Effects, Waiting, [Fact|Unknown])
    ).

%!  tolerates(+Module, +Open, +Goals:list) is nondet.
%
%   Goals hold now.  An error counts as failure, since a peer's content may be of any type.
%   Running out of resources does not.

tolerates(Module, Open, Goals) :-
    present(Now),
    catch(satisfy(Goals, Module, Open, Now, _), error(Cause, Context),
          (   memberchk(Cause, [resource_error(_), type_error(evaluable, '$text'/0)])
          ->  throw(error(Cause, Context))
          )).

%!  supposing(+Module, +Effects:list, :Goal) is nondet.
%
%   Goal holds in the knowledge that Effects (latest first) would leave.

supposing(_, [], Goal) :-
    !,
    call(Goal).
supposing(Module, Effects, Goal) :-
    term_variables(Goal, Variables),
    snapshot(( apply_effects(Effects, Module), findall(Variables, Goal, Solutions) )),
    member(Variables, Solutions).

apply_effects([], _).
apply_effects([Effect|Earlier], Module) :-
    apply_effects(Earlier, Module),
    change(Module, Effect, _).

%!  action_effects(+Module, +Agent, +Action, -Effects:list) is det.
%
%   Effects, latest first, are those of an action that was seen to happen.  Where it is not
%   possible by this knowledge, the knowledge is behind, and the ground effects still apply.

action_effects(Module, Agent, Action, Effects) :-
    present(Now),
    (   execute(Agent, Action, Module, [], Now, outlook(Latest, _, _))
    ->  Effects = Latest
    ;   Module:action(Agent, Action, _, All)
    ->  include(ground, All, Certain),
        reverse(Certain, Effects)
    ;   Effects = []
    ).

%!  perform(+Module, +Agent, +Action, -Changed:integer) is det.
%
%   Apply the action_effects/4 for real.  Changed is the number of them that made a difference.

perform(Module, Agent, Action, Changed) :-
    action_effects(Module, Agent, Action, Latest),
    reverse(Latest, Effects),
    maplist(change(Module), Effects, Changes),
    sum_list(Changes, Changed).

%!  change(+Module, +Effect, -Changed:integer) is det.
%
%   Apply `+Fact` or `-Fact`.  Facts form a set, and `-Fact` removes each one that matches.
%   Changed is 1 if that made a difference, and 0 if not.

change(Module, Effect, Changed) :-
    arg(1, Effect, Fact),
    (   callable(Fact),
        may_change(Module, Fact)
    ->  change_(Effect, Module, Changed)
    ;   raise(not_dynamic(Fact))
    ).

change_(+Fact, Module, Changed) :-
    (   clause(Module:Fact, true)
    ->  Changed = 0
    ;   assertz(Module:Fact),
        Changed = 1
    ).
change_(-Fact, Module, Changed) :-
    (   \+ clause(Module:Fact, true)
    ->  Changed = 0
    ;   ( retract(Module:Fact), fail ; true ),
        Changed = 1
    ).

%!  changeable(+Module, ?Head) is nondet.
%
%   Head is knowledge that Module declares dynamic.  The frame language itself never is, so no
%   effect or memory file can add code.

changeable(Module, Head) :-
    (   var(Head)
    ->  current_predicate(Module:Name/Arity),
        functor(Head, Name, Arity)
    ;   functor(Head, Name, Arity),
        Head \= _:_,
        current_predicate(Module:Name/Arity)
    ),
    \+ language(Name, Arity),
    \+ sub_atom(Name, 0, _, _, $),
    predicate_property(Module:Head, dynamic),
    predicate_property(Module:Head, implementation_module(Module)).

%   The same for a given Head, and quick once its predicate has passed.

may_change(Module, Head) :-
    (   Module:'$changeable'(Head)
    ->  true
    ;   changeable(Module, Head),
        functor(Head, Name, Arity),
        functor(General, Name, Arity),
        assertz(Module:'$changeable'(General))
    ).

%!  step_utility(+Module, +Agent, +Step, -Value:number) is det.
%
%   Value is the sum over all solutions of utility/3.

step_utility(Module, Agent, Step, Value) :-
    findall(Part, Module:utility(Agent, Step, Part), Parts),
    sum_parts(Parts, Step, 0, Value).

sum_parts([], _, Sum, Sum).
sum_parts([Part|Parts], Step, Sum0, Sum) :-
    (   number(Part),
        abs(Part) < 1e100
    ->  ( integer(Part) -> Sum1 is Sum0 + Part ; Sum1 is Sum0 + float(Part) ),
        sum_parts(Parts, Step, Sum1, Sum)
    ;   raise(not_a_utility(Step, Part))
    ).
