"""Mining frames from conversations whose content is JSON."""

import copy
import random
import re

import pytest

import inffra


def purchase(rng):
    """Ids are echoed under other keys and nested. Notes and dates are fresh, and may be missing."""

    def fresh(prefix):
        return f"{prefix}-{rng.getrandbits(32):X}"

    def row(sender, receiver, performative, **content):
        if rng.random() < 0.4:
            content["note"] = fresh("Please note")
        content["sent"] = f"2027-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        keys = "sender", "receiver", "performative", "content"
        return dict(zip(keys, (sender, receiver, performative, content), strict=True))

    buyer, seller, rfq, quote = (
        f"B{rng.randrange(9)}",
        f"S{rng.randrange(9)}",
        fresh("R"),
        fresh("Q"),
    )
    items = [{"sku": fresh("K"), "qty": rng.randint(1, 9)} for _ in range(rng.randint(1, 3))]
    total, urgent = rng.randrange(100, 90_000) / 100, rng.random() < 0.03
    address = rng.choice([None, {"city": fresh("C")}])
    rows = [row(buyer, seller, "rfq", id=rfq, items=items, urgent=urgent, address=address)]
    if rng.random() < 0.25:
        return [*rows, row(seller, buyer, "answer", re=rfq, ok=False, reason=fresh("No"))]
    price = {"amount": total, "currency": "EUR"}
    return [
        *rows,
        row(seller, buyer, "answer", re=rfq, ok=True, id=quote, price=price),
        row(buyer, seller, "order", ref={"quote": quote}, items=items, total=total),
    ]


def purchases(count, seed):
    rng = random.Random(seed)
    return {n: purchase(rng) for n in range(count)}


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    path = tmp_path_factory.mktemp("json") / "mined.pl"
    return inffra.mine(purchases(200, 0), path), path


def test_the_frames_are_few_and_leave_out_optional_keys(mined):
    protocol, path = mined
    assert len(protocol.frames) <= 3
    assert not protocol.left_out
    assert "note" not in protocol.text
    assert "2027" not in protocol.text
    assert "price:json{amount:Amount,currency:'EUR'}" in protocol.text
    assert re.search(r"ok: ?@\(false\),re:\w+,reason:Reason", protocol.text)
    assert not [problem for problem in inffra.check(path) if problem.severity == "error"]


def test_fresh_conversations_conform(mined):
    assert not inffra.check_log(mined[1], log=purchases(300, 1)).violations


@pytest.mark.parametrize(
    ("step", "change"),
    [
        (2, {"re": "R-0"}),
        (3, {"ref": {"quote": "Q-0"}}),
        (3, {"total": 0.5}),
        (3, {"items": []}),
    ],
)
def test_a_wrong_echo_is_rejected(mined, step, change):
    log = {n: copy.deepcopy(rows) for n, rows in purchases(20, 2).items() if len(rows) >= step}
    for rows in log.values():
        rows[step - 1]["content"] |= change
    assert [v.step for v in inffra.check_log(mined[1], log=log).violations] == [step] * len(log)


def test_the_quality_report_sees_into_objects(mined):
    quality = mined[0].quality
    assert (quality.held_out, quality.doubts) == ((40, 40), [])
    changed = quality.spoiled["a repeated value changed"]
    assert changed.conforming == 0 < changed.conversations


def test_slips_are_left_out_or_get_detours(tmp_path):
    log = purchases(200, 3)
    del log[0][1]["content"]["re"]
    log[1][1]["content"]["re"] = "R-0"
    log[2].insert(1, log[2][0])
    assert inffra.mine(log, min_count=3).left_out.keys() == {"0", "1", "2"}
    assert not inffra.mine(log, tmp_path / "all.pl").left_out
    assert not inffra.check_log(tmp_path / "all.pl", log=log).violations


def haggling(rng):
    """Each reply refers to the message before it. Some fields nearly always have their default."""
    parties, rows, earlier = ["ann", "bob"], [], {}
    currency = "USD" if rng.random() < 0.1 else "EUR"
    while not rows or rows[-1]["performative"] == "offer":
        content = {"id": f"M{rng.getrandbits(32)}", "currency": currency, **earlier}
        content |= {"gift": rng.random() < 0.02, "note": "Hi" if rng.random() < 0.02 else None}
        performative = "accept" if rows and rng.random() < 0.4 else "offer"
        rows.append(dict(zip(("sender", "receiver"), parties, strict=True)))
        rows[-1] |= {"performative": performative, "content": content}
        parties, earlier = parties[::-1], {"re": content["id"]}
    return rows


def test_a_chain_of_replies_is_found_and_defaults_are_no_echoes(tmp_path):
    rng, path = random.Random(0), tmp_path / "mined.pl"
    assert len(inffra.mine({n: haggling(rng) for n in range(300)}, path).frames) == 3
    fresh = {n: haggling(rng) for n in range(100)}
    assert not inffra.check_log(path, log=fresh).violations
    for change in {"re": "M0"}, {"currency": "CHF"}:
        wrong = copy.deepcopy(fresh)
        for rows in wrong.values():
            rows[1]["content"] |= change
        assert inffra.check_log(path, log=wrong).conforming == 0


def test_an_agent_learns_cases_under_the_mined_frames(mined):
    agent = inffra.Agent("ann", mined[1])
    assert agent.learn_from(purchases(10, 4)) == 0
    assert agent.query("frame_case(_,_,_,N)")
    rfq = purchases(1, 5)[0][0]["content"]
    rfq.pop("note", None)
    (step,) = agent.open("bob", goal=inffra.Term.from_json(rfq))
    assert step.to_json()["content"] == rfq
