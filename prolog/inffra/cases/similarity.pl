:- module(inffra_similarity,
          [ similarity/3,               % :Term1, +Term2, -Degree
            weighted_parts/3,           % +Term, -Constant, -Parts
            tally/4,                    % +Table, +Path, +Term, +Count
            tallied/4,                  % +Table, +Path, +Term, -Sum
            count_up/3,                 % +Table, +Key, +Count
            count_of/3                  % +Table, +Key, -Count
          ]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../language/objects').
:- set_prolog_flag(optimise, true).

/** <module> Similarity of terms, one by one and in bulk

The default similarity is a weighted sum over positions.  So the summed similarity of a term to
any number of others follows from how often each symbol stands at each position among them.
tally/4 keeps those counts in a trie, and tallied/4 reads the sum off it.
*/

:- meta_predicate similarity(:, +, -).

%!  similarity(:Term1, +Term2, -Degree:number) is det.
%
%   Degree lies in 0..1.  It is 1 if either term is a variable, and otherwise what similar/3
%   says, where that succeeds.  Failing that, lists score the sum over their positions divided
%   by the longer length, objects the same over their keys, compounds of one name and arity the
%   mean over their arguments, and other terms 1 if equal and 0 if not.
%
%       ?- similarity(give(bike,ann), give(tent,ann), Degree).
%       Degree = 0.5.

similarity(Qualified, Term2, Degree) :-
    Qualified = Module:Term1,
    degree(Module, Term1, Term2, Degree).

degree(Module, Term1, Term2, Degree) :-
    (   ( var(Term1) ; var(Term2) )
    ->  Degree = 1
    ;   current_predicate(Module:similar/3),
        copy_term(Term1-Term2, Copy1-Copy2),
        Module:similar(Copy1, Copy2, Given)
    ->  must_be(between(0.0, 1.0), Given),
        Degree = Given
    ;   shape(Term1, Shape1, Parts1),
        shape(Term2, Shape2, Parts2),
        (   width(Shape1, Shape2, Width)
        ->  (   Shape1 = object(_)
            ->  findall(One-Other, shared_field(Term1, Term2, One, Other), Both),
                pairs_keys_values(Both, Ones, Others)
            ;   Ones-Others = Parts1-Parts2
            ),
            sum_degrees(Ones, Others, Module, 0, Sum),
            Degree is Sum / Width
        ;   Shape1 == Shape2
        ->  Degree = 1
        ;   Degree = 0
        )
    ).

shared_field(Object1, Object2, One, Other) :-
    dict_pairs(Object1, _, Fields),
    member(Key-One, Fields),
    get_dict(Key, Object2, Other).

sum_degrees([Term1|Terms1], [Term2|Terms2], Module, Sum0, Sum) :-
    !,
    degree(Module, Term1, Term2, Degree),
    Sum1 is Sum0 + Degree,
    sum_degrees(Terms1, Terms2, Module, Sum1, Sum).
sum_degrees(_, _, _, Sum, Sum).

shape(Term, Shape, Parts) :-
    (   \+ compound(Term)
    ->  Shape = leaf(Term),
        Parts = []
    ;   is_list(Term)
    ->  length(Term, Length),
        Shape = list(Length),
        Parts = Term
    ;   is_object(Term)
    ->  dict_pairs(Term, _, Fields),
        pairs_values(Fields, Parts),
        length(Parts, Size),
        ( Size =:= 0 -> Shape = leaf(Term) ; Shape = object(Size) )
    ;   compound_name_arguments(Term, Name, Parts),
        compound_name_arity(Term, Name, Arity),
        (   Arity =:= 0
        ->  Shape = leaf(Term)
        ;   Shape = Name/Arity
        )
    ).

%   width(+Shape1, +Shape2, -Width): the shapes are compared part by part, over Width positions.

width(list(Length1), list(Length2), Width) :-
    Width is max(Length1, Length2).
width(object(Size1), object(Size2), Width) :-
    Width is max(Size1, Size2).
width(Name/Arity, Name/Arity, Arity).

%!  weighted_parts(+Pattern, -Constant:number, -Parts:list(pair)) is det.
%
%   The default similarity of two instances of Pattern is Constant, plus that of each Part in
%   `Part-Weight` times its Weight.  A part is a variable, or a list of unknown length.

weighted_parts(Pattern, Constant, Parts) :-
    phrase(open_parts(1.0, Pattern), Pairs),
    merge_parts(Pairs, Parts),
    pairs_values(Parts, Weights),
    sum_list(Weights, Open),
    Constant is max(0.0, 1.0 - Open).

open_parts(Weight, Term) -->
    (   { var(Term) ; Term = [_|_], \+ is_list(Term) }
    ->  [Term-Weight]
    ;   { shape(Term, Shape, Parts), width(Shape, Shape, Width) }
    ->  { Share is Weight / Width },
        foldl(open_parts(Share), Parts)
    ;   []
    ).

merge_parts([], []).
merge_parts([Part-Weight|Pairs], [Part-Total|Parts]) :-
    partition(same_part(Part), Pairs, Same, Others),
    pairs_values(Same, Weights),
    sum_list([Weight|Weights], Total),
    merge_parts(Others, Parts).

same_part(Part, Other-_) :-
    Part == Other.

%!  tally(+Table, +Path:list, +Term, +Count:number) is det.
%
%   Add Count occurrences of Term, under Path, to the trie Table.

tally(Table, Path, Term, Count) :-
    (   var(Term)
    ->  count_up(Table, [open|Path], Count)
    ;   shape(Term, Shape, Parts),
        count_up(Table, [Shape|Path], Count),
        (   ( Shape = list(_) ; Shape = object(_) )
        ->  list_shapes(Table, Path, Shapes),
            sort([Shape|Shapes], All),
            trie_update(Table, [lists|Path], All)
        ;   true
        ),
        (   Shape = object(_)
        ->  forall(get_dict(Key, Term, Value),
                   ( count_up(Table, [key(Key), Shape|Path], Count),
                     tally(Table, [1, key(Key), Shape|Path], Value, Count)
                   ))
        ;   tally_parts(Parts, 1, Table, [Shape|Path], Count)
        )
    ).

tally_parts([], _, _, _, _).
tally_parts([Part|Parts], Index, Table, Path, Count) :-
    tally(Table, [Index|Path], Part, Count),
    Next is Index + 1,
    tally_parts(Parts, Next, Table, Path, Count).

%!  tallied(+Table, +Path:list, +Term, -Sum:number) is det.
%
%   Sum is the default similarity of Term to each term tallied under Path, times its count.
%   Path is `[Index|Parent]`, and Table holds the number of those terms under the key Parent.

tallied(Table, Path, Term, Sum) :-
    (   var(Term)
    ->  Path = [_|Parent],
        count_of(Table, Parent, Sum)
    ;   ( trie_lookup(Table, [open|Path], Open) -> true ; Open = 0 ),
        (   atomic(Term)
        ->  ( trie_lookup(Table, [leaf(Term)|Path], Count) -> Sum is Open + Count ; Sum = Open )
        ;   shape(Term, Shape, Parts),
            ( Shape = object(_) -> dict_pairs(Term, _, Compared) ; Compared = Parts ),
            shape_sum(Shape, Compared, Table, Path, Open, Sum)
        )
    ).

shape_sum(leaf(Leaf), _, Table, Path, Sum0, Sum) :-
    count_of(Table, [leaf(Leaf)|Path], Count),
    Sum is Sum0 + Count.
shape_sum(Name/Arity, Parts, Table, Path, Sum0, Sum) :-
    parts_sum(Parts, 1, Arity, Table, [Name/Arity|Path], 0, Total),
    Sum is Sum0 + Total / Arity.
shape_sum(list(Length), Parts, Table, Path, Sum0, Sum) :-
    list_shapes(Table, Path, Shapes),
    foldl(sized_sum(list(Length), Parts, Table, Path), Shapes, Sum0, Sum).
shape_sum(object(Size), Fields, Table, Path, Sum0, Sum) :-
    list_shapes(Table, Path, Shapes),
    foldl(sized_sum(object(Size), Fields, Table, Path), Shapes, Sum0, Sum).

sized_sum(Shape, Parts, Table, Path, Stored, Sum0, Sum) :-
    (   width(Shape, Stored, Width)
    ->  (   Stored = list(Last)
        ->  parts_sum(Parts, 1, Last, Table, [Stored|Path], 0, Total)
        ;   foldl(field_sum(Table, [Stored|Path]), Parts, 0, Total)
        ),
        Sum is Sum0 + Total / Width
    ;   Sum = Sum0
    ).

field_sum(Table, Path, Key-Value, Sum0, Sum) :-
    tallied(Table, [1, key(Key)|Path], Value, Share),
    Sum is Sum0 + Share.

parts_sum(Parts, Index, Last, Table, Path, Sum0, Sum) :-
    (   Parts = [Part|Rest],
        Index =< Last
    ->  tallied(Table, [Index|Path], Part, Share),
        Sum1 is Sum0 + Share,
        Next is Index + 1,
        parts_sum(Rest, Next, Last, Table, Path, Sum1, Sum)
    ;   Sum = Sum0
    ).

list_shapes(Table, Path, Shapes) :-
    (   trie_lookup(Table, [lists|Path], Found)
    ->  Shapes = Found
    ;   Shapes = []
    ).

%!  count_up(+Table, +Key, +Count:number) is det.
%!  count_of(+Table, +Key, -Count:number) is det.
%
%   Counters in a trie, which start at 0.

count_up(Table, Key, Count) :-
    (   trie_lookup(Table, Key, Old)
    ->  New is Old + Count,
        trie_update(Table, Key, New)
    ;   trie_insert(Table, Key, Count)
    ).

count_of(Table, Key, Count) :-
    (   trie_lookup(Table, Key, Found)
    ->  Count = Found
    ;   Count = 0
    ).
