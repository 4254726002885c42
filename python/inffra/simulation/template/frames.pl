% The protocol, and what everyone knows. `inffra check frames.pl` looks for mistakes.
:- use_module(library(inffra)).

% A frame is one way that a conversation can go. A message is performative(From, To, Content),
% do(Agent, Action) is an action, and {Goal} is a guard on the step after it.
frame(hire,    [{job(Job), price(Price)},
                offer(A, B, deal(Job, Price)), accept(B, A),
                do(B, work(Job)), do(A, pay(B, Price))]).
frame(decline, [{job(Job), price(Price)},
                offer(A, B, deal(Job, Price)), reject(B, A)]).

% action(Agent, Action, Preconditions, Effects). An effect is +Fact or -Fact, for a fact that is
% declared with `:- dynamic`. These two change nothing, so every encounter starts alike.
action(_, work(Job),     [job(Job)],     []).
action(_, pay(_, Price), [price(Price)], []).

job(painting).
job(plumbing).

price(Price) :- between(1, 9, Price).

% utility(Agent, Step, Value): what a step is worth. Each agent's own file says what a job is
% worth to it, or costs it.
:- dynamic worth/2, cost/2.

utility(Me, do(Other, work(Job)), Worth)  :- Other \== Me, worth(Job, Worth).
utility(Me, do(Me, work(Job)), Loss)      :- cost(Job, Cost), Loss is -Cost.
utility(Me, do(_, pay(Me, Price)), Price).
utility(Me, do(Me, pay(_, Price)), Loss)  :- Loss is -Price.
