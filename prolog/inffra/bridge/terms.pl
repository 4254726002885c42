:- module(inffra_bridge_terms, [step/3, term/3, parts/2, shown/2]).
:- use_module(library(apply)).
:- use_module('../language/steps').
:- use_module('../io/terms').
:- use_module('../io/messages').

/** <module> Reading terms for Python, which has no parser of its own
*/

%!  step(+Text, +MaxDepth, -Reply) is det.
%
%   Reply is `[Text, Performative, Sender, Receivers, Contents]`; the last two hold one or none.

step(Text, MaxDepth, [Canonical, Performative, Sender, Receivers, Contents]) :-
    text_step(Text, MaxDepth, Step),
    term_text(Step, Canonical),
    functor(Step, Name, _),
    atom_string(Name, Performative),
    step_sender(Step, From),
    atom_string(From, Sender),
    findall(Receiver, ( step_receiver(Step, To), atom_string(To, Receiver) ), Receivers),
    findall(Shown, ( step_content(Step, Content), term_text(Content, Shown) ), Contents).

%!  term(+Text, +MaxDepth, -Canonical:string) is det.
%
%   Canonical is the ground term in Text, as we write it.

term(Text, MaxDepth, Canonical) :-
    text_term(Text, MaxDepth, Term, _),
    (   ground(Term)
    ->  term_text(Term, Canonical)
    ;   raise(not_ground(Text))
    ).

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
