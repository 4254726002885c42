"""Roles, one to many, and steps in any order."""

import random
from itertools import permutations

import pytest

import inffra
from agent.parties import Agent, Scripted
from inffra import converse
from inffra.errors import InffraError
from inffra.reasoner import Program

BUY = """
frame(buy, [{wanted(X)}, order(B,S,X), {carrier(C)}, ship(S,C,parcel(X,B)), deliver(C,B,X),
            pay(B,S,X)]).
wanted(pen). carrier(cy). carrier(dee).
utility(Me, deliver(_,Me,_), 12). utility(Me, pay(Me,_,_), -10). utility(Me, pay(_,Me,_), 10).
utility(Me, ship(Me,C,_), V) :- fee(C,F), V is -F.
utility(Me, ship(_,Me,_), F) :- fee(Me,F).
fee(cy, 1). fee(dee, 3).
"""
SALE = [
    "order(ann,bob,pen)",
    "ship(bob,cy,parcel(pen,ann))",
    "deliver(cy,ann,pen)",
    "pay(ann,bob,pen)",
]


def conforms(path, steps):
    return bool(Program(path).query(f"conforms([{','.join(steps)}])"))


@pytest.mark.parametrize("model", ["learned", "paper"])
def test_each_role_values_its_own_part(prolog, model):
    path = prolog(BUY)
    ann, bob, *carriers = (
        Agent(name, path, peer_model=model, learning=False) for name in ("ann", "bob", "cy", "dee")
    )
    encounter = converse(ann, bob, others=carriers)
    assert encounter.steps == SALE
    assert encounter.rewards == {"ann": 2, "bob": 9, "cy": 1, "dee": 0}


def test_a_seller_learns_which_carrier_loses_parcels(prolog):
    path, draws = prolog(BUY), random.Random(0)

    def carrier(name, loss):
        def rule(step):
            arrives = step.performative == "ship" and draws.random() > loss
            return [f"deliver({name},ann,pen)"] * arrives

        return Scripted(name, rule)

    ann, bob, others = (
        Agent("ann", path),
        Agent("bob", path),
        [carrier("cy", 0.5), carrier("dee", 0)],
    )
    talks = [converse(ann, bob, others=others).steps for _ in range(300)]
    assert sum("ship(bob,dee,parcel(pen,ann))" in steps for steps in talks[-100:]) >= 85


def test_the_queries_work_on_roles(prolog):
    program = Program(prolog(BUY))
    found = program.query(f"theta_poss(buy, [{SALE[0]}], Ways), member(W, Ways), last(W, _=C)")
    assert [each["C"] for each in found] == ["cy", "dee"]
    assert program.query("why_not(buy, [order(ann,bob,pen), pay(ann,bob,pen)], mismatch(2,_,_))")


def test_a_stop_goes_to_each_party_that_it_has_dealt_with(prolog):
    bob = Agent("bob", prolog(BUY), learning=False)
    bob.hear(SALE[0], 1), bob.hear(SALE[0], 2)
    assert bob.silence(1) == ["stop(bob,ann)", "stop(bob,cy)"]
    assert bob.hear("stop(cy,bob)", 2) == ["stop(bob,ann)"]


def test_a_party_with_no_role_is_refused_and_the_encounter_goes_on(prolog):
    path = prolog(BUY.replace("deliver(C,B,X),", "{carrier(C)}, deliver(C,B,X),"))
    ann = Agent("ann", path)
    ann.open("bob")
    assert ann.hear("deliver(eve,ann,pen)") == ["stop(ann,eve)"]
    assert ann.hear("deliver(dee,ann,pen)") == ["pay(ann,bob,pen)"]


@pytest.mark.parametrize(
    ("frames", "message"),
    [
        (
            "frame(f, [order(B,S,X), ship(S,C,X), deliver(C,B,X)]).",
            "C cannot know who B is, and so where to send deliver(C,B,X). "
            "This goes wrong after: order(B,S,X), ship(S,C,X).",
        ),
        ("frame(f, [order(B,S,X), ship(S,C,B), deliver(C,B,X)]).", "C cannot know X, which it"),
        ("frame(f, [order(B,S), deliver(C,B)]).", "C cannot know when to send deliver(C,B)"),
        (
            "frame(f, [tell(A,C,B), yes(A,B), go(C,B)]). "
            "frame(g, [tell(A,C,B), no(A,B), halt(C,B)]).",
            "C cannot know whether to send",
        ),
        (
            "frame(f, [a(A,B,X), b(B,C,A), then(s(A,C,X))]). frame(g, s(A,C,X), [c(C,A,X)]).",
            "C cannot know X",
        ),
        ("frame(f, [ask(A,B), gather, tell(B,A)]).", "gather stands before tell(B,A), a step of B"),
        ("frame(f, [ask(A,B), gather]).", "no step after it"),
        (
            f"frame(f, [any_order({[[f'm{n}(A,B)'] for n in range(13)]})]).".replace("'", ""),
            "too large",
        ),
    ],
)
def test_check_says_why_a_protocol_cannot_be_enacted(prolog, frames, message):
    errors = [each.message for each in inffra.check(prolog(frames)) if each.severity == "error"]
    assert any(message in error for error in errors), errors


NET = r"""
frame(won,  [{task(T)}, cfp(M,B,T), propose(B,M,P), gather, private(\+ said(award(M,_,_))),
             award(M,B,P), done(B,M)]).
frame(lost, [cfp(M,B,_), propose(B,M,P), gather, reject(M,B,P)]).
frame(none, [cfp(M,B,_), refuse(B,M)]).
task(dig).
utility(Me, award(Me,_,P), V) :- V is -P.
utility(Me, done(_,Me), 30).
"""


@pytest.mark.parametrize("model", ["learned", "paper"])
def test_the_last_answer_ends_the_wait_and_the_best_bid_wins(prolog, model):
    ann = Agent("ann", prolog(NET), peer_model=model, learning=False)
    assert len(ann.open(["bob", "cy", "dee", "eve", "fay"], conversation=1)) == 5
    for step in "propose(bob,ann,7)", "propose(cy,ann,5)", "refuse(dee,ann)", "stop(eve,ann)":
        assert ann.hear(step, 1) == []
    assert ann.gathering(1, "bob") and not ann.gathering(1, "fay")
    steps = ann.silence(1, "fay")
    assert steps[0] == "stop(ann,fay)" and len(steps) == 3
    assert model == "paper" or steps[1:] == ["award(ann,cy,5)", "reject(ann,bob,7)"]
    assert sum(step.performative == "award" for step in steps) <= 1


def test_conversations_do_not_see_each_others_steps(prolog):
    ann = Agent("ann", prolog(NET), learning=False)
    for conversation in 1, 2:
        ann.open(["bob", "cy"], conversation=conversation)
        ann.hear("propose(bob,ann,1)", conversation)
    for conversation in 1, 2:
        assert ann.silence(conversation) == ["stop(ann,cy)", "award(ann,bob,1)"]


def test_a_programs_own_said_takes_precedence(prolog):
    path = prolog("frame(f, [{said(X)}, tell(A,B,X), ok(B,A)]). said(hello).")
    assert Agent("ann", path).open("bob") == ["tell(ann,bob,hello)"]


@pytest.mark.parametrize("peers", [[], ["bob", "bob"], ["bob", "ann"], ["bob", 3]], ids=str)
def test_a_bad_list_of_peers_opens_nothing(prolog, peers):
    ann = Agent("ann", prolog(NET))
    with pytest.raises(InffraError):
        ann.open(peers)
    assert ann.finished()


FORM = (
    "frame(f, [ask(A,B), any_order([[name(B,A)], [city(B,A), street(B,A)], [age(B,A)]]), ok(A,B)])."
)


def test_any_order_takes_each_interleaving_and_no_other(prolog):
    path = prolog(FORM)
    ann, program = Agent("ann", path), Program(path)
    for order in permutations(["name", "city", "street", "age"]):
        told = [f"{each}(bob,ann)" for each in order]
        ann.open("bob", conversation=order)
        assert [ann.hear(step, order) for step in told] == [[], [], [], ["ok(ann,bob)"]]
        for steps, right in (told, order.index("city") < order.index("street")), (told[1:], False):
            goal = f"conforms([ask(ann,bob),{','.join(steps)},ok(ann,bob)])"
            assert bool(program.query(goal)) == right


def test_agents_get_through_a_wide_any_order(prolog):
    lanes = ",".join(f"[m{n}({'A,B' if n % 3 else 'B,A'})]" for n in range(9))
    path = prolog(f"frame(f, [go(A,B), any_order([{lanes}]), ok(A,B)]). utility(_, ok(_,_), 1).")
    steps = converse(Agent("ann", path), Agent("bob", path)).steps
    assert len(set(steps)) == 11 and conforms(path, steps)


def test_held_steps_are_bounded(prolog):
    ann = Agent("ann", prolog("frame(f, [ask(A,B), agree(B,A), tell(B,A,_)])."))
    ann.open("bob")
    answers = [ann.hear(f"tell(bob,ann,{n})") for n in range(33)]
    assert answers == [[]] * 32 + [["stop(ann,bob)"]]


def test_a_step_is_not_held_past_one_of_the_agents_own(prolog):
    ann = Agent("ann", prolog("frame(f, [ask(A,B), quote(B,A), order(A,B), ship(B,A)])."))
    ann.open("bob")
    assert ann.hear("ship(bob,ann)") == ["stop(ann,bob)"]


FEED = """
frame(start, [go(A,B), then(on(A,B))]).
frame(news, on(A,B), [inform(B,A), then(on(A,B))]).
frame(quit, on(A,B), [cancel(A,B)]).
frame(fail, on(A,B), [failure(B,A)]).
utility(ann, inform(_,_), 2). utility(ann, cancel(_,_), 50).
"""


@pytest.mark.parametrize(("crossing", "reward"), [("inform", 52), ("failure", 50)])
def test_a_step_that_crosses_the_last_one_counts_and_gets_no_stop(prolog, crossing, reward):
    path = prolog(FEED)
    ann = Agent("ann", path, learning=False)
    log = ann.open("bob") + ann.act(wait=False) + [f"{crossing}(bob,ann)"]
    assert (log[1], ann.hear(log[2]), ann.earned()) == ("cancel(ann,bob)", [], reward)
    assert conforms(path, log)


def test_a_log_may_swap_only_what_no_cause_orders(prolog):
    path = prolog("frame(f, [order(B,S), ship(S,C), note(B,S), paid(C,S), thanks(S,B)]).")
    order, ship, note, paid, thanks = [
        "order(b,s)",
        "ship(s,c)",
        "note(b,s)",
        "paid(c,s)",
        "thanks(s,b)",
    ]
    assert conforms(path, [order, note, ship, paid, thanks])
    assert conforms(path, [order, ship, paid, note, thanks])
    assert not conforms(path, [order, note, paid, ship, thanks])
    assert not conforms(path, [order, ship, paid, thanks, note])


def test_an_explanation_passes_over_the_steps_that_the_agent_does_not_see(prolog):
    assert Agent("ann", prolog(BUY)).consider("bob", SALE[:3]).step == SALE[3]


def test_an_explanation_names_the_guard_that_another_encounter_made_fail(prolog):
    ann = Agent("ann", prolog(NET))
    ann.open(["bob", "cy"]), ann.hear("propose(bob,ann,3)"), ann.hear("propose(cy,ann,4)")
    assert "won: not possible: the guard {\\+said(award(ann,_,_))} fails" in str(ann.explain())


def test_a_third_party_may_first_appear_past_a_then(prolog):
    path = prolog("""
        frame(a, [ask(A,B), then(asked(A,B))]).
        frame(b, asked(A,B), [tell(B,A)]).
        frame(c, asked(A,B), [consult(B,C), advise(C,B), then(asked(A,B))]).
    """)
    assert conforms(path, ["ask(a,b)", "consult(b,c)", "advise(c,b)", "tell(b,a)"])


@pytest.mark.parametrize(
    "steps",
    [
        "go(A,B), u(A,B), v(B,cy), w(A,B), x(B,cy)",
        "order(B,S), ship(S,cy), address(B,cy), deliver(cy,B)",
        "order(B,S), ship(S,cy,B), address(B,cy), deliver(cy,B)",
        "order(B,S), ask(S,cy), ok(cy,S), book(S,cy), note(B,S), done(S,B)",
    ],
)
def test_steps_that_no_cause_orders_are_enacted_and_learned_from(prolog, steps):
    path = prolog(f"frame(f, [{steps}]). utility(_, _, 1).")
    ann, bob, cy, eve = (Agent(name, path) for name in ("ann", "bob", "cy", "eve"))
    log = converse(ann, bob, others=[cy]).steps
    assert len(log) == steps.count("(") and "stop" not in [step.performative for step in log]
    assert conforms(path, log) and eve.learn_from({1: log}) == 0
    assert eve.query("frame_case(f, _, _, Count)") == [{"Count": "1"}]


def test_a_step_may_overtake_a_roles_first_one_from_another_sender(prolog):
    cy = Agent("cy", prolog("frame(f, [order(B,S), ship(S,cy), address(B,cy), deliver(cy,B)])."))
    assert [cy.hear("address(ann,cy)"), cy.hear("ship(bob,cy)")] == [[], ["deliver(cy,ann)"]]
    assert cy.finished(peer="ann") and cy.finished(peer="bob")


def test_a_guard_may_not_need_a_value_that_its_role_has_not_seen(prolog):
    path = prolog("frame(f, [bid(A,B,P), tell(B,C), {Q is P + 1}, ok(C,B,Q)]).")
    assert any("C cannot know P" in each.message for each in inffra.check(path))


SHARED = """
frame(sale, [offer(S,B), order(B,S), book(S,cy,B), quote(cy,S,B), gather, confirm(S,cy,B),
             deliver(cy,B)]).
utility(_, deliver(_,_), 3). utility(_, confirm(_,_,_), 1).
"""


def test_the_encounters_of_one_open_share_a_third_party(prolog):
    path = prolog(SHARED)
    ann, bob, cy, dee = (Agent(name, path) for name in ("ann", "bob", "cy", "dee"))
    encounter = converse(ann, [bob, dee], others=[cy])
    assert len(encounter.steps) == 12 and conforms(path, encounter.steps)
    assert encounter.rewards == {"ann": 2, "bob": 3, "cy": 8, "dee": 3}
    assert cy.finished() and ann.earned(peer="cy") == 1


def test_a_shared_party_is_stopped_by_the_last_encounter_and_stops_them_all(prolog):
    ann = Agent("ann", prolog(SHARED))
    for conversation in 1, 2:
        ann.open(["bob", "dee"], conversation=conversation)
        ann.hear("order(bob,ann)", conversation), ann.hear("order(dee,ann)", conversation)
    assert [ann.hear(f"stop({name},ann)", 1) for name in ("bob", "dee")] == [[], ["stop(ann,cy)"]]
    assert ann.hear("stop(cy,ann)", 2) == ["stop(ann,bob)", "stop(ann,dee)"]
