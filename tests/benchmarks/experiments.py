"""What the command line and the experiment runner cost by themselves."""

import tempfile
from pathlib import Path

from measuring import command_cost, show, timed

import inffra

WALK = Path(__file__).parents[1] / "simulation/worlds/walk"


def command_seconds(*arguments):
    """The least CPU time of five calls of `inffra`."""
    return min(command_cost(*arguments).seconds for _ in range(5))


def milliseconds_a_run(runs, **options):
    seconds, _ = timed(inffra.run, WALK, arms="level", runs=runs, jobs=1, **options)
    return 1000 * seconds / runs


def measure() -> dict[str, float]:
    figures = {
        "inffra --help, s": command_seconds("--help"),
        "inffra list, s": command_seconds("list"),
    }
    with tempfile.TemporaryDirectory() as out:
        milliseconds_a_run(1, out=Path(out, "warm"))
        for runs in (200, 2000):
            figures[f"runner's cost a run, {runs} runs, ms"] = milliseconds_a_run(runs)
            figures[f"the same with --out, {runs} runs, ms"] = milliseconds_a_run(
                runs, out=Path(out, str(runs))
            )
    return figures


if __name__ == "__main__":
    show(measure())
