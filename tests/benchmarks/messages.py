"""Messages per CPU second: two default agents beside two negmas MiCRO negotiators, and for context
beside scripted agentspeak and SPADE agents, which neither choose nor learn.

A negotiation's messages are its offers and the answer that ends it. Every side is warm: the agents
have met 500 times, and negmas has sorted each utility function once.
"""

import asyncio
import itertools
import random
import time
from pathlib import Path

import agentspeak
import agentspeak.runtime
import agentspeak.stdlib
import spade
from measuring import show, timed
from negmas import MappingUtilityFunction, MiCRONegotiator, SAOMechanism, make_issue, make_os

import inffra

FRAMES = Path(__file__).with_name("haggling.pl")
SCRIPT = Path(__file__).with_name("scripted.asl")
REPLIES = {"offer": "counter", "counter": "accept"}

# A side is a function that holds some conversations, and returns CPU seconds and messages.


def values(candidates, seed):
    draws = random.Random(seed)
    return [draws.random() for _ in range(candidates)]


def agents(candidates, meetings):
    pair = [inffra.Agent(name, FRAMES, seed=seed) for seed, name in enumerate(["ann", "bob"])]
    for seed, agent in enumerate(pair):
        for number, value in enumerate(values(candidates, seed)):
            agent.tell(f"candidate({number})", f"worth({number},{value:.6f})")
    for _ in range(meetings):
        inffra.converse(*pair)
    return pair


def side(pair, change=None):
    """`change(agent, number)` comes before each encounter, and its time counts."""
    numbers = itertools.count()

    def converse():
        number = next(numbers)
        for agent in pair if change else ():
            change(agent, number)
        return len(inffra.converse(*pair).steps)

    return lambda: timed(converse)


def new_worth(agent, number):
    agent.forget("worth(0,_)")
    agent.tell(f"worth(0,{random.Random(f'{agent.name} {number}').random():.6f})")


def new_round(agent, number):
    agent.forget("round(_)")
    agent.tell(f"round(r{number})")


def micro(candidates, set_up):
    """negmas needs a new mechanism and negotiators each time, which count only with `set_up`.

    MiCRO is deterministic, and its speed depends on how soon it agrees. So it takes turns among
    ten pairs of utility functions, of which the first is the agents'.
    """
    space = make_os([make_issue(candidates)])

    def utility(seed):
        table = {(number,): value for number, value in enumerate(values(candidates, seed))}
        return MappingUtilityFunction(table, outcome_space=space, reserved_value=0.0)

    def prepared(utilities):
        mechanism = SAOMechanism(outcome_space=space, n_steps=2 * candidates)
        for each in utilities:
            mechanism.add(MiCRONegotiator(), ufun=each)
        return mechanism

    def negotiate():
        preparing, mechanism = timed(prepared, next(turns))
        running, state = timed(mechanism.run)
        assert state.agreement is not None
        return running + set_up * preparing, len(mechanism.trace) + 1

    pairs = [(utility(seed), utility(seed + 1)) for seed in range(0, 20, 2)]
    turns = itertools.cycle(pairs)
    for _ in pairs:
        negotiate()
    return negotiate


def agentspeak_pair():
    actions, agreed = agentspeak.Actions(agentspeak.stdlib.actions), []
    actions.add_procedure(".agreed", (), lambda: agreed.append(True) or True)
    world = agentspeak.runtime.Environment()
    with SCRIPT.open() as script:
        ann, bob = world.build_agents(script, 2, actions)
    goal = agentspeak.Literal("open", (agentspeak.Literal(bob.name),))
    adopt = agentspeak.Trigger.addition, agentspeak.GoalType.achievement

    def converse():
        ann.call(*adopt, goal, agentspeak.runtime.Intention())
        world.run()
        assert agreed.pop()
        return 3

    return lambda: timed(converse)


class Offline(spade.agent.Agent):
    """SPADE delivers within one process by its container, so no XMPP server is needed.

    Its built-in server would listen beyond loopback.
    """

    async def _async_connect(self):
        pass


class Haggle(spade.behaviour.CyclicBehaviour):
    async def say(self, peer, performative):
        metadata = {"performative": performative}
        await self.send(spade.message.Message(to=str(peer), body="1", metadata=metadata))

    async def run(self):
        message = await self.queue.get()  # receive() would add a timer, or poll.
        if reply := REPLIES.get(message.get_metadata("performative")):
            await self.say(message.sender, reply)
        else:
            self.agreed.set()


def spade_pair(batch=100):
    ann, bob = (Offline(f"{name}@localhost", "") for name in ("ann", "bob"))
    opener, responder = Haggle(), Haggle()
    responder.agreed = asyncio.Event()
    for agent, behaviour in (ann, opener), (bob, responder):
        agent.add_behaviour(behaviour)
        agent.loop.run_until_complete(agent.start())

    async def converse():
        for _ in range(batch):
            responder.agreed.clear()
            await opener.say(bob.jid, "offer")
            await responder.agreed.wait()
        return 3 * batch

    return lambda: timed(ann.loop.run_until_complete, converse())


def rates(sides, turns, budget):
    """Messages per CPU second of each side. Taking turns evens out drift in the machine's speed."""
    results = {label: [] for label in sides}
    for label in [*sides] * turns:
        start = time.process_time()
        while time.process_time() - start < budget:
            results[label].append(sides[label]())
    return {
        label: sum(messages for _, messages in each) / sum(seconds for seconds, _ in each)
        for label, each in results.items()
    }


def measure(sizes=(64, 1000), meetings=500, turns=5, budget=0.4):
    figures, baseline = {}, "negmas MiCRO, without its set-up"
    scripted = {"agentspeak, scripted": agentspeak_pair(), "SPADE, scripted": spade_pair()}
    for candidates in sizes:
        sides = {
            "inffra, a utility changes before each encounter": side(
                agents(candidates, meetings), new_worth
            ),
            "inffra, a fact changes that no goal reads": side(
                agents(candidates, meetings), new_round
            ),
            "inffra, nothing changes, so all is cached": side(agents(candidates, meetings)),
            baseline: micro(candidates, set_up=False),
            "negmas MiCRO, with its set-up": micro(candidates, set_up=True),
        }
        speeds = rates(sides | scripted, turns, budget)
        for label, speed in speeds.items():
            figures[label, f"Messages per CPU second, {candidates:,} candidates"] = speed
            figures[label, f"Times negmas, {candidates:,}"] = speed / speeds[baseline]
    return figures


if __name__ == "__main__":
    show(measure())
