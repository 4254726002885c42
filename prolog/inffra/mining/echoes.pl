:- module(inffra_mining_echoes,
          [ find_echoes/3,              % +Runs, -Echoes, -Registers
            odd_moves/2,                % +Runs, -Places
            register_rule/3             % +Register, +Key, -Rule
          ]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(pairs)).
:- use_module(parts).

/** <module> Which values repeat earlier ones

For each part of each transition's content, we look for something that equals it in every run: a
party, another part of the same step, a constant, or a register.

A register stands for "the value that was last written by one of these transitions". It is a list of
Key-Rule, where the key is Transition-View and the rule is write(Path), `keep` or `clear`. The view
tells whether the roles are swapped between there and the reader, so "my last offer" and "your last
offer" are different registers. The rules are found by elimination. At first any transition may be a
writer; one whose content differs from the value wanted must be a keeper, and the search goes on
behind it. A true writer is never eliminated, so the order does not matter.

A demand is demand(Value, View, Past, Move, Place): the value of one occurrence, the events before
it, latest first, and its place Conversation-Step. In a small domain values are often equal by
chance, so each echo must also be surprising.
*/

%!  find_echoes(+Runs, -Echoes, -Registers) is det.
%
%   Echoes are echo(Transition, Path, Source), where Source is `sender`, `receiver`, part(Path),
%   constant(Term) or register(N, View), N counting in Registers.

find_echoes(Runs, Echoes, Registers) :-
    explain_runs(Runs, 0, Registers, Findings),
    pairs_keys(Findings, Echoes).

%!  odd_moves(+Runs, -Places) is det.
%
%   Places are the Conversation-Step that break an echo which holds 19 times in 20.

odd_moves(Runs, Places) :-
    explain_runs(Runs, 0.05, _, Findings),
    pairs_values(Findings, Placess),
    append(Placess, Places).

%!  register_rule(+Register, +Key, -Rule) is det.
%
%   A transition that was seen only with the roles swapped is taken to do the same both ways.

register_rule(Register, Transition-View, Rule) :-
    (   memberchk((Transition-View)-Known, Register)
    ->  Rule = Known
    ;   memberchk((Transition-_)-Known, Register)
    ->  Rule = Known
    ;   Rule = keep
    ).

%   Busy transitions go first, so that rare ones can use their registers.

explain_runs(Runs, Slack, Registers, Findings) :-
    rarity(Runs, Rarity),
    foldl(run_demands, Runs, Demandss, 1, _),
    append(Demandss, Demands),
    grouped(Demands, Groups),
    map_list_to_pairs(group_size, Groups, Sized),
    sort(1, @>=, Sized, Sorted),
    pairs_values(Sorted, Busiest),
    foldl(explain_transition(Slack, Rarity), Busiest, []-Findings, Registers-[]).

group_size(_-Members, Size) :-
    length(Members, Size).

run_demands(Run, Demands, Conversation, Next) :-
    foldl(event_demand(Conversation), Run, Demands, 1-[], _),
    Next is Conversation + 1.

event_demand(Conversation, Event, Transition-demand(Body, View, Past, Move, Conversation-Step),
             Step-Past, Next-[Event|Past]) :-
    Event = event(Transition, View, _, Move),
    Move = move(_, Body, _, _, _),
    Next is Step + 1.

explain_transition(Slack, Rarity, Transition-Demands, Found0, Found) :-
    Demands = [demand(_, _, _, move(_, _, _, Shape, _), _)|_],
    explain_parts(Shape, [], task(Transition, Slack, Rarity), Demands, Found0, Found).

explain_parts(Shape, Path, Task, Demands, Found0, Found) :-
    findall(N-Part, (Shape = compound(_, Parts), nth1(N, Parts, Part)), Numbered),
    foldl(explain_part(Path, Task, Demands), Numbered, Found0, Found).

explain_part(Outer, Task, Wholes, N-Shape, Registers0-Findings0, Found) :-
    append(Outer, [N], Path),
    maplist(part_demand(N), Wholes, Demands),
    Task = task(Transition, _, _),
    (   varies(Shape),
        source(Shape, Path, Task, Demands, Source, Registers0, Registers, Misses)
    ->  maplist(arg(5), Misses, Places),
        Findings0 = [echo(Transition, Path, Source)-Places|Findings],
        Found = Registers-Findings
    ;   explain_parts(Shape, Path, Task, Demands, Registers0-Findings0, Found)
    ).

part_demand(N, demand(Whole, View, Past, Move, Place), demand(Part, View, Past, Move, Place)) :-
    arg(N, Whole, Part).

varies(any).
varies(compound(_, Shapes)) :-
    include(varies, Shapes, [_|_]).

%   The third clause finds a value that is an echo along some ways only. Where it is not, the register
%   is empty. Each writer is one of many that were tried, so it needs strong evidence of its own.

source(_, Path, Task, Demands, Source, Registers, Registers, Misses) :-
    known_source(Path, Demands, Registers, Source),
    explains(Source, Registers, Task, Demands, Misses).
source(_, _, Task, Demands, Source, Registers0, Registers, Misses) :-
    eliminate(Demands, Task, 0, [], Register),
    add_register(Register, Source, Registers0, Registers),
    explains(Source, Registers, Task, Demands, Misses).
source(any, _, Task, Demands, Source, Registers0, Registers, []) :-
    eliminate(Demands, Task, 14, [], Register),
    memberchk(_-write(_), Register),
    add_register(Register, Source, Registers0, Registers).
source(any, _, _, Demands, constant(Value), Registers, Registers, []) :-
    Demands = [demand(Value, _, _, move(_, _, Sender-Receiver, _, _), _)|_],
    \+ ( sub_term(Part, Value), memberchk(Part, [Sender, Receiver]) ),
    forall(member(Demand, Demands), arg(1, Demand, Value)),
    length(Demands, Count),
    Count >= 12.

add_register(Register, register(N, 0), Registers0, Registers) :-
    append(Registers0, [Register], Registers),
    length(Registers, N).

explains(Source, Registers, task(_, Slack, Rarity), Demands, Misses) :-
    holds(Slack, supplies(Source, Registers), Demands, Hits, Misses),
    convincing(Rarity, Hits, 3).

known_source(_, _, _, sender).
known_source(_, _, _, receiver).
known_source(_, _, Registers, register(N, View)) :-
    nth1(N, Registers, _),
    member(View, [0, 1]).
known_source(Path, [demand(_, _, _, move(_, _, _, Shape, _), _)|_], _, part(Earlier)) :-
    shape_path(Shape, Earlier),
    Earlier @< Path,
    \+ prefix(Earlier, Path).

supplies(sender, _, demand(Value, _, _, move(_, _, Value-_, _, _), _)).
supplies(receiver, _, demand(Value, _, _, move(_, _, _-Value, _, _), _)).
supplies(part(Path), _, demand(Value, _, _, move(_, Body, _, _, _), _)) :-
    path_part(Path, Body, Value).
supplies(register(N, Turn), Registers, demand(Value, View0, Past, Move, Place)) :-
    nth1(N, Registers, Register),
    View is View0 xor Turn,
    rewind(register_rule(Register), demand(Value, View, Past, Move, Place), Key-Demand),
    register_rule(Register, Key, write(Path)),
    written(Path, Demand).

written(Path, demand(Value, _, [event(_, _, _, move(_, Body, _, _, _))|_], _, _)) :-
    path_part(Path, Body, Value).

%   Test holds for all Demands but a share of Slack. Gives up at the first miss too many.

holds(Slack, Test, Demands, Hits, Misses) :-
    length(Demands, Count),
    Spare is floor(Slack * Count),
    holds_(Demands, Test, Spare, Hits, Misses).

holds_([], _, _, [], []).
holds_([Demand|Demands], Test, Spare, Hits, Misses) :-
    (   call(Test, Demand)
    ->  Hits = [Demand|Rest],
        holds_(Demands, Test, Spare, Rest, Misses)
    ;   succ(Fewer, Spare),
        Misses = [Demand|Rest],
        holds_(Demands, Test, Fewer, Hits, Rest)
    ).

                 /*******************************
                 *          ELIMINATION         *
                 *******************************/

%   Go back past the keepers. Key is that of the event reached, or `start`.

rewind(Rule, demand(Value, View, Past, Move, Place), Found) :-
    (   Past = [event(Transition, _, After, _)|Earlier]
    ->  Turn is After xor View,
        (   call(Rule, Transition-Turn, keep)
        ->  rewind(Rule, demand(Value, View, Earlier, Move, Place), Found)
        ;   Found = (Transition-Turn)-demand(Value, View, Past, Move, Place)
        )
    ;   Found = start-demand(Value, View, [], Move, Place)
    ).

%   eliminate(+Demands, +Task, +Nats, +Keepers, -Register): each writer of Register has evidence of
%   Nats. The reader itself never keeps: a value that it introduces does not come from further back.

eliminate(Demands0, Task, Nats, Keepers0, Register) :-
    maplist(rewind(listed(Keepers0)), Demands0, Keyed),
    grouped(Keyed, Groups),
    maplist(key_rule(Task, Nats), Groups, Rules),
    findall(Key-keep, member(Key-keep, Rules), More),
    (   More == []
    ->  append(Rules, Keepers0, Register)
    ;   append(More, Keepers0, Keepers),
        pairs_values(Keyed, Demands),
        eliminate(Demands, Task, Nats, Keepers, Register)
    ).

listed(Rules, Key, Rule) :-
    memberchk(Key-Rule, Rules).

key_rule(task(Reader, Slack, Rarity), Nats, Key-Demands, Key-Rule) :-
    (   Demands = [demand(_, _, [event(_, _, _, move(_, _, _, Shape, _))|_], _, _)|_],
        shape_path(Shape, Path),
        holds(Slack, written(Path), Demands, Hits, _),
        convincing(Rarity, Hits, Nats)
    ->  Rule = write(Path)
    ;   memberchk(Key, [start, Reader-0])
    ->  Rule = clear
    ;   Rule = keep
    ).

                 /*******************************
                 *            CHANCE            *
                 *******************************/

%   Rarity maps each term to the evidence that one echo of it gives. Its chance is the share of
%   other conversations that mention it. Even a term that all of them mention is not certain to
%   stand at just this place.

rarity(Runs, Rarity) :-
    findall(Term, (member(Run, Runs), run_terms(Run, Terms), member(Term, Terms)), All),
    tally(All, Counts),
    length(Runs, Total),
    list_to_assoc(Counts, Spread),
    map_assoc(evidence(Total), Spread, Rarity).

run_terms(Run, Terms) :-
    findall(Term, (member(event(_, _, _, move(_, Body, _, _, _)), Run), sub_term(Term, Body)), All),
    sort(All, Terms).

evidence(Total, Count, Nats) :-
    Nats is -log(min(0.6, (Count - 0.99) / Total)).

convincing(Rarity, Hits, Nats) :-
    aggregate_all(sum(Evidence),
                  (member(demand(Value, _, _, _, _), Hits), get_assoc(Value, Rarity, Evidence)),
                  Sum),
    Sum >= Nats.
