:- module(inffra_mining_automaton,
          [ learn_automaton/3           % +Traces, -Transitions, -Runs
          ]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(parts).

/** <module> Which step may follow which

The traces form a prefix tree, whose states are then merged, the busiest first: each joins the
settled state that predicts its future best, or is settled itself. Two states stay apart when one of
them never does something that the other does often. How often matters no further, since a protocol
says what is allowed and not what is likely.

A state may be merged with its roles swapped, so alternating offers need one state and not two.

States is an array, changed in place, of lists of arc(Letter, Count, Swap, Target). The letter
2 * Symbol + Role is a step, where Role is as the state sees it; the letter 0 ends the conversation.
Swap is 1 if the target sees the roles the other way round. State 1 is the start. The states that
are not settled form trees.
*/

%!  learn_automaton(+Traces, -Transitions, -Runs) is det.
%
%   Transitions are final(State) and transition(Id, From, Role, Shape, Swap, To, Count). An Id is
%   from(State, Role, Symbol). Runs has for each trace a list of event(Id, View, ViewAfter, Move),
%   where a view is 1 if the state sees the opener as role 1.

learn_automaton(Traces, Transitions, Runs) :-
    alphabet(Traces, Symbols, Numbers),
    maplist(trace_word(Numbers), Traces, Words),
    phrase(prefix_tree(Words, 1, _), Tree),
    States =.. [states|Tree],
    repeating(Words, Repeating),
    length(Symbols, Size),
    merge_states([1], machine(States, Size, Repeating), Settled),
    findall(Transition, transition(States, Symbols, Settled, Transition), Transitions),
    maplist(trace_run(States), Traces, Words, Runs).

alphabet(Traces, Symbols, Numbers) :-
    findall(Shape-Habit,
            ( member(trace(Moves, _), Traces),
              member(move(_, _, _, Shape, Habit), Moves)
            ),
            All),
    sort(All, Symbols),
    findall(Symbol-N, nth1(N, Symbols, Symbol), Pairs),
    list_to_assoc(Pairs, Numbers).

trace_word(Numbers, trace(Moves, Ending), Word) :-
    maplist(move_letter(Numbers), Moves, Letters),
    (   Ending == complete
    ->  append(Letters, [0], Word)
    ;   Word = Letters
    ).

move_letter(Numbers, move(Role, _, _, Shape, Habit), Letter) :-
    get_assoc(Shape-Habit, Numbers, Symbol),
    Letter is 2 * Symbol + Role.

seen_as(Swap, Letter, Seen) :-
    Seen is Letter xor min(Swap, Letter).

%   The symbols that some conversation uses twice.

repeating(Words, Repeating) :-
    findall(Symbol,
            ( member(Word, Words),
              maplist(letter_symbol, Word, Symbols),
              tally(Symbols, Counts),
              member(Symbol-Count, Counts),
              Count > 1
            ),
            All),
    sort(All, Repeating).

letter_symbol(Letter, Symbol) :-
    Symbol is Letter >> 1.

prefix_tree(Words, State, Free) -->
    { convlist(first_rest, Words, Pairs),
      grouped(Pairs, Groups),
      Next is State + 1
    },
    [Arcs],
    branches(Groups, Arcs, Next, Free).

first_rest([First|Rest], First-Rest).

branches([], [], Free, Free) -->
    [].
branches([Letter-Rests|Groups], [arc(Letter, Count, 0, Target)|Arcs], Target, Free) -->
    { length(Rests, Count) },
    prefix_tree(Rests, Target, Next),
    branches(Groups, Arcs, Next, Free).

transition(States, Symbols, Settled, Transition) :-
    member(From, Settled),
    arg(From, States, Arcs),
    (   (   Arcs == []                  % every conversation was stopped here
        ;   memberchk(arc(0, _, _, _), Arcs)
        ),
        Transition = final(From)
    ;   member(arc(Letter, Count, Swap, To), Arcs),
        divmod(Letter, 2, Symbol, Role),
        nth1(Symbol, Symbols, Shape-_),
        Transition = transition(from(From, Role, Symbol), From, Role, Shape, Swap, To, Count)
    ).

trace_run(States, trace(Moves, _), Word, Run) :-
    run(Moves, Word, States, 1, 0, Run).

run([], _, _, _, _, []).
run([Move|Moves], [Letter|Word], States, State, View, [event(Id, View, Next, Move)|Run]) :-
    seen_as(View, Letter, Seen),
    divmod(Seen, 2, Symbol, Role),
    Id = from(State, Role, Symbol),
    arg(State, States, Arcs),
    memberchk(arc(Seen, _, Swap, Target), Arcs),
    Next is View xor Swap,
    run(Moves, Word, States, Target, Next, Run).

                 /*******************************
                 *            MERGING           *
                 *******************************/

merge_states(Settled0, Machine, Settled) :-
    Machine = machine(States, _, _),
    (   aggregate_all(max(Count, Source-Arc), frontier(States, Settled0, Source, Arc, Count),
                      max(_, Source-Arc))
    ->  Arc = arc(_, _, _, State),
        (   aggregate_all(max(Score, Host-Swap),
                          merger(Machine, Settled0, Source, Arc, Host, Swap, Score),
                          max(_, Host-Swap))
        ->  redirect(States, Source, Arc, Host, Swap),
            fold(States, Host, Swap, State),
            Settled1 = Settled0
        ;   ord_add_element(Settled0, State, Settled1)
        ),
        merge_states(Settled1, Machine, Settled)
    ;   Settled = Settled0
    ).

frontier(States, Settled, Source, Arc, Count) :-
    state_arc(States, Settled, Source, Arc),
    Arc = arc(Letter, Count, _, Target),
    Letter > 0,
    \+ memberchk(Target, Settled).

state_arc(States, Among, State, Arc) :-
    member(State, Among),
    arg(State, States, Arcs),
    member(Arc, Arcs).

redirect(States, Source, arc(Letter, Count, Swap0, _), Host, Swap) :-
    Swap1 is Swap0 xor Swap,
    put_arc(States, Source, arc(Letter, Count, Swap1, Host)).

put_arc(States, State, Arc) :-
    Arc = arc(Letter, _, _, _),
    arg(State, States, Arcs),
    (   selectchk(arc(Letter, _, _, _), Arcs, Others)
    ->  true
    ;   Others = Arcs
    ),
    setarg(State, States, [Arc|Others]).

%   Add the tree below State to Host.

fold(States, Host, Swap, State) :-
    arg(State, States, Arcs),
    maplist(fold_arc(States, Host, Swap), Arcs).

fold_arc(States, Host, Swap, arc(Letter, Count, Turn, Child)) :-
    seen_as(Swap, Letter, Seen),
    arg(Host, States, Arcs),
    (   memberchk(arc(Seen, Before, HostTurn, Target), Arcs)
    ->  Sum is Before + Count,
        put_arc(States, Host, arc(Seen, Sum, HostTurn, Target)),
        Below is Swap xor Turn xor HostTurn,
        fold(States, Target, Below, Child)
    ;   Below is Swap xor Turn,
        put_arc(States, Host, arc(Seen, Count, Below, Child))
    ).

                 /*******************************
                 *           EVIDENCE           *
                 *******************************/

%   The target of Arc could join Host. Score says how much better than a blind guess Host predicts
%   its future. States that the same step leads to are likely to be one, and get a head start.

merger(Machine, Settled, Source, Arc, Host, Swap, Score) :-
    Machine = machine(States, Size, _),
    Arc = arc(Letter, _, Turn, State),
    arrivals(States, Settled, Letter, Turn, Alike),
    member(Host, Settled),
    member(Swap, [0, 1]),
    (   memberchk(Host-Swap, Alike)
    ->  HeadStart = 5
    ;   share_a_letter(States, Host, Swap, State)
    ->  HeadStart = 0
    ),
    redirect(States, Source, Arc, Host, Swap),
    findall(Use, beside(States, 0, Host, Swap, State, Use), Uses),
    grouped(Uses, Places),
    \+ ( member(Place, Places), tells_apart(Machine, HeadStart, Place) ),
    aggregate_all(sum(Gain), gain(States, Size, Uses, Gain), Gains),
    Score is Gains + HeadStart,
    (   Score > 0
    ->  true
    ;   Uses \== [],
        forall(member(Use, Uses), host_count(States, Use, _))
    ).

share_a_letter(States, Host, Swap, State) :-
    state_arc(States, [State], _, arc(Letter, _, _, _)),
    seen_as(Swap, Letter, Seen),
    state_arc(States, [Host], _, arc(Seen, _, _, _)).

arrivals(States, Settled, Letter, Turn, Alike) :-
    findall(Host-Swap,
            ( state_arc(States, Settled, _, arc(Other, _, OtherTurn, Host)),
              Other >> 1 =:= Letter >> 1,
              Swap is (Other xor Letter xor Turn xor OtherTurn) /\ 1
            ),
            Alike).

%   Walk the tree below State and the machine from Host side by side. Each arc of the tree is a use
%   of a letter at a place of the machine. Uses are pooled from the fourth step on.

beside(States, Depth, Host, Swap, State, Use) :-
    state_arc(States, [State], _, arc(Letter, Count, Turn, Child)),
    seen_as(Swap, Letter, Seen),
    (   Level is min(Depth, 4),
        Use = (Level-Host)-use(Seen, Count, State)
    ;   Depth < 30,
        arg(Host, States, Arcs),
        memberchk(arc(Seen, _, HostTurn, Target), Arcs),
        Deeper is Depth + 1,
        Below is Swap xor Turn xor HostTurn,
        beside(States, Deeper, Target, Below, Child, Use)
    ).

host_count(States, (_-Host)-use(Letter, _, _), Count) :-
    arg(Host, States, Arcs),
    memberchk(arc(Letter, Count, _, _), Arcs).

visits(States, State, Visits) :-
    aggregate_all(sum(Count), state_arc(States, [State], _, arc(_, Count, _, _)), Visits).

gain(States, Size, Uses, Gain) :-
    member(Use, Uses),
    Use = (_-Host)-use(_, Count, _),
    visits(States, Host, Visits),
    (   host_count(States, Use, Known)
    ->  Gain is Count * log((2 * Size + 1) * Known / (Visits + 1))
    ;   Gain is -Count * log(Visits + 1)
    ).

%   One side uses a letter at this place and the other, far beyond chance, does not. Deeper places
%   are many, so each needs stronger evidence.

tells_apart(Machine, HeadStart, (Level-Host)-Uses) :-
    Machine = machine(States, _, _),
    arg(Host, States, Arcs),
    findall(use(Letter, Count, Host), member(arc(Letter, Count, _, _), Arcs), HostUses),
    select(Having, [Uses, HostUses], [Lacking]),
    setof(Letter, Count^State^member(use(Letter, Count, State), Having), Letters),
    member(Letter, Letters),
    \+ memberchk(use(Letter, _, _), Lacking),
    use_count(Having, Letter, Hits),
    use_count(Having, _, Among),
    use_count(Lacking, _, Others),
    surprise(Hits, Among, Among + Others, Nats),
    (   Level =:= 0
    ->  Nats > 4 + HeadStart
    ;   Nats > 10,
        \+ last_round(Machine, Letter, Lacking)
    ).

use_count(Uses, Letter, Sum) :-
    aggregate_all(sum(Count), member(use(Letter, Count, _), Uses), Sum).

%   A step that repeats elsewhere never comes again from here. Every log has a longest conversation,
%   and a limit on rounds is more often the agents' patience than a rule, so this splits no loop.

last_round(machine(States, _, Repeating), Letter, Uses) :-
    letter_symbol(Letter, Symbol),
    memberchk(Symbol, Repeating),
    maplist(arg(3), Uses, From),
    empty_assoc(Visited),
    never_says(From, States, Symbol, Visited).

never_says([], _, _, _).
never_says([State|Rest], States, Symbol, Visited0) :-
    (   get_assoc(State, Visited0, _)
    ->  never_says(Rest, States, Symbol, Visited0)
    ;   arg(State, States, Arcs),
        \+ ( member(arc(Letter, _, _, _), Arcs), letter_symbol(Letter, Symbol) ),
        put_assoc(State, Visited0, visited, Visited),
        maplist(arg(4), Arcs, Targets),
        append(Targets, Rest, Agenda),
        never_says(Agenda, States, Symbol, Visited)
    ).
