% What a site can do to its own links.  The world tells each site these facts:
%
%   acquainted(Site, Target)      Site may link to Target
%   link(Site, Target, Rating)    it does, and shows this Rating in public
:- use_module(library(inffra)).
:- dynamic acquainted/2, link/3.

action(Site, add(Site,Target,Rating),
       [acquainted(Site,Target), \+ link(Site,Target,_), between(-3,3,Rating)],
       [+link(Site,Target,Rating)]).

action(Site, delete(Site,Target),
       [link(Site,Target,Old)],
       [-link(Site,Target,Old)]).

action(Site, modify(Site,Target,Rating),
       [link(Site,Target,Old), between(-3,3,Rating), Rating =\= Old],
       [-link(Site,Target,Old), +link(Site,Target,Rating)]).
