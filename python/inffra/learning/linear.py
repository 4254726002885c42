"""An online linear model, with weights that all peers share and more for each of them.

Each weight has an independent Gaussian posterior, updated as in an extended Kalman filter. Unlike
the Gaussian process, it draws on every observation, and copes with many attributes at once.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import eq

import numpy as np

from inffra.learning.constants import LINEAR_PRECISION, LINEAR_PRIORS
from inffra.learning.examples import MEETING, PEER, TIME, Attributes, encoded
from inffra.learning.filters import Floats
from inffra.learning.scales import Scales

SHARED = ""
"""In place of a peer's name."""
_FEATURES = 128
_TARGETS = 6


@dataclass
class LinearModel:
    categorical: bool
    """The targets are chances that sum to 1, so this is logistic regression."""
    targets: list[str] = field(default_factory=list)
    features: list[tuple[str, str]] = field(default_factory=list)
    """The name of a number, or that of an attribute with one of its symbols."""
    weights: dict[str, Floats] = field(default_factory=dict)
    """For each peer, the means and the variances: by target, then the bias and each feature."""
    _layout: tuple[Scales, "_Layout"] | None = None

    @property
    def is_overrun(self) -> bool:
        """The targets are too many for each to have its weights."""
        return len(self.targets) > _TARGETS

    @property
    def is_useful(self) -> bool:
        return len(self.targets) > self.categorical and not self.is_overrun

    def predict(self, rows: Sequence[Attributes], scales: Scales) -> Floats:
        """A row for each row of attributes, with a column for each target."""
        return self._outputs(self._weights(str(rows[0][PEER])), self._inputs(rows, scales))

    def learn(self, row: Attributes, scales: Scales, observed: Mapping[str, float]) -> None:
        self.targets += [target for target in observed if target not in self.targets]
        if self.is_overrun:
            del self.targets[_TARGETS + 1 :]
            self.features, self.weights = [], {}
            return
        if not self._layout or self._layout[0] is not scales:
            self._add_features(scales)
        peer, (inputs,) = str(row[PEER]), self._inputs([row], scales)
        both = self._weights(peer)
        means, variances, outputs = both[:, 0], both[:, 1], self._outputs(both, inputs)
        errors = [observed.get(target, 0.0) for target in self.targets] - outputs
        if self.categorical:
            precisions, slopes = outputs * (1 - outputs), errors
        else:
            precisions, slopes = np.array([LINEAR_PRECISION]), LINEAR_PRECISION * errors
        gains = variances * inputs
        damping = 1 + precisions * (gains.sum(axis=0) @ inputs)
        means += gains * (slopes / damping)[:, None]
        variances -= gains * gains * (precisions / damping)[:, None]
        self.weights[SHARED], self.weights[peer] = both

    def _outputs(self, weights: Floats, inputs: Floats) -> Floats:
        """For chances it is a softmax, in which uncertain scores are moderated (MacKay, 1992)."""
        means, variances = weights.sum(axis=0)
        scores: Floats = inputs @ means.T
        if self.categorical:
            scores /= np.sqrt(1 + np.pi / 8 * np.square(inputs) @ variances.T)
            scores = np.exp(scores - scores.max(axis=-1, keepdims=True))
            scores /= scores.sum(axis=-1, keepdims=True)
        return scores

    def _add_features(self, scales: Scales) -> None:
        found = dict.fromkeys(self.features)
        for name, scale in scales.items():
            if scale.varies and scale.recurrence == 1 and name not in (MEETING, TIME):
                symbols = [""] if name[-1] == "#" else filter(None, scale.values)
                found |= dict.fromkeys((name, symbol) for symbol in symbols)
        self.features, self._layout = list(found)[:_FEATURES], None

    def _inputs(self, rows: Sequence[Attributes], scales: Scales) -> Floats:
        if not self._layout or self._layout[0] is not scales:
            self._layout = scales, _Layout(self.features, scales)
        return self._layout[1].inputs(rows)

    def _weights(self, peer: str) -> Floats:
        """The shared ones and the peer's, with the prior for any new target or feature."""
        shape, found = (2, len(self.targets), len(self.features) + 1), []
        for owner, prior in zip((SHARED, peer), LINEAR_PRIORS, strict=True):
            weights = self.weights.get(owner, np.zeros((2, 0, 0)))
            if weights.shape != shape:
                known = weights[:, : shape[1], : shape[2]]
                weights = np.zeros(shape) + [[[0.0]], [[prior / (shape[2] + 3)]]]
                weights[:, : known.shape[1], : known.shape[2]] = known
            found.append(weights)
        return np.array(found)


class _Layout:
    """Turns attributes into inputs: 1, and then each feature, of about unit range around 0."""

    def __init__(self, features: Sequence[tuple[str, str]], scales: Scales) -> None:
        numeric = [name for name, symbol in features if not symbol]
        self._numeric = numeric
        self._names = [name for name, symbol in features if symbol]
        self._symbols = [symbol for _, symbol in features if symbol]
        known = [scales.get(name) for name in numeric]
        self._middles = np.array([sum(s.values) / len(s.values) if s else 0.0 for s in known])
        self._factors = np.array([1 / s.spread if s and s.varies else 0.0 for s in known])
        self._is_number = np.array([False, *(not symbol for _, symbol in features)])

    def inputs(self, rows: Sequence[Attributes]) -> Floats:
        inputs = np.empty((len(rows), len(self._is_number)))
        numbers = (encoded(rows, self._numeric).T - self._middles) * self._factors
        inputs[:, self._is_number] = numbers.clip(-1, 1)
        inputs[:, ~self._is_number] = [
            [True, *map(eq, map(row.get, self._names), self._symbols)] for row in rows
        ]
        return inputs
