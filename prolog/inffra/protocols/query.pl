% FIPA's query.  A asks a question, which B answers or declines.
%
%   wonders(A, Question)
%   knows(B, Question, Answer)
:- include(library(inffra/language/protocol_header)).
:- dynamic wonders/2, knows/3.

frame(answered, [private(wonders(A,Q)), 'query-ref'(A,B,Q),
                 private(knows(B,Q,Answer)), inform(B,A,Answer)]).
frame(refused,  ['query-ref'(A,B,Q), refuse(B,A,Q)]).
