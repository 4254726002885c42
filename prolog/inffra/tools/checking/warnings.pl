:- module(inffra_warnings,
          [ program_warnings/2          % +Module, -Problems
          ]).
:- use_module(library(lists)).
:- use_module(library(occurs), [sub_term/2, sub_var/2]).
:- use_module('../../language/calls').
:- use_module('../../language/frames').
:- use_module(chains).
:- use_module(goals).
:- use_module(moves).
:- use_module(sources).
:- use_module('../../language/steps').

/** <module> What may be a mistake

Files with warnings still load.  A protocol may come without knowledge, and a shared file may lean
on what each agent's own file defines.
*/

%!  program_warnings(+Module, -Problems:list) is det.
%
%   Problems holds `problem(warning, File:Line, Text)`.

program_warnings(Module, Problems) :-
    written_frames(Module, Frames),
    problems(warning, warning(Module, Frames), Problems).

warning(Module, [], source(file, [], Place), no_frames) :-
    first_place(Module, Place).
warning(Module, [written(_, _, _, source(_, _, File:_))|_], source(file, [], File:1), no_library) :-
    module_property(inffra, file(Library)),
    \+ source_file_property(Library, load_context(Module, _:_, _)).
warning(Module, Frames, Source, Fault) :-
    member(written(_, _, Trajectory, Source), Frames),
    member(Element, Trajectory),
    element_warning(Element, Module, Fault).
warning(_, Frames, Source, forgotten(Variable, Step, Later)) :-
    member(written(_, Entry, Trajectory, Source), Frames),
    forgotten(Trajectory, Entry, Variable, Step, Later).
warning(Module, _, source(action(Action), [], Place), loose_effect(+Fact)) :-
    written_clause(Module, action(Agent, Action, Preconditions, Effects), Body, Place),
    is_list(Effects),
    member(Effect, Effects),
    subsumes_term(+_, Effect),
    Effect = +Fact,
    term_variables(Agent-Action-Preconditions-Body, Bound),
    \+ term_variables(Bound-Fact, Bound).
warning(Module, _, source(file, [], Place), Fault) :-
    own_rule(Module, Body, Place),
    goal_error(Module, Body, Fault).
warning(Module, Frames, source(file, [], Place), near_miss(Name/Arity, Form)) :-
    own_predicate(Module, Head),
    functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, dynamic),
    near_miss(Name/Arity, Form),
    \+ used(Module, Frames, Head),
    once(written_clause(Module, Head, _, Place)).
warning(Module, _, Source, Fault) :-
    move_warning(Module, Source, Fault).
warning(_, Frames, Source, Fault) :-
    chain_warning(Frames, Source, Fault).

element_warning(private(Goal), Module, private(Fault)) :-
    callable(Goal),
    goal_error(Module, Goal, Fault).
element_warning(do(Agent, Action), Module, no_action(do(Agent, Action))) :-
    \+ rule_body(Module, action(Agent, Action, _, _), _).
element_warning(Element, Module, not_an_object(Dict)) :-
    ( is_step(Element) ; Element = then(_) ),
    sub_term(Dict, Element),
    is_dict(Dict, Tag),
    Tag \== json,
    once(( var(Tag) ; has_trait(Module, objects) ; atom(Tag), resembles(Tag, json) )).

%   A guard speaks of Variable, which is first said in Later.  But it is behind once Step is sent,
%   and no guard after that takes Variable up again.

forgotten(Trajectory, Entry, Variable, Step, Later) :-
    append(Before, [Guard|After], Trajectory),
    ( Guard = {_} ; Guard = private(_) ),
    once(( append(_, [Step|Rest], After), is_step(Step) )),
    include(is_step, Before, Said),
    term_variables(Entry-Said-Step, Known),
    term_variables(Known-Guard, All),
    append(Known, New, All),
    member(Variable, New),
    once(( member(Later, Rest), sub_var(Variable, Later) )),
    is_step(Later).

own_rule(Module, Body, Place) :-
    own_predicate(Module, Head),
    \+ predicate_property(Module:Head, number_of_rules(0)),
    written_clause(Module, Head, Body, Place).

%   near_miss(+Predicate, -Form): Predicate is a slip or an argument away from the language's Form.

near_miss(Name/Arity, Form) :-
    \+ form(Name/Arity, _),
    form(Meant/Needed, Form),
    (   Name == Meant
    ->  Name \== frame,                 % Which is an error.
        abs(Arity - Needed) =:= 1
    ;   Arity == Needed,
        resembles(Name, Meant)
    ).

form(frame/2,       'frame(Name, Steps)').
form(frame/3,       'frame(Name, Situation, Steps)').
form(action/4,      'action(Agent, Action, Preconditions, Effects)').
form(case/4,        'case(Frame, Substitution, Conditions, Count)').
form(utility/3,     'utility(Agent, Step, Value)').
form(abstraction/3, 'abstraction(Agent, Prefix, State)').
form(feature/4,     'feature(Agent, Prefix, Step, Feature)').
form(similar/3,     'similar(Term1, Term2, Degree)').

used(Module, Frames, Head) :-
    (   own_rule(Module, Goal, _)
    ;   member(written(_, _, Trajectory, _), Frames),
        ( member({Goal}, Trajectory) ; member(private(Goal), Trajectory) )
    ;   clause(Module:action(_, _, Preconditions, _), _),
        is_list(Preconditions),
        member(Goal, Preconditions)
    ),
    called(Module, Goal, Called),
    Called = Head.
