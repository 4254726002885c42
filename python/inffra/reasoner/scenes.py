"""What Prolog tells an agent, as Python values. See prolog/inffra/scenes.pl and prospects.pl."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import repeat, zip_longest
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inffra.reasoner.terms import Step

Indices = NDArray[np.intp]
Values = float | NDArray[np.float64]
"""One number for each row of a table, or one that stands for all."""


class Vocabulary:
    """Python's copy of the numbered steps and clues."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.open: set[int] = set()
        """The steps that hold an open variable."""
        self._features: dict[int, list[str]] = {}
        self._steps: dict[int, Step] = {}

    def extend(self, definitions: list[Any]) -> None:
        for text, detail in definitions:
            word = len(self.texts)
            if isinstance(detail, list):
                self._features[word] = list(map(sys.intern, detail))
            elif not detail:
                self.open.add(word)
            self.texts.append(text)

    def step(self, word: int) -> Step:
        if word not in self._steps:
            self._steps[word] = Step.written(self.texts[word])
        return self._steps[word]

    def evidence(self, key: str, values: list[list[int]], extras: list[list[int]]) -> "Evidence":
        features, text = self._features.__getitem__, self.texts.__getitem__
        rows = max([1, len(extras), *map(len, values)])
        if len(extras) == 1:
            values, extras = [*values, *([word] for word in extras[0])], []
        shared = ["bias"]
        varying: list[Sequence[str]] = []
        clues: list[Iterable[str]] = []
        for words in values:
            if len(words) == 1:
                shared += features(words[0])
                clues.append(repeat(text(words[0]), rows))
            else:
                varying += zip_longest(*map(features, words), fillvalue="")
                clues.append(map(text, words))
        conversations = list(zip(*clues, strict=True)) if clues else [()] * rows
        if extras:  # Each of these clues is its own one feature.
            more = [tuple(map(text, words)) for words in extras]
            varying += zip_longest(*more, fillvalue="")
            conversations = list(map(add, conversations, more))
        return Evidence(key, shared, varying, conversations)


@dataclass(eq=False, slots=True)
class Evidence:
    """What is known before one step of a frame, in each row of a table."""

    key: str
    shared: list[str]
    """The features of every row."""
    varying: list[Sequence[str]]
    """The other features, in layers that hold one for each row, or an empty text."""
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
    groups: int
    origins: Indices | None
    """In a sequel, the row of the preceding table that each group goes on from, or None
    where each of those rows has just one group."""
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
            len(sizes),
            np.array(origins) if origins else None,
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
