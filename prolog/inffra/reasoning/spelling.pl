:- module(inffra_spelling,
          [ respelled_relation/2,       % +Module, ?Goal
            respelled_rule/2            % +Module, ?Goal
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/frames').

/** <module> Goals on values that have been through JSON

JSON brings `10.0` back as `10`, and `"A-1"` as an atom.  In a program with objects, a goal that has
failed on such a value still holds if it would have given that value in its other spelling.
*/

%!  respelled_relation(+Module, ?Goal) is nondet.
%
%   Goal tests nothing, so it can simply be asked of the other spellings.

respelled_relation(Module, Goal) :-
    has_trait(Module, objects),
    compound(Goal),
    Goal =.. [Name|Arguments],
    length(Arguments, Arity),
    Arity =< 8,
    maplist(spelling, Arguments, Others),
    Others \== Arguments,
    Respelled =.. [Name|Others],
    catch(Module:Respelled, error(_, _), fail).

spelling(Value, Value).
spelling(Value, Float)  :- integer(Value), abs(Value) < 2**53, Float is float(Value).
spelling(Value, String) :- atom(Value), atom_string(Value, String).

%!  respelled_rule(+Module, ?Goal) is semidet.
%
%   A rule must work the float out for itself, or a test such as `\+ blocked(Id)` would let it by.

respelled_rule(Module, Goal) :-
    has_trait(Module, objects),
    compound(Goal),
    Goal =.. [Name|Arguments],
    select(Value, Arguments, Result, Others),
    integer(Value),
    Asked =.. [Name|Others],
    Computed = ( Module:Asked, float(Result), Result =:= Value ),
    catch(call_with_inference_limit(Computed, 100 000, Status), error(_, _), fail),
    Status \== inference_limit_exceeded,
    !.
