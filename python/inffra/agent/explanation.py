"""A decision, laid out for people and as JSON."""

from dataclasses import asdict, dataclass
from typing import Any

from inffra.agent.decision import Appraisal, Decision
from inffra.agent.enactment import at
from inffra.reasoner.terms import shown

_SHOWN = 5


@dataclass(frozen=True)
class Prediction:
    """One thing that the peer may do, if the agent makes this choice."""

    steps: list[str]
    probability: float


@dataclass(frozen=True)
class Candidate:
    """One substitution of the agent's own free variables."""

    bindings: dict[str, str]
    expected_utility: float
    predictions: list[Prediction]


@dataclass(frozen=True)
class PossibleFrame:
    frame: str
    q: float
    probability: float
    desirable: bool
    choices: list[Candidate]
    """The best first."""


@dataclass(frozen=True)
class Explanation:
    """Why an agent did, or would do, what it did. Print it, or read its fields."""

    agent: str
    peer: str
    prefix: list[str]
    state: str
    temperature: float
    chosen: str | None
    ended: str | None
    """Why the frame that it had been following ended here."""
    frames: list[PossibleFrame]
    impossible: dict[str, str]
    """Why each other frame is not possible."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        where = f"after {', '.join(self.prefix[-_SHOWN:])}" if self.prefix else "about to open"
        lines = [f"{self.agent} with {self.peer}, {where}", f"state: {self.state}"]
        if self.ended:
            lines.append(self.ended)
        for frame in self.frames:
            mark = ", chosen" if frame.frame == self.chosen else ""
            chance = f"probability {frame.probability:.2f}" if frame.desirable else "undesirable"
            lines.append(f"{frame.frame}: Q {frame.q:.3f}, {chance}{mark}")
            for choice in frame.choices[:_SHOWN]:
                bindings = ", ".join(f"{name} = {value}" for name, value in choice.bindings.items())
                source = f" from {bindings}" if bindings else ""
                lines.append(f"  expects {choice.expected_utility:.3f}{source}")
                lines += [
                    f"    {prediction.probability:.0%}: {', '.join(prediction.steps)}"
                    for prediction in choice.predictions[:_SHOWN]
                ]
            if len(frame.choices) > _SHOWN:
                lines.append(f"  and {len(frame.choices) - _SHOWN:,} more")
        lines += [f"{frame}: not possible: {reason}" for frame, reason in self.impossible.items()]
        return "\n".join(lines)


def explain(decision: Decision) -> Explanation:
    """Lay out what `decision` weighed, with the numbers that it had at the time."""
    chances = decision.probabilities()
    frames = [
        PossibleFrame(
            offer.frame,
            decision.q(offer),
            chances.get(offer, 0.0),
            decision.desirable(offer),
            _candidates(appraisal),
        )
        for offer in decision.offers
        if (appraisal := decision.appraise(offer))
    ]
    prefix = decision.view.steps[: decision.move]
    return Explanation(
        decision.view.name,
        decision.view.peer,
        list(map(str, prefix)),
        decision.choice.state,
        decision.temperature,
        decision.chosen.frame if decision.chosen else None,
        decision.ended,
        frames,
        decision.mind.reasoner.reasons(prefix, decision.choice),
    )


def _candidates(appraisal: Appraisal) -> list[Candidate]:
    assessment = appraisal.assessment
    table = assessment.table
    groups = [table.group(index) for index in range(table.groups)]
    candidates = [
        Candidate(
            {name: shown(value) for name, value in table.bindings(group.start).items()},
            at(assessment.expected, index),
            sorted(
                (each for row in group for each in _predictions(appraisal, row)),
                key=lambda prediction: -prediction.probability,
            ),
        )
        for index, group in enumerate(groups)
    ]
    return sorted(candidates, key=lambda candidate: -candidate.expected_utility)


def _predictions(appraisal: Appraisal, row: int) -> list[Prediction]:
    """The chance that the peer takes all its steps of one row, and each next frame after it."""
    assessment = appraisal.assessment
    table = assessment.table
    steps = [shown(column.text(row)) for column in table.columns if not column.own]
    chance = at(table.shares, row)
    for chances in assessment.chances:
        chance *= at(chances, row)
    predictions = [Prediction(steps, chance)] if steps else []
    for sequel, chances in assessment.sequels:
        if at(chances, row):
            group = row if sequel.origins is None else int(sequel.origins.searchsorted(row))
            first = shown(sequel.columns[0].text(sequel.group(group).start))
            step = f"{sequel.frame}, such as {first}"
            predictions.append(Prediction([*steps, step], chance * at(chances, row)))
    return predictions
