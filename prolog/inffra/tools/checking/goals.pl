:- module(inffra_goals,
          [ goal_error/3,               % +Module, @Goal, -Fault
            called/3,                   % +Module, @Goal, -Called
            defined/2,                  % +Module, +Goal
            resembles/2                 % +Typed, +Name
          ]).
:- use_module('../../language/calls').
:- use_module('../../language/declarations').

/** <module> Goals that call what is not there
*/

%!  goal_error(+Module, @Goal, -Fault) is nondet.
%
%   Goal calls something that is no goal, or that Module does not define.

goal_error(Module, Goal, Fault) :-
    called(Module, Goal, Called),
    (   \+ callable(Called)
    ->  Fault = not_a_goal(Called)
    ;   \+ defined(Module, Called),
        functor(Called, Name, Arity),
        findall(Other/Count,
                (   own_predicate(Module, Head),
                    functor(Head, Other, Count),
                    ( Other == Name -> true ; Count == Arity, resembles(Name, Other) )
                ),
                Near),
        Fault = undefined(Name/Arity, Near)
    ).

%!  called(+Module, @Goal, -Called) is nondet.
%
%   Called is Goal, or a goal within its control constructs and meta-arguments.  A goal that is
%   still a variable, or that names another module, is not ours to judge.

called(Module, Goal, Called) :-
    subgoal(Module, Goal, Module:Called0),
    nonvar(Called0),
    Called = Called0.

%!  defined(+Module, +Goal) is semidet.

defined(Module, Goal) :-
    predicate_property(Module:Goal, defined).

%!  resembles(+Typed, +Name) is semidet.
%
%   Typed is Name with a slip of the finger.

resembles(Typed, Name) :-
    atom(Typed),
    atom(Name),
    dwim_match(Typed, Name).
