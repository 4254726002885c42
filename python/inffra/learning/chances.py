"""When to give a peer another chance, though its model says that nothing would pay."""

from dataclasses import dataclass

_BENEFIT_OF_DOUBT = 1.5
_STRANGERS_WAIT = 8


@dataclass(slots=True)
class Record:
    """How dealing with one peer from one state has paid, in the long run.

    The peer model remembers about five meetings. So a little bad luck makes an agent give up, and
    it then learns nothing more. While the long run speaks for the peer, the agent tries again after
    a wait that doubles with each try that gains nothing. Otherwise it does so ever more rarely.
    """

    total: float = 0.0
    size: float = 0.0
    """The sum of the absolute rewards."""
    tries: int = 0
    setbacks: int = 0
    """How many of the latest tries in a row have gained nothing."""
    waited: int = 0
    """How many meetings it has let pass since the last try."""

    def add(self, reward: float) -> None:
        self.total += reward
        self.size += abs(reward)
        self.tries += 1
        self.setbacks = 0 if reward > 0 else self.setbacks + 1
        self.waited = 0

    def amend(self, old: float, new: float) -> None:
        """The reward that was added last was really `new`."""
        self.total += new - old
        self.size += abs(new) - abs(old)
        if (old > 0) != (new > 0):
            self.setbacks = int(new <= 0)

    def is_due(self) -> bool:
        if not self.tries:  # Others have put the agent off, and this peer has had no chance yet.
            return self.waited >= _STRANGERS_WAIT
        hopeful = self.total + _BENEFIT_OF_DOUBT * self.size / self.tries**0.5 >= 0
        backoff = 2 ** min(self.setbacks, 30) // 2
        return self.waited >= (backoff if hopeful else max(backoff, 20 + 2 * self.tries))
