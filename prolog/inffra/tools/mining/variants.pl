:- module(inffra_mining_variants,
          [ variant_drafts/3            % +Module, +Conversations, -Drafts
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../../reasoning/verdicts').
:- use_module('../../language/frames').
:- use_module('../../language/objects', [is_object/1]).
:- use_module('../../reasoning/matching').
:- use_module('../../language/steps').
:- use_module(parties).
:- use_module(parts).

/** <module> Frames for the conversations that stray

A real log holds slips. Merged into the automaton, each would add ways through the whole protocol.
So a conversation that strays from mined frames gets a detour instead: one frame from the last
situation before the wrong step to the first place where the conversation is back on course. The
other frames stay as they are, and their owner can delete the detour.
*/

%!  variant_drafts(+Module, +Conversations, -Drafts) is det.
%
%   Drafts take Conversations past their first step that the frames of Module lack. The most used
%   comes first. Their places are the names of Module's situations.

variant_drafts(Module, Conversations, Drafts) :-
    prefix_position(Module, [], Opening),
    findall(Outline-Detour,
            ( member(Steps, Conversations),
              once(detour(Module, Opening, Steps, Detour)),
              outline(Detour, Outline)
            ),
            Pairs),
    grouped(Pairs, Groups),
    findall(Constant, distinct(Constant, frame_constant(Module, Constant)), Keywords),
    maplist(general_draft(Keywords), Groups, All),
    sort(4, @>=, All, Drafts).

detour(Module, Opening, Steps, draft(From, Own, To, 1)) :-
    conversation_parties(Steps, Parties),
    verdict(Module, Opening, Steps, violation(Wrong, _)),
    length(Steps, Length),
    Before is min(Wrong, Length) - 1,
    length(Sound, Before),
    append(Sound, [Stray|Later], Steps),
    foldl(last_situation(Module), Sound, Opening-opening-[], _-From-Since),
    append(Middle, Rest, Later),
    (   memberchk(Rest, [[], [stop(_, _)]])
    ->  To = end
    ;   findall(Step, limit(12, member(Step, Rest)), Ahead),
        rejoins(Module, Parties, From, [Stray|Middle]-Since, Ahead, To)
    ),
    reverse(Since, Front),
    append(Front, [Stray|Middle], Own).

last_situation(Module, Step, Position0-From0-Since0, Position-From-Since) :-
    follow(Module, Position0, Step, Position),
    (   member(Cursor, Position),
        frame_next(Module, Cursor, _, then(Situation), _)
    ->  Situation =.. [Name|Arguments],
        From-Since = at(Name, Arguments)-[]
    ;   From-Since = From0-[Step|Since0]
    ).

%   The steps Ahead fit some situation. Each of its values is the latest known term that fits. One
%   that they do not read keeps the value that it had, or is left open.

rejoins(Module, Parties, From, Said, Ahead, at(Name, [A, B|Values])) :-
    distinct(Name/Arity, ( frame_entry(Module, after(Entry), _, _), functor(Entry, Name, Arity) )),
    functor(Situation, Name, Arity),
    Situation =.. [Name, A, B|Values],
    select(A, Parties, Others),
    ( Others == [] ; member(B, Others) ),
    Fits = fits(Module, Situation, Ahead),
    call(Fits),
    (   From = at(Name, [_, _|Old])
    ->  true
    ;   same_length(Values, Old)
    ),
    maplist(recall_value(Fits, Said-From), Old, Values).

recall_value(Fits, Known, Old, Value) :-
    (   Value = Old,
        nonvar(Old),
        call(Fits)
    ->  true
    ;   \+ ( Value = unread(unread), call(Fits) ),
        sub_term(Value, Known),
        call(Fits)
    ->  true
    ;   true
    ).

fits(Module, Situation, Ahead) :-
    findall(at(Frame, 0, Variables),
            frame_entry(Module, after(Situation), Frame, Variables),
            Position),
    verdict(Module, Position, Ahead, Verdict),
    (   Verdict = violation(Wrong, _)
    ->  Wrong > 12
    ;   true
    ).

%   Detours with the same outline differ only in their values.

outline(draft(From, Steps, To, _), Outline-Routes) :-
    Steps = [First|_],
    step_sender(First, Lead),
    maplist(part_outline(Lead), [From, To|Steps], Outline),
    (   From = at(_, [A, B|_])
    ->  Given = [A, B]
    ;   Given = []
    ),
    conversation_parties(Steps, Own),
    append(Given, Own, Parties),
    maplist(route(Parties), Steps, Routes).

route(Parties, Step, Route) :-
    step_parties(Step, Own),
    findall(Rank, ( member(Party, Own), once(nth1(Rank, Parties, Party)) ), Route).

part_outline(Lead, Part, Outline) :-
    (   atom(Part)
    ->  Outline = Part
    ;   (   Part = at(Name, [Party|_])
        ->  Kind = Name
        ;   functor(Part, Name, Arity),
            step_sender(Part, Party),
            Kind = Name/Arity
        ),
        (   Party == Lead
        ->  Outline = Kind-same
        ;   Outline = Kind-other
        )
    ).

frame_constant(Module, Constant) :-
    frame_steps(Module, _, _, Steps),
    member(Step, Steps),
    step_content(Step, Content),
    term_part(Content, Constant),
    atomic(Constant).

%   Anti-unify the detours. They are few, so a constant that they share still becomes a variable,
%   unless it is a keyword of the other frames. A column holds one part of every detour.

general_draft(Keywords, _-Detours, draft(From, Steps, To, Count)) :-
    length(Detours, Count),
    columns(Detours, _, [Froms, Stepss, Tos, _]),
    situation_columns(Froms, From, Given, Variables),
    pairs_keys_values(Map0, Given, Variables),
    general([[]|Keywords], Stepss, Steps, Map0, Map),
    situation_columns(Tos, To, Passed, Terms),
    foldl(general([[]|Keywords]), Passed, Terms, Map, _).

situation_columns([Outside|_], Outside, [], []) :-
    atom(Outside),
    !.
situation_columns(Situations, at(Name, Arguments), Columns, Arguments) :-
    Situations = [at(Name, _)|_],
    findall(Term, ( member(at(_, Values), Situations), Term =.. [values|Values] ), Terms),
    columns(Terms, _, Columns),
    same_length(Columns, Arguments).

general(Keywords, Column, Term, Map0, Map) :-
    (   maplist(is_object, Column)
    ->  Column = [First|_],
        findall(Key-Values, ( get_dict(Key, First, _), column(Column, Key, Values) ), Fields),
        pairs_keys_values(Fields, Keys, Columns),
        foldl(general(Keywords), Columns, Patterns, Map0, Map),
        pairs_keys_values(Pairs, Keys, Patterns),
        dict_pairs(Term, json, Pairs)
    ;   member(Known-Variable, Map0),
        Known == Column
    ->  Term-Map = Variable-Map0
    ;   columns(Column, Name, Columns)
    ->  foldl(general(Keywords), Columns, Arguments, Map0, Map),
        compound_name_arguments(Term, Name, Arguments)
    ;   sort(Column, [Constant]),
        variable_in(Keywords, Constant)
    ->  Term-Map = Constant-Map0
    ;   Map = [Column-Term|Map0]
    ).

%   Terms are compounds with one name and arity, and Columns their first arguments, second ones...

columns(Terms, Name, Columns) :-
    maplist(has_functor(Name, Arity), Terms),
    findall(N, between(1, Arity, N), Numbers),
    maplist(column(Terms), Numbers, Columns).

has_functor(Name, Arity, Term) :-
    compound(Term),
    \+ is_dict(Term),
    \+ is_opaque(Term),
    compound_name_arity(Term, Name, Arity).

column(Terms, Key, Column) :-
    maplist(part(Key), Terms, Column).
