% The frames of buyer1.pl and paper1.pl.  None of them ever changes.
% Ann paid in advance.  Bob always delivered, and cy always said stop instead.
:- use_module(library(inffra)).

frame(buy, [order(A,B), do(A,pay), do(B,deliver)]).

action(_, pay,     [], []).
action(_, deliver, [], []).

utility(Me, do(Me,pay),       -3).
utility(Me, do(Peer,deliver), 5) :- Peer \== Me.
