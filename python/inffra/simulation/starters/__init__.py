"""The scenarios that `inffra new --protocol` writes, one for each protocol of the library."""

import json
import tomllib
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import takewhile

from inffra.files import PROLOG, read_text
from inffra.validation import unknown


@dataclass(frozen=True)
class Example:
    """Knowledge that all parties share, and whom ann meets."""

    knowledge: str
    responders: list[str]
    others: list[str] = field(default_factory=list)


def examples() -> dict[str, Example]:
    """The example for each protocol."""
    tables = tomllib.loads((files(__name__) / "examples.toml").read_text(encoding="utf-8"))
    return {name: Example(**tables[table.get("like", name)]) for name, table in tables.items()}


def protocol_comment(protocol: str) -> list[str]:
    """The lines that open a protocol's file: what it is, and the predicates to supply."""
    lines = read_text(PROLOG / "inffra" / "protocols" / f"{protocol}.pl").splitlines()
    return list(takewhile(lambda line: line.startswith("%"), lines))


def starter_files(protocol: str) -> dict[str, str]:
    """The text of each file of a scenario that enacts `protocol`."""
    known = examples()
    if protocol not in known:
        raise unknown("protocol", protocol, known)
    example = known[protocol]
    knowledge = [
        *protocol_comment(protocol),
        ":- use_module(library(inffra)).",
        f":- use_module(library(inffra/protocols/{protocol})).",
        "",
        "% An example to replace. utility(Agent, Step, Value) says what a step is worth to whom.",
        "% `inffra draw knowledge.pl --sequence` shows the steps.",
        example.knowledge,
    ]
    scenario = [
        f'description = "Agents enact the protocol {protocol}"',
        "",
        'files = ["knowledge.pl"]    # every agent loads these',
        "encounters = 100            # in each run",
        "runs = 3                    # more runs give narrower intervals",
        "",
        '# Each agent has a table. For what only it knows, add a line such as files = ["ann.pl"].',
        *(f"[agents.{name}]" for name in ["ann", *example.responders, *example.others]),
        "",
        "# The opener opens to all responders at once. Others may be drawn in, for further roles.",
        "[[meetings]]",
        'opener = "ann"',
        f"responder = {json.dumps(example.responders)}",
        f"others = {json.dumps(example.others)}",
        "",
    ]
    return {"knowledge.pl": "\n".join(knowledge), "scenario.toml": "\n".join(scenario)}
