"""Automatic relevance determination: weights that raise the marginal likelihood of the examples."""

from collections.abc import Sequence

import numpy as np

from inffra.learning.constants import Constants
from inffra.learning.examples import LAST_MOVE, Example, target_matrix
from inffra.learning.filters import Floats
from inffra.learning.kernel import MOST, Kernel
from inffra.learning.variances import INITIAL_NOISE, covariances, variances

LEAST = 0.01
"""A weight this small counts as 0."""
_DOUBT_OF_LAST_MOVE = 8
"""The last move goes with every change of the peer, so it needs that much more evidence."""


def fitted(
    kernel: Kernel,
    examples: Sequence[Example],
    own: int,
    scale: float,
    start: Floats,
    step: float,
    constants: Constants,
) -> Floats:
    """Four steps of Rprop from `start`: each attribute's weight above its floor, then the noise.

    The steps are in the logarithms, and the weights in units of each attribute's spread.
    """
    counts = np.array([example.count for example in examples])
    _, targets = target_matrix(examples)
    centred = (targets - counts @ targets / counts.sum()) / scale**0.5
    scatter = sum(example.scatter for example in examples[:own]) / scale
    repeats = counts[:own].sum() - own
    distances = kernel.relative_distances()
    doubts = [_DOUBT_OF_LAST_MOVE if name.startswith(LAST_MOVE) else 1 for name in kernel.names]
    lower = np.append(np.full(len(doubts), LEAST), constants.noise)
    upper = np.append(np.full(len(doubts), MOST), 2.0)
    values = start.clip(lower, upper)
    steps, signs = np.full(len(values), step), np.zeros(len(values))
    for _ in range(4):
        weights, noise = values[:-1], values[-1]
        totals = (kernel.floors + weights - LEAST).astype(np.float32)
        similarity = np.exp(-(totals @ distances)).reshape(len(counts), -1).astype(np.float64)
        noises, prior_share, individuality = variances(
            similarity, examples, own, targets, scale, noise
        )
        diagonal = np.diag(np.maximum(noises, constants.noise) / counts)
        inverse = np.linalg.inv(covariances(similarity, individuality) + diagonal)
        similarity *= 1 + np.outer(individuality, individuality)
        solved = inverse @ centred
        # Twice the gradient of the log likelihood in the covariances, and then in each value.
        slope = solved @ solved.T - inverse
        by_weight = -distances @ (slope * similarity).ravel().astype(np.float32)
        by_weight -= constants.parsimony * np.divide(doubts, weights + 10 * LEAST)
        by_noise = slope.diagonal() @ (prior_share * noise / counts) + scatter / noise - repeats
        turn = np.sign(np.append(by_weight, by_noise - np.log(noise / INITIAL_NOISE)))
        steps *= np.choose((turn * signs).astype(int) + 1, [0.4, 1.0, 1.3])
        values, signs = (values * np.exp(turn * steps)).clip(lower, upper), turn
    return values
