"""The default models: of what a peer will answer, and of what a situation will bring."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from inffra.learning.constants import Constants
from inffra.learning.examples import MEETING, PEER, Attributes, Example
from inffra.learning.filters import Floats
from inffra.learning.gaussian_process import GaussianProcess
from inffra.learning.peer_models import Forecast
from inffra.learning.posterior import Estimate
from inffra.learning.stacking import Stacking

_VARIANCE = 0.5
"""That of a fair choice between two answers, summed over both."""


class Model:
    """A Gaussian process for each question. `stakes` gives the size of a peer's utilities."""

    def __init__(
        self, constants: Constants, stakes: Callable[[Attributes], float], cap: float = math.inf
    ) -> None:
        self.processes: dict[str, GaussianProcess] = {}
        self._constants, self._stakes, self._cap = constants, stakes, cap

    def process(self, question: str) -> GaussianProcess:
        if question not in self.processes:
            answered = self._answered(question)
            self.processes[question] = GaussianProcess(self._constants, answered, self._cap)
        return self.processes[question]

    def forget(self, peer: str) -> None:
        for process in self.processes.values():
            process.by_peer.pop(peer, None)

    def relies_on(self, prefix: str) -> bool:
        """Whether the evidence gives weight to any attribute whose name starts with `prefix`."""
        strong = (name for process in self.processes.values() for name in process.strong)
        return any(name.startswith(prefix) for name in strong)

    def examples(self, question: str, peer: str) -> list[Example]:
        process = self.processes.get(question)
        return process.by_peer.get(peer, []) if process else []

    def _answered(self, question: str) -> str:
        return ""

    def _estimate(
        self, question: str, rows: Sequence[Attributes], variance: float, centred: bool
    ) -> Estimate:
        process = self.processes.get(question) or GaussianProcess(self._constants)
        return process.predict(rows, self._stakes(rows[0]), variance, centred)


class Answers(Model):
    """The default peer model: regression on which answer was given."""

    def __init__(self, constants: Constants, stakes: Callable[[Attributes], float]) -> None:
        super().__init__(constants, stakes)
        self.stackings: dict[str, Stacking] = defaultdict(Stacking)

    def predict(self, question: str, rows: Sequence[Attributes], /) -> list[Forecast]:
        estimate = self._estimate(question, rows, _VARIANCE, False)
        if question in self.stackings:
            estimate = self.stackings[question].blend(estimate, rows, self.process(question).scales)
        answers, chances, deviations = estimate
        return [
            Forecast(dict(zip(answers, each, strict=True)), deviation)
            for each, deviation in zip(chances.tolist(), deviations.tolist(), strict=True)
        ]

    def learn(self, question: str, attributes: Attributes, answer: str, /) -> None:
        self.teach(question, attributes, {answer: 1.0}, 1.0)

    def teach(
        self, question: str, attributes: Attributes, shares: Mapping[str, float], count: float
    ) -> None:
        """The peer has answered `count` times, and each answer has had its share."""
        stacking, process = self.stackings[question], self.process(question)
        if stacking.regression.has_choice:
            estimate = self._estimate(question, [attributes], _VARIANCE, False)
            stacking.score(estimate, attributes, process.scales, shares)
        scatter = count * max(0.0, 1 - sum(share * share for share in shares.values()))
        example = Example(attributes, shares, self._stakes(attributes), float(count), scatter)
        process.learn(example, _VARIANCE)
        stacking.regression.learn(attributes, process.scales, shares)

    def forget(self, peer: str) -> None:
        super().forget(peer)
        for stacking in self.stackings.values():
            stacking.regression.weights.pop(peer, None)

    def _answered(self, question: str) -> str:
        """Each question ends with the slot of the step that the peer answers."""
        return f"{question.partition('reply to ')[2]}:"


class Amounts(Model):
    """Regression on an amount of reward. `span` is how widely it might range, at least."""

    def predict(
        self, question: str, rows: Sequence[Attributes], span: float, initial: float = 0.0
    ) -> tuple[Floats, Floats]:
        """The mean for each row, and what optimism would add."""
        span = self._span(question, rows[0], span)
        targets, means, deviations = self._estimate(question, rows, span**2 / 4, True)
        meetings = float(rows[0][MEETING])
        bonuses = np.array([self._constants.bonus(each, meetings) for each in deviations.tolist()])
        return means[:, 0] if targets else np.full(len(rows), initial), span * bonuses

    def learn(
        self, question: str, attributes: Attributes, amount: float, span: float, count: float = 1
    ) -> None:
        span = self._span(question, attributes, span, amount)
        targets = {"amount": float(amount)}
        example = Example(attributes, targets, self._stakes(attributes), float(count))
        self.process(question).learn(example, span**2 / 4)

    def amend(self, question: str, attributes: Attributes, change: float) -> None:
        """The amount that was learned for `attributes` was really greater by `change`."""
        self.process(question).amend(attributes, "amount", change)

    def _span(self, question: str, row: Attributes, least: float, *amounts: float) -> float:
        known = [sum(each.targets.values()) for each in self.examples(question, str(row[PEER]))]
        return max(least, 3 * float(np.std([*amounts, *known] or [0])), 1e-100)
