"""Describe scenarios, their arms and their settings."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from inffra.files import PathLike
from inffra.simulation.scenario import Scenario, agent_settings, built_in
from inffra.simulation.tables import Table, merged, spelled


def overview() -> list[Table]:
    """Each built-in scenario with its arms."""
    return [_entry(scenario) for scenario in built_in()]


def details(name: PathLike) -> Table:
    """One scenario with its arms, and every setting with its default."""
    scenario = Scenario.find(name)
    scenario.check_names()
    world = scenario.world
    defaults = merged(scenario.rest, scenario.manifest.settings)
    own = _settings(world.settings, defaults)
    agents = _settings(agent_settings(), defaults) if world.uses_agents else {}
    agents = {key: value for key, value in agents.items() if key not in own}
    return {**_entry(scenario), "settings": own, "agent_settings": agents}


def overview_text(entry: Table) -> str:
    """An entry of `overview`, for people."""
    arms = ", ".join(_arm_name(name, arm) for name, arm in entry["arms"].items())
    return f"{entry['name']}\n  {entry['description']}\n  arms: {arms}"


def details_text(entry: Table) -> str:
    """What `details` gives, for people."""
    sections = {
        f"Arms ({entry['runs']} runs each)": {
            _arm_name(name, arm): arm["description"] for name, arm in entry["arms"].items()
        },
        "Settings of the world": _setting_lines(entry["settings"]),
        "Settings of the agents": _setting_lines(entry["agent_settings"]),
    }
    text = [f"{entry['name']}: {entry['description']}".removesuffix(": ")]
    for title, lines in sections.items():
        if lines:
            width = min(max(map(len, lines)), 32)
            rows = (f"  {left:{width}}  {right}".rstrip() for left, right in lines.items())
            text.append("\n".join([title, *rows]))
    return "\n\n".join(text)


def _entry(scenario: Scenario) -> Table:
    return {
        "name": scenario.name,
        "description": scenario.manifest.description,
        "runs": scenario.manifest.runs,
        "arms": {name: arm.model_dump(mode="json") for name, arm in scenario.arms.items()},
    }


def _settings(model: type[BaseModel], defaults: Table) -> Table:
    return {
        name: {
            "default": to_jsonable_python(
                defaults.get(name, field.get_default(call_default_factory=True)), fallback=str
            ),
            "description": field.description or "",
        }
        for name, field in model.model_fields.items()
    }


def _arm_name(name: str, arm: Mapping[str, Any]) -> str:
    return name if arm["default"] else f"{name} (on request)"


def _setting_lines(settings: Table) -> dict[str, str]:
    return {
        f"{key}={spelled(each['default'])}": each["description"] for key, each in settings.items()
    }
