:- module(inffra_purity,
          [ repeatable/1,               % +Module
            is_pure/2,                  % +Module, @Goal
            pure_call/2                 % +Module, +Called
          ]).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(calls).
:- use_module(declarations).

/** <module> Whether a program's answers may be cached

Only what is known to be pure is: the program's own facts and rules, and the predicates listed here.
*/

%!  repeatable(+Module) is semidet.
%
%   The goals of Module give the same answers for as long as its facts stay the same.

repeatable(Module) :-
    program_goal(Module, Goal),
    is_pure(Module, Goal),
    \+ ( own_predicate(Module, Head), clause(Module:Head, _), varies(Head) ).

%!  is_pure(+Module, @Goal) is semidet.
%
%   Goal changes nothing, and reads nothing but the knowledge of Module.

is_pure(Module, Goal) :-
    forall(reached(Module, Goal, Called), pure_call(Module, Called)).

%!  pure_call(+Module, +Called) is semidet.
%
%   The same for one goal `Context:Goal`, leaving aside the goals that it calls in turn.

pure_call(Module, Context:Goal) :-
    callable(Goal),
    (   users_predicate(Context, Goal, Home)
    ->  \+ predicate_property(Home:Goal, foreign),
        ( Home == Module ; \+ predicate_property(Home:Goal, dynamic) ),
        \+ varies(Goal)
    ;   predicate_property(Context:Goal, defined)
    ->  predicate_property(Context:Goal, implementation_module(Home)),
        functor(Goal, Name, _),
        (   control(Name)
        ;   ( pure_library(Home) ; pure_builtin(Name) ; writes_to_term(Goal) ),
            \+ varies(Goal)
        )
    ;   true                            % The other party's, in a private guard.
    ),
    !.

%   Term holds one of the few arithmetic functions that are no functions.

varies(Term) :-
    sub_term(Part, Term),
    nonvar(Part),
    memberchk(Part, [random(_), random_float, cputime, realtime]),
    !.

writes_to_term(format(Sink, _, _)) :-
    nonvar(Sink),
    memberchk(Sink, [atom(_), string(_), codes(_), chars(_)]).

control(Name) :-
    memberchk(Name, [',', ;, ->, *->, \+]).

pure_library(Module) :-
    memberchk(Module, [ aggregate, apply, assoc, clpb, clpfd, dcg_basics, dcg_high_order, dicts, dif,
                        error, heaps, lists, occurs, ordsets, pairs, rbtrees, solution_sequences,
                        sort, strings, swi_option, terms, ugraphs, varnumbers, when, yall
                      ]).

pure_builtin(Name) :-
    memberchk(Name,
              [ % Control
                !, true, fail, false, repeat, not, call, apply, once, ignore, forall, findall,
                findnsols, bagof, setof, catch, throw, freeze, phrase, tnot,
                % Terms
                =, \=, ==, \==, @<, @>, @=<, @>=, =@=, \=@=, ?=, compare, subsumes_term,
                unify_with_occurs_check, var, nonvar, atom, atomic, callable, compound, float,
                ground, integer, is_list, number, rational, string, functor, arg, =..,
                compound_name_arguments, compound_name_arity, copy_term, term_variables, term_hash,
                variant_sha1, '.', :<, >:<, is_dict, get_dict, put_dict, del_dict, dict_create,
                dict_pairs,
                % Numbers and lists
                is, <, >, =<, >=, =:=, =\=, between, succ, plus, divmod, length, memberchk, sort,
                msort, keysort,
                % Text
                atom_chars, atom_codes, atom_concat, atom_length, atom_number, atom_string,
                atom_to_term, atomic_concat, atomic_list_concat, atomics_to_string, char_code,
                char_type, code_type, downcase_atom, name, normalize_space, number_chars,
                number_codes, number_string, split_string, string_chars, string_code, string_codes,
                string_concat, string_length, string_lower, string_upper, sub_atom,
                sub_atom_icasechk, sub_string, term_string, term_to_atom, text_concat,
                text_to_string, upcase_atom,
                % inffra's own, but for those that read the cases
                can, conforms, frame_match, said, similarity, theta_poss, why_not
              ]).
