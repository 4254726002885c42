"""The reward of one encounter, which the world outside may correct afterwards."""

from inffra.agent.mind import Mind
from inffra.learning.chances import Record
from inffra.learning.smdp import Entry
from inffra.reasoner.tables import Evidence


class Outcome:
    """The update of Q is linear in the reward. So a late correction, or the filter's part, is
    added to the encounter's last option as if it had been there when that closed.
    """

    def __init__(self, mind: Mind, peer: str) -> None:
        self._mind = mind
        self._peer = peer
        self.reward = 0.0
        """R: raw, and net of the cost of messages."""
        self.endings: list[Evidence] = []
        """What was known before the last step, if that step ended a frame."""
        self.move = 0
        self.record: Record | None = None
        """Where the reward is to be noted, if the agent set out to gain something."""
        self._last: tuple[Entry, float] | None = None
        self._settled = False
        self._mean: float | None = None
        self._learned = 0.0
        """The reward that Q has been given."""

    def credit(self, entry: Entry, slope: float) -> None:
        """`entry` is the latest to be updated, and gains `slope` for each unit of reward."""
        self._last = entry, slope

    def settle(self) -> None:
        """The encounter is over, and its options have learned from `reward`."""
        self._settled = True
        self._learned = self.reward
        self._mind.options.reward_sum += abs(self.reward)
        self._mind.options.episodes += 1
        if self.record:
            self.record.add(self.reward)

    def replace(self, reward: float) -> None:
        """The encounter has really brought `reward`."""
        if self._settled:
            options = self._mind.options
            options.reward_sum = max(options.reward_sum + abs(reward) - abs(self.reward), 0.0)
            self._amend(reward, self._mean)
            if self.record:
                self.record.amend(self.reward, reward)
        self.reward = reward

    def disclose(self, mean: float) -> None:
        """The neighbours' mean reward was `mean`."""
        if self._settled and self._mind.filter:
            self._amend(self.reward, mean)
            self._mean = mean
            for evidence in self.endings:
                self._mind.others.learn(evidence, self._peer, self.move, self.reward, mean)

    def _amend(self, reward: float, mean: float | None) -> None:
        if self._mind.filter and mean is not None:
            reward = self._mind.filter(reward, mean)
        if self._last:
            entry, slope = self._last
            entry.value += slope * (reward - self._learned)
        self._learned = reward
