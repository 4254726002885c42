:- module(inffra_terms,
          [ text_term/4,                % +Text, +MaxDepth, -Term, -Names
            text_term/5,                % +Text, +Module, +MaxDepth, -Term, -Names
            written_step/2,             % +Text, -Step
            limit_functors/1,           % +Text
            text_step/3,                % +Text, +MaxDepth, -Step
            term_text/2,                % +Term, -Text
            term_text/3,                % +Term, +Names, -Text
            distinct_variants/2,        % +Terms, -Set
            variant_key/2               % +Term, -Key
          ]).
:- set_module(base(system)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(messages).
:- use_module('../language/objects').
:- use_module('../language/steps').

/** <module> Terms as data

Messages, logs and memory files come from outside.  They are read here, with the standard
operators alone, and nothing in them is ever called.
*/

%!  text_term(+Text, +MaxDepth:integer, -Term, -Names:list) is det.
%!  text_term(+Text, +Module, +MaxDepth:integer, -Term, -Names:list) is det.
%
%   Term is the one term in Text, which may end in a full stop.  Names holds `Name=Variable`.
%   A list counts as one level of depth, however long it is.  Module adds its operators.  Objects
%   come in their normal form: see normal_objects/2.
%
%   @error inffra(unreadable(Text, Cause)) or inffra(too_deep(MaxDepth))

text_term(Text, MaxDepth, Term, Names) :-
    text_term(Text, inffra_terms, MaxDepth, Term, Names).

text_term(Text, Module, MaxDepth, Term, Names) :-
    read_text(Text, Module, MaxDepth, Read, Names),
    ( sub_string(Text, _, _, _, "{") -> normal_objects(Read, Term) ; Term = Read ).

read_text(Text, Module, MaxDepth, Term, Names) :-
    string_length(Text, Length),
    Read = read_data(Text, Module, Length, MaxDepth, Term, Names),
    (   Length < 1000
    ->  call(Read)
    ;   % The reader recurses in C, where deep brackets would overrun an ordinary stack.
        Bytes is 1 000 000 + 2000*Length,
        call_with_c_stack(Read, Bytes)
    ).

call_with_c_stack(Goal, Bytes) :-
    setup_call_cleanup(
        message_queue_create(Queue),
        (   thread_create(( catch(Goal, Error, true),
                            thread_send_message(Queue, Goal-Error)
                          ), Thread, [c_stack(Bytes)]),
            thread_join(Thread),
            thread_get_message(Queue, Goal-Error)
        ),
        message_queue_destroy(Queue)),
    (   var(Error)
    ->  true
    ;   throw(Error)
    ).

read_data(Text, Module, Length, MaxDepth, Term, Names) :-
    string_concat(Text, " .  ", Clause),
    Options = [module(Module), variable_names(Names), quasi_quotations(Quoted)],
    setup_call_cleanup(
        open_string(Clause, Stream),
        catch(read_first(Stream, Options, Read, Rest), error(Cause, _), unreadable(Text, Cause)),
        close(Stream)),
    (   Rest == ""
    ->  raise(unreadable(Text, empty))
    ;   Quoted \== []
    ->  raise(unreadable(Text, quasi_quotation))
    ;   \+ is_blank(Rest)
    ->  raise(unreadable(Text, trailing_text))
    ;   Length > MaxDepth,
        \+ within_depth(MaxDepth, Read)
    ->  raise(too_deep(MaxDepth))
    ;   Term = Read
    ).

read_first(Stream, Options, Term, Rest) :-
    read_term(Stream, Term, Options),
    read_string(Stream, _, Rest).

unreadable(Text, Cause) :-
    ( is_blank(Text) -> raise(unreadable(Text, empty)) ; raise(unreadable(Text, Cause)) ).

is_blank(Text) :-
    split_string(Text, "", " \t\r\n.", [""]).

within_depth(Depth, Term) :-
    (   compound(Term)
    ->  Depth > 0,
        Below is Depth - 1,
        (   Term = [Head|Tail]
        ->  within_depth(Below, Head),
            within_depth(Depth, Tail)
        ;   forall(arg(_, Term, Argument), within_depth(Below, Argument))
        )
    ;   true
    ).

%!  text_step(+Text, +MaxDepth:integer, -Step) is det.
%!  written_step(+Text, -Step) is det.
%
%   Step is the ground message or action in Text.  One that the agent has written keeps the values
%   that its guards gave, since those guards will be asked about them again.

text_step(Text, MaxDepth, Step) :-
    limit_functors(Text),
    text_term(Text, MaxDepth, Step, _),
    must_be_step(Text, Step).

written_step(Text, Step) :-
    limit_functors(Text),
    read_text(Text, inffra_terms, 1000, Step, _),
    must_be_step(Text, Step).

must_be_step(Text, Step) :-
    (   \+ is_step(Step)
    ->  raise(not_a_step(Text))
    ;   \+ ground(Step)
    ->  raise(not_ground(Text))
    ;   true
    ).

%!  limit_functors(+Text) is det.
%
%   Prolog never frees a functor.  So once there are too many, a message may only use known names.

limit_functors(Text) :-
    (   statistics(functors, Count),
        Count > 500 000,
        split_string(Text, "(", "", Parts),
        append(Heads, [_], Parts),
        member(Head, Heads),
        functor_name(Head, Name),
        \+ ( between(1, 24, Arity), current_functor(Name, Arity) )
    ->  raise(too_many_names(Name))
    ;   true
    ).

functor_name(Head, Name) :-
    string_codes(Head, Codes),
    reverse(Codes, [Last|Earlier]),
    (   Last == 0'\'
    ->  Before = Earlier,
        Type = quoted
    ;   member(Type, [csym, prolog_symbol]),
        code_type(Last, Type)
    ->  Before = [Last|Earlier]
    ),
    once(( append(Reversed, Rest, Before), \+ ( Rest = [Code|_], is_within(Type, Code) ) )),
    reverse(Reversed, Own),
    atom_codes(Name, Own).

is_within(quoted, Code) :-
    !,
    Code \== 0'\'.
is_within(Type, Code) :-
    code_type(Code, Type).

%!  term_text(+Term, -Text:string) is det.
%!  term_text(+Term, +Names:list, -Text:string) is det.
%
%   Text reads back as Term, also in an argument.  Variables not in Names are written `_`.

term_text(Term, Text) :-
    term_text(Term, [], Text).

term_text(Term, Names, Text) :-
    term_variables(Term, Variables),
    maplist(variable_name(Names), Variables, Used),
    format(string(Text), "~W",
           [Term, [quoted(true), priority(999), module(inffra_terms), variable_names(Used)]]).

variable_name(Names, Variable, Name=Variable) :-
    (   member(Name=Named, Names),
        Named == Variable
    ->  true
    ;   Name = '_'
    ).

%!  distinct_variants(+Terms:list, -Set:list) is det.
%
%   Set holds Terms in a fixed order, without those that differ only in their variables.

distinct_variants(Terms, Set) :-
    sort(Terms, Sorted),
    (   ( Sorted = [_] ; ground(Sorted) )
    ->  Set = Sorted
    ;   map_list_to_pairs(variant_key, Sorted, Keyed),
        sort(1, @<, Keyed, Unique),
        pairs_values(Unique, Set)
    ).

%!  variant_key(+Term, -Key) is det.
%
%   Key is ground, and the same for terms that differ only in their variables.

variant_key(Term, Key) :-
    copy_term(Term, Key, _),
    numbervars(Key, 0, _, [functor_name('$variable')]).
