"""The library's protocols: each passes check, and agents enact it over any network."""

import random
from collections import deque
from itertools import product

import pytest

import inffra
from agent.parties import Agent
from agent.protocol_worlds import WORLDS
from inffra.files import PROLOG
from inffra.reasoner import Program


@pytest.fixture
def protocol(prolog):
    def write(name, knowledge=None):
        known = WORLDS[name].knowledge if knowledge is None else knowledge
        return prolog(f":- use_module(library(inffra/protocols/{name})).", known)

    return write


def parties(name, path, seed=0):
    world = WORLDS[name]
    names = ["ann", *world.responders.split(), *world.others.split()]
    return {each: Agent(each, path, seed=seed) for each in names}


def conforms(program, steps):
    return bool(program.query(f"conforms([{','.join(steps)}])"))


def test_every_protocol_has_a_world():
    assert {file.stem for file in (PROLOG / "inffra/protocols").iterdir()} == set(WORLDS)


@pytest.mark.parametrize("name", WORLDS)
def test_a_protocol_passes_check_with_no_knowledge(protocol, name):
    assert inffra.check(protocol(name, "")) == []


@pytest.mark.parametrize("name", WORLDS)
def test_agents_enact_it_and_remember_it(protocol, name, tmp_path):
    world, path = WORLDS[name], protocol(name)
    agents, program = parties(name, path), Program(path)
    responders, others = ([agents[each] for each in names.split()] for names in world[:2])
    talks = [inffra.converse(agents["ann"], responders, others=others).steps for _ in range(12)]
    assert world.goal in [step.performative for step in talks[-1] + talks[-2] + talks[-3]]
    assert all(conforms(program, steps) for steps in talks if steps)
    for each, agent in agents.items():
        assert agent.finished()
        agent.save(tmp_path / each)
        assert Agent(each, path, memory=tmp_path / each).notes == []
    assert Agent("eve", path).learn_from(dict(enumerate(talks))) == 0


def over_a_network(agents, responders, draws, conversation):
    """Steps arrive in any order, and an agent that may move does so at any time."""
    log = agents["ann"].open(responders, conversation=conversation)
    flying = deque(log)
    while True:
        agent, peer = agents[draws.choice(list(agents))], draws.choice(list(agents))
        if flying and draws.random() < 0.7:
            flying.rotate(draws.randrange(len(flying)))
            step = flying.pop()
            said = agents[step.receiver].hear(step, conversation)
        elif flying:
            said = agent.act(conversation, peer, wait=draws.random() < 0.5)
        else:
            urged = (agents[a].act(conversation, b, wait=False) for a, b in product(agents, agents))
            if not (said := next(filter(None, urged), [])):
                return log
        log += said
        flying += said


@pytest.mark.parametrize("name", WORLDS)
def test_delays_and_crossings_cause_no_stop_and_no_deadlock(protocol, name):
    path, draws = protocol(name), random.Random(0)
    agents, program = parties(name, path), Program(path)
    for conversation in range(12):
        log = over_a_network(agents, WORLDS[name].responders.split(), draws, conversation)
        assert "stop" not in [step.performative for step in log], log
        assert all(agent.finished(conversation) for agent in agents.values()), log
        assert not log or conforms(program, log), log


def test_two_phase_commit_under_every_pattern_of_votes(protocol):
    ann = Agent("ann", protocol("two_phase_commit"))
    for votes in product(["yes", "refuse", None], repeat=3):
        voted = dict(zip(["bob", "cy", "dee"], votes, strict=True))
        assert len(ann.open(list(voted), conversation=votes)) == 3
        said = [s for p, v in voted.items() if v for s in ann.hear(f"{v}({p},ann,t1)", votes)]
        assert not said or None not in votes
        said += [s for p, v in voted.items() if not v for s in ann.silence(votes, p)]
        outcome = "commit" if set(votes) == {"yes"} else "abort"
        expected = {p: outcome if v else "stop" for p, v in voted.items() if v != "refuse"}
        assert {step.receiver: step.performative for step in said} == expected


def test_a_second_price_auction_is_exactly_right(protocol):
    ann, draws = Agent("ann", protocol("second_price_auction")), random.Random(0)
    for round_ in range(40):
        bids = {f"b{n}": draws.randint(1, 6) for n in range(draws.randint(1, 5))}
        assert len(ann.open(list(bids), conversation=round_)) == len(bids)
        said = [s for b, p in bids.items() for s in ann.hear(f"bid({b},ann,{p})", round_)]
        (award,) = (step for step in said if step.performative == "award")
        *_, second, first = sorted([0, *bids.values()])
        assert (bids[award.receiver], award.content) == (first, f"lot(vase,{second})")
        assert sorted(step.receiver for step in said) == list(bids)
