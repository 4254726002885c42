"""One distribution over a peer's replies, and what explanations say of it."""

import json
import math
import random
from statistics import fmean
from types import SimpleNamespace

import pytest
from pytest import approx

from agent.parties import HAGGLE, Agent, chances, customer, earnings, selling
from inffra.errors import InffraError
from inffra.learning.peer_models import Forecast

LOAN = """
frame(repaid,    [lend(A,B), repay(B,A)]).
frame(defaulted, [lend(A,B), default(B,A)]).
frame(partly,    [lend(A,B), part(B,A,_)]).
utility(ann, lend(_,_), -3).
utility(ann, repay(_,_), 5).
utility(ann, part(_,_,X), X).
"""
RATES = {
    "repay(bob,ann)": 0.5,
    "default(bob,ann)": 0.1,
    "part(bob,ann,1)": 0.2,
    "part(bob,ann,2)": 0.05,
    "stop(bob,ann)": 0.15,
}


@pytest.mark.parametrize("model", ["learned", "paper"])
@pytest.mark.parametrize("frames", [LOAN, HAGGLE, selling(5)], ids=["loan", "haggle", "sale"])
def test_the_replies_to_a_move_include_stop_and_sum_to_one(prolog, frames, model):
    moves = Agent("ann", prolog(frames), peer_model=model).consider("bob").moves
    assert moves
    for move in moves:
        assert "stop(bob,ann)" in chances(move)
        assert sum(reply.probability for reply in move.replies) == approx(1)
        assert min(chances(move).values()) >= 0


def test_the_chances_match_the_observed_rates(prolog):
    ann, lot, seen = Agent("ann", prolog(LOAN)), random.Random(0), []
    for _ in range(10):
        replies = [reply for reply, rate in RATES.items() for _ in range(round(20 * rate))]
        lot.shuffle(replies)
        ann.learn_from({n: ["lend(ann,bob)", reply] for n, reply in enumerate(replies)})
        seen.append(chances(ann.consider("bob").moves[0]))
        assert sum(seen[-1].values()) == approx(1)
    means = {reply: fmean(each.get(reply, 0) for each in seen[3:]) for reply in RATES}
    assert means == approx(RATES, abs=0.06)


def test_a_move_is_worth_the_mean_over_its_replies(prolog):
    ann = Agent("ann", prolog(LOAN), gamma=1)
    ann.learn_from({n: ["lend(ann,bob)", reply] for n, reply in enumerate(RATES)})
    (move,) = ann.consider("bob").moves
    worth = {"repay(bob,ann)": 5, "part(bob,ann,1)": 1, "part(bob,ann,2)": 2}
    assert move.value == approx(-3 + sum(chances(move)[step] * worth[step] for step in worth))


def test_an_explanation_lists_the_moves_with_the_chosen_one_first(prolog):
    ann = Agent("ann", prolog(selling(5)))
    (step,) = ann.open("bob")
    seen = json.loads(json.dumps(ann.explain().to_dict()))
    assert seen["step"] == seen["moves"][0]["step"] == step
    assert {move["step"] for move in seen["moves"]} == {f"ask(ann,bob,{n})" for n in range(1, 6)}
    assert {"step", "value", "replies"} <= set(seen["moves"][0])
    assert set(seen["moves"][0]["replies"][0]) == {"step", "probability"}
    assert f"{step}: value" in str(ann.explain())


def test_an_explanation_says_which_attribute_matters(prolog):
    ann = Agent("ann", prolog(selling(1000)))
    assert ann.consider("bob").attributes == []
    earnings(ann, customer("bob", lambda price: int(price) <= 617), 60)
    seen = ann.consider("bob")
    finding = seen.attributes[0]
    assert (finding.reply, finding.rate, finding.rate_otherwise) == ("accept", 1, 0)
    assert 550 < float(finding.condition.removeprefix("up to about ")) <= 617
    assert f"bob replies accept {finding.condition}" in str(seen)
    json.dumps(seen.to_dict())


class Hunch:
    """A user's own peer model, which is sure that a price up to 3 is accepted."""

    def __init__(self):
        self.taught = []

    def predict(self, question, rows):
        prices = (max(row[name] for name in row if name.startswith("my ask")) for row in rows)
        return [Forecast({"accept" if price <= 3 else "reject": 1.0}, 0.0) for price in prices]

    def learn(self, question, attributes, answer):
        self.taught.append((question, attributes["~peer"], answer))


def test_a_users_own_peer_model_is_asked_and_taught(prolog, tmp_path):
    model = Hunch()
    ann = Agent("ann", prolog(selling(5)), peer_model=model)
    assert earnings(ann, customer("bob", bool), 3) == [3] * 3
    assert model.taught == [("reply to my ask", "bob", "accept")] * 3
    assert chances(ann.explain().moves[0])["accept(bob,ann,3)"] == approx(1)
    ann.save(tmp_path / "ann.pl")


@pytest.mark.parametrize(
    "forecast", [Forecast({"accept": math.nan}, 0), Forecast({"accept": 2}, 0), {}, None], ids=str
)
def test_a_peer_model_that_forecasts_nonsense_is_told_so(prolog, forecast):
    model = SimpleNamespace(predict=lambda _, rows: [forecast] * len(rows), learn=print)
    ann = Agent("ann", prolog(selling(5)), peer_model=model)
    with pytest.raises(InffraError, match="must answer 'reply to my ask' with 5 of Forecast"):
        ann.open("bob")
