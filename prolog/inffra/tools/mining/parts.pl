:- module(inffra_mining_parts,
          [ step_parts/4,               % ?Step, ?Sender, ?Receiver, ?Body
            shape_path/2,               % +Shape, -Path
            path_part/3,                % +Path, +Term, -Part
            term_part/2,                % +Term, -Part
            is_opaque/1,                % @Term
            grouped/2,                  % +Pairs, -Groups
            tally/2,                    % +Items, -Counts
            surprise/4                  % +Hits, +Among, +Total, -Nats
          ]).
:- use_module(library(lists)).
:- use_module(library(pairs)).

/** <module> What the stages of mining share

A shape is the part of a term that the protocol fixes: `any`, fixed(Atomic), or
compound(Name, Shapes). A path is a list of argument numbers, from the outside in.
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

%!  shape_path(+Shape, -Path) is nondet.
%
%   Path leads to a proper part of Shape. Wholes come before their parts.

shape_path(compound(_, Shapes), [N|Path]) :-
    nth1(N, Shapes, Shape),
    (   Path = []
    ;   shape_path(Shape, Path)
    ).

%!  path_part(+Path, +Term, -Part) is semidet.

path_part([], Term, Term).
path_part([N|Path], Term, Part) :-
    arg(N, Term, Argument),
    path_part(Path, Argument, Part).

%!  term_part(+Term, -Part) is multi.
%
%   Part is Term or lies within it. The parts of a list are its members, and not its many tails.

term_part(Term, Term).
term_part(Term, Part) :-
    (   is_list(Term)
    ->  member(Argument, Term)
    ;   compound(Term),
        arg(_, Term, Argument)
    ),
    term_part(Argument, Part).

%!  is_opaque(@Term) is semidet.
%
%   A frame cannot take Term apart: it is a dict, or would be read as a dict's field.

is_opaque(Term) :-
    compound(Term),
    ( is_dict(Term) -> true ; compound_name_arity(Term, Name, 2), Name == '.' ).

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
