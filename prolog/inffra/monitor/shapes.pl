:- module(inffra_shapes,
          [ row_shape/4                 % +General, +Parties, +Instance, -Row
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs), [contains_var/2]).
:- use_module(library(pairs)).
:- use_module('../io/terms').
:- use_module('../language/objects').
:- use_module('../language/steps').
:- use_module('../reasoning/judging', [is_arithmetic/1]).

/** <module> A pattern and its constraints, as python/inffra/protocol/schema.py takes them

| Shape | |
| `["known", Text]` | One value |
| `["open", Facts]` | Any value of which each `[Keyword, Value]` holds |
| `["object", Keys, Shapes, Exact]` | Exact is 1 if it may have no further keys |
| `["array", Shapes]` | |
| `["text", Text, Facts]` | A term that is no JSON data, and the Facts of each `_HOLE_` |
*/

%!  row_shape(+General, +Parties:list, +Instance:pair, -Row:list) is multi.
%
%   Row is `[Performative, Receivers, Contents]`; the last two hold one shape or none.  Instance is
%   `Step-Constraints`, General is Step as its author wrote it, and an open receiver is none of Parties.

row_shape(General, Parties, Step-Constraints, [Performative, Receivers, Contents]) :-
    functor(Step, Name, _),
    atom_string(Name, Performative),
    (   step_content(Step, Content),
        \+ is_data(Content)
    ->  maplist(spelled_out, Constraints),
        forall(( member(Goal, Constraints), ground(Goal), is_arithmetic(Goal) ), Goal)
    ;   true
    ),
    (   step_receiver(Step, Receiver)
    ->  shape([\+ member(Receiver, Parties)|Constraints], _, Receiver, Shape),
        Receivers = [Shape]
    ;   Receivers = []
    ),
    findall(Whole,
            ( step_content(Step, Said),
              step_content(General, Written),
              content_shape(Constraints, Written, Said, Whole)
            ),
            Contents).

%   A pattern of text cannot state a range, so a short one is listed.

spelled_out(Goal) :-
    (   Goal = between(Low, High, _),
        integer(Low),
        integer(High),
        High - Low < 200
    ->  call(Goal)
    ;   true
    ).

content_shape(Constraints, Written, Content, Shape) :-
    (   ( is_data(Content) ; ground(Content) )
    ->  shape(Constraints, Written, Content, Shape)
    ;   phrase(holes(Content), Holes),
        maplist(facts(Constraints), Holes, Facts),
        maplist(hole_name, Holes, Names),
        term_text(Content, Names, Text),
        Shape = ["text", Text, Facts]
    ).

hole_name(Hole, '_HOLE_'=Hole).

holes(Term) --> { var(Term) }, !, [Term].
holes(Term) --> { compound(Term), !, compound_name_arguments(Term, _, Parts) }, foldl(holes, Parts).
holes(_)    --> [].

is_data(Term) :-
    (   is_object(Term)
    ->  forall(get_dict(_, Term, Value), is_data(Value))
    ;   is_list(Term)
    ->  maplist(is_data, Term)
    ;   ( var(Term) ; atom(Term) ; number(Term) ; Term = @(_), ground(Term) )
    ->  true
    ).

shape(Constraints, Written, Term, Shape) :-
    (   var(Term)
    ->  facts(Constraints, Term, Facts),
        Shape = ["open", Facts]
    ;   ground(Term),
        \+ ( holds_object(Written), is_data(Term) )
    ->  normal_objects(Term, Normal),
        term_text(Normal, Text),
        Shape = ["known", Text]
    ;   is_object(Term)
    ->  dict_pairs(Term, _, Pairs),
        pairs_keys_values(Pairs, Keys, Values),
        (   is_object(Written)
        ->  Exact = 0,
            maplist(field(Written), Keys, Parts)
        ;   Exact = 1
        ),
        maplist(shape(Constraints), Parts, Values, Shapes),
        maplist(atom_string, Keys, Names),
        Shape = ["object", Names, Shapes, Exact]
    ;   ( is_list(Written) -> Parts = Written ; true ),
        maplist(shape(Constraints), Parts, Term, Shapes),
        Shape = ["array", Shapes]
    ),
    !.

field(Object, Key, Value) :-
    get_dict(Key, Object, Value).

facts(Constraints, Variable, Facts) :-
    findall(Fact, ( member(Goal, Constraints), fact(Goal, Variable, Fact) ), Facts).

fact(Goal, Variable, ["type", Type]) :-
    type_test(Goal, Tested, Type),
    Tested == Variable.
fact(Goal, Variable, ["type", "number"]) :-
    is_arithmetic(Goal),
    contains_var(Variable, Goal).
fact(Goal, Variable, [Keyword, Bound]) :-
    bound(Goal, Bounded, Keyword, Expression),
    Bounded == Variable,
    ground(Expression),
    catch(Value is Expression, error(_, _), fail),
    abs(Value) < 1e100,
    ( integer(Value) -> Bound = Value ; Bound is float(Value) ).
fact(Goal, Variable, ["not", Text]) :-
    excluded(Goal, Tested, Value),
    Tested == Variable,
    atomic(Value),
    term_text(Value, Text).

type_test(number(X),        X, "number").
type_test(integer(X),       X, "integer").
type_test(between(_, _, X), X, "integer").
type_test(float(X),         X, "float").
type_test(atom(X),          X, "string").
type_test(is_list(X),       X, "array").

bound(X < Y,              X, "exclusiveMaximum", Y).
bound(Y > X,              X, "exclusiveMaximum", Y).
bound(X > Y,              X, "exclusiveMinimum", Y).
bound(Y < X,              X, "exclusiveMinimum", Y).
bound(X =< Y,             X, "maximum",          Y).
bound(Y >= X,             X, "maximum",          Y).
bound(X >= Y,             X, "minimum",          Y).
bound(Y =< X,             X, "minimum",          Y).
bound(between(Y, _, X),   X, "minimum",          Y).
bound(between(_, Y, X),   X, "maximum",          Y).
bound(A =:= B,            X, Keyword,            Y) :- member(Side, [A =< B, A >= B]),
                                                       bound(Side, X, Keyword, Y).

excluded(Goal, X, Y) :-
    member(Goal, [A \== B, A \= B, A =\= B, dif(A, B)]),
    member(X-Y, [A-B, B-A]).
excluded(\+ Goal, X, Y) :-
    nonvar(Goal),
    member(Goal, [member(X, List), memberchk(X, List)]),
    is_list(List),
    member(Y, List).
