"""Means over runs, with Student's 95% confidence intervals."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    """A mean and its interval. One run gives no interval: both ends are then the mean."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Band:
    """A mean curve and its interval at each point."""

    x: Vector
    mean: Vector
    low: Vector
    high: Vector
    x_label: str = "step"


def interval(samples: Vector) -> tuple[Vector, Vector, Vector]:
    """The mean of each column, and the two ends of its interval. NaN is left out."""
    counts = np.sum(~np.isnan(samples), axis=0)
    with np.errstate(invalid="ignore"):
        mean = np.nansum(samples, axis=0) / counts
        variance = np.nansum((samples - mean) ** 2, axis=0) / np.maximum(counts - 1, 1)
        critical = np.array([critical_t(max(int(count) - 1, 1)) for count in counts])
        margin = critical * np.sqrt(variance / counts)
    return mean, mean - margin, mean + margin


@cache
def critical_t(freedom: int) -> float:
    """The t with P(|T| < t) = 0.95, for T with so many degrees of freedom."""
    low, high = 0.0, math.pi / 2
    for _ in range(52):
        angle = (low + high) / 2
        low, high = (angle, high) if _coverage(angle, freedom) < 0.95 else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _coverage(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) tan(angle)). Two more degrees of freedom add one more term."""
    sine, cosine = math.sin(angle), math.cos(angle)
    odd = freedom % 2
    total, term = (2 * angle / math.pi, 2 * sine * cosine / math.pi) if odd else (0.0, sine)
    for reached in range(odd + 2, freedom + 1, 2):
        total += term
        term *= cosine * cosine * (reached - 1) / reached
    return total
