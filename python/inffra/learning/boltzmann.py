"""Boltzmann choice among the values on the last axis of an array."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inffra.errors import InffraError, SettingError


def probabilities(values: ArrayLike, temperature: float) -> NDArray[np.float64]:
    """Probabilities in proportion to exp(value / temperature), however large the values are.

    Temperature 0 is the limit: uniform among the best.
    """
    if not 0 <= temperature < np.inf:
        raise SettingError(f"a temperature must be finite and at least 0, not {temperature}")
    scores = np.asarray(values, dtype=np.float64)
    best = scores.max(axis=-1, keepdims=True)
    if np.isnan(best).any():
        raise InffraError("cannot choose among values that include NaN")
    # The best weigh exactly 1 even where their exponent is 0/0; an overflow can only give -inf.
    with np.errstate(all="ignore"):
        weights = np.where(scores == best, 1.0, np.exp((scores - best) / temperature))
    chances: NDArray[np.float64] = weights / weights.sum(axis=-1, keepdims=True)
    return chances


def pick(chances: NDArray[np.float64], draws: ArrayLike) -> NDArray[np.intp]:
    """The index that each uniform draw from [0, 1) selects from its row of `chances`.

    The caller brings the draws, so that each run in a batch can have its own random stream.
    """
    bounds = chances.cumsum(axis=-1)
    # Scaling by the total keeps rounding from selecting an index that has no chance.
    passed = bounds[..., :-1] <= np.asarray(draws)[..., None] * bounds[..., -1:]
    indices: NDArray[np.intp] = passed.sum(axis=-1)
    return indices


def choose(values: ArrayLike, temperature: float, random: np.random.Generator) -> int:
    """The index of one Boltzmann choice from one row of values."""
    return int(pick(probabilities(values, temperature), random.random()))
