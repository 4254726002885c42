"""Θ_poss, σ, P and the expected utilities of the paper's agent, against brute force."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest
from pytest import approx

from agent.brute_force import OPEN, PaperAgent, apply, text
from agent.oracle import parties, random_protocol, random_world
from agent.parties import Agent
from inffra.reasoner import Program

DEALS = [(random_world, seed) for seed in range(120)]
PROTOCOLS = [(random_protocol, seed) for seed in range(200)]


@cache
def drawn(kind, seed):
    return kind(seed)


def bindings(substitution):
    return ",".join(f"{name}={text(value)}" for name, value in sorted(substitution.items()))


def read_bindings(term):
    return re.sub(r"\b_\w*", OPEN, term.strip("[]").replace("'", ""))


@pytest.mark.parametrize("kind, seed", DEALS + PROTOCOLS)
def test_prolog_agrees_with_the_oracle(prolog, kind, seed):
    world, prefix = random_world(seed, shortest=1) if kind is random_world else drawn(kind, seed)
    if not prefix:  # Only a step names the parties.
        (start,) = world.places([])
        prefix = [apply(world.theta_poss(start)[0], start.steps[0])]
    program = Program(prolog(world.source()))
    for place in world.places(prefix):
        frame, members = place.frame, world.theta_poss(place)
        answers = program.query(
            f"theta_poss({frame.name}, {text(prefix)}, _All), member(_S, _All), msort(_S, S),"
            f"substitution_similarity({frame.name}, _S, Sigma),"
            f"substitution_probability({frame.name}, {text(prefix)}, _Same, P), _Same =@= _S"
        )
        found = [read_bindings(answer["S"]) for answer in answers]
        assert sorted(found) == sorted(map(bindings, members))
        sigmas = [world.sigma(frame, values) for values in members]
        for key, expected in ("Sigma", sigmas), ("P", world.probabilities(frame, members)):
            numbers = dict(zip(found, (float(answer[key]) for answer in answers), strict=True))
            assert numbers == approx(dict(zip(map(bindings, members), expected, strict=True)))


@pytest.mark.parametrize("kind, seed", DEALS + PROTOCOLS)
def test_expected_utilities_agree_with_the_oracle(prolog, kind, seed):
    world, prefix = drawn(kind, seed)
    gamma, cost = [0.9, 0.5, 1.0][seed % 3], [0, 0.25][seed % 2]
    path = prolog(world.source())
    for me, peer in parties(prefix):
        agent = Agent(me, path, peer_model="paper", gamma=gamma, message_cost=cost)
        found = {
            (possible.frame, tuple(sorted(choice.bindings.items()))): choice.expected_utility
            for possible in agent.consider(peer, list(map(text, prefix))).frames
            for choice in possible.choices
        }
        assert found == approx(expected_utilities(PaperAgent(world, me, gamma, cost), prefix))


def expected_utilities(agent, prefix):
    return {
        (place.frame.name, choice): value
        for place in agent.world.places(prefix)
        for choice, value in agent.expected_utilities(place).items()
    }


def test_the_random_worlds_are_worth_checking():
    shares = [
        world.probabilities(place.frame, world.theta_poss(place))
        for world, prefix in (drawn(*each) for each in DEALS)
        for place in world.places(prefix)
    ]
    assert sum(not each for each in shares) >= 5
    assert sum(len(set(each)) > 1 for each in shares) >= 20


def with_guards(world, private):
    """The same world, where each private guard is replaced by the items that `private` gives."""

    def rewritten(frame):
        items = (private(item[1]) if item[0] == "private" else [item] for item in frame.trajectory)
        return replace(frame, trajectory=[item for each in items for item in each])

    return replace(world, frames=list(map(rewritten, world.frames)))


def openness(place, members, rows):
    """What became of the variables that Θ_poss leaves open."""
    for name in {name for values in members for name in values if values[name] == OPEN}:
        stored = {case[name] for case, _, _ in place.frame.cases}
        taken = {values[name] for values in rows}
        if name in place.fixed:
            yield "an open variable carried in"
        elif not stored:
            yield "an open variable without cases"
        elif len(taken) > 1:
            yield "an open variable with several stored values"
        if name not in place.fixed and stored - taken:
            yield "a stored value that a guard rules out"


def features(world, prefix, me):
    agent = PaperAgent(world, me)
    others = {
        "a private guard that counts": lambda goal: [("private", goal)] * (goal[0] == "asks"),
        "a private guard of the peer's that would count": lambda goal: [("{}", goal)],
    }
    for feature, private in others.items():
        other = PaperAgent(with_guards(world, private), me)
        if expected_utilities(other, prefix) != expected_utilities(agent, prefix):
            yield feature
    for place in world.places(prefix):
        rows = world.enactments(place, me)
        yield from openness(place, world.theta_poss(place, me), rows)
        if rows and place.frame.situation:
            yield "a prefix past a then"
        for values in rows:
            yield from features_past_then(world, me, agent.ways_on(place, values))


def features_past_then(world, me, ways):
    speakers = [sequel.speaker for sequel, _, rows in ways if rows]
    replies = [sequel.steps[0] for sequel, _, rows in ways if rows and sequel.speaker != me]
    found = {
        "several frames of the agent's": speakers.count(me) > 1,
        "several replies": len(set(replies)) > 1,
        "frames that share a reply": len(set(replies)) < len(replies),
        "either party may move": len(set(speakers)) > 1,
        "an impossible next frame": any(not rows for *_, rows in ways),
        "several ways to enact a next frame": any(len(rows) > 1 for *_, rows in ways),
        "a second then": any(rows and sequel.frame.then for sequel, _, rows in ways),
        "effects before a then": any(rows and owners != world.owners for _, owners, rows in ways),
    }
    yield from filter(found.get, found)
    for sequel, owners, rows in ways:
        for feature in openness(sequel, world.theta_poss(sequel, me, owners), rows):
            yield f"{feature}, past a then"


def test_the_random_protocols_exercise_each_feature():
    counts = Counter()
    for world, prefix in (drawn(*each) for each in PROTOCOLS):
        counts.update({each for me, _ in parties(prefix) for each in features(world, prefix, me)})
    assert len(counts) == 18, counts
    assert min(counts.values()) >= 3, counts
