"""An agent card, made from the frames."""

import json
from importlib.metadata import version

from a2a.types import (
    AgentCapabilities,
    AgentCard,
    AgentSkill,
    HTTPAuthSecurityScheme,
    SecurityRequirement,
    SecurityScheme,
    StringList,
)

from inffra.agent import Agent
from inffra.errors import FileError
from inffra.reasoner import UNBOUNDED, Step, atom, call


def card_of(agent: Agent, has_tokens: bool) -> AgentCard:
    """The card, but for its address. Raise an error for frames that a server cannot play."""
    program = agent._mind.reasoner.program
    request = program.flagged(f"roles({program.module},{atom(agent.name)})")
    openings, strays = call("serving", request, UNBOUNDED)
    for frame, step in strays:
        raise FileError(
            f"frame {frame}: in {step}, {agent.name} would deal with a party other than its "
            f"caller, but a server can only answer. Give it only the frames of a role that "
            f"talks to one party"
        )
    if not openings:
        raise FileError(f"no frame lets a caller open a conversation with {agent.name}")
    skills: dict[str, dict[str, list[str]]] = {}
    for frame, text in openings:
        step = Step.written(text)
        examples = skills.setdefault(step.performative, {})
        examples.setdefault(json.dumps(step.to_json(), ensure_ascii=False), []).append(frame)
    card = AgentCard(
        name=agent.name,
        description="Send each step as a data part that holds a row, with the keys sender, "
        "receiver, performative and content. The task's status message holds the replies.",
        version=version("inffra"),
        capabilities=AgentCapabilities(streaming=False, push_notifications=False),
        default_input_modes=["application/json"],
        default_output_modes=["application/json"],
        skills=[_skill(*each) for each in skills.items()],
    )
    if has_tokens:
        bearer = HTTPAuthSecurityScheme(scheme="Bearer")
        card.security_schemes["token"].CopyFrom(SecurityScheme(http_auth_security_scheme=bearer))
        card.security_requirements.append(SecurityRequirement(schemes={"token": StringList()}))
    return card


def _skill(performative: str, examples: dict[str, list[str]]) -> AgentSkill:
    return AgentSkill(
        id=performative,
        name=performative,
        description=f"Open with {performative}. Put a value in place of each <Name> of an example.",
        tags=dict.fromkeys(frame for frames in examples.values() for frame in frames),
        examples=examples,
    )
