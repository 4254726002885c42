"""One agent's typed calls into Prolog, and the cache in front of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from inffra.reasoner.engine import UNBOUNDED, call
from inffra.reasoner.program import Program
from inffra.reasoner.quoting import atom, string
from inffra.reasoner.scenes import Choice, Offer, Scene, Table, Vocabulary
from inffra.reasoner.terms import Step, Term

Mode = Literal["own", "heard", "past"]
Extra = Literal["utility", "evidence", "outcomes", "everything"]

_CACHE_CELLS = 1_000_000
_SCENE_CELLS = 30
_PENDING_VISITS = 1000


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
    steps: list[Step]


class Reasoner:
    """An agent's frames, knowledge and cases.

    Answers are kept until the knowledge changes, and those that rest on cases until the next
    encounter is remembered. A program that is not repeatable (see purity.pl) is never cached.
    """

    def __init__(
        self, program: Program, limits: Limits, extras: Iterable[Extra], cache: bool
    ) -> None:
        self.program = program
        self.vocabulary = Vocabulary()
        self._limits = limits
        self._module = program.module
        self._extras = f"[{','.join(extras)}]"
        repeatable, self._reads_prefix = call("agent", f"traits({self._module})", UNBOUNDED)
        self._caching = cache and bool(repeatable)
        self._cache: dict[tuple[object, ...], tuple[float, Scene]] = {}
        self._cells = 0
        self._knowledge = self._cases = 0
        self._pending: Counter[tuple[str, bool]] = Counter()

    def opening(self, view: Viewpoint, goal: Term | None) -> Scene:
        """The scene in which the agent may open an encounter."""
        key = (view.peer, goal)
        if key not in self._cache:
            scene = self._scene(self._ask("opening", view, f"[{goal or ''}]"))
            return self._keep(key, 0.0, scene)[1]
        return self._cache[key][1]

    def step(
        self, view: Viewpoint, scene: Scene | None, step: Step, mode: Mode
    ) -> tuple[float, Scene] | None:
        """What `step` is worth and the scene after it, or None if it fits no frame."""
        position = scene.position if scene else "opening"
        prefix = tuple(view.steps) if self._reads_prefix else None
        key = (view.name, view.peer, position, prefix, step, mode)
        if known := self._cache.get(key):
            return known
        try:
            reply = self._ask("step", view, f"{mode},{position},{step}")
        except BaseException:
            self._outdate()  # The step's effects may have applied.
            raise
        if not reply:
            return None
        changed, utility, after = reply
        if changed:
            self._outdate()
            return utility, self._scene(after)
        return self._keep(key, utility, self._scene(after))

    def choice(self, view: Viewpoint, scene: Scene, fresh: bool) -> Choice:
        """The frames that are possible now. `fresh` says that `scene` has only just come."""
        knowledge, cases = scene.version
        if (
            scene.choice is None
            or knowledge != self._knowledge
            or not (self._caching or fresh)
            or cases != self._cases
            and any(offer.table and offer.table.recalled for offer in scene.choice.offers)
        ):
            return self._choose(scene, self._ask("choice", view, scene.position))
        return scene.choice

    def table(self, view: Viewpoint, scene: Scene, offer: Offer) -> Table | None:
        """The table of `offer`. Only a guard that draws lots can make it None after all."""
        if offer.table is None:
            reply = self._ask("prospect", view, f"{scene.position},{offer.index}")
            if reply:
                offer.table = Table.of(reply, self.vocabulary)
                self._cells += offer.table.cells()
        return offer.table

    def remember(self, positions: Sequence[str]) -> None:
        """Store an encounter that went through `positions`. Prolog hears of it when it matters."""
        for count, position in enumerate(positions, 1):
            self._pending[position, count == len(positions)] += 1
        self._cases += 1
        if len(self._pending) > _PENDING_VISITS:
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
        self._flush()
        self._outdate()  # The goal may change anything.
        limits = self._limits
        return self.program.query(goal, limits.substitutions, limits.inferences, limits.stack)

    def bindings(
        self, view: Viewpoint, scene: Scene, offer: Offer, rows: Iterable[Sequence[str]]
    ) -> list[dict[str, str]]:
        """The agent's own free variables, for each row of steps of `offer`."""
        steps = ",".join(f"[{','.join(row)}]" for row in rows)
        goal = f"bindings({self._view(view)},{scene.position},{offer.index},[{steps}])"
        return [dict(pairs) for pairs in self._bulk(goal)]

    def reasons(self, prefix: Sequence[Step], choice: Choice) -> dict[str, str]:
        """Why each frame that `choice` does not offer is not possible."""
        obstacles = ",".join(f"{atom(frame)}-{reason}" for frame, reason in choice.obstacles)
        reasons = dict(self._bulk(f"reasons({self._module},[{','.join(prefix)}],[{obstacles}])"))
        for offer in choice.offers:
            reasons.pop(offer.frame, None)
        return reasons

    def memory(self) -> list[str]:
        """The facts of a memory file that Prolog holds."""
        self._flush()
        facts: list[str] = self._bulk(f"save({self._module})")
        return facts

    def restore(self, text: str) -> tuple[list[list[Any]], list[str]]:
        """Take in a memory file. Return its facts for the learners, and what does not fit."""
        self._outdate()
        facts, notes = self._bulk(f"restore({self._module},{string(text)})")
        return facts, notes

    def _view(self, view: Viewpoint) -> str:
        prefix = ",".join(view.steps) if self._reads_prefix else ""
        return (
            f"view({self._module},{atom(view.name)},{atom(view.peer)},"
            f"{self._limits.substitutions},{self._extras},[{prefix}])"
        )

    def _call(self, goal: str) -> Any:
        return call("agent", goal, self._limits.inferences, self._limits.stack)

    def _bulk(self, goal: str) -> Any:
        """Call our own code, whose work grows with its input and needs no limit."""
        return call("agent", goal, UNBOUNDED, UNBOUNDED)

    def _ask(self, request: str, view: Viewpoint, arguments: str) -> Any:
        self._flush()
        known = len(self.vocabulary.texts)
        words, result = self._call(f"{request}({self._view(view)},{known},{arguments})")
        self.vocabulary.extend(words)
        return result

    def _flush(self) -> None:
        if self._pending:
            visits = ",".join(
                f"visit({position},{'true' if final else 'false'},{times})"
                for (position, final), times in self._pending.items()
            )
            self._pending.clear()
            call("agent", f"remember({self._module},[{visits}])", UNBOUNDED)

    def _scene(self, reply: Sequence[Any]) -> Scene:
        scene = Scene.of(reply, self.vocabulary)
        if reply[-1]:
            self._choose(scene, reply[-1])
        return scene

    def _choose(self, scene: Scene, reply: Sequence[Any]) -> Choice:
        scene.choice = Choice.of(reply, self.vocabulary)
        scene.version = self._knowledge, self._cases
        self._cells += sum(offer.table.cells() for offer in scene.choice.offers if offer.table)
        return scene.choice

    def _keep(self, key: tuple[object, ...], utility: float, scene: Scene) -> tuple[float, Scene]:
        if self._cells > _CACHE_CELLS:
            self._cache.clear()
            self._cells = 0
        if self._caching:
            self._cache[key] = utility, scene
            self._cells += _SCENE_CELLS + len(scene.position) // 100
        return utility, scene

    def _outdate(self) -> None:
        self._knowledge += 1
        self._cache.clear()
        self._cells = 0
