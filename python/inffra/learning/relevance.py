"""How much each attribute matters to a Gaussian process: a floor, plus what the evidence adds.

After a run of refusals, the evidence says that nothing matters, and the agent would stop exploring.
So its own choices have a lasting floor, and so does time. The other attributes have one at first.
A symbol has its floor only as far as it recurs, so ids count for nothing.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from inffra.learning.constants import (
    CHANGE_FADE,
    INITIAL_NOISE,
    MOST_WEIGHT,
    SETTLING,
    SHORTEST_TIME,
    STRONG_WEIGHT,
    Constants,
)
from inffra.learning.examples import LAST_REPLY, MEETING, PREVIOUS, TIME, Attributes, Example
from inffra.learning.fitting import fitted
from inffra.learning.scales import Scale, stand_ins, surveyed, widened
from inffra.learning.variances import Sample


@dataclass
class Relevance:
    """It stays as it is from one fit to the next."""

    constants: Constants
    answered: str
    """The step whose values are the agent's choice. Without one, those of all its steps are."""
    scales: dict[str, Scale] = field(default_factory=lambda: {MEETING: Scale((0.0,))})
    evidence: dict[str, float] = field(default_factory=dict)
    """What it adds to each attribute's weight, for a gap of 1."""
    noise: float = INITIAL_NOISE
    seen: int = 0
    """How many observations there had been at the fit."""

    @cached_property
    def weights(self) -> dict[str, float]:
        return self._above(self._floors())

    @cached_property
    def strong(self) -> list[str]:
        """The attributes that the evidence gives much weight."""
        return [
            name for name, weight in self._relative(self.scales).items() if weight > STRONG_WEIGHT
        ]

    @cached_property
    def has_large_range(self) -> bool:
        chosen = (scale for name, scale in self.scales.items() if name.startswith(self.answered))
        return any(scale.spread > self.constants.candidates for scale in chosen)

    @cached_property
    def _stand_ins(self) -> dict[str, float]:
        return stand_ins(self.scales)

    def imputed(self, rows: Sequence[Attributes]) -> Sequence[Attributes]:
        return [{**self._stand_ins, **row} for row in rows] if self._stand_ins else rows

    def offers_choice(self, rows: Sequence[Attributes]) -> bool:
        """Whether the answered step has any value in `rows` but the one that it always had."""
        return any(
            name not in self.scales or self.scales[name].values != (value,)
            for row in rows
            for name, value in row.items()
            if name.startswith(self.answered)
        )

    @cached_property
    def merging_weights(self) -> dict[str, float]:
        """These go by the evidence. Any other attribute may yet matter, and counts a little."""
        floors = self._floors()
        for name in floors.keys() - {MEETING, TIME}:
            floors[name] = 0.1 * floors[name] + 0.03 * self.scales[name].recurrence
        return self._above(floors)

    def covering(self, examples: Sequence[Example], rows: Sequence[Attributes]) -> "Relevance":
        """The same, with room for any untried values in `rows`."""
        wider = widened(self.scales, examples, rows)
        return replace(self, scales=self.scales | wider) if wider else self

    def refitted(
        self, examples: Sequence[Example], sample: Sample, names: Iterable[str], seen: int
    ) -> "Relevance":
        """Fitted to `examples`, on the attributes with those `names` and any that have mattered."""
        scales = surveyed([each.attributes for each in examples], chain(names, self.evidence))
        for clock in MEETING, TIME:  # A few meetings are too short a time to tell a pace of change.
            low, high = scales[clock].values[0], scales[clock].values[-1]
            scales[clock] = Scale((low, max(high, low + SHORTEST_TIME)))
        new = replace(self, scales=scales, seen=seen)
        if seen < 3:
            return new
        start = self._relative(scales), self.noise
        step = 0.6 if seen < 4 * self.constants.examples else 0.3
        found, noise = fitted(examples, sample, scales, new._floors(), start, step, self.constants)
        # The peer's last reply can explain away a change in it, but it may well change again.
        if sum(found[name] for name in found if name.startswith(LAST_REPLY)) > STRONG_WEIGHT:
            for clock in (name for name in self.strong if name in (MEETING, TIME)):
                kept = CHANGE_FADE * self._relative(self.scales)[clock]
                found[clock] = max(found.get(clock, 0.0), kept)
        evidence = {name: weight / scales[name].spread for name, weight in found.items()}
        # What is constant with this peer may still matter with another.
        for name in [name for name in self.evidence if not scales[name].varies][-16:]:
            scales[name], evidence[name] = self.scales[name], self.evidence[name]
        return replace(new, evidence=evidence, noise=noise)

    def _relative(self, scales: dict[str, Scale]) -> dict[str, float]:
        return {name: weight * scales[name].spread for name, weight in self.evidence.items()}

    def _floors(self) -> dict[str, float]:
        """For a gap as large as the spread. The attributes of one kind share theirs."""
        span, variety = self.constants.open_mind, self.constants.variety
        early = variety * max(span - self.seen, 0) / (span + 10 * self.seen + 1e-9)
        fade = max(1 / (1 + (self.seen / SETTLING) ** 2), 0.25)
        kinds = defaultdict(list)
        for name, scale in self.scales.items():
            if scale.varies and scale.recurrence:
                kinds[self._kind(name)].append(name)
        floors = dict.fromkeys(kinds["clock or last move"], 0.0)
        for kind, weight, power in (
            ("choice", variety * fade, 0.5),
            ("value", early, 0.5),
            ("hint", early / 2, 1),
        ):
            shares = {name: self.scales[name].recurrence for name in kinds[kind]}
            each = weight / max(sum(shares.values()), 1.0) ** power
            floors |= {name: share * each for name, share in shares.items()}
        return floors | {MEETING: fade * self.constants.drift * self.scales[MEETING].spread}

    def _kind(self, name: str) -> str:
        if name in (MEETING, TIME) or name.startswith(PREVIOUS):
            return "clock or last move"
        if name[0] == "~":
            return "hint"
        return "choice" if name.startswith(self.answered) and name[:4] != "its " else "value"

    def _above(self, floors: dict[str, float]) -> dict[str, float]:
        """Spreads are rounded, so that a slightly wider range leaves the weights as they are."""
        weights = {}
        for name, floor in floors.items():
            spread = 2 ** (round(4 * math.log2(self.scales[name].spread)) / 4)
            weights[name] = min(floor / spread + self.evidence.get(name, 0.0), MOST_WEIGHT / spread)
        return {name: weight for name, weight in weights.items() if weight}
