"""Hold linear algebra to one thread while inffra computes, and no longer.

It rounds differently on more threads, and a run must be the same anywhere. On matrices as small as
the learner's, threads also only get in each other's way.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import LibController, ThreadpoolController

_lock = threading.Lock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)
_limited: list[tuple[LibController, int]] = []
"""Each library that is held, with the number of threads that it had."""
_users = 0


@contextmanager
def one_blas_thread(rescan: bool = False) -> Iterator[None]:
    """The limit is the whole process's, so the last thread to leave lifts it.

    `rescan` looks for libraries that were loaded since the last time, which is slow.
    """
    global _users
    with _lock:
        if rescan:
            _libraries.cache_clear()
        if rescan or not _users:
            for library in _libraries():
                if (threads := library.get_num_threads()) not in (1, None):
                    _limited.append((library, threads))
                    library.set_num_threads(1)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            while _limited and not _users:
                library, threads = _limited.pop()
                library.set_num_threads(threads)


@cache
def _libraries() -> list[LibController]:
    return list(ThreadpoolController().lib_controllers)
