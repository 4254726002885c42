"""Find frames that cover the conversations of a log, however large and untidy it is.

Prolog generalises from a sample. The whole log is then matched against the result, which counts
each frame's use, and the conversations that stray get detours.
"""

import itertools
import random
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from statistics import median_low
from typing import Any, NamedTuple

from inffra.errors import LimitError
from inffra.protocol.logs import batches
from inffra.reasoner import UNBOUNDED, call
from inffra.reasoner.engine import postpone
from inffra.reasoner.quoting import string

LIBRARY = ":- use_module(library(inffra)).\n"
RARE_SHARE = 0.01
MAX_DETOURS = 100
_SAMPLE_STEPS = 15_000
_EVIDENCE = 50  # Thinning leaves at least so many conversations.
_INFERENCES = 200_000_000  # a sample with no protocol in it must not run on and on
_STACK = 512 * 2**20

_drafts = itertools.count()

Conversations = Mapping[str, Sequence[str]]


class Frame(NamedTuple):
    name: str
    clause: str

    @property
    def course(self) -> list[str]:
        """The clause, whatever its name and layout."""
        return self.clause.partition(",")[2].split()


@dataclass
class Cover:
    """Frames, and what becomes of each conversation under them."""

    core: list[Frame]
    detours: list[Frame] = field(default_factory=list)
    uses: dict[str, tuple[str, ...]] = field(default_factory=dict)  # frames, by conversation
    strays: list[str] = field(default_factory=list)
    unfit: list[str] = field(default_factory=list)  # no frames at all could fit these
    examples: Sequence[str] = ()  # those that the core was generalised from

    @property
    def frames(self) -> list[Frame]:
        return self.core + self.detours

    def counts(self) -> Counter[str]:
        """The number of conversations that use each frame."""
        return Counter(frame for course in self.uses.values() for frame in course)

    def match(self, conversations: Conversations, names: Sequence[str]) -> None:
        """Sort the named conversations into `uses`, `unfit` and a new list of `strays`."""
        self.strays = []
        courses: dict[tuple[str, ...], tuple[str, ...]] = {}  # shared, as most are alike
        with self._loaded() as module:
            for batch, text in batches(conversations, names):
                for name, reply in zip(batch, _ask(f"uses({module},{text})"), strict=True):
                    if isinstance(reply, str):
                        (self.strays if reply == "strays" else self.unfit).append(name)
                    else:
                        self.uses[name] = courses.setdefault(tuple(reply), tuple(reply))

    def add_detours(self, conversations: Conversations) -> None:
        """Add frames until no conversation strays, or there are MAX_DETOURS of them."""
        while self.strays and len(self.detours) < MAX_DETOURS:
            _, text = sample(conversations, self.strays, _SAMPLE_STEPS)
            with self._loaded() as module:
                rows = _ask(f"variants({module},{text})")
            tried = [frame.course for frame in self.detours]
            new = [frame for frame in map(Frame._make, rows) if frame.course not in tried]
            if not new:
                break
            self.detours += new[: MAX_DETOURS - len(self.detours)]
            self.match(conversations, self.strays)

    def keeping(self, names: Container[str]) -> "Cover":
        """Only those frames, with no conversation matched yet."""
        core, detours = (
            [f for f in frames if f.name in names] for frames in (self.core, self.detours)
        )
        return Cover(core, detours, examples=self.examples)

    def without_unused(self, conversations: Conversations) -> "Cover":
        """Merging states may make frames that nothing in the log goes through."""
        kept = set(self.counts())
        if len(kept) == len(self.frames):
            return self
        # Where several frames fit a conversation that was stopped, none of them has counted it.
        stopped = [name for name in self.uses if conversations[name][-1].startswith("stop(")]
        uses = dict(self.uses)
        for added in [[], *([frame.name] for frame in self.frames if frame.name not in kept)]:
            if not stopped:
                break
            trial = self.keeping({*kept, *added})
            trial.match(conversations, stopped)
            kept.update(added if trial.uses else [])
            uses, stopped = uses | trial.uses, trial.strays
        return replace(self.keeping(kept), uses=uses, strays=self.strays, unfit=self.unfit)

    def spoiled(self, conversations: Conversations) -> list[tuple[str, int]]:
        """For copies of its conversations with one thing wrong: what, and whether it conforms."""
        _, text = sample(conversations, list(self.uses), _SAMPLE_STEPS // 3)
        with self._loaded() as module:
            return list(map(tuple, _ask(f"spoiled({module},{text})")))

    @contextmanager
    def _loaded(self) -> Iterator[str]:
        """A Prolog module with these frames."""
        module = f"inffra_draft_{next(_drafts)}"
        text = LIBRARY + "".join(f"{frame.clause}\n" for frame in self.frames)
        try:
            _ask(f"load_draft({module},{string(text)})")
            yield module
        finally:
            postpone("program", f"unload({module})")


def uninvited(conversations: Conversations) -> set[str]:
    """The conversations in which a third or later party acts before anyone has addressed it."""
    return {
        name
        for batch, text in batches(conversations, list(conversations))
        for name, reply in zip(batch, _ask(f"uninvited({text})"), strict=True)
        if reply
    }


def cover(conversations: Conversations, names: Sequence[str], min_count: int) -> Cover:
    """Frames for the named conversations, whose core has no variant rarer than `min_count`."""
    thinned, share = _thinned(conversations, names), min_count / max(1, len(names))
    try:
        core = _core(conversations, thinned, share, _SAMPLE_STEPS)
    except LimitError:  # Content with many parts takes more work a step.
        core = _core(conversations, thinned, share, _SAMPLE_STEPS // 8)
    return _completed(core, conversations, names)


def _thinned(conversations: Conversations, names: Sequence[str]) -> list[str]:
    """Copies are no new evidence. So if most conversations have many, all are thinned alike."""
    copies: dict[int, list[str]] = {}
    for name in sorted(names):
        copies.setdefault(hash(tuple(conversations[name])), []).append(name)
    usual = median_low(map(len, copies.values())) if copies else 1
    divisor = max(1, min(usual, len(names) // _EVIDENCE))
    return [name for each in copies.values() for name in each[::divisor]]


def _core(conversations: Conversations, names: Sequence[str], share: float, steps: int) -> Cover:
    """The frames of a sample of so many steps, without the variants of less than a `share` of it.

    Its rare variants may be part of the protocol, or slips that would blur it. Both readings are
    tried, and the second is taken if it needs clearly fewer frames.
    """
    examples, text = sample(conversations, names, steps)
    least = share * len(examples) - 1e-6
    usual = Cover(_generalise(text, max(least, 2, RARE_SHARE * len(examples))), examples=examples)
    try:
        core = Cover(_generalise(text, least), examples=examples)
    except LimitError:
        if not usual.core:
            raise
        return usual
    if usual != core:
        whole, tidy = (_completed(each, conversations, examples) for each in (core, usual))
        counts = tidy.counts()
        typical = 2 * sum(counts[frame.name] for frame in tidy.detours) < len(tidy.uses)
        if typical and len(tidy.frames) < 0.75 * len(whole.frames):
            return usual
    return core


def _completed(core: Cover, conversations: Conversations, names: Sequence[str]) -> Cover:
    result = Cover(core.core, examples=core.examples)
    result.match(conversations, names)
    result.add_detours(conversations)
    return result.without_unused(conversations)


def _generalise(examples: str, least: float) -> list[Frame]:
    rows = call("mining", f"frames({examples},{least:f})", _INFERENCES, _STACK)
    return [Frame(*row) for row in rows]


def sample(conversations: Conversations, names: Sequence[str], steps: int) -> tuple[list[str], str]:
    """Some of the named conversations, the same whatever their order."""
    shuffled = random.Random(0).sample(sorted(names), len(names))
    return next(batches(conversations, shuffled, steps), ([], "[]"))


def _ask(goal: str) -> Any:
    return call("mining", goal, UNBOUNDED, _STACK)
