:- module(inffra_features,
          [ abstract_state/3,           % +View, +Position, -State
            step_clues/5,               % +Module, +Frame, +Done, -Key, -Clues
            value_symbols/2,            % +Value, -Symbols
            has_features/2,             % +Module, +Step
            step_feature/5,             % +Module, +Self, +Prefix, +Step, -Feature
            unchosen_step/3             % +Module, +Cursor, -Step
          ]).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).
:- use_module('../language/frames').
:- use_module(view).

/** <module> What the learners see of an encounter

Q-learning sees a _state_.  The peer model sees the symbols in the values that are known before a
step, and what feature/4 says of that step and of the one that it answers.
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

%!  step_clues(+Module, +Frame, +Done:integer, -Key:string, -Clues:list) is det.
%
%   Key names the step that follows the first Done, by the frame's patterns up to it.  So frames
%   that start alike share a key, and an edit that changes what the step means changes it too.
%   Clues has `[N, Index]` for each variable, other than a party, that is known before the step:
%   it is the Nth of Key, and stands at Index (from 0) in the frame's substitution.

step_clues(Module, Frame, Done, Key, Clues) :-
    Cursor = at(Frame, Done, Variables),
    once(frame_entry(Module, Entry, Frame, Variables)),
    frame_parties(Module, Frame, Variables, Parties),
    once(frame_substitution(Module, Frame, Variables, Substitution)),
    frame_prefix(Module, Cursor, Before),
    frame_next(Module, Cursor, _, step(Step), _),
    term_variables(Entry-Before, Known),
    findall([N, Index],
            ( nth1(N, Known, Variable),
              \+ variable_in(Parties, Variable),
              nth0(Index, Substitution, _=Same),
              Same == Variable
            ),
            Clues),
    append(Before, [Step], Steps),
    (   Entry = after(Situation)
    ->  Pattern = [then(Situation)|Steps]
    ;   Pattern = Steps
    ),
    numbervars(Pattern, 0, _),
    format(string(Key), "~W", [Pattern, [quoted(true), numbervars(true)]]).

%!  value_symbols(+Value, -Symbols:list) is det.
%
%   Symbols has `at(Path, Symbol)` for each position in Value, up to 64 of them.

value_symbols(Value, Symbols) :-
    findall(at(Path, Symbol), limit(64, symbol(Value, Path, Symbol)), Symbols).

symbol(Term, Path, Symbol) :-
    nonvar(Term),
    (   \+ compound(Term)
    ->  Path-Symbol = []-Term
    ;   (   is_list(Term)
        ->  Name-Parts = []-Term
        ;   compound_name_arguments(Term, Name, Parts)
        ),
        (   length(Parts, Arity),
            Path-Symbol = []-Name/Arity
        ;   nth1(Index, Parts, Part),
            Path = [Index|Below],
            symbol(Part, Below, Symbol)
        )
    ).

%!  has_features(+Module, +Step) is semidet.
%
%   Some clause of feature/4 could speak of Step.

has_features(Module, Step) :-
    \+ \+ clause(Module:feature(_, _, Step, _), _).

%!  step_feature(+Module, +Self, +Prefix:list, +Step, -Feature) is nondet.
%
%   A clause of feature/4 that needs a value which the peer has yet to choose gives nothing.

step_feature(Module, Self, Prefix, Step, Feature) :-
    catch(Module:feature(Self, Prefix, Step, Feature), error(instantiation_error, _), fail),
    ground(Feature).

%!  unchosen_step(+Module, +Cursor, -Step) is det.
%
%   Step is the one after Cursor, without the values that are chosen in sending it.

unchosen_step(Module, Cursor, Step) :-
    Cursor = at(Frame, Done, Variables),
    frame_prefix(Module, Cursor, Before),
    frame_prefix(Module, at(Frame, Done, Fresh), Before),
    frame_entry(Module, Entry, Frame, Variables),
    frame_entry(Module, Entry, Frame, Fresh),
    frame_next(Module, at(Frame, Done, Fresh), _, step(Step), _),
    !.
