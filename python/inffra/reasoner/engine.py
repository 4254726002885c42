"""The embedded SWI-Prolog engine: text in, JSON out, one call at a time.

It uses none of pyswip's `Prolog.query`, which loses quoting, leaks atoms and cannot be shared
between threads. Each thread's calls run in a Prolog engine of our own, so our limits and flags
never touch a host that uses pyswip itself.
"""

import ast
import atexit
import json
import os
import threading
from collections import deque
from collections.abc import Generator
from ctypes import CFUNCTYPE, byref, c_char_p, c_size_t, c_void_p
from typing import Any

from inffra.errors import EngineError, FileError, InffraError, LimitError, MessageError, PrologError
from inffra.files import PROLOG
from inffra.reasoner import embedding
from inffra.reasoner.quoting import atom

INFERENCES = 30_000_000
STACK = 128 * 2**20
UNBOUNDED = 2**60

_ERRORS: dict[str, type[InffraError]] = {
    "file": FileError,
    "limit": LimitError,
    "message": MessageError,
    "prolog": PrologError,
}


class _ThreadEngine:
    """Python drops this as its thread ends, and the Prolog engine goes with it."""

    def __init__(self, library: Any) -> None:
        create, self._destroy = library["PL_create_engine"], library["PL_destroy_engine"]
        create.restype = c_void_p
        self.handle = c_void_p(create(None))
        if not self.handle:
            raise EngineError("SWI-Prolog cannot give this thread an engine")
        self._current_thread = threading.get_ident
        self._thread = threading.get_ident()

    def __del__(self) -> None:
        if self.handle and self._current_thread() == self._thread:
            self._destroy(self.handle)


class _Engine:
    """The foreign interface, set up once in each process."""

    def __init__(self) -> None:
        self.is_guest = embedding.is_started()
        self._core = core = embedding.start()
        self._flags = core.PL_Q_CATCH_EXCEPTION
        self._get_chars = core._lib.PL_get_chars
        self._mark = core.buf_mark_t()
        self._switch = core._lib["PL_set_engine"]
        self._threads = threading.local()
        self._previous = c_void_p()
        self._interruption: BaseException | None = None
        watch = self._watch()
        next(watch)
        self._goes_on = CFUNCTYPE(c_size_t)(watch.__next__)
        with self:
            core.PL_register_foreign_in_module("inffra_limits", "goes_on", 0, self._goes_on, 0)
            self._serve = core.PL_predicate("serve", 2, "inffra_bridge")
        self.run(
            f"asserta(user:file_search_path(library, {atom(str(PROLOG))})),"
            "use_module(library(inffra/bridge), [])"
        )
        if not self.is_guest:
            # A forked child would lack the thread that collects garbage, and could wait for it.
            self.run("set_prolog_gc_thread(false)")
        atexit.register(self._before_exit)

    def _before_exit(self) -> None:
        """Do for the host what pyswip's clean-up does, or make way for it. Prolog stays usable."""
        if _lock.acquire(timeout=1):
            try:
                if self.is_guest:
                    embedding.spare_memory_at_exit(self._core)
                else:
                    self.run("inffra_bridge:before_exit")
                vars(self._threads).clear()
            finally:
                _lock.release()

    def _watch(self) -> Generator[int, None, None]:
        """Prolog asks now and then whether to go on, and so Python's signal handlers get to run.

        It is a generator, since a function could be interrupted before it had entered its `try`.
        """
        while True:
            try:
                while True:
                    yield self._interruption is None
            except GeneratorExit:
                return
            except BaseException as error:
                self._interruption = error

    def __enter__(self) -> None:
        """Give the calling thread its engine, and open a foreign frame."""
        if not hasattr(self._threads, "engine"):
            self._threads.engine = _ThreadEngine(self._core._lib)
        self._switch(self._threads.engine.handle, byref(self._previous))
        self._frame = self._core.PL_open_foreign_frame()

    def __exit__(self, *_: object) -> None:
        self._core.PL_discard_foreign_frame(self._frame)
        self._switch(self._previous, None)
        if interruption := self._interruption:
            self._interruption = None
            raise interruption

    def run(self, goal: str) -> None:
        core = self._core
        with self:
            term = core.PL_new_term_ref()
            core.PL_chars_to_term(goal, term)
            done = core.PL_call_predicate(
                None, self._flags, core.PL_predicate("call", 1, None), term
            )
        if not done:
            raise EngineError(f"SWI-Prolog cannot load the library in {PROLOG}")

    def serve(self, request: bytes) -> bytes | None:
        """The reply, or None if the call was aborted."""
        core, reply = self._core, c_char_p()
        with self:
            terms = core.PL_new_term_refs(2)
            core.PL_put_chars(terms, core.PL_STRING | core.REP_UTF8, len(request), request)
            if not core.PL_call_predicate(None, self._flags, self._serve, terms):
                return None
            core.PL_mark_string_buffers(byref(self._mark))
            self._get_chars(terms + 1, byref(reply), core.CVT_STRING | core.REP_UTF8)
            text = reply.value
            core.PL_release_string_buffers_from_mark(self._mark)
            return text


_decode = json.JSONDecoder().raw_decode
_lock = threading.Lock()
_engine: _Engine | None = None
_postponed: deque[bytes] = deque()
_forked_from_guest = False


def _after_fork() -> None:
    global _forked_from_guest
    _forked_from_guest = _engine.is_guest if _engine else embedding.is_started()
    _lock.release()


os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_after_fork)


def _request(handler: str, goal: str, inferences: int, stack: int) -> bytes:
    return f"request({handler},{goal},{inferences},{stack})".encode()


def call(handler: str, goal: str, inferences: int = INFERENCES, stack: int = STACK) -> Any:
    """Call `goal` in prolog/inffra/bridge/`handler`.pl, and return what it binds its reply to.

    `goal` is trusted text: users' text enters it only through `atom`, `string` or a `Term`.
    """
    return sized_call(handler, goal, inferences, stack)[0]


def sized_call(handler: str, goal: str, inferences: int, stack: int) -> tuple[Any, int]:
    """As `call`, with the length of the reply's text."""
    global _engine
    if _forked_from_guest:
        raise EngineError("pyswip was imported before this process was forked. Spawn it instead")
    with _lock:
        if _engine is None:
            _engine = _Engine()
        while _postponed:
            _engine.serve(_postponed.popleft())
        reply = _engine.serve(_request(handler, goal, inferences, stack))
        text = (reply or _engine.serve(b"aborted") or b"").decode()
    try:
        (kind, result, *cause), _ = _decode(text)
    except json.JSONDecodeError:  # A few of Prolog's string escapes are Python's, but not JSON's.
        kind, result, *cause = ast.literal_eval(text)
    if kind != "ok":
        raise _ERRORS[kind](result).caused_by(*cause)
    return result, len(text)


def postpone(handler: str, goal: str) -> None:
    """Run `goal` before the next call. Safe in a finalizer, which may interrupt a call."""
    _postponed.append(_request(handler, goal, UNBOUNDED, STACK))
