% FIPA's request.  A asks B to do something.  B refuses, or agrees and then says how it went.
%
%   wants(A, Action)      A may ask for it
%   can_do(B, Action)     B is able to
:- include(library(inffra/language/protocol_header)).
:- dynamic wants/2, can_do/2.

frame(done,    [private(wants(A,X)), request(A,B,X), agree(B,A,X),
                private(can_do(B,X)), 'inform-done'(B,A,X)]).
frame(failed,  [request(A,B,X), agree(B,A,X), private(\+ can_do(B,X)), failure(B,A,X)]).
frame(refused, [request(A,B,X), refuse(B,A,X)]).
