"""Where inffra's own files live, and how users' files are read and written."""

import hashlib
import os
import uuid
from pathlib import Path

from inffra.errors import FileError

PathLike = str | os.PathLike[str]

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries prolog/ and scenarios/ inside the package; a checkout has them at its top.
_HOME = _PACKAGE if (_PACKAGE / "prolog").is_dir() else _PACKAGE.parents[1]
PROLOG = _HOME / "prolog"
SCENARIOS = _HOME / "scenarios"


def read_text(path: PathLike) -> str:
    """The text of a UTF-8 file, whatever the locale, line ends or byte-order mark."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(f"{path}:{line}: this is not UTF-8 text. Save the file as UTF-8") from None


def read_start(path: PathLike) -> str:
    """As much of a file as shows what kind it is."""
    try:
        with Path(path).open(encoding="utf-8-sig", errors="replace") as stream:
            return stream.read(2**17)
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from None


def write_text(path: PathLike, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: PathLike, contents: bytes) -> None:
    """Replace a file atomically: a failure part-way leaves the previous one intact."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise FileError(f"{path}: cannot write: this is a directory or a device, and not a file")
    draft = target.with_name(f".{target.name[:50]}.{uuid.uuid4().hex[:8]}")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            stream.write(contents)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise FileError(f"{path}: cannot write: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()


def make_folder(folder: PathLike) -> Path:
    """Make `folder` if it is not there."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder}: cannot make this folder: {error.strerror}") from None
    return Path(folder)


def digest(contents: bytes) -> str:
    """A short name for the contents."""
    return hashlib.sha256(contents).hexdigest()[:16]
