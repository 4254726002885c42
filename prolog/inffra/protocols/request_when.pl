% FIPA's request-when.  B agrees to act once an event has occurred.  Until then, A may cancel.
%
%   wants_when(A, Action, Event)
%   occurred(Event)               tell B of it, and then call act()
:- include(library(inffra/language/protocol_header)).
:- dynamic wants_when/3, occurred/1.

frame(agreed,    [private(wants_when(A,X,E)), 'request-when'(A,B,when(X,E)), agree(B,A,X),
                  then(pending(A,B,X,E))]).
frame(refused,   ['request-when'(A,B,when(X,_)), refuse(B,A,X)]).
frame(done,      pending(A,B,X,E), [private(occurred(E)), 'inform-done'(B,A,X)]).
frame(cancelled, pending(A,B,X,_), [cancel(A,B,X)]).
