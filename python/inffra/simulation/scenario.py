"""Find a scenario, read its scenario.toml, and work out the settings of each arm."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, Field

from inffra.errors import FileError
from inffra.files import SCENARIOS, PathLike
from inffra.simulation.loading import World, has_dynamics, load_world
from inffra.simulation.tables import (
    Key,
    Layer,
    Mistake,
    Table,
    merged,
    nested,
    placed,
    read_table,
    validated,
)
from inffra.simulation.world import UserFile
from inffra.validation import Strict, unknown

MANIFEST = "scenario.toml"


class Arm(Strict):
    """One of the variants that a scenario compares. Its other keys are settings."""

    model_config = ConfigDict(extra="allow")

    description: str = ""
    default: bool = True


class Manifest(Strict):
    """The keys that any scenario.toml may have."""

    description: str = ""
    runs: int = Field(5, ge=1)
    settings: dict[str, Any] = {}
    arms: dict[str, Arm] = {}


@dataclass(frozen=True)
class Setup:
    """The checked settings of one arm. It holds no class of the world's, so it can be sent."""

    arm: str
    world: Table
    agents: Table
    files: tuple[str, ...]
    """The files that the plain world loads, as the scenario names them."""


@dataclass(frozen=True)
class Scenario:
    """A folder with a scenario.toml."""

    name: str
    file: Path
    manifest: Manifest
    rest: Table
    """The other keys of scenario.toml, which are settings of the plain world."""

    @classmethod
    def find(cls, name: PathLike) -> "Scenario":
        """The scenario in a folder, or else the built-in one of that name."""
        path = Path(name).expanduser()
        for file in (path / MANIFEST, SCENARIOS / path / MANIFEST):
            if file.is_file():
                return cls._read(file)
        if path.is_file() and path.suffix == ".toml":
            return cls._read(path)
        if path.exists() or len(path.parts) > 1:
            raise FileError(
                f"{name}: this is not a folder with a {MANIFEST}. `inffra new DIR` writes one"
            )
        raise unknown("scenario", str(name), (scenario.name for scenario in built_in()))

    @classmethod
    def _read(cls, file: Path) -> "Scenario":
        table = read_table(file)
        known, rest = _parted(table, Manifest.model_fields)
        with placed(Layer(table, file)):
            return cls(file.parent.resolve().name, file, validated(Manifest, known), rest)

    @cached_property
    def folder(self) -> Path:
        return self.file.parent.resolve()

    @cached_property
    def world(self) -> World:
        return load_world(self.folder)

    @property
    def arms(self) -> dict[str, Arm]:
        return self.manifest.arms or {"default": Arm()}

    def chosen_arms(self, names: Iterable[str] | None) -> list[str]:
        """The arms asked for, or else the default ones."""
        chosen = list(dict.fromkeys([names] if isinstance(names, str) else names or ()))
        for name in chosen:
            if name not in self.arms:
                raise unknown("arm", name, self.arms)
        return chosen or [name for name, arm in self.arms.items() if arm.default] or [*self.arms]

    def check_names(self) -> None:
        """Refuse a misspelt key, even in an arm that will not run."""
        plain = () if has_dynamics(self.folder) else self.world.settings.model_fields
        with placed(Layer(self.rest, self.file)):
            _refuse_unknown(self.rest, [*Manifest.model_fields, *plain], "key")
        for arm in self.arms:
            layers = self._layers(arm)
            with placed(*layers):
                self._split(merged(*(layer.values for layer in layers)), Arm.model_fields)

    def setup(self, arm: str, settings: Table) -> Setup:
        """The settings of `arm`, under the user's `settings`."""
        layers = [*self._layers(arm), Layer(nested(settings))]
        with placed(*layers):
            world, agents = self._split(merged(*map(self._with_paths, layers)))
            if agents:
                validated(agent_settings(), agents)
            model = validated(self.world.settings, world)
            world |= {name: value for name, value in model if isinstance(value, UserFile)}
            files = {} if has_dynamics(self.folder) else _check_plain(model)
            for key, name in files.items():
                if not (self.folder / name).is_file():
                    raise Mistake(f"there is no file {self.file.parent / name}", key)
        return Setup(arm, world, agents, tuple(files.values()))

    def _layers(self, arm: str) -> list[Layer]:
        return [
            Layer(self.rest, self.file),
            Layer(self.manifest.settings, self.file, ("settings",)),
            Layer(self.arms[arm].model_extra or {}, self.file, ("arms", arm)),
        ]

    def _with_paths(self, layer: Layer) -> Table:
        """A file's name counts from where it was written: the scenario, or the user's folder."""
        base = layer.file.parent if layer.file else Path()
        return dict(layer.values) | {
            name: base / Path(str(layer.values[name])).expanduser()
            for name, field in self.world.settings.model_fields.items()
            if UserFile in (field.annotation, *get_args(field.annotation))
            and isinstance(layer.values.get(name), str | int)
        }

    def _split(self, values: Table, also: Iterable[str] = ()) -> tuple[dict[str, Any], Table]:
        own = self.world.settings.model_fields
        world, rest = _parted(values, own)
        if rest:
            known = agent_settings().model_fields if self.world.uses_agents else {}
            _refuse_unknown(rest, [*own, *known, *also], "setting")
        return world, rest


def built_in() -> list[Scenario]:
    """The scenarios that come with inffra."""
    return [Scenario.find(file) for file in sorted(SCENARIOS.glob(f"*/{MANIFEST}"))]


def agent_settings() -> type[BaseModel]:
    """The agents' settings, imported only for a world that has agents."""
    from inffra.agent import Settings

    return Settings


def _check_plain(settings: Any) -> dict[Key, str]:
    from inffra.simulation import plain

    return plain.check(settings)


def _parted(values: Table, names: Container[str]) -> tuple[dict[str, Any], Table]:
    """The values that have one of these names, and the others."""
    named = {name: value for name, value in values.items() if name in names}
    return named, {name: value for name, value in values.items() if name not in names}


def _refuse_unknown(values: Table, known: list[str], kind: str) -> None:
    for name in values:
        if name not in known:
            raise Mistake(unknown(kind, name, known), (name,))
