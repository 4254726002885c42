"""What Prolog tells an agent, as Python values. See prolog/inffra/scenes.pl and prospects.pl."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inffra.reasoner.terms import Step

Indices = NDArray[np.intp]
Values = float | NDArray[np.float64]
"""One number for each row of a table, or one that stands for all."""

BIAS = 1
"""The feature that is always on. Feature 0 is padding, and never has a weight."""


class Vocabulary:
    """Python's copy of the numbered steps and clues, and a numbering of the clues' features."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.open: set[int] = set()
        """The steps that hold an open variable."""
        self.features: dict[str, int] = {"none": 0, "bias": BIAS}
        self._clue_features: dict[int, tuple[int, ...]] = {}
        self._steps: dict[int, Step] = {}

    def extend(self, definitions: list[Any]) -> None:
        for text, detail in definitions:
            word = len(self.texts)
            if isinstance(detail, list):
                self._clue_features[word] = tuple(map(self.feature, detail))
            elif not detail:
                self.open.add(word)
            self.texts.append(text)

    def feature(self, text: str) -> int:
        return self.features.setdefault(text, len(self.features))

    def step(self, word: int) -> Step:
        if word not in self._steps:
            self._steps[word] = Step.written(self.texts[word])
        return self._steps[word]

    def evidence(self, key: str, values: list[list[int]], extras: list[list[int]]) -> "Evidence":
        rows = max(map(len, [*values, extras, [0]]))
        columns = [column * rows if len(column) == 1 else column for column in values]
        clues = list(zip(*columns, strict=True)) if columns else [()] * rows
        if extras:
            clues = [(*row, *more) for row, more in zip(clues, extras, strict=True)]
        of_clue, text = self._clue_features.__getitem__, self.texts.__getitem__
        active = [[BIAS, *chain.from_iterable(map(of_clue, row))] for row in clues]
        width = max(map(len, active))
        features = np.array([row + [0] * (width - len(row)) for row in active]).T.copy()
        return Evidence(key, features, [tuple(map(text, row)) for row in clues])


@dataclass(eq=False, slots=True)
class Evidence:
    """What is known before one step of a frame, in each row of a table."""

    key: str
    features: Indices
    """A column of feature numbers for each row."""
    conversations: list[tuple[str, ...]]
    """The clues of each row, which tell one exact conversation from another."""
    memo: dict[Any, Any] = field(default_factory=dict)
    """For learners to keep their look-ups of these rows."""


@dataclass(eq=False, slots=True)
class Column:
    """One remaining step of a frame."""

    own: bool
    message: bool
    words: list[int]
    utility: Values
    evidence: Evidence | None

    def word(self, row: int) -> int:
        return self.words[row if len(self.words) > 1 else 0]


@dataclass(eq=False, slots=True)
class Table:
    """The ways to go on with one frame. Rows that share the agent's own choice form a group."""

    frame: str
    rows: int
    starts: Indices | None
    """The first row of each group, or None where each row is one."""
    shares: Values
    """P(ϑ_p | ϑ_s, F, w): the chance of each row, given its group."""
    origins: Indices
    """In a sequel, the row of the preceding table that each group goes on from."""
    columns: list[Column]
    sequels: list["Table"] | None
    """The frames that take up its `then`, or None if it has none."""
    open: bool
    """Some variable of the peer's has no value, not even from a case."""
    recalled: bool
    """It rests on stored cases, so remembering an encounter outdates it."""

    @classmethod
    def of(cls, reply: Sequence[Any], vocabulary: Vocabulary) -> "Table":
        frame, status, origins, sizes, sigmas, columns, sequels = reply
        rows = sum(sizes)
        starts, shares = _groups(sizes, sigmas) if rows > len(sizes) else (None, 1.0)
        later = [cls.of(sequel, vocabulary) for sequel in sequels[0]] if sequels else None
        return cls(
            frame,
            rows,
            starts,
            shares,
            np.array(origins * len(sizes) if len(origins) == 1 else origins),
            [
                Column(
                    bool(own),
                    bool(message),
                    words,
                    utilities[0] if len(utilities) == 1 else np.array(utilities),
                    vocabulary.evidence(*evidence) if evidence else None,
                )
                for own, message, words, utilities, evidence in columns
            ],
            later,
            status == "open" or any(sequel.open for sequel in later or ()),
            status != "closed" or any(sequel.recalled for sequel in later or ()),
        )

    def group(self, index: int) -> range:
        """The rows of one group."""
        if self.starts is None:
            return range(index, index + 1)
        end = self.starts[index + 1] if index + 1 < len(self.starts) else self.rows
        return range(self.starts[index], end)

    def cells(self) -> int:
        """A measure of its memory."""
        return self.rows * len(self.columns) + sum(sequel.cells() for sequel in self.sequels or ())


def _groups(sizes: list[int], sigmas: list[float]) -> tuple[Indices, Values]:
    counts = np.array(sizes)
    starts = counts.cumsum() - counts
    weights = np.array(sigmas) if sigmas else np.ones(counts.sum())
    sums = np.add.reduceat(weights, starts)
    if not sums.all():  # No case speaks for any row of such a group, so all are equally likely.
        weights += (sums == 0).repeat(counts)
        sums = np.add.reduceat(weights, starts)
    return starts, weights / sums.repeat(counts)


@dataclass(eq=False, slots=True)
class Offer:
    """A frame that is possible."""

    frame: str
    index: int
    """Which cursor of the position it stands for."""
    own: bool
    """Its next step is the agent's, and not one to wait for."""
    table: Table | None
    """None until it is asked for."""


@dataclass(eq=False, slots=True)
class Choice:
    """What there is to decide among."""

    state: str
    offers: list[Offer]
    obstacles: list[list[str]]

    @classmethod
    def of(cls, reply: Sequence[Any], vocabulary: Vocabulary) -> "Choice":
        state, offers, obstacles = reply
        return cls(
            state,
            [
                Offer(frame, index, bool(own), Table.of(table, vocabulary) if table else None)
                for frame, index, own, table in offers
            ],
            obstacles,
        )


@dataclass(eq=False, slots=True)
class Scene:
    """One point of an encounter."""

    position: str
    complete: bool
    chained: bool
    """The last step came to a `then`."""
    own_turn: bool
    peer_turn: bool
    reached: set[str]
    """The keys of the steps that the last step fitted."""
    frames: set[str]
    """The frames that it fitted."""
    endings: set[str]
    """The keys in `reached` that end a frame, and with it the encounter."""
    awaited: dict[str, Evidence]
    """The peer's steps that may come next, by key."""
    upcoming: dict[str, Evidence]
    """The agent's own, where it predicts outcomes."""
    choice: Choice | None = None
    version: tuple[int, int] = (-1, -1)
    """The versions of the knowledge and the cases that `choice` rests on."""

    @classmethod
    def of(cls, reply: Sequence[Any], vocabulary: Vocabulary) -> "Scene":
        position, complete, chained, own_turn, peer_turn, reached, awaited, _ = reply
        by_side: tuple[dict[str, Evidence], dict[str, Evidence]] = ({}, {})
        for own, evidence in awaited:
            if evidence[0] not in by_side[own]:
                by_side[own][evidence[0]] = vocabulary.evidence(*evidence)
        return cls(
            position,
            bool(complete),
            bool(chained),
            bool(own_turn),
            bool(peer_turn),
            {key for _, key, _ in reached},
            {frame for frame, _, _ in reached},
            {key for _, key, ends in reached if ends},
            *by_side,
        )
