"""Speed and memory of the link exchange through `inffra.run`, with ten sites and with 1,000."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import inffra

_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


def _play(arm: str, sites: int, rounds: int) -> tuple[float, float]:
    """Encounters per CPU second, the making of the agents included, and peak megabytes."""
    options = {"arms": [arm], "runs": 1, "jobs": 1, "transcripts": 0}
    inffra.run("link_exchange", rounds=1, **options)  # imports are not timed
    start = time.process_time()
    result = inffra.run("link_exchange", sites=sites, rounds=rounds, **options)
    speed = result.metric(arm, "encounters").mean / (time.process_time() - start)
    return speed, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _MEGABYTE


def measure() -> dict[str, float]:
    figures = {}
    cases = [("bdi", 10, 300), ("paper", 10, 300), ("inffra", 10, 300), ("inffra", 1000, 3)]
    for arm, sites, rounds in cases:
        # A process of its own, so that the peak is this case's.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            speed, peak = process.submit(_play, arm, sites, rounds).result()
        label = f"{arm}, {sites:,} sites, {rounds} rounds"
        figures[f"{label}: encounters per CPU second"] = speed
        figures[f"{label}: peak MB"] = peak
    return figures


if __name__ == "__main__":
    for label, figure in measure().items():
        print(f"{figure:8.1f}  {label}")
