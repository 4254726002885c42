"""`inffra shell`."""

import locale
import os
import shutil

from inffra.cli.options import FilesArgument, MemoryOption
from inffra.errors import EngineError
from inffra.files import PROLOG, read_text


def shell(files: FilesArgument, memory: MemoryOption = None) -> None:
    """Query frames, knowledge and an agent's memory at the swipl prompt."""
    from inffra.reasoner import atom
    from inffra.reasoner.embedding import MISSING

    swipl = shutil.which("swipl")
    if swipl is None:
        raise EngineError(MISSING)
    memories = [] if memory is None else [memory]
    for path in (*files, *memories):
        read_text(path)  # A missing file ends the command, and does not leave an empty prompt.
    environment = dict(os.environ)
    if locale.getencoding().upper() != "UTF-8":  # Else swipl cannot spell names with accents.
        environment["LC_ALL"] = "C.UTF-8"
    goal = (
        f"asserta(file_search_path(library,{atom(str(PROLOG))})),"
        "use_module(library(inffra/tools/shell),[]),inffra_shell:start"
    )
    arguments = [*(f"file={path}" for path in files), *(f"memory={path}" for path in memories)]
    os.execve(swipl, [swipl, "-q", "-g", goal, "--", *arguments], environment)
