"""Which of its moves the agent weighs, where there are too many to weigh them all."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np

from inffra.agent import endings
from inffra.agent.mind import Mind
from inffra.agent.state import EncounterState
from inffra.agent.utility import path_values
from inffra.agent.valuation import Valuation
from inffra.reasoner.moves import Move
from inffra.reasoner.reasoner import View

Valued = Callable[[Move], Valuation]


def search(
    mind: Mind,
    encounter: EncounterState,
    view: View,
    valued: Valued,
    random: np.random.Generator,
    prunes: bool,
) -> Valuation:
    """`valued` gives the valuation of a tree. Without `prunes`, only ranges are narrowed down."""
    goal = None if encounter.steps else encounter.goal
    bounded = not (mind.blind or mind.filter or endings.is_rewarded(mind))
    prunes = prunes and bounded and not encounter.stage.peer_turn
    if prunes and (paths := mind.reasoner.face_paths(view, goal)):
        valuation = _branch_and_bound(mind, view, valued, paths)
        if valuation.record.gain:  # Otherwise the stakes, of all its moves, say what it may try.
            return valuation
    valuation = valued(mind.reasoner.moves(view, goal))
    if any(node.move.point for node in valuation.root.own):
        favourites = mind.records.get(encounter.peer).favourites
        for recalled in favourites, []:
            ranked = sorted(valuation.root.own, key=lambda node: -node.upper)
            best = [node.move for node in ranked[:8]]
            centres = [*recalled, *(move.point for move in best[:4] if move.point)]
            points = [*recalled, *_around(centres, mind.settings.candidates // 8, random)]
            found = mind.reasoner.moves(view, goal, points).children
            # The two ends stay, so that the range is as wide for the models in every round.
            ends = [node.move for node in valuation.root.own if node.move.point]
            ends = [min(ends, key=_point), max(ends, key=_point)] if ends else []
            moves = {move.text: move for move in (*found, *best, *ends)}
            valuation = valued(Move.root(list(moves.values())))
    return valuation


def _point(move: Move) -> float:
    return move.point[0]


def _around(
    centres: Sequence[Sequence[float]], count: int, random: np.random.Generator
) -> list[list[float]]:
    """Points near `centres`, at distances of every order of magnitude."""
    size = max(map(len, centres), default=1)
    rows = np.array([np.resize(centre, size) for centre in centres or [[0.5]]])
    steps = 10 ** random.uniform(-3.5, -0.3, (count, size)) * random.choice([-1, 1], (count, size))
    points: list[list[float]] = (
        (rows[random.integers(len(rows), size=count)] + steps).clip(0, 1).tolist()
    )
    return points


def _branch_and_bound(
    mind: Mind, view: View, valued: Valued, paths: Sequence[tuple[str, list[Move]]]
) -> Valuation:
    """First the best moves at face value, and then any other that could still beat them."""
    values = path_values(mind.utility, [moves for _, moves in paths])
    bounds: dict[str, float] = defaultdict(lambda: -np.inf)
    frames: dict[str, list[str]] = defaultdict(list)
    slots = {}
    for (frame, moves), row in zip(paths, values, strict=True):
        first = moves[0]
        name = first.text if first.ground else first.slot  # It may follow any move in that slot.
        bounds[name] = max(bounds[name], *accumulate(row))
        if first.ground and frame not in frames[name]:
            frames[name].append(frame)
            slots[name] = first.slot
    ranked = sorted(frames, key=lambda step: -bounds[step])
    leaders = {frame: step for step in reversed(ranked) for frame in frames[step]}
    chosen = dict.fromkeys([*ranked[:4], *leaders.values()])
    moves = mind.reasoner.own_moves(view, {step: frames[step] for step in chosen})
    valuation = valued(Move.root(moves))
    best = valuation.value.upper + mind.settings.message_cost
    rivals = [
        step
        for step in ranked
        if step not in chosen and max(bounds[step], bounds[slots[step]]) > max(best, 0)
    ]
    if not rivals:
        return valuation
    return valued(Move.root(moves + mind.reasoner.own_moves(view, {s: frames[s] for s in rivals})))
