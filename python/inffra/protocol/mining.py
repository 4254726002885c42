"""Mine a frame file from a log.

Prolog generalises from a sample. The whole log is then matched against the result, which counts
each frame's use and finds the conversations that the sample lacked.
"""

import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from inffra.errors import FileError, SettingError
from inffra.files import PathLike, write_text
from inffra.protocol.logs import batches, read_step_texts
from inffra.reasoner import UNBOUNDED, Program, call

_SAMPLE_STEPS = 10_000
_STACK = 512 * 2**20
_RARE_SHARE = 0.01
_LIBRARY = ":- use_module(library(inffra)).\n"
_CHOICES = """\
% Before an agent can choose a value, it needs to know what it may say: add clauses for
% may_say(Agent, Performative, Content), here or in a file of its own, and utility/3.
may_say(_, _, Content) :- ground(Content).
"""

_Conversations = Mapping[str, Sequence[str]]
_Uses = dict[str, tuple[str, ...]]  # the frames that each conversation goes through


class _Frame(NamedTuple):
    name: str
    clause: str


@dataclass(frozen=True)
class MinedProtocol:
    """A frame file, as `text`, and how it covers the log.

    `frames` gives the number of conversations that use each frame. `left_out` gives the reason for
    each conversation that does not conform to the file.
    """

    text: str
    conversations: int
    frames: dict[str, int]
    left_out: dict[str, str]

    def __str__(self) -> str:
        return self.text

    def summary(self) -> str:
        """The size of the protocol, and the conversations that it leaves out."""
        kept = self.conversations - len(self.left_out)
        lines = [
            f"left out conversation {name}: {reason}" for name, reason in self.left_out.items()
        ]
        total = f"{_count(len(self.frames), 'frame')} for {kept:,} of "
        return "\n".join([*lines, total + _count(self.conversations, "conversation")])


def mine(
    log: PathLike, output: PathLike | None = None, *, min_count: int = 1, force: bool = False
) -> MinedProtocol:
    """Generalise the conversations in `log` to frames, and write them to `output` if it is given.

    Variants that fewer than `min_count` conversations use are left out. An existing file is
    replaced only with `force`.
    """
    if min_count < 1:
        raise SettingError(f"min_count = {min_count}: it must be at least 1")
    if output is not None:
        _check_output(Path(log), Path(output), force)
    conversations = read_step_texts(log)
    if not conversations:
        raise FileError(f"{log}: there is no conversation to mine")

    frames, uses = _cover(conversations, list(conversations))
    unfit = conversations.keys() - uses.keys()
    while rare := {frame for frame, count in _counts(uses).items() if count < min_count}:
        frames, uses = _cover(conversations, [n for n in uses if rare.isdisjoint(uses[n])])
    reasons = {
        name: "it is not between two parties, or it goes on after a stop"
        if name in unfit
        else f"fewer than {min_count:,} conversations take its course"
        for name in conversations
        if name not in uses
    }
    if not frames:
        first = next(iter(reasons.items()), None)
        cause = "conversation {}: {}".format(*first) if first else "each is only a stop"
        raise FileError(f"{log}: no conversation is left to mine ({cause})")
    # Without the noise, the frames may have become general enough for some that were left out.
    uses |= _match(frames, conversations, list(reasons))[0]
    left_out = {name: reason for name, reason in reasons.items() if name not in uses}

    counts = _counts(uses)
    text = _file_text(frames, counts, len(uses), Counter(left_out.values()))
    if output is not None:
        write_text(output, text)
    return MinedProtocol(
        text, len(conversations), {frame.name: counts[frame.name] for frame in frames}, left_out
    )


def _check_output(log: Path, output: Path, force: bool) -> None:
    if output.exists() and log.exists() and output.samefile(log):
        raise FileError(f"{output} is the log itself. Name another file for the frames")
    if output.exists() and not force:
        raise FileError(f"{output} exists. Name another file, or replace it with --force")


def _cover(conversations: _Conversations, names: list[str]) -> tuple[list[_Frame], _Uses]:
    """Frames to which the named conversations conform, except those that no frames could fit."""
    if not names:
        return [], {}
    shuffled = random.Random(0).sample(names, len(names))
    examples = dict.fromkeys(next(batches(conversations, shuffled, _SAMPLE_STEPS))[0])
    frames = _generalise(conversations, list(examples))
    # A few of each kind at first: many would make a rare slip look like a habit.
    quota, pending = 2, names
    while True:
        uses, misfits = _match(frames, conversations, pending)
        kinds = [[name for name in kind if name not in examples] for kind in misfits]
        if any(kinds):
            examples |= dict.fromkeys(name for kind in kinds for name in kind[:quota])
            frames = _generalise(conversations, list(examples))
            quota, pending = 4 * quota, [name for kind in kinds for name in kind]
        elif pending is names:
            return frames, uses
        else:
            pending = names


def _generalise(conversations: _Conversations, names: list[str]) -> list[_Frame]:
    _, text = next(batches(conversations, names, float("inf")))
    return [_Frame(*row) for row in call("mining", f"frames({text})", UNBOUNDED, _STACK)]


def _match(
    frames: list[_Frame], conversations: _Conversations, names: list[str]
) -> tuple[_Uses, list[list[str]]]:
    """The uses of those that conform, and the others, grouped by the way they go wrong."""
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "mined.pl")
        write_text(draft, _LIBRARY + "\n".join(frame.clause for frame in frames))
        program = Program(draft)
    uses: _Uses = {}
    misfits = defaultdict(list)
    courses: dict[tuple[str, ...], tuple[str, ...]] = {}  # shared, as most conversations are alike
    for batch, text in batches(conversations, names):
        replies = call("mining", f"uses({program.module},{text})", UNBOUNDED, _STACK)
        for name, reply in zip(batch, replies, strict=True):
            if isinstance(reply, int):
                misfits[reply].append(name)
            else:
                uses[name] = courses.setdefault(tuple(reply), tuple(reply))
    return uses, list(misfits.values())


def _counts(uses: _Uses) -> Counter[str]:
    return Counter(frame for course in uses.values() for frame in course)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _file_text(
    frames: list[_Frame], counts: Counter[str], total: int, reasons: Counter[str]
) -> str:
    lines = [f"% Mined from {_count(total, 'conversation')}. A and B are the two parties."]
    lines += [f"% Left out {number:,} more: {reason}." for reason, number in reasons.items()]
    lines.append(_LIBRARY)
    for frame in frames:
        count = counts[frame.name]
        mark = ", rare" if count < _RARE_SHARE * total or count <= 1 < total else ""
        lines += [f"% {_count(count, 'conversation')} ({count / total:.1%}){mark}", frame.clause, ""]
    if any("private(may_say(" in frame.clause for frame in frames):
        lines.append(_CHOICES)
    return "\n".join(lines)
