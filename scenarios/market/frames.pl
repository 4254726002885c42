% A buyer offers a price for a job, on one of three kinds of terms.  Not opening is no deal.
:- use_module(library(inffra)).

frame(pay_first, [{price(P)}, offer(B,S,pay_first(P)), accept(S,B,pay_first(P)),
                  do(B,pay(S,P)), do(S,deliver(B))]).
frame(pay_after, [{price(P)}, offer(B,S,pay_after(P)), accept(S,B,pay_after(P)),
                  do(S,deliver(B)), do(B,pay(S,P))]).
frame(escrow,    [{price(P)}, offer(B,S,escrow(P)), accept(S,B,escrow(P)),
                  do(B,deposit(S,P)), do(S,deliver(B))]).
frame(declined,  [offer(B,S,Terms), reject(S,B,Terms)]).

price(P) :- between(4, 8, P).

action(_, pay(_,_),     [], []).
action(_, deposit(_,_), [], []).
action(_, deliver(_),   [], []).
