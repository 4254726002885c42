:- module(inffra_bridge_agent,
          [ prepare/2, reconsider/2, pure/3, blame/3, stage/4, step/6, face/5, moves/6, chosen/5,
            recall/5, state/3, paths/4,
            early/4, said/4, obstacles/4, reasons/4, bindings/5, remember/5,
            change/3, observe/4, reset/2
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../agent/attributes').
:- use_module('../agent/dependencies').
:- use_module('../agent/description').
:- use_module('../agent/events').
:- use_module('../agent/face_values').
:- use_module('../agent/moves').
:- use_module('../agent/paths').
:- use_module('../agent/sharing').
:- use_module('../agent/view').
:- use_module('../cases/cases',
              [prepare_cases/1, remember_prefix/4, remember_cases/4, limit_cases/2]).
:- use_module('../io/memory').
:- use_module('../io/messages').
:- use_module('../io/terms').
:- use_module('../language/flags').
:- use_module('../language/frames').
:- use_module('../language/objects').
:- use_module('../language/purity').
:- use_module('../language/said').
:- use_module('../language/steps').
:- use_module('../reasoning/culprits').
:- use_module('../reasoning/knowledge', [change/3 as apply_effect, is_credible/2, perform/4]).
:- use_module('../reasoning/matching').
:- use_module('../reasoning/reasons').
:- use_module('../reasoning/sums').

/** <module> An agent's requests

Those about an encounter start with a view, and with a position as view_position/3 takes it.
context_attributes/2, largest_utility/2 and knowledge_key/2 are requests as they stand.
python/inffra/reasoner/reasoner.py makes them.
*/

%!  prepare(+Module, -Traits:list(string)) is det.
%!  reconsider(+Module, -Traits:list(string)) is det.
%
%   Find out what kind of program Module is: at first, or after a goal that may have changed it.

reconsider(Module, Traits) :-
    outdate_program(Module),
    prepare(Module, Traits).

prepare(Module, Traits) :-
    prepare_cases(Module),
    note_fact_predicates(Module),
    note_dependencies(Module),
    findall(Trait, trait(Module, Trait), Traits).

trait(Module, "frames") :-
    once(frame_entry(Module, _, _, _)).
trait(Module, "utility") :-
    once(clause(Module:utility(_, _, _), _)).
trait(Module, "loops") :-
    once(( frame_entry(Module, after(_), Frame, _), frame_loops(Module, Frame) )).
trait(Module, "cases") :-
    once(clause(Module:case(_, _, _, _), _)).
trait(Module, Name) :-
    has_trait(Module, Trait),
    atom_string(Trait, Name).
trait(Module, "flags") :-
    has_flags(Module).
trait(Module, "repeatable") :-
    repeatable(Module).
trait(Module, "reads_prefix") :-
    once(( clause(Module:abstraction(_, _, _), _)
         ; clause(Module:feature(_, _, _, _), _)
         ; member(Trait, [said, gather]), has_trait(Module, Trait)
         )).

%!  pure(+Module, +Text, -Pure:integer) is det.
%
%   Pure is 1 if the goal in Text is known to change nothing, and 0 if not.

pure(Module, Text, Pure) :-
    text_term(Text, Module, 1000, Goal, _),
    ( is_pure(Module, Goal) -> Pure = 1 ; Pure = 0 ).

%!  blame(+Cause, +Steps:list, -Blamed:integer) is det.
%
%   Blamed is 1 if the peer, which has taken Steps, may have caused an error, and 0 if not.

blame(Cause, Steps, Blamed) :-
    convlist(step_content, Steps, Contents),
    (   ( Cause = inffra(own_culprit(_)) ; member(Content, Contents), may_cause(Cause, Content) )
    ->  Blamed = 1
    ;   Blamed = 0
    ).

%!  stage(+View, +Given, +Goals:list, -Stage:list) is det.
%
%   Goals is `[]`, or `[Content]` of the agent's next step.

stage(View, Given, Goals, Stage) :-
    view_position(View, Given, All),
    goal_cursors(View, All, _, Goals, Position),
    position_stage(View, Position, Stage).

%!  step(+View, +Given, +Mode, +Most:integer, +Step, -Transition:list) is det.

step(View, Given, Mode, Most, Step, Transition) :-
    take_step(View, Given, Mode, sample(Most, []), Step, Transition).

%!  early(+View, +Given, +Step, -Early:integer) is det.
%
%   Early is 1 if Step has overtaken another, and 0 if not.

early(View, Given, Step, Early) :-
    ( overtakes(View, Given, Step) -> Early = 1 ; Early = 0 ).

%!  said(+Module, +Group:integer, +Steps:list(pair), -Reply) is det.
%
%   Each `Peer-Step` of Steps has been said in Group.  With none, the group is over.

said(Module, Group, Steps, []) :-
    (   Steps == []
    ->  forget_said(Module, Group)
    ;   forall(member(Peer-Step, Steps), note_said(Module, Group, Peer, Step))
    ).

%!  moves(+View, +Given, +Goals:list, +Most:integer, +Points:list, -Rows:list) is det.

moves(View, Given, Goals, Most, Points, Rows) :-
    view_position(View, Given, Position),
    moves(View, Position, Goals, sample(Most, Points), Moves),
    maplist(move_row, Moves, Rows).

%!  chosen(+View, +Given, +Most:integer, +Steps:list(pair), -Rows:list) is det.
%
%   Rows has a move, or `[]`, for each `Step-Frames` of the agent's in Steps.

chosen(View, Given, Most, Steps, Rows) :-
    view_position(View, Given, Position),
    start_sharing,
    maplist(first_row(own_move(View, Position, sample(Most, []))), Steps, Rows).

first_row(Goal, Wanted, Row) :-
    (   findall(Move, once(call(Goal, Wanted, Move)), [Found])
    ->  move_row(Found, Row)
    ;   Row = []
    ).

%!  face(+View, +Given, +Goals:list, +Most:integer, -Reply:list) is det.
%
%   Reply has no paths unless there are so many that their face values are worth having.

face(View, Given, Goals, Most, Reply) :-
    view_position(View, Given, Position),
    (   face_paths(View, Position, Goals, Most, Found),
        length(Found, Count),
        Count > Most // 2
    ->  described_paths(View, Found, Reply)
    ;   Reply = [[], []]
    ).

%!  recall(+View, +Given, +Most:integer, +Wanted:list, -Rows:list) is det.
%
%   Rows has a move, or `[]`, for each `recall(Path, Performative, Text)` in Wanted.

recall(View, Given, Most, Wanted, Rows) :-
    view_position(View, Given, Position),
    start_sharing,
    maplist(first_row(recall_(View, Position, sample(Most, []))), Wanted, Rows).

recall_(View, Position, Sample, recall(Path, Performative, Text), Move) :-
    catch(text_term(Text, 100, Label, _), error(inffra(_), _), fail),
    recalled_move(View, Position, Sample, Path, Performative, Label, Move).

%!  state(+View, +Given, -State:string) is det.

state(View, Given, Text) :-
    view_position(View, Given, Position),
    abstract_state(View, Position, State),
    term_text(State, Whole),
    (   string_length(Whole, Length),
        Length > 1000
    ->  order_key(State, Key),
        variant_sha1(Key, Hash),
        term_text(large(Hash), Text)
    ;   Text = Whole
    ).

%!  paths(+View, +Given, +Index:integer, -Paths:list) is det.

paths(View, Given, Index, Paths) :-
    view_position(View, Given, Position),
    nth0(Index, Position, Cursor),
    frame_paths(View, Cursor, Paths).

%!  obstacles(+View, +Position:list, +Possible:list(atom), -Text:string) is det.
%
%   Text is a list of `Frame-Reason`, for the frames of Position that are not Possible.

obstacles(View, Position, Possible, Text) :-
    enter_view(View),
    view_module(View, Module),
    view_self(View, Self),
    findall(Frame-Reason,
            ( member(Cursor, Position),
              Cursor = at(Frame, _, _),
              \+ memberchk(Frame, Possible),
              (   next_step(View, [Cursor], _, _, _)
              ->  obstacle(Module, Self, Cursor, Reason)
              ;   Reason = complete
              )
            ),
            Obstacles),
    reverse(Obstacles, Latest),
    term_text(Latest, Text).

%!  reasons(+Module, +Prefix:list, +Obstacles:list, -Reasons:list) is det.
%
%   Reasons has `[Frame, Sentence]` for every frame, were it not possible after Prefix.

reasons(Module, Prefix, Obstacles, Reasons) :-
    findall([Name, Text],
            ( frame_entry(Module, _, Frame, _),
              (   ( memberchk(Frame-Reason, Obstacles) ; mismatch(Module, Frame, Prefix, Reason) )
              ->  true
              ;   Reason = ruled_out
              ),
              atom_string(Frame, Name),
              message_text(inffra(why_not(Reason)), Text)
            ),
            Reasons).

%!  bindings(+View, +Given, +Frame, +Steps:list, -Bindings:list) is det.
%
%   For each of Steps, Bindings has `[Name, Value]` for the variables of Frame that it would bind.

bindings(View, Given, Frame, Steps, Bindings) :-
    view_module(View, Module),
    view_position(View, Given, Position),
    frame_cursors(Module, Position, Frame, Cursors),
    maplist(step_bindings(View, Cursors), Steps, Bindings).

step_bindings(View, Cursors, Step, Bindings) :-
    view_module(View, Module),
    findall([Name, Text],
            ( once(( next_step(View, Cursors, _, Cursor, Pattern),
                     (   has_trait(Module, objects)
                     ->  \+ \+ frame_next(Module, Cursor, _, step(Step), _)
                     ;   subsumes_term(Pattern, Step)
                     )
                   )),
              Cursor = at(Frame, _, Variables),
              frame_substitution(Module, Frame, Variables, Substitution),
              member(Variable=Value, Substitution),
              \+ ground(Value),
              frame_next(Module, Cursor, _, step(Step), _),
              ground(Value),
              atom_string(Variable, Name),
              term_text(Value, Text)
            ),
            Bindings).

%!  remember(+Module, +Prefixes:list, +Cases:list, +Most:integer, -Reply) is det.
%
%   Prefixes holds `prefix(Frame, Done, Times)`, and Cases holds `cases(Position, Final, Times)`.

remember(Module, Prefixes, Cases, Most, []) :-
    forall(member(prefix(Frame, Done, Times), Prefixes),
           remember_prefix(Module, Frame, Done, Times)),
    forall(member(cases(Position, Final, Times), Cases),
           remember_cases(Module, Position, Final, Times)),
    limit_cases(Module, Most).

%!  change(+Module, +Changes:list, -Changed:string) is det.
%
%   Changes holds `+Text` and `-Text`.  They all apply, or none does.  Changed says what that may
%   make a difference to: "moves", only the "context", or "nothing".

change(Module, Changes, Changed) :-
    maplist(effect, Changes, Effects),
    include(affects_moves(Module), Effects, Affecting),
    transaction(maplist(apply_effect(Module), Effects, Flags)),
    (   \+ memberchk(1, Flags)
    ->  Changed = "nothing"
    ;   Affecting == []
    ->  Changed = "context"
    ;   Changed = "moves"
    ).

effect(+Text, +Fact) :-
    text_term(Text, 100, Fact, _),
    (   ground(Fact)
    ->  true
    ;   raise(not_ground(Text))
    ).
effect(-Text, -Pattern) :-
    text_term(Text, 100, Pattern, _).

%!  observe(+Module, +Step, +Trusted:boolean, -Changed:integer) is det.
%
%   Unless it is Trusted, an action that the knowledge rules out changes nothing.

observe(Module, Step, Trusted, Changed) :-
    Step = do(Agent, Action),
    (   ( would_compute(Step, do(_, Masked), perform(Module, Agent, Masked, _))
        ; would_store_sum(Module, Step)
        )
    ->  raise(holds_sum(Step))
    ;   ( Trusted == true ; is_credible(Module, Step) )
    ->  perform(Module, Agent, Action, Changed)
    ;   Changed = 0
    ).

%!  reset(+Module, -Reply) is det.

reset(Module, []) :-
    reset_knowledge(Module).
