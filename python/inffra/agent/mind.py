"""All that lasts of an agent from one encounter to the next."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from inffra.agent.settings import Settings
from inffra.agent.utility import Utility
from inffra.files import PathLike
from inffra.learning.chances import Record
from inffra.learning.filters import named
from inffra.learning.peer_models import GoingOn, OthersReward
from inffra.learning.smdp import OptionLearner
from inffra.reasoner import Program
from inffra.reasoner.reasoner import Extra, Limits, Reasoner

_HOPE = 1.5
_PATIENCE = 20


class Mind:
    """The reasoner, the learners and the random state."""

    def __init__(
        self,
        name: str,
        files: Sequence[PathLike],
        settings: Settings,
        utility: Utility | None,
        seed: int | None,
    ) -> None:
        self.name = name
        self.files = [Path(file).resolve() for file in files]
        self.settings = settings
        self.utility = utility
        self.learning = settings.learning
        self.random = np.random.default_rng(seed)
        self.filter = named(given) if isinstance(given := settings.filter, str) else given
        self.predicts = settings.peer_model == "learned"
        self.going_on = GoingOn()
        self.others = OthersReward()
        # The learned model explores by optimism. The paper's agent has only heat to do that with.
        self.options = (
            OptionLearner(settings.gamma, slowest=0.1, heat=0.1)
            if self.predicts
            else OptionLearner(settings.gamma, heat=10)
        )
        self.later: dict[str, float] = {}
        """For each state, the mean of max Q in the states that came two `then`s after it."""
        self.records: dict[tuple[str, str], Record] = defaultdict(Record)
        """By peer, and the state of the first choice in an encounter."""
        wanted: dict[Extra, bool] = {
            "utility": utility is None,
            "evidence": self.predicts,
            "outcomes": self.filter is not None,
        }
        self.reasoner = Reasoner(
            Program(*files),
            Limits(settings.max_substitutions, settings.max_inferences, settings.max_stack),
            [extra for extra in wanted if wanted[extra]],
            settings.cache,
        )
        self.blind = utility is None and not self.reasoner.has_utility
        """It has no utilities, so only rewards from outside can tell what a frame is worth."""
        # Skipping a guard that draws lots would change what the next one draws.
        self.thorough = settings.explanations or not self.reasoner.repeatable

    @property
    def hope(self) -> float:
        """What an explorer takes the unknown to be worth: more than it usually gets."""
        return _HOPE * self.options.reward_scale if self.learning else 0.0

    def worth_later(self, state: str, move: int) -> float:
        """The worth of a second `then`. It fades in a long encounter, so that deadlocks break."""
        return self.later.get(state, self.hope) * min(1.0, _PATIENCE / (move + 1))
