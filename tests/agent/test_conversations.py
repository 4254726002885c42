"""Protocols that the language must be enough for, each as a conversation."""

import pytest

from agent.parties import ERRAND, HAGGLE, Agent, Scripted, frame, values
from inffra import converse

CONTRACT_NET = """
frame(award,   [{task(T)}, cfp(A,B,T), private(quote(T,P)), propose(B,A,P),
                private(budget(T,P)), 'accept-proposal'(A,B,P), do(B,deliver(T,P))]).
frame(decline, [cfp(A,B,T), private(quote(T,P)), propose(B,A,P), 'reject-proposal'(A,B,P)]).
frame(refuse,  [cfp(A,B,T), private(\\+ quote(T,_)), refuse(B,A,T)]).
action(_, deliver(T,_), [], [+done(T)]).
:- dynamic done/1.
task(paint).
"""
MANAGER = """
budget(paint, P) :- P =< 8.
utility(ann, do(_,deliver(_,P)), Gain) :- Gain is 10 - P.
"""
BIDDER = """
:- dynamic cost/2.
quote(T, P) :- cost(T, C), P is C + 1.
utility(Me, do(Me,deliver(T,P)), Gain) :- cost(T, C), Gain is P - C.
"""
SUBSCRIBE = """
frame(subscribe,         [subscribe(A,B), agree(B,A), then(on(A,B))]).
frame(notify,   on(A,B), [private(news(N)), inform(B,A,N), do(B,sent(N)), then(on(A,B))]).
frame(cancel,   on(A,B), [private(bored), cancel(A,B)]).
frame(close,    on(A,B), [private(closing), failure(B,A)]).
action(_, sent(N), [], [-news(N)]).
:- dynamic news/1, bored/0, closing/0.
utility(_, inform(_,_,_), 1).
utility(_, agree(_,_), 1).
"""


def test_ann_and_bob_trade_and_both_know_it(favours):
    ann, bob = (Agent(name, favours, choice="greedy") for name in ("ann", "bob"))
    encounter = converse(ann, bob, goal="give(bike,ann)")
    assert encounter.steps == [
        "request(ann,bob,give(bike,ann))",
        "prop_also(bob,ann,give(book,bob))",
        "accept(ann,bob,give(book,bob))",
        "do(bob,give(bike,ann))",
        "do(ann,give(book,bob))",
    ]
    assert encounter.rewards == {"ann": 7, "bob": 3}
    for agent in ann, bob:
        assert agent.finished()
        assert values(agent, "has(ann,X)") == ["lamp", "bike"]
        assert values(agent, "frame_counts(swap,X)") == ["[10,10,10,10,10]"]
        assert values(agent, "frame_counts(refuse,X)") == ["[10,0]"]


def test_a_frame_that_cannot_be_made_ground_needs_a_goal(prolog):
    ann = Agent("ann", prolog("frame(f, [ask(A,B,X), ok(B,A,X)]). utility(_, ok(_,_,_), 1)."))
    assert ann.open("bob") == []
    assert "X" in ann.explain().impossible["f"]
    assert ann.open("bob", goal="lunch") == ["ask(ann,bob,lunch)"]


def test_not_opening_beats_a_loss(prolog):
    ann = Agent("ann", prolog(ERRAND, "job(mow). utility(ann, do(_,_), -1)."))
    assert [ann.open("bob") for _ in range(20)] == [[]] * 20
    assert ann.finished()


def test_several_steps_in_a_row_come_together(prolog):
    bob = Agent("bob", prolog(ERRAND, "job(mow). utility(bob, do(_,_), 1)."))
    assert bob.hear("ask(ann,bob,mow)") == ["agree(bob,ann,mow)", "do(bob,work(mow))"]
    assert bob.finished()


@pytest.mark.parametrize("model", ["learned", "paper"])
def test_a_refusal_is_sent_though_it_only_costs(prolog, model):
    path = prolog(ERRAND, "job(mow). utility(bob, do(_,_), -1).")
    bob = Agent("bob", path, message_cost=0.1, peer_model=model)
    for _ in range(10):
        assert bob.hear("ask(ann,bob,mow)") == ["refuse(bob,ann,mow)"]


@pytest.mark.parametrize(
    "costs, ending",
    [
        (["cost(paint,4)"], ["propose(bob,ann,5)", "'accept-proposal'(ann,bob,5)"]),
        (["cost(paint,8)"], ["propose(bob,ann,9)", "'reject-proposal'(ann,bob,9)"]),
        ([], ["refuse(bob,ann,paint)"]),
    ],
    ids=["cheap", "dear", "unable"],
)
def test_contract_net_with_private_costs(prolog, costs, ending):
    shared = prolog(CONTRACT_NET)
    ann, bob = Agent("ann", shared, prolog(MANAGER)), Agent("bob", shared, prolog(BIDDER))
    bob.tell(*costs)
    steps = converse(ann, bob).steps
    assert steps[:3] == ["cfp(ann,bob,paint)", *ending]
    assert values(ann, "done(X)") == ["paint"] * ("accept" in ending[-1])


@pytest.mark.parametrize("model", ["learned", "paper"])
def test_a_query_whose_answer_the_asker_cannot_enumerate(prolog, model):
    shared = prolog("""
        frame(query, [query(A,B,capital(C)), private(capital(C,T)), inform(B,A,T),
                      do(A,note(C,T))]).
        action(_, note(C,T), [], [+noted(C,T)]).
        :- dynamic noted/2.
        utility(Me, do(Me,note(_,_)), 1).
    """)
    ann = Agent("ann", shared, peer_model=model, message_cost=0.1)
    bob = Agent("bob", shared, prolog("capital(peru, lima). utility(bob, inform(_,_,_), 1)."))
    assert converse(ann, bob, goal="capital(peru)").steps == [
        "query(ann,bob,capital(peru))",
        "inform(bob,ann,lima)",
        "do(ann,note(peru,lima))",
    ]
    assert values(ann, "noted(peru,X)") == ["lima"]


@pytest.mark.parametrize("bid", ["11", "cheap", "f(1)"])
def test_a_heard_step_whose_guard_fails_or_raises_does_not_fit(prolog, bid):
    path = prolog("frame(f, [{P < 10}, bid(A,B,P), ok(B,A)]).")
    assert Agent("bob", path).hear("bid(ann,bob,9)") == ["ok(bob,ann)"]
    assert Agent("bob", path).hear(f"bid(ann,bob,{bid})") == ["stop(bob,ann)"]


def test_chained_frames_haggle_until_an_offer_is_good(prolog):
    bob = Agent("bob", prolog(HAGGLE), choice="greedy")
    assert bob.hear("offer(ann,bob,9)") == ["offer(bob,ann,1)"]
    assert bob.hear("offer(ann,bob,1)") == ["stop(bob,ann)"]  # The guard wants another split.
    assert bob.hear("offer(ann,bob,1)") == ["accept(bob,ann,1)"]
    assert bob.hear("do(ann,divide(1))") == []
    assert (bob.finished(), bob.earned()) == (True, 9)


def test_looking_past_a_then_finds_the_offer_that_will_be_taken(prolog):
    def takes_up_to_six(step):
        if step.performative != "offer":
            return []
        return [f"accept(bob,ann,{step.content})" if int(step.content) <= 6 else "stop(bob,ann)"]

    ann, bob = Agent("ann", prolog(HAGGLE)), Scripted("bob", takes_up_to_six)
    rewards = [converse(ann, bob).rewards["ann"] for _ in range(200)]
    assert rewards[-50:].count(6) >= 40


@pytest.fixture
def subscribed(prolog):
    path = prolog(SUBSCRIBE)
    ann, bob = Agent("ann", path), Agent("bob", path)
    assert ann.open("bob") == ["subscribe(ann,bob)"]
    assert bob.hear("subscribe(ann,bob)") == ["agree(bob,ann)"]
    assert ann.hear("agree(bob,ann)") == []
    return ann, bob


def test_a_subscription_goes_on_as_news_comes(subscribed):
    ann, bob = subscribed
    for number in range(30):
        assert bob.act() == ann.act() == []
        bob.tell(f"news({number})")
        steps = bob.act()
        assert steps == [f"inform(bob,ann,{number})", f"do(bob,sent({number}))"]
        assert [ann.hear(step) for step in steps] == [[], []]
    assert not (ann.finished() or bob.finished())


@pytest.mark.parametrize(
    "side, fact, last", [(0, "bored", "cancel(ann,bob)"), (1, "closing", "failure(bob,ann)")]
)
def test_either_side_may_end_a_subscription(subscribed, side, fact, last):
    leaver, other = subscribed[side], subscribed[1 - side]
    leaver.tell(fact)
    assert leaver.act(wait=False) == [last]
    assert other.hear(last) == []
    assert leaver.finished() and other.finished()


def test_converse_runs_a_subscription_until_the_news_is_out(prolog):
    path = prolog(SUBSCRIBE)
    ann, bob = Agent("ann", path), Agent("bob", path, choice="greedy")
    bob.tell("news(rain)", "news(sun)", "closing")
    steps = converse(ann, bob).steps
    assert sorted(step.content for step in steps if step.performative == "inform") == [
        "rain",
        "sun",
    ]
    assert steps[-1] == "failure(bob,ann)"
    assert ann.finished() and bob.finished()


def test_stop_costs_as_much_as_any_message(prolog):
    bob = Agent("bob", prolog(ERRAND, "job(mow)."), message_cost=0.5)
    assert (bob.hear("sing(ann,bob)"), bob.earned()) == (["stop(bob,ann)"], -0.5)


def test_silence_ends_an_encounter_where_a_longer_frame_still_matches(prolog):
    path = prolog("""
        frame(short, [ask(A,B), yes(B,A)]).
        frame(long,  [ask(A,B), yes(B,A), thanks(A,B)]).
    """)
    bob = Agent("bob", path)
    assert bob.hear("ask(ann,bob)") == ["yes(bob,ann)"]
    assert not bob.finished()
    assert bob.silence() == []
    assert values(bob, "frame_case(X,_,_,_)") == ["short"]
    bob.hear("ask(ann,bob)")
    assert bob.hear("ask(ann,bob)") == ["yes(bob,ann)"]  # So does the start of another.
    assert bob.hear("thanks(ann,bob)") == []
    assert bob.finished()


def test_stop_ends_any_encounter_and_changes_no_fact(favours):
    bob = Agent("bob", favours, choice="greedy")
    before = bob.query("has(X,Y)")
    bob.hear("request(ann,bob,give(bike,ann))")
    assert bob.hear("stop(ann,bob)") == []
    assert bob.finished()
    assert bob.query("has(X,Y)") == before
    assert values(bob, "frame_counts(swap,X)") == ["[10,10,9,9,9]"]
    assert bob.hear("stop(ann,bob)") == []


def test_an_explanation_accounts_for_every_frame(favours):
    bob = Agent("bob", favours)
    bob.hear("request(ann,bob,give(kite,ann))")
    seen = bob.explain()
    assert [each.frame for each in seen.frames] == ["counter", "refuse"]
    assert (seen.chosen, frame(seen, "refuse").probability) == ("refuse", 1)
    assert not frame(seen, "counter").desirable
    assert set(seen.impossible) == {"comply", "swap"}
    assert "has(bob,kite)" in seen.impossible["comply"]
    assert all(name in str(seen) for name in [seen.step, *seen.impossible])


def test_a_frame_of_actions_alone_still_has_two_parties(prolog):
    frames = prolog("frame(greet, [do(A,wave), do(B,bow)]). action(_, _, [], []).")
    encounter = converse(Agent("ann", frames), Agent("bob", frames))
    assert encounter.steps == ["do(ann,wave)", "do(bob,bow)"]


def test_a_guard_on_a_then_sees_the_effects_of_the_last_action(prolog):
    frames = prolog("""
        :- dynamic n/1.
        n(0).
        frame(count,           [go(A,B), do(B,add), {n(N)}, then(at(A,B,N))]).
        frame(tell, at(A,B,N), [total(B,A,N)]).
        action(_, add, [n(Old), New is Old + 1], [-n(Old), +n(New)]).
    """)
    assert converse(Agent("ann", frames), Agent("bob", frames)).steps[-1] == "total(bob,ann,1)"


def test_stop_ends_an_encounter_whatever_the_peer_replies(favours):
    parrot = Scripted("bob", lambda step: "hello(bob,ann)")
    encounter = converse(Agent("ann", favours), parrot)
    assert encounter.steps[1:] == ["hello(bob,ann)", "stop(ann,bob)"]
