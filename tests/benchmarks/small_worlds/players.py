"""Who plays a world: the policies that set the scale, a tabular baseline, and inffra's agent."""

import random
import tempfile
from collections import defaultdict, deque
from dataclasses import dataclass
from pathlib import Path

import inffra
from small_worlds.world import step_at


class Player:
    """The learner's side of a script. On its own, it never deals."""

    def __init__(self, world, seed):
        self.world, self.rng = world, random.Random(seed)

    def meet(self, peer, *facts):
        """Begin an encounter. Any `facts` replace those that were told or brought about before."""

    def hear(self, step):
        """Take in a step of the peer."""

    def choose(self, options, best):
        """The value of one of `options`, a dict or `Range` from steps to values.

        None is to walk away. `best` is the best policy's answer, which no learner may read.
        """

    def end(self, reward):
        """The encounter is over, and has really paid `reward`."""

    def close(self):
        """The run is over."""


class Best(Player):
    def choose(self, options, best):
        return best


class Random(Player):
    def choose(self, options, best):
        return options[self.random_step(options)]

    def random_step(self, options):
        return step_at(options, self.rng.randrange(len(options)))


@dataclass
class _Estimate:
    visits: int = 0
    value: float = 0.0


class Tabular(Random):
    """Monte Carlo control on the exact transcript: each move once, and then 5% exploration."""

    EXPLORATION = 0.05
    LEAST_STEP_SIZE = 0.05

    def __init__(self, world, seed):
        super().__init__(world, seed)
        self._q, self._unpaid = defaultdict(dict), deque()

    def meet(self, peer, *facts):
        self._state, self._trail = (peer, facts), []

    def hear(self, step):
        self._state += (step,)

    def choose(self, options, best):
        tried = self._q[self._state]
        if len(tried) < len(options):
            while (step := self.random_step(options)) in tried:
                pass
            tried[step] = _Estimate()
        elif self.rng.random() < self.EXPLORATION:
            step = self.random_step(options)
        else:
            step = max(tried, key=lambda each: tried[each].value)
        self._trail.append(tried[step])
        self._state += (step,)
        return options[step]

    def end(self, reward):
        self._unpaid.append((self._trail, reward))
        if len(self._unpaid) > self.world.delay:
            trail, reward = self._unpaid.popleft()
            for estimate in trail:
                estimate.visits += 1
                step_size = max(1 / estimate.visits, self.LEAST_STEP_SIZE)
                estimate.value += step_size * (reward - estimate.value)


class Inffra(Player):
    """An `inffra.Agent`, driven through its public methods alone."""

    def __init__(self, world, seed, **settings):
        super().__init__(world, seed)
        with tempfile.TemporaryDirectory() as folder:
            self._agent = inffra.Agent("me", world.write(Path(folder)), seed=seed, **settings)
        self._count, self._unpaid = 0, deque()

    def meet(self, peer, *facts):
        self._count += 1
        # A delayed reward needs an id to find its encounter.
        self._conversation = self._count if self.world.delay else None
        self._peer, self._steps, self._begun = peer, deque(), False
        if facts:
            self._agent.reset_knowledge()
            self._agent.tell(*facts)

    def hear(self, step):
        self._begun = True
        self._steps += self._agent.hear(step, conversation=self._conversation)

    def choose(self, options, best):
        if not self._steps:
            move = self._agent.act if self._begun else self._agent.open
            self._steps += move(peer=self._peer, conversation=self._conversation)
        if not self._steps:
            return None
        self._begun, step = True, self._steps.popleft()
        return None if step.performative == "stop" else options[str(step)]

    def end(self, reward):
        encounter = {"peer": self._peer, "conversation": self._conversation}
        if not self._agent.finished(**encounter):
            self._agent.silence(**encounter)
        if self.world.late:
            self._unpaid.append((self._begun, reward, encounter))
        if len(self._unpaid) > self.world.delay:
            begun, reward, encounter = self._unpaid.popleft()
            if begun:
                self._agent.reward(reward, **encounter)

    def close(self):
        self._agent.close()
