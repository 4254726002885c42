"""An agent's settings. One set of defaults serves every scenario."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator

from inffra.errors import SettingError
from inffra.learning.constants import Constants
from inffra.learning.filters import Filter, named
from inffra.learning.peer_models import PeerModel
from inffra.reasoner.engine import INFERENCES, STACK
from inffra.reasoner.program import MAX_SUBSTITUTIONS
from inffra.reasoner.terms import MAX_DEPTH, MAX_SIZE

MAX_STEPS = 10_000


def _filter(value: object) -> object:
    if isinstance(value, str):
        if value.lower() == "none":
            return None
        named(value)
    elif value is not None and not isinstance(value, Filter):
        raise SettingError(f"filter = {value!r}: give the name of a filter, such as 'faf'")
    return value


def _peer_model(value: object) -> object:
    if isinstance(value, str) and value.lower() in ("learned", "paper"):
        return value.lower()
    if not isinstance(value, PeerModel):
        raise ValueError("Give 'learned', 'paper', or an object with predict and learn")
    return value


_lower = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
_shown = PlainSerializer(lambda value: value and str(value))


class Settings(Constants):
    """The keywords of `Agent`, which are also keys of scenario.toml and of `--set`."""

    peer_model: Annotated[str | PeerModel, PlainValidator(_peer_model), _shown] = Field(
        "learned", description="Learn what each peer will do, or assume as the paper does"
    )
    gamma: float = Field(0.99, ge=0, le=1, description="The discount for each step")
    message_cost: float = Field(0.0, ge=0, description="What sending a message costs")
    desirability: Annotated[Literal["whole", "remaining"], _lower] = Field(
        "whole", description="Judge a frame by the whole encounter, or by its remaining steps"
    )
    filter: Annotated[str | Filter | None, PlainValidator(_filter), _shown] = Field(
        None, description="A reward filter, such as faf"
    )
    choice: Annotated[Literal["boltzmann", "greedy", "random"], _lower] = Field(
        "boltzmann", description="Choose by value with exploration, greedily, or at random"
    )
    partial_view: bool = Field(
        False, description="Believe a peer's action even if its preconditions seem to fail"
    )
    timeout: float | None = Field(
        None, gt=0, description="Seconds of silence, after which tick() ends an encounter"
    )
    learning: bool = Field(True, description="Learn from encounters, and explore")
    explanations: bool = Field(True, description="Keep what explain() needs, at some cost in speed")
    cache: bool = Field(True, description="Reuse Prolog's answers while the knowledge stands")
    max_message_size: int = Field(MAX_SIZE, ge=1, le=2**20, description="Bytes in a message")
    max_depth: int = Field(MAX_DEPTH, ge=1, le=900, description="Nesting in a message")
    max_steps: int = Field(MAX_STEPS, ge=1, description="Steps in an encounter")
    max_encounters: int = Field(
        10_000, ge=1, description="Encounters at once; beyond it, one counts as silent"
    )
    max_peers: int = Field(
        2000, ge=1, description="Peers remembered one by one; beyond it, the stalest is forgotten"
    )
    max_cases: int = Field(
        10_000, ge=10, description="Cases remembered, and states of the paper's agent"
    )
    max_substitutions: int = Field(
        MAX_SUBSTITUTIONS, ge=1, description="Substitutions of a frame in a decision"
    )
    max_inferences: int = Field(
        INFERENCES, ge=1000, le=2**60, description="Inferences in a call to Prolog"
    )
    max_stack: int = Field(
        STACK, ge=2**22, le=2**60, description="Bytes of stack in a call to Prolog"
    )
