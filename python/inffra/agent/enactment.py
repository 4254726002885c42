"""Enactment by expected utility: section 3.2 of Rovatsos, Fischer and Weiss (2004).

    E[u(ϑ_s)] = Σ_ϑp P(ϑ_p | ϑ_s, F, w) · Σ_j γ^j · u(step j)

Past a `then`, the sum goes on for one frame, and the peer's replies there count equally.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from inffra.agent.endings import Ending, filter_gains
from inffra.agent.mind import Mind
from inffra.agent.state import EncounterState
from inffra.agent.utility import path_values
from inffra.reasoner.moves import Move, Path, Sequel


@dataclass(slots=True, eq=False)
class Enactment:
    """One path through a frame, and what it is worth."""

    path: Path
    before: Sequence[Move]
    """In a sequel, the steps that lead to it."""
    values: Sequence[float] = ()
    """Of each step, net of the cost of messages."""
    ending: float = 0.0
    """What a filter is predicted to add, if the encounter ends with it."""
    total: float = 0.0
    share: float = 1.0
    """P(ϑ_p | ϑ_s, F, w)."""
    sequels: list[list["Enactment"]] = field(default_factory=list)


@dataclass(slots=True)
class Choice:
    """One substitution of the agent's own variables, with each of the peer's."""

    enactments: list[Enactment]
    expected: float

    def best(self) -> Enactment:
        return max(self.enactments, key=lambda each: each.total)


def assess(
    mind: Mind, encounter: EncounterState, paths: Sequence[Path], later: float
) -> list[Choice]:
    """`later` is the worth of coming to a second `then`."""
    enactments = [Enactment(path, ()) for path in paths]
    everything = list(enactments)
    for each in enactments:
        for sequel in each.path.sequels:
            each.sequels.append([Enactment(path, each.path.moves) for path in sequel.paths])
            everything += each.sequels[-1]
    sequences = [[*each.before, *each.path.moves] for each in everything]
    given = path_values(mind.utility, sequences)
    endings = {}
    for each, moves, utilities in zip(everything, sequences, given, strict=True):
        values = [value - mind.cost(move) for move, value in zip(moves, utilities, strict=True)]
        each.values = values[len(each.before) :]
        if mind.filter and not each.path.chains:
            trail = encounter.trail
            for move in moves:
                trail = trail.after(move)
            endings[each] = Ending(trail, encounter.reward + sum(values), trail.slot)
    span = mind.span(mind.records.get(encounter.peer))
    gains, _ = filter_gains(mind, encounter.context, list(endings.values()), 0.0, span)
    for each, gain in zip(endings, gains, strict=True):
        each.ending = gain
    return _choices(enactments, mind.settings.gamma, later)


def _choices(enactments: list[Enactment], gamma: float, later: float) -> list[Choice]:
    # A next frame that is possible after any path counts after all, as 0 where it is not.
    live = {sequel.frame: sequel for each in enactments for sequel in each.path.sequels}
    for each in enactments:
        weight, each.total = 1.0, each.values[0]
        for value in each.values[1:]:
            weight *= gamma
            each.total += weight * value
        if each.path.chains:
            beyond = later if each.before else _beyond(each, live.values(), gamma, later)
            each.total += weight * gamma * beyond
        else:
            each.total += weight * each.ending
    choices = []
    for _, group in groupby(enactments, lambda each: each.path.bindings):
        members = list(group)
        sigma = sum(each.path.sigma for each in members)
        for each in members:
            each.share = each.path.sigma / sigma if sigma else 1 / len(members)
        choices.append(Choice(members, sum(each.share * each.total for each in members)))
    return choices


def _beyond(enactment: Enactment, live: Iterable[Sequel], gamma: float, later: float) -> float:
    """The worth of its situation: what the peer would do there, or the agent's best."""
    own: list[float] = []
    replies: dict[str, float] = {}
    frames = (sequel.frame for sequel in enactment.path.sequels)
    possible = dict(zip(frames, enactment.sequels, strict=True))
    for sequel in live:
        choices = _choices(possible.get(sequel.frame, []), gamma, later)
        value = max((choice.expected for choice in choices), default=0.0)
        if sequel.paths[0].moves[0].own:
            own += [value, 0.0]
        else:
            replies[sequel.start] = max(value, replies.get(sequel.start, value))
    waiting = [sum(replies.values()) / len(replies)] if replies else []
    return max(own + waiting, default=0.0)
