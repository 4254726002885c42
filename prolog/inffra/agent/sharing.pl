:- module(inffra_sharing,
          [ start_sharing/0,
            may_share/1,                % +View
            shared/6                    % +View, +Cursors, +Context, ?Template, :Goal, :Keep
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/frames').
:- use_module(view).

/** <module> Parts of a tree of moves that come up more than once

A counter-offer seldom depends on the offer before it, so most replies recur below each of the agent's
moves.  A part is known by what is left of its frames, which leaves out all values that are behind it.
*/

:- meta_predicate shared(+, +, +, ?, 0, 1).

%!  start_sharing is det.
%
%   Parts are shared from here on, until backtracking.  The next start frees them.

start_sharing :-
    (   nb_current(inffra_shared, Parts),
        is_trie(Parts)
    ->  true
    ;   forall(nb_current(inffra_last_shared, Old), trie_destroy(Old)),
        trie_new(Parts),
        nb_setval(inffra_last_shared, Parts),
        b_setval(inffra_shared, Parts)
    ).

%!  may_share(+View) is semidet.
%
%   With roles, `gather`, `any_order` or said/1, more matters than what is left of the frames.

may_share(View) :-
    view_module(View, Module),
    \+ ( has_trait(Module, Trait), Trait \== objects ).

%!  shared(+View, +Cursors:list, +Context, ?Template, :Goal, :Keep) is nondet.
%
%   Template is a solution of Goal, which depends only on Context and on what follows Cursors.  If
%   Keep holds of the list of them, Goal is not proved again for the same.

shared(View, Cursors, Context, Template, Goal, Keep) :-
    view_module(View, Module),
    maplist(left_of_frame(Module), Cursors, Left),
    copy_term_nat(Left-Context, Plain),
    variant_sha1(Plain, Key),
    b_getval(inffra_shared, Parts),
    (   trie_lookup(Parts, Key, Known)
    ->  Solutions = Known
    ;   findall(Template, Goal, Solutions),
        ( call(Keep, Solutions) -> trie_update(Parts, Key, Solutions) ; true )
    ),
    member(Template, Solutions).

left_of_frame(Module, Cursor, left(Frame, Done, Items)) :-
    Cursor = at(Frame, Done, _),
    frame_postfix(Module, Cursor, Items).
