"""A network that repeats and drops messages: ids, deadlines and the outbox."""

import time

import pytest

from agent.parties import Agent
from agent.test_many_parties import BUY, FEED, NET
from inffra.errors import SettingError

ORDER = """
frame(buy, [{item(X)}, order(B,S,X), confirm(S,B,X), ship(S,B,X), pay(B,S,X)]).
:- dynamic item/1.
item(pen).
utility(Me, ship(_,Me,_), 12). utility(Me, pay(Me,_,_), -10). utility(Me, pay(_,Me,_), 10).
"""
CONFIRM, SHIP, PAY = "confirm(bob,ann,pen)", "ship(bob,ann,pen)", "pay(ann,bob,pen)"


@pytest.fixture
def ann(prolog):
    agent = Agent("ann", prolog(ORDER), timeout=10)
    agent.open("bob", conversation=1)
    return agent


def test_a_repeated_id_gets_the_first_answer_and_changes_nothing(ann):
    assert [ann.hear(CONFIRM, 1, id="a") for _ in range(2)] == [[], []]
    assert not ann.has_heard("b", "bob", 1)
    assert [ann.hear(SHIP, 1, id="b") for _ in range(3)] == [[PAY]] * 3
    assert ann.hear(CONFIRM, 1, id="a") == [] and ann.has_heard("b", "bob", 1)
    assert ann.earned(1) == 2 and ann.query("frame_counts(buy, [1,1,1,1])")


def test_an_id_counts_within_its_sender_and_conversation(ann):
    ann.open("bob", conversation=2), ann.open("cy", conversation=1)
    for conversation, peer in (1, "bob"), (2, "bob"), (1, "cy"):
        ann.hear(f"confirm({peer},ann,pen)", conversation, id=0)
        assert ann.hear(f"ship({peer},ann,pen)", conversation, id=1) == [f"pay(ann,{peer},pen)"]


def test_a_repeated_opening_starts_no_second_encounter(prolog):
    bob = Agent("bob", prolog(ORDER))
    for number in 1, 2, 1, 2:
        assert bob.hear("order(ann,bob,pen)", id=number) == [CONFIRM, SHIP]
        bob.hear(PAY, id=-number)
    assert bob.finished() and bob.query("frame_counts(buy, [2,2,2,2])")


def test_without_an_id_a_repeat_that_fits_nothing_is_ignored(ann):
    answers = [ann.hear(step, 1) for step in (SHIP, SHIP, CONFIRM, CONFIRM, SHIP)]
    assert answers == [[], [], [PAY], [], []]
    assert ann.earned(1) == 2 and ann.progress(1).complete


def test_under_a_new_id_the_same_step_is_no_repeat(ann):
    ann.hear(CONFIRM, 1, id=1)
    assert ann.hear(CONFIRM, 1, id=2) == ["stop(ann,bob)"]


def test_a_step_that_fits_again_is_no_repeat(prolog):
    ann = Agent("ann", prolog(FEED))
    ann.open("bob"), ann.hear("inform(bob,ann)"), ann.hear("inform(bob,ann)")
    assert ann.earned() == 4


def test_a_third_party_does_its_part_once(prolog):
    cy = Agent("cy", prolog(BUY))
    assert [len(cy.hear("ship(bob,cy,parcel(pen,ann))", 1)) for _ in range(2)] == [1, 0]


def test_a_late_reward_reaches_its_encounter_past_a_stray_step(ann):
    ann.hear(CONFIRM, 1), ann.hear(SHIP, 1)
    assert [ann.hear("hello(bob,ann)", 1, id=9) for _ in range(2)] == [["stop(ann,bob)"]] * 2
    assert ann.earned(1) == 2
    before = ann.consider("bob").moves[0].value
    ann.reward(-50, 1)
    assert ann.consider("bob").moves[0].value < before - 10


def test_hearing_may_go_on_where_either_party_may_move(prolog):
    bob = Agent("bob", prolog(FEED + "utility(bob, failure(_,_), 1)."), learning=False)
    assert [bob.hear("go(ann,bob)", id=1, act=True) for _ in range(2)] == [["failure(bob,ann)"]] * 2


def test_a_deadline_runs_from_the_latest_step(ann):
    start = time.time()
    ann.open("bob", conversation=2)
    assert ann.tick() == ann.tick(start + 9) == {}
    between = time.time()
    ann.hear(CONFIRM, 2)
    assert ann.tick(between + 10) == {1: ["stop(ann,bob)"]}
    assert ann.tick(between + 11) == {2: ["stop(ann,bob)"]}
    assert ann.progress(2).latest == ["stop(ann,bob)"] and not ann.progress(2).complete


def test_a_deadline_ends_the_wait_at_a_gather_but_not_those_who_wait(prolog):
    ann, now = Agent("ann", prolog(NET), timeout=10), time.time() + 11
    ann.open(["bob", "cy"], conversation="c"), ann.hear("propose(bob,ann,1)", "c")
    assert ann.tick(now) == {"c": ["stop(ann,cy)", "award(ann,bob,1)"]}
    assert ann.tick(now + 9) == {} and ann.tick(now + 10) == {"c": ["stop(ann,bob)"]}


def test_without_a_timeout_nothing_runs_out(prolog):
    ann = Agent("ann", prolog(ORDER))
    ann.open("bob")
    assert ann.tick(1e18) == {} and not ann.finished()
    with pytest.raises(SettingError, match="give seconds"):
        ann.tick("soon")


def test_the_outbox_keeps_each_step_until_it_is_delivered(prolog):
    ann = Agent("ann", prolog(ORDER), timeout=1)
    ann.outbox = True
    ann.open("bob", conversation=1), ann.open("cy", conversation=2)
    first, second = ann.unsent()
    ann.delivered(first.id, "task 7"), ann.delivered(first.id)
    for _ in range(2):
        ann.hear(CONFIRM, 1, id=1), ann.hear(SHIP, 1, id=2)
    ann.tick(time.time() + 2)
    assert ann.unsent()[0] == second
    assert [(e.conversation, e.step, e.receiver, e.thread) for e in ann.unsent()[1:]] == [
        (1, PAY, "bob", "task 7"),
        (2, "stop(ann,cy)", "cy", None),
    ]


def test_a_stop_is_known_by_its_id_however_often_the_conversation_was_reused(prolog):
    bob = Agent("bob", prolog(ORDER), learning=False)
    for number in range(120):
        bob.hear("order(ann,bob,pen)", id=(number, "order")), bob.hear(PAY, id=(number, "pay"))
    for number in range(2):
        bob.hear("order(ann,bob,pen)", id=number), bob.hear("stop(ann,bob)", id="stop")
    assert not bob.finished()


def test_a_repeat_from_before_a_conversation_was_reused_is_ignored(ann):
    ann.hear(CONFIRM, 1), ann.hear(SHIP, 1)
    ann.tell("item(ink)"), ann.open("bob", "ink", 1)
    assert ann.hear(SHIP, 1) == [] and not ann.finished(1)


def test_a_third_partys_late_step_does_not_take_the_reward(prolog):
    ann = Agent("ann", prolog(BUY))
    ann.open("bob", conversation=1), ann.silence(1), ann.hear("deliver(cy,ann,ink)", 1)
    ann.reward(-9, 1)
    assert ann.earned(1, "bob") == -9
