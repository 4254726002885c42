"""The errors that inffra raises. Each message names the place and the cause."""

from typing import Self


class InffraError(Exception):
    """A problem that the user can mend. The command line prints it without a traceback."""

    prolog_cause: str | None = None
    """The formal term of Prolog's error, where a value may have caused it."""

    def caused_by(self, prolog_cause: str | None = None) -> Self:
        self.prolog_cause = prolog_cause
        return self


class EngineError(InffraError):
    """SWI-Prolog is missing or cannot start."""


class FileError(InffraError):
    """A file cannot be read or written, or holds a mistake."""


class SettingError(InffraError):
    """An unknown name, or a value out of range."""


class MessageError(InffraError):
    """A step or term is malformed, not ground, or not for this agent."""


class LimitError(InffraError):
    """Input or work went past a stated limit."""


class PrologError(InffraError):
    """A goal in the user's Prolog raised an exception."""
