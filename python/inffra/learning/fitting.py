"""Automatic relevance determination: weights that raise the marginal likelihood of the examples."""

from collections.abc import Mapping, Sequence

import numpy as np

from inffra.learning.constants import (
    DOUBT_OF_LAST_MOVE,
    INITIAL_NOISE,
    LEAST_WEIGHT,
    MOST_WEIGHT,
    Constants,
)
from inffra.learning.examples import LAST_MOVE, PREVIOUS, Example, encoded
from inffra.learning.filters import Floats
from inffra.learning.kernel import Kernel
from inffra.learning.posterior import Posterior
from inffra.learning.scales import Scales
from inffra.learning.variances import Sample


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
    names = kernel.names
    points = encoded([example.attributes for example in examples], names)
    distances = kernel.each(points, points).astype(np.float32)
    least = np.array([floors[name] for name in names]) - LEAST_WEIGHT
    lower = np.array([*[LEAST_WEIGHT] * len(names), constants.noise])
    upper = np.array([*[MOST_WEIGHT] * len(names), 2.0])
    values = np.clip([*(start[0].get(name, 0.0) for name in names), start[1]], lower, upper)
    recalled = np.array([name.startswith(PREVIOUS) for name in names], bool)
    doubts = constants.parsimony * np.array(
        [DOUBT_OF_LAST_MOVE if name.startswith(LAST_MOVE) else 1 for name in names]
    )
    steps, signs = np.full(len(values), step), np.zeros(len(values))
    for _ in range(4):
        weights, noise = values[:-1], values[-1]
        total = np.tensordot((least + weights).astype(np.float32), distances, 1)
        similarity = np.exp(-total).astype(np.float64)
        by_similarity, by_noise = _slopes(sample, similarity, noise, constants.noise)
        by_weight = -np.tensordot(distances, by_similarity.astype(np.float32), 2)
        # Across peers, how the last encounter ended only tells which kind of peer it is.
        own = np.s_[..., : sample.own, : sample.own]
        by_weight[recalled] = -(distances[recalled][own] * by_similarity[own]).sum(axis=(1, 2))
        # The priors draw each weight to 0, and the noise to its initial value.
        by_weight -= doubts / (weights + 10 * LEAST_WEIGHT)
        turn = np.sign(np.append(by_weight, by_noise - np.log(noise / INITIAL_NOISE)))
        steps *= np.choose((turn * signs).astype(int) + 1, [0.4, 1.0, 1.3])
        values, signs = (values * np.exp(turn * steps)).clip(lower, upper), turn
    found = zip(names, values.tolist(), strict=False)
    return {name: value for name, value in found if value > LEAST_WEIGHT}, float(values[-1])


def _slopes(sample: Sample, similarity: Floats, noise: float, least: float) -> tuple[Floats, float]:
    """Twice the gradient of the log likelihood, in the logarithms of `similarity` and `noise`."""
    own, _, targets, counts, scatter, variance, _ = sample
    posterior = Posterior(sample, similarity, noise, least)
    inverse = np.linalg.inv(posterior.covariances)
    solved = inverse @ ((targets - counts @ targets / counts.sum()) / variance**0.5)
    by_covariance = solved @ solved.T - inverse
    amplitudes = 1 + np.outer(posterior.particular, posterior.particular)
    shares = posterior.variances.prior_share / counts
    by_noise = noise * by_covariance.diagonal()[:own] @ shares[:own]
    by_noise += scatter[:own].sum() / variance / noise - (counts[:own] - 1).sum()
    return by_covariance * similarity * amplitudes, by_noise
