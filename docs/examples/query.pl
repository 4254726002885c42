% FIPA's query-ref. The asker cannot list the possible answers: to it, Answer stays open until
% the reply arrives.
:- use_module(library(inffra)).

frame(answer,  [private(wonders(A,Topic)), 'query-ref'(A,B,Topic),
                private(knows(B,Topic,Answer)), inform(B,A,Answer)]).
frame(decline, [private(wonders(A,Topic)), 'query-ref'(A,B,Topic), refuse(B,A,Topic)]).

utility(Me, inform(_,Me,_), 5).
utility(Me, inform(Me,_,_), 1).         % Agents here like to help.

% For brevity these stand here. In a real program each would be in its owner's file.
wonders(ann, capital(peru)).
knows(bob, capital(peru), 'Lima').
