"""Random worlds of trade, and the paper's definitions worked out on them by brute force.

Nothing here unifies: every variable is tried with every value. A term is a tuple of its name and
arguments, a list, or a string, which is a variable if it starts with a capital letter.
"""

import itertools
import random
from dataclasses import dataclass
from statistics import fmean

PEOPLE = ["ann", "bob"]
ITEMS = ["cup", "hat", "pen"]
GIVES = [("give", item, to) for item in ITEMS for to in PEOPLE]
PARTIES = {"A": "ann", "B": "bob"}
RULES = """
:- dynamic has/2, worth/3.
action(Giver, give(Item,To), [has(Giver,Item), member(To, [ann,bob]), To \\== Giver],
       [-has(Giver,Item), +has(To,Item)]).
utility(Me, do(_, give(Item,Me)), Gain) :- worth(Me, Item, Gain).
utility(Me, do(Me, give(Item,_)), Loss) :- worth(Me, Item, Worth), Loss is -Worth.
utility(Me, do(Me, give(Item,_)), -2) :- \\+ ( has(Me, Other), Other \\== Item ).
owns(Who, give(Item,_)) :- has(Who, Item).
"""


def text(term):
    if isinstance(term, list):
        return f"[{','.join(map(text, term))}]"
    if isinstance(term, tuple):
        return f"{term[0]}({','.join(map(text, term[1:]))})"
    return term


def apply(values, term):
    if isinstance(term, str):
        return values.get(term, term)
    return type(term)(apply(values, part) for part in term)


def variables(term):
    if isinstance(term, str):
        return [term] if term in ("X", "Y", "Z") else []
    return list(dict.fromkeys(name for part in term for name in variables(part)))


def similarity(one, other):
    if isinstance(one, list) and isinstance(other, list):
        return sum(map(similarity, one, other)) / max(len(one), len(other))
    if isinstance(one, tuple) and isinstance(other, tuple) and one[0] == other[0]:
        return fmean(map(similarity, one[1:], other[1:]))
    return float(one == other)


def can(owners, agent, give):
    return owners[give[1]] == agent != give[2]


def after(owners, step):
    return owners | {step[2][1]: step[2][2]} if step[0] == "do" else owners


def holds(owners, goal):
    match goal:
        case ("{}", guard):
            return holds(owners, guard)
        case ("can" | "do", agent, give):
            return can(owners, agent, give)
        case ("owns", agent, give):
            return owners[give[1]] == agent
        case ("has", agent, item):
            return owners[item] == agent
        case ("\\==", one, other):
            return one != other
    return True  # A message can always be sent.


@dataclass
class World:
    """One frame, `deal`, with its cases. A guard is written as ("{}", goal)."""

    owners: dict
    worth: dict
    trajectory: list
    cases: list

    @property
    def steps(self):
        return [step for step in self.trajectory if step[0] != "{}"]

    def source(self):
        lines = [RULES, f"frame(deal, {text(self.trajectory)})."]
        lines += [f"has({who},{item})." for item, who in self.owners.items()]
        lines += [f"worth({who},{item},{value})." for (who, item), value in self.worth.items()]
        named = {name: f"var('{name}')" for name in "ABXYZ"}
        for values, conditions, count in self.cases:
            pairs = ",".join(f"'{name}'={text(value)}" for name, value in values.items())
            lines.append(f"case(deal, [{pairs}], {text(apply(named, conditions))}, {count}).")
        return "\n".join(lines)

    def substitutions(self):
        names = variables(self.trajectory)
        for values in itertools.product(GIVES, repeat=len(names)):
            yield PARTIES | dict(zip(names, values, strict=True))

    def theta_poss(self, prefix):
        return [values for values in self.substitutions() if self._possible(values, prefix)]

    def _possible(self, values, prefix):
        owners, done = self.owners, 0
        for step in apply(values, self.trajectory):
            if done < len(prefix):
                if step[0] != "{}" and step != prefix[done]:
                    return False
            elif not holds(owners, step):
                return False
            else:
                owners = after(owners, step)
            done += step[0] != "{}"
        return True

    def sigma(self, values):
        """For a member of Θ_poss, where each of the frame's own actions is possible."""
        actions = [("can", *step[1:]) for step in self.steps if step[0] == "do"]
        return sum(
            similarity(apply(values, self.steps), apply(case, self.steps)) * count
            for case, conditions, count in self.cases
            if all(
                goal in actions or holds(self.owners, apply(values, goal)) for goal in conditions
            )
        )

    def probabilities(self, members):
        sigmas = list(map(self.sigma, members))
        return [sigma / sum(sigmas) if any(sigmas) else 1 / len(sigmas) for sigma in sigmas]

    def utility(self, me, steps, gamma, message_cost):
        owners, total = self.owners, 0.0
        for place, step in enumerate(steps):
            if step[0] != "do":
                value = -message_cost if step[1] == me else 0
            elif step[1] == me:
                last = list(owners.values()).count(me) == 1
                value = -self.worth[me, step[2][1]] - 2 * last
            else:
                value = self.worth[me, step[2][1]]
            total += gamma**place * value
            owners = after(owners, step)
        return total

    def expected_utilities(self, me, prefix, gamma, message_cost):
        """For each binding of the variables that `me` is the first to send."""
        senders = {}
        for step in apply(PARTIES, self.steps):
            for name in variables(step):
                senders.setdefault(name, step[1])
        fixed = variables(self.steps[: len(prefix)])
        own = sorted(name for name, who in senders.items() if who == me and name not in fixed)
        groups = {}
        for values in self.theta_poss(prefix):
            groups.setdefault(tuple((name, text(values[name])) for name in own), []).append(values)
        return {
            key: sum(
                p * self.utility(me, apply(values, self.steps[len(prefix) :]), gamma, message_cost)
                for values, p in zip(members, self.probabilities(members), strict=True)
            )
            for key, members in groups.items()
        }


def random_world(seed, shortest=0):
    """A world, and a prefix of its frame's messages."""
    lot = random.Random(seed)
    names = ["X", "Y", "Z"][: lot.randint(1, 3)]
    trajectory = []
    for place, name in enumerate(names):
        sender, receiver = lot.sample("AB", 2) if place else "AB"
        if place and lot.random() < 0.3:
            trajectory.append(("{}", ("\\==", name, names[0])))
        content = lot.choice([name, ("about", name, "now"), [name, names[0]]])
        trajectory.append((f"say{place}", sender, receiver, content))
    trajectory.append(("agree", *lot.sample("AB", 2)))
    messages = len([step for step in trajectory if step[0] != "{}"])
    for name in lot.sample(names, len(names)):
        actor = lot.choice("AB")
        if lot.random() < 0.3:
            trajectory.append(("{}", ("can", actor, name)))
        trajectory.append(("do", actor, name))
    conditions = [("can", *step[1:]) for step in trajectory if step[0] == "do"]
    conditions += [("has", lot.choice("AB"), lot.choice(ITEMS)), ("owns", "B", lot.choice(names))]
    cases = [
        (
            dict(zip("AB", lot.sample(PEOPLE, 2), strict=True))
            | {name: lot.choice(GIVES) for name in names},
            lot.sample(conditions, lot.randint(0, 2)),
            lot.randint(1, 5),
        )
        for _ in range(lot.randint(0, 5))
    ]
    owners = dict(zip(ITEMS, lot.sample([*PEOPLE, lot.choice(PEOPLE)], 3), strict=True))
    worth = {(who, item): lot.randint(0, 9) for who in PEOPLE for item in ITEMS}
    world = World(owners, worth, trajectory, cases)
    # Mostly a prefix that can go on, and sometimes any.
    members = (lot.random() < 0.9 and world.theta_poss([])) or list(world.substitutions())
    return world, apply(lot.choice(members), world.steps[: lot.randint(shortest, messages)])
