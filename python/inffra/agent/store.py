"""An agent in SQLite, so that it can go on after it has been killed.

Each call writes what it has changed in one transaction. Nothing is run again to recover: the
encounters are data, and the memory is a memory file that grows by a few facts with each call. It is
written anew once those have grown large.
"""

import ctypes
import fcntl
import itertools
import sqlite3
import weakref
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from inffra.agent import memory, saving
from inffra.agent.dispatcher import Dispatcher
from inffra.agent.encounters import Watcher
from inffra.agent.state import EncounterState
from inffra.errors import FileError
from inffra.files import PathLike

_APPLICATION = int.from_bytes(b"infr")
_FORMAT = 1
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {_FORMAT};
CREATE TABLE memory (part INTEGER PRIMARY KEY, text TEXT, crc INTEGER);
CREATE TABLE encounters (number INTEGER, part INTEGER, text TEXT, crc INTEGER,
                         PRIMARY KEY (number, part));
CREATE TABLE outbox (part INTEGER PRIMARY KEY, id TEXT UNIQUE, text TEXT, crc INTEGER);
COMMIT;
"""
_LEAST_GROWTH = 500_000
"""Characters of changes that are worth writing the memory anew for."""
_DAMAGED = "the store is damaged: {}. Restore a backup"
_CAUSES = {
    "SQLITE_BUSY": "another agent is using this store. Close that one first",
    "SQLITE_NOTADB": "this is not an agent's store. Name another file",
    "SQLITE_CANTOPEN": "cannot open or make this file. Check its folder and permissions",
}


class Store:
    """It holds the file's lock until it is closed or garbage, or its process ends."""

    def __init__(self, path: PathLike) -> None:
        self._path = path
        real = Path(path).resolve()
        self._held = held = ExitStack()
        self.close = weakref.finalize(self, held.close)
        self.close.atexit = False  # An exit handler may still want to use the agent.
        try:
            with self._reporting("cannot open the store"):
                self._lock = held.enter_context(_locked(real.with_name(f"{real.name}-lock")))
                self._database = sqlite3.connect(
                    real, timeout=0.2, isolation_level=None, check_same_thread=False
                )
                held.callback(self._database.close)
                self._prepare()
        except BaseException:
            self.close()
            raise
        self._parts = itertools.count()
        self._touched: Watcher = {}
        self._written: dict[EncounterState, tuple[int, saving.Extent]] = {}
        """The number of each encounter's rows, and how much they hold."""
        self._room = self._rewrites = 0

    @property
    def is_empty(self) -> bool:
        with self._reporting("cannot read the store"):
            return not self._value("SELECT count(*) FROM memory")

    def load(self, dispatcher: Dispatcher) -> list[str]:
        """Put what is stored into a new agent. Return a note on each thing that does not fit."""
        dumps, self._written = defaultdict(list), {}
        with self._reporting("cannot read the store"):
            text = "".join(text for _, text in self._rows("memory", "part"))
            for number, dump in self._rows("encounters", "number"):
                dumps[number].append(dump)
            unsent = [dump for _, dump in self._rows("outbox", "part")]
            self._parts = itertools.count(self._value("SELECT max(part) + 1 FROM encounters") or 0)
        _, notes = memory.restore(dispatcher.events.mind, text + memory.END, self._path)
        try:
            encounters, more = saving.load(dispatcher.events, dumps.values())
            dispatcher.outbox.waiting = saving.load_outgoing(unsent)
        except FileError as error:
            raise FileError(f"{self._path}: {error}") from None
        numbers = zip(encounters, dumps, strict=True)
        self._written = {each: (number, saving.Extent()) for each, number in numbers}
        self.watch(dispatcher)
        dispatcher.resume(encounters)
        return notes + more

    def watch(self, dispatcher: Dispatcher) -> None:
        """Follow its changes from here on. The next commit writes the whole memory."""
        self._touched.clear()
        dispatcher.encounters.watchers[id(self)] = self._touched
        dispatcher.outbox.changed = {}
        dispatcher.events.mind.keep_journal()
        self._room = -1

    def commit(self, dispatcher: Dispatcher, must: bool = False) -> None:
        """Write what has changed. After an error the file is as it was, and the agent is not."""
        mind, outbox = dispatcher.events.mind, dispatcher.outbox
        lines = memory.changes(mind, [each.peer for each in self._touched])
        if self._rewrites != mind.reasoner.rewrites:
            self._rewrites, self._room, must = mind.reasoner.rewrites, -1, True
        if not (must or lines or outbox.changed):
            return
        with self._reporting("cannot write the store"), self._database as database:
            database.execute("BEGIN")
            self._room -= len(lines)
            if self._room < 0:
                lines = memory.whole(mind)
                self._room = max(len(lines) // 4, _LEAST_GROWTH)
                database.execute("DELETE FROM memory")
            if lines:
                database.execute("INSERT INTO memory VALUES (NULL, ?, ?)", _checked(lines))
            for each in self._touched:
                self._write(each, each in dispatcher.encounters, mind.reasoner.layout)
            for id in outbox.changed or ():
                if sent := outbox.waiting.get(id):
                    row = id, *_checked(saving.dump_outgoing(sent))
                    database.execute("INSERT INTO outbox VALUES (NULL, ?, ?, ?)", row)
                else:
                    database.execute("DELETE FROM outbox WHERE id = ?", [id])
        self._touched.clear()
        outbox.changed = {}

    def disown(self) -> None:
        """In a forked child. Closing the file there would remove the log that the parent writes."""
        self.close.detach()
        self._lock.close()
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._held))

    def _write(self, encounter: EncounterState, is_kept: bool, layout: str) -> None:
        part = next(self._parts)
        number, written = self._written.pop(encounter, (part, None))
        if written and (encounter.over or not any(written)):
            self._database.execute("DELETE FROM encounters WHERE number = ?", [number])
            written = None
        if is_kept:
            row = number, part, *_checked(saving.dump(encounter, layout, written))
            self._database.execute("INSERT INTO encounters VALUES (?, ?, ?, ?)", row)
            self._written[encounter] = number, saving.Extent.of(encounter)

    def _prepare(self) -> None:
        """Take the lock. Nothing is written to a file that is not ours."""
        self._database.execute("PRAGMA locking_mode = EXCLUSIVE")
        self._database.executescript("BEGIN EXCLUSIVE; ROLLBACK;")
        is_new = not self._value("SELECT count(*) FROM sqlite_master")
        if not is_new and self._value("PRAGMA application_id") != _APPLICATION:
            raise FileError(f"{self._path}: {_CAUSES['SQLITE_NOTADB']}")
        if not is_new and (version := self._value("PRAGMA user_version")) != _FORMAT:
            raise FileError(f"{self._path}: this store has format {version}. Upgrade inffra")
        if (verdict := self._value("PRAGMA quick_check(1)")) != "ok":
            raise FileError(f"{self._path}: {_DAMAGED.format(verdict)}")
        self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
        if is_new:
            self._database.executescript(_SCHEMA)

    def _rows(self, table: str, key: str) -> Iterator[tuple[int, str]]:
        """SQLite checks the structure of a file, but not what its rows hold."""
        query = f"SELECT {key}, text, crc FROM {table} ORDER BY {key}, part"
        for number, text, crc in self._database.execute(query):
            if _checked(str(text)) != (text, crc):
                raise FileError(f"{self._path}: {_DAMAGED.format(f'a row of {table} has changed')}")
            yield number, text

    def _value(self, query: str) -> Any:
        return self._database.execute(query).fetchone()[0]

    @contextmanager
    def _reporting(self, task: str) -> Iterator[None]:
        try:
            yield
        except BlockingIOError:
            raise FileError(f"{self._path}: {_CAUSES['SQLITE_BUSY']}") from None
        except OSError as error:
            raise FileError(f"{self._path}: {task}: {error.strerror}") from None
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            cause = f"{task}: {error}"
            if name == "SQLITE_CORRUPT":
                cause = _DAMAGED.format(error)
            raise FileError(f"{self._path}: {_CAUSES.get(name, cause)}") from None


@contextmanager
def _locked(path: Path) -> Iterator[BinaryIO]:
    """SQLite's own lock is lost as soon as anything in this process has read the file."""
    with path.open("ab") as stream:
        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield stream
        path.unlink(missing_ok=True)


def _checked(text: str) -> tuple[str, int]:
    return text, zlib.crc32(text.encode())
