"""An agent's encounters, by conversation id and peer."""

from collections import OrderedDict
from collections.abc import Hashable

from inffra.agent.state import EncounterState
from inffra.errors import InffraError

Filed = tuple[Hashable, EncounterState]


class Encounters:
    """Those under way, and the latest that have ended. A peer of None means the latest peer."""

    def __init__(self, limit: int) -> None:
        self._live = _Register(limit)
        self._recent = _Register(2 * limit)

    def live(self, conversation: Hashable, peer: str | None) -> EncounterState | None:
        return self._live.get(conversation, peer)

    def sharing(self, conversation: Hashable) -> list[EncounterState]:
        """All that are under way with this id, the stalest first."""
        return self._live.all(conversation)

    def ended(self, conversation: Hashable, peer: str) -> EncounterState | None:
        encounter = self._recent.get(conversation, peer)
        return encounter if encounter and encounter.over else None

    def recent(self, conversation: Hashable, peer: str | None) -> EncounterState:
        if encounter := self._recent.get(conversation, peer) or self.live(conversation, peer):
            return encounter
        raise InffraError(
            f"there is no recent encounter with conversation={conversation!r}, peer={peer!r}"
        )

    def file(self, conversation: Hashable, encounter: EncounterState) -> Filed | None:
        """Note that `encounter` has moved on, or ended. Return any that there is no room for."""
        self._recent.add(conversation, encounter)
        if not encounter.over:
            return self._live.add(conversation, encounter)
        self._live.remove(conversation, encounter.peer)
        encounter.shed()
        return None


class _Register:
    """At most `limit` encounters. So that one peer cannot push out the others, the peer with the
    most makes room, if it has over a tenth of them. Otherwise the stalest encounter does.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._by_age: OrderedDict[tuple[Hashable, str], None] = OrderedDict()
        self._by_conversation: dict[Hashable, dict[str, EncounterState]] = {}
        self._by_peer: dict[str, OrderedDict[Hashable, None]] = {}
        self._heavy: dict[str, None] = {}

    def get(self, conversation: Hashable, peer: str | None) -> EncounterState | None:
        by_peer = self._by_conversation.get(conversation)
        if not by_peer:
            return None
        return next(reversed(by_peer.values())) if peer is None else by_peer.get(peer)

    def all(self, conversation: Hashable) -> list[EncounterState]:
        return list(self._by_conversation.get(conversation, {}).values())

    def add(self, conversation: Hashable, encounter: EncounterState) -> Filed | None:
        peer = encounter.peer
        self.remove(conversation, peer)
        self._by_age[conversation, peer] = None
        self._by_conversation.setdefault(conversation, {})[peer] = encounter
        self._by_peer.setdefault(peer, OrderedDict())[conversation] = None
        if self._is_heavy(peer):
            self._heavy[peer] = None
        if len(self._by_age) <= self._limit:
            return None
        if self._heavy:
            peer = max(self._heavy, key=lambda each: len(self._by_peer[each]))
            conversation = next(iter(self._by_peer[peer]))
        else:
            conversation, peer = next(iter(self._by_age))
        dropped = conversation, self._by_conversation[conversation][peer]
        self.remove(conversation, peer)
        return dropped

    def remove(self, conversation: Hashable, peer: str) -> None:
        if (conversation, peer) not in self._by_age:
            return
        del self._by_age[conversation, peer]
        del self._by_conversation[conversation][peer], self._by_peer[peer][conversation]
        if not self._is_heavy(peer):
            self._heavy.pop(peer, None)
        if not self._by_peer[peer]:
            del self._by_peer[peer]
        if not self._by_conversation[conversation]:
            del self._by_conversation[conversation]

    def _is_heavy(self, peer: str) -> bool:
        return len(self._by_peer[peer]) > max(self._limit // 10, 1)
