"""Hold linear algebra to one thread while inffra computes, and no longer.

It rounds differently on more threads, and a run must be the same anywhere. On matrices as small as
the learner's, threads also only get in each other's way.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)
_limit = ExitStack()
_users = 0


@contextmanager
def one_blas_thread(rescan: bool = False) -> Iterator[None]:
    """The limit is the whole process's, so the last thread to leave lifts it.

    `rescan` looks for libraries that were loaded since the last time, which is slow.
    """
    global _users
    with _lock:
        if rescan:
            _controller.cache_clear()
        if rescan or not _users:
            _limit.enter_context(_controller().limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
