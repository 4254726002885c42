"""A2A, on a2a-sdk: `app` serves an agent, and `Client` carries its conversations to servers.

Each step is a data part that holds a row, and a task is a conversation with one peer.
"""

try:
    from inffra.adapters.a2a.client import Client
    from inffra.adapters.a2a.server import app, run
except ModuleNotFoundError as error:
    raise ImportError("this needs a2a-sdk: pip install 'inffra[a2a]'") from error

__all__ = ["Client", "app", "run"]
