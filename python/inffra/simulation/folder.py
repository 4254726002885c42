"""The folder that an experiment writes, in which it replaces only what inffra wrote."""

import fcntl
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from inffra.errors import FileError
from inffra.files import PathLike, digest, make_folder, write_bytes

LEDGER = ".inffra-written"
"""A digest of each file's contents, one a line. Whoever writes the folder holds its lock."""


class Folder:
    def __init__(self, path: PathLike) -> None:
        self.path = make_folder(path)
        try:
            self._ledger = (self.path / LEDGER).open("a+", encoding="ascii", errors="replace")
        except OSError as error:
            raise FileError(f"{path}: cannot write: {error.strerror}") from None
        try:
            fcntl.flock(self._ledger, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._ledger.close()
            raise FileError(f"{path} is in use by another command. Choose another folder") from None
        self._ledger.seek(0)
        self._written = set(self._ledger.read().split())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._ledger.close()

    def check(self, names: Iterable[PathLike]) -> None:
        """Refuse if any of these files is there, and is not as inffra wrote it."""
        for path in map(self.path.joinpath, names):
            if path.exists() and not (path.is_file() and self._is_ours(path)):
                raise FileError(
                    f"{path} is not as inffra wrote it, and would be replaced. "
                    f"Move it, or choose another folder"
                )

    def write(self, name: PathLike, contents: str | bytes) -> None:
        data = contents.encode() if isinstance(contents, str) else contents
        self.check([name])
        make_folder((self.path / name).parent)
        if (mark := digest(data)) not in self._written:
            self._written.add(mark)
            print(mark, file=self._ledger, flush=True)
        write_bytes(self.path / name, data)

    def _is_ours(self, path: Path) -> bool:
        return digest(path.read_bytes()) in self._written
