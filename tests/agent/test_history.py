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
