:- module(inffra_effects,
          [ change/3,                   % +Module, +Effect, -Changed
            watch_changes/1,            % +Module
            take_changes/2,             % +Module, -Effects
            changeable/2,               % +Module, ?Head
            supposing/3                 % +Module, +Effects, :Goal
          ]).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module(library(terms), [same_functor/2]).
:- use_module('../language/frames').
:- use_module('../language/tables').
:- use_module('../io/messages').

/** <module> Changing the knowledge, for real or only in a supposition
*/

:- meta_predicate supposing(+, +, 0).

%!  change(+Module, +Effect, -Changed:integer) is det.
%
%   Apply `+Fact` or `-Fact`.  Facts form a set, and `-Fact` removes each one that matches.
%   Changed is 1 if that made a difference, and 0 if not.

change(Module, Effect, Changed) :-
    arg(1, Effect, Fact),
    (   callable(Fact),
        may_change(Module, Fact)
    ->  change_(Effect, Module, Changed),
        outdate_tables,
        ( watched(Module), Changed == 1 -> assertz(Module:'$changed'(Effect)) ; true )
    ;   raise(not_dynamic(Fact))
    ).

change_(+Fact, Module, Changed) :-
    (   is_fact(Module, Fact)
    ->  Changed = 0
    ;   assertz(Module:Fact),
        Changed = 1
    ).
change_(-Fact, Module, Changed) :-
    (   \+ clause(Module:Fact, true)
    ->  Changed = 0
    ;   ( retract(Module:Fact), fail ; true ),
        Changed = 1
    ).

%   Prolog picks its index by the facts that it has seen, and goes on with it when thousands of new
%   ones share that argument.  So look the fact up by an argument that few facts have.

is_fact(Module, Fact) :-
    (   compound(Fact),
        same_functor(Fact, Probe),
        arg(Index, Fact, Key),
        atomic(Key),
        arg(Index, Probe, Key),
        findall(Probe, limit(8, clause(Module:Probe, true)), Few),
        Few \= [_, _, _, _, _, _, _, _]
    ->  memberchk(Fact, Few)
    ;   clause(Module:Fact, true)
    ).

%!  watch_changes(+Module) is det.
%!  take_changes(+Module, -Effects:list) is det.
%
%   Effects have really changed Module since they were last taken.  Supposed ones leave no trace,
%   since their notes are rolled back with them.

watch_changes(Module) :-
    dynamic(Module:'$changed'/1).

watched(Module) :-
    current_predicate(Module:'$changed'/1).

take_changes(Module, Effects) :-
    findall(Effect, retract(Module:'$changed'(Effect)), Effects).

%!  changeable(+Module, ?Head) is nondet.
%
%   Head is knowledge that Module declares dynamic.  The frame language itself never is, so no
%   effect or memory file can add code.

changeable(Module, Head) :-
    (   var(Head)
    ->  current_predicate(Module:Name/Arity),
        functor(Head, Name, Arity)
    ;   functor(Head, Name, Arity),
        Head \= _:_,
        current_predicate(Module:Name/Arity)
    ),
    \+ language(Name, Arity),
    \+ sub_atom(Name, 0, _, _, $),
    predicate_property(Module:Head, dynamic),
    predicate_property(Module:Head, implementation_module(Module)).

%   The same for a given Head, and quick once its predicate has passed.

may_change(Module, Head) :-
    (   Module:'$changeable'(Head)
    ->  true
    ;   changeable(Module, Head),
        functor(Head, Name, Arity),
        functor(General, Name, Arity),
        assertz(Module:'$changeable'(General))
    ).

%!  supposing(+Module, +Effects:list, :Goal) is nondet.
%
%   Goal holds in the knowledge that Effects (latest first) would leave.

supposing(Module, [], Goal) :-
    !,
    refresh_tables(Module),
    call(Goal).
supposing(Module, Effects, Goal) :-
    term_variables(Goal, Variables),
    Solve = findall(Variables, supposing(Module, [], Goal), Solutions),
    call_cleanup(snapshot(( apply_effects(Effects, Module), Solve )), refresh_tables(Module)),
    member(Variables, Solutions).

apply_effects([], _).
apply_effects([Effect|Earlier], Module) :-
    apply_effects(Earlier, Module),
    change(Module, Effect, _).
