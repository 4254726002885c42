:- module(inffra_mining_names,
          [ situation_names/2,          % +Drafts, -Situations
            frame_names/3,              % +Drafts, +Situations, -Names
            free_name/3,                % +Choices, +Taken, -Name
            principals/3,               % +Draft, -A, -B
            variable_names/3            % +Drafts, +Draft, -Names
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../../language/frames', [variable_in/2]).
:- use_module('../../language/steps').
:- use_module(parts).

/** <module> Names for mined frames

Names come from the log's own words. A situation is named after the step that leads to it, a frame
after the steps at which it parts from the other frames of its situation, and a variable after the
key or functor that holds it or that it stands for. Drafts are in reading order.
*/

%!  situation_names(+Drafts, -Situations) is det.
%
%   Situations holds Place-Name.

situation_names(Drafts, Situations) :-
    findall(Place, distinct(Place, member(draft(at(Place, _), _, _, _), Drafts)), Places),
    foldl(situation_name(Drafts), Places, Names, [], _),
    pairs_keys_values(Situations, Places, Names).

situation_name(Drafts, Place, Name, Taken, [Name|Taken]) :-
    memberchk(draft(_, Steps, at(Place, _), _), Drafts),
    reverse(Steps, [Last|Earlier]),
    functor(Last, Performative, _),
    findall([after|Words],
            (   findall(Rival, rival(Drafts, Place, Performative, Rival), Rivals),
                said(_, Last, Said),
                turn_words(Said, Rivals, Words)
            ;   member(Step, Earlier),
                functor(Step, Before, _),
                Words = [Before, Performative]
            ),
            Choices),
    free_name(Choices, Taken, Name).

%   The same performative leads to another place.

rival(Drafts, Place, Performative, Rival) :-
    member(draft(_, Steps, at(Other, _), _), Drafts),
    Other \== Place,
    last(Steps, Last),
    functor(Last, Performative, _),
    said(_, Last, Rival).

%!  frame_names(+Drafts, +Situations, -Names) is det.
%
%   Frames that part from the others early choose first, and so get the short names.

frame_names(Drafts, Situations, Names) :-
    maplist(naming(Drafts), Drafts, Names, Namings),
    keysort(Namings, Sorted),
    foldl(frame_name(Situations), Sorted, [], _).

naming(Drafts, Draft, Name, Length-naming(From, Turns, Name)) :-
    arg(1, Draft, From),
    course(Draft, Course),
    findall(Other,
            ( member(Sibling, Drafts),
              Sibling \== Draft,
              arg(1, Sibling, Start),
              \+ Start \= From,
              course(Sibling, Other)
            ),
            Others),
    turns(Course, Others, Parting),
    Course = [said(First, _, _)|_],
    (   Parting == []
    ->  Turns = [[First]]
    ;   Turns = Parting
    ),
    length(Turns, Length).

%   What can be told of a frame from outside: said(Performative, Party, Keywords) for each step, and
%   then whether it goes on.

course(Draft, Course) :-
    Draft = draft(_, Steps, To, _),
    principals(Draft, A, _),
    maplist(said(A), Steps, Said),
    functor(To, Ending, _),
    append(Said, [Ending], Course).

said(A, Step, said(Performative, Party, Keywords)) :-
    functor(Step, Performative, _),
    (   step_sender(Step, Sender),
        Sender == A
    ->  Party = a
    ;   Party = b
    ),
    findall(Keyword, keyword(Step, Keyword), Keywords).

keyword(Step, Keyword) :-
    step_content(Step, Content),
    term_part(Content, Term),
    nonvar(Term),
    \+ is_dict(Term),
    functor(Term, Keyword, _, _).

%   The words for each step at which Course leaves some of Others behind.

turns([], _, []).
turns([Said|Course], Others, Turns) :-
    findall(Rest, member([Said|Rest], Others), Along),
    findall(Rival, ( member([Rival|_], Others), Rival \== Said ), Rivals),
    (   Rivals \== [],
        turn_words(Said, Rivals, Words)
    ->  Turns = [Words|Later]
    ;   Turns = Later
    ),
    turns(Course, Along, Later).

turn_words(end, _, [finish]).
turn_words(said(Performative, Party, Keywords), Rivals, [Performative|Words]) :-
    findall(Word,
            ( member(said(Performative, OtherParty, OtherKeywords), Rivals),
              (   OtherParty \== Party
              ->  member(Word, [by, Party])
              ;   subtract(Keywords, OtherKeywords, [Word|_])
              )
            ),
            All),
    list_to_set(All, Words).

frame_name(Situations, _-naming(From, Turns, Name), Taken, [Name|Taken]) :-
    reverse(Turns, [Last|Earlier]),
    findall(Words,
            (   Words = Last
            ;   member(Turn, Earlier),
                append(Turn, Last, Words)
            ;   From = at(Place, _),
                memberchk(Place-Situation, Situations),
                append(Last, [Situation], Words)
            ;   append(Turns, Words)
            ),
            Choices),
    free_name(Choices, Taken, Name).

%!  free_name(+Choices, +Taken, -Name) is det.
%
%   Name joins the first list of words in Choices that is not Taken, or else the first and a number.

free_name(Choices, Taken, Name) :-
    (   member(Words, Choices)
    ;   Choices = [First|_],
        between(2, inf, N),
        append(First, [N], Words)
    ),
    identifier(Words, Name),
    \+ memberchk(Name, Taken),
    !.

%   A lower-case atom that needs no quotes, from any text.

identifier(Words, Name) :-
    with_output_to(atom(Text), forall(member(Word, Words), format("~w ", [Word]))),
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

%!  variable_names(+Drafts, +Draft, -Names) is det.
%
%   Names holds Name=Variable for each variable of Draft. The parties are A, B, C and so on.

variable_names(Drafts, Draft, Names) :-
    Draft = draft(From, Steps, To, _),
    principals(Draft, A, B),
    term_variables(From-Steps-To, Variables),
    exclude(variable_in([A, B]), Variables, Values),
    foldl(name_variable(Drafts, From, Steps), Values, ['A'=A, 'B'=B], Names).

%!  principals(+Draft, -A, -B) is det.
%
%   A and B are the first two parties of the conversation.

principals(draft(at(_, [A, B|_]), _, _, _), A, B).
principals(draft(opening, [First|Steps], To, _), A, B) :-
    step_sender(First, A),
    ignore(( (   member(Step, [First|Steps]),
                 ( step_sender(Step, B) ; step_receiver(Step, B) )
             ;   To = at(_, [One, Other|_]),
                 member(B, [One, Other])
             ),
             B \== A
           )).

name_variable(Drafts, From, Steps, Variable, Names, [Name=Variable|Names]) :-
    (   member(Step, Steps),
        step_parties(Step, Parties),
        variable_in(Parties, Variable)
    ->  Stems = ['C', 'D', 'E', 'F', 'G', 'H']
    ;   stands_for(Drafts, 3, From, Steps, Variable, Functor),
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

%   Variable is the only argument of Functor or has that key, here or in a frame up to Depth before
%   this one, or a frame before this one passes a term with Functor in its place.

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
        \+ is_dict(Term),
        compound_name_arity(Term, Functor, _)
    ).
stands_for(_, _, _, Steps, Variable, Functor) :-
    once(( member(Step, Steps),
           step_content(Step, Content),
           contains_var(Variable, Content)
         )),
    term_part(Content, Term),
    compound(Term),
    (   is_dict(Term)
    ->  get_dict(Functor, Term, Argument)
    ;   compound_name_arguments(Term, Functor, [Argument])
    ),
    Argument == Variable.
