"""Models of what a peer will answer, and of what a situation will bring."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from inffra.learning.constants import Constants
from inffra.learning.examples import MEETING, PEER, Attributes, Example
from inffra.learning.filters import Floats
from inffra.learning.gaussian_process import GaussianProcess, Posterior

_VARIANCE = 0.5
"""That of a fair choice between two answers, summed over both."""


class Forecast(NamedTuple):
    """What a peer will answer to one row of attributes."""

    chances: Mapping[str, float]
    """Of the answers seen so far. What they lack of 1 is shared among the possible answers."""
    deviation: float
    """How unsure those chances are, as a standard deviation."""


@runtime_checkable
class PeerModel(Protocol):
    """Whatever predicts a peer. An object with these two methods can be an agent's `peer_model`.

    A question is text, such as "reply to my offer". Its answer is a performative or "stop", or for
    a question about values, the text of the values that the peer chose.
    """

    def predict(self, question: str, rows: Sequence[Attributes], /) -> Sequence[Forecast]:
        """A forecast for each row. All the rows are about one peer."""

    def learn(self, question: str, attributes: Attributes, answer: str, /) -> None:
        """The peer has given `answer`."""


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
        return own.items if process and (own := process.by_peer.get(peer)) else []

    def _answered(self, question: str) -> str:
        return ""

    def _posterior(self, question: str, rows: Sequence[Attributes], scale: float) -> Posterior:
        process = self.processes.get(question) or GaussianProcess(self._constants)
        return process.predict(rows, self._stakes(rows[0]), scale)


class Answers(Model):
    """The default peer model: regression on which answer was given."""

    def predict(self, question: str, rows: Sequence[Attributes], /) -> list[Forecast]:
        answers, targets, shares, deviations = self._posterior(question, rows, _VARIANCE)
        chances = np.maximum(np.einsum("ij,jk->ik", shares, targets), 0.0).tolist()
        return [
            Forecast(dict(zip(answers, each, strict=True)), deviation)
            for each, deviation in zip(chances, deviations.tolist(), strict=True)
        ]

    def learn(self, question: str, attributes: Attributes, answer: str, /) -> None:
        self.teach(question, attributes, {answer: 1.0}, 1.0)

    def teach(
        self, question: str, attributes: Attributes, shares: Mapping[str, float], count: float
    ) -> None:
        """The peer has answered `count` times, and each answer has had its share."""
        scatter = count * max(0.0, 1 - sum(share * share for share in shares.values()))
        example = Example(attributes, shares, self._stakes(attributes), float(count), scatter)
        self.process(question).learn(example, _VARIANCE)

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
        _, targets, shares, deviations = self._posterior(question, rows, span**2 / 4)
        meetings = float(rows[0][MEETING])
        bonuses = np.array([self._constants.bonus(each, meetings) for each in deviations.tolist()])
        if not len(targets):
            return np.full(len(rows), initial), span * bonuses
        amounts = targets.sum(axis=1)
        mean = amounts.mean()
        return mean + shares @ (amounts - mean), span * bonuses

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
