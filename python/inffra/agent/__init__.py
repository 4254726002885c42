"""The agent: the framing loop, enactment by expected utility, explanations and memory."""

from inffra.agent.agent import Agent, Progress
from inffra.agent.conversation import Encounter, Peer, converse
from inffra.agent.explanation import Explanation
from inffra.agent.outbox import Outgoing
from inffra.agent.settings import Settings
from inffra.agent.utility import Batch, Utility

__all__ = [
    "Agent",
    "Batch",
    "Encounter",
    "Explanation",
    "Outgoing",
    "Peer",
    "Progress",
    "Settings",
    "Utility",
    "converse",
]
