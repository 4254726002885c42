"""What the command line and the experiment runner cost by themselves."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import inffra

WALK = Path(__file__).parents[1] / "simulation/worlds/walk"


def command_seconds(*arguments):
    """The least CPU time of five calls of `inffra`."""

    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    def once():
        before = spent()
        command = [sys.executable, "-c", "from inffra.cli import main; main()", *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return spent() - before

    return min(once() for _ in range(5))


def milliseconds_a_run(runs, **options):
    start = time.process_time()
    inffra.run(WALK, arms="level", runs=runs, jobs=1, **options)
    return 1000 * (time.process_time() - start) / runs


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
    for label, figure in measure().items():
        print(f"{label}: {figure:.3f}")
