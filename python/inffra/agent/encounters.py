"""An agent's encounters, by conversation id and peer."""

from collections import OrderedDict
from collections.abc import Hashable

from inffra.agent.state import EncounterState
from inffra.errors import InffraError

Key = tuple[Hashable, str | None]


class Encounters:
    """Those under way, and the latest that have ended. A peer of None means the latest peer."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._live: dict[Hashable, dict[str, EncounterState]] = {}
        self._by_age: OrderedDict[tuple[Hashable, str], EncounterState] = OrderedDict()
        self._recent: OrderedDict[Key, EncounterState] = OrderedDict()

    def live(self, conversation: Hashable, peer: str | None) -> EncounterState | None:
        by_peer = self._live.get(conversation)
        if not by_peer:
            return None
        return next(reversed(by_peer.values())) if peer is None else by_peer.get(peer)

    def recent(self, conversation: Hashable, peer: str | None) -> EncounterState:
        if (conversation, peer) not in self._recent:
            raise InffraError(
                f"there is no recent encounter with conversation={conversation!r}, peer={peer!r}"
            )
        return self._recent[conversation, peer]

    def file(self, conversation: Hashable, encounter: EncounterState) -> EncounterState | None:
        """Note that `encounter` has moved on, or ended. Return any that there is no room for."""
        peer = encounter.peer
        for name in peer, None:
            self._recent[conversation, name] = encounter
            self._recent.move_to_end((conversation, name))
            if len(self._recent) > 2 * self._limit:
                self._recent.popitem(last=False)
        self._drop(conversation, peer)
        if encounter.over:
            encounter.shed()
            return None
        self._live.setdefault(conversation, {})[peer] = encounter
        self._by_age[conversation, peer] = encounter
        return self._drop(*next(iter(self._by_age))) if len(self._by_age) > self._limit else None

    def _drop(self, conversation: Hashable, peer: str) -> EncounterState | None:
        if encounter := self._by_age.pop((conversation, peer), None):
            del self._live[conversation][peer]
            if not self._live[conversation]:
                del self._live[conversation]
        return encounter
