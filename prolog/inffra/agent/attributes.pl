:- module(inffra_attributes,
          [ step_label/4,               % +View, +Position, +Step, -Label
            label_step/4,               % +View, +Performative, +Label, -Step
            step_attributes/3,          % +View, +Label, -Attributes
            party_attributes/3,         % +View, +Step, -Attributes
            step_hints/5,               % +View, +Step, +Turn, +Effects, -Hints
            context_attributes/2,       % +View, -Attributes
            note_fact_predicates/1      % +Module
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs), [contains_var/2]).
:- use_module(library(solution_sequences)).
:- use_module(library(pairs)).
:- use_module('../language/calls').
:- use_module('../language/frames').
:- use_module('../language/objects').
:- use_module('../language/steps').
:- use_module('../reasoning/knowledge').
:- use_module(dependencies).
:- use_module(fields, [note_fields/1]).
:- use_module(view).
:- set_prolog_flag(optimise, true).

/** <module> What a learner may go by

An attribute is `[Name, Value]`.  Its value is a number if its name ends in `#`, and otherwise a
symbol.  A name is a path: `.2 colour.2` is the second argument of the colour/2 fact about the
second part of a content, and `.item.size` is a field of an object.  The two parties are written
`'$self'` and `'$peer'`, so that experience carries over from one peer to the next.
*/

%!  step_label(+View, +Position:list, +Step, -Label) is det.
%
%   Label is the content of Step, with a variable in place of each value that it only repeats.
%   It is unbound for a step without content.

step_label(View, Position, Step, Label) :-
    view_module(View, Module),
    (   step_content(Step, Content)
    ->  (   \+ view_wants(View, contents),
            member(Cursor, Position),
            chosen_part(Module, Cursor, Step, Part)
        ->  roles(View, Part, Label)
        ;   roles(View, Content, Label)
        )
    ;   true
    ).

chosen_part(Module, Cursor, Step, Part) :-
    has_trait(Module, objects),
    !,
    \+ \+ ( copy_term_nat(Cursor-Step, Plain-Copy), frame_next(Module, Plain, _, step(Copy), _) ),
    frame_next(Module, Cursor, _, step(Pattern), _),
    general_step(Module, Cursor, General),
    maplist(step_content, [General, Pattern, Step], [Written, Known, Said]),
    new_part(Written, Known, Said, Part).
chosen_part(Module, at(Frame, Done, Variables), Step, Part) :-
    frame_next(Module, at(Frame, Done, Variables), _, step(Pattern), _),
    subsumes_term(Pattern, Step),
    frame_next(Module, at(Frame, Done, Fresh), _, step(General), _),
    step_content(General, Part),
    (   var(Part),
        ground(Pattern)
    ->  true
    ;   term_variables(Part, Holes),
        copy_term_nat(Fresh-Holes, Variables-Known),
        copy_term_nat(Holes-General-Step, Said-Copy-Copy),
        maplist(fill_if_new, Known, Said, Holes)
    ).

fill_if_new(Known, Said, Hole) :-
    (   ground(Known)
    ->  true
    ;   Hole = Said
    ).

new_part(Written, Known, Said, Part) :-
    (   var(Written)
    ->  fill_if_new(Known, Said, Part)
    ;   is_object(Written),
        is_object(Said)
    ->  dict_pairs(Said, Tag, Fields0),
        maplist(new_field(Written, Known), Fields0, Fields),
        dict_pairs(Part, Tag, Fields)
    ;   compound(Said)
    ->  maplist(compound_name_arguments, [Written, Known, Said], [Name, Name, Name], [Ws, Ks, Ss]),
        maplist(new_part, Ws, Ks, Ss, Parts),
        compound_name_arguments(Part, Name, Parts)
    ;   Part = Said
    ).

new_field(Written, Known, Key-Said, Key-Part) :-
    (   get_dict(Key, Written, General)
    ->  get_dict(Key, Known, Value),
        new_part(General, Value, Said, Part)
    ;   Part = Said
    ).

%!  label_step(+View, +Performative:atom, +Label, -Step) is det.
%
%   Step is the peer's, and its content is Label with the parties named again.

label_step(View, Performative, Label, Step) :-
    view_self(View, Self),
    view_module(View, Module),
    ( has_trait(Module, roles) -> true ; view_peer(View, Peer) ),
    roles(View, Label, Content),
    (   Performative == do
    ->  Step = do(Peer, Content)
    ;   Step =.. [Performative, Peer, Self, Content]
    ).

%   Swap each party's name with its role.

roles(View, Term, Swapped) :-
    (   compound(Term)
    ->  map_parts(roles(View), Term, Swapped)
    ;   atom(Term),
        ( view_self(View, Name), Role = '$self' ; view_peer(View, Name), Role = '$peer' ),
        ( Term == Name -> Other = Role ; Term == Role, Other = Name )
    ->  Swapped = Other
    ;   Swapped = Term
    ).

%!  step_attributes(+View, +Label, -Attributes:list) is det.
%
%   Attributes are the values in Label, and what the facts say of each.

step_attributes(View, Label, Attributes) :-
    (   nonvar(Label),
        ( view_wants(View, attributes) ; view_wants(View, contents) )
    ->  view_module(View, Module),
        ( has_trait(Module, objects) -> Most = 64 ; Most = 24 ),
        findall(Attribute,
                first_attribute(Most, Name, Value, label_part(View, Label, Name, Value), Attribute),
                Attributes)
    ;   Attributes = []
    ).

label_part(_, Label, Name, Value) :-
    part(Label, '', Name, Value).
label_part(View, Label, Name, Value) :-
    view_wants(View, attributes),
    view_module(View, Module),
    \+ \+ Module:'$facts'(_, _, _),
    limit(8, ground_part(Label, Path, Part)),
    note_subject(Module, Part),
    fact_about(View, Part, Path, Name, Value).

ground_part(Label, Path, Part) :-
    part(Label, '', Path, Part),
    ground(Part).

%!  party_attributes(+View, +Step, -Attributes:list) is semidet.
%
%   Attributes say who the other party of Step is, and the facts about it.  Fails for the peer.

party_attributes(View, Step, Attributes) :-
    View = view(Module, Self, Peer, _, _, _),
    view_wants(View, attributes),
    step_parties(Step, Parties),
    member(Party, Parties),
    atom(Party),
    \+ memberchk(Party, [Self, Peer]),
    !,
    note_subject(Module, Party),
    first_attributes(Name, Value,
                     ( Name-Value = party-Party ; fact_about(View, Party, party, Name, Value) ),
                     Attributes).

%!  context_attributes(+View, -Attributes:list) is det.
%
%   Attributes are the facts about the peer, and the dynamic facts that hold only once.

context_attributes(View, Attributes) :-
    view_module(View, Module),
    view_peer(View, Peer),
    first_attributes(Name, Value,
                     (   fact_about(View, Peer, peer, Name, Value)
                     ;   Module:'$facts'(Head, Predicate, dynamic),
                         findall(Head, limit(2, Module:Head), [Fact]),
                         roles(View, Fact, General),
                         part(General, Predicate, Name, Value)
                     ),
                     Attributes).

%!  step_hints(+View, +Step, +Turn, +Effects:list, -Hints:list) is det.
%
%   Step follows the prefix of View, and leads to Turn and Effects.  Hints are attributes from
%   feature/4, abstraction/3, any situation, and the utility of each step that may come next.

step_hints(View, Step, Turn, Effects, Hints) :-
    (   view_wants(View, attributes),
        \+ Turn = turn([], [], [], _, _)
    ->  first_attributes(Name, Value, hint_part(View, Step, Turn, Effects, Name, Value), Hints)
    ;   Hints = []
    ).

hint_part(View, Step, Turn, Effects, Name, Value) :-
    view_module(View, Module),
    supposing(Module, Effects, hint(View, Step, Turn, Root, Hint)),
    part(Hint, Root, Name, Value).

hint(View, Step, Turn, Name, Value) :-
    view_wants(View, prefix),
    view_module(View, Module),
    view_self(View, Self),
    view_prefix(View, Before),
    (   Prefix-Subject = Before-Step
    ;   append(Before, [Step], Prefix),
        turn_peers(Turn, Awaited),
        member(_-Subject, Awaited)
    ),
    if_sound(Module:feature(Self, Prefix, Subject, Feature)),
    ground(Feature),
    (   compound(Feature)
    ->  compound_name_arguments(Feature, Name, Arguments),
        ( Arguments = [Value] -> true ; Value = Feature )
    ;   Name-Value = Feature-true
    ).
hint(View, Step, _, state, State) :-
    view_wants(View, prefix),
    view_module(View, Module),
    view_self(View, Self),
    view_prefix(View, Before),
    append(Before, [Step], Prefix),
    once(if_sound(Module:abstraction(Self, Prefix, Found))),
    roles(View, Found, State).
hint(_, Step, Turn, Name, Value) :-
    turn_situations(Turn, [Situation|_]),
    compound(Situation),
    arg(Index, Situation, Value),
    \+ contains_var(Value, Step),
    atomic_list_concat([situation, Index], '.', Name).
hint(View, _, Turn, Name, Utility) :-
    view_wants(View, utility),
    view_module(View, Module),
    view_self(View, Self),
    ( turn_own(Turn, Pairs) ; turn_peers(Turn, Pairs) ),
    member(_-Next, Pairs),
    ground(Next),
    \+ \+ clause(Module:utility(Self, Next, _), _),
    if_sound(step_utility(Module, Self, Next, Utility)),
    Utility =\= 0,
    functor(Next, Performative, _),
    atom_concat('utility of ', Performative, Name).

%   A single fact gives its other arguments.  A few facts give one attribute each, named by their
%   symbols.  A number is a key only as the first argument.

fact_about(View, Subject, Path, Name, Value) :-
    view_module(View, Module),
    Subject \== '$self',
    Subject \== '$peer',
    Subject \= [_|_],                   % Looking up a list leaks erased clauses in SWI-Prolog 9.0.
    Module:'$facts'(Head, Predicate, _),
    compound(Head),
    ( number(Subject) -> Index = 1 ; true ),
    arg(Index, Head, Subject),
    \+ \+ Module:Head,
    findall(Head, limit(5, Module:Head), Facts),
    Facts \= [_, _, _, _, _],
    member(Fact, Facts),
    roles(View, Fact, General),
    General =.. [_|Arguments],
    nth1(Index, Arguments, _, Others),
    (   Facts = [_],
        Others \== []
    ->  atomic_list_concat([Path, ' ', Predicate], Root),
        arg(Other, General, Argument),
        Other =\= Index,
        atomic_list_concat([Root, Other], '.', Place),
        part(Argument, Place, Name, Value)
    ;   partition(number, Others, Numbers, Symbols),
        format(atom(Name), "~w ~w~W", [Path, Predicate, Symbols, [quoted(true), max_depth(6)]]),
        ( Numbers = [Value|_] -> true ; Value = true )
    ).

part(Term, Path, Name, Part) :-
    compound(Term),
    is_dict(Term),
    !,
    dict_pairs(Term, _, Fields),
    map_list_to_pairs(field_rank, Fields, Ranked),
    keysort(Ranked, Sorted),
    member(_-(Key-Value), Sorted),
    key_name(Key, Step),
    atomic_list_concat([Path, Step], '.', Below),
    part(Value, Below, Name, Part).
part(Term, Path, Path, Constant) :-
    nonvar(Term),
    Term = @(Constant),
    atom(Constant),
    !.
part(Term, Path, Name, Part) :-
    nonvar(Term),
    (   Name-Part = Path-Term
    ;   compound(Term),
        ( is_list(Term) -> nth1(Index, Term, Argument) ; arg(Index, Term, Argument) ),
        atomic_list_concat([Path, Index], '.', Below),
        part(Argument, Below, Name, Part)
    ;   is_list(Term),                  % Tags mean the same in any order.
        member(Tag, Term),
        atom(Tag),
        atom_length(Tag, Length),
        Length =< 64,
        atomic_list_concat([Path, ' has ', Tag, '?'], Name),
        Part = true
    ).

%   Only so many attributes are taken, and a long array must not crowd out the fields beside it.

field_rank(_-Value, Rank) :-
    ( is_list(Value) -> Rank = 2 ; is_dict(Value) -> Rank = 1 ; Rank = 0 ).

%   A key may hold any text, even a last `#`.

key_name(Key, Name) :-
    atom_string(Key, Text),
    (   string_length(Text, Length),
        Length > 64
    ->  variant_sha1(Key, Name)
    ;   split_string(Text, ".#:~ ", "", [_])
    ->  Name = Key
    ;   format(atom(Name), "~q", [Text])
    ).

%   However large a message or the knowledge is, only so many attributes are taken from it.

first_attributes(Name, Part, Goal, Attributes) :-
    findall(Attribute, first_attribute(24, Name, Part, Goal, Attribute), Attributes).

first_attribute(Most, Name, Part, Goal, Attribute) :-
    limit(Most, Goal),
    attribute(Name, Part, Attribute).

attribute(Path, Part, [Name, Value]) :-
    (   number(Part),
        abs(Part) < 1e100
    ->  string_concat(Path, #, Name),
        ( integer(Part) -> Value = Part ; Value is float(Part) )
    ;   is_list(Part)
    ->  string_concat(Path, ' length#', Name),
        length(Part, Value)
    ;   atom_string(Path, Name),
        ( compound(Part) -> compound_name_arity(Part, Symbol, _) ; Symbol = Part ),
        (   atomic(Symbol),
            \+ blob(Symbol, reserved_symbol),
            string_length(Symbol, Length),
            Length =< 64
        ->  atom_string(Symbol, Value)
        ;   variant_sha1(Symbol, Hash),
            atom_string(Hash, Value)
        )
    ).

%!  note_fact_predicates(+Module) is det.
%
%   Find the knowledge of Module that has no rules, and so can be read without running anything.
%   Also find the keys that it reads: see fields.pl.

note_fact_predicates(Module) :-
    note_fields(Module),
    dynamic(Module:'$facts'/3),
    retractall(Module:'$facts'(_, _, _)),
    findall(Name/Arity-Head,
            ( own_predicate(Module, Head),
              functor(Head, Name, Arity),
              \+ language(Name, Arity),
              \+ has_rules(Module, Head)
            ),
            Found),
    keysort(Found, Sorted),
    forall(member(Name/_-Head, Sorted),
           (   predicate_property(Module:Head, dynamic)
           ->  assertz(Module:'$facts'(Head, Name, dynamic))
           ;   assertz(Module:'$facts'(Head, Name, static))
           )).
