:- module(inffra_mining_wording,
          [ word_frames/2               % +Drafts, -Frames
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../frames', [variable_in/2]).
:- use_module('../steps').
:- use_module('../terms').
:- use_module(parts).

/** <module> Names and layout for mined frames

Names come from the log's own words. A situation is named after the step that usually leads to it, a
frame after as few of its steps as tell it from the others, and a variable after the functor that
holds it or that it stands for.
*/

%!  word_frames(+Drafts, -Frames) is det.
%
%   Frames are frame(Situation, Name, Text), in the order in which a conversation reaches them. Of
%   those that take up one situation, the most used comes first.

word_frames(Drafts0, Frames) :-
    sort(4, @>=, Drafts0, Busiest),
    reading_order([opening], [], Busiest, Drafts),
    findall(Place, distinct(Place, member(draft(at(Place, _), _, _, _), Drafts)), Places),
    maplist(place_names(Busiest), Places, PlaceChoices),
    distinct_names(PlaceChoices, PlaceNames),
    pairs_keys_values(Situations, Places, PlaceNames),
    maplist(frame_names(Situations), Drafts, FrameChoices),
    distinct_names(FrameChoices, Names),
    maplist(worded(Busiest, Situations), Drafts, Names, Frames).

reading_order([], _, _, []).
reading_order([From|Agenda0], Seen, Drafts, Ordered) :-
    (   memberchk(From, Seen)
    ->  reading_order(Agenda0, Seen, Drafts, Ordered)
    ;   include(subsumes_term(draft(From, _, _, _)), Drafts, Here),
        findall(at(Place, _), member(draft(_, _, at(Place, _), _), Here), Next),
        append(Agenda0, Next, Agenda),
        append(Here, Rest, Ordered),
        reading_order(Agenda, [From|Seen], Drafts, Rest)
    ).

                 /*******************************
                 *     SITUATIONS AND FRAMES    *
                 *******************************/

%   Each thing has a list of ever longer names, and takes the first that sets it apart. Where none
%   does, it takes the first that is free, or a number.

distinct_names(Choicess, Names) :-
    append(Choicess, All),
    tally(All, Counts),
    foldl(distinct_name(Counts), Choicess, Names, [], _).

distinct_name(Counts, Choices, Name, Taken, [Name|Taken]) :-
    Choices = [Shortest|_],
    (   member(Name, Choices),
        memberchk(Name-1, Counts)
    ;   member(Name, Choices)
    ;   between(2, inf, N),
        atomic_list_concat([Shortest, N], '_', Name)
    ),
    \+ memberchk(Name, Taken),
    !.

place_names(Drafts, Place, Names) :-
    memberchk(draft(_, Steps, at(Place, _), _), Drafts),
    findall(Name, ( steps_words(Steps, Words), identifier([after|Words], Name) ), All),
    list_to_set(All, Names).

frame_names(Situations, draft(From, Steps, To, _), Names) :-
    findall(Name,
            ( frame_words(Situations, From, Steps, To, Words),
              identifier(Words, Name)
            ),
            All),
    list_to_set(All, Names).

frame_words(_, _, Steps, _, Words) :-
    steps_words(Steps, Words).
frame_words(Situations, From, Steps, To, Words) :-
    findall(Suffix, suffix(Situations, From, Steps, To, Suffix), Suffixes),
    (   member(Chosen, Suffixes)
    ;   append(Suffixes, Chosen)
    ),
    (   Steps = [First, _|_],
        last(Steps, Last),
        once(step_words(First, Front)),
        step_words(Last, Back),
        append([Front, Back, Chosen], Words)
    ;   Steps = [Only],
        step_words(Only, Front),
        append(Front, Chosen, Words)
    ).

suffix(_, opening, _, _, [first]).
suffix(Situations, at(Place, _), _, _, [Situation]) :-
    memberchk(Place-Situation, Situations).
suffix(_, at(_, [A|_]), Steps, _, [by, Party]) :-
    last(Steps, Last),
    (   step_sender(Last, Sender),
        Sender == A
    ->  Party = a
    ;   Party = b
    ).
suffix(_, _, _, end, [last]).

%   The words of the last step; then with its keyword; then with one earlier step.

steps_words(Steps, Words) :-
    reverse(Steps, [Last|Earlier]),
    (   step_words(Last, Words)
    ;   member(Step, Earlier),
        step_words(Step, Front),
        once(step_words(Last, Back)),
        append(Front, Back, Words)
    ).

step_words(Step, [Performative|Keywords]) :-
    functor(Step, Performative, _),
    (   Keywords = []
    ;   step_content(Step, Content),
        nonvar(Content),
        functor(Content, Keyword, _, _),
        Keywords = [Keyword]
    ).

%   A lower-case atom that needs no quotes, from any text.

identifier(Words, Name) :-
    atomic_list_concat(Words, ' ', Text),
    downcase_atom(Text, Lower),
    atom_chars(Lower, Chars),
    maplist(letter_or_space, Chars, Plain),
    string_chars(Spaced, Plain),
    split_string(Spaced, " ", "", Split),
    exclude(==(""), Split, Parts),
    (   Parts = [First|_],
        string_code(1, First, Initial),
        code_type(Initial, prolog_atom_start)
    ->  atomic_list_concat(Parts, '_', Name)
    ;   atomic_list_concat([step|Parts], '_', Name)
    ).

letter_or_space(Char, Plain) :-
    (   Char \== '_',
        char_type(Char, prolog_identifier_continue)
    ->  Plain = Char
    ;   Plain = ' '
    ).

                 /*******************************
                 *            CLAUSES           *
                 *******************************/

worded(Drafts, Situations, draft(From, Steps, To, _), Name, frame(Heading, Name, Text)) :-
    (   situation_term(Situations, From, Situation)
    ->  Head = [Name, Situation],
        functor(Situation, Heading, _)
    ;   Head = [Name],
        Heading = ''
    ),
    (   situation_term(Situations, To, Next)
    ->  Then = [then(Next)]
    ;   Then = []
    ),
    guarded(Steps, Head, Trajectory, Then),
    variable_names(Drafts, From, Steps, Head-Trajectory, Names),
    maplist(named_text(Names), Head, HeadTexts),
    maplist(named_text(Names), Trajectory, StepTexts),
    clause_text(HeadTexts, StepTexts, Text).

situation_term(Situations, at(Place, Arguments), Term) :-
    memberchk(Place-Name, Situations),
    Term =.. [Name|Arguments].

%   A message with a new value asks its sender's knowledge for one. An action's preconditions do
%   that for a `do`.

guarded([], _, Then, Then).
guarded([Step|Steps], Known, Trajectory, Then) :-
    step_parts(Step, Sender, Receiver, Body),
    (   Step \= do(_, _),
        term_variables(Known-Sender-Receiver, Old),
        term_variables(Old-Body, New),
        New \== Old
    ->  Body =.. [Performative, Content],
        Trajectory = [private(may_say(Sender, Performative, Content)), Step|Rest]
    ;   Trajectory = [Step|Rest]
    ),
    guarded(Steps, Known-Step, Rest, Then).

variable_names(Drafts, From, Steps, Clause, Names) :-
    (   From = at(_, [A, B|_])
    ->  true
    ;   Steps = [First|_],
        step_sender(First, A),
        ignore(( member(Step, Steps),
                 ( step_sender(Step, B) ; step_receiver(Step, B) ),
                 B \== A
               ))
    ),
    term_variables(Clause, Variables),
    exclude(variable_in([A, B]), Variables, Values),
    foldl(name_variable(Drafts, From, Steps), Values, ['A'=A, 'B'=B], Names).

name_variable(Drafts, From, Steps, Variable, Names, [Name=Variable|Names]) :-
    (   stands_for(Drafts, 3, From, Steps, Variable, Functor),
        identifier([Functor], Lower),
        sub_atom(Lower, 0, 1, After, Initial),
        upcase_atom(Initial, Capital),
        char_type(Capital, prolog_var_start)
    ->  sub_atom(Lower, 1, After, 0, Rest),
        atom_concat(Capital, Rest, Stem),
        Stems = [Stem]
    ;   Stems = ['X', 'Y', 'Z', 'U', 'V', 'W']
    ),
    (   member(Name, Stems)
    ;   between(2, inf, N),
        member(Short, Stems),
        atom_concat(Short, N, Name)
    ),
    \+ memberchk(Name=_, Names),
    !.

%   Variable is the only argument of Functor, here or in a frame up to Depth before this one, or a
%   frame before this one passes a term with Functor in its place.

stands_for(Drafts, Depth, at(Place, Arguments), _, Variable, Functor) :-
    Depth > 0,
    nth1(N, Arguments, Argument),
    Argument == Variable,
    member(draft(From, Steps, at(Place, Passed), _), Drafts),
    nth1(N, Passed, Term),
    (   var(Term)
    ->  Shallower is Depth - 1,
        stands_for(Drafts, Shallower, From, Steps, Term, Functor)
    ;   compound(Term),
        \+ is_list(Term),
        compound_name_arity(Term, Functor, _)
    ).
stands_for(_, _, _, Steps, Variable, Functor) :-
    once(( member(Step, Steps),
           step_content(Step, Content),
           contains_var(Variable, Content)
         )),
    sub_term(Term, Content),
    compound(Term),
    compound_name_arguments(Term, Functor, [Argument]),
    Argument == Variable.

named_text(Names, Term, Text) :-
    term_text(Term, Names, Text).

clause_text(Head, Steps, Text) :-
    atomic_list_concat(Head, ', ', Front),
    member(Format-Separator, [ "frame(~w, [~w])."-', ',
                               "frame(~w,~n      [~w])."-', ',
                               "frame(~w,~n      [ ~w~n      ])."-',\n        '
                             ]),
    atomic_list_concat(Steps, Separator, Back),
    format(string(Text), Format, [Front, Back]),
    (   Separator == ', '
    ->  split_string(Text, "\n", "", Lines),
        forall(member(Line, Lines), ( string_length(Line, Width), Width =< 100 ))
    ;   true
    ),
    !.
