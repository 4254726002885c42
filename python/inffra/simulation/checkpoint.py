"""Keep each finished run on disk, so that the same command carries on after an interruption."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from pydantic import JsonValue

from inffra.errors import FileError
from inffra.files import digest, read_text
from inffra.simulation.folder import Folder
from inffra.simulation.inputs import changed
from inffra.simulation.output import file_name, json_text
from inffra.simulation.tasks import Record
from inffra.validation import Strict


class Fingerprint(Strict):
    """All that the runs in one folder have in common."""

    scenario: str
    seed: int
    settings: Mapping[str, JsonValue]
    sweep: Mapping[str, Sequence[JsonValue]]
    files: Mapping[str, str]
    """A digest of each file in the scenario's folder."""
    named: Mapping[str, str] = {}
    """The same for the other files that its settings name, which depend on the arms."""
    inffra: str

    def conflict(self, saved: "Fingerprint") -> str | None:
        """What keeps the `saved` runs from being part of this experiment, if anything does."""
        if saved.scenario != self.scenario:
            return f"of the scenario {saved.scenario}"
        if saved.seed != self.seed:
            return f"with seed {saved.seed}"
        for key in {**saved.settings, **self.settings}:
            if key not in saved.settings:
                return f"where {key} was not set"
            if key not in self.settings or saved.settings[key] != self.settings[key]:
                return f"with {key}={saved.settings[key]}"
        if saved.sweep.keys() != self.sweep.keys():
            return f"of a sweep over {', '.join(saved.sweep)}" if saved.sweep else "with no sweep"
        for key, values in saved.sweep.items():
            if any(value not in self.sweep[key] for value in values):
                return f"of a sweep over {key}={','.join(map(str, values))}"
        for name in {**saved.files, **self.files}:
            if saved.files.get(name) != self.files.get(name):
                return f"from before {name} {'changed' if name in saved.files else 'was added'}"
        for name, contents in saved.named.items():
            if self.named.get(name, contents) != contents:
                return f"from before {name} changed"
        return None if saved.inffra == self.inffra else "from another version of inffra"


class Checkpoint:
    """The folder `runs` within an experiment's output."""

    def __init__(self, out: Folder, fingerprint: Fingerprint, scenario: Path) -> None:
        self._out, self._folder, self._scenario = out, out.path / "runs", scenario
        identity = self._folder / "experiment.json"
        if identity.exists() and any(self._folder.glob("*/*.json")):
            try:
                saved = Fingerprint.model_validate_json(read_text(identity))
            except ValueError:
                raise FileError(f"{identity} is damaged. Choose another folder") from None
            self._refuse(fingerprint.conflict(saved))
            named = {**saved.named, **fingerprint.named}
            fingerprint = fingerprint.model_copy(update={"named": named})
        elif any(self._folder.glob("*/*.json")):
            raise FileError(f"{self._folder} holds runs of unknown origin. Choose another folder")
        out.write(identity.relative_to(out.path), json_text(fingerprint.model_dump()))
        self._unchanged: dict[str, str] = {}

    def save(self, label: str, number: int, record: Record) -> None:
        name = self._path(label, number).relative_to(self._out.path)
        self._out.write(name, json.dumps(asdict(record), default=np.ndarray.tolist))

    def load(self, label: str, number: int) -> Record | None:
        """The saved run, or None if it has not finished yet."""
        path = self._path(label, number)
        if not path.exists():
            return None
        try:
            saved = json.loads(read_text(path))
            saved["curves"] = {name: np.array(curve) for name, curve in saved["curves"].items()}
            saved["x"] = None if saved["x"] is None else np.array(saved["x"])
            record = Record(**saved)
        except (ValueError, KeyError, TypeError):
            raise FileError(f"{path} is damaged. Delete it, and that run is made again") from None
        if name := changed(dict(record.inputs.items() - self._unchanged.items()), self._scenario):
            self._refuse(f"from before {name} changed")
        self._unchanged |= record.inputs
        return record

    def _refuse(self, conflict: str | None) -> None:
        if conflict:
            raise FileError(
                f"{self._out.path} holds results {conflict}, which must not be mixed with these. "
                f"Choose another folder, or delete {self._folder}"
            )

    def _path(self, label: str, number: int) -> Path:
        # The digest keeps apart labels that are long, or that differ only in case.
        name = f"{file_name(label)[:60]}-{digest(label.encode())[:8]}"
        return self._folder / name / f"{number}.json"
