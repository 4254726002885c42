% Random conversations by the frames of a file, whose guards choose the values.

upto(Most, N) :- random_between(1, Most, N).

one_of(Options, Option) :- random_member(Option, Options).

% With more than 20 rounds left a conversation goes on if it can, and with none it ends if it can.
sample(Rounds, Steps) :-
    random_permutation([ann, bob, 'Cy Young', '007'], [A, B|_]),
    findall(Trajectory, frame(_, Trajectory), Options),
    random_member(Chosen, Options),
    once(( member(Step, Chosen), Step \= {_} )),
    Step =.. [_, A, B|_],
    play(Chosen, Rounds, Steps).

play([], _, []).
play([{Goal}|Rest], Rounds, Steps) :-
    !,
    findall(Goal, Goal, Solutions),
    random_member(Goal, Solutions),
    play(Rest, Rounds, Steps).
play([then(Situation)], Rounds, Steps) :-
    !,
    findall(Situation-Trajectory, frame(_, Situation, Trajectory), All),
    partition(goes_on, All, Going, Ending),
    (   Rounds =< 0, Ending \== []
    ->  Options = Ending
    ;   Rounds > 20, Going \== []
    ->  Options = Going
    ;   Options = All
    ),
    random_member(Situation-Chosen, Options),
    Left is Rounds - 1,
    play(Chosen, Left, Steps).
play([Step|Rest], Rounds, [Step|Steps]) :-
    play(Rest, Rounds, Steps).

goes_on(_-Trajectory) :- last(Trajectory, then(_)).
