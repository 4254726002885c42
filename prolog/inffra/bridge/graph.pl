:- module(inffra_bridge_graph, [nodes/2]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../cases/cases').
:- use_module('../tools/graph').
:- use_module('../language/frames').
:- use_module('../language/steps').
:- use_module('../io/terms').

/** <module> The conversation graph, in words for a picture
*/

%!  nodes(+Module, -Nodes:list) is det.
%
%   Nodes holds `[Depth, Kind, Text, Notes, Sender, Count, Targets]` for each node of each tree,
%   parents first.  Kind is "start", "situation", "message", "action" or "frame".  Notes are its
%   guards, and a frame's `then`.  Count is how often remembered encounters came here, and Targets
%   are the trees that a frame leads to, counted from 0.

nodes(Module, Nodes) :-
    conversation_graph(Module, Graph),
    findall(Node, ( graph_tree(Graph, _, Tree), tree_node(Tree, Module-Graph, Node) ), Nodes).

tree_node(tree(_, Entry, [Way|_], Branches), Context, Node) :-
    (   Entry = after(Situation)
    ->  Kind = "situation",
        shown(Situation, Way, [], Names, Text)
    ;   [Kind, Text, Names] = ["start", "start", []]
    ),
    node_or_below([0, Kind, Text, [], "", 0, []], Branches, Context, Names, Node).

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
    step_sender(Step, Party),
    term_text(Party, Names, Sender),
    guard_notes(Ways, Names, Notes),
    aggregate_all(max(Taken), ( member(Way, Ways), taken(Module, Way, Taken) ), Count),
    Here = [Depth, Kind, Text, Notes, Sender, Count, []],
    node_or_below(Here, Branches, Module-Graph, Names, Node).
branch_node(leaf(Next, Way), Depth, Module-graph(Index, _), Names,
            [Depth, "frame", Text, Notes, "", Count, Targets]) :-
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

taken(Module, way(at(Frame, Done, _), _, _), Taken) :-
    once(remembered_counts(Module, Frame, Counts)),
    nth0(Done, Counts, Taken).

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
