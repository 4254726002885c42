% FIPA's propose.  A offers to do something, and B takes or declines the offer.
%
%   offers(A, Proposal)
:- include(library(inffra/language/protocol_header)).
:- dynamic offers/2.

frame(accepted, [private(offers(A,X)), propose(A,B,X), 'accept-proposal'(B,A,X)]).
frame(rejected, [propose(A,B,X), 'reject-proposal'(B,A,X)]).
