"""An agent's encounters, by conversation id and peer."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator

from inffra.agent.state import EncounterState, Key
from inffra.errors import InffraError

Watcher = dict[EncounterState, bool]
"""It collects the encounters that change or are forgotten, and whether each has moved."""

SPARE_ANSWERS = 100
"""How many message ids an encounter keeps that are not of its own steps."""


class Encounters:
    """Those under way, and the latest that have ended. A peer of None means the latest peer."""

    def __init__(self, limit: int, has_roles: bool) -> None:
        self._has_roles = has_roles
        self._live = _Register(limit)
        self._recent = _Register(2 * limit)
        self._order = 0
        self.watchers: dict[int, Watcher] = {}

    def __contains__(self, encounter: EncounterState) -> bool:
        return encounter in (self._recent.at(encounter.key), self._live.at(encounter.key))

    def under_way(self) -> list[EncounterState]:
        return self._live.by_age()

    def ended_or_not(self) -> list[EncounterState]:
        return list(dict.fromkeys([*self._recent.by_age(), *self._live.by_age()]))

    def live(self, conversation: Hashable, peer: str | None) -> EncounterState | None:
        return self._live.get(conversation, peer)

    def sharing(self, conversation: Hashable) -> list[EncounterState]:
        """All that are under way with this id, the stalest first."""
        return self._live.all(conversation)

    def involving(self, conversation: Hashable, party: str | None) -> list[EncounterState]:
        """Those of them in which `party` has a role."""
        return self._live.involving(conversation, party, self._has_roles)

    def known(self, conversation: Hashable, party: str | None) -> list[EncounterState]:
        """The same, and then the recent ones, the latest first."""
        recent = self._recent.involving(conversation, party, self._has_roles)
        return [*self.involving(conversation, party), *reversed(recent)]

    def ended(self, conversation: Hashable, peer: str) -> EncounterState | None:
        encounter = self._recent.get(conversation, peer)
        return encounter if encounter and encounter.over else None

    def latest(self, conversation: Hashable, party: str | None) -> EncounterState | None:
        """The latest with that peer, or else in which it has had a role. Strays count last.

        Without a `party`, it is the one of a group that has come furthest.
        """
        found = (each for each in self._candidates(conversation, party) if not each.is_stray)
        encounter = next(found, None) or next(self._candidates(conversation, party), None)
        if party is None and encounter and encounter.group:
            group = (e for e in self._candidates(conversation, None) if e.group is encounter.group)
            return max(group, key=lambda e: (not e.over, e.trail.length, abs(e.utility)))
        return encounter

    def recent(self, conversation: Hashable, party: str | None) -> EncounterState:
        if encounter := self.latest(conversation, party):
            return encounter
        raise InffraError(
            f"there is no recent encounter with conversation={conversation!r}, peer={party!r}"
        )

    def file(self, encounter: EncounterState) -> EncounterState | None:
        """Note that `encounter` has moved on, or ended. Return any that there is no room for."""
        if not encounter.order and (earlier := self._recent.at(encounter.key)):
            encounter.answers = dict(list(earlier.answers.items())[-SPARE_ANSWERS:])
            if encounter.conversation is not None:
                encounter.checksums = earlier.checksums[-SPARE_ANSWERS:]
        encounter.order = self._order + 1
        for watcher in self.watchers.values():
            watcher[encounter] = True
        return self.put(encounter)

    def put(self, encounter: EncounterState) -> EncounterState | None:
        """The same for one that was filed before it was saved."""
        self._order = max(self._order, encounter.order)
        earlier = self._recent.at(encounter.key)
        if earlier in (None, encounter):
            self.touch(self._recent.add(encounter))
        elif not encounter.is_stray:
            self.touch(earlier, self._recent.add(encounter))
        if not encounter.over:
            return self._live.add(encounter)
        self._live.remove(encounter.key)
        encounter.shed()
        return None

    def touch(self, *encounters: EncounterState | None) -> None:
        for watcher in self.watchers.values():
            for encounter in filter(None, encounters):
                watcher.setdefault(encounter, False)

    def _candidates(self, conversation: Hashable, party: str | None) -> Iterator[EncounterState]:
        if party is None:
            yield from self._recent.newest_first(conversation)
            yield from self._live.newest_first(conversation)
        else:
            yield from filter(None, [self._recent.get(conversation, party)])
            yield from self.known(conversation, party)


class _Register:
    """At most `limit` encounters. So that one peer cannot push out the others, the peer with the
    most makes room, if it has over a tenth of them. Otherwise the stalest encounter does.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._by_age: OrderedDict[Key, EncounterState] = OrderedDict()
        self._by_conversation: dict[Hashable, dict[Key, EncounterState]] = {}
        self._by_peer: dict[str, OrderedDict[Key, None]] = {}
        self._heavy: dict[str, None] = {}

    def get(self, conversation: Hashable, peer: str | None) -> EncounterState | None:
        if peer is not None:
            return self._by_age.get((conversation, peer, 0))
        return next(self.newest_first(conversation), None)

    def newest_first(self, conversation: Hashable) -> Iterator[EncounterState]:
        return reversed(self._by_conversation.get(conversation, {}).values())

    def at(self, key: Key) -> EncounterState | None:
        return self._by_age.get(key)

    def involving(
        self, conversation: Hashable, party: str | None, has_roles: bool
    ) -> list[EncounterState]:
        if has_roles and party is not None:
            return [each for each in self.all(conversation) if party in each.parties]
        encounter = self.get(conversation, party)
        return [encounter] if encounter else []

    def by_age(self) -> list[EncounterState]:
        return list(self._by_age.values())

    def all(self, conversation: Hashable) -> list[EncounterState]:
        return list(self._by_conversation.get(conversation, {}).values())

    def add(self, encounter: EncounterState) -> EncounterState | None:
        key = conversation, peer, _ = encounter.key
        if key in self._by_age:
            self._by_age.move_to_end(key)
            self._by_peer[peer].move_to_end(key)
            del self._by_conversation[conversation][key]
        else:
            self._by_peer.setdefault(peer, OrderedDict())[key] = None
        self._by_age[key] = self._by_conversation.setdefault(conversation, {})[key] = encounter
        if self._is_heavy(peer):
            self._heavy[peer] = None
        if len(self._by_age) <= self._limit:
            return None
        heaviest = max((self._by_peer[each] for each in self._heavy), key=len, default=None)
        return self.remove(next(iter(heaviest or self._by_age)))

    def remove(self, key: Key) -> EncounterState | None:
        if key not in self._by_age:
            return None
        conversation, peer, _ = key
        del self._by_conversation[conversation][key], self._by_peer[peer][key]
        if not self._is_heavy(peer):
            self._heavy.pop(peer, None)
        if not self._by_peer[peer]:
            del self._by_peer[peer]
        if not self._by_conversation[conversation]:
            del self._by_conversation[conversation]
        return self._by_age.pop(key)

    def _is_heavy(self, peer: str) -> bool:
        return len(self._by_peer[peer]) > max(self._limit // 10, 1)
