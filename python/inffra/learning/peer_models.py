"""Models of what a peer will answer, and of what a situation will bring."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from inffra.learning.constants import Constants
from inffra.learning.examples import MEETING, PEER, Attributes, Example
from inffra.learning.filters import Floats
from inffra.learning.gaussian_process import GaussianProcess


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

    def __init__(self, constants: Constants, stakes: Callable[[Attributes], float], cap: float = math.inf) -> None:
        self.processes: dict[str, GaussianProcess] = defaultdict(lambda: GaussianProcess(constants, cap))
        self._unknown = GaussianProcess(constants)
        self._stakes = stakes
        self._bonus = constants.bonus

    def forget(self, peer: str) -> None:
        for process in self.processes.values():
            process.by_peer.pop(peer, None)

    def relies_on(self, prefix: str) -> bool:
        """Whether the evidence gives weight to any attribute whose name starts with `prefix`."""
        return any(name.startswith(prefix) for each in self.processes.values() for name in each.strong)

    def relevant(self, question: str, examples: Sequence[Example]) -> list[str]:
        """The attributes that have some weight, by evidence or by assumption."""
        assumed = [name for name in examples[-1].attributes if name[0] != "~"]
        return list(dict.fromkeys([*assumed, *self.processes[question].strong]))

    def examples(self, question: str, peer: str) -> list[Example]:
        examples = self.processes.get(question, self._unknown).by_peer.get(peer)
        return examples.items if examples else []


class Answers(Model):
    """The default peer model: regression on which answer was given."""

    def predict(self, question: str, rows: Sequence[Attributes], /) -> list[Forecast]:
        posterior = self.processes.get(question, self._unknown).predict(rows, self._stakes(rows[0]))
        answers, targets = posterior.names, posterior.targets
        chances = np.maximum(posterior.shares @ targets, 0.0).tolist()
        return [
            Forecast(dict(zip(answers, each, strict=True)), deviation)
            for each, deviation in zip(chances, posterior.deviations.tolist(), strict=True)
        ]

    def learn(self, question: str, attributes: Attributes, answer: str, /) -> None:
        self.teach(question, attributes, {answer: 1.0}, 1.0)

    def teach(
        self, question: str, attributes: Attributes, shares: Mapping[str, float], count: float
    ) -> None:
        """The peer has answered `count` times, and each answer has had its share."""
        scatter = count * max(0.0, 1 - sum(share * share for share in shares.values()))
        example = Example(attributes, shares, self._stakes(attributes), float(count), scatter)
        self.processes[question].learn(example, 0.5)


class Amounts(Model):
    """Regression on an amount of reward. `span` is how widely it might range, at least."""

    def predict(
        self, question: str, rows: Sequence[Attributes], span: float
    ) -> tuple[Floats, Floats]:
        """The mean for each row, and what optimism would add."""
        posterior = self.processes.get(question, self._unknown).predict(rows, self._stakes(rows[0]))
        meetings = float(rows[0][MEETING])
        bonuses = np.array([self._bonus(each, meetings) for each in posterior.deviations.tolist()])
        if not posterior.examples:
            return np.zeros(len(rows)), span * bonuses
        amounts = posterior.targets.sum(axis=1)
        mean = amounts.mean()
        span = max(span, 3 * amounts.std())
        return mean + posterior.shares @ (amounts - mean), span * bonuses

    def learn(self, question: str, attributes: Attributes, amount: float, span: float, count: float = 1) -> None:
        process = self.processes[question]
        known = [each.targets.get("amount", 0.0) for each in self.examples(question, str(attributes[PEER]))]
        span = max(span, 3 * float(np.std([amount, *known]))) or 1.0
        process.learn(Example(attributes, {"amount": float(amount)}, self._stakes(attributes), float(count)), span**2 / 4)

    def amend(self, question: str, attributes: Attributes, change: float) -> None:
        """The amount that was learned for `attributes` was really greater by `change`."""
        self.processes[question].amend(attributes, "amount", change)
