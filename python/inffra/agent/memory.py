"""The learners' part of a memory file. prolog/inffra/memory.pl reads it, and has the rest."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from inffra.agent.mind import Mind
from inffra.errors import FileError
from inffra.files import PathLike, read_text, write_text
from inffra.learning.chances import Record
from inffra.learning.regression import Context, Regression
from inffra.learning.smdp import Entry
from inffra.reasoner import Term, atom, string

_HEADER = "% The memory of an inffra agent: one fact a line, read as data.\nmemory_format(1).\n"


def save(mind: Mind, path: PathLike) -> None:
    if Path(path).resolve() in mind.files:
        raise FileError(f"{path}: the agent loads this file. Save its memory elsewhere")
    facts = [f"owner({atom(mind.name)})", *mind.reasoner.memory(), *_facts(mind), "end_of_memory"]
    write_text(path, _HEADER + "".join(f"{fact}.\n" for fact in facts))


def restore(mind: Mind, path: PathLike) -> list[str]:
    """Load the file into `mind`, and return a sentence for each thing that does not fit."""
    text = read_text(path)
    try:
        facts, notes = mind.reasoner.restore(text)
    except FileError as error:
        raise FileError(f"{path}:{error}") from None
    for fact in facts:
        if fact[0] == "owner" and fact[1] != mind.name:
            raise FileError(f"{path}: this is the memory of {fact[1]}, not of {mind.name}")
        _restore(mind, fact)
    return notes


def _regressions(mind: Mind) -> dict[str, Regression]:
    return {"going_on": mind.going_on.regression, "others": mind.others.regression}


def _number(value: float) -> str:
    """A float as Prolog reads it, which wants a fraction before any exponent."""
    text = repr(float(value))
    return text if "." in text else text.replace("e", ".0e")


def _facts(mind: Mind) -> Iterator[str]:
    options = mind.options
    for state, entries in options.q.items():
        for frame, entry in entries.items():
            yield f"q({state},{atom(frame)},{_number(entry.value)},{entry.visits})"
    yield from (f"visits({state},{count})" for state, count in options.visits.items())
    yield from (f"later({state},{_number(value)})" for state, value in mind.later.items())
    for (peer, state), record in mind.records.items():
        sums = f"{_number(record.total)},{_number(record.size)}"
        counts = f"{record.tries},{record.setbacks},{record.waited}"
        yield f"record({atom(peer)},{state},{sums},{counts})"
    yield f"rewards({_number(options.reward_sum)},{options.episodes})"
    for model, regression in _regressions(mind).items():
        yield from sorted(
            f"weight({model},{string(key)},{_context_text(context)},{feature},"
            f"{_number(value)},{_number(seen)})"
            for key, context, feature, value, seen in regression.entries()
        )
    for key, peer, clues, went_on, asked in mind.going_on.entries():
        counts = f"{_number(went_on)},{_number(asked)}"
        yield f"went_on({string(key)},{atom(peer)},[{','.join(clues)}],{counts})"
    generator = mind.random.bit_generator.state["state"]
    yield f"random_state({generator['state']},{generator['inc']})"


def _context_text(context: Context) -> str:
    kind, value = context
    if kind == "all":
        return kind
    return f"{kind}({atom(value) if isinstance(value, str) else value})"


def _context(text: str) -> Context:
    term = Term(text)
    if not term.args:
        return "all", 0
    return term.name, term.args[0].name if term.name == "peer" else int(term.args[0])


def _restore(mind: Mind, fact: list[Any]) -> None:
    options = mind.options
    match fact:
        case ["q", state, frame, value, visits]:
            options.q.setdefault(state, {})[frame] = Entry(float(value), visits)
        case ["visits", state, count]:
            options.visits[state] = count
        case ["later", state, value]:
            mind.later[state] = float(value)
        case ["record", peer, state, *history]:
            mind.records[peer, state] = Record(*history)
        case ["rewards", total, episodes]:
            options.reward_sum, options.episodes = total, episodes
        case ["weight", model, key, context, feature, value, seen]:
            _regressions(mind)[model].restore(key, _context(context), feature, value, seen)
        case ["went_on", key, peer, clues, went_on, asked]:
            mind.going_on.restore(
                key, peer, tuple(clues.split("\n") if clues else ()), went_on, asked
            )
        case ["random_state", state, increment]:
            generator = mind.random.bit_generator
            numbers = {"state": state % 2**128, "inc": increment % 2**128}
            generator.state = {**generator.state, "state": numbers}
