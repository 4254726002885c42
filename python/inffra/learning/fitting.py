"""Automatic relevance determination: weights that raise the marginal likelihood of the examples."""

from collections.abc import Mapping, Sequence

import numpy as np

from inffra.learning.constants import Constants
from inffra.learning.examples import LAST_MOVE, Example, encoded
from inffra.learning.kernel import Kernel
from inffra.learning.posterior import Posterior
from inffra.learning.scales import Scales
from inffra.learning.variances import INITIAL_NOISE, Sample

MOST = 8.0
"""The largest weight of an attribute, for a gap as large as its spread."""
_LEAST = 0.01
"""A weight this small counts as 0."""
_DOUBT_OF_LAST_MOVE = 8
"""The last move goes with every change of the peer, so it needs that much more evidence."""


def fitted(
    examples: Sequence[Example],
    sample: Sample,
    scales: Scales,
    floors: Mapping[str, float],
    start: tuple[Mapping[str, float], float],
    step: float,
    constants: Constants,
) -> tuple[dict[str, float], float]:
    """Four steps of Rprop, in the logarithms of the weights above `floors` and of the noise."""
    kernel = Kernel({name: 1 / scales[name].spread for name in floors})
    names, rows = kernel.names, [example.attributes for example in examples]
    points = encoded(rows, names)
    distances = kernel.each(points, points).astype(np.float32).reshape(len(names), len(rows) ** 2)
    own, _, targets, counts, scatter, variance, _ = sample
    centred = (targets - counts @ targets / counts.sum()) / variance**0.5
    recalled = np.array([name.startswith(LAST_MOVE) for name in names], bool)
    doubts = np.where(recalled, _DOUBT_OF_LAST_MOVE, 1)
    least = np.array([floors[name] for name in names]) - _LEAST
    lower = np.array([*[_LEAST] * len(names), constants.noise])
    upper = np.array([*[MOST] * len(names), 2.0])
    values = np.clip([*(start[0].get(name, 0.0) for name in names), start[1]], lower, upper)
    steps, signs = np.full(len(values), step), np.zeros(len(values))
    for _ in range(4):
        weights, noise = values[:-1], values[-1]
        flat = np.exp(-((least + weights).astype(np.float32) @ distances))
        similarity = flat.reshape(len(rows), -1).astype(np.float64)
        posterior = Posterior(sample, similarity, noise, constants.noise)
        inverse = np.linalg.inv(posterior.covariances)
        solved = inverse @ centred
        # Twice the gradient of the log likelihood in the covariances, and then in each value.
        slope = solved @ solved.T - inverse
        by_similarity = (
            slope * similarity * (1 + np.outer(posterior.particular, posterior.particular))
        )
        by_weight = -distances @ by_similarity.ravel().astype(np.float32)
        # Across peers, the last move tells which kind of peer it is, and not what the move does.
        within = distances[recalled].reshape(-1, *slope.shape)[:, :own, :own]
        by_weight[recalled] = -(within * by_similarity[:own, :own]).sum(axis=(1, 2))
        by_weight -= constants.parsimony * doubts / (weights + 10 * _LEAST)
        by_noise = noise * slope.diagonal()[:own] @ (posterior.variances.prior_share / counts)[:own]
        by_noise += scatter[:own].sum() / variance / noise - (counts[:own] - 1).sum()
        turn = np.sign(np.append(by_weight, by_noise - np.log(noise / INITIAL_NOISE)))
        steps *= np.choose((turn * signs).astype(int) + 1, [0.4, 1.0, 1.3])
        values, signs = (values * np.exp(turn * steps)).clip(lower, upper), turn
    found = zip(names, values.tolist(), strict=False)
    return {name: value for name, value in found if value > _LEAST}, float(values[-1])
