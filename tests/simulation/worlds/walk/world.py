import os
import time
from pathlib import Path

from pydantic import Field

from inffra.simulation import Outcome, UserFile
from inffra.validation import Strict

from .steps import walk

USES_AGENTS = False


class Settings(Strict):
    length: int = Field(10, ge=1, description="Steps in a walk")
    drift: float = 0
    start: UserFile | None = None
    signals: str | None = Field(None, description="A folder through which a test steers the runs")


def run(trial):
    settings = trial.settings
    if settings.signals:
        obey(Path(settings.signals), trial)
    start = float(settings.start.text) if settings.start else 0
    path = start + walk(trial.world_seed, settings.length, settings.drift)
    return Outcome({"end": path[-1]}, {"path": path}, files={"note.txt": f"run {trial.number}"})


def obey(signals, trial):
    print("A world may print.", flush=True)
    with (signals / "started").open("a", encoding="utf-8") as log:
        log.write(f"{trial.number} {os.getpid()} {trial.folder}\n")
    while (signals / f"hold{trial.number}").exists():
        time.sleep(0.02)
    if (signals / f"fail{trial.number}").exists():
        raise ValueError("told to fail")
    if (signals / f"crash{trial.number}").exists():
        os._exit(1)
