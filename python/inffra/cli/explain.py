"""`inffra explain`."""

from typing import Annotated

import typer

from inffra.cli.options import (
    FilesArgument,
    JsonOption,
    MemoryOption,
    SetOption,
    parse_settings,
    print_json,
    show,
)


def explain(
    files: FilesArgument,
    agent: Annotated[str, typer.Option(metavar="NAME", help="The agent that decides.")],
    peer: Annotated[str, typer.Option(metavar="NAME", help="The other party.")],
    prefix: Annotated[
        str, typer.Option(metavar="TERM", help="The steps so far, as a Prolog list.")
    ] = "[]",
    memory: MemoryOption = None,
    assignments: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what an agent would do next in a conversation, and why."""
    from inffra.agent import Agent, Settings
    from inffra.validation import checked

    settings = checked(Settings, parse_settings(assignments))
    explanation = Agent(agent, *files, memory=memory, **dict(settings)).consider(peer, prefix)
    if as_json:
        print_json(explanation.to_dict())
    else:
        show(explanation)
