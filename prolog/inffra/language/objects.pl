:- module(inffra_objects,
          [ is_object/1,                % @Term
            holds_object/1,             % @Term
            matches/2,                  % ?Pattern, ?Term
            matches/3,                  % +General, ?Pattern, ?Term
            normal_objects/2,           % +Term, -Normal
            order_key/2                 % +Term, -Key
          ]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(terms), [mapargs/3, same_functor/2]).

/** <module> JSON objects, and the patterns that match them

An _object_ is a dict with the tag `json`.  As a pattern it matches any object that has at least its
keys.  That holds only for an object that an author wrote.  One that a variable stands for is a
value, and matches only itself.
*/

%!  is_object(@Term) is semidet.
%!  holds_object(@Term) is semidet.

is_object(Term) :-
    is_dict(Term, Tag),
    Tag == json.

holds_object(Term) :-
    compound(Term),
    ( is_object(Term) ; arg(_, Term, Part), holds_object(Part) ),
    !.

%!  matches(?Pattern, ?Term) is semidet.
%!  matches(+General, ?Pattern, ?Term) is semidet.
%
%   Unify Pattern with Term, which may have further keys in any object.  If some of its variables
%   have values already, General is the pattern as it was written, and is left unbound.
%
%       ?- matches(json{total:T}, json{id:q1, total:90}).
%       T = 90.

matches(Pattern, Term) :-
    matches(Pattern, Pattern, Term).

matches(General, Pattern, Term) :-
    listed_part(General, Term, Part),
    (   Pattern = Part
    ->  true
    ;   normal_objects(Pattern, Normal),
        normal_objects(Part, Normal)
    ).

listed_part(General, Term, Part) :-
    (   \+ ( compound(General), compound(Term) )
    ->  Part = Term
    ;   is_object(General)
    ->  is_object(Term),
        dict_pairs(General, _, Wanted),
        maplist(listed_field(Term), Wanted, Fields),
        dict_pairs(Part, json, Fields)
    ;   same_functor(General, Term),
        compound_name_arguments(General, Name, Patterns),
        compound_name_arguments(Term, Name, Arguments),
        maplist(listed_part, Patterns, Arguments, Parts),
        compound_name_arguments(Part, Name, Parts)
    ).

listed_field(Object, Key-General, Key-Part) :-
    get_dict(Key, Object, Value),
    listed_part(General, Value, Part).

%!  normal_objects(+Term, ?Normal) is semidet.
%
%   Normal is Term with its objects as JSON would bring them back: `"a"` is `a`, and `3.0` is `3`.

normal_objects(Term, Normal) :-
    (   is_object(Term)
    ->  normal_value(Term, Found)
    ;   compound(Term)
    ->  mapargs(normal_objects, Term, Found)
    ;   Found = Term
    ),
    Normal = Found.

normal_value(Value, Normal) :-
    (   string(Value)
    ->  atom_string(Normal, Value)
    ;   float(Value),
        abs(Value) < inf,
        Value =:= truncate(Value)
    ->  Normal is truncate(Value)
    ;   ( is_object(Value) ; nonvar(Value), Value = [_|_] )
    ->  mapargs(normal_value, Value, Normal)
    ;   normal_objects(Value, Normal)
    ).

%!  order_key(+Term, -Key) is det.
%
%   Key sorts alike in every process.  A dict does not: it holds its keys in the order of their
%   atoms' addresses.

order_key(Term, Key) :-
    (   is_dict(Term)
    ->  dict_pairs(Term, Tag, Pairs),
        order_key('$dict'(Tag, Pairs), Key)
    ;   compound(Term)
    ->  mapargs(order_key, Term, Key)
    ;   Key = Term
    ).
