:- module(inffra_frames,
          [ compile_frames/1,           % +Module
            outdate_program/1,          % +Module
            frames_version/2,           % +Module, -Version
            frame_entry/4,              % +Module, ?Entry, ?Frame, -Variables
            frame_trajectory/4,         % +Module, ?Frame, ?Variables, -Trajectory
            frame_steps/4,              % +Module, ?Frame, ?Variables, -Steps
            frame_substitution/4,       % +Module, ?Frame, ?Variables, -Substitution
            frame_parties/4,            % +Module, +Frame, ?Variables, -Parties
            frame_next/5,               % +Module, +Cursor, -Guards, -Next, -Carried
            frame_postfix/3,            % +Module, +Cursor, -Items
            frame_prefix/3,             % +Module, +Cursor, -Steps
            frame_loops/2,              % +Module, +Frame
            items_steps/2,              % +Items, -Steps
            variable_in/2,              % +Variables, @Variable
            in_frame/2                  % +Frame, :Goal
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(prolog_code), [comma_list/2]).
:- reexport(declarations).
:- use_module('../io/messages').
:- use_module(rules).
:- use_module(steps).
:- use_module(tables).

/** <module> Frames, compiled for matching

The frame/2 and frame/3 clauses of a module become indexed facts in that same module, so they
vanish with it.  The representation:

  - *Variables* is `v(X1, ..., Xn)`, with every variable of the frame in order of first
    occurrence.  Unifying it instantiates whatever is looked up with it.
  - *Entry* is `opens`, or `after(Situation)` for a frame that goes on from a `then`.
  - A *cursor*, `at(Frame, Done, Variables)`, stands after the first Done steps of a frame.
  - *Items* are the trajectory's elements with one functor a kind: `guard(Goals)`,
    `private(Sender, Goals)`, `say(Message)`, `do(Agent, Action)` and `then(Situation)`.
*/

:- meta_predicate in_frame(+, 0).

:- dynamic compiled/2.                  % Module, Version

		 /*******************************
		 *           COMPILING          *
		 *******************************/

%!  compile_frames(+Module) is det.
%
%   Bring the compiled facts of Module up to date with its frames.  Everything else in this
%   file expects that this has been done.

compile_frames(Module) :-
    (   compiled(Module, Version),
        frames_version(Module, Version)
    ->  true
    ;   forall(( language(Name, Arity) ; Name/Arity = '$source'/3 ),
               ensure_defined(Module, Name/Arity)),
        forall(member(Name/Arity, [ '$entry'/3, '$frame'/5, '$next'/6, '$postfix'/4, '$loops'/2,
                                    '$parties'/3, '$changeable'/1, '$kind'/2, '$tables'/2
                                  ]),
               ( dynamic(Module:Name/Arity),
                 functor(Head, Name, Arity),
                 retractall(Module:Head)
               )),
        forall(frame_source(Module, Clause, Names, _), compile_frame(Module, Clause, Names)),
        classify_rules(Module),
        note_tables(Module),
        frames_version(Module, Version),
        retractall(compiled(Module, _)),
        assertz(compiled(Module, Version))
    ),
    refresh_tables(Module).

%!  outdate_program(+Module) is det.
%
%   The rules of Module may have changed, as they may with each file that is loaded into it.

outdate_program(Module) :-
    retractall(compiled(Module, _)).

ensure_defined(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    (   current_predicate(Module:Name/Arity),
        predicate_property(Module:Head, implementation_module(Module))
    ->  true
    ;   dynamic(Module:Name/Arity)
    ).

%!  frames_version(+Module, -Version) is det.
%
%   Version changes whenever a frame or an authored case of Module does.

frames_version(Module, Version) :-
    findall(Generation,
            ( member(Head, [frame(_, _), frame(_, _, _), case(_, _, _, _)]),
              predicate_property(Module:Head, last_modified_generation(Generation))
            ),
            Version).

compile_frame(Module, Clause, Names) :-
    must_be_frame(Clause, Names),
    frame_clause(Clause, Frame, Entry, Trajectory),
    (   Module:'$entry'(_, Frame, _)
    ->  true                            % A duplicate name, which the checker reports.
    ;   term_variables(Clause, All),
        compound_name_arguments(Variables, v, All),
        trajectory_items(Trajectory, Items),
        items_steps(Items, Steps),
        term_variables(Entry-Steps, Spoken),
        include(variable_in(Spoken), All, Visible),
        foldl(named(Names), Visible, Substitution, 1, _),
        assertz(Module:'$entry'(Entry, Frame, Variables)),
        assertz(Module:'$frame'(Frame, Variables, Trajectory, Steps, Substitution)),
        maplist(step_parties, Steps, Pairs),
        append(Pairs, Named),
        list_to_set(Named, Parties),
        assertz(Module:'$parties'(Frame, Variables, Parties)),
        compile_cursors(Items, Module, Frame, 0, Variables, Spoken)
    ).

named(Names, Variable, Name=Variable, Anonymous0, Anonymous) :-
    (   member(Name=Named, Names),
        Named == Variable
    ->  Anonymous = Anonymous0
    ;   atom_concat('_', Anonymous0, Name),
        Anonymous is Anonymous0 + 1
    ).

trajectory_items([], []).
trajectory_items([Element|Rest], [Item|Items]) :-
    element_item(Element, Rest, Item),
    trajectory_items(Rest, Items).

element_item({Goal},            _,    guard(Goals))           :- !, goal_list(Goal, Goals).
element_item(private(Goal),     Rest, private(Sender, Goals)) :- !, goal_list(Goal, Goals),
                                                                 next_sender(Rest, Sender).
element_item(then(Situation),   _,    then(Situation))        :- !.
element_item(do(Agent, Action), _,    do(Agent, Action))      :- !.
element_item(Message,           _,    say(Message)).

next_sender(Elements, Sender) :-
    include(is_step, Elements, [Step|_]),
    step_sender(Step, Sender).

%   Each goal of a guard waits for open variables on its own, unless a cut ties them together.
goal_list(Goal, Goals) :-
    (   has_cut(Goal)
    ->  Goals = [call(Goal)]
    ;   comma_list(Goal, Goals)
    ).

compile_cursors(Items, Module, Frame, Done, Variables, Spoken) :-
    assertz(Module:'$postfix'(Frame, Done, Variables, Items)),
    leading_guards(Items, Guards, Rest),
    (   Rest = [Item|Later]
    ->  term_variables(Guards, Guarded),
        term_variables(Rest, Needed),
        include(variable_in(Needed), Guarded, Shared),
        exclude(variable_in(Spoken), Shared, Carried),
        (   item_step(Item, Step)
        ->  assertz(Module:'$next'(Frame, Done, Variables, Guards, step(Step), Carried)),
            Next is Done + 1,
            compile_cursors(Later, Module, Frame, Next, Variables, Spoken)
        ;   assertz(Module:'$next'(Frame, Done, Variables, Guards, Item, Carried))
        )
    ;   assertz(Module:'$next'(Frame, Done, Variables, [], end, []))
    ).

leading_guards([Item|Items], [Item|Guards], Rest) :-
    ( Item = guard(_) ; Item = private(_, _) ),
    !,
    leading_guards(Items, Guards, Rest).
leading_guards(Rest, [], Rest).

item_step(say(Message),      Message).
item_step(do(Agent, Action), do(Agent, Action)).

		 /*******************************
		 *            LOOK-UP           *
		 *******************************/

%!  frame_entry(+Module, ?Entry, ?Frame, -Variables) is nondet.

frame_entry(Module, Entry, Frame, Variables) :-
    Module:'$entry'(Entry, Frame, Variables).

%!  frame_trajectory(+Module, ?Frame, ?Variables, -Trajectory:list) is nondet.
%
%   Trajectory is the list that the author wrote, with its guards and `then`.

frame_trajectory(Module, Frame, Variables, Trajectory) :-
    Module:'$frame'(Frame, Variables, Trajectory, _, _).

%!  frame_steps(+Module, ?Frame, ?Variables, -Steps:list) is nondet.
%
%   Steps is the paper's T(F): the messages and actions alone.

frame_steps(Module, Frame, Variables, Steps) :-
    Module:'$frame'(Frame, Variables, _, Steps, _).

%!  frame_substitution(+Module, ?Frame, ?Variables, -Substitution:list) is nondet.
%
%   Substitution holds `Name=Value` for the variables of the situation and the steps.

frame_substitution(Module, Frame, Variables, Substitution) :-
    Module:'$frame'(Frame, Variables, _, _, Substitution).

%!  frame_parties(+Module, +Frame, ?Variables, -Parties:list) is det.
%
%   Parties are the distinct senders and receivers of the frame's steps.

frame_parties(Module, Frame, Variables, Parties) :-
    Module:'$parties'(Frame, Variables, Parties),
    !.

%!  frame_next(+Module, +Cursor, -Guards:list, -Next, -Carried:list) is det.
%
%   Next is `step(Step)`, `then(Situation)` or `end`, and Guards are the items before it.
%   Carried are the variables that no step mentions, which Guards hand on to what follows.

frame_next(Module, at(Frame, Done, Variables), Guards, Next, Carried) :-
    Module:'$next'(Frame, Done, Variables, Guards, Found, Carried),
    !,
    Next = Found.

%!  frame_postfix(+Module, +Cursor, -Items:list) is det.

frame_postfix(Module, at(Frame, Done, Variables), Items) :-
    Module:'$postfix'(Frame, Done, Variables, Items),
    !.

%!  frame_prefix(+Module, +Cursor, -Steps:list) is det.
%
%   Steps are the frame's steps behind Cursor.

frame_prefix(Module, at(Frame, Done, Variables), Steps) :-
    frame_steps(Module, Frame, Variables, All),
    length(Steps, Done),
    append(Steps, _, All),
    !.

%!  frame_loops(+Module, +Frame) is semidet.
%
%   Going by the patterns, a conversation can come from Frame to Frame again.

frame_loops(Module, Frame) :-
    (   Module:'$loops'(Frame, Known)
    ->  Known == true
    ;   findall(Next, successor(Module, Frame, Next), Successors),
        ( reaches(Successors, Module, Frame, []) -> Loops = true ; Loops = false ),
        assertz(Module:'$loops'(Frame, Loops)),
        Loops == true
    ).

reaches([Frame|Frames], Module, Goal, Seen) :-
    (   Frame == Goal
    ->  true
    ;   memberchk(Frame, Seen)
    ->  reaches(Frames, Module, Goal, Seen)
    ;   findall(Next, successor(Module, Frame, Next), Queue, Frames),
        reaches(Queue, Module, Goal, [Frame|Seen])
    ).

successor(Module, Frame, Next) :-
    frame_postfix(Module, at(Frame, 0, _), Items),
    last(Items, then(Situation)),
    frame_entry(Module, after(Situation), Next, _).

%!  items_steps(+Items:list, -Steps:list) is det.

items_steps(Items, Steps) :-
    convlist(item_step, Items, Steps).

%!  variable_in(+Variables:list, @Variable) is semidet.

variable_in([First|Variables], Variable) :-
    (   First == Variable
    ->  true
    ;   variable_in(Variables, Variable)
    ).

%!  in_frame(+Frame, :Goal) is nondet.
%
%   Call Goal, and name Frame in any exception that it raises.

in_frame(Frame, Goal) :-
    catch(Goal, Error, blame(Frame, Error)).

blame(Frame, Error) :-
    (   Error \= error(inffra(in_frame(_, _)), _),
        ( Error = error(_, _) ; Error == inference_limit_exceeded )
    ->  raise(in_frame(Frame, Error))
    ;   nb_setval(inffra_frame, [Frame]),           % An abort cannot be replaced.
        throw(Error)
    ).

:- multifile system:term_expansion/2.

system:term_expansion(end_of_file, _) :-
    prolog_load_context(module, Module),
    outdate_program(Module),
    fail.
