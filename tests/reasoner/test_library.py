"""The standard protocols in plain swipl."""

import subprocess

import pytest

from inffra.files import PROLOG


@pytest.mark.parametrize("before", ["true", "use_module(library(inffra))"])
@pytest.mark.parametrize("load", ["use_module", "ensure_loaded"])
def test_a_protocol_loads_with_or_without_the_library(before, load):
    goals = [
        before,
        f"{load}(library(inffra/protocols/propose))",
        "assertz(offers(ann, tea))",
        "theta_poss(accepted, [propose(ann,bob,tea)], [_])",
    ]
    options = ["-f", "none", "-p", f"library={PROLOG}", "--on-warning=status", "-t", "halt"]
    done = subprocess.run(
        ["swipl", *options, *(f for goal in goals for f in ("-g", goal))],
        capture_output=True,
        timeout=30,
    )
    assert (done.returncode, done.stderr) == (0, b"")
