"""What the benchmarks share: CPU time, peak memory, fresh processes and printing."""

import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from subprocess import DEVNULL, PIPE, Popen
from typing import NamedTuple

_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # In the units of ru_maxrss.


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def timed(work, *arguments, **options):
    """The CPU seconds of one call, and its result."""
    start = time.process_time()
    result = work(*arguments, **options)
    return time.process_time() - start, result


def seconds_each(work, budget=0.2):
    """The mean CPU seconds of as many calls as fill `budget`, and of at least one."""
    calls, start = 0, time.process_time()
    while (spent := time.process_time() - start) < budget or not calls:
        work()
        calls += 1
    return spent / calls


def in_turns(works, turns=5, budget=0.2):
    """`seconds_each` of each of `works`. Taking turns evens out drift in the machine's speed."""
    rounds = [[seconds_each(work, budget) for work in works] for _ in range(turns)]
    return [sum(times) / turns for times in zip(*rounds, strict=True)]


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _MEGABYTE


def command_cost(*arguments, status=0, typed=""):
    """The CPU time and peak memory of `inffra ARGUMENTS`, which must exit with `status`."""
    command = [sys.executable, "-c", "from inffra.cli import main; main()", *arguments]
    with Popen(command, stdin=PIPE, stdout=DEVNULL, text=True) as process:
        with process.stdin as keyboard:
            keyboard.write(typed)
        _, result, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(result) == status, arguments
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MEGABYTE)


def in_fresh_process(work, *arguments):
    """The result of a call in a new process, whose peak memory is its own or the caller's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def show(figures):
    """Print Markdown tables. A label is text, or a (row, column) pair.

    Neighbouring rows with the same columns share a table.
    """
    rows = {}
    for label, figure in figures.items():
        row, column = (label, "Figure") if isinstance(label, str) else label
        rows.setdefault(row, {})[column] = _number(figure)
    columns = None
    for row, cells in rows.items():
        if list(cells) != columns:
            columns = list(cells)
            print(f"\n| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
        print(f"| {row} | {' | '.join(cells.values())} |", flush=True)


def _number(figure):
    """Three significant digits, or the whole number where it has more."""
    if figure is None:
        return "-"
    return f"{figure:,.0f}" if abs(figure) >= 100 else f"{round(figure, 6):.3g}"
