"""Where inffra's own files live, and how users' files are read and written."""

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


def write_text(path: PathLike, text: str) -> None:
    """Replace a file atomically: a failure part-way leaves the previous one intact."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}")
    try:
        with draft.open("x", encoding="utf-8", newline="") as stream:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise FileError(f"{path}: cannot write: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()
