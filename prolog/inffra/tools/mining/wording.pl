:- module(inffra_mining_wording,
          [ word_frames/2,              % +Drafts, -Frames
            word_variants/3             % +Drafts, +Taken, -Frames
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../../language/frames', [flat_trajectory/2, variable_in/2]).
:- use_module('../../io/terms').
:- use_module(names).
:- use_module(parts).

/** <module> The order and layout of mined frames
*/

%!  word_frames(+Drafts, -Frames) is det.
%
%   Frames are Name-Clause, in the order in which a conversation reaches them. Of
%   those that take up one situation, the most used comes first.

word_frames(Drafts0, Frames) :-
    sort(4, @>=, Drafts0, Busiest),
    reading_order([opening], [], Busiest, Ordered),
    maplist(flat_draft, Ordered, Plain),
    situation_names(Plain, Situations),
    foldl(order_arguments, Situations, Ordered, Drafts),
    maplist(flat_draft, Drafts, Flat),
    frame_names(Flat, Situations, Names),
    maplist(worded(Flat, Situations), Drafts, Names, Frames).

%   Names come from the steps, whatever their order.

flat_draft(draft(From, Elements, To, Count), draft(From, Steps, To, Count)) :-
    flat_trajectory(Elements, Steps).

%!  word_variants(+Drafts, +Taken, -Frames) is det.
%
%   The same for detours, whose places have their names already. Other frames have those in Taken.

word_variants(Drafts, Taken, Frames) :-
    foldl(word_variant, Drafts, Frames, Taken, _).

word_variant(Draft, Frame, Taken, [Name|Taken]) :-
    Draft = draft(From, Steps, To, _),
    findall(Performative,
            limit(3, ( member(Step, Steps), functor(Step, Performative, _) )),
            Words),
    free_name([[rare|Words]], Taken, Name),
    findall(Place-Place, member(at(Place, _), [From, To]), Situations),
    worded([], Situations, Draft, Name, Frame).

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

%   A situation lists its values in the order in which the first frame that leads to it has them.

order_arguments(Place-_, Drafts0, Drafts) :-
    memberchk(draft(From, Steps, at(Place, [_, _|Values]), _), Drafts0),
    term_variables(From-Steps, Variables),
    maplist(first_mention(Variables), Values, Ranks),
    maplist(reordered(Place, Ranks), Drafts0, Drafts).

first_mention(Variables, Value, Rank) :-
    term_variables(Value, Own),
    (   nth1(Rank, Variables, Variable),
        variable_in(Own, Variable)
    ->  true
    ;   Rank = 0
    ).

reordered(Place, Ranks, draft(From0, Steps, To0, Count), draft(From, Steps, To, Count)) :-
    maplist(ranked(Place, Ranks), [From0, To0], [From, To]).

ranked(Place, Ranks, Situation0, Situation) :-
    (   Situation0 = at(Place, [A, B|Values])
    ->  pairs_keys_values(Pairs, Ranks, Values),
        keysort(Pairs, Sorted),
        pairs_values(Sorted, Ranked),
        Situation = at(Place, [A, B|Ranked])
    ;   Situation = Situation0
    ).

worded(Drafts, Situations, Draft, Name, Name-Text) :-
    Draft = draft(From, Steps, To, _),
    (   situation_term(Situations, From, Situation)
    ->  Head = [Name, Situation]
    ;   Head = [Name]
    ),
    (   situation_term(Situations, To, Next)
    ->  Then = [then(Next)]
    ;   Then = []
    ),
    flat_draft(Draft, Flat),
    principals(Flat, A, B),
    guarded(Steps, Head-(A-B), [], Trajectory, Then),
    variable_names(Drafts, Flat, Names),
    maplist(named_text(Names), Head, HeadTexts),
    maplist(element_text(Names), Trajectory, StepTexts),
    clause_text(HeadTexts, StepTexts, Text).

situation_term(Situations, at(Place, Arguments), Term) :-
    memberchk(Place-Name, Situations),
    Term =.. [Name|Arguments].

%   A message with a new value or to a new party asks its sender's knowledge for one. An action's
%   preconditions do that for a `do`. A lane cannot count on what another lane has said.

guarded([], _, _, Then, Then).
guarded([Element|Elements], Given, Said, Trajectory, Then) :-
    (   Element = any_order(Lanes)
    ->  maplist(guarded_lane(Given, Said), Lanes, Guarded),
        Trajectory = [any_order(Guarded)|Rest]
    ;   phrase(guards(Element, Given-Said), Trajectory, [Element|Rest])
    ),
    guarded(Elements, Given, [Element|Said], Rest, Then).

guarded_lane(Given, Said, Lane, Guarded) :-
    guarded(Lane, Given, Said, Guarded, []).

guards(do(_, _), _) -->
    !.
guards(Step, Known) -->
    { Step =.. [Performative, Sender, Receiver|Contents] },
    (   { is_new(Receiver, Known) }
    ->  [private(may_address(Sender, Performative, Receiver))]
    ;   []
    ),
    (   { Contents = [Content], is_new(Content, Known-Sender-Receiver) }
    ->  [private(may_say(Sender, Performative, Content))]
    ;   []
    ).

is_new(Term, Known) :-
    term_variables(Known, Old),
    term_variables(Old-Term, All),
    All \== Old.

%   An any_order has a line for each of its elements.

element_text(Names, Element, Text) :-
    (   Element = any_order(Lanes)
    ->  maplist(lane_text(Names), Lanes, Texts),
        atomic_list_concat(Texts, ',\n                    ', Lines),
        format(string(Text), "any_order([ ~w~n                  ])", [Lines])
    ;   named_text(Names, Element, Text)
    ).

lane_text(Names, Lane, Text) :-
    maplist(named_text(Names), Lane, Texts),
    member(Separator, [', ', ',\n                     ']),
    atomic_list_concat(Texts, Separator, Inner),
    ( Separator == ', ' -> atom_length(Inner, Width), Width =< 66 ; true ),
    !,
    format(string(Text), "[~w]", [Inner]).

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
    ->  \+ sub_atom(Back, _, _, _, '\n'),
        split_string(Text, "\n", "", Lines),
        forall(member(Line, Lines), ( string_length(Line, Width), Width =< 88 ))
    ;   true
    ),
    !.
