:- module(inffra_mining,
          [ mine/3,                     % +Conversations, +Least, -Frames
            mine_variants/3,            % +Module, +Conversations, -Frames
            describable/1               % +Steps
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module('../language/frames').
:- use_module('../language/steps').
:- use_module(mining/parts).
:- use_module(mining/shapes).
:- use_module(mining/blocks).
:- use_module(mining/parties).
:- use_module(mining/automaton).
:- use_module(mining/echoes).
:- use_module(mining/situations).
:- use_module(mining/variants).
:- use_module(mining/wording).

/** <module> Frames from example conversations

Mining has seven stages, each in a file under mining/:

  1. shapes: which parts of the content are keywords of the protocol, and which are values.
  2. blocks, with lanes: which steps come in any order. Each such block becomes one move.
  3. parties: who plays which role.
  4. automaton: which move may follow which. Merging states closes the loops.
  5. echoes, with registers: which values repeat an earlier one, and where that one stands.
  6. situations: the frames, whose situations carry just the values that are still needed.
  7. wording, with names: the clauses as a person would write them.

The stages share one form of a step, move(Role, Body, Parties, Shape, Habit):

  - Role is 0 for the party that opened the conversation, and 1 for its first peer. Until the third
    stage, the step itself stands here.
  - Body is Performative(Content) or Performative(), or is packed: see mining/parties.pl.
  - Parties are all those of the conversation. From the third stage on, the one with Role is first
    and its counterpart second.
  - Shape is bound by the first stage.
  - Habit is `usual`; `odd` where the step breaks an echo that nearly always holds; or picks(Place)
    where it repeats one of several earlier values.

A trace is trace(Moves, Ending), where Ending is `complete` or `stopped`.
*/

%!  mine(+Conversations:list(list), +Least:number, -Frames:list) is det.
%
%   Frames generalise Conversations, which are lists of ground steps. Each is Name-Clause, the
%   clause being text. A conversation is passed over if it is not describable/1, or if it takes a
%   turn that fewer than Least take.

mine(Conversations, Least, Frames) :-
    all_encounters(Conversations, Encounters),
    include(describable, Encounters, Describable),
    maplist(conversation_trace, Describable, Plain),
    bind_shapes(Plain),
    find_blocks(Plain, Folded),
    maplist(assign_roles, Folded, Traces),
    bind_habits(Traces),
    learn_automaton(Traces, Transitions, Runs),
    usual(Describable, Traces, Runs, Least, Usual),
    (   same_length(Usual, Runs)
    ->  find_echoes(Runs, Echoes, Registers),
        automaton_frames(Transitions, Echoes, Registers, Drafts),
        word_frames(Drafts, Frames)
    ;   mine(Usual, Least, Frames)
    ).

all_encounters(Conversations, Encounters) :-
    maplist(separate_encounters, Conversations, Lists),
    append(Lists, Encounters).

usual(Conversations, Traces, Runs, Least, Usual) :-
    maplist(turns, Traces, Runs, Turnss),
    append(Turnss, Turns),
    tally(Turns, Counts),
    findall(Turn, ( member(Turn-Count, Counts), Count < Least ), Rare),
    pairs_keys_values(Pairs, Turnss, Conversations),
    findall(Steps, ( member(Own-Steps, Pairs), ord_disjoint(Own, Rare) ), Usual).

%   The transitions that a run takes, and the one that it ends on.

turns(trace(_, Ending), Run, Turns) :-
    maplist(arg(1), Run, Taken),
    findall(end(Last), ( Ending == complete, last(Taken, Last) ), End),
    append(End, Taken, All),
    sort(All, Turns).

%!  mine_variants(+Module, +Conversations:list(list), -Frames:list) is det.
%
%   Frames add to the mined frames of Module, so that each of Conversations, which are describable,
%   gets past its first wrong step. See mining/variants.pl.

mine_variants(Module, Conversations, Frames) :-
    all_encounters(Conversations, Encounters),
    variant_drafts(Module, Encounters, Drafts),
    findall(Name, frame_entry(Module, _, Name, _), Taken),
    word_variants(Drafts, Taken, Frames).

%!  describable(+Steps:list) is semidet.
%
%   Some frames could fit Steps: no party addresses itself, and nothing follows a `stop`.

describable(Steps) :-
    conversation_trace(Steps, _).

%   One slip in a log must not hide that an accept repeats the offer. So a first reading marks the
%   steps that stand out, and the second takes them for steps of another kind.

bind_habits(Traces) :-
    copy_term(Traces, Usual),
    settle_habits(Usual),
    learn_automaton(Usual, _, Runs),
    find_habits(Runs, Marks),
    maplist(move_table, Traces, Rows),
    Table =.. [traces|Rows],
    maplist(bind_habit(Table), Marks),
    settle_habits(Traces).

move_table(trace(Moves, _), Row) :-
    Row =.. [moves|Moves].

bind_habit(Table, (Conversation-Step)-Habit) :-
    path_part([Conversation, Step], Table, move(_, _, _, _, Own)),
    ignore(Own = Habit).

settle_habits(Traces) :-
    term_variables(Traces, Habits),
    maplist(=(usual), Habits).

conversation_trace(Steps, trace(Moves, Ending)) :-
    Steps = [_|_],
    forall(member(Step, Steps), ( step_parties(Step, Own), is_set(Own) )),
    conversation_parties(Steps, Parties),
    (   append(Said, [stop(_, _)], Steps)
    ->  Ending = stopped
    ;   Said = Steps,
        Ending = complete
    ),
    \+ memberchk(stop(_, _), Said),
    maplist(step_move(Parties), Said, Moves).

step_move(Parties, Step, move(Step, Body, Parties, _, _)) :-
    step_parts(Step, _, _, Body).
