"""How mined frames do on conversations that they were not mined from, and on spoiled ones."""

import random
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from inffra.errors import LimitError
from inffra.protocol.covering import Conversations, Cover

_MOST_HELD_OUT = 500
_SPOILINGS = {
    "dropped": "a step dropped",
    "swapped": "two steps swapped",
    "changed": "a repeated value changed",
}


class Tally(NamedTuple):
    conforming: int
    conversations: int

    @property
    def share(self) -> float:
        return self.conforming / self.conversations

    def __str__(self) -> str:
        return f"{self.conforming:,} of {self.conversations:,}"


@dataclass(frozen=True)
class Quality:
    held_out: Tally | None
    """None where the log is too small to hold any conversation out."""
    spoiled: dict[str, Tally]
    """By what is wrong in the copies. The true protocol may allow some of them."""
    doubts: list[str]
    """Why the result is poor, if it is."""

    def lines(self) -> list[str]:
        held_out = f"{self.held_out} conform" if self.held_out else "none, since the log is small"
        spoiled = ", ".join(f"{tally} with {how}" for how, tally in self.spoiled.items())
        return [
            f"held out: {held_out}",
            *([f"spoiled copies that still conform: {spoiled}"] if spoiled else []),
            *(f"poor result: {doubt}" for doubt in self.doubts),
        ]


def assess(
    found: Cover, conversations: Conversations, mine: Callable[[Conversations], Cover]
) -> Quality:
    """`found` is what `mine` makes of all the conversations."""
    held_out, verdicts = (
        _held_out(found, conversations, mine),
        Counter(found.spoiled(conversations)),
    )
    spoiled = {
        how: Tally(verdicts[kind, 1], total)
        for kind, how in _SPOILINGS.items()
        if (total := verdicts[kind, 0] + verdicts[kind, 1])
    }
    changed = spoiled.get(_SPOILINGS["changed"], Tally(0, 1))
    doubts = {
        "many new conversations will not fit these frames": held_out and held_out.share < 0.9,
        "the frames miss that some values must repeat earlier ones": changed.share > 0.1,
        "the frames say little about the order of the steps": (
            sum(verdicts[kind, 1] for kind in _SPOILINGS) > verdicts.total() / 2
        ),
        "there are more frames than a reader can follow": len(found.frames) > 100,
    }
    return Quality(held_out, spoiled, [doubt for doubt, holds in doubts.items() if holds])


def _held_out(
    found: Cover, conversations: Conversations, mine: Callable[[Conversations], Cover]
) -> Tally | None:
    """A large log has conversations that the core never saw. A small one is mined again."""
    names = sorted(conversations.keys() - set(found.unfit))
    random.Random(1).shuffle(names)
    examples = set(found.examples)
    unseen = [name for name in names if name not in examples]
    if len(unseen) >= _MOST_HELD_OUT:
        held, trial = unseen[:_MOST_HELD_OUT], Cover(found.core)
    elif len(names) >= 10:
        held, trial = names[: min(len(names) // 5, _MOST_HELD_OUT)], Cover([])
        with suppress(LimitError):
            mined = mine({name: conversations[name] for name in names[len(held) :]})
            trial = Cover(mined.frames)
    else:
        return None
    trial.match(conversations, held)
    return Tally(len(trial.uses), len(held))
