"""The default models: of what a peer will answer, and of what a situation will bring."""

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from inffra.learning.constants import Constants
from inffra.learning.examples import LAST_REPLY, MEETING, PEER, Attributes, Example
from inffra.learning.filters import Floats
from inffra.learning.gaussian_process import GaussianProcess
from inffra.learning.linear import LinearModel
from inffra.learning.peer_models import Forecast
from inffra.learning.posterior import Estimate
from inffra.learning.relevance import Relevance
from inffra.learning.stacking import Regression

_VARIANCE = 0.5
"""That of a fair choice between two answers, summed over both."""


class Model:
    """A regression for each question. `stakes` gives the size of a peer's utilities."""

    categorical: ClassVar[bool]

    def __init__(
        self, constants: Constants, stakes: Callable[[Attributes], float], cap: float = math.inf
    ) -> None:
        self.regressions: dict[str, Regression] = {}
        self.journal: deque[tuple[Any, ...]] = deque(maxlen=0)
        """It is told of each lesson and amendment, from which a store can repeat them."""
        self._constants, self._stakes, self._cap = constants, stakes, cap

    def regression(self, question: str) -> Regression:
        if question not in self.regressions:
            process = GaussianProcess(
                Relevance(self._constants, self._answered(question)), self._cap
            )
            self.regressions[question] = Regression(process, LinearModel(self.categorical))
        return self.regressions[question]

    def take(self, question: str, example: Example, variance: float, both: bool = True) -> None:
        self.journal.append(("lesson", self, question, example, variance, both))
        self.regression(question).learn(example, variance, both)

    def correct(self, question: str, row: Attributes, change: float, stakes: float) -> None:
        self.journal.append(("amendment", self, question, row, change, stakes))
        self.regression(question).process.amend(row, "amount", change, stakes)

    def forget(self, peer: str) -> None:
        for regression in self.regressions.values():
            regression.forget(peer)

    def relies_on(self, prefix: tuple[str, ...]) -> bool:
        """Whether the evidence gives weight to any attribute whose name has a `prefix`."""
        return any(
            name.startswith(prefix) and not _is_echo(name, each)
            for each in self.regressions.values()
            for name in each.strong
        )

    def examples(self, question: str, peer: str) -> list[Example]:
        regression = self.regressions.get(question)
        return regression.process.by_peer.get(peer, []) if regression else []

    def _answered(self, question: str) -> str:
        return ""

    def _estimate(self, question: str, rows: Sequence[Attributes], variance: float) -> Estimate:
        if regression := self.regressions.get(question):
            return regression.predict(rows, self._stakes(rows[0]), variance)
        return Estimate.unknown(len(rows))


def _is_echo(name: str, regression: Regression) -> bool:
    """A value such as a bid resembles the peer's last one, whatever the agent did in between."""
    return name.startswith(LAST_REPLY) and (name[-1] == "#" or regression.linear.is_overrun)


class Answers(Model):
    """The default peer model: regression on which answer was given."""

    categorical = True

    def predict(self, question: str, rows: Sequence[Attributes], /) -> list[Forecast]:
        answers, chances, deviations = self._estimate(question, rows, _VARIANCE)
        return [
            Forecast(dict(zip(answers, each, strict=True)), deviation)
            for each, deviation in zip(chances.tolist(), deviations.tolist(), strict=True)
        ]

    def has_many(self, question: str) -> bool:
        """Whether it has had more than a few different answers."""
        return question in self.regressions and self.regressions[question].linear.is_overrun

    def learn(self, question: str, attributes: Attributes, answer: str, /) -> None:
        self.teach(question, attributes, {answer: 1.0}, 1.0)

    def teach(
        self, question: str, attributes: Attributes, shares: Mapping[str, float], count: float
    ) -> None:
        """The peer has answered `count` times, and each answer has had its share."""
        scatter = count * max(0.0, 1 - sum(share * share for share in shares.values()))
        example = Example(attributes, shares, self._stakes(attributes), float(count), scatter)
        self.take(question, example, _VARIANCE)

    def _answered(self, question: str) -> str:
        """Each question ends with the slot of the step that the peer answers."""
        return f"{question.partition('reply to ')[2]}:"


class Amounts(Model):
    """Regression on an amount of reward. `span` is how widely it might range, at least."""

    categorical = False

    def predict(
        self, question: str, rows: Sequence[Attributes], span: float, initial: float = 0.0
    ) -> tuple[Floats, Floats]:
        """The mean for each row, and what optimism would add."""
        span = self._span(question, rows[0], span)
        targets, means, deviations = self._estimate(question, rows, span**2 / 4)
        meetings = float(rows[0][MEETING])
        bonuses = np.array([self._constants.bonus(each, meetings) for each in deviations.tolist()])
        return means[:, 0] if targets else np.full(len(rows), initial), span * bonuses

    def learn(
        self,
        question: str,
        attributes: Attributes,
        amount: float,
        span: float,
        count: float = 1,
        linear: bool = True,
    ) -> None:
        span = self._span(question, attributes, span, amount)
        targets = {"amount": float(amount)}
        example = Example(attributes, targets, self._stakes(attributes), float(count))
        self.take(question, example, span**2 / 4, linear)

    def amend(self, question: str, attributes: Attributes, change: float) -> None:
        """The amount that was learned for `attributes` was really greater by `change`."""
        self.correct(question, attributes, change, self._stakes(attributes))

    def _span(self, question: str, row: Attributes, least: float, *amounts: float) -> float:
        known = [
            each.targets.get("amount", 0.0) for each in self.examples(question, str(row[PEER]))
        ]
        known += amounts
        size = max(len(known), 1)
        deviation = math.dist(known, [sum(known) / size] * len(known)) / size**0.5
        return max(least, 3 * deviation, 1e-100)
