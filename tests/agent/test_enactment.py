"""Expected utility, against the worked example and small sums."""

import pytest
from pytest import approx

from agent.parties import ERRAND, HAGGLE, Agent, frame, utilities
from inffra import InffraError

PAPER = {"peer_model": "paper", "gamma": 0.9}


def test_bobs_side_of_the_worked_example(favours):
    seen = Agent("bob", favours, **PAPER).consider("ann", ["request(ann,bob,give(bike,ann))"])
    expected = {"give(bike,bob)": -0.243, "give(book,bob)": 1.944, "give(lamp,bob)": 1.215}
    assert utilities(seen, "swap") == approx(expected, abs=5e-7)


def test_anns_side_of_the_worked_example(favours):
    seen = Agent("ann", favours, **PAPER).consider("bob")
    expected = {"give(bike,ann)": 3.019565, "give(tent,ann)": 1.460473}
    assert utilities(seen, "swap") == approx(expected, abs=5e-7)


def test_what_ann_predicts_is_equation_3(favours):
    best = frame(Agent("ann", favours, **PAPER).consider("bob"), "swap").choices[0]
    chances = [each.probability for each in best.predictions]
    assert chances == approx([0.351310, 0.329738, 0.318952], abs=5e-7)


def test_a_python_callable_gives_the_same_as_prolog(favours):
    worth = {"bike": 8, "tent": 5, "book": 1, "lamp": 4}

    def value(step):
        if step.performative != "do":
            return 0
        return worth[step.content.args[0]] * (-1 if step.sender == "ann" else 1)

    ann = Agent("ann", favours, utility=lambda batch: [list(map(value, s)) for s in batch], **PAPER)
    expected = {"give(bike,ann)": 3.019565, "give(tent,ann)": 1.460473}
    assert utilities(ann.consider("bob"), "swap") == approx(expected, abs=5e-7)


@pytest.mark.parametrize(
    "utility",
    [lambda batch: [1.0], lambda batch: None, lambda batch: [[float("nan")] * len(batch[0])]],
    ids=["shape", "none", "nan"],
)
def test_a_callable_that_returns_nonsense_is_named(prolog, utility):
    with pytest.raises(InffraError, match="utility"):
        Agent("ann", prolog(ERRAND, "job(mow)."), utility=utility).open("bob")


def test_a_utility_that_is_no_number_is_named(prolog):
    with pytest.raises(InffraError, match="utility/3 gives lots"):
        Agent("ann", prolog(ERRAND, "job(mow). utility(_, do(_,_), lots).")).open("bob")


def test_guards_take_no_time_and_all_utilities_of_a_step_add_up(prolog):
    path = prolog("""
        frame(f, [{true}, a(A,B), {true}, private(true), b(B,A)]).
        utility(ann, b(_,_), 3). utility(ann, b(_,_), 3). utility(bob, b(_,_), 100).
    """)
    assert utilities(Agent("ann", path, **PAPER).consider("bob"), "f") == approx({"": 0.9 * 6})


def test_an_open_variable_ranges_over_its_stored_values(prolog):
    path = prolog("""
        frame(quote, [ask(A,B), price(B,A,_)]).
        utility(ann, price(_,_,P), P).
    """)
    ann = Agent("ann", path, peer_model="paper", gamma=1)
    untried = frame(ann.consider("bob"), "quote")
    assert (untried.desirable, untried.choices[0].expected_utility) == (True, 0)
    ann.learn_from({f"c{n}": ["ask(ann,bob)", f"price(bob,ann,{p})"] for n, p in enumerate("228")})
    # A case with another price still scores (1 + 2/3) / 2.
    two, eight = 2 + 5 / 6, 2 * 5 / 6 + 1
    assert utilities(ann.consider("bob"), "quote") == approx(
        {"": (2 * two + 8 * eight) / (two + eight)}
    )


def test_an_offer_is_worth_what_would_follow_its_then(prolog):
    offers = utilities(Agent("ann", prolog(HAGGLE)).consider("bob"), "open")
    assert 0 < offers["1"] < offers["5"] < offers["9"] <= 9


def test_past_a_then_the_agent_counts_on_its_own_best_sequel(prolog):
    path = prolog("""
        frame(order,             [{member(X, [1,2])}, order(A,B,X), then(got(A,B,X))]).
        frame(keep, got(A,B,X), [keep(A,B,X)]).
        frame(sell, got(A,B,X), [{member(Y, [3,4])}, sell(A,B,X-Y)]).
        utility(ann, keep(_,_,X), Gain) :- Gain is 3 * X.
        utility(ann, sell(_,_,_-Y), Y).
    """)
    seen = Agent("ann", path, gamma=0.5).consider("bob")
    assert utilities(seen, "order") == approx({"1": 0.5 * 4, "2": 0.5 * 6})


def test_the_learned_model_sums_over_the_places_where_the_encounter_can_end(prolog):
    path = prolog("""
        frame(buy, [pay(A,B), deliver(B,A), tip(A,B)]).
        utility(ann, pay(_,_), -3). utility(ann, deliver(_,_), 10). utility(ann, tip(_,_), -1).
    """)
    ann = Agent("ann", path, gamma=0.9)
    ann.learn_from({"cheated": ["pay(ann,bob)", "stop(bob,ann)"]})
    choice = frame(ann.consider("bob"), "buy").choices[0]
    chance = choice.predictions[0].probability
    assert 0 < chance < 1 / 3  # So there is no net gain to discount.
    assert choice.expected_utility == approx(-3 + chance * (10 - 1))
