"""An agent's encounters, by conversation id and peer."""

from collections import OrderedDict
from collections.abc import Hashable

from inffra.agent.framing import Framing
from inffra.agent.outcome import Outcome
from inffra.errors import InffraError

Key = tuple[Hashable, str | None]


class Encounters:
    """Those under way, and the outcomes of the latest. A peer of None means the latest peer."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._live: dict[Hashable, dict[str, Framing]] = {}
        self._by_age: OrderedDict[tuple[Hashable, str], Framing] = OrderedDict()
        self._outcomes: OrderedDict[Key, Outcome] = OrderedDict()
        self._latest: Outcome | None = None

    def live(self, conversation: Hashable, peer: str | None) -> Framing | None:
        by_peer = self._live.get(conversation)
        if not by_peer:
            return None
        return next(reversed(by_peer.values())) if peer is None else by_peer.get(peer)

    def outcome(self, conversation: Hashable, peer: str | None) -> Outcome:
        if (conversation, peer) not in self._outcomes:
            raise InffraError(
                f"there is no recent encounter with conversation={conversation!r}, peer={peer!r}"
            )
        return self._outcomes[conversation, peer]

    def file(self, conversation: Hashable, framing: Framing) -> None:
        """Note that `framing` has moved on, or ended."""
        peer = framing.view.peer
        self._drop(conversation, peer)
        if not framing.over:
            self._live.setdefault(conversation, {})[peer] = framing
            self._by_age[conversation, peer] = framing
            if len(self._by_age) > self._limit:
                key, stalest = next(iter(self._by_age.items()))
                list(stalest.silence())
                self._drop(*key)
        if framing.outcome is not self._latest:
            self._note(conversation, peer, framing.outcome)

    def _note(self, conversation: Hashable, peer: str, outcome: Outcome) -> None:
        self._latest = outcome
        for name in peer, None:
            self._outcomes[conversation, name] = outcome
            self._outcomes.move_to_end((conversation, name))
            if len(self._outcomes) > 2 * self._limit:
                self._outcomes.popitem(last=False)

    def _drop(self, conversation: Hashable, peer: str) -> None:
        if self._by_age.pop((conversation, peer), None):
            del self._live[conversation][peer]
            if not self._live[conversation]:
                del self._live[conversation]
