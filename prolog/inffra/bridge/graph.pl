:- module(inffra_bridge_graph, [nodes/3]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module('../cases/cases').
:- use_module('../tools/graph').
:- use_module('../language/frames').
:- use_module('../language/objects').
:- use_module('../language/steps').
:- use_module('../io/terms').

/** <module> The conversation graph, in words for a picture
*/

%!  nodes(+Module, +Naming, -Nodes:list) is det.
%
%   Nodes holds `[Depth, Kind, Text, Notes, Step, Count, Targets]` for each node of each tree,
%   parents first.  Kind is "start", "situation", "message", "action" or "frame".  Notes are its
%   guards, and a frame's `then`.  Step is `[Parties, Label, Places]`, or `[]` for a node that is no
%   step.  Count is how often remembered encounters came here, and Targets are the trees that a
%   frame leads to, counted from 0.
%
%   If Naming is `written`, a situation's variables have their author's names.  If it is `roles`,
%   those that are parties keep the names that they have in the first `then` that leads there.

nodes(Module, Naming, Nodes) :-
    conversation_graph(Module, Graph),
    inherited_roles(Naming, Graph, Inherited),
    findall(Node,
            ( graph_tree(Graph, _, Tree), tree_node(Tree, Inherited, Module-Graph, Node) ),
            Nodes).

tree_node(Tree, Inherited, Context, Node) :-
    Tree = tree(_, Entry, [Way|_], Branches),
    (   Entry = after(Situation)
    ->  Kind = "situation",
        tree_roles(Tree, Inherited, Roles),
        shown(Situation, Way, Roles, Names, Text)
    ;   [Kind, Text, Names] = ["start", "start", []]
    ),
    node_or_below([0, Kind, Text, [], [], 0, []], Branches, Context, Names, Node).

node_or_below(Node, _, _, _, Node).
node_or_below([Above|_], Branches, Context, Names, Node) :-
    Depth is Above + 1,
    member(Branch, Branches),
    branch_node(Branch, Depth, Context, Names, Node).

branch_node(step(Step, _, Ways, Branches), Depth, Module-Graph, Names0, Node) :-
    (   Step = do(_, _)
    ->  Kind = "action"
    ;   Kind = "message"
    ),
    Ways = [First|_],
    shown(Step, First, Names0, Names, Text),
    step_parties(Step, Own),
    maplist(party_text(Names), Own, Parties),
    step_label(Step, Names, Label),
    maplist(way_place(Module), Ways, AllPlaces),
    list_to_set(AllPlaces, Places),
    guard_notes(Ways, Names, Notes),
    aggregate_all(max(Taken), ( member(Way, Ways), taken(Module, Way, Taken) ), Count),
    Here = [Depth, Kind, Text, Notes, [Parties, Label, Places], Count, []],
    node_or_below(Here, Branches, Module-Graph, Names, Node).
branch_node(leaf(Next, Way), Depth, Module-graph(Index, _), Names,
            [Depth, "frame", Text, Notes, [], Count, Targets]) :-
    Way = way(at(Frame, _, _), _, _),
    atom_string(Frame, Text),
    aggregate_all(sum(Times), remembered_case(Module, Frame, _, _, Times), Count),
    (   Next = then(Situation)
    ->  guard_notes([Way], Names, Guards),
        shown(Next, Way, Names, _, Then),
        append(Guards, [Then], Notes),
        findall(Target, ( situation_root(Index, Situation, Root), Target is Root - 1 ), Targets)
    ;   Notes = [],
        Targets = []
    ).

%   The label of an arrow leaves out the parties, which its ends show.

step_label(do(_, Action), Names, Label) :-
    !,
    term_text(do(Action), Names, Label).
step_label(Message, Names, Label) :-
    Message =.. [Performative, _, _|Content],
    term_text(Performative, Names, Name),
    (   Content = [Term]
    ->  term_text(of(Term), Names, Text),
        string_concat("of", Bracketed, Text),
        string_concat(Name, Bracketed, Label)
    ;   Label = Name
    ).

party_text(Names, Party, Text) :-
    term_text(Party, Names, Text).

taken(Module, way(at(Frame, Done, _), _, _), Taken) :-
    once(remembered_counts(Module, Frame, Counts)),
    nth0(Done, Counts, Taken).

%   way_place(+Module, +Way, -Place): Place is `[Lane, Lanes, Step, Steps, Guards]` if the next step
%   of Way is in an any_order, and `[]` otherwise.  Guards counts those that precede the any_order.

way_place(Module, way(at(Frame, Done, _), _, _), Place) :-
    (   has_trait(Module, any_order),
        frame_trajectory(Module, Frame, _, Trajectory),
        append(Before, [any_order(Lanes)|_], Trajectory),
        step_count(Before, Behind),
        findall(Number, ( nth1(Number, Lanes, Lane), member(Element, Lane), is_step(Element) ),
                Numbers),
        Step is Done - Behind + 1,
        Step > 0,
        nth1(Step, Numbers, Own)
    ->  length(Lanes, LaneCount),
        length(Numbers, Steps),
        flat_trajectory(Before, Flat),
        once(( append(_, Leading, Flat), step_count(Leading, 0) )),
        length(Leading, Guards),
        Place = [Own, LaneCount, Step, Steps, Guards]
    ;   Place = []
    ).

step_count(Trajectory, Count) :-
    flat_trajectory(Trajectory, Elements),
    include(is_step, Elements, Steps),
    length(Steps, Count).

%   inherited_roles(+Naming, +Graph, -Inherited): Inherited maps a root to a copy of its entry and
%   of the `Name=Variable` of the parties in it.  Trees are visited breadth first.

inherited_roles(written, _, Inherited) :-
    empty_assoc(Inherited).
inherited_roles(roles, Graph, Inherited) :-
    empty_assoc(None),
    inherit([1-(_-[])], Graph, None, Inherited).

inherit([], _, Inherited, Inherited).
inherit([Root-Roles|Queue0], Graph, Inherited0, Inherited) :-
    (   \+ get_assoc(Root, Inherited0, _),
        graph_tree(Graph, Root, Tree)
    ->  put_assoc(Root, Inherited0, Roles, Inherited1),
        findall(Next, handed_on(Tree, Graph, Inherited1, Next), Later),
        append(Queue0, Later, Queue)
    ;   Queue-Inherited1 = Queue0-Inherited0
    ),
    inherit(Queue, Graph, Inherited1, Inherited).

handed_on(Tree, Graph, Inherited, Root-(Entry-Roles)) :-
    Tree = tree(_, Own, [Way|_], Branches),
    tree_roles(Tree, Inherited, Known),
    shown(Own, Way, Known, Names, _),
    way_out(Branches, Names, Known, Situation, Parties),
    Graph = graph(Index, _),
    situation_root(Index, Situation, Root),
    graph_tree(Graph, Root, tree(_, Next, _, _)),
    copy_term(Next, Entry),
    term_variables(Entry, Variables),
    copy_term(Entry-Variables, after(Pattern)-Values),
    matches(Pattern, Situation),
    foldl(add_role(Parties), Variables, Values, [], Roles).

way_out(Branches, Names0, Parties0, Situation, Parties) :-
    member(Branch, Branches),
    (   Branch = step(Step, _, [Way|_], Later)
    ->  shown(Step, Way, Names0, Names, _),
        step_parties(Step, Own),
        include(names_one_of(Own), Names, Named),
        append(Parties0, Named, Parties1),
        way_out(Later, Names, Parties1, Situation, Parties)
    ;   Branch = leaf(then(Situation), _),
        Parties = Parties0
    ).

names_one_of(Variables, _=Variable) :-
    variable_in(Variables, Variable).

add_role(Parties, Variable, Value, Roles0, Roles) :-
    (   name_of(Parties, Value, Name),
        \+ memberchk(Name=_, Roles0)
    ->  Roles = [Name=Variable|Roles0]
    ;   Roles = Roles0
    ).

tree_roles(tree(Root, Entry, _, _), Inherited, Roles) :-
    (   get_assoc(Root, Inherited, Found)
    ->  copy_term(Found, Entry-Roles)
    ;   Roles = []
    ).

%   Frames that share a step may guard it differently, and one that does not guard it lets all by.

guard_notes(Ways, Names, Notes) :-
    (   memberchk(way(_, [], _), Ways)
    ->  Notes = []
    ;   maplist(guard_texts(Names), Ways, Texts),
        list_to_set(Texts, [First|Others]),
        maplist(alternative, Others, Alternatives),
        append([First|Alternatives], Notes)
    ).

alternative([Text|Texts], [Marked|Texts]) :-
    string_concat("or ", Text, Marked).

guard_texts(Names0, Way, Texts) :-
    Way = way(_, Guards, _),
    maplist(item_element, Guards, Elements),
    foldl(guard_text(Way), Elements, Texts, Names0, _).

guard_text(Way, Element, Text, Names0, Names) :-
    shown(Element, Way, Names0, Names, Text).

%   shown(+Term, +Way, +Names0, -Names, -Text): a variable keeps the name that it has nearer the
%   root.  A new one gets its author's, numbered if that is taken.

shown(Term, way(_, _, source(_, Authors, _)), Names0, Names, Text) :-
    term_variables(Term, Variables),
    foldl(add_name(Authors), Variables, Names0, Names),
    term_text(Term, Names, Text).

add_name(Authors, Variable, Names0, Names) :-
    (   \+ name_of(Names0, Variable, _),
        name_of(Authors, Variable, Wanted)
    ->  once(( numbered(Wanted, Name), \+ memberchk(Name=_, Names0) )),
        Names = [Name=Variable|Names0]
    ;   Names = Names0
    ).

name_of(Names, Variable, Name) :-
    member(Name=Named, Names),
    Named == Variable,
    !.

numbered(Name, Name).
numbered(Name, Numbered) :-
    between(2, inf, Number),
    atom_concat(Name, Number, Numbered).
