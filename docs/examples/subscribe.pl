% FIPA's subscribe protocol. A publisher P sends news to a subscriber S until either ends it.
:- use_module(library(inffra)).

frame(subscribe, [{follows(S,Topic)}, subscribe(S,P,Topic), agree(P,S,Topic),
                  then(subscribed(S,P,Topic,0))]).
frame(decline,   [{follows(S,Topic)}, subscribe(S,P,Topic), refuse(P,S,Topic)]).

% The situation counts the items sent so far. Either party may move in it, any number of times.
frame(notify,    subscribed(S,P,Topic,Sent),
                 [{Next is Sent + 1}, private(news(P,Topic,Next,Item)), inform(P,S,item(Next,Item)),
                  then(subscribed(S,P,Topic,Next))]).
frame(cancel,    subscribed(S,P,Topic,_), [cancel(S,P,Topic), 'inform-done'(P,S,Topic)]).
frame(give_up,   subscribed(S,P,Topic,_), [failure(P,S,Topic)]).

utility(Me, inform(_,Me,_), 2).
utility(Me, inform(Me,_,_), 1).

follows(ann, weather).

% For brevity this stands here. In a real program it would be in the publisher's file.
news(bob, weather, 1, rain).
news(bob, weather, 2, wind).
news(bob, weather, 3, sun).
