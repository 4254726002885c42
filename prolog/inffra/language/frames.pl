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
            general_step/3,             % +Module, +Cursor, -Step
            open_step/4,                % +Module, +Cursor, +Step, -Open
            completed_step/4,           % +Module, +Cursor, +Partial, -Step
            frame_postfix/3,            % +Module, +Cursor, -Items
            frame_prefix/3,             % +Module, +Cursor, -Steps
            frame_loops/2,              % +Module, +Frame
            frame_start/3,              % +Module, ?Entry, -Cursor
            frame_advance/3,            % +Module, +Cursor0, -Cursor
            has_trait/2,                % +Module, ?Trait
            in_frame/2                  % +Frame, :Goal
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(nb_set)).
:- use_module(library(occurs), [contains_var/2, sub_term/2]).
:- use_module(library(solution_sequences)).
:- use_module(calls).
:- reexport(cursors, except([compile_cursors/5, assert_pattern/4])).
:- use_module(cursors, [compile_cursors/5, assert_pattern/4]).
:- reexport(declarations).
:- use_module('../io/messages').
:- use_module(inline).
:- use_module(objects).
:- use_module(rules).
:- use_module(said).
:- use_module(steps).
:- use_module(tables).

/** <module> Frames, compiled for matching

The frame/2 and frame/3 clauses of a module become indexed facts in that same module, so they
vanish with it.  The representation:

  - *Variables* is `v(X1, ..., Xn)`, with every variable of the frame in order of first
    occurrence.  Unifying it instantiates whatever is looked up with it.
  - *Entry* is `opens`, or `after(Situation)` for a frame that goes on from a `then`.
  - A *cursor*, `at(Frame, Done, Variables)`, stands at one place of a frame: see cursors.pl.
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
                                    '$parties'/3, '$changeable'/1, '$kind'/2, '$tables'/2,
                                    '$start'/2, '$after'/3, '$trait'/1
                                  ]),
               ( dynamic(Module:Name/Arity),
                 functor(Head, Name, Arity),
                 retractall(Module:Head)
               )),
        forall(frame_source(Module, Clause, Names, _), compile_frame(Module, Clause, Names)),
        provide_said(Module),
        note_traits(Module),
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
    ;   frame_variables(Clause, Names, All),
        compound_name_arguments(Variables, v, All),
        flat_trajectory(Trajectory, Elements),
        include(is_step, Elements, Steps),
        term_variables(Entry-Steps, Spoken),
        include(variable_in(Spoken), All, Visible),
        foldl(named(Names), Visible, Substitution, 1, _),
        assert_pattern(Module, Entry, '$entry'(Entry, Frame, Variables), 1),
        assertz(Module:'$frame'(Frame, Variables, Trajectory, Steps, Substitution)),
        maplist(step_parties, Steps, Pairs),
        append(Pairs, Named),
        list_to_set(Named, Parties),
        assertz(Module:'$parties'(Frame, Variables, Parties)),
        compile_cursors(Module, Frame, Variables, Spoken, Trajectory)
    ).

%   Positions are stored, so this order must be the same in every process.

frame_variables(Clause, Names, Variables) :-
    (   holds_object(Clause)
    ->  order_key(Clause, Ordered),
        term_variables(Names-Ordered, Variables)
    ;   term_variables(Clause, Variables)
    ).

named(Names, Variable, Name=Variable, Anonymous0, Anonymous) :-
    (   member(Name=Named, Names),
        Named == Variable
    ->  Anonymous = Anonymous0
    ;   atom_concat('_', Anonymous0, Name),
        Anonymous is Anonymous0 + 1
    ).

%   A program has _roles_ if some conversation has more than two parties.  Otherwise each frame is
%   between the same two, even one whose situation does not name them.

note_traits(Module) :-
    forall(distinct(Trait, trait(Module, Trait)), assertz(Module:'$trait'(Trait))).

trait(Module, roles) :-
    empty_nb_set(Seen),
    once(( frame_entry(Module, opens, Frame, Variables),
           third_party(Module, Frame, Variables, [], Seen)
         ; Module:'$parties'(_, _, [_, _, _|_])
         )).
trait(Module, Trait) :-
    Module:'$frame'(_, _, Trajectory, _, _),
    member(Element, Trajectory),
    memberchk(Element-Trait, [gather-gather, any_order(_)-any_order]).
trait(Module, objects) :-
    once(( own_predicate(Module, Head),
           functor(Head, Name, Arity),
           ( language(Name, Arity) -> true ; has_rules(Module, Head) ),
           rule_body(Module, Head, Body),
           sub_term(Part, Head-Body),
           ( is_object(Part) ; compound(Part), compound_name_arity(Part, Reads, 3),
                               memberchk(Reads, [get_dict, '.']) )
         )).
trait(Module, said) :-
    predicate_property(Module:said(_), implementation_module(inffra_defaults)),
    program_goal(Module, Program),
    once(( reached(Module, Program, _:Goal), subsumes_term(said(_), Goal) )).

third_party(Module, Frame, Variables, Known0, Seen) :-
    frame_parties(Module, Frame, Variables, Parties),
    frame_entry(Module, Entry, Frame, Variables),
    frame_postfix(Module, at(Frame, 0, Variables), Items),
    include(is_named(Entry), Parties, Named),
    ( Known0 = [_, _], maplist(is_named(Entry), Known0) -> New = Parties ; New = Named ),
    ( Known0 == [] -> All = Parties ; append(Known0, New, All) ),
    list_to_set(All, Known),
    (   Known = [_, _, _|_]
    ->  true
    ;   add_nb_set(Frame, Seen, true),
        last(Items, then(Situation)),
        frame_entry(Module, after(Situation), Next, Fresh),
        third_party(Module, Next, Fresh, Known, Seen)
    ).

is_named(Term, Party) :-
    var(Party),
    contains_var(Party, Term).

		 /*******************************
		 *            LOOK-UP           *
		 *******************************/

%!  frame_entry(+Module, ?Entry, ?Frame, -Variables) is nondet.

frame_entry(Module, Entry, Frame, Variables) :-
    Module:'$entry'(Entry, Frame, Variables).

%!  frame_start(+Module, ?Entry, -Cursor) is nondet.
%
%   Cursor stands at the start of a frame.  One that starts with any_order has several.

frame_start(Module, Entry, at(Frame, Done, Variables)) :-
    Module:'$entry'(Entry, Frame, Variables),
    ( Done = 0 ; Module:'$start'(Frame, Done) ).

%!  frame_advance(+Module, +Cursor0, -Cursor) is nondet.
%
%   Cursor stands one step further than Cursor0.

frame_advance(Module, at(Frame, Done0, Variables), at(Frame, Done, Variables)) :-
    Module:'$after'(Frame, Done0, Done).

%!  has_trait(+Module, ?Trait) is nondet.
%
%   The frames of Module use `roles`, `gather`, `any_order`, `objects` or `said`.

has_trait(Module, Trait) :-
    Module:'$trait'(Trait).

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
%   A Step that is given is matched, as by matches/3.

frame_next(Module, at(Frame, Done, Variables), Guards, Next, Carried) :-
    ( Module:'$next'(Frame, Done, Variables, Guards, Next, Carried) -> true ).

:- inline([frame_advance/3, has_trait/2, frame_substitution/4, frame_next/5]).

%!  general_step(+Module, +Cursor, -Step) is semidet.
%!  open_step(+Module, +Cursor, +Step, -Open) is semidet.
%!  completed_step(+Module, +Cursor, +Partial, -Step) is semidet.
%
%   The general step after Cursor is its pattern as it was written.  Open is Step, and open in the
%   objects of that pattern.  Partial matches the pattern, but may lack fields that Step has.

general_step(Module, at(Frame, Done, _), Step) :-
    frame_next(Module, at(Frame, Done, _), _, step(Step), _).

open_step(Module, Cursor, Step, Open) :-
    general_step(Module, Cursor, General),
    opened(General, Step, Open).

completed_step(Module, Cursor, Partial, Step) :-
    open_step(Module, Cursor, Partial, Open),
    frame_next(Module, Cursor, _, step(Open), _),
    frame_next(Module, Cursor, _, step(Pattern), _),
    united(Partial, Pattern, Step).

%!  frame_postfix(+Module, +Cursor, -Items:list) is det.

frame_postfix(Module, at(Frame, Done, Variables), Items) :-
    Module:'$postfix'(Frame, Done, Variables, Items),
    !.

%!  frame_prefix(+Module, +Cursor, -Steps:list) is det.
%
%   Steps are the frame's steps behind Cursor.

frame_prefix(Module, at(Frame, Done, Variables), Steps) :-
    frame_steps(Module, Frame, Variables, All),
    steps_done(Done, Count),
    length(Steps, Count),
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
