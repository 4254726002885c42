"""The headline: our agents against negmas's linear negotiators, with a new pool and new values in
each negotiation. Each side's time includes setting that up.
"""

from importlib import import_module

import numpy as np
from measuring import show, timed

from inffra import Agent
from inffra.simulation.scenario import Scenario

_TRAINING = 500
_INSTANCES = 300
_SLICE = 30


def messages(negotiation):
    """Its offers, and the answer that ends it."""
    negotiation.run()
    return len(negotiation.trace) + 1


def measure():
    scenario = Scenario.find("bargaining")
    package = scenario.world.settings.__module__.removesuffix(".world")
    instances, table, mechanism = (
        import_module(f"{package}.{name}") for name in ("instances", "table", "mechanism")
    )
    files = scenario.folder / "frames.pl", scenario.folder / "player.pl"
    ann, bob, cy = (
        Agent(name, *files, seed=seed, explanations=False)
        for seed, name in enumerate(("ann", "bob", "cy"))
    )
    linear, other = table.Scripted("linear", "linear"), table.Scripted("other", "linear")
    baseline = "two negmas linear negotiators"
    sides = {
        baseline: lambda each: messages(mechanism.prepared(each, linear, other)),
        "a learning agent and the linear strategy": (
            lambda each: len(table.negotiate(each, ann, linear))
        ),
        "two learning agents": lambda each: len(table.negotiate(each, bob, cy)),
    }
    random = np.random.default_rng(0)
    for _ in range(_TRAINING):
        instance = instances.generate(random, 3)
        table.negotiate(instance, ann, linear)
        table.negotiate(instance, bob, cy)

    seconds, moves = dict.fromkeys(sides, 0.0), dict.fromkeys(sides, 0)
    for _ in range(_INSTANCES // _SLICE):  # In turns, so that a busy machine slows all alike.
        batch = [instances.generate(random, 3) for _ in range(_SLICE)]
        for side, play in sides.items():
            spent, made = timed(sum, map(play, batch))
            seconds[side] += spent
            moves[side] += made
    figures = {}
    for side, spent in seconds.items():
        figures[side, "Negotiations per CPU second"] = _INSTANCES / spent
        figures[side, "Moves in a negotiation"] = moves[side] / _INSTANCES
        figures[side, "Messages per CPU second"] = speed = moves[side] / spent
        figures[side, "Times negmas"] = speed / (moves[baseline] / seconds[baseline])
    return figures


if __name__ == "__main__":
    show(measure())
