"""Enactment by expected utility: section 3.2 of Rovatsos, Fischer and Weiss (2004).

    E[u(ϑ_s)] = Σ_ϑp P(ϑ_p | ϑ_s, F, w) · Σ_j γ^j · u(step j) · P(the peer goes on up to step j)

The paper's peer model takes that last chance to be 1. Past a `then`, the sum goes on for one frame.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from inffra.agent.mind import Mind
from inffra.agent.utility import column_values
from inffra.reasoner.tables import Column, Table, Values


@dataclass(slots=True)
class Standing:
    """Where the encounter stands when a frame is assessed."""

    peer: str
    move: int
    earned: Values
    later: float
    """The worth of coming to a second `then`."""
    before: Sequence[Column] = ()
    """In a sequel, the steps before it, for a utility function."""


@dataclass(slots=True)
class Assessment:
    """What the ways of going on with one frame are worth."""

    table: Table
    totals: Values
    """Of each row."""
    expected: Values
    """Of each group, which is one substitution of the agent's own."""
    values: list[Values]
    """Of each step, net of the cost of messages."""
    chances: list[Values]
    """That the peer takes each step, once it has come to it. 1 for the agent's own."""
    sequels: list[tuple[Table, Values]]
    """For each next frame that the peer would start, its chance after each row."""

    def best(self, among: list[int] | None = None) -> tuple[float, int]:
        """The expected utility of ϑ*, and the most desirable row under it. `among` are groups."""
        if among:
            group = max(among, key=partial(at, self.expected))
        else:
            group = 0 if isinstance(self.expected, float) else int(self.expected.argmax())
        rows = self.table.group(group)
        row = rows.start
        if len(rows) > 1 and not isinstance(self.totals, float):
            row += int(self.totals[rows.start : rows.stop].argmax())
        return at(self.expected, group), row

    def promises(self, row: int) -> bool:
        """Whether `row` could pay, or lead on, if only the peer went along."""
        unforeseen = self.table.guessed or self.table.outline.chains
        return unforeseen or sum(at(value, row) for value in self.values) > 0


def at(values: Values, row: int) -> float:
    """The value of one row."""
    return values if isinstance(values, float) else float(values[row])


def assess(mind: Mind, table: Table, standing: Standing, sequel: bool = False) -> Assessment:
    """The expected utility of each of the agent's own substitutions in `table`."""
    gamma = mind.settings.gamma
    values = _step_values(mind, table, standing)
    chances: list[Values] = []
    totals: Values = 0.0
    weight: Values = 1.0
    for move, (column, value) in enumerate(zip(table.columns, values, strict=True), standing.move):
        chance: Values = 1.0
        if mind.predicts and column.evidence and not column.own:
            chance = mind.going_on.predict(column.evidence, standing.peer, move, mind.learning)
        if chances:
            weight = _times(weight * gamma, chance)
            totals = _plus(totals, _times(weight, value))
        else:
            weight, totals = chance, _times(chance, value)
        chances.append(chance)

    sequels: list[tuple[Table, Values]] = []
    if not table.outline.chains:
        if mind.filter:
            totals = totals + weight * _filter_gain(mind, table, standing, values)
    elif sequel:
        totals = _plus(totals, _times(weight, gamma * standing.later))
    else:
        earned = standing.earned + sum(values) if mind.filter else 0.0
        before = table.columns if mind.utility else ()
        after = Standing(standing.peer, standing.move + len(values), earned, standing.later, before)
        beyond, sequels = _beyond(mind, table, after)
        totals = _plus(totals, _times(weight * gamma, beyond))
    return Assessment(table, totals, _by_group(table, totals), values, chances, sequels)


def _plus(one: Values, other: Values) -> Values:
    """Most steps are worth 0 and most chances are 1, and those need no pass over an array."""
    if isinstance(other, float) and other == 0:
        return one
    return other if isinstance(one, float) and one == 0 else one + other


def _times(one: Values, other: Values) -> Values:
    if isinstance(other, float) and other in (0.0, 1.0):
        return one if other else 0.0
    return other if isinstance(one, float) and one == 1.0 else one * other


def _by_group(table: Table, values: Values) -> Values:
    if table.starts is None or isinstance(values, float):
        return values
    return np.add.reduceat(values * table.shares, table.starts)


def _step_values(mind: Mind, table: Table, standing: Standing) -> list[Values]:
    columns = table.columns
    if mind.utility is None:
        values = [column.utility for column in columns]
    else:
        given = column_values(mind.utility, [*standing.before, *columns], table.rows)
        values = (given[0].tolist() if table.rows == 1 else list(given.T))[-len(columns) :]
    if cost := mind.settings.message_cost:
        values = [
            value - cost if column.own and not column.pattern.is_action else value
            for column, value in zip(columns, values, strict=True)
        ]
    return values


def _filter_gain(mind: Mind, table: Table, standing: Standing, values: list[Values]) -> Values:
    """How much the filter is predicted to add to the reward, if the encounter ends this way."""
    evidence = table.columns[-1].evidence
    assert mind.filter and evidence
    reward = standing.earned + sum(values)
    move = standing.move + len(values) - 1
    mean = mind.others.predict_mean(evidence, standing.peer, move, reward)
    return mind.filter(reward, mean) - reward  # type: ignore[type-var]


def _beyond(mind: Mind, table: Table, after: Standing) -> tuple[Values, list[tuple[Table, Values]]]:
    """The worth of each row's situation: what the peer would do there, or the agent's best."""
    own: Values | None = None
    replies: dict[str, tuple[Table, Values, Values]] = {}
    for sequel in table.sequels:
        assessed = assess(mind, sequel, _narrowed(after, sequel), sequel=True)
        value = _by_origin(sequel, assessed.expected, table.rows)
        if sequel.columns[0].own:
            own = _most(value, 0.0 if own is None else own)
            continue
        chance = _by_origin(sequel, _by_group(sequel, assessed.chances[0]), table.rows)
        if alike := replies.get(key := sequel.columns[0].pattern.key):
            sequel, value, chance = alike[0], _most(value, alike[1]), _most(chance, alike[2])
        replies[key] = sequel, value, chance

    # Each reply has its chance if none before it is made, and what is left is that of a stop.
    # The paper's model has no such chances, and takes the replies to be equally likely.
    worth: Values = 0.0
    left: Values = 1.0 if mind.predicts else 1 / max(len(replies), 1)
    chances: list[tuple[Table, Values]] = []
    for count, (sequel, value, chance) in enumerate(replies.values(), 1):
        worth = _plus(worth, _times(value, left))
        chances.append((sequel, _times(chance, left)))
        if mind.predicts and count < len(replies):
            left = left - chances[-1][1]
    if own is not None:
        worth = _most(worth, own) if replies else own
    return worth, chances


def _most(one: Values, other: Values) -> Values:
    if isinstance(one, float) and isinstance(other, float):
        return max(one, other)
    return np.maximum(one, other)


def _narrowed(after: Standing, sequel: Table) -> Standing:
    """`after`, with what it has for each row of a table picked out for the rows of `sequel`."""
    rows = sequel.sources
    if rows is None:
        return after
    earned = after.earned if isinstance(after.earned, float) else after.earned[rows]
    before = [column.taken(rows) for column in after.before]
    return Standing(after.peer, after.move, earned, after.later, before)


def _by_origin(sequel: Table, values: Values, rows: int) -> Values:
    """The best of the groups that go on from each row, or 0 where none does."""
    if sequel.origins is None:
        return values
    best = np.zeros(rows)
    best[sequel.origins] = -np.inf
    np.maximum.at(best, sequel.origins, values)
    return best
