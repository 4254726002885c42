"""One agent's typed calls into Prolog, and the cache in front of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from inffra.reasoner.engine import UNBOUNDED, call
from inffra.reasoner.outlines import Outlines
from inffra.reasoner.program import Program
from inffra.reasoner.quoting import atom, string
from inffra.reasoner.scenes import Choice, Offer, Scene
from inffra.reasoner.tables import Table
from inffra.reasoner.terms import Step, Term

Mode = Literal["own", "heard", "past"]
Extra = Literal["utility", "evidence", "outcomes"]
Transition = tuple[str, float, Scene]
"""The canonical text of a step, what it is worth, and the scene after it."""

_CACHE_SIZE = 500_000
_SCENE_SIZE = 30
_PENDING_ENCOUNTERS = 100


@dataclass(frozen=True)
class Limits:
    substitutions: int
    inferences: int
    stack: int


@dataclass(slots=True)
class Viewpoint:
    """Who reasons about an encounter with whom, and the steps so far."""

    name: str
    peer: str
    thorough: bool
    """Each choice comes with all its tables, and with the obstacles to the other frames."""
    steps: list[Step] = field(default_factory=list)
    head: str = ""
    """The start of its Prolog text, once that has been written."""


class Reasoner:
    """An agent's frames, knowledge and cases.

    Answers are kept until the knowledge changes, and those that rest on cases until the next
    encounter is remembered. A program that is not repeatable (see purity.pl) is never cached.
    """

    def __init__(
        self, program: Program, limits: Limits, extras: Iterable[Extra], cache: bool
    ) -> None:
        self.program = program
        self._limits = limits
        self._module = program.module
        self._outlines = Outlines(self._module)
        self._extras = list(extras)
        traits = call("agent", f"traits({self._module})", UNBOUNDED)
        self._reads_prefix = "reads_prefix" in traits
        self.has_frames = "frames" in traits
        self.has_utility = "utility" in traits
        self.repeatable = "repeatable" in traits
        self._caching = cache and self.repeatable
        self._cache: dict[tuple[object, ...], Transition] = {}
        self._size = 0
        self._knowledge = self._cases = 0
        self._prefixes: Counter[tuple[str, int]] = Counter()
        self._pending: Counter[tuple[Scene, ...]] = Counter()

    def opening(self, view: Viewpoint, goal: Term | None) -> Scene:
        """The scene in which the agent may open an encounter."""
        key = (view.peer, view.thorough, goal)
        if key not in self._cache:
            scene = self._scene(self._ask("opening", view, f"[{goal or ''}]"))
            return self._keep(key, ("", 0.0, scene))[2]
        return self._cache[key][2]

    def step(
        self, view: Viewpoint, scene: Scene | None, step: Step, mode: Mode
    ) -> Transition | None:
        """Take `step`, with its effects, or return None if it fits no frame."""
        position = scene.position if scene else "opening"
        prefix = tuple(view.steps) if self._reads_prefix else None
        key = (view.name, view.peer, view.thorough, position, prefix, step, mode)
        if known := self._cache.get(key):
            return known
        try:
            reply = self._ask("step", view, f"{position},{mode},{step}")
        except BaseException:
            self._outdate()  # The step's effects may have applied.
            raise
        if not reply:
            return None
        text, changed, utility, after = reply
        if changed:
            self._outdate()
        transition = text, float(utility), self._scene(after)
        self._size += len(prefix or ())
        return transition if changed else self._keep(key, transition)

    def choice(self, view: Viewpoint, scene: Scene, fresh: bool) -> Choice:
        """The frames to decide among. `fresh` says that `scene` has only just come."""
        choice = scene.choice
        if (
            choice
            and (self._caching or fresh)
            and choice.knowledge == self._knowledge
            and (choice.cases == self._cases or not choice.recalled)
        ):
            return choice
        return self._choose(scene, self._ask("choice", view, scene.position))

    def table(self, view: Viewpoint, scene: Scene, choice: Choice, offer: Offer) -> Table | None:
        """The table of `offer`, or None if it is not possible."""
        if not offer.seen:
            choice.cases = self._cases
            self._see(choice, offer, self._ask("prospect", view, f"{scene.position},{offer.index}"))
        return offer.table

    def remember(self, scenes: Sequence[Scene]) -> None:
        """Store an encounter that went through `scenes`. Prolog hears of it when it matters."""
        self._pending[tuple(scenes)] += 1
        self._cases += 1
        if len(self._pending) > _PENDING_ENCOUNTERS or len(scenes) > _PENDING_ENCOUNTERS:
            self._flush()

    def change(self, sign: Literal["+", "-"], facts: Sequence[str]) -> None:
        changes = ",".join(f"{sign}({string(fact)})" for fact in facts)
        if self._call(f"change({self._module},[{changes}])"):
            self._outdate()

    def observe(self, action: Step) -> None:
        self._outdate()
        self._call(f"observe({self._module},{action})")

    def reset_knowledge(self) -> None:
        self._outdate()
        call("agent", f"reset({self._module})", UNBOUNDED)

    def query(self, goal: str) -> list[dict[str, Term]]:
        self._flush(counters=True)
        self._outdate()  # The goal may change anything.
        limits = self._limits
        return self.program.query(goal, limits.substitutions, limits.inferences, limits.stack)

    def reasons(self, prefix: Sequence[Step], choice: Choice) -> dict[str, str]:
        """Why each frame that `choice` does not offer is not possible."""
        obstacles = ",".join(f"{atom(frame)}-{reason}" for frame, reason in choice.obstacles[::-1])
        reasons = dict(self._bulk(f"reasons({self._module},[{','.join(prefix)}],[{obstacles}])"))
        for offer in choice.offers:
            reasons.pop(offer.frame, None)
        return reasons

    def memory(self) -> list[str]:
        """The facts of a memory file that Prolog holds."""
        self._flush(counters=True)
        facts: list[str] = self._bulk(f"save({self._module})")
        return facts

    def restore(self, text: str) -> tuple[list[list[Any]], list[str]]:
        """Take in a memory file. Return its facts for the learners, and what does not fit."""
        self._outdate()
        facts, notes = self._bulk(f"restore({self._module},{string(text)})")
        return facts, notes

    def _call(self, goal: str) -> Any:
        return call("agent", goal, self._limits.inferences, self._limits.stack)

    def _bulk(self, goal: str) -> Any:
        """Call our own code, whose work grows with its input and needs no limit."""
        return call("agent", goal, UNBOUNDED, UNBOUNDED)

    def _ask(self, request: str, view: Viewpoint, arguments: str) -> Any:
        if self._pending or not self.repeatable:  # The program itself may read the counters.
            self._flush(counters=not self.repeatable)
        if not view.head:
            extras = ",".join([*self._extras, "everything"] if view.thorough else self._extras)
            parties = f"{atom(view.name)},{atom(view.peer)}"
            view.head = f"view({self._module},{parties},{self._limits.substitutions},[{extras}]"
        prefix = ",".join(view.steps) if self._reads_prefix else ""
        return self._call(f"{request}({view.head},[{prefix}]),{arguments})")

    def _flush(self, counters: bool = False) -> None:
        """Tell Prolog of the new cases. No decision rests on the `counters`, so they can wait."""
        cases: Counter[str] = Counter()
        for scenes, times in self._pending.items():
            for count, scene in enumerate(scenes, 1):
                for prefix in scene.reached:
                    self._prefixes[prefix] += times
                final = count == len(scenes) and scene.complete
                if final or scene.chained:
                    cases[f"{scene.position},{'true' if final else 'false'}"] += times
        self._pending.clear()
        prefixes = ""
        if counters:
            counts = self._prefixes.items()
            prefixes = ",".join(f"prefix({atom(frame)},{done},{n})" for (frame, done), n in counts)
            self._prefixes.clear()
        if cases or prefixes:
            stored = ",".join(f"cases({case},{times})" for case, times in cases.items())
            call("agent", f"remember({self._module},[{prefixes}],[{stored}])", UNBOUNDED)

    def _scene(self, reply: Sequence[Any]) -> Scene:
        scene = Scene.of(reply, self._outlines)
        if reply[-1]:
            self._choose(scene, reply[-1])
        return scene

    def _choose(self, scene: Scene, reply: Sequence[Any]) -> Choice:
        state, offers, obstacles = reply
        choice = scene.choice = Choice(state, [], obstacles, self._knowledge, self._cases)
        for index, table in offers:
            frame, _, turn, _ = scene.cursors[index]
            choice.offers.append(Offer(frame, index, bool(turn)))
            if table:
                self._see(choice, choice.offers[-1], table)
        return choice

    def _see(self, choice: Choice, offer: Offer, reply: Sequence[Any]) -> None:
        if reply:
            offer.table = Table.of(reply, self._outlines)
            choice.recalled |= offer.table.recalled
            self._size += offer.table.size()
        offer.seen = True

    def _keep(self, key: tuple[object, ...], transition: Transition) -> Transition:
        if self._size > _CACHE_SIZE:
            self._cache.clear()
            self._size = 0
        if self._caching:
            self._cache[key] = transition
            self._size += _SCENE_SIZE + len(transition[2].position) // 100
        return transition

    def _outdate(self) -> None:
        self._knowledge += 1
        self._cache.clear()
        self._size = 0
