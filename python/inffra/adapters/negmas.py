"""An agent as a negotiator in negmas's alternating offers mechanism."""

import copy
import math
import threading
from bisect import bisect
from itertools import product
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from inffra.adapters.outcomes import Outcome, Outcomes
from inffra.agent import Agent
from inffra.errors import InffraError, SettingError
from inffra.files import PathLike
from inffra.reasoner import Step, Term, atom

try:
    from negmas.preferences.discounted import DiscountedUtilityFunction
    from negmas.sao import ResponseType, SAOCallNegotiator, SAOResponse, SAOState
except ImportError as error:
    raise ImportError("this needs negmas: pip install 'inffra[negmas]'") from error

FRAMES = Path(__file__).with_name("negmas.pl")
_SETTINGS = {"gamma": 1.0, "exploration": 0.2}
"""The ufun does any discounting. Concessions are few, and trying a bad one may cost the deal."""
_MOST_OUTCOMES = 1_000_000
_GRID = 40_000
"""The most outcomes that continuous issues add up to, unless each has only its two ends."""
_CONCESSIONS = 5
"""The last of the range in negmas.pl, which gives up the whole gap between the parties."""
_STAGES = (0.6, 0.85)
"""The relative times at which the agent decides again. It also does at the last three moves."""
_EROSION = 0.1
"""It also decides again once discounting has taken so much off its best outcome."""
_FAR = 3
"""More moves to go than this look alike to the agent."""
_LAST_MOVES = {0.98: 0, 0.95: 2}
"""Under a time limit, how many moves it counts on after each share of that time."""
_THEIRS = "theirs"

_lock = threading.RLock()
_briefed_by: WeakKeyDictionary[Agent, object] = WeakKeyDictionary()
"""An agent knows one domain at a time, but may be in several negotiations."""


def negotiating_agent(name: str = "inffra", *files: PathLike, **settings: Any) -> Agent:
    """An `Agent` with the frames of negmas.pl and any `files`."""
    return Agent(name, FRAMES, *files, **{**_SETTINGS, **settings})


class InffraNegotiator(SAOCallNegotiator):  # type: ignore[misc]
    """Lets `agent` negotiate with one opponent. What it learns stays with the agent.

    - `peer`: the agent's name for the opponent. It learns about each name, and about all.
    - `candidates`: the most values that it offers of a continuous issue.

    Other keywords are negmas's, such as `ufun`. For an agent with other frames of `offer` and
    `accept`, override `brief`, `brief_turn`, `content` and `outcome`. It then decides at each turn.
    """

    _error: InffraError | None
    _concession: str
    _stage: tuple[int, int] | None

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
        """Replace what the agent knows of the domain. The adapter's own frames need nothing."""

    def brief_turn(self, state: SAOState) -> None:
        """Tell the agent the time, and what each deal is worth now."""
        deals, best = self._deals(state).items(), self._outcomes.best
        self.agent.forget("clock(_,_)", "best_offer(_)", "discount(_)", "deal(_,_,_)")
        self.agent.tell(
            "clock({},{})".format(*self._clock(state)),
            f"best_offer({self._outcomes.best_offer:.3f})",
            f"discount({self._worth(best, state) - self._worth(best, state, 1):.3e})",
            *(f"deal({deal},{worth:.9e},{appeal:.3f})" for deal, (worth, appeal) in deals),
        )

    def content(self, outcome: Outcome, own: bool) -> str:
        """The term for `outcome`, in an offer that is the agent's `own` or its peer's."""
        return self._concession if own else _THEIRS

    def outcome(self, content: Term) -> Outcome:
        """What the agent means by offering `content`. A concession stands until the next stage."""
        self._concession, self._stage = content, self._clock(self.nmi.state)
        self._best = self._worth(self._outcomes.best, self.nmi.state)
        self._level = self._outcomes.level(int(content) / _CONCESSIONS)
        return self._outcomes.offer(self._level, new=False)

    def on_negotiation_start(self, state: SAOState) -> None:
        super().on_negotiation_start(state)
        self._reset()

    def __call__(self, state: SAOState, dest: str | None = None) -> SAOResponse:
        # negmas calls again after an exception, when the agent has already dropped the encounter.
        if self._error:
            raise self._error
        if response := self._standing_response(state):
            return response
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
        self._surveyed: Outcomes | None = None
        self._stage = None
        self._concession, self._level, self._best = "", math.inf, 1.0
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

    def _standing_response(self, state: SAOState) -> SAOResponse | None:
        """What follows from the agent's last concession, or None if it must decide again."""
        offer = state.current_offer
        endless = self.nmi.n_steps is None and math.isinf(self.nmi.time_limit)
        if offer is None or endless or self._stage != self._clock(state):
            return None
        if self._worth(self._outcomes.best, state) < self._best - _EROSION:
            return None
        self._outcomes.count(offer)
        if self._outcomes.utility(offer) >= self._level and self._worth(offer, state) >= 0:
            return SAOResponse(ResponseType.ACCEPT_OFFER, offer)
        counter = self._outcomes.offer(self._level, new=True)
        lasts = self._worth(counter, state, 1) >= 0
        return SAOResponse(ResponseType.REJECT_OFFER, counter) if lasts else None

    def _deals(self, state: SAOState) -> dict[str, tuple[float, float]]:
        """The worth and appeal of each. Of concessions that come to the same, the least stays."""
        if state.agreement is not None:
            return {self._concession: (self._worth(state.agreement, state), 1.0)}
        outcomes, deals, seen = self._outcomes, {}, set()
        if state.current_offer is not None:
            outcomes.count(state.current_offer)
            deals[_THEIRS] = self._worth(state.current_offer, state), 1.0
        for concession in range(_CONCESSIONS + 1):
            outcome, appeal = outcomes.most_appealing(outcomes.level(concession / _CONCESSIONS))
            # By the next step at the latest, the peer has seen an offer.
            if outcome not in seen and self._worth(outcome, state, 1) >= 0:
                deals[str(concession)] = self._worth(outcome, state), appeal
            seen.add(outcome)
        return deals

    def _clock(self, state: SAOState) -> tuple[int, int]:
        """The stage, and how many moves may follow this one."""
        to_go = _FAR
        if self.nmi.n_steps is not None:
            steps = self.nmi.n_steps - state.step - 1
            to_go = min(steps if self.nmi.one_offer_per_step else 2 * steps + self._opened, _FAR)
        spent = state.time / self.nmi.time_limit
        to_go = min([to_go, *(moves for share, moves in _LAST_MOVES.items() if spent >= share)])
        return bisect(_STAGES, state.relative_time) if to_go == _FAR else len(_STAGES) + 1, to_go

    @property
    def _outcomes(self) -> Outcomes:
        if self.ufun is None:
            raise InffraError(f"{self.name} has no utility function. Give it a ufun")
        if self._surveyed is None:
            outcomes, continuous = _listed(self.nmi.outcome_space, self._candidates)
            plain = self.ufun
            while isinstance(plain, DiscountedUtilityFunction):
                plain = plain.ufun
            given = self.ufun.reserved_value, plain.reserved_value
            reserved = next((v for v in given if v is not None and math.isfinite(v)), None)
            self._surveyed = Outcomes(outcomes, plain, reserved, continuous)
        return self._surveyed

    def _worth(self, outcome: Outcome, state: SAOState, steps: int = 0) -> float:
        """The utility of `outcome` after any discounting, so many `steps` later."""
        if not isinstance(self.ufun, DiscountedUtilityFunction):
            return self._outcomes.utility(outcome)
        value = self.ufun.eval_on_state(outcome, self.nmi, _moved(state, steps))
        return self._outcomes.scaled(value)


def _listed(space: Any, most: int) -> tuple[list[Outcome], list[int]]:
    """The outcomes, and the places of the continuous issues, each with at `most` so many values."""
    issues = getattr(space, "issues", ())
    continuous = [place for place, issue in enumerate(issues) if issue.is_continuous()]
    size = space.cardinality
    if continuous:
        size = math.prod(issue.cardinality for issue in issues if not issue.is_continuous())
        most = max(2, min(most, int((_GRID / size) ** (1 / len(continuous)))))
        size *= most ** len(continuous)
    if size > _MOST_OUTCOMES:
        raise InffraError(f"the outcome space must have at most {_MOST_OUTCOMES:,} outcomes")
    if not continuous:
        return list(space.enumerate()), []
    values = (
        np.linspace(each.min_value, each.max_value, most).tolist()
        if each.is_continuous()
        else each.all
        for each in issues
    )
    return list(product(*values)), continuous


def _moved(state: SAOState, steps: int) -> SAOState:
    """The same state, so many steps later at the pace so far."""
    moved, pace = copy.copy(state), 1 + steps / (state.step + 1)
    moved.step, moved.time = state.step + steps, state.time * pace
    moved.relative_time = min(1.0, state.relative_time * pace)
    return moved
