% FIPA's subscribe.  A publisher P sends numbered news to a subscriber S, until either ends it.
%
%   follows(S, Topic)
%   news(P, Topic, Number, Item)    numbered from 1
:- include(library(inffra/language/protocol_header)).
:- dynamic follows/2, news/4.

frame(agreed,    [private(follows(S,T)), subscribe(S,P,T), agree(P,S,T),
                  then(subscribed(S,P,T,0))]).
frame(refused,   [subscribe(S,P,T), refuse(P,S,T)]).
frame(notified,  subscribed(S,P,T,Sent),
                 [{N is Sent + 1}, private(news(P,T,N,Item)), inform(P,S,item(N,Item)),
                  then(subscribed(S,P,T,N))]).
frame(cancelled, subscribed(S,P,T,_), [cancel(S,P,T), 'inform-done'(P,S,T)]).
frame(ended,     subscribed(S,P,T,_), [failure(P,S,T)]).
