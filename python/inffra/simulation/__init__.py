"""Scenarios, experiments over them, and their results."""

from inffra.simulation.experiment import run, sweep
from inffra.simulation.results import Result, Sweep
from inffra.simulation.statistics import Band, Estimate
from inffra.simulation.world import Outcome, Trial, UserFile

__all__ = ["Band", "Estimate", "Outcome", "Result", "Sweep", "Trial", "UserFile", "run", "sweep"]
