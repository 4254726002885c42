:- use_module(library(inffra)).

% Alternating offers over any outcomes, each deal(Value, ...) with a value for every issue.
%
% negmas.py keeps the knowledge up to date.  outcome(Outcome, Utility) holds for the candidates and
% for whatever the peer has offered; no deal is worth 0, and the best outcome 1.  clock(Tenths,
% ToGo) has the time that has passed, and how many moves may follow this one, up to 4.
% Utilities are those of the present.  fading(Outcome) says that discounting will make an outcome
% worse than no deal before the peer can accept it.

:- dynamic outcome/2, clock/2, fading/1.

frame(open,
      [{outcome(X,_)}, private(worth_offering(X)), offer(A,B,X), then(offered(A,B,X))]).
frame(take, offered(A,B,X),
      [private(worthwhile(X)), accept(B,A,X)]).
frame(haggle, offered(A,B,_),
      [private(\+ clock(_,0)), {outcome(Y,_)}, private(worth_offering(Y)),
       offer(B,A,Y), then(offered(B,A,Y))]).

worth_offering(Outcome) :-
    worthwhile(Outcome),
    \+ fading(Outcome).

worthwhile(Outcome) :-
    outcome(Outcome, Utility),
    Utility >= 0.

utility(_, accept(_,_,Outcome), Utility) :-
    outcome(Outcome, Utility).

abstraction(_, [], opening).
abstraction(Self, Prefix, offered(Peer,Tenths,ToGo,Level)) :-
    last(Prefix, offer(Peer,Self,Outcome)),
    clock(Tenths, ToGo),
    utility_level(Outcome, Level).

feature(_, _, offer(_,_,Outcome), Feature) :-
    ground(Outcome),
    (   utility_level(Outcome, Level),
        Feature = own(Level)
    ;   clock(Tenths, ToGo),
        Feature = clock(Tenths, ToGo)
    ).
feature(Self, Prefix, offer(Self,Peer,Outcome), Feature) :-
    (   memberchk(offer(Self,Peer,Outcome), Prefix),
        Feature = refused
    ;   memberchk(offer(Peer,Self,Outcome), Prefix),
        Feature = offered
    ;   memberchk(offer(Peer,Self,First), Prefix),
        likeness(Outcome, First, Fifths),
        Feature = like_first(Fifths)
    ;   last(Prefix, offer(Peer,Self,Last)),
        likeness(Outcome, Last, Fifths),
        Feature = like_last(Fifths)
    ).

utility_level(Outcome, Level) :-
    outcome(Outcome, Utility),
    Level is max(-1, floor(10*Utility)).

%   Two outcomes agree on at least Fifths fifths of the issues, for each Fifths that is so.
likeness(One, Other, Fifths) :-
    findall(Issue, ( arg(Issue, One, Value), arg(Issue, Other, Value) ), Agreed),
    length(Agreed, Same),
    functor(One, _, Issues),
    Most is 5*Same // Issues,
    between(1, Most, Fifths).
