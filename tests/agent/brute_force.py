"""The paper's definitions, and ours for `then`, worked out on worlds of trade by brute force.

Nothing here unifies: every variable is tried with every value. A term is a tuple of its name and
arguments, a list, a number, or a string, which is a variable if it starts with a capital letter.
X, Y and Z stand for a `give`, and P and Q for a price. A guard is ("{}", goal) or
("private", goal).
"""

import itertools
from dataclasses import dataclass, field
from statistics import fmean

PEOPLE = ["ann", "bob"]
ITEMS = ["cup", "hat", "pen"]
GIVES = [("give", item, to) for item in ITEMS for to in PEOPLE]
PRICES = [1, 3, 6]
PARTIES = {"A": "ann", "B": "bob"}
DOMAINS = dict.fromkeys("XYZ", GIVES) | dict.fromkeys("PQ", PRICES)
OPEN = "_"
RULES = """
:- dynamic has/2, worth/3.
action(Giver, give(Item,To), [has(Giver,Item), member(To, [ann,bob]), To \\== Giver],
       [-has(Giver,Item), +has(To,Item)]).
utility(Me, do(_, give(Item,Me)), Gain) :- worth(Me, Item, Gain).
utility(Me, do(Me, give(Item,_)), Loss) :- worth(Me, Item, Worth), Loss is -Worth.
utility(Me, do(Me, give(Item,_)), -2) :- \\+ ( has(Me, Other), Other \\== Item ).
utility(Me, pay(_,Me,Price), Price).
utility(Me, pay(Me,_,Price), Loss) :- Loss is -Price.
owns(Who, give(Item,_)) :- has(Who, Item).
likes(Who, give(Item,_)) :- worth(Who, Item, Worth), Worth > 2.
asks(Who, Price) :- member(Price, [1,3,6]), once((worth(Who, _, Worth), Worth >= Price)).
"""


def text(term):
    if isinstance(term, list):
        return f"[{','.join(map(text, term))}]"
    if isinstance(term, tuple):
        return f"{term[0]}({','.join(map(text, term[1:]))})"
    return str(term)


def apply(values, term):
    if isinstance(term, str | int):
        return values.get(term, term)
    return type(term)(apply(values, part) for part in term)


def variables(term):
    if isinstance(term, str | int):
        return [term] if term in DOMAINS else []
    return list(dict.fromkeys(name for part in term for name in variables(part)))


def similarity(one, other):
    if isinstance(one, list) and isinstance(other, list):
        return sum(map(similarity, one, other)) / max(len(one), len(other))
    if isinstance(one, tuple) and isinstance(other, tuple) and one[0] == other[0]:
        return fmean(map(similarity, one[1:], other[1:]))
    return float(one == other or OPEN in (one, other))


def can(owners, agent, give):
    return owners[give[1]] == agent != give[2]


def after(owners, step):
    return owners | {step[2][1]: step[2][2]} if step[0] == "do" else owners


def is_step(item):
    return item[0] not in ("{}", "private", "then")


def assignments(domains):
    return (dict(zip(domains, row, strict=True)) for row in itertools.product(*domains.values()))


@dataclass
class Frame:
    name: str
    trajectory: list
    cases: list = field(default_factory=list)
    situation: tuple | None = None

    @property
    def steps(self):
        return list(filter(is_step, self.trajectory))

    @property
    def then(self):
        return None if is_step(self.trajectory[-1]) else self.trajectory[-1][1]

    def clauses(self):
        head = f"{self.name}, {text(self.situation)}" if self.situation else self.name
        yield f"frame({head}, {text(self.trajectory)})."
        named = {name: f"var('{name}')" for name in [*PARTIES, *DOMAINS]}
        for values, conditions, count in self.cases:
            pairs = ",".join(f"'{name}'={text(value)}" for name, value in values.items())
            yield f"case({self.name}, [{pairs}], {text(apply(named, conditions))}, {count})."


@dataclass
class Place:
    """A frame of which `done` steps are behind, and the values that are fixed by then."""

    frame: Frame
    fixed: dict
    done: int = 0

    @property
    def steps(self):
        return self.frame.steps[self.done :]

    @property
    def speaker(self):
        return self.fixed[self.steps[0][1]]

    def ahead(self, me):
        """The remaining steps, and the goals of those remaining guards that `me` checks."""
        items, done = [], 0
        for item in self.frame.trajectory:
            if done >= self.done:
                if is_step(item):
                    items.append(item)
                elif item[0] == "{}" or item[0] == "private" and self._sender(done) == me:
                    items.append(item[1])
            done += is_step(item)
        return items

    def own(self, me):
        """The free variables that `me` is the first to send."""
        senders = {}
        for step in self.steps:
            for name in variables(step):
                senders.setdefault(name, self.fixed[step[1]])
        return sorted(name for name, who in senders.items() if who == me and name not in self.fixed)

    def _sender(self, index):
        return self.fixed[self.frame.steps[index][1]]


@dataclass
class World:
    """Who owns what, what it is worth to them, and the frames. Only the first frame opens."""

    owners: dict
    worth: dict
    frames: list

    def source(self):
        lines = [RULES, *(clause for frame in self.frames for clause in frame.clauses())]
        lines += [f"has({who},{item})." for item, who in self.owners.items()]
        lines += [f"worth({who},{item},{value})." for (who, item), value in self.worth.items()]
        return "\n".join(lines)

    def places(self, prefix):
        """Each frame that fits `prefix` and has a step left."""
        return list(self._places(Place(self.frames[0], PARTIES), prefix))

    def _places(self, start, prefix):
        frame = start.frame
        said = frame.steps[: len(prefix)]
        free = {name: DOMAINS[name] for name in variables(said) if name not in start.fixed}
        for values in (start.fixed | values for values in assignments(free)):
            if apply(values, said) != prefix[: len(said)]:
                continue
            if len(prefix) < len(frame.steps):
                yield Place(frame, values, len(prefix))
            else:
                for sequel in self.sequels(frame, values):
                    yield from self._places(sequel, prefix[len(said) :])

    def sequels(self, frame, values):
        """The start of each frame that takes up the `then` of `frame`."""
        name, *arguments = apply(values, frame.then) if frame.then else [None]
        return [
            Place(other, dict(zip(other.situation[1:], arguments, strict=True)))
            for other in self.frames
            if other.situation and other.situation[0] == name
        ]

    def holds(self, owners, goal):
        match goal:
            case ("can" | "do", agent, give):
                return can(owners, agent, give)
            case ("owns", agent, give):
                return owners[give[1]] == agent
            case ("has", agent, item):
                return owners[item] == agent
            case ("likes", agent, give):
                return self.worth[agent, give[1]] > 2
            case ("asks", agent, price):
                return any(self.worth[agent, item] >= price for item in ITEMS)
            case ("\\==", one, other):
                return one != other
            case (">", price, least):
                return price == OPEN or price > least
        return True  # A message can always be sent.

    def possible(self, owners, items):
        for item in items:
            if not self.holds(owners, item):
                return False
            owners = after(owners, item)
        return True

    def theta_poss(self, place, me=None, owners=None):
        """As `me` sees it, who by default moves next. A price that nothing `asks` is open."""
        items = place.ahead(me or place.speaker)
        bounded = {item[2] for item in items if item[0] == "asks"} | {"X", "Y", "Z"}
        free = {
            name: DOMAINS[name] if name in bounded else [OPEN]
            for name in variables(place.steps)
            if name not in place.fixed
        }
        members = (place.fixed | values for values in assignments(free))
        return [
            each for each in members if self.possible(owners or self.owners, apply(each, items))
        ]

    def enactments(self, place, me, owners=None):
        """Θ_poss, where the open variables take those of their stored values that are possible."""
        items, found = place.ahead(me), []
        for values in self.theta_poss(place, me, owners):
            stored = {
                name: {case[name] for case, _, _ in place.frame.cases}
                for name, value in values.items()
                if value == OPEN and name not in place.fixed
            }
            recalled = (values | each for each in assignments(stored))
            found += [
                each
                for each in recalled
                if self.possible(owners or self.owners, apply(each, items))
            ] or [values]
        return found

    def sigma(self, frame, values):
        """For a member of Θ_poss, where each of the frame's own actions is possible."""
        actions = [("can", *step[1:]) for step in frame.steps if step[0] == "do"]
        return sum(
            similarity(apply(values, frame.steps), apply(case, frame.steps)) * count
            for case, conditions, count in frame.cases
            if all(
                goal in actions or self.holds(self.owners, apply(values, goal))
                for goal in conditions
            )
        )

    def probabilities(self, frame, members):
        sigmas = [self.sigma(frame, values) for values in members]
        return [sigma / sum(sigmas) if any(sigmas) else 1 / len(sigmas) for sigma in sigmas]


@dataclass
class PaperAgent:
    """The expected utilities of an agent with the paper's peer model.

    It has had no encounter, so ρ is 0, and so is the worth of a second `then`.
    """

    world: World
    me: str
    gamma: float = 1.0
    message_cost: float = 0.0

    def expected_utilities(self, place):
        """For each binding of the agent's own variables."""
        rows = self.world.enactments(place, self.me)
        ways = [self.ways_on(place, values) for values in rows]
        live = {sequel.frame.name for row in ways for sequel, _, enactments in row if enactments}
        expected = {}
        for choice, members in self._choices(place, rows).items():
            chances = self.world.probabilities(place.frame, members)
            expected[choice] = sum(
                chance * self._utility(place, values, self._beyond(ways[rows.index(values)], live))
                for values, chance in zip(members, chances, strict=True)
            )
        return expected

    def ways_on(self, place, values):
        """Each next frame, with who would own what by then, and its enactments."""
        owners = self.world.owners
        for step in apply(values, place.steps):
            owners = after(owners, step)
        return [
            (sequel, owners, self.world.enactments(sequel, self.me, owners))
            for sequel in self.world.sequels(place.frame, values)
        ]

    def _beyond(self, ways, live):
        """The mean over the peer's replies, or if it is better the agent's best frame, or stopping.

        Frames with the same first step are one reply, worth the best of them. A frame that is
        possible after any row is `live` after all, and is worth 0 where it is not possible.
        """
        own, replies = [], {}
        for sequel, owners, enactments in ways:
            if sequel.frame.name not in live:
                continue
            means = [
                fmean(self._utility(sequel, values, 0.0, owners) for values in members)
                for members in self._choices(sequel, enactments).values()
            ]
            if sequel.speaker == self.me:
                own += [*means, 0.0]
            else:
                replies.setdefault(sequel.steps[0], []).extend(means or [0.0])
        answered = [fmean(map(max, replies.values()))] if replies else []
        return max(own + answered, default=0.0)

    def _choices(self, place, rows):
        choices = {}
        for values in rows:
            choice = tuple((name, text(values[name])) for name in place.own(self.me))
            choices.setdefault(choice, []).append(values)
        return choices

    def _utility(self, place, values, beyond, owners=None):
        owners, total = owners or self.world.owners, 0.0
        for index, step in enumerate(apply(values, place.steps)):
            total += self.gamma**index * self._value(owners, step)
            owners = after(owners, step)
        return total + self.gamma ** len(place.steps) * beyond

    def _value(self, owners, step):
        me, worth = self.me, self.world.worth
        sign = -1 if step[1] == me else 1
        if step[0] == "do":
            last = step[1] == me and list(owners.values()).count(me) == 1
            return sign * worth[me, step[2][1]] - 2 * last
        paid = step[3] if step[0] == "pay" and step[3] != OPEN else 0
        return sign * paid - self.message_cost * (step[1] == me)
