"""An agent as a negotiator in negmas's alternating offers mechanism."""

import copy
import math
import threading
from numbers import Integral
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from inffra.agent import Agent
from inffra.errors import InffraError, SettingError
from inffra.files import PathLike
from inffra.reasoner import Step, Term, atom

try:
    from negmas.sao import ResponseType, SAOCallNegotiator, SAOResponse, SAOState
except ImportError as error:
    raise ImportError("this needs negmas: pip install 'inffra[negmas]'") from error

Outcome = tuple[Any, ...]

FRAMES = Path(__file__).with_name("negmas.pl")
_MOST_OUTCOMES = 1_000_000
_FAR = 4
"""More moves to go than this look alike to the agent."""

_lock = threading.RLock()
_briefed_by: WeakKeyDictionary[Agent, object] = WeakKeyDictionary()
"""An agent knows one domain at a time, but may be in several negotiations."""


def negotiating_agent(name: str = "inffra", *files: PathLike, **settings: Any) -> Agent:
    """An `Agent` with the frames of negmas.pl and any `files`. The ufun does any discounting."""
    return Agent(name, FRAMES, *files, **{"gamma": 1.0, **settings})


class InffraNegotiator(SAOCallNegotiator):  # type: ignore[misc]
    """Lets `agent` negotiate with one opponent. What it learns stays with the agent.

    - `peer`: the agent's name for the opponent. It learns about each name, and about all.
    - `candidates`: how many outcomes it weighs for an offer, besides those that it is offered.

    Other keywords are negmas's, such as `ufun`. For an agent with other frames of `offer` and
    `accept`, override `brief`, `brief_turn`, `content` and `outcome`.
    """

    _error: InffraError | None

    def __init__(
        self,
        agent: Agent | None = None,
        peer: str = "opponent",
        candidates: int = 200,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.agent = agent or negotiating_agent()
        if peer == self.agent.name:
            raise SettingError(f"peer = {peer!r}: that is the agent's own name")
        if candidates < 1:
            raise SettingError(f"candidates = {candidates}: it must be at least 1")
        self.peer = peer
        self.conversation: str | None = self.id
        """The agent's id for the encounter, as in `agent.disclose(mean, conversation)`."""
        self._candidates = candidates
        self._reset()

    def brief(self) -> None:
        """Replace what the agent knows of the domain."""
        if not self._outcomes:
            self._survey()
        self.agent.forget("outcome(_,_)")
        self.agent.tell(*(self._fact(content, self.nmi.state) for content in self._outcomes))

    def brief_turn(self, state: SAOState) -> None:
        """Tell the agent the time, and what the offer and any changing outcomes are now worth."""
        facts = [f"clock({int(10 * state.relative_time)},{self._moves_to_go(state)})"]
        outdated = ["clock(_,_)", "fading(_)"]
        if (offer := state.current_offer) is not None:
            content = self.content(offer, own=False)
            self._outcomes[content] = offer
            outdated.append(f"outcome({content},_)")
            facts.append(self._fact(content, state))
        if not self.ufun.is_stationary():
            outdated.append("outcome(_,_)")
            later = _moved(state, 1)  # By then at the latest, the peer has seen an offer.
            for content in self._outcomes:
                facts.append(self._fact(content, state))
                if self._worth(content, later) < self._reserved:
                    facts.append(f"fading({content})")
        self.agent.forget(*outdated)
        self.agent.tell(*facts)

    def content(self, outcome: Outcome, own: bool) -> str:
        """The term for `outcome`, in an offer that is the agent's `own` or its peer's."""
        # Not a list: SWI-Prolog's index on lists in facts gets slower each time they are replaced.
        return Term.read(f"deal({','.join(map(_term, outcome))})")

    def outcome(self, content: Term) -> Outcome:
        """What the agent means by offering `content`."""
        return self._outcomes[content]

    def on_negotiation_start(self, state: SAOState) -> None:
        super().on_negotiation_start(state)
        self._reset()

    def __call__(self, state: SAOState, dest: str | None = None) -> SAOResponse:
        # negmas calls again after an exception, when the agent has already dropped the encounter.
        if self._error:
            raise self._error
        try:
            with _lock:
                steps = self._turn(state)
        except InffraError as error:
            self._error = error
            raise
        if not steps or steps[0].content is None:
            return SAOResponse(ResponseType.END_NEGOTIATION, None)
        if steps[0].performative == "accept":
            return SAOResponse(ResponseType.ACCEPT_OFFER, state.current_offer)
        return SAOResponse(ResponseType.REJECT_OFFER, self.outcome(steps[0].content))

    def on_negotiation_end(self, state: SAOState) -> None:
        super().on_negotiation_end(state)
        with _lock:
            if self.agent.finished(self.conversation, self.peer):
                return
            if state.agreement is None:
                self.agent.silence(self.conversation, self.peer)
            else:
                self._take_over()
                self.brief_turn(_moved(state, -1))  # The step of the deal is over.
                self._hear("accept", self.content(state.agreement, own=True))

    def _reset(self) -> None:
        self._outcomes: dict[str, Outcome] = {}
        self._zero, self._unit, self._reserved = 0.0, 1.0, -math.inf
        self._opened = False
        self._error = None
        self._ticket = object()

    def _take_over(self) -> None:
        if _briefed_by.get(self.agent) is not self._ticket:
            self.brief()
            _briefed_by[self.agent] = self._ticket

    def _turn(self, state: SAOState) -> list[Step]:
        if self.nmi.n_negotiators != 2:
            raise InffraError(
                f"an encounter has two parties, but this negotiation has {self.nmi.n_negotiators}"
            )
        self._opened |= state.current_offer is None and state.step == 0
        self._take_over()
        self.brief_turn(state)
        if state.current_offer is None:
            return self.agent.open(self.peer, conversation=self.conversation)
        return self._hear("offer", self.content(state.current_offer, own=False))

    def _hear(self, performative: str, content: str) -> list[Step]:
        step = f"{performative}({atom(self.peer)},{atom(self.agent.name)},{content})"
        return self.agent.hear(step, self.conversation)

    def _moves_to_go(self, state: SAOState) -> int:
        if self.nmi.n_steps is None:
            return _FAR
        steps: int = self.nmi.n_steps - state.step - 1
        return min(steps if self.nmi.one_offer_per_step else 2 * steps + self._opened, _FAR)

    def _survey(self) -> None:
        """Pick the candidates, most densely among the best, and scale utility to 0..1."""
        space = self.nmi.outcome_space
        if self.ufun is None:
            raise InffraError(f"{self.name} has no utility function. Give it a ufun")
        if not space.is_discrete() or space.cardinality > _MOST_OUTCOMES:
            raise InffraError(
                f"the outcome space must be discrete, with at most {_MOST_OUTCOMES:,} outcomes. "
                f"Use its to_discrete()"
            )
        outcomes = list(space.enumerate())
        values = np.array([float(self.ufun(outcome)) for outcome in outcomes])
        ranked = [index for index in np.argsort(-values, kind="stable") if values[index] > -np.inf]
        if not ranked or not np.isfinite(values[ranked[0]]):
            raise InffraError(f"the ufun of {self.name} gives no finite best value")
        reserved = self.ufun.reserved_value
        known = reserved is not None and math.isfinite(reserved)
        self._reserved = reserved if known else -math.inf
        self._zero = reserved if known else values[ranked[-1]]
        self._unit = abs(values[ranked[0]] - self._zero) or 1.0
        rational = [index for index in ranked if values[index] >= self._zero]
        if (spare := len(rational) - self._candidates) > 0:
            skips = spare * np.linspace(0, 1, self._candidates) ** 2
            rational = [rational[rank + int(skip)] for rank, skip in enumerate(skips)]
        for index in rational:
            self._outcomes[self.content(outcomes[index], own=True)] = outcomes[index]

    def _worth(self, content: str, state: SAOState) -> float:
        outcome = self._outcomes[content]
        if hasattr(self.ufun, "eval_on_state") and math.isfinite(self.ufun(outcome)):
            return float(self.ufun.eval_on_state(outcome, self.nmi, state))
        return float(self.ufun(outcome))

    def _fact(self, content: str, state: SAOState) -> str:
        gain = (self._worth(content, state) - self._zero) / self._unit
        return f"outcome({content},{gain if math.isfinite(gain) else -1:.9e})"


def _moved(state: SAOState, steps: int) -> SAOState:
    """The same state, so many steps later at the pace so far."""
    moved, pace = copy.copy(state), 1 + steps / (state.step + 1)
    moved.step, moved.time = state.step + steps, state.time * pace
    moved.relative_time = min(1.0, state.relative_time * pace)
    return moved


def _term(value: object) -> str:
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, float) and math.isfinite(value):
        return f"{value:.17e}"
    return atom(value if isinstance(value, str) else repr(value))
