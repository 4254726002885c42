:- module(inffra_said,
          [ provide_said/1,             % +Module
            having_said/1,              % +Steps
            having_said/4,              % +Steps, +Module, +Group, +Peer
            note_said/4,                % +Module, +Group, +Peer, +Step
            forget_said/2               % +Module, +Group
          ]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module(objects).

/** <module> What said/1 sees

That is the steps of the present encounter, and those of the others that one `open` has started: its
_group_.  A program inherits said/1 from the module inffra_defaults, so its own takes precedence.
*/

:- set_module(inffra_defaults:base(system)).

%!  said(?Step) is nondet.
%
%   Step has been seen or taken: first those with other peers, and then those with this one.

inffra_defaults:said(Pattern) :-
    (   holds_object(Pattern)
    ->  seen_step(Step),
        matches(Pattern, Step)
    ;   seen_step(Pattern)
    ).

seen_step(Step) :-
    nb_current(inffra_said, said(Steps, Others)),
    (   Others = group(Module, Group, Peer),
        Module:'$said'(Step, Group, Other),
        Other \== Peer
    ;   member(Step, Steps)
    ).

%!  provide_said(+Module) is det.

provide_said(Module) :-
    dynamic(Module:'$said'/3),
    add_import_module(Module, inffra_defaults, end).

%!  having_said(+Steps:list) is det.
%!  having_said(+Steps:list, +Module, +Group:integer, +Peer:atom) is det.
%
%   Until backtracking, Steps are those of the present encounter, which may be one of a Group.

having_said(Steps) :-
    b_setval(inffra_said, said(Steps, alone)).

having_said(Steps, Module, Group, Peer) :-
    b_setval(inffra_said, said(Steps, group(Module, Group, Peer))).

%!  note_said(+Module, +Group:integer, +Peer:atom, +Step) is det.
%!  forget_said(+Module, +Group:integer) is det.

note_said(Module, Group, Peer, Step) :-
    assertz(Module:'$said'(Step, Group, Peer)).

forget_said(Module, Group) :-
    retractall(Module:'$said'(_, Group, _)).
