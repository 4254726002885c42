:- use_module(library(inffra)).

% Alternating offers over a pool of items.  An offer lists how many of each kind its sender would
% keep.  There are ten moves at most, so the ninth is the last offer.

frame(open,                     [{split(X)}, offer(A,B,X), then(offered(A,B,X,1))]).
frame(take,   offered(A,B,X,_), [accept(B,A,X)]).
frame(haggle, offered(A,B,_,N), [{N < 9, M is N+1, split(Y)},
                                 offer(B,A,Y), then(offered(B,A,Y,M))]).

:- dynamic pool/1.

split(Kept) :-
    pool(Counts),
    maplist(between(0), Counts, Kept).
