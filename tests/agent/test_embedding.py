"""An agent inside someone else's program."""

import asyncio
import gc
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent.parties import ERRAND, Agent, frame, utilities, values
from inffra import InffraError, converse
from inffra.reasoner import Program

ECHO = "frame(echo, [ask(A,B,X), sure(B,A,X), yes(A,B), here(B,A,X)])."


def test_tell_forget_observe_and_query(favours):
    bob = Agent("bob", favours)
    bob.tell("has(bob,kite)", "has(bob,kite)")
    bob.forget("has(bob,tent)", "has(bob,moon)")
    bob.observe("do(ann,give(lamp,bob))")
    assert values(bob, "has(bob,X)") == ["bike", "kite", "lamp"]
    assert bob.query("has(ann,book)") == [{}]
    bob.reset_knowledge()
    assert values(bob, "has(bob,X)") == ["bike", "tent"]


def test_the_action_of_a_stranger_can_be_observed(favours):
    bob = Agent("bob", favours)
    bob.observe("do(cy,give(kite,ann))")
    assert "kite" in values(bob, "has(ann,X)")


def test_agents_see_nothing_of_each_other(favours, prolog):
    ann, twin = Agent("ann", favours), Agent("ann", favours)
    cy = Agent("cy", prolog(ECHO, "has(cy, kite). secret(7)."))
    converse(ann, Agent("bob", favours, choice="greedy"), goal="give(bike,ann)")
    assert values(cy, "has(_,X)") == ["kite"]
    assert values(cy, "frame_counts(X,_)") == ["echo"]
    assert cy.query("frame_case(_,_,_,_)") == []
    assert values(twin, "has(ann,X)") == ["book", "lamp"]
    assert values(twin, "frame_counts(swap,X)") == ["[9,9,9,9,9]"]
    with pytest.raises(InffraError, match="secret/1"):
        ann.query("secret(X)")


def test_a_discarded_agent_frees_its_prolog_memory(favours):
    probe = Program(favours)

    def held():
        gc.collect()
        goal = """
            statistics(modules, Modules),
            aggregate_all(count, ( current_blob(_T, trie), is_trie(_T) ), Tries),
            aggregate_all(sum(_N),
                          ( current_module(_M), current_predicate(_M:_F/_A), functor(_H, _F, _A),
                            predicate_property(_M:_H, dynamic),
                            predicate_property(_M:_H, implementation_module(_M)),
                            predicate_property(_M:_H, number_of_clauses(_N))
                          ),
                          Clauses)
        """
        return [int(count) for count in probe.query(goal)[0].values()]

    def meet(times):
        for _ in range(times):
            converse(Agent("ann", favours), Agent("bob", favours))

    meet(1)
    held()  # This loads a library or two itself.
    before = held()
    meet(10)
    assert all(now <= then for now, then in zip(held(), before, strict=True))


def test_a_closed_agent_says_so(favours):
    with Agent("bob", favours) as bob:
        bob.hear("request(ann,bob,give(bike,ann))")
    with pytest.raises(InffraError, match="closed"):
        bob.hear("request(ann,bob,give(bike,ann))")


def test_several_encounters_at_once(prolog):
    bob = Agent("bob", prolog(ECHO))
    for conversation, peer, thing in (1, "ann", "a"), (2, "ann", "b"), (1, "cy", "c"):
        bob.hear(f"ask({peer},bob,{thing})", conversation)
    assert bob.hear("yes(ann,bob)", 2) == ["here(bob,ann,b)"]
    assert (bob.finished(1), bob.finished(2)) == (False, True)
    assert bob.hear("yes(cy,bob)", 1) == ["here(bob,cy,c)"]
    assert bob.hear("yes(ann,bob)", 1) == ["here(bob,ann,a)"]
    assert bob.finished(1)


def test_encounters_at_once_share_the_knowledge(prolog):
    path = prolog("""
        :- dynamic stock/1.
        frame(sell, [ask(A,B,X), sure(B,A), pay(A,B), do(B,ship(X))]).
        action(_, ship(X), [stock(X)], [-stock(X)]).
        stock(vase).
    """)
    bob = Agent("bob", path)
    assert bob.hear("ask(ann,bob,vase)") + bob.hear("ask(cy,bob,vase)") == [
        "sure(bob,ann)",
        "sure(bob,cy)",
    ]
    assert bob.hear("pay(cy,bob)") == ["do(bob,ship(vase))"]
    assert bob.hear("pay(ann,bob)") == ["stop(bob,ann)"]


def test_beyond_the_limit_the_stalest_encounter_counts_as_silent(prolog):
    bob = Agent("bob", prolog(ECHO), max_encounters=3)
    for conversation in range(5):
        bob.hear("ask(ann,bob,x)", conversation)
    assert list(map(bob.finished, range(5))) == [True, True, False, False, False]


def test_a_silent_peer_is_stopped_and_trusted_less(prolog):
    ann = Agent("ann", prolog(ERRAND, "job(mow). utility(ann, do(_,_), 1)."))
    before = utilities(ann.consider("bob"), "errand")["mow"]
    ann.open("bob")
    assert ann.silence() == ["stop(ann,bob)"]
    assert ann.finished()
    assert ann.silence() == ann.act() == []
    assert values(ann, "frame_counts(errand,X)") == ["[1,0,0]"]
    assert utilities(ann.consider("bob"), "errand")["mow"] < before


@pytest.mark.parametrize("model", ["learned", "paper"])
def test_a_reward_goes_to_the_encounter_that_it_names(prolog, model):
    path = prolog("frame(a, [say(_,_,a)]). frame(b, [say(_,_,b)]). utility(_, _, 1).")
    ann = Agent("ann", path, prolog("abstraction(_, _, any)."), peer_model=model)
    ann.open("bob", goal="a", conversation="first")
    ann.open("bob", goal="b", conversation="second")
    ann.reward(1, "second")
    ann.reward(50, "first")
    seen = ann.consider("bob")
    assert (ann.earned("first"), ann.earned("second")) == (50, 1)
    assert frame(seen, "a").q > frame(seen, "b").q + 10
    for value, conversation in (float("nan"), "first"), (1, "third"):
        with pytest.raises(InffraError):
            ann.reward(value, conversation)


def exchange(bob, number):
    return bob.hear(f"ask(ann,bob,{number})", number) + bob.hear("yes(ann,bob)", number)


EXCHANGES = [[f"sure(bob,ann,{n})", f"here(bob,ann,{n})"] for n in range(100)]


def test_threads_share_an_agent(prolog):
    bob = Agent("bob", prolog(ECHO))
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda number: exchange(bob, number), range(100))) == EXCHANGES
    assert values(bob, "frame_counts(echo,X)") == ["[100,100,100,100]"]


def test_threads_with_agents_of_their_own_get_what_one_thread_would(favours):
    def story(seed):
        ann, bob = Agent("ann", favours, seed=seed), Agent("bob", favours, seed=seed)
        return [converse(*pair) for pair in [(ann, bob), (bob, ann)] * 5]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(story, range(8))) == list(map(story, range(8)))


def test_asyncio_from_the_loop_and_from_its_threads(prolog):
    bob = Agent("bob", prolog(ECHO))

    async def client(number):
        first = await asyncio.to_thread(bob.hear, f"ask(ann,bob,{number})", number)
        return first + bob.hear("yes(ann,bob)", number)

    async def clients():
        return await asyncio.gather(*map(client, range(100)))

    assert asyncio.run(clients()) == EXCHANGES


def test_a_utility_callable_may_query_its_agent(prolog):
    def utility(batch):
        return [[int(values(ann, "rate(X)")[0])] * len(steps) for steps in batch]

    ann = Agent("ann", prolog("frame(f, [hi(_,_)]). rate(3)."), utility=utility)
    assert (ann.open("bob"), ann.earned()) == (["hi(ann,bob)"], 3)
