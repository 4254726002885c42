:- use_module(library(inffra)).

% Alternating offers over any outcomes, as the agent A sees them.  It chooses how far to concede to
% B, and that stands for a stage of the negotiation.  So what it learns holds in any domain, and it
% has few decisions to give the credit to, however many steps there are.
%
% negmas.py tells these facts before each decision.  Utility is 0 for no deal, and 1 at best.
%
%   - deal(Deal, Utility, Appeal): what Deal is worth now, and a guess at its worth to the peer.
%     Deal is a concession, or `theirs` for the offer on the table.
%   - best_offer(Utility): the best that the peer has offered so far.
%   - discount(Loss): how much less the best outcome will be worth at the next step.
%   - clock(Stage, ToGo): the stage, and how many moves may follow this one, up to 3.

:- dynamic deal/3, best_offer/1, discount/1, clock/2.

frame(open,
      [private(concession(X)), concede(A,B,X), then(conceded(A,B,X))]).
frame(peer_opens,
      [private(false), offer(B,A,theirs), then(offered(B,A))]).

frame(peer_takes, conceded(A,B,X),
      [accept(B,A,X)]).
frame(peer_haggles, conceded(A,B,_),
      [offer(B,A,theirs), then(offered(B,A))]).

frame(take, offered(B,A),
      [private(worthwhile(theirs)), accept(A,B,theirs)]).
frame(haggle, offered(B,A),
      [private(( clock(_,3), concession(X) )), concede(A,B,X), then(conceded(A,B,X))]).

% Its last offer is made only once, so the replies to it are learned apart.  Either party may have
% the last word.

frame(last_offer, offered(B,A),
      [private(( clock(_,2), concession(X) )), last_offer(A,B,X), then(conceded(A,B,X))]).
frame(ultimatum_taken, offered(B,A),
      [private(( clock(_,1), concession(X) )), last_offer(A,B,X), accept(B,A,X)]).
frame(ultimatum_refused, offered(B,A),
      [private(( clock(_,1), concession(X) )), last_offer(A,B,X), offer(B,A,theirs)]).

%   So many fifths of the gap between its best outcome and the peer's best offer.

concession(Fifths) :-
    between(0, 5, Fifths),
    worthwhile(Fifths).

worthwhile(Deal) :-
    deal(Deal, Utility, _),
    Utility >= 0.

utility(_, accept(_,_,Deal), Utility) :-
    deal(Deal, Utility, _).
