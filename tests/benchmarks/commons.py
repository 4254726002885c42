"""Speed of the commons through `inffra.run`, and how time and memory grow with the agents."""

import tracemalloc

from measuring import show, timed

import inffra


def _play(arm: str, runs: int, agents: int, cycles: int) -> None:
    inffra.run("commons", arms=[arm], runs=runs, jobs=1, agents=agents, cycles=cycles)


def _million_steps_a_second(arm: str, runs: int, agents: int, cycles: int = 3000) -> float:
    seconds, _ = timed(_play, arm, runs, agents, cycles)
    return runs * agents * cycles / 1e6 / seconds


def _peak_bytes_an_agent(agents: int) -> float:
    tracemalloc.start()
    try:
        _play("nf", 1, agents, 300)
        return tracemalloc.get_traced_memory()[1] / agents
    finally:
        tracemalloc.stop()


def measure() -> dict[str, float]:
    _play("nf", 1, 10, 1)  # imports are not timed
    speed = "million agent-steps per CPU second"
    figures = {
        f"{arm}, 100 runs of 10 agents: {speed}": _million_steps_a_second(arm, 100, 10)
        for arm in ("nf", "gf_int", "aligned")
    }
    for agents in 1000, 10_000:
        label = f"nf, one run of {agents:,} agents"
        figures[f"{label}: {speed}"] = _million_steps_a_second("nf", 1, agents)
        figures[f"{label}: peak bytes per agent"] = _peak_bytes_an_agent(agents)
    return figures


if __name__ == "__main__":
    show(measure())
