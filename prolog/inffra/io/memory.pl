:- module(inffra_memory,
          [ load_memory/2,              % +Module, +File
            restore_memory/4,           % +Module, +Text, -Learned, -Notes
            line_fact/2,                % +Line, -Fact
            memory_owner/2,             % +Start, -Owner
            memory_shape/1,             % ?Shape
            memory_fact/2,              % +Module, -Fact
            note_initial_knowledge/1,   % +Module
            reset_knowledge/1           % +Module
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(readutil)).
:- use_module('../cases/cases').
:- use_module('../language/frames').
:- use_module('../reasoning/knowledge').
:- use_module(messages).
:- use_module(migration, [awaited_step/3]).
:- use_module(terms).

/** <module> Memory files

A memory file holds one fact a line.  It is read as data, and only the facts of memory_shape/1 are
taken.

Its owner may have edited the frames since.  So the file records each frame's patterns, and what
was learned of a frame applies only while those stand; cases are ground steps, and are matched
again.  Knowledge is stored as its difference from the files' own.  A fact that does not fit is
reported and _set aside_: it is saved again, and applies again once it fits.

Format 2 is written.  The facts that only format 1 has are still read: see migration.pl.
*/

%!  memory_shape(?Shape) is nondet.
%
%   Shape is a fact of a memory file, with a type of library(error) for each argument.

memory_shape(owner(atom)).
memory_shape(pattern(atom, any)).
memory_shape(lost(callable)).
memory_shape(gained(callable)).
memory_shape(counts(atom, list(nonneg))).
memory_shape(stored(atom, callable, list(callable), positive_integer)).
memory_shape(q(any, atom, number, nonneg)).
memory_shape(visits(any, nonneg)).
memory_shape(later(any, number)).
memory_shape(rewards(between(0.0, inf), nonneg)).
memory_shape(time(nonneg)).
memory_shape(peer(atom, nonneg, size, size, size, attributes, attributes, attributes,
                  list(list(between(0.0, 1.0))), number, string)).
memory_shape(trials(string, nonneg, number)).
memory_shape(model(model, string, nonneg, nonneg, between(1.0e-12, 2.0))).
memory_shape(scale(model, string, string, list(atomic), between(0.0, 1.0), size)).
memory_shape(linear(model, string, list(string), list(list(string)), number, size, number)).
memory_shape(coefficients(model, string, string, list(list(number)), list(list(size)))).
memory_shape(example(model, string, oneof([own, pool]), row, amounts, size, between(1.0, inf),
                     size)).
memory_shape(random_state(between(0, inf), between(0, inf))).
memory_shape(encounter(string)).
memory_shape(unsent(string)).
memory_shape(changed(compound)).
memory_shape(met(atom)).
memory_shape(passed(atom)).
memory_shape(forgot(atom)).
memory_shape(lesson(model, string, row, amounts, size, between(1.0, inf), size, size,
                    between(0, 1))).
memory_shape(amendment(model, string, row, number, size)).
memory_shape(record(atom, any, number, number, nonneg, nonneg, nonneg)).
memory_shape(weight(oneof([going_on, others]), string, ground, ground, number, size)).
memory_shape(went_on(string, atom, list, size, size)).

well_formed(aside(_, Fact)) :-
    !,
    Fact \= aside(_, _),
    well_formed(Fact).
well_formed(Fact) :-
    compound(Fact),
    compound_name_arguments(Fact, Name, Arguments),
    memory_shape(Shape),
    compound_name_arguments(Shape, Name, Types),
    maplist(has_type, Types, Arguments),
    consistent(Fact),
    !.

consistent(changed(Effect)) :-
    !,
    ( Effect = +Fact ; Effect = -Fact ),
    callable(Fact).
consistent(scale(_, _, Name, Values, _, _)) :-
    !,
    Values \== [],
    forall(member(Value, Values), is_attribute([Name, Value])).
consistent(linear(_, _, _, Features, _, _, _)) :-
    !,
    forall(member(Feature, Features),
           ( Feature = [Name, Symbol], ( Symbol == "" -> Value = 0 ; Value = Symbol ),
             is_attribute([Name, Value])
           )).
consistent(coefficients(_, _, _, [First|Means], Variances)) :-
    !,
    same_length([First|Means], Variances),
    append(Means, Variances, Rows),
    maplist(same_length(First), Rows).
consistent(Fact) :-
    Fact \= coefficients(_, _, _, _, _).

has_type(model, Name) :-
    !,
    has_type(oneof([answers, amounts, values]), Name).
has_type(size, Size) :-
    !,
    has_type(between(0.0, inf), Size).
has_type(list(Type), List) :-
    !,
    is_list(List),
    maplist(has_type(Type), List).
has_type(amounts, Pairs) :-
    !,
    ground(Pairs),
    maplist(is_amount, Pairs).
has_type(attributes, Pairs) :-
    !,
    ground(Pairs),
    maplist(is_attribute, Pairs).
has_type(row, Pairs) :-
    !,
    has_type(attributes, Pairs),
    subset([["~peer", _], ["~meeting#", _], ["~time#", _]], Pairs).
has_type(Type, Value) :-
    is_of_type(Type, Value),
    ( memberchk(Type, [any, ground, list, between(0, inf)]) -> true ; \+ huge(Value) ).

is_amount([Name, Amount]) :-
    string(Name),
    has_type(number, Amount).

is_attribute([Name, Value]) :-
    string(Name),
    Name \== "",
    ( sub_string(Name, _, 1, 0, "#") -> has_type(number, Value) ; string(Value) ).

huge(Number) :-
    number(Number),
    \+ abs(Number) < 1e250.

		 /*******************************
		 *            READING           *
		 *******************************/

%!  load_memory(+Module, +File) is det.
%
%   Give Module, whose frame files are loaded, the memory in File.  The learners' tables become
%   facts of Module, such as q(State, Frame, Value, Visits).  What does not fit is a warning.

load_memory(Module, File) :-
    read_file_to_string(File, Text, [encoding(utf8), bom(true)]),
    prepare_cases(Module),
    restore_memory(Module, Text, Learned, Notes),
    forall(( member(Name/Arity, [q/4, visits/2, peer/11, model/5, scale/6, example/8,
                                 weight/6, went_on/5
                               ]),
             \+ current_predicate(Module:Name/Arity)
           ),
           ( dynamic(Module:Name/Arity),
             functor(Fact, Name, Arity),
             forall(member(Fact, Learned), assertz(Module:Fact))
           )),
    forall(member(Note, Notes), print_message(warning, inffra(memory(Note)))).

%!  restore_memory(+Module, +Text:string, -Learned:list, -Notes:list) is det.
%
%   Restore the knowledge, cases and counters in Text.  Learned are the remaining facts that fit.
%   Notes has `renamed(Old, New)` and `set_aside(Subject, Count)`.

restore_memory(Module, Text, Learned, Notes) :-
    body_lines(Text, Lines),
    body_facts(Lines, 1, Facts),
    partition(subsumes_term(pattern(_, _)), Facts, Stored, Others),
    findall(Frame-Pattern, member(pattern(Frame, Pattern), Stored), Pairs),
    sort(1, @<, Pairs, Unique),
    ord_list_to_assoc(Unique, Patterns),
    renamings(Module, Patterns, Renamings),
    ord_list_to_assoc(Renamings, NewNames),
    findall(renamed(Old, New), member(Old-New, Renamings), Renamed),
    dynamic(Module:'$aside'/2),
    findall(Subject, outdated(Module, Others, Subject), Doubted),
    sort(Doubted, Outdated),
    foldl(restore(Module, Patterns, NewNames, Outdated), Others, Learned, []),
    findall(Subject, ( Module:'$aside'(_, Fact), subject(Fact, Subject) ), Subjects),
    msort(Subjects, Sorted),
    clumped(Sorted, Counts),
    findall(set_aside(Subject, Count), member(Subject-Count, Counts), Aside),
    append(Renamed, Aside, Notes).

%!  memory_owner(+Start:string, -Owner:atom) is semidet.
%
%   Start is how a memory of Owner starts, in a format that this version reads.

memory_owner(Start, Owner) :-
    catch(( body_lines(Start, [_-Line|_]), text_term(Line, 2, owner(Owner), _) ),
          error(inffra(_), _), fail),
    atom(Owner).

body_lines(Text, Rest) :-
    split_string(Text, "\n", " \t\r", Lines),
    findall(Number-Line,
            ( nth1(Number, Lines, Line), Line \== "", \+ sub_string(Line, 0, _, _, "%") ),
            Numbered),
    (   Numbered = [_-First|Rest],
        catch(text_term(First, 2, memory_format(Version), _), error(inffra(_), _), fail),
        ground(Version)
    ->  ( memberchk(Version, [1, 2]) -> true ; raise(memory(1, newer(Version))) )
    ;   raise(memory(1, not_a_memory))
    ).

body_facts([], Last, _) :-
    raise(memory(Last, cut_short)).
body_facts([Number-Line|Lines], _, Facts) :-
    (   Lines == [],
        line_term(Number-Line, Last),
        Last == end_of_memory
    ->  Facts = []
    ;   line_fact(Number-Line, Fact),
        Facts = [Fact|Rest],
        body_facts(Lines, Number, Rest)
    ).

%!  line_fact(+Line:pair, -Fact) is det.
%
%   Fact is the one in `Number-Text`, which is a line of a memory.

line_fact(Number-Text, Fact) :-
    line_term(Number-Text, Fact),
    (   nonvar(Fact),
        well_formed(Fact)
    ->  true
    ;   raise(memory(Number, not_a_fact(Fact)))
    ).

line_term(Number-Text, Term) :-
    catch(text_term(Text, 1000, Term, _), error(inffra(Problem), _),
          raise(memory(Number, unread(Problem)))).

frame_pattern(Module, Frame, Pattern) :-
    frame_entry(Module, Entry, Frame, Variables),
    frame_trajectory(Module, Frame, Variables, Trajectory),
    exclude(is_guard, Trajectory, Steps),
    Pattern = Entry-Steps.

is_guard({_}).
is_guard(private(_)).
is_guard(gather).

%   A frame that has gone was renamed, if just one new frame has its pattern, and no other had.

renamings(Module, Patterns, Renamings) :-
    findall(Hash-Change,
            (   (   gen_assoc(Old, Patterns, Pattern),
                    \+ frame_entry(Module, _, Old, _),
                    Change = gone(Old)
                ;   frame_pattern(Module, New, Pattern),
                    \+ get_assoc(New, Patterns, _),
                    Change = new(New)
                ),
                variant_sha1(Pattern, Hash)
            ),
            Changes),
    sort(Changes, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(Old-New, member(_-[gone(Old), new(New)], Groups), Found),
    sort(Found, Renamings).

%   The files no longer have a fact that the agent lost, so what it gained in exchange is in doubt.

outdated(Module, Entries, Subject) :-
    ( member(lost(Fact), Entries) ; member(aside(_, lost(Fact)), Entries) ),
    \+ ( changeable(Module, Fact), clause(Module:Fact, true) ),
    subject(lost(Fact), Subject).

restore(Module, Patterns, NewNames, Outdated, Entry, Learned0, Learned) :-
    (   Entry = aside(Pattern, Fact)
    ->  true
    ;   fact_frame(Entry, Old, Fact, Frame)
    ->  ignore(get_assoc(Old, Patterns, Pattern)),
        ( get_assoc(Old, NewNames, Frame) -> true ; Frame = Old )
    ;   Fact = Entry
    ),
    (   \+ ( subject(Fact, Subject), memberchk(Subject, Outdated) ),
        apply_fact(Fact, Module, Pattern, Learned0, Learned)
    ->  true
    ;   assertz(Module:'$aside'(Pattern, Fact)),
        Learned0 = Learned
    ).

%   fact_frame(?Fact, ?Frame, ?Other, ?OtherFrame): Fact is about Frame, as Other is of OtherFrame.

fact_frame(counts(Old, Counts),          Old, counts(New, Counts),          New).
fact_frame(stored(Old, Entry, Steps, N), Old, stored(New, Entry, Steps, N), New).
fact_frame(q(State, Old, Value, N),      Old, q(State, New, Value, N),      New).

subject(Fact, frame(Frame)) :-
    fact_frame(Fact, Frame, _, _),
    !.
subject(Change, predicate(Name/Arity)) :-
    change_effect(Change, Effect),
    arg(1, Effect, Fact),
    functor(Fact, Name, Arity).

%   What is `lost` was in the files.  A store also keeps each later effect, as `changed`.

change_effect(lost(Fact),      -Fact).
change_effect(gained(Fact),    +Fact).
change_effect(changed(Effect), Effect).

apply_fact(Change, Module, _, Learned, Learned) :-
    change_effect(Change, Effect),
    !,
    arg(1, Effect, Fact),
    changeable(Module, Fact),
    change(Module, Effect, _).
apply_fact(stored(Frame, Entry, Steps, Count), Module, _, Learned, Learned) :-
    !,
    restore_case(Module, Frame, Entry, Steps, Count).
apply_fact(counts(Frame, Counts), Module, Pattern, Learned, Learned) :-
    !,
    unchanged(Module, Frame, Pattern),
    restore_counts(Module, Frame, Counts).
apply_fact(Fact, Module, Pattern, [Fact|Learned], Learned) :-
    forall(Fact = went_on(Key, _, _, _, _), awaited_step(Module, Key, _)),
    forall(fact_frame(Fact, Frame, _, _), unchanged(Module, Frame, Pattern)).

unchanged(Module, Frame, Pattern) :-
    frame_pattern(Module, Frame, Now),
    Now =@= Pattern.

		 /*******************************
		 *            WRITING           *
		 *******************************/

%!  memory_fact(+Module, -Fact) is nondet.
%
%   Fact is one of those that Prolog holds of the memory of Module.

memory_fact(Module, pattern(Frame, Pattern)) :-
    frame_pattern(Module, Frame, Pattern).
memory_fact(Module, Change) :-
    changeable(Module, Head),
    findall(Head, Module:'$initial'(Head), Initial),
    findall(Head, clause(Module:Head, true), Current),
    difference(Initial, Current, Changes),
    member(Change, Changes).
memory_fact(Module, counts(Frame, Counts)) :-
    remembered_counts(Module, Frame, Counts),
    Counts \= [0|_].
memory_fact(Module, stored(Frame, Entry, Steps, Count)) :-
    remembered_case(Module, Frame, Entry, Steps, Count).
memory_fact(Module, aside(Pattern, Fact)) :-
    current_predicate(Module:'$aside'/2),
    Module:'$aside'(Pattern, Fact).

%   Applying the changes to Initial gives Current in its very order, which goals can observe.

difference([], Current, Changes) :-
    findall(gained(Fact), member(Fact, Current), Changes).
difference([Fact|Initial], Current, Changes) :-
    (   Current = [Same|Rest],
        Same =@= Fact
    ->  difference(Initial, Rest, Changes)
    ;   Changes = [lost(Fact)|Later],
        difference(Initial, Current, Later)
    ).

%!  note_initial_knowledge(+Module) is det.
%!  reset_knowledge(+Module) is det.
%
%   Record the changeable facts as the files give them, and go back to those.

note_initial_knowledge(Module) :-
    dynamic(Module:'$initial'/1),
    forall(( changeable(Module, Fact), clause(Module:Fact, true) ),
           assertz(Module:'$initial'(Fact))).

reset_knowledge(Module) :-
    forall(changeable(Module, Head), change(Module, -Head, _)),
    forall(Module:'$initial'(Fact), assertz(Module:Fact)).
