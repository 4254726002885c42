"""What the default learner and the paper's agent have in common."""

import heapq
from collections.abc import Iterable
from typing import Protocol

from inffra.agent.explanation import Explanation
from inffra.agent.state import EncounterState
from inffra.reasoner.moves import Move, Transition


class Decision(Protocol):
    """The options at one point of an encounter, weighed up."""

    def worth(self) -> float | None:
        """That of the best option, or None if the agent would rather not move."""

    def margin(self) -> float:
        """How much better that is than the next best."""

    def explain(self) -> Explanation: ...


class Policy(Protocol):
    """How an agent chooses and learns. events.py tells it what happens."""

    extras: str
    """What it needs Prolog to say of each step. See agent/view.pl."""

    def begin(self, encounter: EncounterState) -> None:
        """The encounter is about to have its first event."""

    def consider(self, encounter: EncounterState) -> Decision:
        """Weigh up the options, and change nothing."""

    def decide(
        self, encounter: EncounterState, wait: bool
    ) -> tuple[Decision, tuple[Move, float] | None]:
        """Choose the agent's next step, with its utility. None is to wait, pass or stop."""

    def see(self, encounter: EncounterState, transition: Transition, utility: float) -> None:
        """A step is about to be added to the encounter."""

    def unanswered(self, encounter: EncounterState) -> None:
        """The peer has stopped, or fallen silent."""

    def end(self, encounter: EncounterState) -> None:
        """The encounter is over."""

    def amend(self, encounter: EncounterState) -> None:
        """Its reward has been replaced, or the neighbours' mean disclosed."""


def lead(worths: Iterable[float]) -> float:
    """That of the best over the second best."""
    best = heapq.nlargest(2, worths)
    return best[0] - best[-1] if best else 0.0
