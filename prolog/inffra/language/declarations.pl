:- module(inffra_declarations,
          [ frame_clause/4,             % ?Clause, ?Frame, ?Entry, ?Trajectory
            frame_source/4,             % +Module, ?Clause, -Names, -Place
            flat_trajectory/2,          % +Trajectory, -Elements
            must_be_frame/2,            % +Clause, +Names
            too_many_orders/2,          % +Lanes, -Fault
            language/2,                 % ?Name, ?Arity
            own_predicate/2,            % +Module, -Head
            letter_names/2              % +Variables, -Names
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs), [sub_term/2]).
:- use_module('../io/messages').
:- use_module(heads).
:- use_module(objects).
:- use_module(steps).

/** <module> Frames as their author wrote them

As a frame file loads, each frame is checked for its form, and its place and the names of its
variables are kept in a '$source'/3 fact beside it.
*/

%   A module that imports library(inffra) holds frames.  Its predicates may be spread over places
%   and files, so that a second file adds to the first one's knowledge and drops none of it.

frame_module(Module) :-
    \+ current_prolog_flag(xref, true),  % Files are only being read, as make/0 does to index them.
    prolog_load_context(module, Module),
    module_property(inffra, file(Library)),
    source_file_property(Library, load_context(Module, _, _)),
    !.

clause_head(Head :- _, Head) :-
    !,
    Head \= _:_.
clause_head(Head, Head) :-
    \+ memberchk(Head, [(:- _), (?- _), (_ --> _), (_ => _), _:_, begin_of_file, end_of_file]).

declare_open(Module, Head) :-
    functor(Head, Name, Arity),
    (   current_predicate(Module:Name/Arity),
        (   predicate_property(Module:Head, multifile)
        ;   predicate_property(Module:Head, imported_from(_))
        )
    ->  true
    ;   multifile(Module:Name/Arity),
        discontiguous(Module:Name/Arity)
    ).

%!  frame_clause(?Clause, ?Frame, ?Entry, ?Trajectory) is nondet.

frame_clause(frame(Frame, Trajectory), Frame, opens, Trajectory).
frame_clause(frame(Frame, Situation, Trajectory), Frame, after(Situation), Trajectory).

expand(Written, Clauses) :-
    callable(Written),
    frame_module(Module),
    clause_head(Written, Head),
    callable(Head),
    declare_open(Module, Head),
    (   frame_clause(Written, _, _, _)
    ->  normal_objects(Written, Frame),
        expand_frame(Module, Frame, Clauses)
    ;   holds_object(Written),
        normal_objects(Written, Clause),
        matching_rule(Clause, Clauses)
    ).

%   A malformed frame is left out, but its source is kept for the checker.
expand_frame(_, Clause, []) :-
    sub_term(Access, Clause),
    compound(Access),
    compound_name_arguments(Access, '.', [Object, Key]),
    var(Object),                        % Prolog would look the key up before the frame is matched.
    !,
    arg(1, Clause, Frame),
    prolog_load_context(variable_names, Names),
    print_message(error, error(inffra(malformed_frame(Frame, dot(Object, Key), Names)), _)).
expand_frame(Module, Clause, [Source|Kept]) :-
    prolog_load_context(variable_names, Names),
    source_location(File, Line),
    copy_term('$source'(Clause, Names, File:Line), Source),
    declare_open(Module, Source),
    findall(error(inffra(Problem), _), malformed(Clause, Names, Problem), Errors),
    (   Errors == []
    ->  Kept = [Clause]
    ;   Kept = [],
        maplist(print_message(error), Errors)
    ).

%!  must_be_frame(+Clause, +Names:list) is det.
%
%   @error inffra(malformed_frame(Frame, Fault, Names))

must_be_frame(Clause, Names) :-
    forall(malformed(Clause, Names, Problem), raise(Problem)).

malformed(Clause, Names, malformed_frame(Frame, Fault, Names)) :-
    frame_clause(Clause, Frame, _, Trajectory),
    frame_fault(Frame, Trajectory, Fault).

frame_fault(Frame, _, name) :-
    \+ atom(Frame).
frame_fault(_, Trajectory, not_a_list) :-
    \+ is_list(Trajectory).
frame_fault(_, Trajectory, Fault) :-
    is_list(Trajectory),
    flat_trajectory(Trajectory, Elements),
    partition(well_formed, Elements, Sound, Unsound),
    (   member(Element, Unsound),
        Fault = step(Element)
    ;   once(append(_, [then(_), _|_], Sound)),
        Fault = then_not_last
    ;   Unsound == [],
        once(( order_fault(Sound, Fault) ; lane_fault(Trajectory, Fault) ))
    ).

%!  flat_trajectory(+Trajectory:list, -Elements:list) is det.
%
%   Elements has the lists of each any_order one after the other.

flat_trajectory([], []).
flat_trajectory([Element|Trajectory], Elements) :-
    (   subsumes_term(any_order(_), Element),
        Element = any_order(Lanes),
        is_list(Lanes),
        maplist(is_list, Lanes)
    ->  append(Lanes, Own)
    ;   Own = [Element]
    ),
    append(Own, Later, Elements),
    flat_trajectory(Trajectory, Later).

%   Each list of an any_order is a _lane_.  A state of it says how far each lane has come.

lane_fault(Trajectory, Fault) :-
    member(any_order(Lanes), Trajectory),
    (   member(Lane, Lanes),
        \+ ( last(Lane, Last), is_step(Last), \+ memberchk(gather, Lane) )
    ->  Fault = lane(Lane)
    ;   maplist(include(is_step), Lanes, Steps),
        too_many_orders(Steps, Fault)
    ).

%!  too_many_orders(+Lanes:list(list), -Fault) is semidet.
%
%   An any_order whose Lanes hold these steps would have too many states to compile and check.

too_many_orders(Lanes, too_many_orders(States, Most)) :-
    Most = 4096,
    foldl(times_states, Lanes, 1, States),
    States > Most.

times_states(Steps, States0, States) :-
    length(Steps, Count),
    States is States0 * (Count + 1).

order_fault(Trajectory, no_step) :-
    \+ ( member(Element, Trajectory), is_step(Element) ).
order_fault(Trajectory, guard_last) :-
    (   last(Trajectory, {_})
    ;   ( append(_, [private(_)|Rest], Trajectory) ; append(_, [gather|Rest], Trajectory) ),
        \+ ( member(Element, Rest), is_step(Element) )
    ).

well_formed(Element)         :- var(Element), !, fail.
well_formed(Step)            :- is_step(Step).
well_formed(gather).
well_formed({Goal})          :- callable(Goal).
well_formed(private(Goal))   :- callable(Goal).
well_formed(then(Situation)) :- nonvar(Situation).

:- multifile user:message_hook/3.

%   A variable that stands once in a frame or action is a value that nothing else constrains.
user:message_hook(singletons(Clause, _), warning, _) :-
    memberchk(Clause, [frame(_, _), frame(_, _, _), action(_, _, _, _)]),
    frame_module(_).

%!  frame_source(+Module, ?Clause, -Names:list, -Place) is nondet.
%
%   Clause is a frame/2 or frame/3 fact, and Names holds its author's `Name=Variable`.  Place
%   is `File:Line`, or `unknown` for a frame that was asserted or that a rule yields.

frame_source(Module, Clause, Names, Place) :-
    frame_clause(Clause, Frame, _, _),
    call(Module:Clause),
    (   functor(Clause, frame, Arity),
        functor(Source, frame, Arity),
        arg(1, Source, Frame),
        Module:'$source'(Source, Names, Place),
        Source =@= Clause
    ->  Source = Clause
    ;   order_key(Clause, Ordered),
        term_variables(Ordered, Variables),
        letter_names(Variables, Names),
        Place = unknown
    ).

%!  language(?Name, ?Arity) is nondet.
%
%   The predicates that mean something to inffra.  All others are knowledge.

language(frame, 2).
language(frame, 3).
language(action, 4).
language(case, 4).
language(utility, 3).
language(abstraction, 3).
language(feature, 4).
language(similar, 3).

%!  own_predicate(+Module, -Head) is nondet.
%
%   The user's files define Head.

own_predicate(Module, Head) :-
    current_predicate(Module:Name/Arity),
    \+ sub_atom(Name, 0, _, _, $),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Module)).

%!  letter_names(+Variables:list, -Names:list) is det.
%
%   Names calls Variables A, B, C and so on.

letter_names(Variables, Names) :-
    foldl(lettered, Variables, Names, 0, _).

lettered(Variable, Name=Variable, Index, Next) :-
    format(atom(Name), "~p", ['$VAR'(Index)]),
    Next is Index + 1.

:- multifile user:prolog_load_file/2.

%   A protocol of the library is a plain file, whose frames belong to the module that asks for it.
user:prolog_load_file(Module:library(inffra/protocols/Name), Options) :-
    memberchk(must_be_module(true), Options),
    load_files(Module:library(inffra/protocols/Name), [if(not_loaded)]).

% Last, because the hook is live as soon as it is loaded.
:- multifile system:term_expansion/2.

system:term_expansion(Clause, Clauses) :-
    expand(Clause, Clauses).
