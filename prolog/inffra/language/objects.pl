:- module(inffra_objects,
          [ is_object/1,                % @Term
            holds_object/1,             % @Term
            matches/2,                  % ?Pattern, ?Term
            matches/3,                  % +General, ?Pattern, ?Term
            opened/3,                   % +General, +Term, -Open
            united/3,                   % +One, +Other, -Union
            map_parts/3,                % :Goal, +Compound0, -Compound
            normal_objects/2,           % +Term, -Normal
            order_key/2                 % +Term, -Key
          ]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(terms), [mapargs/3, same_functor/2]).
:- use_module(library(pairs)).

/** <module> JSON objects, and the patterns that match them

An _object_ is a dict with the tag `json`.  As a pattern it matches any object that has at least its
keys.  That holds only for an object that an author wrote.  One that a variable stands for is a
value, and matches only itself.

An object is _open_ if it has a variable under the key `'...'`.  It stands for one that may have
further keys, whose values are as unknown as that variable.
*/

:- meta_predicate map_parts(2, +, -).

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
    ( holds_object(Term) -> listed_part(General, Term, Part) ; Part = Term ),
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
    ;   compound_name_arguments(General, Name, Generals),
        compound_name_arguments(Term, Name, Terms),
        listed_parts(Generals, Terms, Parts),
        compound_name_arguments(Part, Name, Parts)
    ).

listed_parts([], [], []).
listed_parts([General|Generals], [Term|Terms], [Part|Parts]) :-
    ( compound(General) -> listed_part(General, Term, Part) ; Part = Term ),
    listed_parts(Generals, Terms, Parts).

listed_field(Object, Key-General, Key-Part) :-
    (   get_dict(Key, Object, Value)
    ->  listed_part(General, Value, Part)
    ;   get_dict('...', Object, Rest),
        var(Rest),
        copy_term(Rest, Part)
    ).

%!  opened(+General, +Term, -Open) is det.
%!  united(+One, +Other, -Union) is det.
%
%   Open is Term, with each object open where General has a pattern of one.  Union is Other, with
%   the further keys that One has in the same objects.

opened(General, Term, Open) :-
    overlaid(opened, General, Term, Open).

united(One, Other, Union) :-
    overlaid(united, One, Other, Union).

overlaid(How, One, Other, Result) :-
    (   is_object(One),
        is_object(Other)
    ->  dict_pairs(Other, Tag, Fields0),
        maplist(overlaid_field(How, One), Fields0, Fields),
        dict_pairs(Own, Tag, Fields),
        ( How == opened -> put_dict(Own, json{'...':_}, Result) ; put_dict(Own, One, Result) )
    ;   compound(One),
        compound(Other),
        same_functor(One, Other)
    ->  compound_name_arguments(One, Name, Ones),
        compound_name_arguments(Other, Name, Others),
        maplist(overlaid(How), Ones, Others, Results),
        compound_name_arguments(Result, Name, Results)
    ;   Result = Other
    ).

overlaid_field(How, One, Key-Value0, Key-Value) :-
    ( get_dict(Key, One, Part) -> overlaid(How, Part, Value0, Value) ; Value = Value0 ).

%!  map_parts(:Goal, +Compound0, -Compound) is semidet.
%
%   As mapargs/3, but the tag and keys of a dict stay as they are.

map_parts(Goal, Compound0, Compound) :-
    (   is_dict(Compound0)
    ->  dict_pairs(Compound0, Tag, Fields0),
        pairs_keys_values(Fields0, Keys, Values0),
        maplist(Goal, Values0, Values),
        pairs_keys_values(Fields, Keys, Values),
        dict_pairs(Compound, Tag, Fields)
    ;   mapargs(Goal, Compound0, Compound)
    ).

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
