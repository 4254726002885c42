:- module(timing, [print_seconds/1, print_seconds_each/1]).

/** <module> CPU time in plain swipl, for interfaces.py
*/

:- meta_predicate print_seconds(0), print_seconds_each(0).

%!  print_seconds(:Goal) is semidet.
%
%   Print the CPU seconds of one call of Goal.

print_seconds(Goal) :-
    statistics(process_cputime, Start),
    print_mean(Goal, Start, 0, 1).

%!  print_seconds_each(:Goal) is semidet.
%
%   Call Goal once to warm up, and then print the mean of as many calls as fill 0.2 s.

print_seconds_each(Goal) :-
    \+ \+ Goal,
    statistics(process_cputime, Start),
    print_mean(Goal, Start, 0.2, 1).

print_mean(Goal, Start, Budget, Calls) :-
    \+ \+ Goal,
    statistics(process_cputime, Now),
    (   Now - Start >= Budget
    ->  Mean is (Now - Start) / Calls,
        writeln(Mean)
    ;   More is Calls + 1,
        print_mean(Goal, Start, Budget, More)
    ).
