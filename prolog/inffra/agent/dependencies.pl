:- module(inffra_dependencies,
          [ note_dependencies/1,        % +Module
            discard_dependencies/1,     % +Module
            note_subject/2,             % +Module, +Subject
            affects_moves/2,            % +Module, +Effect
            knowledge_key/2             % +Module, -Key
          ]).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module(library(terms), [same_functor/2]).
:- use_module('../language/calls').
:- use_module('../reasoning/effects').

/** <module> Which knowledge the tree of moves depends on

That is each dynamic predicate that the program may read or change.  Any other matters only as an
attribute of some value in a step.  So it joins them once one of its facts about such a _subject_
changes.  Subjects are noted by a short hash, which keeps their number bounded.
*/

%!  discard_dependencies(+Module) is det.
%!  note_dependencies(+Module) is det.

discard_dependencies(Module) :-
    dynamic([Module:'$depends'/1, Module:'$subjects'/1]),
    retractall(Module:'$depends'(_)),
    forall(retract(Module:'$subjects'(Subjects)), trie_destroy(Subjects)).

note_dependencies(Module) :-
    discard_dependencies(Module),
    findall(Goal, touched(Module, Goal), Goals),
    forall(( changeable(Module, Head), \+ \+ ( member(Goal, Goals), is_instance(Goal, Head) ) ),
           assertz(Module:'$depends'(Head))),
    (   changeable(Module, Other),
        \+ Module:'$depends'(Other)
    ->  trie_new(Subjects),
        assertz(Module:'$subjects'(Subjects))
    ;   true
    ).

touched(Module, Goal) :-
    program_goal(Module, Program),
    reached(Module, Program, _:Goal).
touched(Module, Fact) :-
    clause(Module:action(_, _, _, Effects), _),
    (   is_list(Effects)
    ->  member(Effect, Effects),
        ( compound(Effect) -> arg(1, Effect, Fact) ; true )
    ;   true
    ).

is_instance(Goal, Head) :-
    ( var(Goal) -> true ; same_functor(Goal, Head) ).

%!  note_subject(+Module, +Subject) is det.
%
%   The facts about Subject are being looked up.  A trie, unlike a clause, outlasts a supposition.

note_subject(Module, Subject) :-
    (   Module:'$subjects'(Subjects),
        subject_hash(Subject, Hash),
        trie_insert(Subjects, Hash)
    ->  true
    ;   true
    ).

subject_hash(Subject, Hash) :-
    term_hash(Subject, 1000, 16384, Hash).

%!  affects_moves(+Module, +Effect) is semidet.
%
%   Effect is about to be applied, and may change a tree of moves that has been worked out.

affects_moves(Module, Effect) :-
    arg(1, Effect, Fact),
    (   \+ ( callable(Fact), current_predicate(Module:'$depends'/1) )
    ->  true
    ;   \+ \+ Module:'$depends'(Fact)
    ->  true
    ;   \+ \+ is_about_a_subject(Module, Effect),
        same_functor(Fact, Head),
        assertz(Module:'$depends'(Head))
    ).

is_about_a_subject(Module, Effect) :-
    Module:'$subjects'(Subjects),
    (   Effect = -Fact
    ->  changeable(Module, Fact),
        clause(Module:Fact, true)
    ;   Effect = +Fact
    ),
    compound(Fact),
    arg(_, Fact, Subject),
    subject_hash(Subject, Hash),
    ( var(Hash) -> true ; trie_lookup(Subjects, Hash, _) ),
    changeable(Module, Fact).

%!  knowledge_key(+Module, -Key:string) is det.
%
%   Key is the same whenever the facts that matter are, or is `""` if they are too many to compare.

knowledge_key(Module, Key) :-
    findall(Entry, limit(201, key_entry(Module, Entry)), Entries),
    (   length(Entries, 201)
    ->  Key = ""
    ;   variant_sha1(Entries, Hash),
        atom_string(Hash, Key)
    ).

key_entry(Module, Head-Body) :-
    Module:'$depends'(Head),
    ( Body = [] ; clause(Module:Head, Body) ).
