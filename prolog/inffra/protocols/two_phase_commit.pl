% Two-phase commit.  A coordinator C opens to a list of participants, and commits if all say yes.
%
%   to_commit(C, Transaction)
%   ready(P, Transaction)
:- include(library(inffra/language/protocol_header)).
:- dynamic to_commit/2, ready/2.

frame(committed, [private(to_commit(C,T)), prepare(C,P,T), private(ready(P,T)), yes(P,C,T),
                  gather, private(all_ready(C,T)), commit(C,P,T), ack(P,C,T)]).
frame(aborted,   [prepare(C,P,T), private(ready(P,T)), yes(P,C,T),
                  gather, private(\+ all_ready(C,T)), abort(C,P,T), ack(P,C,T)]).
frame(vetoed,    [prepare(C,P,T), private(\+ ready(P,T)), refuse(P,C,T)]).

all_ready(Coordinator, T) :-
    forall(said(prepare(Coordinator,P,T)), said(yes(P,Coordinator,T))).
