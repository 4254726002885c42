"""The contract between the experiment runner and a scenario's `world.py`.

A scenario is a folder. Its `scenario.toml` names the arms, and every key is optional:

    description = "One line, for `inffra list`"
    runs = 10                       # unless the user says otherwise
    [settings]                      # defaults for every arm
    message_cost = 0.001
    [arms.paper]                    # settings of the world or of the agents
    description = "The paper's agent"
    peer_model = "paper"
    [arms.slow]
    default = false                 # runs only when it is asked for

The user's settings override an arm's, which override `[settings]`. A key is the world's if its
`Settings` has that field, and is otherwise checked against `inffra.agent.Settings`.

The folder is imported as a package, wherever it lies, so `world.py` reaches the files beside it
with `from .network import Network`. It defines `run` or `run_batch`; the rest is optional:

    class Settings(Strict): ...                      # every field has a default
    def run(trial: Trial[Settings]) -> Outcome: ...
    def run_batch(trials: Sequence[Trial[Settings]]) -> list[Outcome]: ...
    def draw(result: Result) -> dict[str, Figure]: ...
    USES_AGENTS = False                              # no inffra.Agent here: refuse its settings

`run_batch` is for worlds that are vectorised over runs. Its trials differ only in their number,
seeds and `transcripts`, and the outcome of each must not depend on which others are in the batch.

`draw` returns the pictures by file stem, the main one first. It must cope with any subset of the
arms. It reads `result.arms`, `result.settings(arm)`, `result.metric(arm, name)` (an `Estimate`)
and `result.curve(arm, name)` (a `Band`), and may use `new_figure` and `plot_band` from
`inffra.simulation.plots`. Without it, each curve gets a panel with a line for each arm.

An outcome must follow from the trial alone: no global state, no clock, no iteration over a set
of strings. Trials may share a process, on several threads, so close the agents that you make.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from numpy.typing import ArrayLike
from pydantic import BaseModel, Field, model_validator

from inffra.files import read_text
from inffra.validation import Strict

if TYPE_CHECKING:
    from inffra.reasoner import Step

WorldSettings = TypeVar("WorldSettings", bound=BaseModel, covariant=True)


class UserFile(Strict):
    """The type of a setting that names a file, as in `instances: UserFile | None = None`.

    The file is read once, before the runs. Its text travels to the workers and counts when a
    resumed experiment is compared with the saved one. Use `path` only in messages.
    """

    path: str
    text: str = Field(repr=False)

    @model_validator(mode="before")
    @classmethod
    def _read(cls, value: object) -> object:
        if isinstance(value, str | Path):
            return {"path": str(value), "text": read_text(value)}
        return value


@dataclass(frozen=True)
class Trial(Generic[WorldSettings]):
    """One run of one arm."""

    settings: WorldSettings
    folder: Path
    """The scenario's folder, or a worker's copy of it."""
    arm: str = "default"
    agent_settings: Mapping[str, Any] = field(default_factory=dict)
    """Keywords for `inffra.Agent`. They are checked, and hold only what someone set."""
    seed: int = 0
    """The experiment's seed. Draw from `world_seed` and `agent_seed`, which derive from it."""
    number: int = 0
    """Which run this is, from 0."""
    transcripts: bool = False
    """Whether the outcome's transcripts and files are wanted. Its figures must not depend on it."""
    progress: Callable[[float], None] = lambda fraction: None
    """Call it now and then with the fraction done. In a batch, any one trial speaks for all."""

    @property
    def world_seed(self) -> int:
        """The same in every arm, so that all arms meet the same worlds."""
        return self._derived("world")

    def agent_seed(self, name: str | int) -> int:
        """A seed of its own for each name, independent of the world's."""
        return self._derived(f"agent {name}")

    def _derived(self, purpose: str) -> int:
        digest = hashlib.sha256(f"{self.seed} {self.number} {purpose}".encode()).digest()
        return int.from_bytes(digest[:8]) >> 1


@dataclass(frozen=True)
class Outcome:
    """What one trial measured. NaN means that this run has no value, and is left out of means."""

    metrics: Mapping[str, float]
    curves: Mapping[str, ArrayLike] = field(default_factory=dict)
    """Series over time. Each has one length in all runs of an arm; a few thousand points do."""
    x: ArrayLike | None = None
    """The time of each point of the curves; by default 1, 2, 3 and so on."""
    x_label: str = "step"
    transcripts: Mapping[str, Sequence["Step"]] = field(default_factory=dict)
    """The steps of each conversation, by its id."""
    files: Mapping[str, str] = field(default_factory=dict)
    """Other text to save with the results, by file name."""
