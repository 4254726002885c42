:- module(inffra_mining_registers,
          [ find_register/4,            % +Task, +Nats, +Demands, -Register
            trim_register/3,            % +Demands, +Register0, -Register
            register_rule/3,            % +Register, +Key, -Rule
            register_supplies/3,        % +Register, +View, +Demand
            holds/5,                    % +Slack, :Test, +Demands, -Hits, -Misses
            rarity/2,                   % +Runs, -Rarity
            convincing/3                % +Rarity, +Hits, +Nats
          ]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(parts).

/** <module> Following a value back to where it was said

A register stands for "the value that was last written by one of these transitions". It is a list of
Key-Rule, where the key is Transition-View and the rule is write(Path), `keep` or `clear`. The view
tells whether the roles are swapped between there and the reader, so "my last offer" and "your last
offer" are different registers.

The rules are found by elimination. At first any transition may be a writer. One whose content
differs from the value wanted must be a keeper, and the search goes on behind it. A true writer is
never eliminated, so the order does not matter.

A demand is demand(Value, View, Past, Move, Place): the value of one occurrence, the events before
it, latest first, and its place Conversation-Step. A task is task(Reader, Slack, Rarity): the key
of the transition that makes the demands, the share of them that may go unmet, and see rarity/2.
*/

:- meta_predicate holds(+, 1, +, -, -).

%!  find_register(+Task, +Nats, +Demands, -Register) is det.
%
%   Each writer of Register has evidence of Nats. The reader itself never keeps: a value that it
%   introduces does not come from further back.

find_register(Task, Nats, Demands, Register) :-
    eliminate(Demands, Task, Nats, [], Register).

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
    ;   memberchk(Key, [start, Reader])
    ->  Rule = clear
    ;   Rule = keep
    ).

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

written(Path, demand(Value, _, [event(_, _, _, move(_, Body, _, _, _))|_], _, _)) :-
    path_part(Path, Body, Value).

%!  trim_register(+Demands, +Register0, -Register) is det.
%
%   Drop each writer that Demands can do without. One that few of them reach may match by chance.

trim_register(Demands, Register0, Register) :-
    include(subsumes_term(_-write(_)), Register0, Writers),
    include(register_supplies(Register0, 0), Demands, Met),
    foldl(trim(Met), Writers, Register0, Register).

trim(Demands, Writer, Register0, Register) :-
    (   selectchk(Writer, Register0, Register),
        maplist(register_supplies(Register, 0), Demands)
    ->  true
    ;   Register = Register0
    ).

%!  register_rule(+Register, +Key, -Rule) is det.
%
%   A transition that no demand has passed is taken to act as it does with the roles swapped, or
%   else as the same step does elsewhere.

register_rule(Register, Key, Rule) :-
    Key = Transition-_,
    Transition = from(_, _, Symbol),
    (   member(Like, [Key, Transition-_, from(_, _, Symbol)-_]),
        memberchk(Like-Known, Register)
    ->  Rule = Known
    ;   Rule = keep
    ).

%!  register_supplies(+Register, +View, +Demand) is semidet.

register_supplies(Register, Turn, demand(Value, View0, Past, Move, Place)) :-
    View is View0 xor Turn,
    rewind(register_rule(Register), demand(Value, View, Past, Move, Place), Key-Demand),
    Key \== start,
    register_rule(Register, Key, write(Path)),
    written(Path, Demand).

%!  holds(+Slack, :Test, +Demands, -Hits, -Misses) is semidet.
%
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
                 *            CHANCE            *
                 *******************************/

%!  rarity(+Runs, -Rarity) is det.
%
%   Rarity maps each term to the evidence that one echo of it gives. Its chance is the share of
%   other conversations that mention it. Even a term that all of them mention is not certain to
%   stand at just this place. But a further party does not recur by chance.

rarity(Runs, Rarity) :-
    findall(Term, (member(Run, Runs), run_terms(Run, Terms), member(Term, Terms)), All),
    tally(All, Counts),
    length(Runs, Total),
    list_to_assoc(Counts, Spread),
    map_assoc(evidence(Total), Spread, ByChance),
    findall(Party,
            ( member([event(_, _, _, move(_, _, [_, _|Further], _, _))|_], Runs),
              member(Party, Further)
            ),
            Parties),
    foldl(put_party, Parties, ByChance, Rarity).

put_party(Party, Rarity0, Rarity) :-
    put_assoc(Party, Rarity0, 7, Rarity).

run_terms(Run, Terms) :-
    findall(Term,
            ( member(event(_, _, _, move(_, Body, _, _, _)), Run), term_part(Body, Term) ),
            All),
    sort(All, Terms).

evidence(Total, Count, Nats) :-
    Nats is -log(min(0.6, (Count - 0.99) / Total)).

%!  convincing(+Rarity, +Hits, +Nats) is semidet.
%
%   In a small domain values are often equal by chance. That of all Hits is below exp(-Nats).

convincing(Rarity, Hits, Nats) :-
    aggregate_all(sum(Evidence),
                  (member(demand(Value, _, _, _, _), Hits), get_assoc(Value, Rarity, Evidence)),
                  Sum),
    Sum >= Nats.
