% The frames of rewarded1.pl and, with tastes.pl, of contradicted1.pl.  None of them ever changes.
% Bob and cy served whatever ann ordered.  For rewarded1.pl, reward() gave -1 for bob's tea, 4 for
% his coffee, 1 for his cocoa, and -2 for anything from cy.
:- use_module(library(inffra)).

frame(tea,    [order(A,B,tea),    serve(B,A,tea)]).
frame(coffee, [order(A,B,coffee), serve(B,A,coffee)]).
frame(cocoa,  [order(A,B,cocoa),  serve(B,A,cocoa)]).
