:- module(inffra_weight,
          [ case_weight/2,              % +Variables, -Weight
            reclaim/1                   % +Weight
          ]).
:- use_module(library(apply)).
:- use_module(library(terms), [term_size/2]).
:- set_prolog_flag(optimise, true).

/** <module> The memory that a case takes, and getting it back
*/

%!  case_weight(+Variables:compound, -Weight:number) is det.
%
%   Weight is 1 for a case of ordinary size, and grows with the memory that a larger one can take.
%   Most of that lies in the count tables, which key each symbol by its whole path.  So a symbol
%   has a size of 1 for each level down to it, and 1 for each 128 characters.  Up to size 12
%   a case weighs 1, and each 4 more add 1.  Sums of such quarters are exact.

case_weight(Variables, Weight) :-
    Variables =.. [_|Values],
    foldl(add_size(1), Values, 0, Size),
    Weight is max(1, (Size - 8) / 4).

add_size(Depth, Term, Size0, Size) :-
    symbol_parts(Term, Symbol, Parts),
    characters(Symbol, Length),
    Size1 is Size0 + Depth + Length // 128,
    Below is Depth + 1,
    foldl(add_size(Below), Parts, Size1, Size).

symbol_parts(Term, Symbol, Parts) :-
    (   is_list(Term)
    ->  Symbol = [],
        Parts = Term
    ;   compound(Term)
    ->  compound_name_arguments(Term, Symbol, Parts)
    ;   Symbol = Term,
        Parts = []
    ).

characters(Symbol, Length) :-
    (   atom(Symbol)
    ->  atom_length(Symbol, Length)
    ;   term_size(Symbol, Cells),
        Length is 8 * Cells
    ).

%!  reclaim(+Weight:number) is det.
%
%   Cases of Weight have been forgotten.  Prolog collects atoms by their number and not by their
%   length, so it would leave thousands of long ones lying.  A collection visits every atom of the
%   process, so it waits until enough has been forgotten in all modules together.

reclaim(Weight) :-
    flag(inffra_forgotten, Earlier, Earlier + Weight),
    (   Earlier + Weight >= 2000
    ->  flag(inffra_forgotten, _, 0),
        garbage_collect_clauses,
        garbage_collect_atoms
    ;   true
    ).
