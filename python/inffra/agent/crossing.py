"""Where either party may move, their steps may cross. Both then take them in one order."""

from inffra.agent.mind import Mind
from inffra.agent.state import EncounterState
from inffra.reasoner import Step
from inffra.reasoner.moves import Stage, Transition

_MOST_IN_FLIGHT = 32


def note_step(encounter: EncounterState, step: Step, stage: Stage) -> None:
    """`step` is about to lead to `stage`. The peer's last step may have overtaken others."""
    flying = encounter.in_flight
    if step.sender != encounter.name:
        if stage.own_turn or stage.peer_turn:
            flying.clear()
    elif flying or encounter.stage.peer_turn:
        flying.append((encounter.stage, step))
        del flying[:-_MOST_IN_FLIGHT]


def cross(mind: Mind, extras: str, encounter: EncounterState, step: Step) -> Transition | None:
    """Take the peer's `step` before the agent's latest ones, if it fits there.

    If those then fit no frame, the encounter's stage is one at which nobody may move.
    """
    flying, view = encounter.in_flight, encounter.view(extras)
    for index in reversed(range(len(flying))):
        before, own = flying[index][0], [each for _, each in flying[index:]]
        steps = encounter.steps[: -len(own)]
        earlier = view._replace(position=before.position, steps=steps)
        if before.peer_turn and (heard := mind.reasoner.step(earlier, step, "heard")):
            break
    else:
        return None
    steps.append(step)
    stages = [*encounter.stages[: -len(own)], heard.stage]
    flying.clear()
    for each in own:
        flying.append((stages[-1], each))
        later = view._replace(position=stages[-1].position, steps=steps)
        again = mind.reasoner.step(later, each, "past")
        stages.append(again.stage if again else Stage("[]", (), True, "", False, False))
        steps.append(each)
    if not encounter.over:
        encounter.steps, encounter.stages, encounter.stage = steps, stages, stages[-1]
    return heard
