:- module(inffra_bridge_memory,
          [save/2, cases/3, watch/2, changes/2, layout/2, position/2, owner/2, restore/3,
           learned/2, authored/3]).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module('../cases/cases', [completed_case/6]).
:- use_module('../io/memory').
:- use_module('../io/messages').
:- use_module('../io/migration').
:- use_module('../io/terms').
:- use_module('../language/frames').
:- use_module('../reasoning/effects').

/** <module> What an agent starts from: a memory, or the cases in its files
*/

%!  save(+Module, -Lines:list(string)) is det.

save(Module, Lines) :-
    findall(Line, ( memory_fact(Module, Fact), fact_line(Fact, Line) ), Lines).

fact_line(Fact, Line) :-
    term_variables(Fact, Variables),
    letter_names(Variables, Names),
    term_text(Fact, Names, Line).

%!  cases(+Module, +Cases:list, -Lines:list(string)) is det.
%
%   Lines store the frames that were completed at each `case(Position, Final)`.

cases(Module, Cases, Lines) :-
    findall(Line,
            ( member(case(Position, Final), Cases),
              completed_case(Module, Position, Final, Frame, Entry, Steps),
              fact_line(stored(Frame, Entry, Steps, 1), Line)
            ),
            Lines).

%!  watch(+Module, -Reply) is det.
%!  changes(+Module, -Lines:list(string)) is det.

watch(Module, []) :-
    watch_changes(Module).

changes(Module, Lines) :-
    take_changes(Module, Effects),
    findall(Line, ( member(Effect, Effects), fact_line(changed(Effect), Line) ), Lines).

%!  layout(+Module, -Digest:string) is det.
%
%   Digest changes with the frames, and with the order of their variables in a cursor.

layout(Module, Digest) :-
    findall(Line,
            ( frame_entry(Module, Entry, Frame, Variables),
              frame_trajectory(Module, Frame, Variables, Trajectory),
              fact_line(frame(Variables, Frame, Entry, Trajectory), Line)
            ),
            Lines),
    variant_sha1(Lines, Hash),
    sub_string(Hash, 0, 16, _, Digest).

%!  position(+Text, -Checked:string) is det.
%
%   Checked is the position in Text, which came from a file, and can stand in a request.

position(Text, Checked) :-
    text_term(Text, 1000, Position, _),
    (   subsumes_term(opening(_), Position)
    ->  true
    ;   must_be(list, Position),
        maplist(subsumes_term(at(_, _, _)), Position)
    ),
    format(string(Checked), "~k", [Position]).

%!  owner(+Start:string, -Names:list(string)) is det.
%
%   Names holds the owner, if Start is how a memory of a known format starts.

owner(Start, Names) :-
    findall(Name, ( memory_owner(Start, Owner), atom_string(Owner, Name) ), Names).

%!  restore(+Module, +Text, -Reply) is det.
%
%   Reply is `[Facts, Episodes, Notes]`.  A fact is its name and then its arguments, with atoms as
%   plain text and states as Prolog text.  There are Episodes if some facts are of format 1.

restore(Module, Text, [Facts, Episodes, Sentences]) :-
    restore_memory(Module, Text, Learned, Notes),
    convlist(fact_row, Learned, Facts),
    findall(Row,
            ( once(( member(Old, Learned), functor(Old, Name, _), format_1(Name) )),
              memberchk(owner(Owner), Learned),
              episode(Module, Owner, Learned, Episode),
              episode_row(Episode, Row)
            ),
            Episodes),
    findall(Sentence, ( member(Note, Notes), message_text(inffra(memory(Note)), Sentence) ),
            Sentences).

%!  learned(+Lines:list(pair), -Facts:list) is det.
%
%   The same Facts for some Lines `Number-Text` that hold nothing for Prolog to keep.

learned(Lines, Facts) :-
    maplist(line_fact, Lines, Learned),
    maplist(fact_row, Learned, Facts).

format_1(went_on).
format_1(weight).
format_1(record).

fact_row(Fact, [Name|Fields]) :-
    compound_name_arguments(Fact, Functor, Arguments),
    \+ memberchk(Functor, [went_on, weight]),
    atom_string(Functor, Name),
    same_length(Arguments, Types),
    compound_name_arguments(Shape, Functor, Types),
    once(memory_shape(Shape)),
    maplist(field, Types, Arguments, Fields).

field(any, Term, Text) :-
    !,
    term_text(Term, Text).
field(_, Value, Field) :-
    plain(Value, Field).

plain(Value, Field) :-
    (   is_list(Value)
    ->  maplist(plain, Value, Field)
    ;   integer(Value)
    ->  Field = Value
    ;   number(Value)
    ->  Field is float(Value)
    ;   atom_string(Value, Field)
    ).

episode_row(episode(Peer, Start, Steps, Count, Replies), [Name, Position, Texts, Count, Shares]) :-
    atom_string(Peer, Name),
    term_text(Start, Position),
    maplist(term_text, Steps, Texts),
    findall(Pair, ( member(Said-Share, Replies), plain([Said, Share], Pair) ), Shares).

%!  authored(+Module, +Most:integer, -Rows:list) is det.
%
%   Rows has `[Start, Steps, Count]` for the Most frequent cases of case/4 that fix all their steps.

authored(Module, Most, Rows) :-
    findall([Position, Texts, Count],
            ( limit(Most, order_by([desc(Count)], authored_case(Module, Start, Steps, Count))),
              term_text(Start, Position),
              maplist(term_text, Steps, Texts)
            ),
            Rows).

authored_case(Module, Start, Steps, Count) :-
    Module:case(Frame, Values, _, Count),
    frame_substitution(Module, Frame, Variables, Substitution),
    subset(Values, Substitution),
    frame_steps(Module, Frame, Variables, Steps),
    ground(Steps),
    frame_entry(Module, Entry, Frame, Variables),
    ( Entry == opens -> Start = opening(_) ; Start = Entry ).
