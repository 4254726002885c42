% The utilities of contradicted1.pl, for the frames of drinks.pl.  Neither file ever changes.
% reward() agreed with them, except that it gave -4 for bob's tea.
:- use_module(library(inffra)).

utility(Me, serve(_,Me,tea),    5).
utility(Me, serve(_,Me,coffee), 3).
utility(Me, serve(_,Me,cocoa),  1).
