"""The link exchange: its arithmetic, its kernel, its Prolog files and a playthrough.

After a deliberate change of behaviour, run this file to write the playthrough anew.
"""

import shutil
from contextlib import closing
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import inffra
from inffra.errors import InffraError
from inffra.simulation.scenario import Scenario
from inffra.simulation.world import Trial

SCENARIO = Scenario.find("link_exchange")
Settings = SCENARIO.world.settings
exchange, negotiator, network, ring = (
    import_module(f"{Settings.__module__.rpartition('.')[0]}.{name}")
    for name in ("exchange", "negotiator", "network", "ring")
)
FILES = [SCENARIO.folder / name for name in negotiator.FILES]
GOLDEN = Path(__file__).with_name("link_exchange_playthrough.txt")
HARD = {"view": "partial", "interleave": True, "projections": 50}


def run(scenario="link_exchange", **options):
    return inffra.run(scenario, **{"jobs": 1, "runs": 1, **options})


def world(arm, **settings):
    setup = SCENARIO.setup(arm, settings)
    trial = Trial(Settings(**setup.world), SCENARIO.folder, arm, setup.agents)
    return closing(exchange.Exchange(trial))


def play(sites, rounds):
    return [meeting for _ in range(rounds) for meeting in sites.play_round()]


def solved(targets, rows, ratings):
    """Every site's utility, straight from its definition."""
    size, acquaintances = targets.shape
    follow, private = np.zeros((2, size, size))
    for site, row in enumerate(rows):
        links = np.count_nonzero(row)
        follow[site, targets[site]] = np.array(row) / 8 / (links + (acquaintances + 1) / 2)
        private[site, targets[site]] = ratings[site]
    visits = np.linalg.solve(np.eye(size) - follow.T, np.ones(size))
    return visits - 0.15 * visits * follow.sum(axis=1) + 0.2 * private / 3 @ visits


def scramble(sites, changes, seed=0):
    random = np.random.default_rng(seed)
    size, acquaintances = sites.network.targets.shape
    for site, number in random.integers([size, 8 * acquaintances], size=(changes, 2)).tolist():
        sites.network.apply(site, number)


def playthrough():
    lines = []
    for arm in SCENARIO.arms:
        lines.append(f"# {arm}")
        with world(arm, sites=6, cheaters=1) as sites:
            lines += [" ".join(meeting.steps) for meeting in play(sites, 2)]
            lines += [str(sites.network.utilities(sites.ratings).round(4)), ""]
    return "\n".join(lines)


def test_the_playthrough_is_unchanged():
    assert playthrough() == GOLDEN.read_text(encoding="utf-8")


def test_the_benchmark_lines():
    profile = np.array(ring.PROFILE)
    assert network.benchmarks(profile) == pytest.approx((1.402632, 1.433019), abs=5e-7)

    targets, ratings = ring.Ring(10).targets, np.tile(profile, (10, 1))
    levels = 0 * ratings, ratings + 4, np.where(ratings < 0, 0, ratings + 4)
    averages = [solved(targets, rows, ratings).mean() for rows in levels]
    assert averages == pytest.approx([1, 1.402632, 1.433019], abs=5e-7)


@pytest.mark.parametrize("size", [2, 5, 10, 11, 60])
def test_rank_one_updates_do_not_drift_from_a_direct_solve(size):
    with world("bdi", sites=size) as sites:
        scramble(sites, 3000)
        links = sites.network
        expected = solved(links.targets, links.rows, sites.ratings)
        assert links.utilities(sites.ratings) == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("size", [3, 10, 11, 60])
@pytest.mark.parametrize("varying", [(), (0,), (2,), (0, 1, 2)])
def test_a_plan_is_worth_what_it_does_to_the_whole_network(size, varying):
    with world("bdi", sites=size) as sites:
        scramble(sites, 10 * size)
        links, kernel = sites.network, sites.kernels[1]
        numbers = 8 * links.targets.shape[1]
        actors = kernel.contacts[-1], 1, kernel.contacts[-1]
        drawn = np.random.default_rng(size).integers(numbers, size=(6, 3))
        plans = np.where(np.isin(range(3), varying), drawn, drawn[0])
        steps = [plans[:, step] if step in varying else plans.item(0, step) for step in range(3)]
        gains = kernel.values([*zip(actors, steps, strict=True)])
        table = np.transpose([np.broadcast_to(each, 6) for each in gains])
        for plan, values in zip(plans, table, strict=True):
            rows = links.rows.copy()
            utilities = [solved(links.targets, rows, sites.ratings)[1]]
            for actor, number in zip(actors, plan, strict=True):
                rows[actor] = network.changed(rows[actor], number)
                utilities.append(solved(links.targets, rows, sites.ratings)[1])
            assert values == pytest.approx(np.diff(utilities), abs=1e-9)


@pytest.mark.parametrize("size", [10, 60])
def test_a_partial_view_holds_the_links_of_the_last_contact(size):
    with world("bdi", sites=size, view="partial") as sites:
        links, kernel = sites.network, sites.kernels[0]
        scramble(sites, 10 * size)
        kernel.see(2)
        believed = [row if site == 2 else (0,) * 9 for site, row in enumerate(links.rows)]
        scramble(sites, 10 * size, seed=1)

        before = solved(links.targets, believed, sites.ratings)[0]
        believed[1] = network.changed(believed[1], 71)
        gain = solved(links.targets, believed, sites.ratings)[0] - before
        assert kernel.gain(ring.Change(1, 71)) == pytest.approx(gain, abs=1e-9)


def test_a_site_chooses_among_no_more_changes_than_it_can_project():
    with world("bdi", projections=20) as sites:
        play(sites, 5)
        gains = [sites.kernels[0].values([(site, np.arange(72))]) for site in range(10)]
        assert 10 <= np.count_nonzero(gains) <= 20


def test_a_refused_request_rests_for_ten_rounds():
    with world("bdi") as sites:
        asked = {}
        gaps = set()
        for number in range(60):
            for meeting in sites.play_round():
                request = meeting.steps[0]
                if request in asked:
                    gaps.add(number - asked.pop(request))
                if not meeting.changes:
                    asked[request] = number
    assert min(gaps) == 11


def test_with_interleave_the_network_changes_during_encounters(monkeypatch):
    converse = exchange.converse

    def outside_changes(interleave):
        counted = []

        def counting(*arguments):
            before = sites.network.version
            encounter = converse(*arguments)
            own = sum(step.performative == "do" for step in encounter.steps)
            counted.append(sites.network.version - before - own)
            return encounter

        monkeypatch.setattr(exchange, "converse", counting)
        with world("random", interleave=interleave) as sites:
            play(sites, 2)
        return sum(counted)

    assert outside_changes(False) == 0
    assert outside_changes(True) > 0


@pytest.mark.parametrize("settings", [{}, HARD, {"sites": 13}])
def test_each_action_is_possible_and_both_parties_know_its_result(settings):
    with world("random", **settings) as sites:
        for _ in range(4):
            last = sites.play_round()[-1].steps[0]
        names = sites._ring.names
        parties = [names.index(name) for name in (last.sender, last.receiver)]
        for knower in parties:
            for site in parties:
                found = sites.negotiators[knower].agent.query(f"link(s{site},To,Rating)")
                row = zip(sites.network.targets[site], sites.network.rows[site], strict=True)
                assert {(each["To"], int(each["Rating"])) for each in found} == {
                    (names[target], level - 4) for target, level in row if level
                }


def test_an_encounter_earns_what_it_does_to_a_sites_utility(monkeypatch):
    converse, checked = exchange.converse, []

    def checking(*arguments):
        before = sites.network.utilities(sites.ratings)
        encounter = converse(*arguments)
        gains = sites.network.utilities(sites.ratings) - before
        for name, reward in encounter.rewards.items():
            sent = sum(
                step.sender == name and step.performative != "do" for step in encounter.steps
            )
            assert reward == pytest.approx(gains[int(name[1:])] - 0.001 * sent, abs=1e-9)
        checked.extend(step.performative for step in encounter.steps)
        return encounter

    monkeypatch.setattr(exchange, "converse", checking)
    with world("greedy", cheaters=3) as sites:
        play(sites, 3)
    assert {"prop_also", "do", "stop"} <= set(checked)


def test_a_site_knows_its_own_ratings_alone():
    with world("inffra") as sites:
        play(sites, 2)
        for site, each in enumerate(sites.negotiators):
            known = each.agent.query("opinion(Target,Rating)")
            own = zip(sites.network.targets[site], sites.ratings[site], strict=True)
            assert [(k["Target"], int(k["Rating"])) for k in known] == [
                (f"s{target}", rating) for target, rating in own
            ]


def test_what_a_site_wants_does_not_depend_on_the_ratings_of_others(monkeypatch):
    def first_request(others):
        tile = np.tile
        with monkeypatch.context() as patch:
            scale = np.array([1, *[others] * 9])[:, None]
            patch.setattr(np, "tile", lambda *arguments: tile(*arguments) * scale)
            opened = world("inffra")
        with opened as sites:
            scramble(sites, 100)
            values = [kernel.values([(1, np.arange(72))])[0] for kernel in sites.kernels[:2]]
            return sites.kernels[0].social_goal(1), *(each.tolist() for each in values)

    plain, reversed_ = first_request(1), first_request(-1)
    assert plain[:2] == reversed_[:2]
    assert plain[2] != reversed_[2]


@pytest.mark.parametrize(
    ("prefix", "state"),
    [
        ("[]", "state(initiator,0,[])"),
        (
            "[request(s1,s2,delete(s2,s3)), prop_also(s2,s1,modify(s1,s2,-2))]",
            "state(responder,2,[down(initiator,responder,+),down(responder,third,+)])",
        ),
        (
            "[request(s2,s1,add(s1,s4,0)), prop_also(s1,s2,modify(s2,s1,3)),"
            " accept(s2,s1,modify(s2,s1,3)), do(s1,add(s1,s4,0))]",
            "state(initiator,4,[up(initiator,responder,-)])",
        ),
        ("[request(s1,s2,add(s2,s4,0))]", "state(responder,1,[up(responder,third,?)])"),
    ],
)
def test_the_abstraction(prefix, state):
    with inffra.Agent("s2", *FILES) as agent:
        agent.tell("opinion(s1,-1)", "opinion(s3,2)", "link(s1,s2,0)", "link(s2,s1,1)")
        assert agent.query(f"abstraction(s2,{prefix},State)") == [{"State": state}]


def test_the_files_are_sound():
    assert inffra.check(*FILES) == []


@pytest.mark.parametrize("settings", [{}, HARD])
def test_transcripts_conform_to_the_frames(tmp_path, settings):
    result = run(rounds=3, cheaters=3, **settings)
    result.save(tmp_path)
    logs = list(tmp_path.glob("transcripts/**/*.csv"))
    reports = [inffra.check_log(*FILES, log=log) for log in logs]
    assert [report.violations for report in reports] == [()] * 5
    assert sum(report.conversations for report in reports) == sum(
        result.metric(arm, "encounters").mean for arm in result.arms
    )
    assert {"utilities.png", "cheaters.png"} <= {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize("cheating", ["always", "once_paid"])
def test_only_cheaters_break_deals(cheating):
    with world("greedy", cheaters=3, cheating=cheating) as sites:
        broken = [each for each in play(sites, 6) if each.steps[-1].performative == "stop"]
        cheaters = {f"s{site}" for site in np.flatnonzero(sites.cheats)}
    assert {meeting.steps[-1].sender for meeting in broken} == cheaters
    assert all(meeting.swindle == bool(meeting.changes) for meeting in broken)
    assert all(meeting.swindle for meeting in broken) == (cheating == "once_paid")


def test_bdi_sites_settle_below_both_lines_and_frames_take_sites_above_them():
    bdi = run(arms=["bdi"], runs=3, rounds=60)
    assert bdi.metric("bdi", "best_utility").mean < 1.402632
    assert np.ptp(bdi.curve("bdi", "average_utility").mean[30:]) == 0
    assert run(arms=["inffra"], rounds=24).metric("inffra", "average_utility").mean > 1.433019


def test_a_filter_changes_what_sites_do():
    plain, filtered = (run(arms=["inffra"], rounds=4, filter=name) for name in ("none", "faf"))
    assert plain.metrics("inffra") != filtered.metrics("inffra")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cheaters": 11}, "only 10 sites"),
        ({"sites": 1}, "sites = 1"),
        ({"view": "some"}, "'full' or 'partial'"),
        ({"projections": 0}, "projections = 0"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InffraError, match=message):
        run(**settings)


@pytest.mark.parametrize("action", ["praise(Site)", "add(Site,s0,9)", "add(Site,Site,1)"])
def test_an_action_that_the_world_lacks_is_named(tmp_path, action):
    folder = shutil.copytree(SCENARIO.folder, tmp_path / "mine")
    with (folder / "actions.pl").open("a") as file:
        file.write(f"action(Site, {action}, [], []).\n")
    with pytest.raises(InffraError, match=r"do\(s\d,.*\) is not possible in this world"):
        run(folder, arms=["greedy"], rounds=1)


if __name__ == "__main__":
    GOLDEN.write_text(playthrough(), encoding="utf-8")
