:- module(inffra_goals,
          [ goal_error/3,               % +Module, @Goal, -Fault
            called/3,                   % +Module, @Goal, -Called
            calls_part_of/3,            % +Module, @Goal, @Data
            defined/2,                  % +Module, +Goal
            resembles/2                 % +Typed, +Name
          ]).
:- use_module(library(lists)).
:- use_module(library(occurs), [contains_var/2]).
:- use_module('../../language/declarations').

/** <module> What a goal calls, found without running it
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
    nonvar(Goal),
    Goal \= _:_,
    (   Called = Goal
    ;   compound(Goal),
        predicate_property(Module:Goal, meta_predicate(Modes)),
        arg(Index, Modes, Mode),
        arg(Index, Goal, Argument),
        argument_goal(Mode, Argument, Inner),
        called(Module, Inner, Called)
    ).

argument_goal(0, Goal, Goal).
argument_goal(^, Term, Goal) :-
    (   nonvar(Term),
        Term = _^Inner
    ->  argument_goal(^, Inner, Goal)
    ;   Goal = Term
    ).
argument_goal(Extra, Closure, Goal) :-
    integer(Extra),
    Extra > 0,
    callable(Closure),
    Closure \= _:_,
    Closure =.. Parts,
    length(More, Extra),
    append(Parts, More, All),
    Goal =.. All.

%!  calls_part_of(+Module, @Goal, @Data) is semidet.
%
%   Goal would call whatever a variable of Data is bound to.  Rules are not looked into.

calls_part_of(Module, Goal, Data) :-
    (   var(Goal)
    ->  contains_var(Goal, Data)
    ;   ( Goal = _:Inner ; Goal = _^Inner )
    ->  calls_part_of(Module, Inner, Data)
    ;   compound(Goal),
        predicate_property(Module:Goal, meta_predicate(Modes)),
        arg(Index, Modes, Mode),
        ( integer(Mode) ; Mode == (^) ),
        arg(Index, Goal, Argument),
        calls_part_of(Module, Argument, Data)
    ->  true
    ).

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
