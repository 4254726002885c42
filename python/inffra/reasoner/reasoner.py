"""One agent's typed calls into Prolog, and the cache in front of them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, Literal, NamedTuple, TypeVar

from inffra.errors import InffraError
from inffra.reasoner.cache import Answers, Cache
from inffra.reasoner.engine import UNBOUNDED, call, sized_call
from inffra.reasoner.moves import Move, Path, Stage, Transition, read_attributes
from inffra.reasoner.program import Program
from inffra.reasoner.quoting import atom, string
from inffra.reasoner.terms import Step, Term

Mode = Literal["own", "heard", "past"]
Answer = TypeVar("Answer")

_NO_ANSWERS = Answers()
_CONTEXTS = 1000
_PENDING_SIZE = 50_000


@dataclass(frozen=True)
class Limits:
    substitutions: int
    candidates: int
    cases: int
    inferences: int
    stack: int


class View(NamedTuple):
    """Who reasons about an encounter with whom, and where it stands. See agent/view.pl."""

    name: str
    peer: str
    extras: str
    steps: Sequence[Step]
    position: str
    group: int = 0
    """The number of the `open` that has started it along with others, if one has."""


class Reasoner:
    """An agent's frames, knowledge and cases.

    Answers hold while the facts that they depend on do, and those that rest on cases until the next
    encounter is remembered. A program that is not repeatable (see purity.pl) is never cached.
    """

    def __init__(self, program: Program, limits: Limits, cache: bool, partial_view: bool) -> None:
        self.program = program
        self._limits = limits
        self._module = program.module
        self._may_cache = cache
        self._partial_view = partial_view
        self._prepare("prepare")
        self.version = 0
        """It goes up whenever the knowledge may have changed."""
        self.rewrites = 0
        """How often it may have changed in a way that `changes` cannot tell."""
        self._noted = 0
        self._cache = Cache(partial(call, "agent", f"knowledge_key({self._module})", UNBOUNDED))
        self._contexts: dict[str, dict[str, float | str]] = {}
        self._prefixes: Counter[tuple[str, int]] = Counter()
        self._cases: Counter[str] = Counter()
        self._pending = 0
        self._said: Counter[int] = Counter()

    def _prepare(self, request: str) -> None:
        traits = call("agent", f"{request}({self._module})", UNBOUNDED)
        self._reads_prefix = "reads_prefix" in traits
        self.has_frames = "frames" in traits
        self.has_utility = "utility" in traits
        self.has_loops = "loops" in traits
        self.has_cases = "cases" in traits
        self.has_roles = "roles" in traits
        self._reads_said = "said" in traits
        self.repeatable = "repeatable" in traits
        self._flagged = "flags" in traits or not self.repeatable
        self._caching = self._may_cache and self.repeatable

    def stage(self, view: View, goal: Term | None = None) -> Stage:
        """Where the encounter stands, with only the frames that could start with `goal`."""
        return self._ask(self._goal("stage", view, f"[{goal or ''}]"), Stage.of)

    def step(self, view: View, step: Step, mode: Mode) -> Transition | None:
        """Take `step`, with its effects, or return None if it fits no frame."""
        goal = self._goal("step", view, mode, str(self._limits.candidates), step)
        if known := self._known.get(goal):
            return known  # type: ignore[no-any-return]
        try:
            reply, size = self._request(goal)
        except BaseException:
            self._outdate()  # The step's effects may have applied.
            raise
        if not reply:
            return None
        move, label, changed, stage = reply
        transition = Transition(Move.of(move), Stage.of(stage))
        transition.move.label = label
        if changed:
            self._outdate()
        elif self._caching:
            self._cache.count(len(goal) + size)
            self._keep(goal, transition)
        return transition

    def overtakes(self, view: View, step: Step) -> bool:
        """Whether `step` would fit after some other steps of the peers'."""
        return self._ask(self._goal("early", view, step), bool)

    def conforms(self, steps: Sequence[Step]) -> bool:
        return bool(self.query(f"inffra:conforms({self._module}:[{','.join(steps)}])"))

    def note_said(self, group: int, peer: str, step: Step) -> None:
        """Let said/1 see a step in the other encounters of `group`."""
        if self._reads_said:
            self._said[group] += 1
            self._bulk(f"said({self._module},{group},[{atom(peer)}-({step})])")

    def forget_said(self, group: int) -> None:
        if self._said.pop(group, 0):
            self._bulk(f"said({self._module},{group},[])")

    def moves(self, view: View, goal: Term | None, points: Sequence[Sequence[float]] = ()) -> Move:
        """The tree of moves, below a root with no step. Large ranges are sampled at `points`."""
        sample = ",".join(f"[{','.join(f'{x:.17f}' for x in point)}]" for point in points)
        arguments = f"[{goal or ''}]", str(self._limits.candidates), f"[{sample}]"
        request = self._goal("moves", view, *arguments)
        return _root(self._call(request)) if points else self._ask(request, _root)

    def face_paths(self, view: View, goal: Term | None) -> list[tuple[str, list[Move]]]:
        """Each frame's paths from a step of the agent's, if there are many. See face_values.pl."""
        request = self._goal("face", view, f"[{goal or ''}]", str(self._limits.candidates))
        return self._ask(request, _face_paths)

    def own_moves(self, view: View, frames: Mapping[str, Sequence[str]]) -> list[Move]:
        """The trees below some steps of the agent's, each given with the frames that have it."""
        start = self._goal("chosen", view, str(self._limits.candidates))[:-1]
        steps = {step: f"{step}-[{','.join(map(atom, frames[step]))}]" for step in frames}
        found = {step: self._known.get(start + step) for step in steps}
        if missing := [step for step in steps if found[step] is None]:
            rows = self._call(f"{start},[{','.join(map(steps.__getitem__, missing))}])")
            for step, row in zip(missing, rows, strict=True):
                found[step] = Move.of(*row) if row else None
                self._keep(start + step, found[step])
        return list(filter(None, found.values()))

    def recall(self, view: View, wanted: Sequence[tuple[Sequence[Move], str, str]]) -> None:
        """Add replies to a tree: each after a path from its root, with a performative and label."""
        asked = ",".join(
            f"recall([{','.join(move.text for move in path[1:])}],{atom(said)},{string(label)})"
            for path, said, label in wanted
        )
        replies = self._call(self._goal("recall", view, str(self._limits.candidates), f"[{asked}]"))
        for (path, said, label), reply in zip(wanted, replies, strict=True):
            path[-1].recalled[said, label] = Move.of(*reply) if reply else None

    def context(self, view: View) -> dict[str, float | str]:
        """The attributes that the knowledge gives, whatever is said."""
        goal = f"context_attributes({self._view(view._replace(steps=()))})"
        if not (self._caching and goal in self._contexts):
            if len(self._contexts) > _CONTEXTS:
                self._contexts.clear()
            self._contexts[goal] = read_attributes(self._request(goal)[0], "~")
        return self._contexts[goal]

    def largest_utility(self, view: View) -> float:
        """The most that utility/3 promises for any step of the frames, as far as it can tell."""
        return self._ask(f"largest_utility({self._view(view._replace(steps=()))})", float)

    def state(self, view: View) -> str:
        """The state under which the paper's agent learns Q."""
        return self._ask(self._goal("state", view), str)

    def paths(self, view: View, cursor: int) -> list[Path]:
        """Θ_poss of the frame at one cursor of the position."""
        goal = self._goal("paths", view, str(cursor))
        if goal in (known := self._known):
            return known[goal]  # type: ignore[no-any-return]
        self._flush()
        paths: list[Path] = self._ask(goal, lambda reply: list(map(Path.of, reply)))
        if self._caching and not all(map(_is_certain, paths)):
            self._cache.resting_on_cases.append(goal)
        return paths

    def obstacles(self, view: View, possible: Sequence[str]) -> str:
        """What stops each other frame of the position now, as text for `reasons`."""
        frames = f"[{','.join(map(atom, possible))}]"
        return self._ask(self._goal("obstacles", view, frames), str)

    def reasons(self, prefix: Sequence[Step], obstacles: str) -> dict[str, str]:
        """For every frame, a sentence on why it would not be possible."""
        return dict(self._bulk(f"reasons({self._module},[{','.join(prefix)}],{obstacles})"))

    def bindings(self, view: View, frame: str, steps: Sequence[str]) -> list[dict[str, str]]:
        """The variables of `frame` that each of `steps` would give a value."""
        goal = self._goal("bindings", view, atom(frame), f"[{','.join(steps)}]")
        return list(map(dict, self._bulk(goal)))

    def remember(self, stages: Sequence[Stage]) -> None:
        """Store an encounter that went through `stages`. Prolog hears of it when it matters."""
        self._prefixes.update(_prefixes(stages))
        for case in _cases(stages):
            self._pending += 0 if case in self._cases else len(case)
            self._cases[case] += 1
        self._cache.outdate_cases()
        if self._pending > _PENDING_SIZE:
            self._flush()

    def change(self, sign: Literal["+", "-"], facts: Sequence[str]) -> None:
        changes = ",".join(f"{sign}({string(fact)})" for fact in facts)
        changed = self._request(f"change({self._module},[{changes}])")[0]
        if changed != "nothing":
            self._outdate(moves=changed == "moves")

    def observe(self, action: Step, trusted: bool) -> None:
        self._outdate()
        trusted = trusted or self._partial_view
        self._request(f"observe({self._module},{action},{str(trusted).lower()})")

    def reset_knowledge(self) -> None:
        self._rewrite()
        call("agent", f"reset({self._module})", UNBOUNDED)

    def query(self, goal: str) -> list[dict[str, Term]]:
        self._flush(counters=True)
        limits = self._limits
        pure = self._bulk(f"pure({self._module},{string(goal)})")
        try:
            return self.program.query(goal, limits.substitutions, limits.inferences, limits.stack)
        finally:
            if not pure:
                self._rewrite()
                self._prepare("reconsider")

    def blames(self, error: InffraError, steps: Sequence[Step]) -> bool:
        """Whether the peer that has taken `steps` may have caused `error`. See culprits.pl."""
        cause = error.prolog_cause
        return bool(cause and self._bulk(f"blame({cause},[{','.join(steps)}])"))

    def memory(self) -> list[str]:
        """The facts of a memory file that Prolog holds."""
        self._flush(counters=True)
        facts: list[str] = call("memory", f"save({self._module})", UNBOUNDED, UNBOUNDED)
        return facts

    def case_facts(self, stages: Sequence[Stage]) -> list[str]:
        """The facts of a memory file that stand for `remember(stages)`."""
        facts = [
            f"counts({atom(frame)},{[0] * (done - 1) + [times]})"
            for (frame, done), times in Counter(_prefixes(stages)).items()
        ]
        cases = ",".join(f"case({case})" for case in _cases(stages))
        return [*facts, *call("memory", f"cases({self._module},[{cases}])", UNBOUNDED, UNBOUNDED)]

    def note_changes(self) -> None:
        """From now on, `changes` can tell how the knowledge has changed."""
        call("memory", f"watch({self._module})")
        self._noted = self.version

    def changes(self) -> list[str]:
        """The facts of a memory file for each effect, `tell` and `forget` since the last call."""
        if self._noted == self.version:
            return []
        self._noted = self.version
        facts: list[str] = call("memory", f"changes({self._module})", UNBOUNDED, UNBOUNDED)
        return facts

    @cached_property
    def layout(self) -> str:
        """A digest of the frames. A position holds only for those that it was made for."""
        digest: str = call("memory", f"layout({self._module})", UNBOUNDED, UNBOUNDED)
        return digest

    def restore(self, text: str) -> tuple[list[list[Any]], list[list[Any]], list[str]]:
        """Take in a memory file. See bridge/memory.pl for the reply."""
        self._outdate()
        self._cache.clear()
        goal = f"restore({self._module},{string(text)})"
        facts, episodes, notes = call("memory", goal, UNBOUNDED, UNBOUNDED)
        return facts, episodes, notes

    def authored_cases(self, most: int) -> list[tuple[str, list[Step], int]]:
        """The most frequent ones: the position at which each starts, its steps and its count."""
        rows = call("memory", f"authored({self._module},{most})", UNBOUNDED, UNBOUNDED)
        return [(start, list(map(Step.written, steps)), count) for start, steps, count in rows]

    def _goal(self, request: str, view: View, *arguments: str) -> str:
        return f"{request}({','.join([self._view(view), view.position, *arguments])})"

    def _view(self, view: View) -> str:
        extras, prefix = view.extras, ""
        if view.group in self._said:
            extras = f"group({view.group},{self._said[view.group]}),{extras}".rstrip(",")
        if self._partial_view:
            extras = f"partial_view,{extras}".rstrip(",")
        if self._reads_prefix:
            extras, prefix = f"prefix,{extras}".rstrip(","), ",".join(view.steps)
        parties = _parties(view.name, view.peer)
        return f"view({self._module},{parties},{self._limits.substitutions},[{extras}],[{prefix}])"

    def _ask(self, goal: str, read: Callable[[Any], Answer]) -> Answer:
        if goal in (known := self._known):
            return known[goal]  # type: ignore[no-any-return]
        reply = self._call(goal)
        answer = read(reply)
        self._keep(goal, answer)
        return answer

    def _call(self, goal: str) -> Any:
        reply, size = self._request(goal)
        if self._caching:
            self._cache.count(len(goal) + size)
        return reply

    def _request(self, goal: str) -> tuple[Any, int]:
        if not self.repeatable:  # The program itself may read the cases and counters.
            self._flush(counters=True)
        request = self.program.flagged(goal) if self._flagged else goal
        return sized_call("agent", request, self._limits.inferences, self._limits.stack)

    def _bulk(self, goal: str) -> Any:
        """Call our own code, whose work grows with its input and needs no limit."""
        return call("agent", goal, UNBOUNDED, UNBOUNDED)

    def _flush(self, counters: bool = False) -> None:
        """Tell Prolog of the new cases. No decision rests on the `counters`, so they can wait."""
        prefixes = ""
        if counters:
            counts = self._prefixes.items()
            prefixes = ",".join(f"prefix({atom(frame)},{done},{n})" for (frame, done), n in counts)
            self._prefixes.clear()
        if self._cases or prefixes:
            cases = ",".join(f"cases({case},{times})" for case, times in self._cases.items())
            self._cases.clear()
            self._pending = 0
            self._bulk(f"remember({self._module},[{prefixes}],[{cases}],{self._limits.cases})")

    @property
    def _known(self) -> Answers:
        return self._cache.answers if self._caching else _NO_ANSWERS

    def _keep(self, goal: str, answer: object) -> None:
        if self._caching:
            self._cache.answers[goal] = answer

    def _outdate(self, moves: bool = True) -> None:
        self.version += 1
        self._contexts.clear()
        if moves:
            self._cache.outdate()

    def _rewrite(self) -> None:
        self.rewrites += 1
        self._outdate()
        self._cache.clear()


@lru_cache(maxsize=1024)
def _parties(name: str, peer: str) -> str:
    return f"{atom(name)},{atom(peer)}"


def _prefixes(stages: Sequence[Stage]) -> Iterator[tuple[str, int]]:
    for stage in stages:
        yield from {(each.frame, each.done): None for each in stage.cursors if each.done}


def _cases(stages: Sequence[Stage]) -> Iterator[str]:
    """Each position at which a frame was completed, and whether the encounter ended there."""
    for count, stage in enumerate(stages, 1):
        final = count == len(stages) and stage.complete
        if final or stage.situation:
            yield f"{stage.position},{'true' if final else 'false'}"


def _face_paths(reply: Sequence[Any]) -> list[tuple[str, list[Move]]]:
    descriptions, rows = reply
    moves = list(map(Move.of, descriptions))
    return [(frame, [moves[index] for index in indices]) for frame, indices in rows]


def _root(reply: Sequence[Any]) -> Move:
    return Move.root([Move.of(*each) for each in reply])


def _is_certain(path: Path) -> bool:
    """No stored case has had a say in it."""
    later = (each for sequel in path.sequels for each in sequel.paths)
    return path.status == "closed" and isinstance(path.sigma, int) and all(map(_is_certain, later))
