"""What a goal does is known through the user's rules: names, tables, purity and peers' content."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inffra
from inffra.errors import FileError
from inffra.reasoner import Program

KNOWLEDGE = """
owned(lamp). stock(bike). stock(lamp). price(bike,5). price(lamp,9).
none_owned([]).
none_owned([X|Xs]) :- \\+ owned(X), none_owned(Xs).
"""
PARTS = [
    "stock(X)", "stock(Y)", r"\+ owned(X)", r"\+ owned(Y)", r"X \== Y", "atom(X)", r"X \= lamp",
    "price(X,P), P < 7", "price(Y,Q), Q < Z", "member(Z,[6,10])", "forall(owned(X), fail)",
    "once(stock(X))", "once(stock(Y))", "findall(C, price(X,C), [_])", "none_owned([X,Y])",
    "memberchk(X,[bike])", "( owned(X) -> Y = bike ; Y = lamp )",
]  # fmt: skip
goals = st.recursive(
    st.sampled_from(PARTS),
    lambda inner: st.tuples(inner, st.sampled_from(",;"), inner).map(
        lambda parts: "(({}) {} ({}))".format(*parts).replace("; (( owned", "; (true, ( owned")
    ),
    max_leaves=4,
)


def ways(path, frame="f"):
    return Program(path).query(f"theta_poss({frame}, [], Ways)")[0]["Ways"]


def test_giving_a_goal_a_name_never_changes_theta_poss(prolog):
    frame = "frame({}, [{{_ = [X,Y,Z]}}, a(A,B), b(B,A,X), {{{}}}, c(A,B,Y), d(B,A,Z)])."

    @settings(derandomize=True, deadline=None, database=None, max_examples=300)
    @given(goals)
    def same(goal):
        path = prolog(
            KNOWLEDGE,
            frame.format("inline", goal),
            frame.format("named", "outer(X,Y,Z)"),
            f"outer(X,Y,Z) :- inner(X,Y,Z). inner(X,Y,Z) :- {goal}.",
        )
        assert ways(path, "named") == ways(path, "inline")

    same()


@pytest.mark.parametrize(
    "rule",
    [
        r"wanted(X) :- \+ owned(X).",
        "wanted(X) :- owned(X), !, fail. wanted(_).",
        "wanted(X) :- ( owned(X) -> fail ; true ).",
        "wanted(X) :- none_owned([X]).",
        "wanted(X) :- maplist([Y]>>(\\+ owned(Y)), [X]).",
        "wanted(X) :- aggregate_all(count, owned(X), 0).",
        "wanted(X) :- atom(X), X \\== lamp.",
        "wanted(X) => \\+ owned(X).",
        ":- table wanted/1.\nwanted(X) :- \\+ owned(X).",
    ],
)
def test_a_test_within_a_rule_waits_for_the_peers_value(prolog, rule):
    frame = "frame(f, [ask(A,B), offer(B,A,X), {wanted(X)}, accept(A,B,X)])."
    program = Program(prolog(KNOWLEDGE, frame, rule))
    for prefix, count in ("", 1), (",offer(b,a,bike)", 1), (",offer(b,a,lamp)", 0):
        asked = f"ask(a,b){prefix}" if prefix else ""
        (found,) = program.query(f"theta_poss(f, [{asked}], Ways)")
        assert len(found["Ways"].args) == count


@pytest.mark.parametrize(
    ("rule", "chosen"),
    [
        ("pick(X) :- stock(X), !.", ["bike"]),
        ("pick(X) :- ( stock(X) -> true ; X = none ).", ["bike"]),
        ("pick(X) :- memberchk(best-X, [best-bike]).", ["bike"]),
        (r"pick(X) :- \+ owned(X), stock(X).", ["bike"]),
        ("pick(X) :- ( var(X) -> stock(X) ; true ).", ["bike", "lamp"]),
    ],
)
def test_a_rule_still_chooses_the_agents_own_value(prolog, rule, chosen):
    program = Program(prolog(KNOWLEDGE, "frame(f, [{pick(X)}, offer(a,b,X)]).", rule))
    found = program.query("theta_poss(f, [], Ways), member([_=X], Ways)")
    assert [each["X"] for each in found] == chosen


def test_a_rule_waits_for_a_fact_that_an_open_value_decides(prolog):
    path = prolog("""
        :- dynamic has/2.
        frame(f, [ask(A,B), do(B,give(_,A)), {equipped(A)}, thanks(A,B)]).
        action(_, give(X,To), [], [+has(To,X)]).
        equipped(A) :- has(A,kit).
    """)
    assert ways(path) != "[]"


def test_a_precondition_that_waited_is_checked_once_it_can_be(prolog):
    program = Program(prolog(KNOWLEDGE, r"action(_, buy(X), [\+ owned(X), stock(X)], [])."))
    assert program.query("can(ann, buy(X))") == [{"X": "bike"}]


def test_the_hearer_checks_a_negation_with_an_anonymous_variable(prolog):
    frames = r"frame(f, [{\+ banned(A,_)}, ask(A,B), ok(B,A)]). banned(eve, fraud)."
    bob = inffra.Agent("bob", prolog(frames))
    assert bob.hear("ask(eve,bob)") + bob.hear("ask(ann,bob)") == ["stop(bob,eve)", "ok(bob,ann)"]


LINKS = r"""
:- dynamic link/2.
:- table reach/2.
reach(X,Y) :- link(X,Y).
reach(X,Z) :- reach(X,Y), link(Y,Z).
frame(build, [ask(A,B), do(B,connect(A)), {reach(B,A)}, done(B,A)]).
frame(detour, [ask(A,B), do(B,connect(cy)), {reach(B,A)}, done(B,A)]).
frame(no,    [ask(A,B), refuse(B,A)]).
frame(ship,  [order(A,B), {reach(B,A)}, shipped(B,A)]).
frame(cant,  [order(A,B), {\+ reach(B,A)}, refuse(B,A)]).
action(B, connect(A), [], [+link(B,A)]).
utility(Me, do(Me,connect(_)), -5).
"""


def test_a_table_keeps_no_supposed_effect(prolog):
    program = Program(prolog(LINKS))
    found = program.query("theta_poss(Frame, [ask(ann,bob)], [_|_])")
    assert [each["Frame"] for each in found] == ["build", "no"]
    assert program.query("reach(_,_)") == []


def test_a_table_keeps_no_stale_fact_in_any_thread(prolog):
    bob = inffra.Agent("bob", prolog(LINKS))
    with ThreadPoolExecutor(1) as pool:

        def answers():
            return pool.submit(bob.hear, "order(ann,bob)").result() + bob.hear("order(ann,bob)")

        assert answers() == ["refuse(bob,ann)"] * 2
        bob.tell("link(bob,cy)", "link(cy,ann)")
        assert answers() == ["shipped(bob,ann)"] * 2
        bob.query("retract(link(cy,ann))")
        assert answers() == ["refuse(bob,ann)"] * 2


@pytest.mark.parametrize(
    "rules",
    [
        ":- table d(_,_,min).\nd(X,Y,1) :- link(X,Y). reach(X,Y) :- d(X,Y,_).",
        ":- table reach/2.\nreach(X,Y) :- clause(link(X,Y), true).",
        ":- use_module(closures).\nreach(X,Y) :- closure(link, X, Y).",
    ],
)
def test_any_kind_of_table_is_fresh_and_can_be_freed(prolog, tmp_path, rules):
    (tmp_path / "closures.pl").write_text(
        f":- module(closures_{tmp_path.name[-1]}, [closure/3]).\n"
        ":- meta_predicate closure(2,?,?).\n:- table closure/3.\nclosure(R,X,Y) :- call(R,X,Y).\n"
    )
    path = prolog(":- dynamic link/2.", rules, "frame(f, [ask(A,B), {reach(B,A)}, yes(B,A)]).")
    for _ in range(20):
        with inffra.Agent("bob", path) as bob:
            assert bob.hear("ask(ann,bob)") == ["stop(bob,ann)"]
            bob.tell("link(bob,ann)")
            assert bob.hear("ask(ann,bob)") == ["yes(bob,ann)"]


def repeatable(path):
    return inffra.Agent("bob", path)._mind.reasoner.repeatable


GUARDED = "frame(f, [{g}, ask(A,B), ok(B,A)])."


@pytest.mark.parametrize(
    "rule",
    [
        'g :- phrase_from_file(`open`, "state.txt").',
        "g :- size_file(f, 0).",
        "g :- forall(h, true). h :- maplist([X]>>get_time(X), [_]).",
        "g :- 0 is random(2).",
        "g :- noise(E), 0 is E. noise(random(2)).",
        "g :- goal(G), G. goal(true).",
        "g :- phrase(word, `a`). word --> { current_prolog_flag(debug, _) }.",
        "g :- format(atom(_), '~@', [get_time(_)]).",
        "g :- frame_counts(f, _).",
        "g. utility(_, _, V) :- nb_getval(worth, V).",
        "g. action(_, a, [exists_directory(d)], []).",
    ],
)
def test_what_is_not_known_to_be_pure_is_not_cached(prolog, rule):
    assert not repeatable(prolog(GUARDED, rule))


@pytest.mark.parametrize(
    "rule",
    [
        "g :- findall(X, member(X,[1]), L), sum_list(L, S), S > 0, \\+ h. h :- fail.",
        "g :- maplist([X,Y]>>(Y is X + 1), [1], _), aggregate_all(count, true, _).",
        "g :- format(atom(A), '~w', [x]), atom_length(A, _), phrase(w, `a`). w --> `a`.",
        "g :- open(shop), date(_). open(shop). date(today).",
        "g. unused :- get_time(_).",
        "g :- h. h :- lists:(last([a], _), true).",
    ],
)
def test_a_pure_program_is_cached(prolog, rule):
    assert repeatable(prolog(GUARDED, rule))


def test_a_rule_that_a_query_adds_is_analysed(prolog, tmp_path):
    bob = inffra.Agent("bob", prolog(":- dynamic g/0.", "frame(f, [ask(A,B), {g}, ok(B,A)])."))
    bob.query(f"assertz((g :- exists_file('{tmp_path}/open')))")
    assert bob.hear("ask(ann,bob)") == ["stop(bob,ann)"]
    (tmp_path / "open").touch()
    assert bob.hear("ask(ann,bob)") == ["ok(bob,ann)"]


def test_bodies_are_read_as_swi_prolog_10_gives_them(process, prolog):
    """There, clause/2 qualifies the body of each multifile rule. A wrapper does that here."""
    path = prolog(
        KNOWLEDGE,
        "frame(f, [{price(P)}, ask(A,B,P), offer(B,A,X), {wanted(X)}, ok(A,B)]).",
        r"price(P) :- true, between(1, 10_000_000, P). wanted(X) :- \+ owned(X).",
        "frame(no, [ask(A,B,_), refuse(B,A)]).",
        "frame(nay, [ask(A,B,_), offer(B,A,_), refuse(A,B)]).",
        "utility(_, ok(_,_), 1). unused :- ownd(_).",
    )
    code = """
        import sys, inffra
        from inffra.reasoner import Program
        assert Program(sys.argv[1]).query(sys.argv[2])
        ann = inffra.Agent("ann", sys.argv[1])
        print(ann._mind.reasoner.repeatable, len(ann.open("bob")))
        print([problem.message.split(".")[0] for problem in inffra.check(sys.argv[1])])
    """
    wrappers = """
        use_module(library(prolog_wrap)),
        user:forall(member(_Outer-_Inner, [ clause(_H,_B)-clause(_M:_P,_B0),
                                       clause(_H,_B,_R)-clause(_M:_P,_B0,_R) ]),
               wrap_predicate(system:_Outer, ten, _Call,
                   (   _H = _M:_P, nonvar(_P), var(_B), \\+ nb_current(inside, true),
                       predicate_property(_M:_P, multifile)
                   ->  b_setval(inside, true), _Inner, b_setval(inside, false),
                       ( _B0 == true -> _B = true ; _B = _M:_B0 )
                   ;   _Call
                   ))),
        context_module(_Here), clause(_Here:wanted(_), _Body), _Body = _:_
    """
    done = process(code, path, wrappers)
    assert (done.stdout, done.stderr) == ("True 1\n['ownd/1 is not defined']\n", "")


ASKED = "frame(f, [ask(A,B,Q), private(holds(Q)), yes(B,A)])."


@pytest.mark.parametrize(
    "program",
    [
        f"{ASKED} holds(Q) :- call(Q).",
        f"{ASKED} holds(Q) :- check(Q). check(X) :- \\+ \\+ X.",
        f"{ASKED} holds(q(G)) :- once(G).",
        f"{ASKED} holds([]). holds([G|Gs]) :- G, holds(Gs).",
        f"{ASKED} holds([_,_,_,_,_,_,G|_]) :- G.",
        f"{ASKED} holds(Gs) :- maplist(call, Gs).",
        f"{ASKED} holds(Gs) :- forall(member(G, Gs), G).",
        f"{ASKED} holds(Q) :- call(Q, ann).",
        f"{ASKED} holds(Q) :- G =.. [Q, ann], G.",
        f"{ASKED} holds(Q) :- term_to_atom(G, Q), findall(x, G, _).",
        f"{ASKED} holds(Q) :- same(Q, G), G. same(X, X).",
        f"{ASKED} holds(Q) :- copy(Q, G), G. copy(X, Y) :- copy_term(X, Y).",
        f"{ASKED} holds(Q) :- copy(Q, _), copy(Q, G), G. copy(X, Y) :- copy_term(X, Y).",
        f"{ASKED} holds(Q) :- by(H), call(H, Q). by(run). run(G) :- G.",
        f"{ASKED} holds(Q) :- maplist([G]>>G, [Q]).",
        f"{ASKED} holds(Q) :- phrase(Q, []).",
        f"{ASKED} holds(Q) :- apply(Q, []).",
        f"{ASKED} holds(Q) :- user:Q.",
        f"{ASKED} holds(Q) :- catch(Q, _, fail).",
        f"{ASKED} holds(Q) :- setof(X, X^Q, _).",
        f"{ASKED} holds(Q) :- assertz(Q).",
        f"{ASKED} holds(Q) :- atom_concat('echo ', Q, C), shell(C).",
        f"{ASKED} holds(Q) :- format(atom(_), Q, []).",
        f"{ASKED} holds(Q) :- format(atom(_), '~@', [Q]).",
        f"{ASKED} holds(Q) => call(Q).",
        f"{ASKED} holds(Q) :- findall(H, by(H), Hs), member(H, Hs), call(H, Q). by(once).",
        f"{ASKED} holds(Q) :- style(F), format(atom(_), F, [Q]). style('~@').",
        f"{ASKED} holds(Q) :- freeze(G, G), G = Q.",
        f"{ASKED} holds(Q) :- catch(throw(e(Q)), e(G), G).",
        f"{ASKED} holds(Q) :- assertz(m:Q).",
        f"{ASKED} holds(Q) :- recorda(k, Q), findall(G, recorded(k, G), [First|_]), First.",
        f"{ASKED} holds(Q) :- askable(Q), Q. askable(\\+ _).",
        f"{ASKED} holds(Q) :- ( askable(Q) ; true ), Q. askable(true).",
        f"{ASKED} holds(Q) :- nb_setval(q, Q), later. later :- nb_getval(q, G), G.",
        "frame(f, [ask(A,B,Q), {G = Q}, ok(B,A), {call(G)}, ok(A,B)]).",
        "frame(f, s(Q), [{holds(Q)}, ok(a,b)]). holds(Q) :- Q.",
        "frame(f, [do(a,run(_))]). action(_, run(G), [holds(G)], []). holds(G) :- G.",
        "frame(f, [do(a,run(_))]). action(_, run(Gs), Gs, []) :- true.",
        "frame(f, [ask(a,b,_)]). utility(_, ask(_,_,G), 1) :- G.",
        "frame(f, [ask(a,b,_)]). feature(_, Steps, _, x) :- member(ask(_,_,G), Steps), G.",
        "frame(f, [ask(a,b,X), ok(b,a,X)]). case(f, ['X'=a], [var('X')], 1).",
        """:- dynamic rule/1.
           frame(f, [do(A,post(_)), {rule(G), G}, ok(b,A)]). action(_, post(G), [], [+rule(G)]).""",
        """:- dynamic rule/1.
           frame(f, [do(A,post(_)), {findall(G, rule(G), Gs), maplist(call, Gs)}, ok(b,A)]).
           action(_, post(G), [], [+rule(G)]).""",
    ],
)
def test_a_program_that_could_run_a_peers_content_is_refused(prolog, program):
    with pytest.raises(FileError, match="would run a peer's text"):
        inffra.Agent("bob", prolog(program))


@pytest.mark.parametrize(
    "program",
    [
        "holds(has(X)) :- has(X).",
        "holds(Q) :- askable(Q), call(Q). askable(has(_)). askable(raining).",
        "holds(Q) :- askable(Q), call(Q). askable(raining).",
        "holds(Q) :- memberchk(Q, [raining, has(_)]), Q.",
        "holds(Q) :- forall(by(H), call(H, Q)). by(has).",
        "holds(Q) :- check(has(Q)). check(G) :- call(G).",
        "holds(Q) :- G =.. [has, Q], G.",
        "holds(Q) :- by(Q, H), call(H, Q). by(_, has).",
        "holds(Q) :- all(has, [Q]). all(_, []). all(H, [X|Xs]) :- call(H, X), all(H, Xs).",
        "holds(Q) :- has(Q), policy(G), G.\n:- dynamic policy/1.\npolicy(raining).",
        "holds(Q) :- assertz(seen(Q)), format(atom(_), '~w', [Q]).\n:- dynamic seen/1.",
        "holds(_). unused(G) :- G.",
        "holds(Q) :- once(askable(Q)), Q. askable(has(_)).",
        "holds(Q) :- allowed(Goals), memberchk(Q, Goals), Q. allowed([raining]).",
        "holds(Q) :- ( Q == raining ; functor(Q, has, 1) ), Q.",
        "holds(Q) :- maplist(call, [raining, has(Q)]).",
        "holds(Q) :- by(Name), G =.. [Name, Q], G. by(has).",
        "holds(Q) :- findall(H, by(H), Hs), forall(member(H, Hs), call(H, Q)). by(has).",
        "holds(Q) :- all([has(Q), has(Q), has(Q), has(Q)]). all([]). all([G|Gs]) :- G, all(Gs).",
        "holds(Q) :- " + "( Q == 1 -> _ = 1 ; _ = 0 ), " * 30 + "run(has(Q)). run(G) :- G.",
    ],
)
def test_a_program_that_only_runs_its_own_goals_is_not(prolog, program):
    inffra.Agent("bob", prolog(ASKED, "has(tea). raining.", program))
