"""Learning from a log of past conversations."""

import pytest

from agent.parties import ERRAND, Agent, frame, utilities, values, worker
from inffra import InffraError, converse

WORLD = """
:- dynamic job/1.
job(mow).
utility(ann, do(_,_), 1).
"""


def done(asker, peer):
    return [f"ask({asker},{peer},mow)", f"agree({peer},{asker},mow)", f"do({peer},work(mow))"]


def refused(asker, peer):
    return [f"ask({asker},{peer},mow)", f"refuse({peer},{asker},mow)"]


def log(*conversations):
    return {f"c{number}": steps for number, steps in enumerate(conversations)}


def worth(agent, peer):
    return utilities(agent.consider(peer), "errand")["mow"]


@pytest.fixture
def ann(prolog):
    return Agent("ann", prolog(ERRAND, WORLD))


def test_a_log_teaches_what_living_it_would(prolog):
    ann = Agent("ann", prolog(ERRAND, WORLD), choice="greedy")
    answers = iter([True, False, True, True, False, True])
    lived = [converse(ann, worker("bob", lambda job: next(answers))).steps for _ in range(6)]
    reader = Agent("ann", prolog(ERRAND, WORLD))
    assert reader.learn_from(log(*lived)) == 0
    for goal in "frame_counts(F,X)", "frame_case(F,S,C,N)":
        assert reader.query(goal) == ann.query(goal)
    assert worth(reader, "bob") == pytest.approx(worth(ann, "bob"))


def test_others_conversations_teach_whom_to_trust(ann):
    ann.learn_from(log(*[done("dee", "bob"), refused("dee", "cy")] * 10))
    assert worth(ann, "bob") > 0.8 > 0.4 > worth(ann, "cy")
    assert values(ann, "frame_counts(_,X)") == ["[20,10,10]", "[20,10]"]


def test_conversations_that_do_not_fit_are_counted_and_learned_as_far_as_they_go(ann):
    spoiled = [*done("ann", "bob")[:2], "sing(bob,ann)"]
    broken_off = ["ask(ann,bob,mow)", "stop(bob,ann)"]
    assert ann.learn_from(log(done("ann", "bob"), spoiled, broken_off, ["hi(a,b)"])) == 2
    assert values(ann, "frame_counts(errand,X)") == ["[3,2,1]"]


def test_past_actions_change_neither_knowledge_nor_q(favours):
    bob = Agent("bob", favours, peer_model="paper")
    x = "give(bike,ann)"
    steps = [f"request(ann,bob,{x})", f"accept(bob,ann,{x})", f"confirm(ann,bob,{x})"]
    assert bob.learn_from(log(*[[*steps, f"do(bob,{x})"]] * 2)) == 0
    assert values(bob, "frame_case(comply,_,_,X)") == ["2"]
    assert values(bob, "has(bob,X)") == ["bike", "tent"]
    assert frame(bob.consider("ann", steps[:1]), "comply").q == 0


def test_a_log_is_not_judged_by_todays_knowledge(ann):
    ann.forget("job(mow)")
    assert ann.learn_from(log(done("ann", "bob"))) == 0
    assert values(ann, "frame_case(errand,_,_,X)") == ["1"]


def test_a_log_file(ann, tmp_path):
    (tmp_path / "log.csv").write_text(
        "conversation,sender,receiver,performative,content\n"
        "1,ann,Bob Smith,ask,mow\n2,ann,cy,ask,mow\n1,Bob Smith,ann,agree,mow\n"
        "2,cy,ann,refuse,mow\n1,Bob Smith,,do,work(mow)\n"
    )
    assert ann.learn_from(tmp_path / "log.csv") == 0
    assert worth(ann, "Bob Smith") > worth(ann, "cy")


def test_a_log_with_a_bad_step_teaches_nothing(ann):
    with pytest.raises(InffraError):
        ann.learn_from(log(done("ann", "bob"), ["ask(ann,bob,X)"]))
    assert values(ann, "frame_counts(errand,X)") == ["[0,0,0]"]


def test_authored_cases_say_which_values_to_expect_of_any_peer(prolog):
    path = prolog("""
        frame(quoted, [ask(A,B), quote(B,A,Price)]).
        utility(ann, quote(_,_,Price), Price).
        case(quoted, ['A'=cy, 'B'=di, 'Price'=7], [], 9).
        case(quoted, ['A'=cy, 'B'=di, 'Price'=3], [], 1).
    """)
    (move,) = Agent("ann", path).consider("bob").moves
    likely, rare = (reply for reply in move.replies if reply.step[-2].isdigit())
    assert (likely.step, rare.step) == ("quote(bob,ann,7)", "quote(bob,ann,3)")
    assert likely.probability > 2 * rare.probability


@pytest.mark.parametrize("asker", ["ann", "dee"])
def test_a_silence_that_ended_in_a_stop_counts_against_the_peer(ann, asker):
    given_up = [*done(asker, "cy")[:2], f"stop({asker},cy)"]
    assert ann.learn_from(log(*[done(asker, "bob"), given_up] * 10)) == 0
    assert worth(ann, "bob") > 0.8 > 0.4 > worth(ann, "cy")


def test_so_does_one_with_one_of_several_peers(ann):
    both = [*done("ann", "bob"), *done("ann", "cy")[:2], "stop(ann,cy)"]
    assert ann.learn_from(log(*[both] * 10)) == 0
    assert worth(ann, "bob") > 0.8 > 0.4 > worth(ann, "cy")


SHOPPING = """
frame(buy, [{member(Item, [tea,jam])}, order(A,B,Item), ship(B,A)]).
"""


def bought(buyer, peer, item, *rewards):
    order = {"sender": buyer, "receiver": peer, "performative": "order", "content": item}
    ship = {"sender": peer, "receiver": buyer, "performative": "ship"}
    return [
        row | {"reward": reward} for row, reward in zip((order, ship), rewards, strict=False)
    ] + [order, ship][len(rewards) :]


@pytest.mark.parametrize("buyer", ["ann", "dee"])
@pytest.mark.parametrize(("peer", "item"), [("bob", "jam"), ("cy", "tea")])
def test_rewards_steer_the_choice_of_peer_and_move(prolog, buyer, peer, item):
    ann = Agent("ann", prolog(SHOPPING), choice="greedy", seed=0)
    past = [
        bought(buyer, seller, ware, 5 * (seller == peer) + 5 * (ware == item) or None, -99)
        for seller in ("bob", "cy")
        for ware in ("tea", "jam")
    ]
    assert ann.learn_from(log(*past * 10)) == 0
    assert ann.choose(["bob", "cy"]) == peer
    assert utilities(ann.consider(peer), "buy")[item] == pytest.approx(10, abs=2)
    assert ann.open(peer) == [f"order(ann,{peer},{item})"]


REWARDED = "conversation,sender,receiver,performative,content,gain,time\n"


def test_the_last_reward_of_a_sender_counts(prolog, tmp_path):
    rows = "{0},ann,bob,bye,,8,2\n{0},ann,bob,hi,,-50,1\n"
    (tmp_path / "log.csv").write_text(REWARDED + "".join(map(rows.format, range(20))))
    ann = Agent("ann", prolog("frame(greet, [hi(A,B), bye(A,B)])."))
    assert ann.learn_from(tmp_path / "log.csv", columns={"reward": "gain"}) == 0
    assert ann.consider("bob").moves[0].value == pytest.approx(8, abs=1)


def test_a_reward_goes_to_the_encounter_of_its_row(prolog):
    ann = Agent("ann", prolog(SHOPPING), choice="greedy")
    both = [*bought("ann", "bob", "tea", -5), *bought("ann", "cy", "tea", 5)]
    assert ann.learn_from(log(*[both] * 10)) == 0
    bob, cy = (utilities(ann.consider(peer), "buy")["tea"] for peer in ("bob", "cy"))
    assert bob < -3 < 3 < cy


def test_the_papers_agent_takes_no_rewards_from_a_log(prolog):
    ann = Agent("ann", prolog(SHOPPING), peer_model="paper")
    assert ann.learn_from(log(bought("ann", "bob", "tea", 5))) == 0
    assert frame(ann.consider("bob"), "buy").q == 0


@pytest.mark.parametrize("reward", ["nan", "1e999", "high", '"1,5"'])
def test_a_reward_that_is_no_finite_number_is_refused_with_its_row(ann, tmp_path, reward):
    (tmp_path / "log.csv").write_text(
        f"{REWARDED}1,ann,bob,ask,mow,1,1\n2,ann,bob,ask,mow,{reward},2"
    )
    with pytest.raises(InffraError, match=r"row 3: the reward .* is not a finite number"):
        ann.learn_from(tmp_path / "log.csv", columns={"reward": "gain"})
    assert values(ann, "frame_counts(errand,X)") == ["[0,0,0]"]
