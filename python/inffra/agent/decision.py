"""One decision of the default learner, and its explanation."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from inffra.agent.explanation import (
    Candidate,
    Explanation,
    PossibleFrame,
    PossibleMove,
    PossibleReply,
    Prediction,
)
from inffra.agent.findings import findings
from inffra.agent.mind import Mind
from inffra.agent.policy import lead
from inffra.agent.state import EncounterState
from inffra.agent.tree import Node, reply_question, score
from inffra.agent.valuation import Valuation
from inffra.learning.examples import Attributes
from inffra.reasoner import Step
from inffra.reasoner.moves import Move
from inffra.reasoner.reasoner import View
from inffra.reasoner.terms import shown


class TreeDecision:
    def __init__(
        self,
        mind: Mind,
        encounter: EncounterState,
        view: View,
        valuation: Valuation,
        context: Attributes,
        valued: Callable[[Move, Attributes], Valuation],
    ) -> None:
        self._mind = mind
        self._view = view._replace(position=encounter.stage.position)
        self._length = len(encounter.steps)
        self.valuation = valuation
        self.context = context
        self.valued = valued
        self.chosen: Node | None = None
        self._obstacles = "[]"

    def choose(self, random: np.random.Generator) -> None:
        """The best move, unless it is better to wait or leave. Ties are broken at random."""
        nodes = [node for node in self.valuation.root.own if self._is_desirable(node)]
        if nodes and self._mind.settings.choice != "random":
            best = max(map(score, nodes))
            nodes = [node for node in nodes if score(node) >= best - 1e-9 * abs(best)]
        if nodes:
            self.chosen = nodes[random.integers(len(nodes))] if len(nodes) > 1 else nodes[0]

    def worth(self) -> float | None:
        return score(self.chosen) if self.chosen else None

    def margin(self) -> float:
        valuation = self.valuation
        others = filter(None, (valuation.waiting, valuation.leaving))
        return lead([*map(score, valuation.root.own), *map(score, others)])

    def keep_obstacles(self) -> None:
        """They rest on the present knowledge, which may have changed when `explain` is called."""
        self._obstacles = self._mind.reasoner.obstacles(self._view, list(self._frames()))

    def explain(self) -> Explanation:
        view, root = self._view, self.valuation.root
        prefix = view.steps[: self._length]
        move = self.chosen
        chosen = max(move.move.frames, key=partial(_prospect, move)) if move else None
        frames = [
            self._frame(frame, nodes, frame == chosen) for frame, nodes in self._frames().items()
        ]
        reasons = self._mind.reasoner.reasons(prefix, self._obstacles)
        order = list(reasons)
        frames.sort(key=lambda each: order.index(each.frame))
        for each in frames:
            del reasons[each.frame]
        ranked = sorted(root.own, key=lambda node: (node is not self.chosen, -score(node)))
        moves = [
            PossibleMove(
                shown(node.move.text), node.mean, node.upper - node.mean, self._replies(node)
            )
            for node in ranked
        ]
        asked = (node for top in ranked[:1] or [root] for node in (top, *top.descendants()))
        questions = dict.fromkeys(reply_question(node.trail) for node in asked if node.replies)
        return Explanation(
            view.name,
            view.peer,
            list(map(str, prefix)),
            self._mind.reasoner.state(view._replace(steps=prefix)),
            0.0,
            chosen,
            None,
            frames,
            reasons,
            moves,
            shown(self.chosen.move.text) if self.chosen else None,
            findings(self._mind.answers, questions, view.peer),
        )

    def _is_desirable(self, node: Node) -> bool:
        others = filter(None, (self.valuation.waiting, self.valuation.leaving))
        return all(score(node) >= other - 1e-9 * abs(other) for other in map(score, others))

    def _frames(self) -> dict[str, list[Node]]:
        frames: dict[str, list[Node]] = {}
        for node in self.valuation.root.children():
            for frame in node.move.frames:
                frames.setdefault(frame, []).append(node)
        return frames

    def _frame(self, frame: str, nodes: list[Node], chosen: bool) -> PossibleFrame:
        if own := sorted((node for node in nodes if node.move.own), key=lambda node: -node.mean):
            texts = [node.move.text for node in own]
            bindings = self._mind.reasoner.bindings(self._view, frame, texts)
            choices = [
                Candidate(each, node.mean, _predictions([node], frame))
                for each, node in zip(bindings, own, strict=True)
            ]
            desirable = any(map(self._is_desirable, own))
        else:
            waiting = self.valuation.waiting
            choices = [Candidate({}, waiting.mean if waiting else 0.0, _predictions(nodes, frame))]
            desirable = not self.chosen
        return PossibleFrame(frame, choices[0].expected_utility, float(chosen), desirable, choices)

    def _replies(self, node: Node) -> list[PossibleReply]:
        """The peer's next turn. Where the agent moves on first, that is after its best moves."""
        while node.own and not node.replies:
            node = max(node.own, key=score)
        if not node.replies:
            return []
        heard = (each for each in node.children() if not each.move.own and each.chance)
        replies = [PossibleReply(shown(each.move.text), each.chance) for each in heard]
        stop = str(Step.stop(self._view.peer, self._view.name))
        replies.append(PossibleReply(stop, node.silence))
        return sorted(replies, key=lambda reply: -reply.probability)


def _courses(node: Node, frame: str) -> Iterator[list[Node]]:
    """Each way through `frame` from `node`, where the agent makes its best move within it."""
    within = [each for each in node.children() if frame in each.move.frames and each.chance]
    replies = [each for each in within if not each.move.own]
    if not within:
        yield [node]
        return
    for child in replies or [max(within, key=score)]:
        yield from ([node, *course] for course in _courses(child, frame))


def _predictions(nodes: list[Node], frame: str) -> list[Prediction]:
    predictions = []
    for course in (course for node in nodes for course in _courses(node, frame)):
        if heard := [node for node in course if not node.move.own]:
            chance = float(np.prod([node.chance for node in heard]))
            predictions.append(Prediction([shown(node.move.text) for node in heard], chance))
    return sorted(predictions, key=lambda prediction: -prediction.probability)


def _prospect(node: Node, frame: str) -> float:
    """What the agent would gain if `frame` went through. It names the frame that a move is for."""
    return max(sum(each.utility for each in course) for course in _courses(node, frame))
