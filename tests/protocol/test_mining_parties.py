"""Mining roles, and steps that come in any order."""

import random

import pytest

import inffra
from benchmarks.mining import rejected
from inffra.protocol.logs import write_log


def mixed(rng, *lanes):
    """The lanes' steps, interleaved at random."""
    turns = [turn for lane in lanes for turn in [iter(lane)] * len(lane)]
    rng.shuffle(turns)
    return [next(turn) for turn in turns]


def cast(rng, count):
    return [f"p{n}" for n in rng.sample(range(12), count)]


def five_reports(rng):
    a, b, c = cast(rng, 3)
    reports = [[f"m{n}({b if n < 3 else c},{a})"] for n in range(5)]
    return [f"start({a},{b})", f"invite({a},{c})", *mixed(rng, *reports), f"done({a},{b})"]


def one_call_to_two_roles(rng):
    return [step.replace("invite", "start") for step in five_reports(rng)]


def brokering(rng):
    user, broker, worker = cast(rng, 3)
    task, end = rng.randrange(1000), rng.choice(["done", "failure"])
    passed = [f"request({broker},{worker},{task})", f"do({worker},work({task}))"]
    reports = [f"{end}({worker},{broker})", f"{end}({broker},{user})"]
    reply = rng.choice([[f"refuse({broker},{user})"], [*passed, *reports]])
    return [f"proxy({user},{broker},{task})", *reply]


def uneven_speeds(rng):
    arrivals = sorted((rng.expovariate(rate), f"m{rate}(b,a)") for rate in (1, 2, 3, 5, 8))
    return ["start(a,b)", *(step for _, step in arrivals), "done(a,b)"]


def carrier(rng):
    x = rng.randrange(1000)
    return [f"order(b,s,{x})", f"ship(s,c,parcel({x},b))", f"deliver(c,b,{x})", f"pay(b,s,{x})"]


def trip(rng):
    user, agent, air, hotel = cast(rng, 4)
    day, seat, room = rng.sample(range(1000), 3)
    flight = [
        f"fly({agent},{air},{day})",
        f"seat({air},{agent},{seat})",
        f"take({agent},{air},{seat})",
    ]
    stay = [f"stay({agent},{hotel},{day})", f"room({hotel},{agent},{room})"]
    plan = f"plan({agent},{user},both({seat},{room}))"
    return [f"book({user},{agent},{day})", *mixed(rng, flight, stay), plan]


def rounds(rng):
    steps = ["hello(a,b)"]
    for _ in range(rng.randint(1, 4)):
        n = rng.randrange(1000)
        parts = ([f"{part}(b,a,{n})"] for part in ("head", "body", "foot"))
        steps += [f"get(a,b,{n})", *mixed(rng, *parts)]
    return [*steps, "bye(a,b)"]


def two_blocks(rng):
    asks, tells = (["ask(a,b)"], ["warn(a,c)"]), (["x(b,a)"], ["y(b,a)"], ["z(c,a)"])
    return [*mixed(rng, *asks), "go(a,b)", "run(a,c)", *mixed(rng, *tells), "end(a,b)"]


def form(rng):
    fields = ([f"inform(b,a,{name}({rng.randrange(999)}))"] for name in ("age", "zip", "pin", "id"))
    return ["ask(a,b)", *mixed(rng, *fields), rng.choice(["accept(a,b)", "reject(a,b)"])]


def signatures(rng):
    a, b, c, d = cast(rng, 4)
    calls = [f"draft({a},{b})", f"copy({a},{c})", f"notify({a},{d})"]
    return [*calls, *mixed(rng, *([f"sign({p},{a})"] for p in (b, c, d))), f"file({a},{b})"]


def choice_in_a_lane(rng):
    answer = rng.choice(["yes", "no"])
    lanes = ["ask(a,b)", f"{answer}(b,a)"], ["log(a,c)", "logged(c,a)"]
    return ["open(a,b)", *mixed(rng, *lanes), "close(a,b)"]


def referrals(rng):
    client, *servers = cast(rng, rng.randint(2, 6))
    steps = [f"hello({client},{servers[0]})"]
    for server, following in zip(servers, servers[1:], strict=False):
        steps += [f"refer({server},{client},{following})", f"ask({client},{following})"]
    return [*steps, f"answer({servers[-1]},{client})"]


def tender(rng):
    boss, *bidders = cast(rng, rng.randint(3, 6))
    bids = {bidder: rng.randrange(1000) for bidder in bidders}
    lanes = ([f"cfp({boss},{b})", f"bid({b},{boss},{bids[b]})"] for b in bidders)
    best = min(bids, key=bids.get)
    verdicts = [f"{'award' if b == best else 'reject'}({boss},{b},{bids[b]})" for b in bidders]
    return [*mixed(rng, *lanes), *verdicts]


def long_lanes(rng):
    lanes = ([f"{x}{n}({'b,a' if n % 2 else 'a,b'})" for n in range(4)] for x in "xyz")
    return ["start(a,b)", *mixed(rng, *lanes), "done(a,b)"]


def draw(protocol, count, seed=0):
    rng = random.Random(seed)
    return [protocol(rng) for _ in range(count)]


@pytest.fixture
def mine(tmp_path):
    def mine(conversations, **options):
        write_log(tmp_path / "log.csv", dict(enumerate(conversations)))
        return inffra.mine(tmp_path / "log.csv", tmp_path / "mined.pl", force=True, **options)

    return mine


@pytest.fixture
def refused(tmp_path):
    return lambda conversations: rejected(tmp_path / "mined.pl", conversations, tmp_path)


@pytest.mark.parametrize(
    ("protocol", "most"),
    [
        (five_reports, 1),
        (one_call_to_two_roles, 2),
        (brokering, 3),
        (uneven_speeds, 1),
        (carrier, 1),
        (trip, 1),
        (rounds, 4),
        (two_blocks, 1),
        (form, 3),
        (signatures, 1),
        (choice_in_a_lane, 2),
        (tender, 3),
        (long_lanes, 1),
    ],
)
def test_a_protocol_is_recovered(protocol, most, mine, refused, tmp_path):
    mined = mine(draw(protocol, 150))
    assert len(mined.frames) <= most, mined.text
    assert not mined.left_out
    assert not [p for p in inffra.check(tmp_path / "mined.pl") if p.severity == "error"]
    fresh, rng = draw(protocol, 100, seed=1), random.Random(2)
    assert not refused(fresh)
    for steps in fresh:
        del steps[rng.randrange(len(steps))]
    assert len(refused(fresh)) == 100


def test_a_loop_may_bring_in_a_new_party_each_round(mine):
    mined = mine(draw(referrals, 150))
    assert len(mined.frames) == 4
    assert mined.quality.held_out == (30, 30)
    assert "poor result" not in mined.summary()
    assert all(tally.conforming == 0 for tally in mined.quality.spoiled.values())


def test_frames_that_a_role_could_not_enact_are_written_with_a_doubt(mine):
    mined = mine([["order(b,s)", "ship(s,c)", "deliver(c,b)"]] * 20)
    assert (len(mined.frames), mined.left_out) == (1, {})
    assert "poor result: the frames do not pass `inffra check`" in mined.summary()


def test_a_rare_third_party_gets_a_frame_of_its_own(mine, refused):
    usual = [[f"ask(a,b,{n})", f"tell(b,a,{n})"] for n in range(200)]
    rare = ["ask(a,b,1)", "consult(b,c,1)", "advise(c,b,1)", "refuse(b,a,1)"]
    assert sorted(mine([*usual, rare]).frames.values()) == [1, 200]
    assert not refused([rare, *usual])


def test_lanes_keep_their_order_their_values_and_their_parties(mine, refused):
    mine(draw(trip, 100))
    text = (
        "book(u,t,1) stay(t,h,1) fly(t,f,1) seat(f,t,2) take(t,f,2) room(h,t,3) plan(t,u,both(2,3))"
    )
    assert not refused([text.split()])
    changes = {
        "seat(f,t,2) take(t,f,2)": "take(t,f,2) seat(f,t,2)",
        "take(t,f,2)": "take(t,f,3)",
        "room(h,t,3)": "room(f,t,3)",
        "stay(t,h,1)": "stay(t,h,9)",
    }
    assert len(refused([text.replace(*change).split() for change in changes.items()])) == 4


def said(*orders):
    return [["start(a,b)", *(f"{x}(b,a)" for x in order), "done(a,b)"] for order in orders]


@pytest.mark.parametrize(
    "log",
    [
        pytest.param(draw(five_reports, 4), id="few conversations"),
        pytest.param(said("vwxyz", "zyxwv") * 30, id="two fixed orders"),
        pytest.param(said("wxyz", "yzwx") * 30, id="lanes that never interleave"),
        pytest.param(said("xyz") * 99 + said("xzy"), id="one slip"),
        pytest.param(said("wxyz", "xwyz", "wxzy", "xwzy", "xzwy") * 20, id="y waits for w and x"),
        pytest.param(said("xy", "yx", "xxy", "yxy", "yyx", "xyx") * 10, id="a loop"),
    ],
)
def test_no_any_order_is_invented(log, mine):
    mined = mine(log)
    assert "any_order" not in mined.text
    assert not mined.left_out


def test_stops_and_slips_do_not_hide_a_block(mine):
    log = draw(five_reports, 150)
    for n, steps in enumerate(log[:20]):
        a, b = steps[0].removeprefix("start(").removesuffix(")").split(",")
        c = steps[1].removesuffix(")").split(",")[1]
        steps[2 + n % 5 :] = [f"stop({a},{b})", f"stop({a},{c})"]
    del log[20][3]
    assert not mine(log).left_out
    mined = mine(log, min_count=3)
    assert (len(mined.frames), list(mined.left_out)) == (1, ["20"])


def test_agents_enact_a_mined_protocol_of_three(mine, tmp_path):
    mine(draw(carrier, 30))
    knowledge = tmp_path / "knowledge.pl"
    knowledge.write_text("may_say(ann, order, 7).\nmay_address(bob, ship, cy).\n")
    ann, bob, cy = (inffra.Agent(n, tmp_path / "mined.pl", knowledge) for n in ("ann", "bob", "cy"))
    assert list(inffra.converse(ann, bob, others=[cy]).steps) == [
        "order(ann,bob,7)",
        "ship(bob,cy,parcel(7,ann))",
        "deliver(cy,ann,7)",
        "pay(ann,bob,7)",
    ]
