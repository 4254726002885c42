"""The learners' part of a memory file. prolog/inffra/io/memory.pl reads it, and has the rest."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from inffra.agent.migration import migrate
from inffra.agent.mind import Mind, Record, Trials
from inffra.errors import FileError
from inffra.files import PathLike, read_start, write_text
from inffra.learning.examples import PEER, Example
from inffra.learning.scales import Scale
from inffra.learning.smdp import Entry
from inffra.learning.stacking import Regression
from inffra.reasoner import UNBOUNDED, atom, call, string
from inffra.reasoner.moves import read_attributes

_HEADER = "% The memory of an inffra agent: one fact a line, read as data.\nmemory_format(2).\n"
END = "end_of_memory.\n"
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_REGRESSION_FACTS = "model", "scale", "example", "linear", "coefficients"
_JOURNAL_FACTS = "time", "peer", "met", "passed", "forgot", "lesson", "amendment"
_BULK = re.compile(rf"\s*({'|'.join([*_REGRESSION_FACTS, *_JOURNAL_FACTS, 'encounter'])})\(")
"""The lines that are most of a memory, and that only Python keeps. Their order matters."""


def save(mind: Mind, dumps: Mapping[str, Iterable[str]], path: PathLike) -> None:
    """`dumps` has the JSON of each `encounter` and `unsent` step, from saving.py."""
    _check_replaceable(mind.name, path)
    facts = (_fact(kind, [], each) for kind in dumps for each in dumps[kind])
    write_text(path, whole(mind) + _lines(facts) + END)


def whole(mind: Mind) -> str:
    """The lines of a memory, but for its `END`."""
    return _HEADER + _lines([f"owner({atom(mind.name)})", *mind.reasoner.memory(), *_facts(mind)])


def changes(mind: Mind, peers: Iterable[str]) -> str:
    """The lines that bring a memory up to date with the journal and the records of `peers`."""
    names = {id(model): name for name, model in mind.models.items()}
    facts, changed = mind.reasoner.changes(), dict.fromkeys(peers)
    states: dict[str, None] = {}
    while mind.journal:
        match mind.journal.popleft():
            case "lesson", model, question, example, variance, both:
                fields = question, *_example(example), variance, int(both)
                facts.append(_fact("lesson", [names[id(model)]], *fields))
            case "amendment", model, *fields:
                facts.append(_fact("amendment", [names[id(model)]], *fields))
            case "cases", stages:
                facts += mind.reasoner.case_facts(stages)
            case "state", state:
                states[state] = None
            case event, peer:
                facts.append(_fact(event, [atom(peer)]))
                changed[peer] = None
    if facts or changed or states:
        facts += [*_state_facts(mind, states), *_record_facts(mind, changed), _random_fact(mind)]
    return _lines(facts)


def _lines(facts: Iterable[str]) -> str:
    return "".join(f"{fact}.\n" for fact in facts)


def _check_replaceable(name: str, path: PathLike) -> None:
    """Only an empty file, or a memory of this very agent, may be replaced."""
    if not (Path(path).is_file() and (start := read_start(path)).strip()):
        return
    match call("memory", f"owner({string(start)})"):
        case [owner] if owner != name:
            raise FileError(f"{path}: this is the memory of {owner}, not of {name}. Save elsewhere")
        case []:
            raise FileError(f"{path}: this is not a memory that {name} can replace. Save elsewhere")


def restore(mind: Mind, text: str, source: PathLike) -> tuple[dict[str, list[str]], list[str]]:
    """Load a memory. Return its dumps, and a sentence for each thing that does not fit."""
    lines = text.split("\n")
    bulk = {number: line for number, line in enumerate(lines, 1) if _BULK.match(line)}
    rest = "\n".join("" if number in bulk else line for number, line in enumerate(lines, 1))
    dumps: dict[str, list[str]] = {"encounter": [], "unsent": []}
    try:
        facts, episodes, notes = mind.reasoner.restore(rest)
        for fact in chain(facts, _read(bulk)):
            if fact[0] == "owner" and fact[1] != mind.name:
                raise FileError(f" this is the memory of {fact[1]}, not of {mind.name}")
            if fact[0] in dumps:
                dumps[fact[0]].append(fact[1])
            _restore(mind, fact)
    except FileError as error:
        raise FileError(f"{source}:{error}") from None
    migrate(mind, episodes)
    mind.make_room()
    return dumps, notes


def _read(lines: Mapping[int, str]) -> Iterator[list[Any]]:
    """A few lines at a time, so that Prolog never holds them all."""
    remaining = iter(lines.items())
    while some := ",".join(f"{number}-{string(line)}" for number, line in islice(remaining, 200)):
        yield from call("memory", f"learned([{some}])", UNBOUNDED, UNBOUNDED)


def _fact(name: str, terms: list[str], *values: object) -> str:
    """Numbers, strings and lists are the same in JSON as in Prolog. A dict becomes its pairs."""
    plain = [list(each.items()) if isinstance(each, dict) else each for each in values]
    return f"{name}({','.join([*terms, *filter(None, [_encode(plain)[1:-1]])])})"


def _facts(mind: Mind) -> Iterator[str]:
    options = mind.options
    yield from _state_facts(mind, dict.fromkeys([*options.visits, *options.q, *options.later]))
    yield from _record_facts(mind, mind.records.by_peer)
    for name, model in mind.models.items():
        for question, regression in model.regressions.items():
            yield from _regression_facts([name, string(question)], regression)
    yield _random_fact(mind)


def _state_facts(mind: Mind, states: Iterable[str]) -> Iterator[str]:
    options = mind.options
    for state in states:
        for frame, entry in options.q.get(state, {}).items():
            yield _fact("q", [state, atom(frame)], entry.value, entry.visits)
        for name, table in ("visits", options.visits), ("later", options.later):
            if state in table:
                yield _fact(name, [state], table[state])
    yield _fact("rewards", [], options.reward_sum, options.episodes)


def _record_facts(mind: Mind, peers: Iterable[str]) -> Iterator[str]:
    records = mind.records
    yield _fact("time", [], records.time)
    for peer in peers:
        if record := records.by_peer.get(peer):
            yield _fact("peer", [atom(peer)], *(getattr(record, name) for name in Record.__slots__))
    yield from (_fact("trials", [], name, *each) for name, each in records.trials.items())


def _random_fact(mind: Mind) -> str:
    generator = mind.random.bit_generator.state["state"]
    return _fact("random_state", [], generator["state"], generator["inc"])


def _example(example: Example) -> tuple[object, ...]:
    return example.attributes, example.targets, example.stakes, example.count, example.scatter


def _read_example(attributes: Any, targets: Any, *sizes: float) -> Example:
    return Example(read_attributes(attributes), read_attributes(targets), *map(float, sizes))


def _regression_facts(head: list[str], regression: Regression) -> Iterator[str]:
    process, linear = regression.process, regression.linear
    relevance = process.relevance
    yield _fact("model", head, process.seen, relevance.seen, relevance.noise)
    for attribute, scale in relevance.scales.items():
        yield _fact("scale", head, attribute, *scale, relevance.evidence.get(attribute, 0.0))
    stores = [("own", examples) for examples in process.by_peer.values()]
    for store, examples in [*stores, ("pool", process.pool)]:
        yield from (_fact("example", [*head, store], *_example(each)) for each in examples)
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
            options.visits.pop(state, None)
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
        case ["lesson", name, question, *fields, variance, both]:
            mind.models[name].take(question, _read_example(*fields), float(variance), bool(both))
        case ["amendment", name, question, row, change, stakes]:
            mind.models[name].correct(question, read_attributes(row), change, stakes)
        case ["met", peer]:
            mind.records.meet(peer)
        case ["passed", peer]:
            mind.pass_over(peer)
        case ["forgot", peer]:
            mind.forget(peer)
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
        case ["example", store, *fields]:
            example = _read_example(*fields)
            peer = str(example.attributes[PEER])
            (process.pool if store == "pool" else process.by_peer.setdefault(peer, [])).append(
                example
            )
        case ["linear", targets, features, *blend]:
            linear.targets, linear.features = targets, list(map(tuple, features))
            regression.gain, regression.disagreement, regression.odds = blend
        case ["coefficients", peer, *weights]:
            linear.weights[peer] = np.array(weights, float)
