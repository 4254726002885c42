"""An agent with a store, and a memory with encounters under way, across restarts."""

import os
import random
import resource
import signal
import sqlite3
import time
import uuid
from contextlib import closing

import pytest

import inffra
from agent.parties import HAGGLE, Agent, memory_text
from agent.test_many_parties import FEED, NET, SHARED
from agent.test_repeats import CONFIRM, ORDER, PAY, SHIP
from inffra.errors import FileError, SettingError


@pytest.fixture
def store(tmp_path):
    return tmp_path / "ann.db"


@pytest.fixture(params=["store", "save"])
def restart(request, store):
    """Makes an agent; or, given one, its successor."""

    def make(name, *files, old=None, **settings):
        if request.param == "store":
            if old:
                old.close()
            return Agent(name, *files, store=store, **settings)
        if old:
            old.save(store)
        return Agent(name, *files, memory=old and store, **settings)

    return make


def test_it_goes_on_with_its_conversations_and_repeats_its_answers(prolog, restart):
    path, ids = prolog(ORDER), [None, 7, "é", (1, ("a", 2.5)), uuid.uuid4(), b"\xff"]
    ann = restart("ann", path)
    for each in ids:
        ann.open("bob", conversation=each), ann.hear(SHIP, each, id=(each,))
    ann = restart("ann", path, old=ann)
    for each in ids:
        assert ann.has_heard((each,), "bob", each)
        assert ann.hear(CONFIRM, each, id=2) == [PAY] and ann.earned(each) == 2


SECOND_CHANCE = r"""
frame(won,  [cfp(M,B), propose(B,M), gather, private(\+ said(award(M,_))), award(M,B)]).
frame(wait, [cfp(M,B), propose(B,M), gather, wait(M,B), then(waiting(M,B))]).
frame(late, waiting(M,B), [ready(B,M), private(\+ said(award(M,_))), award(M,B)]).
frame(lost, waiting(M,B), [ready(B,M), reject(M,B)]).
utility(_, award(_,_), 30). utility(_, wait(_,_), -1). utility(_, reject(_,_), 2).
"""


def test_a_gather_and_what_was_said_outlast_a_restart(prolog, restart):
    path = prolog(SECOND_CHANCE)
    ann = restart("ann", path)
    ann.open(["bob", "cy"]), ann.hear("propose(bob,ann)")
    ann = restart("ann", path, old=ann)
    assert ann.gathering(peer="bob")
    assert ann.hear("propose(cy,ann)") == ["award(ann,bob)", "wait(ann,cy)"]
    ann = restart("ann", path, old=ann)
    assert ann.hear("ready(cy,ann)") == ["reject(ann,cy)"]


def test_a_deadline_outlasts_a_restart(prolog, restart):
    path = prolog(ORDER)
    ann = restart("ann", path, timeout=10)
    ann.open("bob", conversation=1)
    sent = time.time()
    ann = restart("ann", path, old=ann, timeout=10)
    assert ann.tick(sent + 9) == {} and ann.tick(sent + 10) == {1: ["stop(ann,bob)"]}


def test_frames_may_be_edited_in_between(prolog, restart):
    ann = restart("ann", prolog(ORDER))
    ann.open("bob"), ann.hear(CONFIRM)
    edited = prolog(ORDER.replace("[{item(X)}", "[{size(_N), item(X)}") + "size(1).")
    ann = restart("ann", edited, old=ann)
    assert ann.hear(SHIP) == [PAY]
    ann.open("bob")
    with pytest.warns(UserWarning) as warned:
        ann = restart("ann", prolog(ORDER.replace("order(", "ask(")), old=ann)
    assert any("1 of the encounters under way will end in stop" in str(w.message) for w in warned)
    assert ann.hear(CONFIRM) == ["stop(ann,bob)"]


def carry(agents, steps, conversation, draws):
    """Deliver in any order, and yield after each step."""
    while steps:
        step = steps.pop(draws.randrange(min(2, len(steps))) if step_may_pass(steps) else 0)
        for name in [step.receiver] if step.receiver else set(agents) - {step.sender}:
            steps += agents[name].hear(step, conversation, id=draws.random(), act=True)
        yield step


def step_may_pass(steps):
    return len(steps) > 1 and steps[0].sender != steps[1].sender


@pytest.mark.parametrize("settings", [{}, {"peer_model": "paper"}, {"filter": "faf"}], ids=str)
@pytest.mark.parametrize("world", ["favours", HAGGLE, SHARED], ids=["favours", "haggle", "shared"])
def test_restarts_change_nothing(prolog, favours, tmp_path, world, settings):
    path = favours if world == "favours" else prolog(world)
    peers = ["bob", "dee"] if world == SHARED else "bob"

    def story(store):
        draws, restarts, told = random.Random(1), random.Random(2), []
        agents = {name: Agent(name, path, **settings) for name in ("bob", "cy", "dee")}
        agents = agents if world == SHARED else {"bob": agents["bob"]}
        agents["ann"] = Agent("ann", path, store=store, **settings)
        for number in range(14):
            if number == 7:
                agents["ann"].reset_knowledge()
            agents["ann"].choose(["bob", "eve"])
            for step in carry(agents, agents["ann"].open(peers, None, number), number, draws):
                told.append(step)
                if store and restarts.random() < 0.2:
                    agents["ann"].close()
                    agents["ann"] = Agent("ann", path, store=store, **settings)
            agents["ann"].silence(number)
            agents["ann"].reward(draws.random(), max(number - 2, 0), "bob")
            agents["ann"].disclose(draws.random(), number, "bob")
        lines = memory_text(agents["ann"], tmp_path).splitlines()
        return told, sorted(line for line in lines if not line.startswith("encounter("))

    assert story(tmp_path / "ann.db") == story(None)


KILLED = """
import os, signal, sys, inffra
ann = inffra.Agent("ann", sys.argv[1], store=sys.argv[2], seed=0)
ann.outbox = True
ann.tell("note(kept)", "note(gone)"), ann.forget("note(gone)")
ann.open("bob", conversation=1), ann.open("bob", conversation=2)
for each in ann.unsent():
    ann.delivered(each.id, "task")
ann.hear("confirm(bob,ann,pen)", 1), ann.hear("ship(bob,ann,pen)", 1, id="s")
os.kill(os.getpid(), signal.SIGKILL)
"""


def test_after_kill_9_nothing_is_lost(prolog, process, store):
    path = prolog(ORDER + ":- dynamic note/1.")
    assert process(KILLED, path, store).returncode == -signal.SIGKILL
    ann = Agent("ann", path, store=store)
    assert [(each.step, each.thread) for each in ann.unsent()] == [(PAY, "task")]
    assert ann.hear(SHIP, 1, id="s") == [PAY] and ann.hear(SHIP, 1) == []
    assert ann.query("note(X)") == [{"X": "kept"}] and not ann.finished(2)
    before = ann.consider("bob").moves[0].value
    ann.reward(-50, 1)
    assert ann.consider("bob").moves[0].value < before - 10


def test_what_a_query_or_a_log_changes_is_stored(prolog, store):
    path = prolog(ORDER + ":- dynamic note/1.")
    with Agent("ann", path, store=store) as ann:
        ann.tell("note(0)"), ann.query("assertz(note(1))")
        ann.learn_from({1: ["order(ann,bob,pen)", CONFIRM, SHIP, PAY]})
    assert Agent("ann", path, store=store).query("note(1), frame_counts(buy, [1,1,1,1])")


def test_a_memory_starts_a_new_store_only(prolog, store, tmp_path):
    path = prolog(ORDER + ":- dynamic note/1.")
    first = Agent("ann", path)
    first.tell("note(1)"), first.open("bob"), first.save(tmp_path / "ann.pl")
    for number in 2, 3:
        with Agent("ann", path, store=store, memory=tmp_path / "ann.pl") as ann:
            ann.tell(f"note({number})")
            assert len(ann.query("note(X)")) == number and not ann.finished()


def test_it_does_not_grow_without_bound(prolog, store):
    ann, sizes = Agent("ann", prolog(ORDER), store=store, max_encounters=5, learning=False), []
    for number in range(400):
        ann.open("bob", conversation=number), ann.hear(CONFIRM, number, id=1)
        ann.hear(SHIP, number, id=2) if number % 2 else None
    ann.close()
    with closing(sqlite3.connect(store)) as database:
        for query in "count(DISTINCT number) FROM encounters", "sum(length(text)) FROM memory":
            sizes += database.execute(f"SELECT {query}").fetchone()
    assert 10 <= sizes[0] <= 15 and sizes[1] < 600_000


def test_a_long_encounter_is_written_a_step_at_a_time(prolog, store):
    path = prolog(FEED)
    with Agent("ann", path, store=store, learning=False) as ann:
        ann.open("bob")
        for number in range(300):
            ann.hear("inform(bob,ann)", id=number)
    with closing(sqlite3.connect(store)) as database:
        assert database.execute("SELECT max(length(text)) FROM encounters").fetchone()[0] < 2000
    ann = Agent("ann", path, store=store)
    assert ann.earned() == 600 and all(ann.has_heard(number, "bob") for number in range(300))


def test_a_second_live_agent_is_refused(prolog, process, store):
    path = prolog(ORDER)
    first = Agent("ann", path, store=store)
    with pytest.raises(FileError, match="another agent is using this store"):
        Agent("ann", path, store=store)
    assert "another agent is using" in process(KILLED, path, store).stderr
    first.open("bob")
    del first
    assert not Agent("ann", path, store=store).finished()


def test_a_forked_child_leaves_the_store_to_its_parent(prolog, store):
    ann = Agent("ann", prolog(ORDER), store=store)
    if not (child := os.fork()):
        try:
            ann.open("cy")
        except inffra.InffraError:
            ann.close()
            os._exit(0)
        os._exit(1)
    assert os.waitpid(child, 0)[1] == 0 and store.with_name("ann.db-wal").exists()


def change(store, statement):
    with closing(sqlite3.connect(store)) as database:
        database.executescript(statement)


def overwrite(store):
    store.write_bytes(store.read_bytes()[:4096] + b"?" * (store.stat().st_size - 4096))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda store: store.write_text("my notes\n" * 100), "not an agent's store"),
        (lambda store: change(store, "PRAGMA application_id = 0"), "not an agent's store"),
        (lambda store: change(store, "PRAGMA user_version = 2"), "has format 2"),
        (lambda store: store.write_bytes(store.read_bytes()[:9000]), "damaged"),
        (overwrite, "damaged"),
        (lambda store: change(store, "UPDATE encounters SET text = text || ' '"), "damaged"),
        (lambda store: change(store, "UPDATE memory SET text = upper(text)"), "damaged"),
    ],
)
def test_a_wrong_file_is_refused_and_not_harmed(prolog, store, harm, message):
    path = prolog(ORDER)
    with Agent("ann", path, store=store) as ann:
        ann.open("bob")
    harm(store)
    before = store.read_bytes()
    with pytest.raises(FileError, match=f"ann.db.*{message}"):
        Agent("ann", path, store=store)
    assert store.read_bytes() == before


def test_on_a_full_disk_no_step_is_returned_and_the_call_can_be_repeated(prolog, store):
    path = prolog(ORDER)
    ann = Agent("ann", path, store=store)
    ann.open("bob"), ann.hear(CONFIRM)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        for _ in range(2):
            with pytest.raises(FileError, match="ann.db: cannot write the store"):
                ann.hear(SHIP)
            assert not ann.finished()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert ann.hear(SHIP) == [PAY]
    ann.close()
    assert Agent("ann", path, store=store).earned() == 2


def test_an_id_that_cannot_be_stored_changes_nothing(prolog, store):
    ann = Agent("ann", prolog(ORDER), store=store)
    with pytest.raises(SettingError, match="cannot be stored"):
        ann.open("bob", conversation=object())
    assert ann.query("frame(buy, _)") and ann.open("bob")


def test_a_memory_leaves_out_such_an_encounter_with_a_warning(prolog, tmp_path):
    ann = Agent("ann", prolog(ORDER))
    ann.open("bob", conversation=object())
    with pytest.warns(UserWarning, match="lacks an encounter"):
        assert "encounter(" not in memory_text(ann, tmp_path)


def test_another_agents_store_is_refused(prolog, store):
    Agent("cy", prolog(ORDER), store=store).close()
    with pytest.raises(FileError, match="the memory of cy, not of ann"):
        Agent("ann", prolog(ORDER), store=store)


def test_a_position_in_a_memory_is_only_data(prolog, tmp_path):
    ann, path = Agent("ann", prolog(ORDER)), tmp_path / "edited.pl"
    ann.open("bob")
    path.write_text(memory_text(ann, tmp_path).replace("[at(", "x),([at("))
    with pytest.raises(FileError, match="an encounter is damaged"):
        Agent("ann", prolog(ORDER), memory=path)


def test_the_lock_holds_after_the_file_was_read(prolog, process, store):
    path = prolog(ORDER)
    with Agent("ann", path, store=store) as ann:
        with pytest.raises(FileError):
            ann.save(store)
        assert "another agent is using" in process(KILLED, path, store).stderr
    assert [each.name for each in store.parent.glob("ann.db*")] == ["ann.db"]


def test_answers_late_rewards_and_the_outbox_outlast_a_restart(prolog, restart):
    path = prolog(ORDER)
    ann = restart("ann", path)
    ann.outbox = True
    ann.open("bob", conversation=1), ann.hear(CONFIRM, 1), ann.hear(SHIP, 1, id="s")
    unsent = ann.unsent()
    ann = restart("ann", path, old=ann)
    assert ann.unsent() == unsent and ann.hear(SHIP, 1, id="s") == [PAY]
    ann.reward(-1, 1)
    assert ann.earned(1) == -1


def test_ids_that_carry_over_to_an_overtaken_opening_are_stored(prolog, restart):
    path = prolog("frame(f, [order(B,S,X), address(B,S,X), ship(S,B,X), pay(B,S,X)]).")
    bob = restart("bob", path)
    steps = [f"{said}(ann,bob,1)" for said in ("order", "address", "pay")]
    for id, step in enumerate([*steps, "address(ann,bob,2)", "order(ann,bob,2)"]):
        bob.hear(step, "c", id=id)
    bob = restart("bob", path, old=bob)
    assert all(bob.has_heard(id, "ann", "c") for id in range(5))


def test_a_reward_without_a_peer_goes_to_the_one_that_came_furthest(prolog, restart):
    path = prolog(NET)
    ann = restart("ann", path, timeout=5)
    ann.open(["bob", "cy", "dee"], conversation=1)
    ann.hear("propose(bob,ann,1)", 1), ann.hear("propose(cy,ann,2)", 1)
    ann.tick(time.time() + 6), ann.reward(4, 1)
    assert ann.earned(1, "bob") == 4
    ann.hear("done(bob,ann)", 1), ann.hear("hello(eve,ann)", 1)
    ann = restart("ann", path, old=ann)
    ann.reward(-9, 1)
    assert [ann.earned(1, peer) for peer in ("bob", "cy", "dee")] == [-9, 0, 0]
