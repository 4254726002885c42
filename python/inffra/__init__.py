"""Conversation protocols as Prolog facts, and agents that learn which moves pay with which peer."""

from importlib import import_module
from typing import TYPE_CHECKING

from inffra.errors import InffraError

if TYPE_CHECKING:
    from inffra.agent import Agent, Encounter, Peer, converse
    from inffra.protocol.checking import check
    from inffra.protocol.conformance import check_log
    from inffra.protocol.drawing import draw
    from inffra.protocol.logs import read_log
    from inffra.protocol.mining import mine
    from inffra.protocol.monitor import Monitor
    from inffra.reasoner import Step, Term
    from inffra.simulation import run, sweep

__all__ = [
    "Agent",
    "Encounter",
    "InffraError",
    "Monitor",
    "Peer",
    "Step",
    "Term",
    "check",
    "check_log",
    "converse",
    "draw",
    "mine",
    "read_log",
    "run",
    "sweep",
]

# Imported on first use, so that `inffra --help` loads neither numpy nor Prolog.
_MODULES = {
    "Agent": "agent",
    "Encounter": "agent",
    "Peer": "agent",
    "converse": "agent",
    "check": "protocol.checking",
    "check_log": "protocol.conformance",
    "draw": "protocol.drawing",
    "read_log": "protocol.logs",
    "mine": "protocol.mining",
    "Monitor": "protocol.monitor",
    "Step": "reasoner",
    "Term": "reasoner",
    "run": "simulation",
    "sweep": "simulation",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'inffra' has no attribute {name!r}")
    return getattr(import_module(f"inffra.{_MODULES[name]}"), name)
