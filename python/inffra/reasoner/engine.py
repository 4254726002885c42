"""The embedded SWI-Prolog engine: text in, JSON out, one call at a time.

This is the only module that knows pyswip. It uses none of `Prolog.query`, which loses quoting,
leaks atoms and cannot be shared between threads.
"""

import ast
import atexit
import json
import os
import sys
import threading
from collections import deque
from ctypes import byref, c_char_p
from pathlib import Path
from typing import Any

from inffra.errors import EngineError, FileError, InffraError, LimitError, MessageError, PrologError
from inffra.files import PROLOG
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
MISSING = (
    "SWI-Prolog was not found. "
    "Install it with `apt install swi-prolog-nox` (Debian, Ubuntu), `brew install swi-prolog` "
    "(macOS) or `conda install -c conda-forge swi-prolog`, so that `swipl` is on PATH"
)


class _Attachment:
    """One thread's engine. Python drops this as the thread ends, and the engine goes with it."""

    def __init__(self, core: Any) -> None:
        self._destroy = core._lib.PL_thread_destroy_engine
        self._current_thread = threading.get_ident
        self._thread = threading.get_ident()
        if core.PL_thread_attach_engine(None) < 0:
            raise EngineError("SWI-Prolog cannot give this thread an engine")

    def __del__(self) -> None:
        if self._current_thread() == self._thread:
            self._destroy()


class _Engine:
    """The foreign interface, set up once in each process."""

    def __init__(self) -> None:
        home = os.environ.get("SWI_HOME_DIR")
        if home and not any(Path(home).glob("boot*.prc")):  # Prolog would abort the process.
            raise EngineError(f"SWI_HOME_DIR is {home}, which holds no SWI-Prolog. Unset it")
        arguments, sys.argv = sys.argv, []  # pyswip encodes them on import, which can fail.
        try:
            from pyswip import core
        except Exception as error:  # pyswip's own error cannot be imported without the engine.
            raise EngineError(MISSING) from error
        finally:
            sys.argv = arguments
        atexit.unregister(core.cleanupProlog)
        self._core = core
        self._flags = core.PL_Q_NODEBUG | core.PL_Q_CATCH_EXCEPTION
        self._get_chars = core._lib.PL_get_chars
        self._mark = core.buf_mark_t()
        self._threads = threading.local()
        self._attach()
        self._run(
            f"asserta(user:file_search_path(library, {atom(str(PROLOG))})),"
            "use_module(library(inffra/bridge), [])"
        )
        self._serve = core.PL_predicate("serve", 2, "inffra_bridge")

    def _attach(self) -> None:
        """Give the calling thread an engine, unless it has one."""
        self._threads.attachment = self._core.PL_thread_self() == -1 and _Attachment(self._core)

    def _run(self, goal: str) -> None:
        core = self._core
        frame = core.PL_open_foreign_frame()
        term = core.PL_new_term_ref()
        core.PL_chars_to_term(goal, term)
        done = core.PL_call_predicate(None, self._flags, core.PL_predicate("call", 1, None), term)
        core.PL_discard_foreign_frame(frame)
        if not done:
            raise EngineError(f"SWI-Prolog cannot load the library in {PROLOG}")

    def serve(self, request: bytes) -> bytes | None:
        core = self._core
        if not hasattr(self._threads, "attachment"):
            self._attach()
        frame = core.PL_open_foreign_frame()
        try:
            terms = core.PL_new_term_refs(2)
            core.PL_put_chars(terms, core.PL_STRING | core.REP_UTF8, len(request), request)
            if not core.PL_call_predicate(None, self._flags, self._serve, terms):
                return None
            reply = c_char_p()
            core.PL_mark_string_buffers(byref(self._mark))
            self._get_chars(terms + 1, byref(reply), core.CVT_STRING | core.REP_UTF8)
            text = reply.value
            core.PL_release_string_buffers_from_mark(self._mark)
            return text
        finally:
            core.PL_discard_foreign_frame(frame)


_decode = json.JSONDecoder().raw_decode
_lock = threading.Lock()
_engine: _Engine | None = None
_postponed: deque[bytes] = deque()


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
    with _lock:
        if _engine is None:
            _engine = _Engine()
        while _postponed:
            _engine.serve(_postponed.popleft())
        reply = _engine.serve(_request(handler, goal, inferences, stack))
    if reply is None:
        raise PrologError(f"{handler}: {goal[:200]} failed")
    text = reply.decode()
    try:
        (kind, result), _ = _decode(text)
    except json.JSONDecodeError:  # A few of Prolog's string escapes are Python's, but not JSON's.
        kind, result = ast.literal_eval(text)
    if kind != "ok":
        raise _ERRORS[kind](result)
    return result, len(text)


def postpone(handler: str, goal: str) -> None:
    """Run `goal` before the next call. Safe in a finalizer, which may interrupt a call."""
    _postponed.append(_request(handler, goal, UNBOUNDED, STACK))
