% The frames of lender1.pl.  Neither file ever changes.
% Bob and cy asked ann for loans.  Bob always repaid, and cy always said stop instead.
:- use_module(library(inffra)).

frame(lend,   [borrow(A,B), do(B,lend), do(A,repay)]).
frame(refuse, [borrow(A,B), refuse(B,A)]).

action(_, lend,  [], []).
action(_, repay, [], []).

utility(Me, do(Me,lend),    -3).
utility(Me, do(Peer,repay), 5) :- Peer \== Me.
