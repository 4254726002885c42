"""The values that each attribute takes: the range of a number, and how often a symbol recurs."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from inffra.learning.constants import ABSURD
from inffra.learning.examples import PEER, PREVIOUS, SUBJECT, TIME, Attributes, Example, encoded

_SYMBOLS = 6
_RECURRING = 3
_PEERS_FIELD = re.compile(r"(~earlier )?its [^:]*:.*\.\D.*#")


class Scale(NamedTuple):
    values: tuple[Any, ...]
    """The least and the greatest number, or the commonest symbols. One alone if it is constant."""
    recurrence: float = 1.0
    """From 0 if no symbol has come up in two encounters, as with ids, to 1 if half of them have."""

    @property
    def varies(self) -> bool:
        return len(self.values) > 1

    @property
    def spread(self) -> float:
        """The largest distance between its values."""
        numeric = self.varies and isinstance(self.values[0], float)
        return float(max(self.values[-1] - self.values[0], 1e-100)) if numeric else 1.0


Scales = Mapping[str, Scale]


def surveyed(rows: Sequence[Attributes], names: Iterable[str]) -> dict[str, Scale]:
    unique = [name for name in dict.fromkeys(names) if name != PEER]
    numeric = [name for name in unique if name[-1] == "#"]
    scales = dict(zip(numeric, _ranges(rows, numeric), strict=True))
    return scales | {name: _symbols(name, rows, ()) for name in unique if name not in scales}


def stand_ins(scales: Scales) -> dict[str, float]:
    """A peer's step that is only supposed lacks the fields that its pattern does not list.

    A missing number counts as 0. For one that is never near 0, such as a timestamp, that would make
    the row unlike all examples. So it gets the middle of its range.
    """
    return {
        name: (scale.values[0] + scale.values[-1]) / 2
        for name, scale in scales.items()
        if _PEERS_FIELD.fullmatch(name) and scale.values[0] * scale.values[-1] > 0
    }


def widened(
    scales: Scales, known: Sequence[Example], rows: Sequence[Attributes]
) -> dict[str, Scale]:
    """The scales that must change to make room for the values in the steps of `rows`."""
    changed = {}
    for name in sorted([name for name in set().union(*rows) if name[0] != "~"]):
        scale = scales.get(name)
        if name[-1] == "#":
            values = {row.get(name, 0.0) for row in rows}.union(scale.values if scale else [0.0])
            wider = _range(min(values), max(values))
        elif scale and scale.recurrence == 1 and (scale.varies or _only(scale, name, rows)):
            continue
        elif scale and not scale.recurrence and len({row.get(name) for row in rows}) == 1:
            continue  # One more id.
        else:
            wider = _symbols(name, [example.attributes for example in known], rows)
        if wider != scale:
            changed[name] = wider
    return changed


def _only(scale: Scale, name: str, rows: Sequence[Attributes]) -> bool:
    return all(row.get(name, "") in scale.values for row in rows)


def _range(low: Any, high: Any) -> Scale:
    return Scale((low, high) if low < high else (low,))


def _ranges(rows: Sequence[Attributes], names: Sequence[str]) -> list[Scale]:
    matrix = encoded(rows, names)
    medians = np.sort(matrix)[:, len(rows) // 2, None]
    gaps = np.abs(matrix - medians)
    usual = np.exp(np.log(gaps + (gaps == 0)).sum(axis=1) / np.maximum((gaps > 0).sum(axis=1), 1))
    near = np.where(gaps <= ABSURD * usual[:, None], matrix, medians)
    return list(map(_range, near.min(axis=1).tolist(), near.max(axis=1).tolist()))


def _symbols(name: str, known: Sequence[Attributes], asked: Sequence[Attributes]) -> Scale:
    # What was merged across peers repeats their own examples, and would make an id seem to recur.
    known = [row for row in known if row.get(PEER) != ""]
    occasions = dict.fromkeys((row.get(name, ""), row[TIME]) for row in chain(known, asked))
    counts = Counter(symbol for symbol, _ in occasions)
    repeats = sum(counts[row.get(name, "")] > 1 for row in known)
    recurrence = min(1.0, 2 * (repeats + 1) / (len(known) + 2)) ** 2
    # A hint that marks only an example or two could explain whatever is odd about them.
    least = (
        min(_RECURRING, max(counts.values(), default=0))
        if name.startswith((*PREVIOUS, SUBJECT))
        else 1
    )
    common = (symbol for symbol, count in counts.most_common(_SYMBOLS) if count >= least)
    return Scale(tuple(common), round(recurrence, 1))
