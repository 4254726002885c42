"""Reward filters: what a learner is told, given its reward and its neighbours' mean reward.

After Moriyama and Numao, "Constructing an Autonomous Agent with an Interdependent Heuristics"
(2000), sections 3.2 and 3.3. Every fixed filter is a setting of their General Filter.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from inspect import signature
from typing import Protocol, TypeVar, cast, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inffra.errors import InffraError, SettingError
from inffra.validation import unknown

Floats = NDArray[np.float64]
Reward = TypeVar("Reward", float, Floats)


@runtime_checkable
class Filter(Protocol):
    """Anything called as `filter(reward, mean)`, elementwise on floats or arrays."""

    def __call__(self, reward: Reward, mean: Reward, /) -> Reward:
        """The filtered reward r', given the reward r and the neighbours' mean M."""


def finite(values: ArrayLike, what: str = "a reward") -> Floats:
    """`values` as floats, or an error if one is NaN or infinite and so would spoil a learner."""
    try:
        numbers = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InffraError(f"{what} must be a finite number, not {values!r}") from None
    sound = np.isfinite(numbers)
    if not sound.all():
        raise InffraError(f"{what} must be a finite number, not {numbers[~sound][0]}")
    return numbers


def general(reward: Reward, mean: Reward, alpha: float | Floats, beta: float | Floats) -> Reward:
    """The General Filter's formula, where each element may have its own α and β."""
    own, common = finite(reward), finite(mean, "the neighbours' mean reward")
    slope = np.where(own < common, alpha, beta)
    with np.errstate(over="ignore", invalid="ignore"):
        # Unlike M + slope (r - M), this is exactly r at slope 1 and exactly M at slope 0.
        filtered = finite(slope * own + (1 - slope) * common, "a filtered reward")
    return cast(Reward, filtered if filtered.ndim else float(filtered))


@dataclass(frozen=True)
class GeneralFilter:
    """r' = M + α (r - M) below the mean, and M + β (r - M) elsewhere."""

    alpha: float
    beta: float

    def __post_init__(self) -> None:
        if not np.isfinite([self.alpha, self.beta]).all():
            raise SettingError(f"a filter's α and β must be finite, not {self.alpha}, {self.beta}")

    def __call__(self, reward: Reward, mean: Reward, /) -> Reward:
        return general(reward, mean, self.alpha, self.beta)


NO_FILTER = GeneralFilter(1, 1)
AVERAGE_BELOW = GeneralFilter(0, 1)
AVERAGE_ABOVE = GeneralFilter(1, 0)
FULL_AVERAGE = GeneralFilter(0, 0)


def enhancement(degree: float = 1) -> GeneralFilter:
    """Mikami's Enhancement Filter: a reward below the mean looks worse still."""
    return GeneralFilter(1 + degree, 1)


def opposite_enhancement(degree: float = 1) -> GeneralFilter:
    """A reward above the mean looks better still."""
    return GeneralFilter(1, 1 + degree)


def full_enhancement(degree: float = 1) -> GeneralFilter:
    """Both enhancements at once: r' = 2r - M at degree 1."""
    return GeneralFilter(1 + degree, 1 + degree)


def aligned(neighbours: float, agents: float) -> GeneralFilter:
    """The filter under which an agent's own interest is the group's.

    Where a reward is a private gain less a cost that all N `agents` share, and M is the mean of
    k raw rewards, the agent's own among them, α = β = (k/N - 1)/(k - 1) makes an agent's action
    move its filtered reward exactly as it moves the mean reward of all.
    """
    if not 2 <= neighbours <= agents:
        raise SettingError(
            f"the aligned filter needs from 2 neighbours (the agent itself is one) "
            f"up to all {agents:g} agents, not {neighbours:g}"
        )
    slope = (neighbours / agents - 1) / (neighbours - 1)
    return GeneralFilter(slope, slope)


_MAKERS: dict[str, Callable[..., GeneralFilter]] = {
    "nf": lambda: NO_FILTER,
    "af_below": lambda: AVERAGE_BELOW,
    "af_above": lambda: AVERAGE_ABOVE,
    "faf": lambda: FULL_AVERAGE,
    "ef": enhancement,
    "ef_opposite": opposite_enhancement,
    "fef": full_enhancement,
    "gf": GeneralFilter,
    "aligned": aligned,
}


def named(name: str, others: Iterable[str] = ()) -> Filter:
    """The fixed filter that a text names, such as "faf", "ef:0.5" or "gf:0.5:1.5".

    Numbers follow colons, so that the text needs no quotes in a shell and fits a list of values.
    `others` are further names that the caller takes, to be suggested for a misspelt one.
    """
    kind, *numbers = (part.strip() for part in name.split(":"))
    make = _MAKERS.get(kind.lower().replace("-", "_"))
    if make is None:
        raise unknown("filter", kind, [*_MAKERS, *others])
    try:
        return make(*map(float, numbers))
    except (TypeError, ValueError):
        form = ":".join([kind, *map(str.upper, signature(make).parameters)])
        raise SettingError(f"cannot read the filter {name!r}. Write it as {form}") from None
