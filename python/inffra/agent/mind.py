"""All that lasts of an agent from one encounter to the next."""

from collections.abc import Sequence

import numpy as np

from inffra.agent.settings import Settings
from inffra.agent.utility import Utility
from inffra.files import PathLike
from inffra.learning.filters import named
from inffra.learning.peer_models import GoingOn, OthersReward
from inffra.learning.smdp import OptionLearner
from inffra.reasoner import Program
from inffra.reasoner.reasoner import Extra, Limits, Reasoner

_HOPE = 1.5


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
        # Skipping a guard that draws lots would change what the next one draws.
        self.thorough = settings.explanations or not self.reasoner.repeatable

    def worth_later(self, state: str) -> float:
        """Until it has gone so far from `state`, an agent hopes for more than it usually gets."""
        return self.later.get(state, _HOPE * self.options.reward_scale if self.learning else 0.0)
