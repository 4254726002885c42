"""All that lasts of an agent from one encounter to the next."""

from collections import OrderedDict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from statistics import median_low
from typing import Any, NamedTuple

import numpy as np

from inffra.agent.settings import Settings
from inffra.agent.state import EncounterState
from inffra.agent.utility import Utility
from inffra.files import PathLike
from inffra.learning.examples import MEETING, PEER, TIME, Attributes
from inffra.learning.filters import named
from inffra.learning.models import Amounts, Answers
from inffra.learning.peer_models import Checked, PeerModel
from inffra.learning.smdp import OptionLearner
from inffra.reasoner import Program
from inffra.reasoner.moves import Move
from inffra.reasoner.reasoner import Limits, Reasoner


@dataclass(slots=True)
class Record:
    """What the agent knows of one peer, beside its models."""

    meetings: int = 0
    stakes: float = 0.0
    """The largest gain or loss that has come up."""
    gain: float = 0.0
    """The most that an encounter has brought, or could have."""
    best: float = 0.0
    """The most that one has really brought."""
    last_move: Attributes = field(default_factory=dict)
    other_move: Attributes = field(default_factory=dict)
    """The latest last move that differed from that one."""
    last_reply: Attributes = field(default_factory=dict)
    favourites: list[list[float]] = field(default_factory=list)
    """The points in large ranges that it has lately chosen."""
    usual: float = 0.0
    """The faded mean of the utility of an encounter."""
    trial: str = ""
    """The kind of costly move that it tried in their last encounter, if any."""

    def count_meeting(self) -> None:
        """The peer's last reply is then out of date, even if nothing is said in this one."""
        self.meetings, self.last_reply = self.meetings + 1, {}


class Trials(NamedTuple):
    times: int = 0
    surplus: float = 0.0
    """How much more than usual those encounters, and the next with the same peer, have brought."""


class Mind:
    """The reasoner, what is learned, and the random state."""

    def __init__(
        self,
        name: str,
        files: Sequence[PathLike],
        settings: Settings,
        utility: Utility | None,
        seed: int | None,
    ) -> None:
        self.name = name
        self.settings = settings
        self.utility = utility
        self.learning = settings.learning
        self.random = np.random.default_rng(seed)
        self.filter = named(given) if isinstance(given := settings.filter, str) else given
        limits = Limits(
            settings.max_substitutions,
            settings.candidates,
            settings.max_cases,
            settings.max_inferences,
            settings.max_stack,
        )
        self.reasoner = Reasoner(Program(*files), limits, settings.cache, settings.partial_view)
        self.blind = utility is None and not self.reasoner.has_utility
        """It has no utilities, so only rewards from outside can tell what a move is worth."""
        self.records = Records()
        self.answers = Answers(settings, self.records.stakes)
        self.amounts = Amounts(settings, self.records.stakes)
        """What the ends of encounters bring."""
        self.values = Amounts(settings, self.records.stakes, settings.examples // 6)
        """What is estimated from other estimates, and so goes out of date as those improve."""
        self.models = {"answers": self.answers, "amounts": self.amounts, "values": self.values}
        model = settings.peer_model
        self.peer_model: PeerModel = self.answers if isinstance(model, str) else Checked(model)
        self.options = OptionLearner(settings.gamma, settings.max_cases)
        """The paper's agent learns only this."""
        self.journal: deque[tuple[Any, ...]] = deque(maxlen=0)
        """What has changed, once `keep_journal` is called. memory.py turns it into facts."""

    def keep_journal(self) -> None:
        self.journal = deque()
        for model in self.models.values():
            model.journal = self.journal
        self.reasoner.note_changes()

    def meet(self, encounter: EncounterState) -> None:
        """Note who and when, and count the meeting. The stalest peer may have to be forgotten."""
        encounter.meeting = encounter.context = self.records.attributes(encounter.peer)
        if encounter.learning:
            self.records.meet(encounter.peer)
            self.journal.append(("met", encounter.peer))
            self.make_room()

    def pass_over(self, peer: str) -> None:
        """It counts as a meeting, so that beliefs age. But it takes no other peer's place."""
        self.journal.append(("passed", peer))
        records = self.records.by_peer
        if peer not in records and len(records) < self.settings.max_peers:
            records[peer] = self.records.get(peer)
            records.move_to_end(peer, last=False)
        if peer in records:
            records[peer].count_meeting()

    def make_room(self, *late: str) -> None:
        """Forget the stalest peers beyond the limit, and again any that were learned of `late`."""
        for peer in late:
            if peer not in self.records.by_peer:
                self.forget(peer)
        while len(self.records.by_peer) > self.settings.max_peers:
            self.forget(next(iter(self.records.by_peer)))

    def forget(self, peer: str) -> None:
        self.journal.append(("forgot", peer))
        self.records.by_peer.pop(peer, None)
        for model in self.models.values():
            model.forget(peer)

    def cost(self, move: Move) -> float:
        return self.settings.message_cost if move.own and move.performative != "do" else 0.0

    def is_unknown(self, move: Move) -> bool:
        """Whether its utility depends on a value that is still open."""
        return not move.ground if self.utility else move.utility is None

    def span(self, record: Record) -> float:
        """How much an amount that the agent knows nothing of might come to."""
        worth_saying = 10 * self.settings.message_cost
        # Without utilities, the stakes may show no more than what messages cost.
        stakes = max(record.stakes, worth_saying) if self.blind else record.stakes
        return record.gain or stakes or max(1.0, worth_saying)


class Records:
    """The peers, the stalest first."""

    def __init__(self) -> None:
        self.by_peer: OrderedDict[str, Record] = OrderedDict()
        self.time = 0
        self.trials: dict[str, Trials] = {}
        """For each kind of costly move. See losses.py."""

    def get(self, peer: str) -> Record:
        """A stranger is expected to be like the latest few, unless only one of them is rich."""
        if peer in self.by_peer:
            return self.by_peer[peer]
        latest = [Record(), *islice(reversed(self.by_peer.values()), 5)]
        sizes = zip(*((each.stakes, each.gain, each.best) for each in latest), strict=True)
        stakes, gain, best = map(median_low, sizes)
        return Record(0, stakes, gain, best)

    def meet(self, peer: str) -> None:
        self.time += 1
        record = self.by_peer[peer] = self.get(peer)
        record.count_meeting()
        self.by_peer.move_to_end(peer)

    def stakes(self, attributes: Attributes) -> float:
        return self.get(str(attributes[PEER])).stakes

    def attributes(self, peer: str) -> dict[str, float | str]:
        """Those of the next meeting with `peer`."""
        record = self.get(peer)
        clocks = {MEETING: float(record.meetings), TIME: float(self.time)}
        return {PEER: peer, **clocks, **record.last_move, **record.last_reply}
