"""What experience costs: a decision among many stored cases, and a long run of encounters."""

import itertools
from functools import partial

from measuring import in_fresh_process, in_turns, peak_megabytes, show, timed
from robustness import agent

from inffra import converse

TRADE = """
frame(trade, [{{want(X)}}, request(A,B,X), {guard} propose(B,A,Y), accept(A,B,Y), do(B,give(X))]).
action(_, give(_), [], []).
want(X) :- between(1, 5, X).
price(Y) :- between(1, 20, Y).
utility(ann, do(_, give(X)), Gain) :- Gain is 100 * X.
utility(ann, accept(_,_,Y), Loss) :- Loss is -Y / 1000.
"""
GUARDS = {"a peer's variable of 20 values": "{price(Y)},", "an open variable": ""}
ASKING = """
frame(grant,  [ask(A,B,X), grant(B,A,X)]).
frame(refuse, [ask(A,B,X), refuse(B,A,X)]).
utility(_, grant(_,_,_), 1).
"""


def experienced(guard, cases):
    """The paper's agent with `cases` distinct cases, each with another peer. Its cache is off."""
    limits = {"max_inferences": 10**10, "max_cases": cases}
    ann = agent("ann", TRADE.format(guard=guard), peer_model="paper", cache=False, **limits)
    prices = 20 if guard else cases  # An open variable has a new value in each case: its worst.
    trade = "[request(ann,B,X), propose(B,ann,Y), accept(ann,B,Y), do(B,give(X))]"
    ann.query(
        f"forall((between(1,{cases},N), atom_concat(peer,N,B), X is N mod 5 + 1,"
        f" Y is N mod {prices} + 1), remember({trade}))"
    )
    assert ann.query("aggregate_all(count, frame_case(trade,_,_,_), N)") == [{"N": str(cases)}]
    return ann


def decision(kind, few, many):
    """Ann chooses what to request, over the probabilities that σ gives to the peer's prices."""
    decisions = [partial(experienced(GUARDS[kind], n).consider, "peer1") for n in (few, many)]
    assert all(decide().frames for decide in decisions)
    short, long = in_turns(decisions)
    row = f"A decision with {kind}, cache off"
    return {
        (row, f"{few:,} cases (ms)"): 1000 * short,
        (row, f"{many:,} cases (ms)"): 1000 * long,
        (row, "Ratio"): long / short,
    }


def one_pair(encounters):
    """Two default agents. Ann asks for each of 100 things in turn, which bounds the cases."""
    ann, bob = (agent(name, ASKING) for name in ("ann", "bob"))
    things = itertools.cycle(f"thing({number})" for number in range(100))

    def meet(times):
        while times:  # Ann may choose not to open, and that is no encounter.
            times -= bool(converse(ann, bob, next(things)).steps)

    figures, done = {}, 0
    for total in encounters // 100, encounters // 10, encounters:
        seconds, _ = timed(meet, total - done)
        [answer] = ann.query("aggregate_all(count, frame_case(_,_,_,_), N)")
        row = f"One pair, after {total:,} encounters"
        figures[row, "Distinct cases"] = int(answer["N"])
        figures[row, "Peak MB"] = peak_megabytes()
        figures[row, "Encounters per CPU second"] = (total - done) / seconds
        done = total
    return figures


def measure(cases=100_000, encounters=100_000):
    figures = {}
    for kind in GUARDS:
        figures |= in_fresh_process(decision, kind, 100, cases)
    return figures | in_fresh_process(one_pair, encounters)


if __name__ == "__main__":
    show(measure())
