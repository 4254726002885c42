:- module(inffra_bridge_terms,
          [step/3, written/2, with_fields/3, row/5, term/3, text/2, data/2, parts/2, shown/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/objects').
:- use_module('../language/steps').
:- use_module('../io/terms').
:- use_module('../io/messages').

/** <module> Reading terms for Python, which has no parser of its own
*/

%!  step(+Text, +MaxDepth, -Reply) is det.
%!  written(+Text, -Reply) is det.
%!  with_fields(+Step, +Goal, -Reply) is det.
%!  row(+Performative:atom, +Parties:list(atom), +Content, +MaxDepth, -Reply) is det.
%
%   Reply is `[Text, Performative, Sender, Receivers, Contents]`; the last two hold one or none.
%   The Content of a row is `none`, `data(Term)` or `text(Text)`.

step(Text, MaxDepth, Reply) :-
    text_step(Text, MaxDepth, Step),
    step_reply(Step, Reply).

written(Text, Reply) :-
    written_step(Text, Step),
    step_reply(Step, Reply).

with_fields(Listed, Goal, Reply) :-
    with_goal(Goal, Listed, Step),
    step_reply(Step, Reply).

row(Performative, Parties, Content, MaxDepth, Reply) :-
    format(string(Head), "~q(", [Performative]),
    limit_functors(Head),
    row_contents(Content, MaxDepth, Contents),
    append(Parties, Contents, Arguments),
    Step =.. [Performative|Arguments],
    (   is_step(Step)
    ->  step_reply(Step, Reply)
    ;   term_text(Step, Text),
        raise(not_a_step(Text))
    ).

row_contents(none,       _,        []).
row_contents(data(Term), _,        [Term]).
row_contents(text(Text), MaxDepth, [Term]) :-
    limit_functors(Text),
    Below is MaxDepth - 1,
    catch(ground_term(Text, Below, Term), error(inffra(too_deep(_)), _), raise(too_deep(MaxDepth))).

step_reply(Step, [Canonical, Performative, Sender, Receivers, Contents]) :-
    term_text(Step, Canonical),
    functor(Step, Name, _),
    atom_string(Name, Performative),
    step_sender(Step, From),
    atom_string(From, Sender),
    findall(Receiver, ( step_receiver(Step, To), atom_string(To, Receiver) ), Receivers),
    findall(Shown, ( step_content(Step, Content), term_text(Content, Shown) ), Contents).

%!  term(+Text, +MaxDepth, -Canonical:string) is det.
%!  text(+Term, -Canonical:string) is det.
%
%   Canonical is the ground term in Text, or Term, as we write it.

term(Text, MaxDepth, Canonical) :-
    ground_term(Text, MaxDepth, Term),
    term_text(Term, Canonical).

text(Term, Canonical) :-
    term_text(Term, Canonical).

ground_term(Text, MaxDepth, Term) :-
    text_term(Text, MaxDepth, Term, _),
    ( ground(Term) -> true ; raise(not_ground(Text)) ).

%!  data(+Text, -Replies:list) is det.
%
%   Replies holds the term in Text as `python_data` reads it, or nothing if it is not JSON data.

data(Text, Replies) :-
    text_term(Text, 1000, Term, _),
    ( data_reply(Term, Reply) -> Replies = [Reply] ; Replies = [] ).

data_reply(Term, Reply) :-
    (   atom(Term)
    ->  atom_string(Term, Reply)
    ;   (   integer(Term), Size is abs(Term), atom_length(Size, Digits), Digits =< 4300
        ;   float(Term), abs(Term) < inf
        )
    ->  Reply = Term
    ;   is_list(Term)
    ->  maplist(data_reply, Term, Members),
        Reply = ["array"|Members]
    ;   is_object(Term)
    ->  dict_pairs(Term, _, Pairs),
        foldl(field_reply, Pairs, Fields, []),
        Reply = ["object"|Fields]
    ;   memberchk(Term-Reply, [@(true)-["true"], @(false)-["false"], @(null)-["null"]])
    ).

field_reply(Key-Value, [Name, Reply|Fields], Fields) :-
    atom(Key),
    atom_string(Key, Name),
    data_reply(Value, Reply).

%!  parts(+Text, -Reply) is det.
%
%   Reply is `[Name, Arguments]`.  A list has the name `[]`, and its members for arguments.

parts(Text, [Name, Texts]) :-
    text_term(Text, 1000, Term, _),
    (   is_list(Term)
    ->  Functor = [],
        Arguments = Term
    ;   compound(Term)
    ->  compound_name_arguments(Term, Functor, Arguments)
    ;   Functor = Term,
        Arguments = []
    ),
    format(string(Name), "~w", [Functor]),
    maplist(term_text, Arguments, Texts).

%!  shown(+Text, -Shown:string) is det.
%
%   Shown is the canonical Text as people read it, with operators.

shown(Text, Shown) :-
    text_term(Text, 1000, Term, _),
    term_text(Term, Shown).
