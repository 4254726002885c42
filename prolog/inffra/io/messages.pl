:- module(inffra_messages,
          [ raise/1,                    % +Problem
            message_text/2              % +Message, -Text
          ]).
:- use_module(library(apply)).

/** <module> The wording of errors and reasons

One wording serves swipl, Python and the command line.  Errors are `error(inffra(Problem), _)`.
*/

%!  raise(+Problem) is erroneous.

raise(Problem) :-
    throw(error(inffra(Problem), _)).

%!  message_text(+Message, -Text:string) is det.
%
%   Text is what print_message/2 would say of Message, on one line.

message_text(Message, Text) :-
    phrase(prolog:translate_message(Message), Lines),
    with_output_to(string(Printed), print_message_lines(current_output, '', Lines)),
    split_string(Printed, "\n", " ", Parts),
    exclude(==(""), Parts, Filled),
    atomic_list_concat(Filled, ' ', Joined),
    atom_string(Joined, Text).

:- multifile
    prolog:error_message//1,
    prolog:message//1.

prolog:error_message(inffra(Problem)) --> problem(Problem).

prolog:message(inffra(why_not(Reason))) --> reason(Reason).
prolog:message(inffra(memory(Note)))    --> note(Note).
prolog:message(inffra(culprit(Fact, Cause))) -->
    [ 'goals that raise on the stored fact ' ], term(Fact), [ ' do without it. ' ],
    problem(raised(error(Cause, _))).

problem(unreadable(Text, Cause)) -->
    [ 'cannot read ' ], excerpt(Text), [ ': ' ], unreadable(Cause).
problem(too_deep(Limit)) -->
    [ 'a term is nested more than ~D deep'-[Limit] ].
problem(not_a_step(Text)) -->
    excerpt(Text),
    [ ' is not a step. Write performative(From,To), performative(From,To,Content) \c
       or do(Agent,Action), with atoms for the parties' ].
problem(not_ground(Text)) -->
    excerpt(Text), [ ' holds a variable. Quote a name that starts with a capital letter' ].
problem(holds_sum(Step)) -->
    term(Step), [ ' holds arithmetic, or a number out of range, that would be computed' ].
problem(own_culprit(Fact)) -->
    [ 'a goal raises on ' ], term(Fact), [ ', which is about this peer' ].
problem(module_file) -->
    [ 'an agent gives its files a module of its own. Remove the module declaration' ].
problem(not_dynamic(Fact)) -->
    term(Fact), [ ' cannot change. ' ],
    (   { callable(Fact), Fact \= (_ :- _), Fact \= _:_, functor(Fact, Name, Arity) }
    ->  [ 'If it is knowledge, declare it with :- dynamic ~q.'-[Name/Arity] ]
    ;   [ 'It is not a plain fact' ]
    ).
problem(not_a_utility(Step, Value)) -->
    [ 'utility/3 gives ' ], term(Value), [ ' for ' ], term(Step),
    [ ', where a number below 1e100 is needed' ].
problem(too_many_substitutions(Limit)) -->
    [ 'more than ~D substitutions are possible. \c
       Narrow a guard, or raise max_substitutions'-[Limit] ].
problem(endless_range(Goal)) -->
    term(Goal), [ ' has no end, so no value can be chosen from it. Give it an upper bound' ].
problem(too_many_inferences) -->
    [ 'a goal ran past the limit on inferences. End its loop, or raise max_inferences' ].
problem(stack_full) -->
    [ 'a goal ran past the limit on stack. End its recursion, or raise max_stack' ].
problem(memory(Line, Fault)) -->
    [ '~d: '-[Line] ], memory_fault(Fault).
problem(too_many_names(Name)) -->
    [ 'this process has read too many different functors, and takes no new one such as ' ],
    excerpt(Name).
problem(failed(Handler, Goal)) -->
    [ '~w: '-[Handler] ], term(Goal), [ ' failed' ].
problem(halted) -->
    [ 'halt and abort would end the whole program. Remove the call' ].
problem(syntax(Cause)) -->
    prolog:translate_message(error(syntax_error(Cause), _)), [ '. ' ], syntax_hint(Cause).
problem(malformed_frame(Frame, Fault, Names)) -->
    [ 'frame ~W: '-[Frame, [quoted(true), variable_names(Names)]] ], fault(Fault, Names).
problem(in_frame(Frame, Error)) -->
    [ 'frame ~q: '-[Frame] ], problem(raised(Error)).
problem(raised(inference_limit_exceeded)) -->
    !,
    problem(too_many_inferences).
problem(raised(error(resource_error(_), _))) -->
    !,
    problem(stack_full).
problem(raised(error(existence_error(procedure, _:Predicate), _))) -->
    !,
    [ '~q is not defined'-[Predicate] ].
problem(raised(error(Cause, _))) -->
    !,
    prolog:translate_message(error(Cause, _)).
problem(raised(Ball)) -->
    [ 'uncaught exception ' ], term(Ball).

memory_fault(not_a_memory) -->
    [ 'this is not a memory file, which starts with memory_format(2).' ].
memory_fault(newer(Version)) -->
    [ 'this memory has format ~q, and this inffra reads formats 1 and 2. \c
       Upgrade inffra'-[Version] ].
memory_fault(cut_short) -->
    [ 'the memory is cut short: it does not end with end_of_memory.' ].
memory_fault(not_a_fact(Term)) -->
    term(Term), [ ' is not a fact of a memory file' ].
memory_fault(unread(Problem)) -->
    problem(Problem).

note(renamed(Old, New)) -->
    [ 'frame ~q is now called ~q, and keeps what was learned of it'-[Old, New] ].
note(set_aside(Subject, Count)) -->
    subject(Subject),
    [ '. What was learned of it (~D in all) is set aside, and stays in the memory'-[Count] ].

subject(frame(Frame)) -->
    [ 'frame ~q has changed or gone'-[Frame] ].
subject(predicate(Predicate)) -->
    [ '~q has other facts in the files, or is not dynamic'-[Predicate] ].

unreadable(empty)           --> !, [ 'it holds no term' ].
unreadable(quasi_quotation) --> !, [ 'quasi quotations are not data' ].
unreadable(trailing_text)   --> !, [ 'more text follows the term' ].
unreadable(Cause)           --> prolog:translate_message(error(Cause, _)).

syntax_hint(operator_expected) -->
    !,
    [ 'Look for a missing comma, a missing full stop after this clause, \c
       or a space before an opening bracket' ].
syntax_hint(illegal_character) -->
    !,
    [ 'Remove the control character from this clause' ].
syntax_hint(end_of_file) -->
    !,
    [ 'End the last clause with a full stop' ].
syntax_hint(_) -->
    [ 'Look for an unpaired bracket or quote, or a stray comma or full stop' ].

fault(name, _) -->
    [ 'the name of a frame must be an atom, such as accept_offer' ].
fault(not_a_list, _) -->
    [ 'the steps must be a list. Put them in square brackets' ].
fault(step(Element), _) -->
    { nonvar(Element), Element = _-Last, compound(Last) },
    !,
    [ 'a performative holds a hyphen. Quote it, as in ~q(From,To,Content)'-['accept-proposal'] ].
fault(step(Element), Names) -->
    [ '~W is not a step. Write performative(From,To), performative(From,To,Content), \c
       do(Agent,Action), {Goal}, private(Goal), gather, any_order([Steps, ...]) or then(Situation), \c
       with variables or atoms for the parties'-[Element, [quoted(true), variable_names(Names)]] ].
fault(lane(Lane), Names) -->
    [ 'each list of an any_order holds steps and their guards, and ends in a step. ~W does not'-
      [Lane, [quoted(true), variable_names(Names)]] ].
fault(too_many_orders(States, Most), _) -->
    [ 'this any_order is too large to check: it has ~D states, and may have ~D. \c
       Fix the order of some of its steps'-[States, Most] ].
fault(dot(Object, Key), Names) -->
    [ 'a frame cannot read a field with a dot. Write ~W in a guard'-
      [get_dict(Key, Object, '$VAR'('Value')), [quoted(true), numbervars(true), variable_names(Names)]] ].
fault(then_not_last, _) -->
    [ 'then/1 must come last. Move the steps after it into a frame/3' ].
fault(no_step, _) -->
    [ 'there is no message or action. Add at least one' ].
fault(guard_last, _) -->
    [ 'a guard or gather has no step after it. Move it before the step that it guards' ].

reason(mismatch(N, end, _)) -->
    !,
    [ 'it is over before step ~d'-[N] ].
reason(mismatch(N, Expected, Found)) -->
    [ 'step ~d is '-[N] ], term(Found), [ ', not ' ], term(Expected).
reason(not_in_situation(Situation)) -->
    [ 'the conversation is not at ' ], term(then(Situation)).
reason(guard_fails(Goal)) -->
    [ 'the guard ' ], term({Goal}), [ ' fails' ].
reason(precondition_fails(Step, Goal)) -->
    term(Step), [ ' needs ' ], term(Goal), [ ', which fails' ].
reason(no_action(Step)) -->
    [ 'no action matches ' ], term(Step).
reason(unbound(Name)) -->
    [ 'nothing gives ~w a value'-[Name] ].
reason(complete) -->
    [ 'it is complete' ].
reason(ruled_out) -->
    [ 'an earlier guard, the goal or the roles rule it out' ].

term(Term) -->
    { copy_term(Term, Copy, _),
      term_variables(Copy, Variables),
      maplist(=('$VAR'('_')), Variables)
    },
    [ '~W'-[Copy, [quoted(true), numbervars(true), max_depth(12)]] ].

excerpt(Text) -->
    (   { sub_string(Text, 0, 60, After, Start), After > 0 }
    ->  [ '~q...'-[Start] ]
    ;   [ '~q'-[Text] ]
    ).
