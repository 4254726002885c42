:- module(inffra_fields,
          [ note_fields/1,              % +Module
            read_part/3,                % +Module, +Term, -Part
            label_text/3                % +View, +Label, -Text
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(solution_sequences)).
:- use_module('../language/calls').
:- use_module('../language/frames').
:- use_module('../language/objects').
:- use_module('../language/steps').
:- use_module(view).

/** <module> The fields of objects that a program depends on

A key is _read_ if a guard, a situation or any clause but a frame mentions it, or if a frame does
more with its value than hand it on to keys that are not read.  Ids, notes and timestamps seldom are.
*/

%!  note_fields(+Module) is det.
%
%   Find the keys that Module reads.

note_fields(Module) :-
    dynamic(Module:'$read'/1),
    retractall(Module:'$read'(_)),
    (   has_trait(Module, objects)
    ->  forall(distinct(Key, mentioned(Module, Key)), assertz(Module:'$read'(Key))),
        note_handed_on(Module)
    ;   true
    ).

mentioned(Module, Key) :-
    (   own_predicate(Module, Head),
        \+ frame_clause(Head, _, _, _),
        rule_body(Module, Head, Body),
        Term = Head-Body
    ;   frame_elements(Module, Elements),
        member(Term, Elements),
        \+ is_step(Term)
    ),
    sub_term(Key, Term),
    atom(Key).

frame_elements(Module, [Entry|Elements]) :-
    frame_entry(Module, Entry, Frame, Variables),
    frame_trajectory(Module, Frame, Variables, Trajectory),
    flat_trajectory(Trajectory, Elements).

note_handed_on(Module) :-
    (   frame_elements(Module, Elements),
        read_part(Module, Elements, Read),
        sub_term(Object, Elements),
        is_object(Object),
        get_dict(Key, Object, Value),
        \+ Module:'$read'(Key),
        ( nonvar(Value) ; contains_var(Value, Read) )
    ->  assertz(Module:'$read'(Key)),
        note_handed_on(Module)
    ;   true
    ).

%!  read_part(+Module, +Term, -Part) is det.
%
%   Part is Term, with only the keys that are read.

read_part(Module, Term, Part) :-
    (   is_object(Term)
    ->  dict_pairs(Term, Tag, Fields),
        include(is_read(Module), Fields, Read),
        dict_pairs(Kept, Tag, Read)
    ;   Kept = Term
    ),
    ( compound(Kept) -> map_parts(read_part(Module), Kept, Part) ; Part = Kept ).

is_read(Module, Key-_) :-
    Module:'$read'(Key).

%!  label_text(+View, +Label, -Text:string) is det.
%
%   Text is what the agent recalls of a peer's values: only the keys that are read, so that replies
%   recur.  A utility in Python may read any.

label_text(View, Label, Text) :-
    view_module(View, Module),
    (   has_trait(Module, objects),
        view_wants(View, utility)
    ->  read_part(Module, Label, Kept)
    ;   Kept = Label
    ),
    format(string(Text), "~k", [Kept]).
