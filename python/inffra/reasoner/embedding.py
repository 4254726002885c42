"""Start SWI-Prolog through pyswip, and leave the host's process as it was."""

import atexit
import importlib.machinery
import importlib.util
import locale
import os
import sys
from pathlib import Path
from typing import Any

from inffra.errors import EngineError

_NO_RECLAIM_MEMORY = 0x10000  # A flag of PL_cleanup.
MISSING = (
    "SWI-Prolog was not found. "
    "Install it with `apt install swi-prolog-nox` (Debian, Ubuntu), `brew install swi-prolog` "
    "(macOS) or `conda install -c conda-forge swi-prolog`, so that `swipl` is on PATH"
)


def is_started() -> bool:
    """Whether the host has imported pyswip, which starts Prolog."""
    return "pyswip.core" in sys.modules


def start() -> Any:
    """The module pyswip.core, with Prolog running."""
    if is_started():
        return sys.modules["pyswip.core"]
    home = os.environ.get("SWI_HOME_DIR")
    if home and not any(Path(home).glob("boot*.prc")):  # Prolog would abort the process.
        raise EngineError(f"SWI_HOME_DIR is {home}, which holds no SWI-Prolog. Unset it")
    arguments, leave, locales = sys.argv, sys.exit, locale.setlocale(locale.LC_ALL)
    sys.argv = []  # pyswip encodes them on import, which can fail.
    try:
        return _import_pyswip()
    except Exception as error:  # pyswip's own error cannot be imported without the engine.
        raise EngineError(MISSING) from error
    finally:
        sys.argv, sys.exit = arguments, leave
        locale.setlocale(locale.LC_ALL, locales)


def spare_memory_at_exit(core: Any) -> None:
    """Let pyswip's clean-up run, but not free each predicate: 9.0 crashes on a wrapped built-in."""
    status = core._hook.exit_code
    core._hook.exit_code = (status if isinstance(status, int) else 0) | _NO_RECLAIM_MEMORY


def _import_pyswip() -> Any:
    """Importing the package would start Prolog with the user's init.pl, so its core goes first."""
    package: Any = importlib.util.find_spec("pyswip")
    folders = package.submodule_search_locations
    spec: Any = importlib.machinery.PathFinder.find_spec("pyswip.core", folders)
    core = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(core)
    # It would end Prolog before any earlier exit handler could save an agent. See engine.py.
    atexit.unregister(core.cleanupProlog)
    home = [f"--home={core.SWI_HOME_DIR}"] if core.SWI_HOME_DIR else []
    options = ["./", "-q", "--nosignals", "-f", "none", *home]
    core.PL_initialise(len(options), options)
    sys.modules[spec.name] = core
    vars(importlib.import_module("pyswip"))["core"] = core
    return core
