"""What an agent expects of its peer, beyond what the stored cases say of the peer's choices."""

from collections.abc import Iterator

import numpy as np

from inffra.learning.regression import Evidence, Floats, Regression

OPTIMISM = 3.0
"""Added to the regression's log-odds, so that an offer is tried before it is given up."""
FADE = 0.8
"""What is left of a count each time that the same conversation comes round again."""
STEP = 1.0
SLOWEST = 0.1


def _sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


class _Counts:
    """How often one peer went on at one step, for each exact conversation. Slot 0 stays empty."""

    def __init__(self) -> None:
        self.slots: dict[tuple[str, ...], int] = {}
        self.counts = np.zeros((2, 4))

    def of(self, evidence: Evidence) -> Floats:
        known, slots = evidence.memo.get(self, (-1, None))
        if known != len(self.slots):
            slots = np.array([self.slots.get(each, 0) for each in evidence.conversations])
            evidence.memo[self] = len(self.slots), slots
        counts: Floats = self.counts.take(slots, axis=1)
        return counts

    def slot(self, conversation: tuple[str, ...]) -> Floats:
        slot = self.slots.setdefault(conversation, len(self.slots) + 1)
        if slot == self.counts.shape[1]:
            self.counts = np.hstack([self.counts, np.zeros_like(self.counts)])
        return self.counts[:, slot]


class GoingOn:
    """The chance that a peer takes the step that a frame awaits from it.

    A logistic regression generalises to new peers and new offers. It counts as one observation
    beside the fading counts of this very conversation with this very peer, which are exact and
    quick to notice a change.
    """

    def __init__(self) -> None:
        self.regression = Regression(STEP, SLOWEST)
        self._counts: dict[tuple[str, str], _Counts] = {}

    def predict(self, evidence: Evidence, peer: str, move: int) -> Floats:
        prior = _sigmoid(self.regression.score(evidence, peer, move) + OPTIMISM)
        counts = self._counts.get((evidence.key, peer))
        if counts is None:
            return prior
        went_on, asked = counts.of(evidence)
        chances: Floats = (went_on + prior) / (asked + 1)
        return chances

    def learn(self, evidence: Evidence, peer: str, move: int, went_on: bool) -> None:
        error = went_on - float(_sigmoid(self.regression.score(evidence, peer, move))[0])
        self.regression.learn(evidence, peer, move, error, error**2)
        slot = self._slot(evidence.key, peer, evidence.conversations[0])
        slot[0] = FADE * slot[0] + went_on
        slot[1] = FADE * slot[1] + 1

    def entries(self) -> Iterator[tuple[str, str, tuple[str, ...], float, float]]:
        """Each pair of counts: its key, peer and conversation, times gone on, and times asked."""
        for (key, peer), counts in self._counts.items():
            for conversation, slot in counts.slots.items():
                yield key, peer, conversation, *counts.counts[:, slot].tolist()

    def restore(
        self, key: str, peer: str, conversation: tuple[str, ...], went_on: float, asked: float
    ) -> None:
        self._slot(key, peer, conversation)[:] = went_on, asked

    def _slot(self, key: str, peer: str, conversation: tuple[str, ...]) -> Floats:
        if (key, peer) not in self._counts:
            self._counts[key, peer] = _Counts()
        return self._counts[key, peer].slot(conversation)


class OthersReward:
    """What the others gain from the way that an encounter ends, for agents with a filter.

    Their part is taken to be 2M - R, which is exactly the peer's reward where M is the mean of
    the two parties.
    """

    def __init__(self) -> None:
        self.regression = Regression(0.05, 0.1)

    def predict_mean(
        self, evidence: Evidence, peer: str, move: int, reward: float | Floats
    ) -> Floats:
        """The M that would come with the agent's own `reward`."""
        return (reward + self.regression.score(evidence, peer, move)) / 2

    def learn(self, evidence: Evidence, peer: str, move: int, reward: float, mean: float) -> None:
        error = 2 * (mean - float(self.predict_mean(evidence, peer, move, reward)[0]))
        # Rewards have any scale, so each update counts as one, whatever its error.
        self.regression.learn(evidence, peer, move, error, 1.0)
