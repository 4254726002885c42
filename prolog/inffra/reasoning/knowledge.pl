:- module(inffra_knowledge,
          [ can/2,                      % :Agent, ?Action
            present/1,                  % -Outlook
            outlook_effects/2,          % +Outlook, -Effects
            outlook_waits/1,            % +Outlook
            outlook_said/4,             % +Owner, +Step, +Outlook0, -Outlook
            satisfy/5,                  % +Goals, +Module, +Open, +Outlook0, -Outlook
            execute/6,                  % ?Agent, ?Action, +Module, +Open, +Outlook0, -Outlook
            tolerates/3,                % +Module, +Open, +Goals
            is_credible/2,              % +Module, +Step
            action_effects/4,           % +Module, +Agent, +Action, -Effects
            perform/4,                  % +Module, +Agent, +Action, -Changed
            step_utility/4              % +Module, +Agent, +Step, -Value
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(terms), [same_functor/2]).
:- use_module('../language/calls').
:- use_module('../language/frames').
:- use_module('../language/inline').
:- use_module('../language/objects').
:- use_module('../io/messages').
:- use_module(culprits).
:- reexport(effects).
:- use_module(solving).
:- set_prolog_flag(optimise, true).

/** <module> An agent's knowledge, real and supposed

Knowledge is the clauses of a module.  Reasoning about steps that are still ahead threads an
_outlook_, `outlook(Effects, Waiting, Unknown, Said)`:

  - Effects are what the actions so far would change, latest first.  They are only ever applied
    inside snapshot/1, so the real knowledge is untouched.
  - Waiting are the goals that were passed over, because they need an open value (see solving.pl).
  - Unknown are the facts that those actions would add or remove, if that value were known.
  - Said is `Own-Theirs`: the variables that each party's steps so far would have left unbound.
*/

:- meta_predicate can(:, ?).

%!  can(:Agent, ?Action) is nondet.
%
%   The preconditions of Action hold for Agent.  They also enumerate it.

can(Module:Agent, Action) :-
    compile_frames(Module),
    present(Now),
    satisfy([can(Agent, Action)], Module, [], Now, _).

%!  present(-Outlook) is det.
%!  outlook_effects(+Outlook, -Effects:list) is det.
%!  outlook_waits(+Outlook) is semidet.

present(outlook([], [], [], []-[])).

outlook_effects(outlook(Effects, _, _, _), Effects).

:- inline([present/1, outlook_effects/2]).

outlook_waits(outlook(_, Waiting, Unknown, _)) :-
    ( Waiting \== [] -> true ; Unknown \== [] ).

%!  outlook_said(+Owner, +Step, +Outlook0, -Outlook) is det.
%
%   Step is behind.  The variables that it is the first to hold are Owner's: `own` or `theirs`.

outlook_said(Owner, Step, outlook(Effects, Waiting, Unknown, Own-Theirs),
             outlook(Effects, Waiting, Unknown, Said)) :-
    term_variables(Own-Theirs, Old),
    term_variables(Old-Step, All),
    append(Old, New, All),
    ( Owner == own -> Said = [New|Own]-Theirs ; Said = Own-[New|Theirs] ).

%!  satisfy(+Goals:list, +Module, +Open, +Outlook0, -Outlook) is nondet.
%
%   Each of Goals holds in Outlook0, or waits for a variable of the term Open.

satisfy([], _, _, Outlook, Outlook) :-
    !.
satisfy(Goals, Module, Open, outlook(Effects, Waiting0, Unknown, Said),
        outlook(Effects, Waiting, Unknown, Said)) :-
    Said = _-Theirs,
    Solve = solve(Goals, Module, Open, Theirs, Unknown, Waiting0, Waiting),
    supposing(Module, Effects, despite_culprits(Module, Solve)).

%!  execute(?Agent, ?Action, +Module, +Open, +Outlook0, -Outlook) is nondet.
%
%   Agent can do Action in Outlook0, and that would leave Outlook.

execute(Agent, Action, Module, Open, Outlook0, Outlook) :-
    Module:action(Agent, Action, Preconditions, Effects),
    satisfy(Preconditions, Module, Open, Outlook0, Outlook1),
    (   ground(Effects)
    ->  Outlook1 = outlook(Earlier, Waiting, Unknown, Said),
        stacked(Effects, Earlier, Latest),
        Outlook = outlook(Latest, Waiting, Unknown, Said)
    ;   foldl(suppose(Open), Effects, Outlook1, Outlook)
    ).

stacked([], Stack, Stack).
stacked([Effect|Effects], Stack0, Stack) :-
    stacked(Effects, [Effect|Stack0], Stack).

suppose(Open, Effect, outlook(Effects, Waiting, Unknown, Said), Outlook) :-
    (   (   ground(Effect)
        ;   Effect = -Pattern,
            \+ shares_variable(Pattern, Open-Waiting)
        )
    ->  Outlook = outlook([Effect|Effects], Waiting, Unknown, Said)
    ;   arg(1, Effect, Fact),
        Outlook = outlook(Effects, Waiting, [Fact|Unknown], Said)
    ).

shares_variable(One, Other) :-
    term_variables(One, Variables),
    term_variables(Other, Others),
    member(Variable, Variables),
    variable_in(Others, Variable),
    !.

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

%!  is_credible(+Module, +Step) is semidet.
%
%   Step is no action that the knowledge rules out.  It says nothing of a kind that it never defines.

is_credible(Module, Step) :-
    (   Step = do(Agent, Action),
        (   is_object(Action)
        ->  opened(Action, json{}, Kind)
        ;   compound(Action)
        ->  same_functor(Action, Kind)
        ;   Kind = Action
        ),
        rule_body(Module, action(_, Kind, _, _), _)
    ->  \+ \+ tolerates(Module, [], [can(Agent, Action)])
    ;   true
    ).

%!  action_effects(+Module, +Agent, +Action, -Effects:list) is det.
%
%   Effects, latest first, are those of an action that was seen to happen.  Where it is not
%   possible by this knowledge, which is then only a partial view, the ground effects still apply.

action_effects(Module, Agent, Action, Effects) :-
    present(Now),
    (   execute(Agent, Action, Module, [], Now, outlook(Latest, _, _, _))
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
    transaction(maplist(change(Module), Effects, Changes)),
    sum_list(Changes, Changed).

%!  step_utility(+Module, +Agent, +Step, -Value:number) is det.
%
%   Value is the sum over all solutions of utility/3.

step_utility(Module, Agent, Step, Value) :-
    supposing(Module, [], despite_culprits(Module, summed_utility(Module, Agent, Step, Value))).

summed_utility(Module, Agent, Step, Value) :-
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
