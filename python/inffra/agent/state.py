"""One encounter as one agent sees it. It is plain data, and points into no cache."""

import zlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

from inffra.agent.trail import Trail
from inffra.learning.constants import PATIENCE
from inffra.learning.examples import Attributes
from inffra.reasoner import Step, Term
from inffra.reasoner.moves import Stage
from inffra.reasoner.reasoner import View

Key = tuple[Hashable, str, int]

_START = Stage("opening(_)", (), False, "", False, False)


@dataclass(slots=True)
class Return:
    """The discounted reward since a `then`, which will teach the value of coming there."""

    question: str
    attributes: Attributes
    reward: float = 0.0
    discount: float = 1.0


@dataclass(slots=True)
class Option:
    """A frame that the paper's agent is following."""

    state: str
    frame: str
    start: float
    """Its Q when it was chosen."""
    began: int
    """The number of steps before it."""
    earned_before: float
    knowledge: int
    """The version of the knowledge in which it was chosen."""
    plan: list[str] = field(default_factory=list)
    """The steps still ahead, under the most desirable substitution."""
    overrun: bool = False
    """There has been a step beyond them."""
    fits: bool = True
    ruled_out: bool = False


@dataclass(slots=True, eq=False)
class Group:
    """The encounters that one `open` has started, each known by its peer."""

    number: int
    busy: set[str]
    """Those that have not yet come to a `gather`, or ended."""
    waiting: dict[str, None] = field(default_factory=dict)

    @property
    def goes_on(self) -> bool:
        return bool(self.busy or self.waiting)


@dataclass(slots=True, eq=False)
class EncounterState:
    name: str
    peer: str
    learning: bool
    conversation: Hashable = None
    number: int = 0
    """A peer may draw the agent into several encounters of one conversation. They count from 0."""
    goal: Term | None = None
    stage: Stage = _START
    steps: list[Step] = field(default_factory=list)
    stages: list[Stage] = field(default_factory=list)
    """The stage after each step that fitted."""
    trail: Trail = Trail()
    meeting: Attributes = field(default_factory=dict)
    """Who the peer is, and how often and how the agent has met it."""
    context: Attributes = field(default_factory=dict)
    """Those attributes, and the ones from its knowledge at its last decision."""
    utility: float = 0.0
    """The sum over its steps, net of the cost of messages."""
    correction: float = 0.0
    """What `reward()` has added to that."""
    rewarded: bool = False
    mean: float | None = None
    """The neighbours' mean reward, once it is disclosed."""
    over: bool = False
    superseded: bool = False
    """It had ended in silence, and the step that came next belongs to another."""
    stores: bool = True
    """Its frames are to be stored as cases."""
    others: dict[str, None] = field(default_factory=dict)
    """The parties besides the peer that the agent has dealt with."""
    group: Group | None = None
    gathered: bool = False
    """Its wait at a `gather` has ended."""
    held: list[Step] = field(default_factory=list)
    """Steps that have overtaken another."""
    in_flight: list[tuple[Stage, Step]] = field(default_factory=list)
    """Its latest own steps that a peer's may have crossed, each with the stage before it."""
    begun: bool = False
    """It had a step."""
    decided: bool = False
    """The agent has had a say in it."""
    taught: dict[str, float] = field(default_factory=dict)
    """What each learner was told of its reward, so that a late change can be amended."""

    # For a network that repeats and drops messages.
    order: int = 0
    """The number of its latest event, among those of all the agent's encounters."""
    since: float = 0.0
    """The time of that event."""
    latest: list[str] = field(default_factory=list)
    """The steps that the agent took then."""
    answers: dict[tuple[str, Hashable], list[str]] = field(default_factory=dict)
    """The steps with which the agent has answered each sender and message id."""
    threads: dict[str, str] = field(default_factory=dict)
    """What a transport calls the conversation with each party."""
    checksums: list[int] = field(default_factory=list)
    """Those of the steps that were heard in its conversation, and are no longer kept."""
    said: list[str] = field(default_factory=list)
    """Once it is over, its steps, if others of its group went on."""

    # The default learner's.
    pledges: dict[str, float] = field(default_factory=dict)
    """For the slot of each step that it may owe next, the loss that it foresaw and must bear."""
    unasked: list[str] = field(default_factory=list)
    """The replies to its last step whose values it has no use for predicting."""
    returns: list[Return] = field(default_factory=list)
    trial: str = ""
    """The kind of costly move that it has tried in this encounter, if any."""

    # The paper's agent's.
    option: Option | None = None
    credited: tuple[str, str, float] | None = None
    """The state and frame whose Q was updated last, and its change for each unit of reward."""
    rounds: int = 0
    """How many `then`s have been passed."""
    choices: list[tuple[str, int]] = field(default_factory=list)
    """The states of recent choices, and the round of each."""

    @property
    def key(self) -> Key:
        return self.conversation, self.peer, self.number

    @property
    def reward(self) -> float:
        return self.utility + self.correction

    @property
    def is_stray(self) -> bool:
        """No step has fitted it. Under an id, it must not hide the conversation's real one."""
        return not (self.trail.length or self.decided or self.conversation is None)

    @property
    def may_pass(self) -> bool:
        """Saying nothing is an option: the encounter has not begun, or may end here."""
        return self.stage.complete or not self.steps

    @property
    def parties(self) -> list[str]:
        return [self.peer, *self.others]

    @property
    def must_wait(self) -> bool:
        return bool(self.group) and self.stage.gathers and not self.gathered

    @property
    def is_gathering(self) -> bool:
        """It waits for other encounters, and not for its peer."""
        return self.must_wait and not self.stage.peer_turn

    @property
    def patience(self) -> float:
        """The share of what further rounds promise that the agent still counts on."""
        return min(1.0, PATIENCE / (len(self.steps) + 1))

    def copy(self) -> "EncounterState":
        """One that stays where this one stands now."""
        return replace(self, steps=self.steps[:], stages=self.stages[:])

    def addressed(self, texts: list[str]) -> list[Step]:
        """Steps that the agent has taken in it, as it returned them."""
        steps = (text if isinstance(text, Step) else Step.written(text) for text in texts)
        return [step if step.receiver else step.addressed(self.parties) for step in steps]

    def take_held(self, is_taken: Callable[[Step], bool]) -> None:
        """Offer the held steps, the earliest first, until none is taken."""
        while due := next(filter(is_taken, self.held), None):
            self.held.remove(due)

    def has_heard(self, step: Step) -> bool:
        return step in self.held or step in self.steps

    def had_heard(self, step: Step) -> bool:
        """Before it was over, or before it began."""
        return _checksum(step) in self.checksums

    def shed(self) -> None:
        """It is over. Keep only what a late reward or a repeated message needs."""
        taken = self.steps[: len(self.stages)]
        self.checksums += [_checksum(step) for step in taken if step.sender != self.name]
        if self.group and self.group.goes_on:
            self.said += taken
        self.begun = self.begun or bool(self.steps)
        self.steps, self.stages, self.pledges, self.goal, self.meeting = [], [], {}, None, {}
        self.held = []
        self.stage = _START._replace(complete=self.stage.complete)
        self.trail = Trail(self.trail.attributes, self.trail.slot, self.trail.length)

    def view(self, extras: str) -> View:
        """Before the first step, the position is whole, so that a goal counts as a choice."""
        opens = self.stage.own_turn and not self.steps
        position = "opening(self)" if opens else self.stage.position
        group = self.group.number if self.group else 0
        return View(self.name, self.peer, extras, self.steps, position, group)


def _checksum(step: Step) -> int:
    return zlib.crc32(step.encode())
