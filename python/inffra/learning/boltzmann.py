"""Boltzmann choice among the values on the last axis of an array."""

from collections.abc import Sequence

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
    # An overflow can only give -inf. fmin turns the 0/0 of the best at temperature 0 into 0.
    with np.errstate(all="ignore"):
        weights = np.exp(np.fmin((scores - best) / temperature, 0))
    chances: NDArray[np.float64] = weights / weights.sum(axis=-1, keepdims=True)
    return chances


def pick(chances: NDArray[np.float64], draws: ArrayLike) -> NDArray[np.intp]:
    """The index that each uniform draw from [0, 1) selects from its row of `chances`.

    The caller brings the draws, so that each run in a batch can have its own random stream.
    """
    bounds = chances.transpose(-1, *range(chances.ndim - 1)).copy()
    for index in range(1, len(bounds)):  # on short rows, several times faster than cumsum
        bounds[index] += bounds[index - 1]
    # Scaling by the total keeps rounding from selecting an index that has no chance.
    indices: NDArray[np.intp] = (bounds[:-1] <= np.asarray(draws) * bounds[-1]).sum(axis=0)
    return indices


def ranking(values: Sequence[float], temperature: float, lots: Sequence[float]) -> list[int]:
    """The indices of `values`, best first, given an independent standard Gumbel lot for each.

    The first of any subset is a Boltzmann choice from that subset, so a caller need not know
    beforehand which ones it can use.
    """
    scores = [(value + temperature * lot, lot) for value, lot in zip(values, lots, strict=False)]
    return sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
