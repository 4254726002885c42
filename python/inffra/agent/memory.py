"""The learners' part of a memory file. prolog/inffra/io/memory.pl reads it, and has the rest."""

from collections.abc import Iterator, Mapping
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np

from inffra.agent.migration import migrate
from inffra.agent.mind import Mind, Record, Trials
from inffra.errors import FileError
from inffra.files import PathLike, read_start, read_text, write_text
from inffra.learning.examples import PEER, Example
from inffra.learning.scales import Scale
from inffra.learning.smdp import Entry
from inffra.learning.stacking import Regression
from inffra.reasoner import atom, call, string
from inffra.reasoner.moves import read_attributes

_HEADER = "% The memory of an inffra agent: one fact a line, read as data.\nmemory_format(2).\n"
_REGRESSION_FACTS = "model", "scale", "example", "linear", "coefficients"


def save(mind: Mind, path: PathLike) -> None:
    _check_replaceable(mind.name, path)
    facts = [f"owner({atom(mind.name)})", *mind.reasoner.memory(), *_facts(mind), "end_of_memory"]
    write_text(path, _HEADER + "".join(f"{fact}.\n" for fact in facts))


def _check_replaceable(name: str, path: PathLike) -> None:
    """Only an empty file, or a memory of this very agent, may be replaced."""
    if not (Path(path).is_file() and (start := read_start(path)).strip()):
        return
    match call("memory", f"owner({string(start)})"):
        case [owner] if owner != name:
            raise FileError(f"{path}: this is the memory of {owner}, not of {name}. Save elsewhere")
        case []:
            raise FileError(f"{path}: this is not a memory that {name} can replace. Save elsewhere")


def restore(mind: Mind, path: PathLike) -> list[str]:
    """Load the file into `mind`, and return a sentence for each thing that does not fit."""
    text = read_text(path)
    try:
        facts, episodes, notes = mind.reasoner.restore(text)
    except FileError as error:
        raise FileError(f"{path}:{error}") from None
    for fact in facts:
        if fact[0] == "owner" and fact[1] != mind.name:
            raise FileError(f"{path}: this is the memory of {fact[1]}, not of {mind.name}")
        _restore(mind, fact)
    migrate(mind, episodes)
    mind.make_room()
    return notes


def _text(value: object) -> str:
    """Prolog wants a fraction before any exponent. A mapping becomes a list of pairs."""
    match value:
        case str():
            return string(value)
        case float():
            text = repr(float(value))
            return text if "." in text else text.replace("e", ".0e")
        case Mapping():
            return _text(list(value.items()))
        case list() | tuple():
            return f"[{','.join(map(_text, value))}]"
    return str(value)


def _fact(name: str, terms: list[str], *values: object) -> str:
    return f"{name}({','.join([*terms, *map(_text, values)])})"


def _facts(mind: Mind) -> Iterator[str]:
    options = mind.options
    for state, entries in options.q.items():
        for frame, entry in entries.items():
            yield _fact("q", [state, atom(frame)], entry.value, entry.visits)
    yield from (_fact("visits", [state], count) for state, count in options.visits.items())
    yield from (_fact("later", [state], value) for state, value in options.later.items())
    yield _fact("rewards", [], options.reward_sum, options.episodes)
    yield _fact("time", [], mind.records.time)
    for peer, each in mind.records.by_peer.items():
        yield _fact("peer", [atom(peer)], *astuple(each))
    yield from (_fact("trials", [], name, *each) for name, each in mind.records.trials.items())
    for name, model in mind.models.items():
        for question, regression in model.regressions.items():
            yield from _regression_facts([name, string(question)], regression)
    generator = mind.random.bit_generator.state["state"]
    yield _fact("random_state", [], generator["state"], generator["inc"])


def _regression_facts(head: list[str], regression: Regression) -> Iterator[str]:
    process, linear = regression.process, regression.linear
    relevance = process.relevance
    yield _fact("model", head, process.seen, relevance.seen, relevance.noise)
    for attribute, scale in relevance.scales.items():
        yield _fact("scale", head, attribute, *scale, relevance.evidence.get(attribute, 0.0))
    stores = [("own", examples) for examples in process.by_peer.values()]
    for store, examples in [*stores, ("pool", process.pool)]:
        for one in examples:
            sizes = one.stakes, one.count, one.scatter
            yield _fact("example", [*head, store], one.attributes, one.targets, *sizes)
    blend = regression.gain, regression.disagreement, regression.odds
    yield _fact("linear", head, linear.targets, linear.features, *blend)
    for peer, weights in linear.weights.items():
        yield _fact("coefficients", head, peer, *weights.tolist())


def _restore(mind: Mind, fact: list[Any]) -> None:
    options = mind.options
    match fact:
        case ["q", state, frame, value, visits]:
            options.q.setdefault(state, {})[frame] = Entry(float(value), visits)
        case ["visits", state, count]:
            options.visits[state] = count
        case ["later", state, value]:
            options.later[state] = float(value)
        case ["rewards", total, episodes]:
            options.reward_sum, options.episodes = float(total), episodes
        case ["time", time]:
            mind.records.time = time
        case [
            "peer",
            peer,
            meetings,
            stakes,
            gain,
            best,
            last,
            other,
            reply,
            favourites,
            usual,
            trial,
        ]:
            moves = (
                read_attributes(last),
                read_attributes(other),
                read_attributes(reply),
                list(filter(None, favourites)),
            )
            record = Record(
                meetings, float(stakes), float(gain), float(best), *moves, float(usual), trial
            )
            mind.records.by_peer[peer] = record
        case ["trials", name, times, surplus]:
            mind.records.trials[name] = Trials(times, float(surplus))
        case [kind, name, question, *fields] if kind in _REGRESSION_FACTS:
            _restore_regression(mind.models[name].regression(question), [kind, *fields])
        case ["random_state", state, increment]:
            generator = mind.random.bit_generator
            numbers = {"state": state % 2**128, "inc": increment % 2**128}
            generator.state = {**generator.state, "state": numbers}


def _restore_regression(regression: Regression, fact: list[Any]) -> None:
    process, linear = regression.process, regression.linear
    relevance = process.relevance
    match fact:
        case ["model", seen, fitted, noise]:
            process.seen, relevance.seen, relevance.noise = seen, fitted, noise
        case ["scale", attribute, values, recurrence, weight]:
            values = sorted(map(float, values)) if attribute[-1] == "#" else values
            relevance.scales[attribute] = Scale(tuple(values), recurrence)
            if weight:
                relevance.evidence[attribute] = float(weight)
        case ["example", store, attributes, targets, *sizes]:
            example = Example(
                read_attributes(attributes), read_attributes(targets), *map(float, sizes)
            )
            peer = str(example.attributes[PEER])
            (process.pool if store == "pool" else process.by_peer.setdefault(peer, [])).append(
                example
            )
        case ["linear", targets, features, *blend]:
            linear.targets, linear.features = targets, list(map(tuple, features))
            regression.gain, regression.disagreement, regression.odds = blend
        case ["coefficients", peer, *weights]:
            linear.weights[peer] = np.array(weights, float)
