"""A between/3 may have any size: the agent samples it, and refines round the best."""

from statistics import fmean

import pytest

from agent.parties import Agent, customer, earnings, selling, values
from inffra.errors import FileError, LimitError

SALE = """
frame(decline, [ask(A,B,P), reject(B,A,P)]).
utility(Me, accept(_,Me,P), P).
"""
PLACES = {
    "guard": "frame(sell, [{between(1, 5000000, P)}, ask(A,B,P), accept(B,A,P)]).",
    "private guard": "frame(sell, [private(between(1, 5000000, P)), ask(A,B,P), accept(B,A,P)]).",
    "precondition": """
        frame(sell, [ask(A,B,P), accept(B,A,P), do(A,sell(P))]).
        action(_, sell(P), [between(1, 5000000, P)], []).
    """,
    "rule": """
        frame(sell, [{price(P)}, ask(A,B,P), accept(B,A,P)]).
        price(P) :- ceiling(Most), cents(Most, P).
        cents(Most, P) :- between(1, Most, P).
        ceiling(5000000).
    """,
}


@pytest.mark.parametrize("place", PLACES)
def test_it_finds_a_hidden_limit_among_millions(prolog, place):
    ann, limit = Agent("ann", prolog(PLACES[place], SALE)), 1_234_567
    rewards = earnings(ann, customer("bob", lambda price: int(price) <= limit), 60)
    assert fmean(rewards[-20:]) > 0.7 * limit


def test_it_searches_two_ranges_at_once(prolog):
    path = prolog("""
        frame(sell, [{between(1, 1000000, P), between(1, 365, D)}, ask(A,B,t(P,D)),
                     accept(B,A,t(P,D))]).
        frame(decline, [ask(A,B,T), reject(B,A,T)]).
        utility(Me, accept(_,Me,t(P,D)), Gain) :- Gain is P + 1000 * D.
    """)
    bob = customer("bob", lambda deal: int(deal.args[0]) <= 600_000 and int(deal.args[1]) <= 200)
    assert max(earnings(Agent("ann", path), bob, 100)) > 0.8 * 800_000


def test_a_peer_may_take_any_value_of_a_large_range_and_no_other(prolog):
    path = prolog("frame(f, [{between(1, 5000000, P)}, ask(A,B,P), accept(B,A,P)]).")
    bob = Agent("bob", path)
    assert bob.hear("ask(ann,bob,4321987)") == ["accept(bob,ann,4321987)"]
    assert bob.hear("ask(ann,bob,5000001)") == ["stop(bob,ann)"]


def test_a_value_that_the_other_goals_single_out_is_found(prolog):
    frame = "frame(f, [{between(1, 100000, N), N * N =:= 1522756}, say(_,_,N)])."
    assert Agent("ann", prolog(frame, "utility(_, _, 1).")).open("bob") == ["say(ann,bob,1234)"]


def test_theta_poss_still_enumerates(prolog):
    ann = Agent("ann", prolog(selling(3000)))
    assert len(ann.consider("bob").moves) < 200
    assert values(ann, "theta_poss(sell, [], _All), length(_All, X)") == ["3000"]


def test_an_empty_range_is_an_error_of_the_file(prolog):
    path = prolog("frame(sell, [{between(10, 1, P)}, ask(_,_,P)]).")
    with pytest.raises(FileError, match=rf"{path.name}:2.*between\(10, ?1,"):
        Agent("ann", path)


@pytest.mark.parametrize("top", ["inf", "infinite"])
def test_an_endless_range_is_an_error_that_names_its_frame(prolog, top):
    ann = Agent("ann", prolog(selling(top)))
    with pytest.raises(LimitError, match="sell.*between"):
        ann.open("bob")
    assert ann.open("bob", goal="7") == ["ask(ann,bob,7)"]


@pytest.mark.parametrize(
    "guard, best",
    [
        ("between(1,1000000,P), P mod 1000 =:= 0, P < 700000", 699_000),
        ("between(1,200,P), between(1,200,Q), Q =:= P + 7", 193),
        ("between(1,1000,Q), between(1,1000,P), P + Q =:= 1000", 999),
    ],
)
def test_a_range_is_searched_even_if_a_condition_rules_out_most_of_it(prolog, guard, best):
    ann = Agent("ann", prolog(f"frame(f, [{{{guard}}}, ask(_,_,P)]). utility(_, ask(_,_,P), P)."))
    assert 0.95 * best <= int(ann.open("bob")[0].content) <= best


def test_it_finds_how_much_to_lay_out_for_a_return_that_the_peer_names(prolog):
    ann = Agent(
        "ann",
        prolog("""
        frame(day, [{between(1, 200, N)}, stock(A,B,N), sold(B,A,_)]).
        utility(ann, stock(_,_,N), Value) :- Value is -3 * N.
        utility(ann, sold(_,_,N), Value) :- Value is 5 * N.
    """),
    )
    profits = []
    for _ in range(60):
        (step,) = ann.open("bob")
        ann.hear(f"sold(bob,ann,{min(int(step.content), 90)})")
        profits.append(ann.earned())
    assert sum(profits[-20:]) / 20 > 0.8 * 180


@pytest.mark.parametrize(
    "deals",
    [
        "deal(d(P,Q,R)) :- level(P), level(Q), level(R).",
        "deal(d(P,Q,R)) :- maplist(level, [P,Q,R]).",
        "deal(d(P,Q,R)) :- findall(L, level(L), Ls), !, member(P,Ls), member(Q,Ls), member(R,Ls).",
    ],
)
def test_in_a_loop_listed_choices_add_up_and_do_not_multiply(prolog, deals):
    path = prolog(
        """
        frame(open, [{deal(X)}, offer(A,B,X), then(offered(A,B,X))]).
        frame(take, offered(A,B,X), [accept(B,A,X)]).
        frame(more, offered(A,B,_), [{deal(Y)}, offer(B,A,Y), then(offered(B,A,Y))]).
        utility(ann, accept(_,_,d(P,Q,R)), U) :- U is P - Q + R.
        """,
        deals,
        " ".join(f"level({level})." for level in range(20)),
    )
    ann = Agent("ann", path, max_inferences=1_000_000, learning=False)
    (offer,) = ann.open("bob")
    gain, loss, more = map(int, offer.content.args)
    assert gain - loss + more >= 30
