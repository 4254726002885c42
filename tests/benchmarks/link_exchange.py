"""Speed and memory of the link exchange through `inffra.run`, with ten sites and with 1,000."""

from measuring import in_fresh_process, peak_megabytes, show, timed

import inffra


def _play(arm: str, sites: int, rounds: int) -> tuple[float, float]:
    """Encounters per CPU second, the making of the agents included, and peak megabytes."""
    options = {"arms": [arm], "runs": 1, "jobs": 1, "transcripts": 0}
    inffra.run("link_exchange", rounds=1, **options)  # imports are not timed
    seconds, result = timed(inffra.run, "link_exchange", sites=sites, rounds=rounds, **options)
    return result.metric(arm, "encounters").mean / seconds, peak_megabytes()


def measure():
    figures = {}
    cases = [("bdi", 10, 300), ("paper", 10, 300), ("inffra", 10, 300), ("inffra", 1000, 3)]
    for arm, sites, rounds in cases:
        speed, peak = in_fresh_process(_play, arm, sites, rounds)
        label = f"{arm}, {sites:,} sites, {rounds} rounds"
        figures[label, "Encounters per CPU second"] = speed
        figures[label, "Peak MB"] = peak
    return figures


if __name__ == "__main__":
    show(measure())
