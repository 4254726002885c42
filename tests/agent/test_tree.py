"""The complete paths of the tree of moves are Θ_poss, by theta_poss/3 and by brute force."""

import re

import pytest

from agent.brute_force import OPEN, apply, text
from agent.oracle import parties, random_protocol, random_world
from inffra.agent.events import Events
from inffra.agent.mind import Mind
from inffra.agent.settings import Settings
from inffra.reasoner import Step

WORLDS = [(kind, seed) for kind in (random_world, random_protocol) for seed in range(100)]
VARIABLE = re.compile(r"\b[A-Z_]\w*")


def tree(path, me, peer, prefix):
    """The agent's reasoner, and its tree of moves after `prefix`, with nothing sampled."""
    mind = Mind(me, [path], Settings(candidates=2**20), None, 0)
    events = Events(mind)
    encounter = events.new(peer, False) if prefix else events.about_to_open(peer, None, False)
    assert all(events.take(encounter, Step(text(step)), "past") for step in prefix)
    return mind.reasoner, mind.reasoner.moves(encounter.view(events.policy.extras), None)


def paths(move, frame, length):
    """The ways through the next `length` steps of `frame`."""
    if not length:
        yield ()
        return
    for child in move.children:
        if frame in child.frames:
            yield from ((child, *rest) for rest in paths(child, frame, length - 1))


def spelled(steps):
    return VARIABLE.sub(OPEN, " ".join(steps))


def stands_for(path, member):
    return re.fullmatch(re.escape(path).replace(OPEN, r"\S+"), member)


def check(root, place, members):
    """Each path is a member or leaves a peer's values open, and each member has its path."""
    ways = list(paths(root, place.frame.name, len(place.steps)))
    # An open move that has its values listed beside it only says what can be known in advance.
    found = {
        spelled(move.text for move in way) for way in ways if all(m.kind != "any" for m in way)
    }
    closed = {path for path in found if OPEN not in path}
    assert {path for path in closed if not any(stands_for(each, path) for each in members)} == set()
    assert {each for each in members if not any(stands_for(p, each) for p in found)} == set()
    assert bool(found) == bool(members)
    return closed, found - closed


@pytest.mark.parametrize("kind, seed", WORLDS)
def test_the_paths_of_each_frame_are_its_theta_poss(prolog, kind, seed):
    world, prefix = kind(seed)
    path = prolog(world.source())
    for me, peer in parties(prefix):
        reasoner, root = tree(path, me, peer, prefix)
        for place in world.places(prefix):
            members = [apply(values, place.steps) for values in world.theta_poss(place, me)]
            check(root, place, {spelled(map(text, steps)) for steps in members})
            if prefix and me == place.speaker:  # That is whose view theta_poss/3 takes.
                check(root, place, prologs_members(reasoner, place, prefix))


def prologs_members(reasoner, place, prefix):
    goal = f"theta_poss({place.frame.name}, {text(prefix)}, _All), member(S, _All)"
    substitutions = (
        {pair.args[0].strip("'"): str(pair.args[1]) for pair in answer["S"].args}
        for answer in reasoner.query(goal)
    )
    return {spelled(map(text, apply(values, place.steps))) for values in substitutions}


@pytest.mark.parametrize(
    "utility, listed",
    [("", []), ("utility(ann, gift(_,_,X), X).", ["gift(bob,ann,1)", "gift(bob,ann,2)"])],
    ids=["indifferent", "not"],
)
def test_a_peers_values_are_listed_only_if_they_make_a_difference(prolog, utility, listed):
    path = prolog("frame(f, [ask(A,B), {member(X, [1,2])}, gift(B,A,X)]).", utility)
    (ask,) = tree(path, "ann", "bob", [])[1].children
    assert [move.text for move in ask.children if move.ground] == listed
    assert [spelled([move.text]) for move in ask.children if not move.ground] == ["gift(bob,ann,_)"]
