:- module(inffra_flags,
          [ with_flags/2,               % +Module, :Goal
            has_flags/1,                % +Module
            discard_flags/1             % +Module
          ]).
:- use_module(library(lists)).
:- use_module(library(ordsets)).

/** <module> Prolog flags that hold for one program alone

Most flags hold for the whole engine, which all agents share.
*/

:- meta_predicate with_flags(+, 0).

:- dynamic own_flag/3.                  % Module, Flag, Value

%!  with_flags(+Module, :Goal) is semidet.
%
%   Call Goal under the flags of Module.  Those that it sets become the module's own too.

with_flags(Module, Goal) :-
    flags(Before),
    setup_call_cleanup(
        forall(own_flag(Module, Flag, Value), set_prolog_flag(Flag, Value)),
        once(Goal),
        restore(Module, Before)).

flags(Flags) :-
    findall(Flag-Value, current_prolog_flag(Flag, Value), Found),
    sort(Found, Flags).

restore(Module, Before) :-
    flags(After),
    ord_subtract(Before, After, Changed),
    discard_flags(Module),
    forall(( member(Flag-Old, Changed), memberchk(Flag-New, After) ),
           catch(( set_prolog_flag(Flag, Old), assertz(own_flag(Module, Flag, New)) ),
                 error(permission_error(_, _, _), _), true)).

%!  has_flags(+Module) is semidet.
%!  discard_flags(+Module) is det.

has_flags(Module) :-
    once(own_flag(Module, _, _)).

discard_flags(Module) :-
    retractall(own_flag(Module, _, _)).
