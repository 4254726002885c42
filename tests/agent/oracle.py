"""Seeded random worlds of trade, for brute_force.py to work out."""

import random

from agent.brute_force import (
    DOMAINS,
    GIVES,
    ITEMS,
    PARTIES,
    PEOPLE,
    PRICES,
    Frame,
    PaperAgent,
    Place,
    World,
    apply,
    assignments,
    variables,
)

WAYS = 16
"""Past a `then`, an agent looks at no more enactments of a frame than this, over all its rows."""


def random_world(seed, shortest=0):
    """A world of one frame, `deal`, and a prefix of its messages."""
    draw = random.Random(seed)
    names = ["X", "Y", "Z"][: draw.randint(1, 3)]
    trajectory = []
    for place, name in enumerate(names):
        sender, receiver = draw.sample("AB", 2) if place else "AB"
        if place and draw.random() < 0.3:
            trajectory.append(("{}", ("\\==", name, names[0])))
        content = draw.choice([name, ("about", name, "now"), [name, names[0]]])
        trajectory.append((f"say{place}", sender, receiver, content))
    trajectory.append(("agree", *draw.sample("AB", 2)))
    messages = len([step for step in trajectory if step[0] != "{}"])
    for name in draw.sample(names, len(names)):
        actor = draw.choice("AB")
        if draw.random() < 0.3:
            trajectory.append(("{}", ("can", actor, name)))
        trajectory.append(("do", actor, name))
    conditions = [("can", *step[1:]) for step in trajectory if step[0] == "do"]
    conditions += [
        ("has", draw.choice("AB"), draw.choice(ITEMS)),
        ("owns", "B", draw.choice(names)),
    ]
    cases = [
        (
            dict(zip("AB", draw.sample(PEOPLE, 2), strict=True))
            | {name: draw.choice(GIVES) for name in names},
            draw.sample(conditions, draw.randint(0, 2)),
            draw.randint(1, 5),
        )
        for _ in range(draw.randint(0, 5))
    ]
    deal = Frame("deal", trajectory, cases)
    world = World(*_belongings(draw), [deal])
    # Mostly a prefix that can go on, and sometimes any.
    members = (draw.random() < 0.9 and world.theta_poss(Place(deal, PARTIES))) or [
        PARTIES | values for values in assignments(dict.fromkeys(names, GIVES))
    ]
    return world, apply(draw.choice(members), deal.steps[: draw.randint(shortest, messages)])


def random_protocol(seed):
    """A world that may have `then`, private guards and prices, and a prefix that fits it."""
    draw = random.Random(seed)
    while True:
        world = World(*_belongings(draw), _frames(draw))
        prefix = _prefix(draw, world)
        if prefix is not None and _is_seen_whole(world, prefix):
            return world, prefix


def parties(prefix):
    """Each agent that can consider `prefix`, with its peer. Only ann opens."""
    return [("ann", "bob"), ("bob", "ann")][: 2 if prefix else 1]


def _belongings(draw):
    owners = dict(zip(ITEMS, draw.sample([*PEOPLE, draw.choice(PEOPLE)], 3), strict=True))
    return owners, {(who, item): draw.randint(0, 9) for who in PEOPLE for item in ITEMS}


def _frames(draw):
    chained, priced = draw.random() < 0.75, draw.random() < 0.6
    actor = draw.choice("AB")
    trajectory = [("{}", ("can", actor, "X")), *_naming(draw, "X", "A", "B")]
    if priced:
        trajectory += _naming(draw, "P", *draw.sample("AB", 2))
    if priced and (not chained or draw.random() < 0.3):
        trajectory += _paying(draw, "P")
    if not chained or draw.random() < 0.3:
        trajectory.append(("do", actor, "X"))
    carried = ["X", "P"] if priced else ["X"]
    frames = [Frame("deal", trajectory)]
    if chained:
        trajectory.append(("then", ("offered", *draw.sample("AB", 2), *carried)))
        frames += [_sequel(draw, f"next{n}", carried) for n in range(draw.randint(1, 5))]
    for frame in frames:
        frame.cases = [_case(draw, frame) for _ in range(draw.choice([0, 0, 2, 3, 5]))]
    return frames


def _sequel(draw, name, carried):
    """There are few first steps, so that frames often share one."""
    sender, receiver = draw.sample("AB", 2)
    new = draw.choice([None, None, "Y", "Q"])
    if new:
        trajectory = _naming(draw, new, sender, receiver)
    else:
        trajectory = [("private", ("likes", sender, "X"))] * (draw.random() < 0.3)
        trajectory.append(("agree", sender, receiver, ("on", *carried)))
    if new != "Q" and draw.random() < 0.2:
        trajectory += _naming(draw, "Z", receiver, sender)
    for variable in variables([carried, trajectory]):
        if variable not in carried or draw.random() < 0.6:
            is_price = DOMAINS[variable] is PRICES
            trajectory += (
                _paying(draw, variable) if is_price else [("do", draw.choice("AB"), variable)]
            )
    if draw.random() < 0.25:
        trajectory.append(("then", ("offered", "B", "A", *carried)))
    return Frame(name, trajectory, situation=("offered", "A", "B", *carried))


def _naming(draw, variable, sender, receiver):
    """A price under a private guard is open to the receiver."""
    if DOMAINS[variable] is PRICES:
        guard = draw.choice(["private", "private", "{}"]), ("asks", sender, variable)
        return [guard, ("quote", sender, receiver, variable)]
    guards = [("private", ("likes", sender, variable))] * (draw.random() < 0.4)
    return [*guards, ("offer", sender, receiver, variable)]


def _paying(draw, price):
    guard = draw.choice(["private", "{}"]), (">", price, draw.choice([1, 3]))
    return [guard] * (draw.random() < 0.6) + [("pay", *draw.sample("AB", 2), price)]


def _case(draw, frame):
    names = variables([frame.situation or [], frame.steps])
    values = dict(zip("AB", draw.sample(PEOPLE, 2), strict=True))
    values |= {name: draw.choice(DOMAINS[name]) for name in names}
    conditions = [("can", *step[1:]) for step in frame.steps if step[0] == "do"]
    conditions += [("has", draw.choice("AB"), draw.choice(ITEMS)), ("owns", "B", "X")]
    return values, draw.sample(conditions, draw.randint(0, 1)), draw.randint(1, 5)


def _prefix(draw, world):
    """Steps that were each possible when taken. None at a dead end, or if a frame fits twice."""
    prefix = []
    for _ in range(draw.choice([0, 0, 1, 1, 2, 3])):
        steps = [
            apply(values, place.steps[0])
            for place in world.places(prefix)
            for values in world.theta_poss(place)
        ]
        if not steps:
            return None
        prefix.append(draw.choice(steps))
    places = world.places(prefix)
    if len({place.frame.name for place in places}) < len(places):
        return None
    return prefix if any(map(world.theta_poss, places)) else None


def _is_seen_whole(world, prefix):
    """No agent would have to leave out a way of going on past a `then`."""
    for me, _ in parties(prefix):
        agent = PaperAgent(world, me)
        for place in world.places(prefix):
            rows = world.enactments(place, me)
            for values in rows:
                if any(len(rows) * len(ways) > WAYS for *_, ways in agent.ways_on(place, values)):
                    return False
    return True
