:- module(inffra_moves,
          [ moves/5,                    % +View, +Position, +Goals, +Sample, -Moves
            own_move/5,                 % +View, +Position, +Sample, +Candidate, -Move
            recalled_move/7,            % +View, +Position, +Sample, +Path, +Said, +Label, -Move
            move_row/2                  % +Move, -Row
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(record)).
:- use_module(library(solution_sequences)).
:- use_module('../language/frames').
:- use_module('../language/steps').
:- use_module('../reasoning/knowledge').
:- use_module('../reasoning/matching').
:- use_module(attributes).
:- use_module(candidates).
:- use_module(description).
:- use_module(fields).
:- use_module(sharing).
:- use_module(view).
:- set_prolog_flag(optimise, true).

/** <module> The tree of moves

A move is one step, and who chooses it.  The frames that still fit a conversation form a tree of
moves, in which `then` is an ordinary edge.  Its complete paths are Theta_poss (see possible.pl).

Three things keep the tree small.  It is _cut_ where the agent would choose again in a loop.  Below
the first move, only a sample of the values is followed.  And where the peer has a choice of values,
one move leaves them _open_, as frozen variables that make a goal wait.  That move tells what the
agent can know in advance, and whether the values matter at all.

The fields of a move are those of `Move`, in python/inffra/reasoner/moves.py.
*/

:- record move(description, kind, label="", point=[], frames, complete=0, cut="", children=[]).

%   A node of the tree.  Its course is how it was reached: Paths is the product of the numbers of
%   alternatives on the way, and Situations are those passed.  Values is `given` until the peer has
%   had a choice of values, and then `chosen` or `open`.

:- record node(view, position, outlook, course).
:- record course(most, paths, situations, values).

%!  moves(+View, +Position:list, +Goals:list, +Sample, -Moves:list) is det.
%
%   Moves are the possible next steps of either party, each with all that may follow it.  Goals is
%   `[]`, or `[Content]` of the agent's step.  Sample is as for candidates/6.

moves(View, Position, Goals, Sample, Moves) :-
    root(View, Position, Sample, Node),
    node_outlook(Node, Now),
    goal_cursors(View, Position, self, Goals, Cursors),
    candidates(View, Now, Cursors, Sample, Listed, _),
    view_module(View, Module),
    (   Goals = [Goal],
        has_trait(Module, objects)
    ->  findall(Step-Sources, ( member(Bare-Sources, Listed), with_goal(Goal, Bare, Step) ),
                Candidates)
    ;   Candidates = Listed
    ),
    own_moves(Candidates, Node, Moves, Replies),
    position_turn(View, Position, Turn),
    replies(Turn, Node, Replies).

root(View, Position, sample(Most, _), node(View, Position, Now, Course)) :-
    start_sharing,
    present(Now),
    position_turn(View, Position, Turn),
    turn_situations(Turn, Situations),
    Course = course(Most, 1, Situations, given).

%!  own_move(+View, +Position:list, +Sample, +Candidate:pair, -Move) is semidet.
%
%   Move is one of the agent's, where Candidate is `Step-Frames` for the frames that give Step.

own_move(View, Position, Sample, Step-Frames, Move) :-
    root(View, Position, Sample, Root),
    findall(Frame-[], member(Frame, Frames), Sources),
    branched(8, Root, Node),
    move(Node, Step, "own", Sources, Move).

%!  recalled_move(+View, +Position, +Sample, +Path:list, +Said:atom, +Label, -Move) is nondet.
%
%   Move is the peer's reply to the steps of Path, with the performative Said and the values that
%   Label recalls.

recalled_move(View, Position, Sample, Path, Said, Label, Move) :-
    root(View, Position, Sample, Root),
    foldl(advance, Path, Root, node(Later, There, Outlook, course(Most, _, Situations, _))),
    label_step(View, Said, Label, Recalled),
    findall(Step, limit(1, recalled_step(View, There, Recalled, Step)), [Step]),
    Node = node(Later, There, Outlook, course(Most, Most, Situations, chosen)),
    if_sound(move(Node, Step, "valued", [], Move)).

%   A label leaves out the fields that nothing reads, so any value will do for those.

recalled_step(View, Position, Recalled, Step) :-
    view_module(View, Module),
    (   has_trait(Module, objects)
    ->  next_step(View, Position, peer, Cursor, _),
        completed_step(Module, Cursor, Recalled, Step),
        term_variables(Recalled, []),
        term_variables(Step, Unread),
        maplist(=('...'), Unread)
    ;   next_step(View, Position, peer, _, Recalled),
        ground(Recalled),
        Step = Recalled
    ).

%!  move_row(+Move, -Row:list) is det.

move_row(move(Description, Kind, Label, Point, Frames, Complete, Cut, Children),
         [Description, Kind, Label, Point, Names, Complete, Cut, Rows]) :-
    maplist(atom_string, Frames, Names),
    maplist(move_row, Children, Rows).

		 /*******************************
		 *          ALTERNATIVES        *
		 *******************************/

children(Turn, Node, Moves) :-
    turn_own(Turn, Own),
    (   Own == []
    ->  Moves = Replies
    ;   pairs_keys(Own, Cursors),
        alternatives(Cursors, 4, Node, Candidates, _),
        own_moves(Candidates, Node, Moves, Replies)
    ),
    replies(Turn, Node, Replies).

own_moves(Candidates, Node0, Moves0, Moves) :-
    include(settled_step, Candidates, Steps),
    length(Steps, Count),
    branched(Count, Node0, Node),
    findall(Move, ( member(Step-Sources, Steps), move(Node, Step, "own", Sources, Move) ),
            Moves0, Moves).

settled_step(Step-_) :-
    settled(Step).

replies(Turn, Node, Moves) :-
    turn_peers(Turn, Peers),
    (   Peers == []
    ->  Moves = []
    ;   map_list_to_pairs(performative, Peers, Keyed),
        keysort(Keyed, Sorted),
        group_pairs_by_key(Sorted, Groups),
        findall(Move, ( member(_-Group, Groups), reply(Group, Node, Move) ), Moves)
    ).

performative(_-Step, Performative) :-
    functor(Step, Performative, _).

%   The replies with one performative.  Their values are listed only if they make a difference.

reply([Cursor-Step|Others], Node, Move) :-
    whole_reply(Node, [Cursor], Step-_),
    alike(Others, Step),
    !,
    move(Node, Step, "reply", [], Move).
reply(Group, Node, Move) :-
    pairs_keys(Group, Cursors),
    shared_move(Node, Cursors, replies, open_reply(Group, Node), Move).

open_reply(Group, Node, Move) :-
    Node = node(View, _, Outlook, Course),
    pairs_keys(Group, Cursors),
    findall(Open, once(open_move(Group, Node, Open)), Opens),
    (   Opens = [Open],
        (   course_values(Course, open)
        ;   Group = [_-Pattern|Others], alike(Others, Pattern), indifferent(Open)
        )
    ->  \+ \+ ( member(Cursor, Cursors), candidate(View, Outlook, Cursor, _) ),
        set_kind_of_move("reply", Open, Move)
    ;   alternatives(Cursors, 16, Node, Candidates, Whole),
        partition(whole_reply(Node, Cursors), Candidates, Steps, Unbounded),
        (   Steps-Unbounded-Whole = [Step-_]-[]-true
        ->  move(Node, Step, "reply", [], Move)
        ;   Candidates \== [],
            member(Open, Opens),
            ( Unbounded == [] -> set_kind_of_move("any", Open, Move) ; Move = Open )
        ;   length(Steps, Count),
            branched(Count, Node, Branched),
            with_values(chosen, Branched, Chosen),
            member(Step-_, Steps),
            move(Chosen, Step, "valued", [], Move)
        )
    ).

whole_reply(node(View, _, Outlook, _), Cursors, Step-_) :-
    settled(Step),
    view_module(View, Module),
    \+ ( has_trait(Module, objects), lacks_field(View, Outlook, Cursors, Step) ).

alike(Pairs, Step) :-
    \+ ( member(_-Other, Pairs), Other \=@= Step ).

indifferent(Move) :-
    move_children(Move, []),
    foreseeable(Move).

open_move(Group, Node0, Move) :-
    member(Own-Pattern, Group),
    \+ whole_reply(Node0, [Own], Pattern-_),
    findall(Cursor, ( member(Cursor-Other, Group), subsumes_term(Other, Pattern) ), Position),
    Node0 = node(View, _, _, _),
    view_module(View, Module),
    ( has_trait(Module, objects) -> open_step(Module, Own, Pattern, Open) ; Open = Pattern ),
    copy_term(Open, Step),
    leave_open(Step),
    set_position_of_node(Position, Node0, Node1),
    with_values(open, Node1, Node),
    move(Node, Step, "unknown", [], Move).

%   Some of the candidates: the fewer, the more paths lead here, and at most one Share of Most.
%   The peer's can be fewer, since those that it tends to choose are recalled besides.

alternatives(Cursors, Share, node(View, _, Outlook, course(Most, Paths, _, _)), Steps, Whole) :-
    Width is max(2, min(Most // 4 // Paths, Most // Share)),
    some_candidates(View, Outlook, Cursors, Most, Width, Steps, Whole).

branched(Count, node(View, Position, Outlook, course(Most, Paths0, Situations, Values)),
         node(View, Position, Outlook, course(Most, Paths, Situations, Values))) :-
    Paths is Paths0 * Count.

with_values(Values, Node0, Node) :-
    node_course(Node0, Course0),
    (   course_values(Course0, open)
    ->  Node = Node0
    ;   set_values_of_course(Values, Course0, Course),
        set_course_of_node(Course, Node0, Node)
    ).

		 /*******************************
		 *            ONE MOVE          *
		 *******************************/

%   Fails unless some frame can be completed through Step: one of Sources, if there are any.  What
%   would take an open value to work out is left as a leaf.

move(Node, Step, Kind, Sources, Move) :-
    Node = node(View, Position, _, course(_, _, _, Values)),
    (   Values \== open,
        ground(Step)
    ->  move_(Node, Step, Kind, Sources, Move)
    ;   if_sound(( move_(Node, Step, Kind, Sources, Found) -> true ; Found = none ))
    ->  Found \== none,
        Move = Found
    ;   describe(View, Step, _, "unknown", [], Description),
        findall(Frame, member(at(Frame, _, _), Position), Frames),
        make_move([description(Description), kind(Kind), frames(Frames)], Move)
    ).

move_(Node0, Step, Kind, Sources, Move) :-
    advance(Step, Node0, Advanced),
    fewer_orders(Advanced, Node),
    (   memberchk(Kind, ["valued", "unknown"]),
        Node0 = node(View, Position0, Outlook0, _),
        \+ view_wants(View, prefix)
    ->  step_label(View, Position0, Step, Label),
        node_position(Node, Position),
        shared_move(Node, Position, Step-Kind-Label-Outlook0,
                    advanced_move(Node0, Step, Kind, Sources, Node), Move)
    ;   advanced_move(Node0, Step, Kind, Sources, Node, Move)
    ).

%   Hints may depend on all the steps before, but a reply at which the tree is cut has none.

shared_move(node(View, _, Outlook, course(_, Paths, Situations, Values)), Cursors, What, Goal, Move) :-
    (   may_share(View)
    ->  length(Situations, Rounds),
        shared(View, Cursors, What-Outlook-Paths-Rounds-Values, Move, call(Goal, Move),
               lack_hints(View))
    ;   call(Goal, Move)
    ).

lack_hints(View, Moves) :-
    (   view_wants(View, prefix)
    ->  forall(member(Move, Moves), ( move_kind(Move, "reply"), \+ move_cut(Move, "") ))
    ;   true
    ).

advanced_move(Node0, Step, Kind, Sources, Node, Move) :-
    Move = move(Description, Kind, Text, Point, Frames, Complete, Cut, Moves),
    Node0 = node(View, Position0, Outlook0, _),
    Node = node(_, Position, Outlook, _),
    position_turn(View, Position, Turn),
    (   turn_situations(Turn, [Situation|_])
    ->  past_then(Situation, Kind, Position0, Turn, Node, Cut, Moves)
    ;   Cut = "",
        children(Turn, Node, Moves)
    ),
    possible_frames(Position, Turn, Moves, Possible),
    sourced(Sources, Possible, Frames, Point),
    turn_complete(Turn, Complete),
    enter_view(View),
    supposed_utility(View, Outlook0, Step, Utility),
    (   memberchk(Kind, ["reply", "unknown"]),
        Cut \== ""
    ->  Hints = []                      % A learned value goes by the agent's last step.
    ;   step_label(View, Position0, Step, Label),
        outlook_effects(Outlook, Effects),
        step_hints(View, Step, Turn, Effects, Hints)
    ),
    describe(View, Step, Label, Utility, Hints, Description),
    ( Kind == "valued" -> label_text(View, Label, Text) ; Text = "" ).

advance(Step, node(View0, Position0, Outlook0, Course), node(View, Position, Outlook, Course)) :-
    view_module(View0, Module),
    view_self(View0, Self),
    (   Step = do(Agent, Action)
    ->  once(execute(Agent, Action, Module, Step, Outlook0, Outlook))
    ;   Outlook = Outlook0
    ),
    outlook_effects(Outlook0, Effects),
    (   view_wants(View0, ahead),
        gathers(View0, Position0, _)
    ->  Judge = hindsight
    ;   Judge = agent(Self, Effects)
    ),
    view_follow(View0, Judge, Position0, Step, Position),
    view_extended(View0, Step, View).

%   The orders of an any_order multiply.  Once many paths lead here, one order stands for all.

fewer_orders(Node0, Node) :-
    Node0 = node(View, Position, _, course(Most, Paths, _, _)),
    view_module(View, Module),
    (   has_trait(Module, any_order)
    ->  findall(Frame, member(at(Frame, _, _), Position), All),
        list_to_set(All, Frames),
        maplist(frame_cursors(Module, Position), Frames, Firsts),
        append(Firsts, Few),
        length(All, Many),
        length(Few, Count),
        (   Paths * Many > Most * Count // 8
        ->  set_position_of_node(Few, Node0, Node)
        ;   Orders is (Many + Count - 1) // Count,
            branched(Orders, Node0, Node)
        )
    ;   Node = Node0
    ).

%   Those that end here, and those that go on through one of Moves.

possible_frames(Position, Turn, Moves, Frames) :-
    turn_ended(Turn, Ended),
    (   Moves == []
    ->  sort(Ended, Frames)
    ;   findall(Frame,
                ( member(at(Frame, Done, _), Position),
                  \+ steps_done(Done, 0),
                  once(( member(Move, Moves), move_frames(Move, Later), memberchk(Frame, Later) ))
                ),
                All, Ended),
        sort(All, Frames)
    ).

sourced([], [Frame|Frames], [Frame|Frames], []).
sourced([Frame-Point|Sources], Possible, Frames, Point) :-
    pairs_keys(Sources, Others),
    intersection(Possible, [Frame|Others], Frames),
    Frames \== [].

		 /*******************************
		 *          PAST A THEN         *
		 *******************************/

%   Cut names the situation if the tree ends here, and a learned value takes over.  The tree goes on
%   while only the peer may move.  Unless the agent has just begun a frame, which Before tells, such
%   rounds could follow each other for ever, so only a few are followed.

past_then(Situation, Kind, Before, Turn, Node0, Cut, Moves) :-
    Node0 = node(View, Position, Outlook, course(Most, Paths, Situations, Values)),
    Doubled is 2 * Paths,
    Node = node(View, Position, Outlook, course(Most, Doubled, [Situation|Situations], Values)),
    view_module(View, Module),
    (   (   turn_own(Turn, []),
            (   Kind == "own",
                memberchk(at(_, 0, _), Before)
            ->  true
            ;   ( Kind == "own" ; Paths < Most // 8 ),
                progress(Situation, Situations, 4)
            )
        ;   Paths < Most * Most,
            \+ ( member(at(Frame, Done, _), Position),
                 ( Done == 0 ; has_trait(Module, roles) ),
                 frame_loops(Module, Frame)
               )
        )
    ->  Cut = "",
        children(Turn, Node, Moves)
    ;   forced(Situation, Turn, Node0),
        children(Turn, Node, Moves),
        maplist(foreseeable, Moves)
    ->  Cut = ""
    ;   situation_name(Situation, Cut),
        Moves = []
    ).

%   Neither party has a choice of steps, in a loop such as paying by instalments.

forced(Situation, Turn, node(View, _, Outlook, course(Most, _, Situations, Values))) :-
    Values \== chosen,
    progress(Situation, Situations, Most // 2),
    turn_own(Turn, Own),
    turn_peers(Turn, Peers),
    append(Own, Peers, Next),
    Candidate = ( member(Cursor-_, Next), candidate(View, Outlook, Cursor, Step) ),
    if_sound(findall(Step, limit(2, Candidate), [_])).

foreseeable(Move) :-
    move_description(Move, Description),
    has_known_utility(Description),
    move_children(Move, Children),
    maplist(foreseeable, Children).

%   The loop is getting somewhere, and has had fewer than Most rounds.

progress(Situation, Situations, Most) :-
    \+ ( member(Earlier, Situations), Earlier =@= Situation ),
    length(Situations, Rounds),
    Rounds < Most.
