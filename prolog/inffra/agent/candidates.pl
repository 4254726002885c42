:- module(inffra_candidates,
          [ candidate/4,                % +View, +Outlook, +Cursor, ?Step
            candidates/6,               % +View, +Outlook, +Cursors, +Sample, -Steps, -Whole
            some_candidates/7,          % +View, +Outlook, +Cursors, +Most, +Width, -Steps, -Whole
            leave_open/1,               % ?Term
            settled/1                   % @Term
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module('../language/frames').
:- use_module('../language/objects').
:- use_module('../reasoning/possible').
:- use_module('../reasoning/ranges').
:- use_module(view).

/** <module> The values that the next step could take
*/

%!  candidate(+View, +Outlook, +Cursor, ?Step) is nondet.
%
%   Step is the one after Cursor, with values from its guards.  What those leave unbound, the rest
%   of the frame may supply.

candidate(View, Outlook, Cursor, Step) :-
    view_module(View, Module),
    view_self(View, Self),
    Cursor = at(Frame, _, Variables),
    frame_next(Module, Cursor, Guards, step(Step), _),
    once(frame_substitution(Module, Frame, Variables, Open)),
    enter_view(View),
    (   view_wants(View, ahead),
        memberchk(gather(_), Guards)
    ->  maplist(undecided, Guards, Checked)
    ;   Checked = Guards
    ),
    (   Guards == []
    ->  true
    ;   in_frame(Frame, possible(Checked, Module, Self, Open, Outlook, _))
    ),
    (   settled(Step)
    ->  true
    ;   frame_postfix(Module, Cursor, Items),
        append(Guards, Rest, Items),
        in_frame(Frame, with_lists(none, possible(Rest, Module, Self, Open, Outlook, _))),
        ( Checked \== Guards, step_mover(View, Step, self) -> leave_open(Step) ; true )
    ).

%!  leave_open(?Term) is det.
%
%   Freeze the variables of Term, so that any goal that needs one waits.

leave_open(Term) :-
    term_variables(Term, Variables),
    maplist(freeze_open, Variables).

freeze_open(Variable) :-
    freeze(Variable, throw(error(instantiation_error, _))).

%!  settled(@Term) is semidet.
%
%   Nothing in Term is left to choose.  A frozen variable stands for what the peer has chosen, or
%   for what the agent will choose at a `gather`.

settled(Term) :-
    term_variables(Term, Variables),
    maplist(attvar, Variables).

%!  candidates(+View, +Outlook, +Cursors:list, +Sample, -Steps:list, -Whole:boolean) is det.
%
%   Steps holds `Step-Sources`, in standard order, for the candidates of Cursors.  Sources holds
%   `Frame-Point` for each frame that gives Step, where Point is `[]` unless a range was sampled.
%   Sample is `sample(Most, Points)`: ranges with more than Most combinations of values are sampled
%   at Points, and then Steps is not Whole.  Points is a list, or a number of evenly spread ones, or
%   `[]` for a quarter of Most.

candidates(View, Outlook, Cursors, Sample, Steps, Whole) :-
    foldl(add_candidates(View, Outlook, Sample), Cursors, Found, []),
    (   memberchk(_-(_-[_|_]), Found)
    ->  Whole = false
    ;   Whole = true
    ),
    view_module(View, Module),
    (   has_trait(Module, objects)
    ->  map_list_to_pairs(step_key, Found, Keyed),
        keysort(Keyed, Ordered),
        pairs_values(Ordered, Sorted)
    ;   keysort(Found, Sorted)
    ),
    group_variants(Sorted, Steps).

step_key(Step-_, Key) :-
    order_key(Step, Key).

add_candidates(View, _, _, Cursor, [Step-(Frame-[])|Found], Found) :-
    view_module(View, Module),
    frame_next(Module, Cursor, [], step(Step), _),
    settled(Step),
    !,
    Cursor = at(Frame, _, _).
add_candidates(View, Outlook, sample(Most, Points), Cursor, Found0, Found) :-
    Cursor = at(Frame, _, _),
    Candidate = candidate(View, Outlook, Cursor, Step),
    Each = Step-(Frame-Point),
    catch(in_frame(Frame, all_candidates(View, Cursor, Most, Step-(Frame-[]), Candidate, All)),
          large_range, All = ranges),
    ( All == lists -> Goal = with_lists(lists([]), Candidate) ; Goal = Candidate ),
    (   is_list(All)
    ->  List = All
    ;   findall(Start, point(Points, Most, Start), Starts),
        Sampled = ( member(Point, Starts), with_ranges(at(Point), Goal, _) ),
        in_frame(Frame, within_limit(View, Each, Sampled, Hits)),
        length(Starts, Tries),
        length(Hits, Count),
        (   4 * Count < Tries
        ->  in_frame(Frame, scanned(Starts, Goal, Point, Each, List, Hits))
        ;   List = Hits
        ),
        List \== []
    ->  true
    ;   % The other goals leave so little of the range that no point has hit it.
        Any is 2**200,
        findall(Each, limit(1, with_ranges(all(Any), Goal, Point)), List)
    ),
    append(List, Found, Found0).

%   Past a `then` nothing bounds what a move is worth, so each would have to be weighed in full.
%   There, All is `lists` if they are many.

all_candidates(View, Cursor, Most, Template, Goal, All) :-
    view_module(View, Module),
    frame_postfix(Module, Cursor, Items),
    (   last(Items, then(_))
    ->  Many is 4 * Most,
        findall(Template, limit(Many, with_ranges(all(Most), Goal, _)), Found),
        ( length(Found, Many) -> All = lists ; All = Found )
    ;   within_limit(View, Template, with_ranges(all(Most), Goal, _), All)
    ).

%   Other goals rule out most values, so look for the next one that passes from each point.  That is
%   given up once it takes too long.

scanned(Starts, Goal, Point, Each, Found0, Found) :-
    (   Starts = [Start|Others],
        Next = findall(Each, once(with_ranges(from(Start), Goal, Point)), Found0, Found1),
        catch(call_with_inference_limit(Next, 100 000, Result),
              error(inffra(in_frame(_, inference_limit_exceeded)), _), fail),
        Result \== inference_limit_exceeded
    ->  scanned(Others, Goal, Point, Each, Found1, Found)
    ;   Found0 = Found
    ).

%!  some_candidates(+View, +Outlook, +Cursors, +Most, +Width:integer, -Steps, -Whole) is det.
%
%   As candidates/6, with at most Width steps, evenly spaced from the first to the last.  A range
%   without end leaves its variable unbound.

some_candidates(View, Outlook, Cursors, Most, Width, Steps, Whole) :-
    catch(candidates(View, Outlook, Cursors, sample(Most, Width), All, Unsampled),
          error(inffra(in_frame(_, error(inffra(endless_range(_)), _))), _),
          ( findall(Step-[], next_step(View, Cursors, _, _, Step), All), Unsampled = false )),
    length(All, Length),
    (   Length =< Width
    ->  Steps-Whole = All-Unsampled
    ;   Whole = false,
        Array =.. [steps|All],
        findall(Member,
                ( between(1, Width, Rank),
                  Index is 1 + (Rank - 1) * (Length - 1) // (Width - 1),
                  arg(Index, Array, Member)
                ),
                Steps)
    ).

%   The first coordinates are evenly spaced, and the others follow by irrational strides.

point([First|Others], _, Point) :-
    !,
    member(Point, [First|Others]).
point(Points, Most, [X, Y, Z]) :-
    ( Points == [] -> Last is Most // 4 - 1 ; Last is Points - 1 ),
    between(0, Last, Index),
    X is Index / float(Last),
    Y is float_fractional_part(Index * 0.618034),
    Z is float_fractional_part(Index * 0.414214).

group_variants([], []).
group_variants([Step-Source|Pairs0], [Step-[Source|Sources]|Groups]) :-
    same_step(Pairs0, Step, Sources, Pairs),
    group_variants(Pairs, Groups).

same_step(Pairs0, Step, Sources0, Pairs) :-
    (   Pairs0 = [Next-Source|Rest],
        Next =@= Step
    ->  Sources0 = [Source|Sources],
        same_step(Rest, Step, Sources, Pairs)
    ;   Sources0 = [],
        Pairs = Pairs0
    ).
