:- module(inffra_mining_situations,
          [ automaton_frames/4          % +Transitions, +Echoes, +Registers, -Drafts
          ]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../../language/frames', [flat_trajectory/2]).
:- use_module(parties).
:- use_module(parts).
:- use_module(registers).

/** <module> From an automaton to frames

Each transition becomes a frame of one step, and each state a situation that carries the principals
and the registers that some later step may read. Anti-unifying the situations that lead into a state
shows which of its registers are always equal, and those share one argument. Last, situations that
cost more words than they save are unfolded, which joins short frames into long ones.

A draft is draft(From, Steps, To, Count). From is `opening` or at(Place, Arguments), and To is `end`
or the like. A place is State-Filled: a state that is reached both with and without a value in some
register is two places. A store is a list of Register-Term, for the filled registers.
*/

%!  automaton_frames(+Transitions, +Echoes, +Registers, -Drafts) is det.

automaton_frames(Transitions, Echoes, Registers, Drafts) :-
    findall(State-(N-View),
            ( member(echo(Id, _, register(N, View)), Echoes),
              memberchk(transition(Id, State, _, _, _, _, _), Transitions)
            ),
            Read),
    needed(Read, Transitions, Registers, [], Needed),
    Model = model(Transitions, Echoes, Registers, Needed),
    empty_assoc(None),
    spread([1-[]], Model, None, Stores),
    findall(Draft, draft(Model, Stores, Draft), Short),
    unfold(Short, Drafts).

%   A register is needed where it is read, and before every transition that keeps it.

needed([], _, _, Needed0, Needed) :-
    sort(Needed0, Needed).
needed([Need|Agenda0], Transitions, Registers, Needed0, Needed) :-
    (   memberchk(Need, Needed0)
    ->  needed(Agenda0, Transitions, Registers, Needed0, Needed)
    ;   Need = State-Register,
        findall(From-Before,
                ( member(transition(Id, From, _, _, Swap, State, _), Transitions),
                  origin(Registers, Id, Swap, Register, kept(Before))
                ),
                Agenda, Agenda0),
        needed(Agenda, Transitions, Registers, [Need|Needed0], Needed)
    ).

origin(Registers, Id, Swap, N-View, Origin) :-
    nth1(N, Registers, Register),
    register_rule(Register, Id-View, Rule),
    (   Rule == keep
    ->  Before is View xor Swap,
        Origin = kept(N-Before)
    ;   Origin = Rule
    ).

%   Stores maps each place to the most specific store that covers every way into it.

spread([], _, Stores, Stores).
spread([State-Store|Agenda0], Model, Stores0, Stores) :-
    findall(To-Next, advance(Model, State-Store, _, _, _, To-Next, _), Arrivals),
    foldl(arrive, Arrivals, Agenda0-Stores0, Agenda-Stores1),
    spread(Agenda, Model, Stores1, Stores).

arrive(State-Store, Agenda0-Stores0, Agenda-Stores) :-
    pairs_keys_values(Store, Filled, Terms),
    Place = State-Filled,
    (   get_assoc(Place, Stores0, Known)
    ->  true
    ;   Known = Terms
    ),
    same_variables(Known, Terms, General),
    (   get_assoc(Place, Stores0, _),
        General =@= Known
    ->  Agenda-Stores = Agenda0-Stores0
    ;   put_assoc(Place, Stores0, General, Stores),
        pairs_keys_values(Wider, Filled, General),
        Agenda = [State-Wider|Agenda0]
    ).

%   Anti-unification that keeps only the sharing: Variables has the same variable at two positions
%   just where both lists have identical terms.

same_variables(Terms1, Terms2, Variables) :-
    pairs_keys_values(Pairs, Terms1, Terms2),
    pairs_keys_values(Keyed, Pairs, Variables),
    grouped(Keyed, Groups),
    maplist(unify_values, Groups).

unify_values(_-[Value|Values]) :-
    maplist(=(Value), Values).

%   advance(+Model, +State-Store, ?Parties, -Step, -NextParties, -To-NextStore, -Count)

advance(Model, State-Store, Parties, Step, NextParties, To-Next, Count) :-
    Model = model(Transitions, Echoes, Registers, Needed),
    member(transition(Id, State, Role, Shape, Swap, To, Count), Transitions),
    swapped(Role, Parties, Sender-Receiver),
    swapped(Swap, Parties, NextParties),
    findall(Path-Source, member(echo(Id, Path, Source), Echoes), Sources),
    pattern(Sources, [], Shape, Body),
    maplist(tie(Sender-Receiver, Store, Shape, Body), Sources),
    body_element(Body, Sender-Receiver, Step),
    findall(Register-Origin,
            ( member(To-Register, Needed),
              origin(Registers, Id, Swap, Register, Origin)
            ),
            Origins),
    convlist(fill(Store, Shape, Body), Origins, Next).

swapped(0, A-B, A-B).
swapped(1, A-B, B-A).

%   The term of this shape, with a variable for each part that is an echo.

pattern(Sources, Path, Shape, Term) :-
    (   memberchk(Path-_, Sources)
    ->  true
    ;   Shape = compound(Name, Shapes)
    ->  foldl(argument_pattern(Sources, Path), Shapes, Arguments, 1, _),
        compound_name_arguments(Term, Name, Arguments)
    ;   Shape = object(Fields)
    ->  maplist(field_pattern(Sources, Path), Fields, Pairs),
        dict_pairs(Term, json, Pairs)
    ;   Shape = fixed(Constant)
    ->  Term = Constant
    ;   true
    ).

argument_pattern(Sources, Outer, Shape, Term, N, Next) :-
    append(Outer, [N], Path),
    pattern(Sources, Path, Shape, Term),
    Next is N + 1.

field_pattern(Sources, Outer, Key-Shape, Key-Term) :-
    append(Outer, [Key], Path),
    pattern(Sources, Path, Shape, Term).

%   The part at Path. An echoed whole is spelled out only when one of its parts is wanted.

reach([], _, Term, Term).
reach([N|Path], Shape, Term, Part) :-
    (   var(Term)
    ->  pattern([], [], Shape, Term)
    ;   true
    ),
    once(shape_part(Shape, N, Inner)),
    part(N, Term, Argument),
    reach(Path, Inner, Argument, Part).

tie(Parties, Store, Shape, Body, Path-Source) :-
    reach(Path, Shape, Body, Part),
    ignore(( source_term(Source, Parties, Store, Shape, Body, Term),
             unify_with_occurs_check(Part, Term)
           )).

source_term(sender, Sender-_, _, _, _, Sender).
source_term(receiver, _-Receiver, _, _, _, Receiver).
source_term(constant(Term), _, _, _, _, Term).
source_term(part(Path), _, _, Shape, Body, Term) :-
    reach(Path, Shape, Body, Term).
source_term(register(N, View), _, Store, _, _, Term) :-
    memberchk((N-View)-Term, Store).

fill(Store, _, _, Register-kept(Before), Register-Term) :-
    memberchk(Before-Term, Store).
fill(_, Shape, Body, Register-write(Path), Register-Term) :-
    reach(Path, Shape, Body, Term).

draft(Model, Stores, draft(From, [Step], To, Count)) :-
    (   From = opening,
        State-Store = 1-[]
    ;   gen_assoc(State-Filled, Stores, _),
        pairs_keys(Store, Filled),
        situation(Stores, State-Store, Parties, From)
    ),
    advance(Model, State-Store, Parties, Step, NextParties, Target-Next, Count),
    Model = model(Transitions, _, _, _),
    (   memberchk(final(Target), Transitions),
        To = end
    ;   memberchk(transition(_, Target, _, _, _, _, _), Transitions),
        situation(Stores, Target-Next, NextParties, To)
    ).

situation(Stores, State-Store, A-B, at(State-Filled, [A, B|Arguments])) :-
    pairs_keys_values(Store, Filled, Terms),
    get_assoc(State-Filled, Stores, Stored),
    copy_term(Stored, General),
    term_variables(General, Arguments),
    General = Terms.

                 /*******************************
                 *           UNFOLDING          *
                 *******************************/

unfold(Drafts0, Drafts) :-
    distinct_drafts(Drafts0, Drafts1),
    (   aggregate_all(max(Saving, Place), saving(Drafts1, Place, Saving), max(Most, Place)),
        Most > 0
    ->  findall(Draft, without(Place, Drafts1, Draft), Drafts2),
        unfold(Drafts2, Drafts)
    ;   Drafts = Drafts1
    ).

distinct_drafts(Drafts, Distinct) :-
    map_list_to_pairs(draft_hash, Drafts, Pairs),
    grouped(Pairs, Groups),
    maplist(pooled, Groups, Distinct).

draft_hash(draft(From, Steps, To, _), Hash) :-
    variant_sha1(From-Steps-To, Hash).

pooled(_-Drafts, draft(From, Steps, To, Total)) :-
    Drafts = [draft(From, Steps, To, _)|_],
    aggregate_all(sum(Count), member(draft(_, _, _, Count), Drafts), Total).

%   Place has one way in or one way out, and no loop of its own. Saving is the number of names,
%   situations and steps that the file loses without it.

saving(Drafts, Place, Saving) :-
    findall(Head, member(draft(at(Head, _), _, _, _), Drafts), Heads),
    sort(Heads, Places),
    member(Place, Places),
    \+ memberchk(draft(at(Place, _), _, at(Place, _), _), Drafts),
    include(subsumes_term(draft(_, _, at(Place, _), _)), Drafts, Ins),
    include(subsumes_term(draft(at(Place, _), _, _, _)), Drafts, Outs),
    memberchk([_], [Ins, Outs]),
    append(Ins, Outs, Before),
    findall(Draft, joined(Place, Before, Draft), After),
    foldl(add_size, Before, 0, Old),
    foldl(add_size, After, 0, New),
    Saving is Old - New.

add_size(draft(From, Steps, To, _), Size0, Size) :-
    flat_trajectory(Steps, Flat),
    length(Flat, Length),
    aggregate_all(count, member(at(_, _), [From, To]), Situations),
    Size is Size0 + 1 + Length + 2 * Situations.

without(Place, Drafts, Draft) :-
    (   member(Draft, Drafts),
        Draft \= draft(at(Place, _), _, _, _),
        Draft \= draft(_, _, at(Place, _), _)
    ;   joined(Place, Drafts, Draft)
    ).

joined(Place, Drafts, draft(From, Steps, To, Count)) :-
    member(draft(From, First, at(Place, Arguments), In), Drafts),
    member(draft(at(Place, Arguments), Second, To, Out), Drafts),
    append(First, Second, Steps),
    Count is min(In, Out).
