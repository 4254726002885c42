:- module(inffra_mining_parts,
          [ step_parts/4,               % ?Step, ?Sender, ?Receiver, ?Body
            shape_part/3,               % +Shape, ?Key, -Part
            shape_path/2,               % +Shape, -Path
            is_open_shape/1,            % +Shape
            part/3,                     % ?Key, +Term, -Part
            path_part/3,                % +Path, +Term, -Part
            term_part/2,                % +Term, -Part
            term_path/3,                % +Term, -Path, -Part
            is_opaque/1,                % @Term
            grouped/2,                  % +Pairs, -Groups
            tally/2,                    % +Items, -Counts
            surprise/4                  % +Hits, +Among, +Total, -Nats
          ]).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../../language/objects', [is_object/1]).

/** <module> What the stages of mining share

A shape is the part of a term that the protocol fixes: `any`, fixed(Constant),
compound(Name, Shapes), or object(Fields), which has Key-Shape for the keys that are not optional.
A path is a list of argument numbers and keys, from the outside in.
*/

%!  step_parts(?Step, ?Sender, ?Receiver, ?Body) is det.
%
%   Body is Step without its parties. Either Step or Body is given. A `do` leaves Receiver alone.

step_parts(do(Agent, Action), Agent, _, do(Action)) :-
    !.
step_parts(Step, Sender, Receiver, Body) :-
    (   nonvar(Step)
    ->  compound_name_arguments(Step, Performative, [Sender, Receiver|Content]),
        compound_name_arguments(Body, Performative, Content)
    ;   compound_name_arguments(Body, Performative, Content),
        compound_name_arguments(Step, Performative, [Sender, Receiver|Content])
    ).

%!  shape_part(+Shape, ?Key, -Part) is nondet.
%!  part(?Key, +Term, -Part) is nondet.
%
%   Part is directly within Shape or Term. Key is an argument's number, or an object's key.

shape_part(compound(_, Shapes), N, Shape) :-
    nth1(N, Shapes, Shape).
shape_part(object(Fields), Key, Shape) :-
    member(Key-Shape, Fields).

part(Key, Term, Part) :-
    (   is_dict(Term)
    ->  get_dict(Key, Term, Part)
    ;   compound(Term),
        arg(Key, Term, Part)
    ).

%!  shape_path(+Shape, -Path) is nondet.
%
%   Path leads to a proper part of Shape that a step may repeat. Wholes come before their parts.

shape_path(Shape, [Key|Path]) :-
    shape_part(Shape, Key, Part),
    (   Path = [],
        \+ is_open_shape(Part)
    ;   shape_path(Part, Path)
    ).

%!  is_open_shape(+Shape) is semidet.
%
%   Shape holds an object. Its pattern leaves out optional keys, so cannot stand for all of it.

is_open_shape(Shape) :-
    (   Shape = object(_)
    ->  true
    ;   once(( shape_part(Shape, _, Part), is_open_shape(Part) ))
    ).

%!  path_part(+Path, +Term, -Part) is semidet.

path_part([], Term, Term).
path_part([Key|Path], Term, Part) :-
    part(Key, Term, Argument),
    path_part(Path, Argument, Part).

%!  term_part(+Term, -Part) is multi.
%!  term_path(+Term, -Path, -Part) is multi.
%
%   Part is Term or lies within it. The parts of a list are its members, and not its many tails.
%   In Path, each of them is a `member`.

term_part(Term, Part) :-
    term_path(Term, _, Part).

term_path(Term, [], Term).
term_path(Term, [Key|Path], Part) :-
    (   is_list(Term)
    ->  Key = member,
        member(Argument, Term)
    ;   part(Key, Term, Argument)
    ),
    term_path(Argument, Path, Part).

%!  is_opaque(@Term) is semidet.
%
%   A frame cannot take Term apart: it is a dict but no object, or would be read as a dict's field.

is_opaque(Term) :-
    compound(Term),
    ( is_dict(Term) -> \+ is_object(Term) ; compound_name_arity(Term, Name, 2), Name == '.' ).

%!  grouped(+Pairs, -Groups) is det.
%
%   Groups has one Key-Values for each key of Pairs, in the order of the keys.

grouped(Pairs, Groups) :-
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups).

%!  tally(+Items, -Counts) is det.
%
%   Counts has one Item-Count for each distinct item, in the order of the items.

tally(Items, Counts) :-
    msort(Items, Sorted),
    clumped(Sorted, Counts).

%!  surprise(+Hits, +Among, +Total, -Nats) is det.
%
%   Nats is minus the logarithm of the chance that Hits marks, spread at random over Total places,
%   all land on a given Among of them. This is Fisher's exact test for a table with an empty cell.

surprise(Hits, Among, Total, Nats) :-
    Nats is lgamma(Total + 1) - lgamma(Total - Hits + 1)
          - lgamma(Among + 1) + lgamma(Among - Hits + 1).
