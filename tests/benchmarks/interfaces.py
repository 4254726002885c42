"""Each feature through swipl, Python and the command line, on a small and a large input.

Figures are CPU milliseconds a call. Those of swipl and Python are for a running process, and those
of the command line include its start. A dash marks what an interface does not offer, or what
logs.py and tools.py measure.
"""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

from logs import PROTOCOL, write_negotiations
from measuring import command_cost, seconds_each, show, timed
from tools import protocol

import inffra
from inffra.files import PROLOG
from inffra.reasoner import atom

HERE = Path(__file__).parent
FAVOURS = HERE.parents[1] / "docs/examples/favours.pl"
TEMPLATE = Path(inffra.__file__).parent / "simulation/template"

REQUEST = "request(ann,bob,give(bike,ann))"
SWAP = (
    f"[{REQUEST}, prop_also(bob,ann,give(lamp,bob)), accept(ann,bob,give(lamp,bob)),"
    " do(bob,give(bike,ann)), do(ann,give(lamp,bob))]"
)
QUERIES = {
    "theta_poss": f"theta_poss(swap, [{REQUEST}], [_|_])",
    "substitution_probability": f"findall(_P, substitution_probability(swap, [{REQUEST}], _, _P),"
    " [_|_])",
    "why_not": "why_not(swap, [request(ann,bob,give(car,ann))], _)",
    "remember": f"remember({SWAP})",
}


def row(label, swipl=None, python=None, command=None):
    cells = {"swipl (ms)": swipl, "Python (ms)": python, "Command line (ms)": command}
    return {(label, column): seconds and 1000 * seconds for column, seconds in cells.items()}


def in_swipl(goal, *files):
    """What `goal` prints, in a plain swipl that has loaded the library and `files`."""
    load = "use_module(library(inffra)), use_module(library(inffra/io/memory))"
    options = ["-f", "none", "-p", f"library={PROLOG}", "-g", load, "-g", goal, "-t", "halt"]
    return float(subprocess.check_output(["swipl", *options, HERE / "timing.pl", *files]))


def in_python(work, *arguments, **options):
    work(*arguments, **options)  # Imports are not timed.
    return seconds_each(partial(work, *arguments, **options))


def in_command(*arguments, **options):
    return command_cost(*arguments, **options).seconds


def query(label, goal, file):
    """At the command line, a query is typed into `inffra shell`."""
    with inffra.Agent("bob", file) as bob:
        assert bob.query(goal), goal
        return row(
            label,
            in_swipl(f"print_seconds_each(({goal}))", file),
            in_python(bob.query, goal),
            in_command("shell", file, typed=f"{goal}, halt(0).\nhalt(1).\n"),
        )


def knowledge(folder, items):
    """The favours example, in which ann has `items` more things, each with a stored case."""
    file = folder / "favours.pl"
    bindings = "'A'=ann, 'B'=bob, 'X'=give(bike,ann), 'Y'=give(item{0},bob)"
    extra = "has(ann, item{0}). worth(bob, item{0}, 4). case(swap, [" + bindings + "], [], 1)."
    head = ":- discontiguous has/2, worth/3, case/4."
    file.write_text("\n".join([head, FAVOURS.read_text(), *map(extra.format, range(items))]))
    size, figures = f"{items:,} candidates and cases", {}
    for name, goal in QUERIES.items():
        figures |= query(f"{name}, {size}", goal, file)

    def decide():
        assert bob.hear(REQUEST)
        bob.silence()

    bob = inffra.Agent("bob", file, seed=0, cache=False, learning=False)
    figures |= row(f"A decision, cache off, {size}", python=in_python(decide))
    explain = "explain", file, "--agent", "bob", "--peer", "ann", "--prefix", f"[{REQUEST}]"
    return figures | row(
        f"explain, {size}",
        python=in_python(lambda: str(bob.consider("ann", [REQUEST]))),
        command=in_command(*explain),
    )


def conversation(folder, steps):
    file = folder / "negotiation.pl"
    file.write_text(PROTOCOL)
    offers = (
        f"findall(offer(_A,_B,deal(i,_N)), (between(2,{steps},_N), _Turn is _N mod 2,"
        " nth0(_Turn, [ann-bob,bob-ann], _A-_B)), _Offers)"
    )
    goal = f"{offers}, append(_Offers, [quit(bob,ann)], _Steps), conforms(_Steps)"
    return query(f"conforms, {steps:,} steps", goal, file)


def frames(folder, count, small):
    file = folder / "frames.pl"
    file.write_text(protocol(count))
    figures = row(
        f"Loading, {count:,} frames",
        in_swipl(f"print_seconds(consult({atom(str(file))}))"),
        in_python(lambda: inffra.Agent("bob", file).close()),
        in_command("shell", file),
    )
    for name, work in {"check": inffra.check, "draw": inffra.draw}.items():
        figures |= row(
            f"{name}, {count:,} frames",
            python=in_python(work, file),
            command=in_command(name, file) if small else None,
        )
    return figures


def log(folder, rows, small):
    """The memory that is saved and restored holds what an agent has learned from the log."""
    file, csv, memory = (folder / name for name in ("negotiation.pl", "log.csv", "memory.pl"))
    file.write_text(PROTOCOL)
    write_negotiations(csv, rows)
    size = f"{rows:,} rows"
    bob = inffra.Agent("bob", file)
    figures = row(f"learn_from, {size}", python=timed(bob.learn_from, csv)[0])
    figures |= row(f"save, {size} learned", python=seconds_each(lambda: bob.save(memory)))
    figures |= row(
        f"restore, {size} learned",
        in_swipl(f"print_seconds(load_memory(user, {atom(str(memory))}))", file),
        seconds_each(lambda: inffra.Agent("bob", file, memory=memory).close()),
        in_command("shell", file, "--memory", memory),
    )
    figures |= row(
        f"check of a log, {size}",
        python=in_python(inffra.check_log, file, log=csv),
        command=in_command("check", file, "--log", csv) if small else None,
    )
    return figures | row(
        f"mine, {size}",
        python=in_python(inffra.mine, csv),
        command=in_command("mine", csv, "-o", folder / "mined.pl", "--force") if small else None,
    )


def experiment(encounters):
    """One run of the scenario that `inffra new` writes."""
    options = {"arms": ["learned"], "runs": 1, "jobs": 1, "progress": False}
    flags = "--arm", "learned", "--runs", "1", "--jobs", "1", "--json"
    return row(
        f"run, {encounters:,} encounters",
        python=in_python(inffra.run, TEMPLATE, encounters=encounters, **options),
        command=in_command("run", TEMPLATE, *flags, "--set", f"encounters={encounters}"),
    )


def measure(large=1000):
    figures = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for size, small in (10, True), (large, False):
            figures |= knowledge(folder, size)
            figures |= conversation(folder, size)
            figures |= frames(folder, size, small)
            figures |= log(folder, 10 * size, small)
            figures |= experiment(5 * size)
    return figures


if __name__ == "__main__":
    show(measure())
