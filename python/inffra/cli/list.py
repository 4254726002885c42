"""`inffra list`."""

from typing import Annotated

from typer import Argument

from inffra.cli.options import JsonOption, print_json, show


def list(
    scenario: Annotated[
        str | None,
        Argument(metavar="[SCENARIO]", help="Describe this one, with its arms and settings."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the built-in scenarios, or one scenario's arms and settings."""
    from inffra.simulation import catalogue

    if scenario is None:
        entries = catalogue.overview()
        text = "\n\n".join(map(catalogue.overview_text, entries))
    else:
        entries = [catalogue.details(scenario)]
        text = catalogue.details_text(entries[0])
    if as_json:
        print_json({"scenarios": entries})
    else:
        show(text)
