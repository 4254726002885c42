"""Mine a frame file from a log."""

import tempfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from inffra.errors import FileError, LimitError, SettingError
from inffra.files import PathLike, write_text
from inffra.protocol.covering import (
    LIBRARY,
    MAX_DETOURS,
    RARE_SHARE,
    Conversations,
    Cover,
    cover,
    uninvited,
)
from inffra.protocol.logs import Log, read_step_texts
from inffra.protocol.quality import Quality, assess
from inffra.reasoner import Program
from inffra.text import counted, one_line

_SHOWN = 20
_CHOICES = """\
% An agent chooses a value from what it may say. Add clauses for may_say(Agent, Performative,
% Content), here or in the agent's own file. This one lets it say a goal that it is given.
may_say(_, _, Content) :- ground(Content).
"""
_ADDRESSES = """\
% An agent chooses whom to bring in from the clauses for may_address(Agent, Performative, Party).
% This one lets it address a party that it has been told of.
may_address(_, _, Party) :- ground(Party).
"""


@dataclass(frozen=True)
class MinedProtocol:
    """A frame file, as `text`, and how it covers the log.

    `frames` gives the number of conversations that use each frame. `left_out` gives the reason for
    each conversation that does not conform to the file, and `quality` how it does on others.
    """

    text: str
    conversations: int
    frames: dict[str, int]
    left_out: dict[str, str]
    quality: Quality

    def __str__(self) -> str:
        return self.text

    def summary(self) -> str:
        """How good the protocol is, the conversations that it leaves out, and its size."""
        kept = self.conversations - len(self.left_out)
        lines = self.quality.lines()
        for reason, number in Counter(self.left_out.values()).items():
            names = [name for name in self.left_out if self.left_out[name] == reason]
            shown = ", ".join(map(one_line, names[:_SHOWN])) + (", ..." if number > _SHOWN else "")
            lines.append(f"left out {counted(number, 'conversation')} ({reason}): {shown}")
        total = f"{counted(len(self.frames), 'frame')} for {kept:,} of "
        return "\n".join([*lines, total + counted(self.conversations, "conversation")])


def mine(
    log: Log,
    output: PathLike | None = None,
    *,
    min_count: int = 1,
    force: bool = False,
    columns: Mapping[str, str] | None = None,
    content: str = "prolog",
) -> MinedProtocol:
    """Generalise the conversations in `log` to frames, and write them to `output` if it is given.

    Variants that fewer than `min_count` conversations use are left out. An existing file is
    replaced only with `force`. `columns` and `content` are those of `read_log`.
    """
    if min_count < 1:
        raise SettingError(f"min_count = {min_count}: it must be at least 1")
    if output is not None:
        _check_output(log, Path(output), force)
    read = read_step_texts(log, columns, content)
    conversations = {name: steps for name, steps in read.items() if steps}
    source = "the log" if isinstance(log, Mapping) else log
    if not conversations:
        raise FileError(f"{source} has no steps, and so nothing to mine")
    result = _mine(source, conversations, min_count, set())
    if fault := _check_fault(result.text):
        # A few parties that come from nowhere are slips, which no agent could enact.
        intruded = uninvited(conversations)
        if 0 < len(intruded) < len(conversations) / 2:
            result = _mine(source, conversations, min_count, intruded)
            fault = _check_fault(result.text)
    if fault:
        doubts = [*result.quality.doubts, f"the frames do not pass `inffra check`: {fault}"]
        result = replace(result, quality=replace(result.quality, doubts=doubts))
    if output is not None:
        write_text(output, result.text)
    return result


def _mine(
    log: PathLike, everything: Conversations, min_count: int, intruded: set[str]
) -> MinedProtocol:
    conversations = {name: steps for name, steps in everything.items() if name not in intruded}

    def mined(some: Conversations) -> tuple[Cover, Counter[str]]:
        return _cover_with_threshold(some, min_count)

    hint = "Leave out rare variants with --min-count, or mine one kind at a time"
    too_varied = LimitError(f"{log}: the conversations are too varied to mine. {hint}")
    try:
        found, counts = mined(conversations)
    except LimitError:
        raise too_varied from None
    left_out = _left_out(found, everything, min_count)
    left_out |= dict.fromkeys(intruded, "a party acts before anyone has addressed it")
    if not found.frames:
        causes = (f"conversation {one_line(name)}: {reason}" for name, reason in left_out.items())
        raise FileError(f"{log}: nothing is left to mine ({next(causes, 'each is only a stop')})")
    quality = assess(found, conversations, lambda some: mined(some)[0])
    if min_count == 1 and found.strays and quality.held_out and quality.held_out.share < 0.5:
        raise too_varied
    frames = {frame.name: counts[frame.name] for frame in found.frames}
    text = _file_text(found, frames, Counter(left_out.values()))
    return MinedProtocol(text, len(everything), frames, left_out, quality)


def _check_fault(text: str) -> str | None:
    """The first error that `check` finds in a frame file."""
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "mined.pl")
        write_text(draft, text)
        try:
            problems = Program(draft, strict=False).problems
        except FileError:
            return "they are too large to check"
    return next((one_line(each.message) for each in problems if each.severity == "error"), None)


def _check_output(log: Log, output: Path, force: bool) -> None:
    if not output.exists():
        return
    if not isinstance(log, Mapping) and Path(log).exists() and output.samefile(log):
        raise FileError(f"{output} is the log itself. Name another file for the frames")
    if not force:
        raise FileError(f"{output} exists. Name another file, or replace it with --force")


def _cover_with_threshold(
    conversations: Conversations, min_count: int
) -> tuple[Cover, Counter[str]]:
    """The frames, and how many conversations use each.

    Slips are best left out whole, so that they do not blur the rest. But where most conversations
    have some rare step, that would leave little, and only the rare frames are left out.
    """
    names = list(conversations)
    found = cover(conversations, names, min_count)
    fitting = len(names) - len(found.unfit)
    if min_count == 1:
        if 2 * len(found.uses) < fitting:
            raise LimitError
        return found, found.counts()
    found = _without_rare_conversations(found, conversations, min_count)
    if 2 * len(found.uses) >= fitting:
        return found, found.counts()
    whole = cover(conversations, names, 1)
    counts = whole.counts()
    common = whole.keeping({frame for frame, count in counts.items() if count >= min_count})
    common.match(conversations, names)
    if len(common.uses) > len(found.uses):
        return common.without_unused(conversations), counts
    return found, found.counts()


def _without_rare_conversations(
    found: Cover, conversations: Conversations, min_count: int
) -> Cover:
    while rare := {frame for frame, count in found.counts().items() if count < min_count}:
        kept = [name for name, course in found.uses.items() if rare.isdisjoint(course)]
        if rare.isdisjoint(frame.name for frame in found.core):
            uses = {name: found.uses[name] for name in kept}
            found = replace(found.keeping(found.counts().keys() - rare), uses=uses)
        else:
            found = cover(conversations, kept, min_count)
    # What is left may be general enough for some of the conversations that were set aside.
    found.match(conversations, [name for name in conversations if name not in found.uses])
    return found


def _left_out(found: Cover, conversations: Conversations, min_count: int) -> dict[str, str]:
    """The reason for each conversation that does not conform."""
    unfit = dict.fromkeys(found.unfit, "a party addresses itself, or goes on after a stop")
    rare = f"a variant with fewer than {min_count:,} conversations"
    if min_count == 1:
        rare = f"past the limit of {MAX_DETOURS} rare frames"
    return {name: unfit.get(name, rare) for name in conversations if name not in found.uses}


def _file_text(found: Cover, counts: dict[str, int], reasons: Counter[str]) -> str:
    total = max(len(found.uses), *counts.values(), 1)
    lines = [f"% Mined from {counted(total, 'conversation')}. A, B and so on are the parties."]
    lines += [
        f"% Left out: {counted(number, 'conversation')} ({reason})."
        for reason, number in reasons.items()
    ]
    lines.append(LIBRARY)
    for frame in found.frames:
        count = counts[frame.name]
        mark = ", rare" if count < RARE_SHARE * total or count <= 1 < total else ""
        lines += [
            f"% {counted(count, 'conversation')} ({count / total:.1%}){mark}",
            frame.clause,
            "",
        ]
    if any("private(may_say(" in frame.clause for frame in found.frames):
        lines.append(_CHOICES)
    if any("private(may_address(" in frame.clause for frame in found.frames):
        lines.append(_ADDRESSES)
    return "\n".join(lines)
