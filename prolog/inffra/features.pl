:- module(inffra_features,
          [ abstract_state/3,           % +View, +Position, -State
            step_key/4,                 % +Module, +Frame, +Done, -Key
            step_clues/3,               % +Module, +Cursor, -Clues
            extra_clues/4,              % +View, +Module, +Step, -Clues
            has_features/2,             % +View, +Step
            clue_features/2             % +Clue, -Features
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module(frames).
:- use_module(steps).
:- use_module(view).

/** <module> What the learners see of an encounter

Q-learning sees a _state_.  The peer model sees, for each step of a frame, a _key_ and _clues_:

  - The key is the text of the frame's patterns up to that step.  Frames that start alike share
    it, and an edit that changes what the step means changes it too.
  - A clue is `value(N, Value)` for the key's Nth variable, if that is known before the step, or
    `feature(Feature)` for an answer of feature/4.
*/

%!  abstract_state(+View, +Position:list, -State) is det.
%
%   State is the first answer of abstraction/3.  By default it is `state(Peer, Entry, Steps)`:
%   the peer, and the steps since the conversation opened or last came to a `then`.

abstract_state(View, Position, State) :-
    view_module(View, Module),
    view_self(View, Self),
    view_prefix(View, Prefix),
    (   Module:abstraction(Self, Prefix, Given)
    ->  State = Given
    ;   view_peer(View, Peer),
        member(Cursor, Position),
        frame_next(Module, Cursor, _, step(_), _)
    ->  Cursor = at(Frame, _, Variables),
        once(frame_entry(Module, Entry, Frame, Variables)),
        frame_prefix(Module, Cursor, Steps),
        State = state(Peer, Entry, Steps)
    ;   State = over
    ).

%!  step_key(+Module, +Frame, +Done:integer, -Key:string) is det.
%!  step_clues(+Module, +Cursor, -Clues:list) is det.
%
%   The key and the `value` clues of the step that follows the first Done.

step_key(Module, Frame, Done, Key) :-
    awaited(Module, Frame, Done, _, Key, _).

step_clues(Module, at(Frame, Done, Variables), Clues) :-
    awaited(Module, Frame, Done, Variables, _, Clues).

awaited(Module, Frame, Done, Variables, Key, Clues) :-
    (   Module:'$awaited'(Frame, Done, Variables, Key, Clues)
    ->  true
    ;   once(frame_entry(Module, Entry, Frame, Fresh)),
        frame_prefix(Module, at(Frame, Done, Fresh), Before),
        frame_next(Module, at(Frame, Done, Fresh), _, step(Step), _),
        append(Before, [Step], Steps),
        pattern_key(Entry, Steps, Text),
        term_variables(Entry-Before, Known),
        once(frame_steps(Module, Frame, Fresh, All)),
        foldl(value_clue, Known, Numbered, 1, _),
        exclude(party_clue(All), Numbered, Values),
        assertz(Module:'$awaited'(Frame, Done, Fresh, Text, Values)),
        awaited(Module, Frame, Done, Variables, Key, Clues)
    ).

pattern_key(Entry, Steps, Key) :-
    (   Entry = after(Situation)
    ->  copy_term([then(Situation)|Steps], Pattern)
    ;   copy_term(Steps, Pattern)
    ),
    numbervars(Pattern, 0, _),
    format(string(Key), "~W", [Pattern, [quoted(true), numbervars(true)]]).

value_clue(Variable, value(N, Variable), N, Next) :-
    Next is N + 1.

party_clue(Steps, value(_, Variable)) :-
    member(Step, Steps),
    ( step_sender(Step, Party) ; step_receiver(Step, Party) ),
    Party == Variable,
    !.

%!  has_features(+View, +Step) is semidet.
%
%   Some clause of feature/4 could speak of Step, or of the step before it.

has_features(View, Step) :-
    view_module(View, Module),
    view_prefix(View, Prefix),
    \+ \+ ( ( Asked = Step ; last(Prefix, Asked) ),
            clause(Module:feature(_, _, Asked, _), _)
          ).

%!  extra_clues(+View, +Module, +Step, -Clues:list) is det.
%
%   Clues hold what feature/4 says of Step, and of the step that Step answers.  A clause that needs
%   a value which the peer has yet to choose gives nothing.

extra_clues(View, Module, Step, Clues) :-
    view_self(View, Self),
    view_prefix(View, Prefix),
    findall(feature(Feature),
            ( (   Before = Prefix, Asked = Step
              ;   once(append(Before, [Asked], Prefix))
              ),
              catch(Module:feature(Self, Before, Asked, Feature), error(instantiation_error, _),
                    fail),
              ground(Feature)
            ),
            Found),
    sort(Found, Clues).

%!  clue_features(+Clue, -Features:list) is det.
%
%   Features are one-hot inputs for a regression: `at(Path, Symbol)` for each position in a value,
%   up to 64 of them.

clue_features(feature(Feature), [feature(Feature)]).
clue_features(value(N, Value), Features) :-
    findall(at(Path, Symbol), limit(64, symbol(Value, [N], Path, Symbol)), Features).

symbol(Term, Reversed, Path, Symbol) :-
    nonvar(Term),
    (   \+ compound(Term)
    ->  reverse(Reversed, Path),
        Symbol = Term
    ;   (   is_list(Term)
        ->  Parts = Term,
            Name = []
        ;   compound_name_arguments(Term, Name, Parts)
        ),
        (   reverse(Reversed, Path),
            length(Parts, Arity),
            Symbol = Name/Arity
        ;   nth1(Index, Parts, Part),
            symbol(Part, [Index|Reversed], Path, Symbol)
        )
    ).
