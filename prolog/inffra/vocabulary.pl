:- module(inffra_vocabulary,
          [ open_vocabulary/1,          % +Module
            close_vocabulary/1,         % +Module
            vocabulary/2,               % +Module, -Vocabulary
            word_id/3,                  % +Vocabulary, +Word, -Id
            definitions/3               % +Module, +Known, -Definitions
          ]).
:- use_module(library(apply)).
:- use_module(features).
:- use_module(similarity).
:- use_module(terms).

/** <module> Numbers for the terms that cross the bridge

A word, `step(Step)` or a clue, crosses as text once and as a number from then on.  Numbers
depend on the agent's history, so nothing may be ordered by them.
*/

%!  open_vocabulary(+Module) is det.
%!  close_vocabulary(+Module) is det.
%!  vocabulary(+Module, -Vocabulary) is det.

open_vocabulary(Module) :-
    trie_new(Vocabulary),
    assertz(Module:'$vocabulary'(Vocabulary)).

close_vocabulary(Module) :-
    forall(retract(Module:'$vocabulary'(Vocabulary)), trie_destroy(Vocabulary)).

vocabulary(Module, Vocabulary) :-
    Module:'$vocabulary'(Vocabulary).

%!  word_id(+Vocabulary, +Word, -Id:integer) is det.

word_id(Vocabulary, Word, Id) :-
    (   trie_lookup(Vocabulary, Word, Known)
    ->  Id = Known
    ;   count_of(Vocabulary, size, Id),
        trie_update(Vocabulary, Id, Word),
        count_up(Vocabulary, size, 1),
        trie_insert(Vocabulary, Word, Id)
    ).

%!  definitions(+Module, +Known:integer, -Definitions:list) is det.
%
%   Definitions describe the words after the first Known: `[Text, Ground]` for a step, and
%   `[Text, Features]` for a clue.

definitions(Module, Known, Definitions) :-
    vocabulary(Module, Vocabulary),
    definitions_(Known, Vocabulary, Definitions).

definitions_(Id, Vocabulary, Definitions) :-
    (   trie_lookup(Vocabulary, Id, Word)
    ->  definition(Word, Definition),
        Definitions = [Definition|Rest],
        Next is Id + 1,
        definitions_(Next, Vocabulary, Rest)
    ;   Definitions = []
    ).

definition(step(Step), [Text, Ground]) :-
    !,
    term_text(Step, Text),
    (   ground(Step)
    ->  Ground = 1
    ;   Ground = 0
    ).
definition(Clue, [Text, Texts]) :-
    term_text(Clue, Text),
    clue_features(Clue, Features),
    maplist(term_text, Features, Texts).
