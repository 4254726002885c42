"""The cache, and skipping explanations, never change what an agent does."""

import gc
import random

import pytest

from agent.oracle import ITEMS, PEOPLE, random_world
from agent.parties import ERRAND, HAGGLE, Agent, memory_text, values, worker
from inffra import converse
from inffra.reasoner import reasoner
from inffra.reasoner.cache import Answers

SHORTCUTS = [{"cache": False}, {"explanations": False}, {"cache": False, "explanations": False}]
WAYS_OUT = """
frame(shrug, [say0(A,B,_), shrug(B,A)]).
frame(gift,  [say0(A,B,_), {can(B,X)}, do(B,X)]).
frame(beg,   [{can(B,X)}, beg(A,B,X), do(B,X)]).
utility(_, say0(_,_,_), 2).
"""
LIMITED = HAGGLE.replace("between(1, 9, X)", "between(1, 9, X), \\+ banned(X)")


def transcripts(path, meddle, seed, encounters=15, **settings):
    """Two agents converse, while `meddle` changes what they know between any two steps."""
    lot = random.Random(seed)
    pair = [Agent(name, path, seed=seed + n, **settings) for n, name in enumerate(PEOPLE)]

    def now_and_then(_=None):
        if lot.random() < 0.2:
            meddle(lot.sample(pair, lot.randint(1, 2)), lot)

    story = []
    for _ in range(encounters):
        now_and_then()
        story.append(converse(*lot.sample(pair, 2), on_step=now_and_then))
    return story, [agent.query("frame_case(F,S,C,N)") for agent in pair]


def move_an_item(agents, lot):
    item, (old, new), way = lot.choice(ITEMS), lot.sample(PEOPLE, 2), lot.randrange(4)
    for agent in agents:
        if way == 0:
            agent.observe(f"do({old},give({item},{new}))")
        elif way == 1:
            agent.forget(f"has(_,{item})")
            agent.tell(f"has({new},{item})")
        elif way == 2:
            agent.query(f"retractall(has(_,{item})), assertz(has({new},{item}))")
        else:
            agent.reset_knowledge()


def ban_a_split(agents, lot):
    split = lot.randint(1, 9)
    for agent in agents:
        agent.forget("banned(_)")
        agent.tell(f"banned({split})")


def settings_for(seed):
    return {"peer_model": ["learned", "paper"][seed % 2], "message_cost": [0, 0.1, 0.3][seed % 3]}


@pytest.mark.parametrize("seed", range(12))
def test_on_random_worlds_with_knowledge_changing_mid_encounter(prolog, seed):
    path = prolog(random_world(seed)[0].source(), WAYS_OUT)
    expected = transcripts(path, move_an_item, seed, **settings_for(seed))
    assert any(encounter.steps for encounter in expected[0])
    for shortcut in SHORTCUTS:
        assert transcripts(path, move_an_item, seed, **settings_for(seed), **shortcut) == expected


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "extra",
    [
        "",
        "abstraction(_, Prefix, N) :- length(Prefix, N). feature(_, [First|_], _, First).",
        "utility(_, offer(_,_,_), -0.5) :- banned(X), X > 4.",
    ],
    ids=["plain", "rules that read the prefix", "utility that reads knowledge"],
)
def test_on_chained_frames(prolog, seed, extra):
    # Impatience, so that they do not haggle for ever.
    settings = {"peer_model": ["learned", "paper"][seed % 2], "message_cost": 1, "gamma": 0.8}
    path = prolog(":- dynamic banned/1.", LIMITED, extra)
    expected = transcripts(path, ban_a_split, seed, 8, **settings)
    assert max(len(encounter.steps) for encounter in expected[0]) > 2
    for shortcut in SHORTCUTS:
        assert transcripts(path, ban_a_split, seed, 8, **settings, **shortcut) == expected


@pytest.mark.parametrize(
    "job",
    [
        "job(J) :- random_between(1, 1000, J).",
        "job(J) :- J is random(1000).",
        "job(J) :- retract(last(I)), J is I + 1, assertz(last(J)).",
        "job(J) :- flag(jobs, J, J + 1).",
        "job(J) :- Goal =.. [random_between, 1, 1000, J], call(Goal).",
        "job(J) :- source(Name), call(Name, 1, 1000, J). source(random_between).",
        "job(J) :- call(random_between(1), 1000, J).",
        "job(J) :- get_time(T), J is T.",
    ],
)
def test_an_impure_guard_is_asked_each_time(prolog, job):
    frames = "frame(f, [private(job(J)), ask(A,B,J), ok(B,A)]). utility(_, ok(_,_), 1)."
    path = prolog(frames, ":- dynamic last/1. last(0).", job)
    ann = Agent("ann", path, learning=False)
    asked = {step for _ in range(20) for step in ann.open("bob")}
    assert len(asked) > 5


@pytest.mark.parametrize("shortcut", SHORTCUTS, ids=str)
def test_with_a_guard_that_draws_lots(prolog, shortcut):
    path = prolog(
        ERRAND.replace("{job(J)}", "private(pick(J))"),
        """
        job(J) :- between(1, 5, J).
        pick(J) :- job(J), maybe(0.8).
        utility(ann, do(_,work(J)), J).
    """,
    )

    def story(**settings):
        ann = Agent("ann", path, seed=0, **settings)
        ann.query("set_random(seed(1))")
        return [converse(ann, worker("bob", bool)) for _ in range(30)]

    expected = story()
    assert len({encounter.steps[0] for encounter in expected if encounter.steps}) > 1
    assert story(**shortcut) == expected


def test_a_guard_may_read_the_counters(prolog):
    path = prolog("frame(f, [{frame_counts(f, [N])}, count(_,_,N)]). utility(_, _, 1).")
    ann = Agent("ann", path)
    assert [ann.open("bob")[0].content for _ in range(4)] == ["0", "1", "2", "3"]


def test_asking_for_explanations_changes_nothing(favours):
    def story(curious):
        ann, bob = Agent("ann", favours, seed=1), Agent("bob", favours, seed=2)

        def ask(step):
            if curious:
                ann.explain(), bob.consider("ann"), values(bob, "has(bob,X)")

        return [converse(*pair, on_step=ask) for pair in [(ann, bob), (bob, ann)] * 10]

    assert story(True) == story(False)


def test_an_explanation_is_of_the_decision_as_it_was_taken(favours):
    bob = Agent("bob", favours)
    bob.hear("request(ann,bob,give(kite,ann))")
    then = bob.explain()
    bob.tell("has(bob,kite)")
    assert bob.explain() == then


NOTED = f"""
:- dynamic banned/1, mood/1, colour/2, weather/1.
{LIMITED.replace("between(1, 9, X)", "between(1, 5, X)")}
utility(Me, accept(Me,_,_), Mood) :- mood(Mood).
"""


def change_a_fact(agents, lot):
    """States come back, and no goal reads colour/2 or weather/1, which are only attributes."""
    number = lot.randint(1, 2)
    fact = lot.choice(["banned({})", "mood({})", "colour({},red)", "weather(sun{})"]).format(number)
    for agent in agents:
        (agent.forget if agent.query(fact) else agent.tell)(fact)


@pytest.mark.parametrize("seed", range(4))
def test_with_states_that_come_back_and_facts_that_no_goal_reads(prolog, tmp_path, seed):
    def story(**settings):
        pair, lot = [Agent(name, prolog(NOTED), **settings) for name in PEOPLE], random.Random(seed)
        for _ in range(25):
            change_a_fact(pair, lot)
            yield converse(*pair), pair[0].consider(pair[1].name).to_dict()
        yield memory_text(pair[0], tmp_path)

    assert list(story(**settings_for(seed))) == list(story(**settings_for(seed), cache=False))


def test_only_a_fact_that_may_matter_makes_it_reason_again(prolog, monkeypatch):
    ann, asked = Agent("ann", prolog(NOTED)), []
    real = reasoner.sized_call
    monkeypatch.setattr(reasoner, "sized_call", lambda *args: asked.append(args[1]) or real(*args))

    def reasons_after(change, fact):
        change(fact), asked.clear(), ann.consider("bob")
        return any(goal.startswith("moves(") for goal in asked)

    assert reasons_after(ann.tell, "mood(1)") and not reasons_after(ann.tell, "weather(sun)")
    assert reasons_after(ann.tell, "colour(1,red)")
    again = [reasons_after(change, "mood(2)") for change in [ann.tell, ann.forget] * 3]
    assert again == [True, True, True, False, False, False]


def test_with_learning_off_the_answers_for_past_knowledge_are_freed(prolog):
    path = prolog("""
        :- dynamic mood/1.
        frame(f, [ask(A,B), tell(B,A,_)]).
        utility(_, tell(_,_,_), Mood) :- mood(Mood).
    """)
    ann = Agent("ann", path, peer_model="paper", learning=False)

    def kept_after(moods):
        for mood in moods:
            ann.forget("mood(_)"), ann.tell(f"mood({mood})"), ann.consider("bob")
        gc.collect()
        return sum(type(each) is Answers for each in gc.get_objects())

    assert kept_after(range(1, 3)) >= kept_after(range(3, 30))
