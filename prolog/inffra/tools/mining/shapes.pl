:- module(inffra_mining_shapes,
          [ bind_shapes/1               % +Traces
          ]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module(parts).

/** <module> Keywords and values

Anti-unifying all contents of a performative would turn inform(done(X)) and inform(result(X,R)) into
inform(_). So each position of the content is examined from the outside in, and the labels found
there (constants and functors) are sorted into keywords, which stay, and values, which become
variables. A label is a keyword if

  - it is alone at its position (a constant: all but alone); or
  - it is one of a few, and is not just handed on from step to step; or
  - it decides which steps come around it, and does not merely repeat an earlier step, as
    any true, false or null may seem to.

An object keeps the keys that nearly all its like have. Its fields are data, so there a label must
be quite alone, or decide. Objects that differ in a keyword may each have further keys.

An item is item(Term, Shape, Context), one occurrence at the position in hand. Its context is
context(Parties, Cues, Talk): the cues are before(Step), after(Step) and later(Step), and Talk tells
where else in the conversation a term occurs.
*/

%!  bind_shapes(+Traces) is det.
%
%   Bind the shape of every move. The first reading knows the steps around a move by their
%   performatives, and the second by the shapes that the first has found.

bind_shapes(Traces) :-
    maplist(arg(1), Traces, Conversations),
    maplist(conversation_talks, Conversations, Talks),
    maplist(maplist(performative), Conversations, Performatives),
    shapes(Traces, Talks, Performatives, Rough),
    shapes(Traces, Talks, Rough, Shapes),
    maplist(maplist(arg(4)), Conversations, Shapes).

performative(move(_, Body, _, _, _), Name/Arity) :-
    compound_name_arity(Body, Name, Arity).

shapes(Traces, Talks, Names, Shapes) :-
    maplist(trace_items, Traces, Talks, Names, Itemss),
    maplist(maplist(arg(2)), Itemss, Shapes),
    append(Itemss, Items),
    by_label(Items, Groups),
    maplist(keep(alone), Groups).

trace_items(trace(Moves, Ending), Talks, Names, Items) :-
    move_items(Moves, Talks, [opening|Names], Ending, _, Items).

move_items([], [], _, _, [], []).
move_items([move(_, Body, Parties, _, _)|Moves], [Talk|Talks], [Before, Name|Names], Ending,
           FromHere, [item(Body, _, context(Parties, Cues, Talk))|Items]) :-
    move_items(Moves, Talks, [Name|Names], Ending, Later, Items),
    ord_add_element(Later, later(Name), FromHere),
    (   Names = [After|_]
    ->  true
    ;   After = Ending
    ),
    Cues = [before(Before), after(After)|Later].

by_label(Items, Groups) :-
    map_list_to_pairs(label, Items, Pairs),
    grouped(Pairs, Groups).

label(item(Term, _, context(Parties, _, _)), Label) :-
    (   memberchk(Term, Parties)
    ->  Label = party
    ;   is_opaque(Term)
    ->  Label = party                   % Like a party, it is never a keyword.
    ;   is_dict(Term)
    ->  Label = object
    ;   is_list(Term)
    ->  length(Term, Length),
        Label = list(Length)
    ;   compound(Term),
        \+ memberchk(Term, [@(true), @(false), @(null)])
    ->  compound_name_arity(Term, Name, Arity),
        Label = functor(Name, Arity)
    ;   number(Term)
    ->  Label = number(Term)
    ;   Label = word(Term)
    ).

%   keep(+Company, +Group): the label of Group is a keyword, so go on to its arguments. Company is
%   `alone` as long as there is no other position beside the one in hand, and `field` in an object.

keep(Company, Label-Items) :-
    Items = [item(Term, _, _)|_],
    (   Label == object
    ->  keep_fields([], Items)
    ;   compound(Term),
        Label \= word(_)
    ->  compound_name_arity(Term, Name, Arity),
        findall(N, between(1, Arity, N), Numbers),
        maplist(compound_shape(Name, Arity), Items),
        (   ( Arity =:= 1 ; Company == field )
        ->  Inner = Company
        ;   Inner = accompanied
        ),
        maplist(examine_argument(Inner, Items), Numbers)
    ;   maplist(has_shape(fixed(Term)), Items)
    ).

compound_shape(Name, Arity, item(_, compound(Name, Shapes), _)) :-
    length(Shapes, Arity).

has_shape(Shape, item(_, Shape, _)).

examine_argument(Company, Parents, N) :-
    maplist(argument_item(N), Parents, Items),
    examine(Company, Items).

examine(Company, Items) :-
    by_label(Items, Groups),
    findall(Label, keyword(Company, Groups, Label), Labels),
    partition(labelled(Labels), Groups, Keywords, Values),
    maplist(keep(Company), Keywords),
    pairs_values(Values, Rest),
    maplist(maplist(has_shape(any)), Rest).

argument_item(N, item(Term, compound(_, Shapes), Context), item(Argument, Shape, Context)) :-
    arg(N, Term, Argument),
    nth1(N, Shapes, Shape).

labelled(Labels, Label-_) :-
    memberchk(Label, Labels).

keyword(Company, Groups, object) :-
    Company \== field,
    memberchk(object-_, Groups).
keyword(Company, Groups, Label) :-
    ( Company == field -> Groups = [_] ; true ),
    vocabulary(Groups, _, 1, [Label-_]),
    (   Label = functor(_, _)
    ->  Groups = [_]
    ;   Label = list(Length)
    ->  Length =< 6
    ;   Label \== party
    ).
keyword(_, Groups, Label) :-
    vocabulary(Groups, functor(_, _), 6, Functors),
    member(Label-Items, Functors),
    (   \+ handed_on(Items)
    ->  true
    ;   taken_apart(Label, Items)
    ).
keyword(alone, Groups, Label) :-
    vocabulary(Groups, word(_), 2, Words),
    member(Label-Items, Words),
    \+ handed_on(Items).
keyword(_, Groups, Label) :-
    distinct(Label, decisive(Groups, Label)),
    memberchk(Label-Items, Groups),
    ( Label = word(@(_)) -> true ; \+ maplist(said_before, Items) ).

%   vocabulary(+Groups, +Kind, +Most, -Common): of the labels of this kind, at most Most are common,
%   and these cover nearly all uses. A constant must come up more often than a functor to be
%   trusted.

vocabulary(Groups, Kind, Most, Common) :-
    include(of_kind(Kind), Groups, OfKind),
    uses(OfKind, Total),
    include(common(Total), OfKind, Common),
    length(Common, Count),
    Count =< Most,
    uses(Common, Covered),
    Covered >= 0.95 * Total.

of_kind(Kind, Label-_) :-
    subsumes_term(Kind, Label).

common(Total, Label-Items) :-
    length(Items, Count),
    (   memberchk(Label, [functor(_, _), object])
    ->  Count >= min(2, Total)
    ;   Count >= max(5, 0.02 * Total)
    ).

uses(Groups, Total) :-
    aggregate_all(sum(Count), (member(_-Items, Groups), length(Items, Count)), Total).

                 /*******************************
                 *            OBJECTS           *
                 *******************************/

%   Items are objects that agree on the Known fields. In a few of them, an optional key may always
%   be there by chance.

keep_fields(Known, Items) :-
    findall(Key, ( required_key(Items, Key), \+ memberchk(Key-_, Known) ), Keys),
    length(Items, Total),
    (   ( Keys == [] ; Known \== [], Total < 12 )
    ->  keysort(Known, Fields),
        maplist(has_shape(object(Fields)), Items)
    ;   maplist(own_fields(Keys), Items, Pairs),
        maplist(examine_field(Pairs), Keys),
        grouped(Pairs, Groups),
        maplist(keep_more_fields(Known), Groups)
    ).

%   Nearly all of Items have Key, or the step before tells which do, as with the id that a reply
%   refers to. One in fifty may lack it by mistake.

required_key(Items, Key) :-
    findall(Before, member(item(_, _, context(_, [Before|_], _)), Items), Befores),
    tally(Befores, Totals),
    findall(Name-Before,
            ( member(item(Object, _, context(_, [Before|_], _)), Items),
              get_dict(Name, Object, _)
            ),
            Pairs),
    grouped(Pairs, Groups),
    length(Items, Total),
    member(Key-Uses, Groups),
    length(Uses, Count),
    Count >= min(12, Total),
    sort(Uses, Places),
    aggregate_all(sum(Size), ( member(Place, Places), memberchk(Place-Size, Totals) ), Chances),
    Count >= 0.98 * Chances.

keep_more_fields(Known, Fields-Items) :-
    append(Known, Fields, More),
    keep_fields(More, Items).

own_fields(Keys, Item, Fields-Item) :-
    arg(1, Item, Object),
    findall(Key-_, ( member(Key, Keys), get_dict(Key, Object, _) ), Fields).

examine_field(Pairs, Key) :-
    convlist(field_item(Key), Pairs, Items),
    examine(field, Items).

field_item(Key, Fields-item(Object, _, Context), item(Value, Shape, Context)) :-
    memberchk(Key-Shape, Fields),
    get_dict(Key, Object, Value).

                 /*******************************
                 *      HANDING TERMS ON        *
                 *******************************/

%   Talk is talk(N, Steps, Mentions, Performatives) for the Nth step. Mentions maps each term of the
%   conversation to the first and last step of each performative that mentions it.

conversation_talks(Moves, Talks) :-
    Steps =.. [steps|Moves],
    findall(Term-(Performative-N), mention(Steps, N, Performative, Term), Pairs),
    grouped(Pairs, Groups),
    list_to_assoc(Groups, Every),
    map_assoc(spans, Every, Mentions),
    findall(Performative-N, (arg(N, Steps, Move), performative(Move, Performative)), Uses),
    spans(Uses, Performatives),
    foldl(talk(Steps, Mentions, Performatives), Moves, Talks, 1, _).

talk(Steps, Mentions, Performatives, _, talk(N, Steps, Mentions, Performatives), N, Next) :-
    Next is N + 1.

mention(Steps, N, Performative, Term) :-
    arg(N, Steps, Move),
    performative(Move, Performative),
    Move = move(_, Body, _, _, _),
    arg(1, Body, Content),
    term_part(Content, Term).

spans(Uses, Spans) :-
    grouped(Uses, Groups),
    maplist(span, Groups, Spans).

span(Key-[First|Rest], Key-(First-Last)) :-
    last([First|Rest], Last).

%   A partner of a step is next(Offset, Performative) or elsewhere(Performative).

partner(talk(N, Steps, _, _), next(Offset, Performative)) :-
    member(Offset, [-1, 1]),
    M is N + Offset,
    arg(M, Steps, Move),
    performative(Move, Performative).
partner(talk(N, _, _, Performatives), elsewhere(Performative)) :-
    member(Performative-Span, Performatives),
    Span \== N-N.

mentions(next(Offset, _), talk(N, Steps, _, _), Term) :-
    M is N + Offset,
    once(mention(Steps, M, _, Term)).
mentions(elsewhere(Performative), talk(N, _, Mentions, _), Term) :-
    get_assoc(Term, Mentions, Spans),
    memberchk(Performative-Span, Spans),
    Span \== N-N.

handed_on(Items) :-
    (   maplist(said_before, Items)
    ->  true
    ;   reliably(mentions, Items)
    ).

said_before(item(Term, _, context(_, _, talk(N, _, Mentions, _)))) :-
    get_assoc(Term, Mentions, Spans),
    member(_-(First-_), Spans),
    First < N,
    !.

%   Some argument is handed on by itself. One that is a party, or nearly constant, proves nothing.

taken_apart(functor(_, Arity), Items) :-
    between(1, Arity, N),
    findall(Part, informative_part(N, Items, Part), Parts),
    tally(Parts, Counts),
    length(Items, Total),
    aggregate_all(max(Count), member(_-Count, Counts), Most),
    Most < 0.8 * Total,
    length(Parts, Informative),
    Informative > 0.8 * Total,
    reliably(mentions_only_part(N), Items),
    !.

informative_part(N, Items, Part) :-
    member(item(Term, _, context(Parties, _, _)), Items),
    arg(N, Term, Part),
    \+ memberchk(Part, Parties).

mentions_only_part(N, Partner, Talk, Term) :-
    arg(N, Term, Argument),
    \+ mentions(Partner, Talk, Term),
    term_part(Argument, Part),
    mentions(Partner, Talk, Part).

%   Test holds nearly always for some partner that many of Items have.

reliably(Test, Items) :-
    findall(Partner-Hit,
            ( member(item(Term, _, context(_, _, Talk)), Items),
              partner(Talk, Partner),
              (   call(Test, Partner, Talk, Term)
              ->  Hit = 1
              ;   Hit = 0
              )
            ),
            Pairs),
    grouped(Pairs, Groups),
    length(Items, Total),
    member(_-Hits, Groups),
    length(Hits, Count),
    Count >= 0.15 * Total,
    sum_list(Hits, Sum),
    Sum >= 0.95 * Count,
    !.

                 /*******************************
                 *      DECIDING THE COURSE     *
                 *******************************/

%   Label is among at most three that alone have some cue, or alone lack it, far beyond chance.

decisive(Groups, Label) :-
    findall(Name-Count, (member(Name-Items, Groups), length(Items, Count)), Sizes),
    once(( member(_-Size, Sizes), Size >= 5 )),
    uses(Groups, Total),
    length(Groups, Labels),
    findall(Cue-Name,
            ( member(Name-Items, Groups),
              member(item(_, _, context(_, Cues, _)), Items),
              member(Cue, Cues)
            ),
            Pairs),
    grouped(Pairs, ByCue),
    member(Cue-Uses, ByCue),
    length(Uses, Hits),
    sort(Uses, Names),
    list_to_assoc(Sizes, Table),
    maplist(sized(Table), Names, With),
    ord_subtract(Sizes, With, Without),
    aggregate_all(sum(Count), member(_-Count, With), Among),
    surprise(Hits, Among, Total, Nats),
    member(Side, [With, Without]),
    length(Side, Few),
    Few =< 3,
    Nats > 10 + Few * log(Labels),
    member(Label-Seen, Side),
    Seen >= 5,
    may_decide(Label, Cue, Labels, Hits, Among).

sized(Table, Name, Name-Count) :-
    get_assoc(Name, Table, Count).

%   Numbers are quantities, such as prices and counters, unless a few of them work as status codes.

may_decide(word(_), _, _, _, _).
may_decide(functor(_, _), _, _, _, _).
may_decide(object, _, _, _, _).
may_decide(number(_), after(_), Labels, Always, Always) :-
    Labels =< 4.
