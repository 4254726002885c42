"""Carry out tasks on a Dask cluster whose workers share no disk with us."""

import asyncio
import logging
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from inffra.blas import one_blas_thread
from inffra.errors import InffraError, SettingError
from inffra.files import digest
from inffra.simulation.plan import Plan
from inffra.simulation.snapshot import code_digest, snapshot
from inffra.simulation.tasks import Record, Task, perform
from inffra.simulation.workers import Pending, collect

_CONNECT_SECONDS = 6

_unpacked: dict[str, TemporaryDirectory[str]] = {}
_unpacking = threading.Lock()


@dataclass(frozen=True)
class Parcel:
    """A scenario as it travels to the workers."""

    folder: Path
    files: Mapping[str, bytes]
    key: str
    inffra: str


def run_on_cluster(plan: Plan, scheduler: Any) -> None:
    """Make the plan's missing runs through a Dask client, a cluster or a scheduler's address."""
    parcel = _pack(plan)
    with _connected(scheduler) as client:
        threads = sum(client.nthreads().values())
        if not threads:
            logging.getLogger(__name__).warning("The cluster has no workers yet. Waiting for one.")
        # As a task, unlike scattered data, the parcel outlives the loss of any worker.
        sent = client.submit(_deliver, parcel, pure=False)
        executor = client.get_executor(pure=False)
        pending: Pending = {}
        try:
            for task in plan.tasks(max(threads, 1)):
                pending[executor.submit(_perform, task, sent)] = task
            collect(pending, plan, lambda: 0)
        except InffraError:
            raise
        except Exception as error:
            raise _explained(error, pending) from error
        finally:
            if client.status == "running":
                executor.shutdown(wait=False)


@contextmanager
def _connected(scheduler: Any) -> Iterator[Any]:
    if hasattr(scheduler, "get_executor"):
        yield scheduler
        return
    scheduler = getattr(scheduler, "scheduler_address", scheduler)
    if not isinstance(scheduler, str):
        raise SettingError(f"scheduler = {scheduler!r}: give a Dask client, cluster or address")
    try:
        import distributed
    except ImportError:
        raise InffraError(
            'a scheduler needs Dask. In inffra\'s checkout, run: pip install ".[dask]"'
        ) from None
    if not scheduler.strip():
        raise SettingError("the scheduler's address is empty. Write it as tcp://HOST:PORT")
    dask: Any = distributed
    try:
        with ThreadPoolExecutor() as thread:  # a notebook's own thread already runs a loop
            thread.submit(asyncio.run, _greet(dask, scheduler)).result()
        client = dask.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = str(error) or f"no answer within {_CONNECT_SECONDS} s"
        raise InffraError(f"cannot reach a Dask scheduler at {scheduler}: {cause}") from None
    with client:
        yield client


async def _greet(dask: Any, address: str) -> None:
    """A Client waits for ever on a port that is open but silent, so ask with a time limit."""
    security = dask.Security().get_connection_args("client")
    async with dask.rpc(address, connection_args=security) as scheduler:
        await asyncio.wait_for(scheduler.identity(), _CONNECT_SECONDS)


def _explained(error: BaseException, pending: Pending) -> InffraError:
    for future, task in pending.items():
        if future.done() and not future.cancelled() and future.exception() is error:
            return InffraError(f"{task}: the cluster failed: {type(error).__name__}: {error}")
    return InffraError(f"the Dask scheduler was lost, or cancelled the runs. {error}".strip())


def _pack(plan: Plan) -> Parcel:
    files = snapshot(plan.scenario, plan.setups.values())
    for name in files:
        if Path(name).is_absolute():
            raise SettingError(
                f"{plan.scenario.file}: to send {name} to a cluster, give its path from this file"
            )
    folder = plan.scenario.folder
    return Parcel(folder, files, digest(repr((folder, files)).encode()), code_digest())


def _deliver(parcel: Parcel) -> Parcel:
    return parcel


def _perform(task: Task, parcel: Parcel) -> list[Record]:
    if parcel.inffra != code_digest():
        raise InffraError("a worker has another version of inffra. Install the same everywhere")
    with _unpacking:
        if parcel.key not in _unpacked:
            _unpacked[parcel.key] = _unpack(parcel)
    root = Path(_unpacked[parcel.key].name)
    try:
        with one_blas_thread(rescan=True):
            records = perform(task, _mirrored(root, parcel.folder), lambda fraction: None)
    except InffraError as error:
        raise type(error)(str(error).replace(str(root), "")) from None
    # The client compares the inputs with its own files.
    inputs = {name.removeprefix(str(root)): mark for name, mark in records[0].inputs.items()}
    return [replace(record, inputs=inputs) for record in records]


def _unpack(parcel: Parcel) -> TemporaryDirectory[str]:
    root = TemporaryDirectory(prefix="inffra-")
    folder = _mirrored(Path(root.name), parcel.folder)
    folder.mkdir(parents=True)
    for name, contents in parcel.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
    return root


def _mirrored(root: Path, folder: Path) -> Path:
    """The whole path is kept, so that `../common.pl` works and errors name the user's files."""
    return root / folder.relative_to(folder.anchor)
