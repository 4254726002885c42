"""An agent in negmas's own mechanism, against negmas's own negotiators."""

import pytest

import inffra

negmas = pytest.importorskip("negmas")

from inffra.adapters.negmas import FRAMES, InffraNegotiator, negotiating_agent  # noqa: E402

PRICES = negmas.make_os([negmas.make_issue(11, "price")])


def ufun(worth, space=PRICES, **options):
    return negmas.MappingUtilityFunction(worth, outcome_space=space, **options)


def session(*negotiators, space=PRICES, **options):
    mechanism = negmas.SAOMechanism(outcome_space=space, **{"n_steps": 4, **options})
    for negotiator in negotiators:
        assert mechanism.add(negotiator)
    return mechanism


def seller(agent, reserved=0.0, **options):
    return InffraNegotiator(agent, ufun=ufun(lambda o: o[0], reserved_value=reserved), **options)


class Buyer(negmas.SAONegotiator):
    """Always bids `bid`, and pays up to `limit`."""

    def __init__(self, limit, bid=1):
        super().__init__()
        self.limit, self.bid = limit, bid

    def propose(self, state, dest=None):
        return (self.bid,)

    def respond(self, state, source=None):
        pays = state.current_offer[0] <= self.limit
        return negmas.ResponseType.ACCEPT_OFFER if pays else negmas.ResponseType.REJECT_OFFER


@pytest.fixture
def agent():
    with negotiating_agent(seed=0) as made:
        yield made


def test_it_learns_what_each_buyer_pays_and_remembers_it(agent, tmp_path):
    limits = {"rich": 8, "poor": 5}

    def prices(agent):
        return {
            peer: session(seller(agent, peer=peer), Buyer(limit)).run().agreement
            for peer, limit in limits.items()
        }

    for _ in range(60):
        prices(agent)
    agent.save(tmp_path / "memory.pl")
    with negotiating_agent(memory=tmp_path / "memory.pl", learning=False) as restored:
        assert prices(restored) == {"rich": (8,), "poor": (5,)}


@pytest.mark.parametrize("atomic", [True, False])
@pytest.mark.parametrize("seat", [0, 1])
def test_it_takes_what_it_can_get_at_the_last_move(agent, seat, atomic):
    agent.learning = False
    parties = [Buyer(limit=-1), seller(agent)][:: 1 if seat else -1]
    steps = 4 if seat else 5
    state = session(*parties, n_steps=steps, one_offer_per_step=atomic).run()
    if seat or atomic:
        assert state.agreement == (1,)
    assert agent.finished(parties[seat].conversation)


def test_it_never_goes_below_its_reserved_value(agent):
    for _ in range(30):
        mechanism = session(Buyer(limit=4, bid=4), seller(agent, reserved=5.0))
        assert mechanism.run().agreement is None
        assert all(price >= 5 for (price,) in mechanism.offers[1::2])


def test_the_reward_is_scaled_from_the_reserved_value_to_the_best(agent):
    negotiator = seller(agent, reserved=2.0)
    (price,) = session(negotiator, Buyer(limit=10)).run().agreement
    assert agent.earned(negotiator.conversation) == pytest.approx((price - 2) / 8)


def test_any_values_stay_data_and_come_back_as_they_were(agent):
    names = ["Zoë's", "X", "a), halt, (b", "1", "two\nlines"]
    issues = [names, [-1.5, 1e-9, 1e22], [(1, 2), (3, 4)], [-3, 0]]
    space = negmas.make_os([negmas.make_issue(values) for values in issues])
    ranks = {outcome: rank / 59 for rank, outcome in enumerate(space.enumerate())}
    ours = InffraNegotiator(agent, peer="Mr O'Neil", ufun=ufun(ranks, space, reserved_value=0.0))
    theirs = negmas.ConcederTBNegotiator(ufun=ufun(lambda o: 1 - ranks[o], space))
    mechanism = session(theirs, ours, space=space, n_steps=6)
    assert mechanism.run().agreement in ranks
    assert len(mechanism.offers) > 1 and set(mechanism.offers) <= set(ranks)


def test_any_offer_in_a_large_space_is_understood(agent):
    space = negmas.make_os([negmas.make_issue(20_000)])
    ours = InffraNegotiator(agent, ufun=ufun(lambda o: o[0], space))
    state = session(Buyer(limit=-1, bid=12_345), ours, space=space, n_steps=2).run()
    assert state.agreement == (12_345,)
    assert agent.earned(ours.conversation) == pytest.approx(12_345 / 19_999)


def test_a_continuous_issue_is_conceded_and_any_value_of_it_is_taken(agent):
    space = negmas.make_os([negmas.make_issue((0.0, 1.0))])

    def price(buyer):
        ours = InffraNegotiator(agent, ufun=ufun(lambda o: o[0], space, reserved_value=0.0))
        return session(buyer, ours, space=space).run().agreement[0]

    for _ in range(30):
        price(Buyer(limit=0.7, bid=0.123))
    agent.learning = False
    assert 0.6 < price(Buyer(limit=0.7, bid=0.123)) <= 0.7
    assert price(Buyer(limit=-1, bid=0.123)) == 0.123


def test_it_offers_the_values_that_the_peer_has_favoured(agent):
    class Painter(Buyer):
        def propose(self, state, dest=None):
            return state.step % 2, "green"

    colours = negmas.make_issue(["red", "green", "blue"])
    space = negmas.make_os([negmas.make_issue(11), colours])
    ours = InffraNegotiator(agent, ufun=ufun(lambda o: o[0], space))
    mechanism = session(Painter(limit=-1), ours, space=space)
    mechanism.step()
    assert mechanism.offers[1][1] == "green"


def test_a_concession_stands_for_a_stage_however_many_steps_that_has(agent, monkeypatch):
    heard, hear = [], agent.hear
    monkeypatch.setattr(agent, "hear", lambda *step: heard.append(step) or hear(*step))
    mechanism = session(Buyer(limit=-1), seller(agent, reserved=5.0), n_steps=100)
    assert mechanism.run().agreement is None
    assert len(mechanism.offers) == 200 - 1 and len(heard) == 5


def test_one_agent_holds_negotiations_over_different_domains_at_once(agent):
    agent.learning = False
    cheap = InffraNegotiator(agent, ufun=ufun(lambda o: 10 - o[0], reserved_value=0.0))
    both = [session(each, Buyer(limit=-1, bid=5)) for each in (seller(agent), cheap)]
    for _ in range(2):
        for mechanism in both:
            mechanism.step()
    assert [mechanism.offers[2] for mechanism in both] == [(10,), (0,)]


def test_it_runs_under_a_time_limit_with_an_agent_of_its_own():
    mechanism = session(seller(None), Buyer(limit=10), n_steps=None, time_limit=60)
    assert mechanism.run().agreement == (10,)


def test_it_takes_what_it_can_get_as_a_time_limit_runs_out(agent):
    ours = seller(agent)
    session(ours, Buyer(limit=-1), n_steps=None, time_limit=100)
    late = negmas.SAOState(step=500, time=99.0, relative_time=0.99, current_offer=(1,))
    assert ours(late).response == negmas.ResponseType.ACCEPT_OFFER


@pytest.mark.filterwarnings("ignore:.*may never finish")
def test_without_a_deadline_it_still_comes_to_an_end(agent):
    mechanism = session(seller(agent), Buyer(limit=-1), n_steps=None)
    for _ in range(200):
        if not mechanism.step().running:
            break
    assert mechanism.agreement == (1,)


def test_what_it_cannot_do_is_refused(agent):
    vast = negmas.make_os([negmas.make_issue(10) for _ in range(7)])
    blind = InffraNegotiator(agent)
    for message, mechanism in {
        "two parties": session(seller(agent), Buyer(1), Buyer(2)),
        "no utility function": session(blind, Buyer(1)),
        "at most 1,000,000": session(
            InffraNegotiator(agent, ufun=ufun(lambda o: o[0], vast)), Buyer(1), space=vast
        ),
    }.items():
        with pytest.raises(inffra.InffraError, match=message):
            mechanism.run()
    with pytest.raises(inffra.InffraError, match="own name"):
        InffraNegotiator(agent, peer=agent.name)
    assert session(seller(agent), Buyer(limit=10)).run().agreement == (10,)


def test_the_frames_pass_the_checker():
    assert inffra.check(FRAMES) == []


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("discount", [0.9, 0.7])
def test_a_discounted_deal_is_worth_what_negmas_says(discount, first):
    agent, deals = negotiating_agent(seed=0), 0
    for _ in range(25):
        base = negmas.AffineUtilityFunction([1], outcome_space=PRICES, reserved_value=4)
        worth = negmas.preferences.ExpDiscountedUFun(
            base, discount=discount, factor="step", reserved_value=4, dynamic_reservation=False
        )
        saving = negmas.AffineUtilityFunction([-1], 10, outcome_space=PRICES, reserved_value=0)
        pair = [InffraNegotiator(agent, ufun=worth), negmas.LinearTBNegotiator(ufun=saving)]
        mechanism = session(*pair[:: 1 if first else -1], n_steps=6)
        if agreement := mechanism.run().agreement:
            deals += 1
            value = agreement[0] * discount ** mechanism.history[-1].step
            assert value >= 4
            assert agent.earned(pair[0].conversation) == pytest.approx((value - 4) / 6)
    assert bool(deals) == (discount == 0.9)


def test_it_decides_again_as_discounting_erodes_its_best_outcome(agent):
    base = negmas.AffineUtilityFunction([1], outcome_space=PRICES, reserved_value=0)
    worth = negmas.preferences.ExpDiscountedUFun(base, discount=0.95, factor="step")
    mechanism = session(InffraNegotiator(agent, ufun=worth), Buyer(limit=-1, bid=0), n_steps=100)
    agent.learning, known = False, []
    for _ in range(4):
        mechanism.step()
        known += [float(each["U"]) for each in agent.query("deal(0,U,_)")]
    assert known == pytest.approx([1, 1, 1, 0.95**3])
