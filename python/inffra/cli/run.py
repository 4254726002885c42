"""`inffra run`."""

import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from inffra.cli.options import JsonOption, SetOption, parse_settings, parse_sweep, print_json, show


def run(
    scenario: Annotated[
        str, Argument(metavar="SCENARIO", help="A name from `inffra list`, or a folder.")
    ],
    arm: Annotated[
        list[str] | None, Option(metavar="NAME", help="Run this arm. May be repeated.")
    ] = None,
    runs: Annotated[
        int | None, Option(metavar="N", help="Runs of each arm. By default the scenario says.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Run k depends only on this and k.")] = 0,
    settings: SetOption = None,
    sweep: Annotated[
        list[str] | None,
        Option(metavar="KEY=V1,V2", help="Try each of these values. May be repeated."),
    ] = None,
    jobs: Annotated[
        int | None, Option(metavar="N", help="Processes to use. By default one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Save runs, tables and pictures here, and resume from here."),
    ] = None,
    transcripts: Annotated[
        int, Option(metavar="N", help="How many runs of each arm save their conversations.")
    ] = 1,
    as_json: JsonOption = False,
) -> None:
    """Run a scenario and compare its arms."""
    from inffra import simulation

    logging.getLogger("distributed.client").disabled = True  # a lost cluster is one message
    over = parse_sweep(sweep)
    options: dict[str, Any] = {
        "arms": arm,
        "runs": runs,
        "seed": seed,
        "settings": parse_settings(settings),
        "jobs": jobs,
        "scheduler": scheduler,
        "out": out,
        "transcripts": transcripts if out else 0,
    }
    start = time.monotonic()
    try:
        with _stdout_to_stderr() if as_json else nullcontext():
            report = (
                simulation.sweep(scenario, over, **options)
                if over
                else simulation.run(scenario, **options)
            )
    except KeyboardInterrupt:
        advice = f"Finished runs are in {out}; the same command carries on." if out else ""
        show(f"Interrupted. {advice}".strip(), file=sys.stderr)
        raise
    if as_json:
        print_json(report.to_json())
    else:
        show(report.summary())
    if out:
        resumed = f" Runs taken up from before: {report.resumed}." if report.resumed else ""
        show(f"Saved in {out} after {time.monotonic() - start:.0f} s.{resumed}", file=sys.stderr)


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Keep what a world or its Prolog prints, here or in a worker, out of the JSON."""
    stdout = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(stdout, 1)
        os.close(stdout)
