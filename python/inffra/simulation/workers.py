"""Carry out tasks in this process, or in several on this machine."""

import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from functools import partial
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Protocol

import numpy as np
from joblib.externals import loky

from inffra.blas import one_blas_thread
from inffra.errors import InffraError
from inffra.simulation.tasks import Record, Task, perform

Pending = dict[Future[list[Record]], Task]


class Ledger(Protocol):
    """Where workers report."""

    def keep(self, task: Task, records: Sequence[Record]) -> None:
        """Store a finished task. Doing so twice is harmless."""

    def advance(self, runs: float) -> None:
        """Note how many runs' worth of the unfinished tasks is done."""


def run_here(tasks: Sequence[Task], folder: Path, ledger: Ledger) -> None:
    """Run the tasks one after another."""

    def advance(task: Task, fraction: float) -> None:
        ledger.advance(fraction * len(task.numbers))

    with one_blas_thread(rescan=True):
        for task in tasks:
            records = perform(task, folder, partial(advance, task))
            try:
                ledger.keep(task, records)
            except KeyboardInterrupt:
                ledger.keep(task, records)
                raise


def run_in_processes(tasks: Sequence[Task], folder: Path, ledger: Ledger, jobs: int) -> None:
    """Run the tasks in new processes. They are spawned, since Prolog does not survive a fork."""
    with tempfile.NamedTemporaryFile() as board:
        # Each task writes how many of its runs are done to its own cell; -1 before it starts.
        done = np.memmap(board, float, "w+", shape=len(tasks))
        done[:] = -1
        pool = loky.ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(os.getpid(),))
        pending: Pending = {}
        cells = {}
        try:
            with _shielded():
                for cell, task in enumerate(tasks):
                    future = pool.submit(_perform, task, folder, board.name, cell)
                    pending[future], cells[future] = task, cell
            collect(pending, ledger, lambda: done[[cells[f] for f in pending]].clip(0).sum())
        except loky.BrokenProcessPool:
            started = [str(task) for f, task in pending.items() if done[cells[f]] >= 0]
            raise InffraError(
                f"{' or '.join(started) or 'starting the workers'}: a worker process died. "
                "It crashed, or was killed for want of memory"
            ) from None
        finally:
            pool.shutdown(kill_workers=True)


def collect(pending: Pending, ledger: Ledger, under_way: Callable[[], float]) -> None:
    """Move tasks from `pending` to the ledger as they finish, until one fails or none is left."""
    try:
        while pending:
            for future in wait(pending, 0.1, FIRST_COMPLETED).done:
                ledger.keep(pending[future], future.result())
                del pending[future]
            ledger.advance(under_way())
    finally:
        _keep_finished(pending, ledger)


def _keep_finished(pending: Mapping[Future[list[Record]], Task], ledger: Ledger) -> None:
    for future, task in pending.items():
        if future.done() and not future.cancelled() and future.exception() is None:
            ledger.keep(task, future.result())


@contextmanager
def _shielded() -> Iterator[None]:
    """Processes started within never see Ctrl-C: we save what they finished, then end them."""
    resource_tracker.ensure_running()  # starting it later would lift the mask
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker(parent: int) -> None:
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _perform(task: Task, folder: Path, board: str, cell: int) -> list[Record]:
    done = np.memmap(board, float, "r+")

    def advance(fraction: float) -> None:
        done[cell] = fraction * len(task.numbers)

    advance(0)
    with one_blas_thread(rescan=True):
        return perform(task, folder, advance)
