"""What the end of an encounter brings beyond the utilities of its steps.

That is what `reward()` adds, what a filter makes of the others' reward, and what the agent's last
move does to its next encounter with the peer. Each is learned.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inffra.agent.mind import Mind, Record
from inffra.agent.state import EncounterState
from inffra.agent.trail import Trail, as_last_move
from inffra.agent.tree import Value
from inffra.learning.examples import LAST_REPLY, MEETING, PEER, PREVIOUS, TIME, Attributes
from inffra.learning.filters import Floats

_LATE_REWARD = "late reward"
_NEXT_ENCOUNTER = "next encounter"


class Ending(NamedTuple):
    """A way for an encounter to end."""

    trail: Trail
    earned: float
    slot: str
    """That of its last step, or "stop"."""

    @classmethod
    def of(cls, encounter: EncounterState) -> "Ending":
        trail = encounter.trail
        return cls(trail, encounter.utility, trail.slot if encounter.stage.complete else "stop")

    def attributes(self, context: Attributes) -> Attributes:
        return {**context, **self.trail.attributes, "ending": self.slot, "~earned#": self.earned}


def endings_matter(mind: Mind) -> bool:
    return has_hidden_rewards(mind) or heeds_last_move(mind)


def has_hidden_rewards(mind: Mind) -> bool:
    """Whether an encounter may be worth more or less than the utilities of its steps."""
    return bool(mind.blind or mind.filter or is_rewarded(mind))


def is_rewarded(mind: Mind) -> bool:
    return _LATE_REWARD in mind.amounts.regressions


def heeds_last_move(mind: Mind) -> bool:
    """Whether anything has been found to depend on how the previous encounter ended."""
    return any(model.relies_on(PREVIOUS) for model in mind.models.values())


def ending_values(
    mind: Mind, context: Attributes, record: Record, endings: Sequence[Ending], optimism: float
) -> list[Value]:
    if not endings:
        return []
    means, bonuses, span = np.zeros(len(endings)), np.zeros(len(endings)), mind.span(record)
    if is_rewarded(mind):
        rows = [ending.attributes(context) for ending in endings]
        means, deviations = mind.amounts.predict(_LATE_REWARD, rows, _late_span(mind, record))
        bonuses = optimism * deviations
    elif mind.blind:
        means += span
    if mind.filter:
        gains, hopes = filter_gains(mind, context, endings, means, span)
        means, bonuses = means + gains, bonuses + optimism * hopes
    if heeds_last_move(mind):
        means = means + _effects(mind, context, record, [each.trail for each in endings])
    return list(map(Value, means.tolist(), (means + bonuses).tolist()))


def _effects(mind: Mind, context: Attributes, record: Record, trails: Sequence[Trail]) -> Floats:
    """How much more the next encounter is worth after each trail than if nothing were said."""
    keys = [(id(trail.last_move), id(trail.last_reply)) for trail in trails]
    distinct = dict(zip(keys, trails, strict=True))
    lasts = [
        {
            **(as_last_move(trail.last_move) or record.last_move),
            **as_last_move(trail.last_reply, LAST_REPLY),
        }
        for trail in distinct.values()
    ]
    rows = [_effect_attributes(context, last) for last in [record.last_move, *lasts]]
    worths, _ = mind.values.predict(_NEXT_ENCOUNTER, rows, mind.span(record))
    effects = dict(zip(distinct, worths[1:] - worths[0], strict=True))
    return np.array([effects[key] for key in keys])


def filter_gains(
    mind: Mind,
    context: Attributes,
    endings: Sequence[Ending],
    late: Floats | float,
    span: float,
) -> tuple[Floats, Floats]:
    """What the filter is predicted to add, and what optimism about the others would add to that.

    Their part is taken to be 2M - R, which is the peer's reward where M is the mean of the two.
    """
    others, bonuses = np.zeros((2, len(endings)))
    if not (mind.filter and endings):
        return others, bonuses
    for slot in dict.fromkeys(ending.slot for ending in endings):
        members = [index for index, ending in enumerate(endings) if ending.slot == slot]
        rows = [endings[index].attributes(context) for index in members]
        others[members], bonuses[members] = mind.amounts.predict(_others(slot), rows, span)
    own = np.array([ending.earned for ending in endings]) + late
    filtered, hoped = (mind.filter(own, (own + each) / 2) for each in (others, others + bonuses))
    return filtered - own, np.abs(hoped - filtered)


def teach_late_reward(mind: Mind, encounter: EncounterState) -> None:
    _teach(mind, encounter, _LATE_REWARD, encounter.correction)


def teach_correction(mind: Mind, row: Attributes, amount: float, count: float) -> None:
    """As if `reward()` had added `amount` to `count` encounters that ended like `row`."""
    mind.amounts.learn(_LATE_REWARD, row, amount, mind.options.reward_scale, count, linear=False)


def teach_others(mind: Mind, encounter: EncounterState) -> None:
    if encounter.mean is not None:
        question = _others(Ending.of(encounter).slot)
        _teach(mind, encounter, question, 2 * encounter.mean - encounter.reward)


def teach_next_encounter(mind: Mind, context: Attributes, worth: float, span: float) -> None:
    """After the last move in `context`, an encounter has begun that is `worth` so much."""
    last_move = {name: value for name, value in context.items() if name.startswith(PREVIOUS)}
    # The linear model would take what tells good peers from bad ones for an effect.
    row = _effect_attributes(context, last_move)
    mind.values.learn(_NEXT_ENCOUNTER, row, worth, span, linear=False)


def _teach(mind: Mind, encounter: EncounterState, question: str, amount: float) -> None:
    row, told = Ending.of(encounter).attributes(encounter.context), encounter.taught.get(question)
    if told is None:
        span = _late_span(mind, mind.records.get(encounter.peer))
        # A late reward is often amended, and the linear model cannot take that back.
        mind.amounts.learn(question, row, amount, span, linear=question != _LATE_REWARD)
    elif amount != told:
        mind.amounts.amend(question, row, amount - told)
    encounter.taught[question] = amount


def _others(slot: str) -> str:
    return f"others' reward after {slot}"


def _late_span(mind: Mind, record: Record) -> float:
    span = mind.span(record)
    return max(span, min(record.stakes, 4 * span)) if record.gain or not mind.blind else 4 * span


def _effect_attributes(context: Attributes, last_move: Attributes) -> Attributes:
    return {PEER: context[PEER], MEETING: context[MEETING], TIME: context[TIME], **last_move}
