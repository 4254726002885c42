"""How often a peer gives each answer, whatever the attributes: a rate that may jump at any meeting.

Each answer's rate has a posterior on a grid. A jump draws the rate anew, from the uniform prior.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from inffra.learning.constants import CHANCE_OF_A_JUMP
from inffra.learning.examples import MEETING, Example
from inffra.learning.filters import Floats

_RATES = (np.arange(16) + 0.5) / 16
_LOGS = np.log([_RATES, 1 - _RATES])


@dataclass
class Rates:
    """Those of one peer. They follow from its examples, and are kept only to save time."""

    answers: list[str]
    _examples: list[Example] = field(default_factory=list)
    _posterior: Floats = field(default_factory=lambda: np.zeros(0))
    _meeting: float = 0.0

    def predict(self, examples: list[Example], meeting: float) -> tuple[Floats, float]:
        """Each answer's chance, and the standard deviation of what one more answer would change."""
        if not self._examples or examples[: len(self._examples)] != self._examples:
            self._examples, self._meeting = [], 0.0
            self._posterior = np.full((len(self.answers), len(_RATES)), 1 / len(_RATES))
        self._take(examples[len(self._examples) :])
        posterior = self._at(meeting)
        means = posterior @ _RATES
        variances = posterior @ np.square(_RATES) - np.square(means)
        return means / means.sum(), float((variances / np.sqrt(means * (1 - means))).max())

    def _take(self, examples: Sequence[Example]) -> None:
        for example in examples:
            meeting = float(example.attributes[MEETING])
            shares = np.array([example.targets.get(answer, 0.0) for answer in self.answers])
            logs = example.count * np.array([shares, 1 - shares]).T @ _LOGS
            logs += np.log(self._at(meeting) + 1e-300)
            posterior = np.exp(logs - logs.max(axis=1, keepdims=True))
            self._posterior = posterior / posterior.sum(axis=1, keepdims=True)
            self._meeting = max(self._meeting, meeting)
        self._examples += examples

    def _at(self, meeting: float) -> Floats:
        steady = (1 - CHANCE_OF_A_JUMP) ** max(meeting - self._meeting, 0.0)
        posterior: Floats = steady * self._posterior + (1 - steady) / len(_RATES)
        return posterior
