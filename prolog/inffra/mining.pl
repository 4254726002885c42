:- module(inffra_mining,
          [ mine/2                      % +Conversations, -Frames
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(mining/parts).
:- use_module(mining/shapes).
:- use_module(mining/automaton).
:- use_module(mining/echoes).
:- use_module(mining/situations).
:- use_module(mining/wording).

/** <module> Frames from example conversations

Mining has five stages, each in a file under mining/:

  1. shapes: which parts of the content are keywords of the protocol, and which are values.
  2. automaton: which step may follow which. Merging states closes the loops.
  3. echoes: which values repeat an earlier one, and where that one stands.
  4. situations: the frames, whose situations carry just the values that are still needed.
  5. wording: names and layout.

The stages share one form of a step, move(Role, Body, Parties, Shape, Habit):

  - Role is 0 for the party that opened the conversation, and 1 for the other.
  - Body is Performative(Content) or Performative().
  - Parties is Sender-Receiver.
  - Shape is bound by the first stage.
  - Habit is `usual`, or `odd` where the step breaks an echo that nearly always holds.

A trace is trace(Moves, Ending), where Ending is `complete` or `stopped`.
*/

%!  mine(+Conversations:list(list), -Frames:list) is det.
%
%   Frames generalise Conversations, which are lists of ground steps. Each is
%   frame(Situation, Name, Text): the name of the situation that it takes up or '', its own name,
%   and its clause. Conversations that no frames could describe are passed over: those that do not
%   have two parties, or that go on after a `stop`.

mine(Conversations, Frames) :-
    convlist(conversation_trace, Conversations, Traces),
    bind_shapes(Traces),
    mark_odd_moves(Traces),
    learn_automaton(Traces, Transitions, Runs),
    find_echoes(Runs, Echoes, Registers),
    automaton_frames(Transitions, Echoes, Registers, Drafts),
    word_frames(Drafts, Frames).

%   One slip in a log must not hide that an accept repeats the offer. So a first reading marks the
%   few steps that break a near-certain echo, and they become a variant of their own.

mark_odd_moves(Traces) :-
    copy_term(Traces, Usual),
    settle_habits(Usual),
    learn_automaton(Usual, _, Runs),
    odd_moves(Runs, Places),
    Table =.. [traces|Traces],
    maplist(mark_odd_move(Table), Places),
    settle_habits(Traces).

mark_odd_move(Table, Conversation-Step) :-
    arg(Conversation, Table, trace(Moves, _)),
    nth1(Step, Moves, move(_, _, _, _, odd)).

settle_habits(Traces) :-
    term_variables(Traces, Habits),
    maplist(=(usual), Habits).

conversation_trace(Steps, trace(Moves, Ending)) :-
    Steps = [First|_],
    arg(1, First, Opener),
    (   append(Said, [stop(_, _)], Steps)
    ->  Ending = stopped
    ;   Said = Steps,
        Ending = complete
    ),
    \+ memberchk(stop(_, _), Said),
    maplist(step_move(Opener-Other), Said, Moves),
    (   var(Other)
    ->  Other = other_than(Opener)
    ;   Other \== Opener
    ).

step_move(Opener-Other, Step, move(Role, Body, Sender-Receiver, _, _)) :-
    step_parts(Step, Sender, Receiver, Body),
    (   Sender == Opener
    ->  Role = 0,
        Receiver = Other
    ;   Role = 1,
        Sender-Receiver = Other-Opener
    ).
