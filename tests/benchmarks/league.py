"""A league of negotiators in negmas: our agent, ports of ANAC's winners, and negmas's own.

Every entrant meets the whole field on the same domains, in both seats. See docs/league.md.
"""

import argparse
import math
import random
import tempfile
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from unittest.mock import patch

import negmas
import negmas_negolog
import numpy as np
from matplotlib.figure import Figure
from measuring import timed
from negmas.inout import Scenario
from negmas.preferences import ExpDiscountedUFun, LinearAdditiveUtilityFunction

from inffra.adapters.negmas import InffraNegotiator, negotiating_agent
from inffra.simulation.statistics import interval

FIELD = {
    "Atlas3": negmas_negolog.Atlas3Agent,
    "HardHeaded": negmas_negolog.HardHeaded,
    "CUHK": negmas_negolog.CUHKAgent,
    "PonPoko": negmas_negolog.PonPokoAgent,
    "AgentGG": negmas_negolog.AgentGG,
    "Boulware": negmas.BoulwareTBNegotiator,
    "MiCRO": negmas.MiCRONegotiator,
    "Conceder": negmas.ConcederTBNegotiator,
}
OURS = {  # Whether it is trained, knows the opponent's name, and learns during the league.
    "inffra": (True, True, True),
    "inffra, learning off": (True, True, False),
    "inffra, no name": (True, False, True),
    "inffra, untrained": (False, False, True),
}
TABLES = [f"{domains}-{steps}" for domains in ("generated", "anac") for steps in (30, 200)]
ANAC = Path(__file__).parents[3] / "shared" / "data" / "anac"


@dataclass(frozen=True)
class Domain:
    """For each party, what each value of each issue adds to a utility of at most 1."""

    name: str
    parties: list[list[np.ndarray]]
    discount: float = 1.0

    @property
    def size(self):
        return math.prod(map(len, self.parties[0]))

    def ufuns(self):
        """New ones, so that no negotiator gains by what another has cached in them."""
        values = [[f"v{value}" for value in range(len(issue))] for issue in self.parties[0]]
        space = negmas.make_os([negmas.make_issue(v, f"i{n}") for n, v in enumerate(values)])
        return [
            LinearAdditiveUtilityFunction(
                [
                    dict(zip(names, (issue / (issue.max() or 1)).tolist(), strict=True))
                    for names, issue in zip(values, issues, strict=True)
                ],
                [float(issue.max()) for issue in issues],
                outcome_space=space,
                reserved_value=0.0,
            )
            for issues in self.parties
        ]


def generated(name):
    """Three or four issues of three to six values, with independent random preferences."""
    draws = np.random.default_rng(list(name.encode()))
    sizes = draws.integers(3, 7, draws.integers(3, 5))
    parties = []
    for _ in range(2):
        values = [draws.random(size) for size in sizes]
        values = [each - each.min() for each in values]
        parties.append(_weighted(values, draws.dirichlet(np.full(len(sizes), 2))))
    return Domain(name, parties)


def anac(folder):
    """A domain in Genius's format, scaled as Genius does. All of them have no reserved value."""
    scenario = Scenario.from_genius_folder(folder)
    issues, parties = scenario.outcome_space.issues, []
    for ufun in sorted(scenario.ufuns, key=lambda ufun: ufun.name):
        plain = ufun.ufun if isinstance(ufun, ExpDiscountedUFun) else ufun
        pairs = zip(plain.values, issues, strict=True)
        values = [np.array([worth(value) for value in issue.all]) for worth, issue in pairs]
        parties.append(_weighted(values, np.array(plain.weights)))
    return Domain(folder.name, parties, getattr(scenario.ufuns[0], "discount", 1.0))


def _weighted(values, weights):
    pairs = zip(values, weights / weights.sum(), strict=True)
    return [weight * each / each.max() for each, weight in pairs]


class _Seeded(random.Random):
    """The ports make generators of their own, which would otherwise ignore the seed."""

    def __init__(self, seed=None):
        super().__init__(random.getrandbits(64) if seed is None else seed)


def negotiate(entrant, opponent, domain, seat, steps):
    """The entrant's discounted utility. `entrant` makes a negotiator from a ufun and a name."""
    random.seed(f"{domain.name} {opponent} {seat}")
    np.random.seed(random.getrandbits(32))
    ufuns = domain.ufuns()
    mechanism = negmas.SAOMechanism(outcome_space=ufuns[0].outcome_space, n_steps=steps)
    pair = [entrant(ufuns[seat], domain, opponent), FIELD[opponent](ufun=ufuns[1 - seat])]
    with patch("random.Random", _Seeded):
        for negotiator in pair[:: -1 if seat else 1]:
            mechanism.add(negotiator)
        state = mechanism.run()
    if state.has_error:
        raise RuntimeError(f"against {opponent} in {domain.name}: {state.error_details}")
    return ufuns[seat](state.agreement) * domain.discount ** ((state.step - 1) / steps)


def rival(name, ufun, domain, opponent):
    """The field has no model of discounting, so it gets the plain ufun that it was written for."""
    return FIELD[name](ufun=ufun)


def ours(agent, named, ufun, domain, opponent):
    if domain.discount < 1:
        ufun = ExpDiscountedUFun(ufun, domain.discount, "relative_time", reserved_value=0.0)
    return InffraNegotiator(agent, opponent.lower() if named else "opponent", ufun=ufun)


def train(memory, named, steps, options):
    """Each negotiation has a generated domain of its own, which no table uses."""
    with negotiating_agent(seed=options.seed) as agent:
        for number in range(options.training):
            turn, place = divmod(number, len(FIELD))
            domain = generated(f"training {options.seed} {number}")
            negotiate(partial(ours, agent, named), list(FIELD)[place], domain, turn % 2, steps)
        agent.save(memory)


def play(name, domains, steps, options, folder):
    """The CPU seconds and the utility of each negotiation, by domain, opponent and seat."""
    trained, named, learning = OURS.get(name, (False, False, False))
    memory = folder / f"{named}.pl" if trained else None
    if memory and not memory.exists():
        train(memory, named, steps, options)
    agent = negotiating_agent(seed=options.seed, memory=memory, learning=learning)
    results = []
    for number, (domain, opponent, seat) in enumerate(product(domains, FIELD, (0, 1))):
        if name in OURS and not trained:
            agent = negotiating_agent(seed=number)
        entrant = partial(ours, agent, named) if name in OURS else partial(rival, name)
        results.append(timed(negotiate, entrant, opponent, domain, seat, steps))
    return np.array(results).T.reshape(2, len(domains), len(FIELD), 2)


def leads(results):
    """Each entrant's lead over Boulware and its 95% interval, paired by domain, the best first."""
    baseline = results["Boulware"][1]
    gaps = {name: (each[1] - baseline).mean(axis=(1, 2)) for name, each in results.items()}
    ranked = sorted(gaps, key=lambda name: -gaps[name].mean())
    return {name: np.ravel(interval(gaps[name][:, None])) for name in ranked}


def report(title, results):
    print(f"\n### {title}\n\n| | Utility | Above Boulware | Deals | ms | Times Boulware's |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, (lead, _, high) in leads(results).items():
        seconds, utilities = results[name]
        print(
            f"| {name} | {utilities.mean():.3f} | {lead:+.3f} ± {high - lead:.3f} "
            f"| {np.mean(utilities > 0):.0%} | {1000 * seconds.mean():.0f} "
            f"| {seconds.sum() / results['Boulware'][0].sum():.2f} |"
        )
    print(f"\n| Against | {' | '.join(FIELD)} |\n|---|{'--:|' * len(FIELD)}")
    for name, (_, utilities) in results.items():
        print(f"| {name} | {' | '.join(f'{u:.2f}' for u in utilities.mean(axis=(0, 2)))} |")


def draw(tables, path):
    figure = Figure((5.5 * len(tables), 4), layout="constrained")
    panels = figure.subplots(1, len(tables), squeeze=False)[0]
    for axes, (title, results) in zip(panels, tables.items(), strict=True):
        for name, (lead, low, high) in reversed(leads(results).items()):
            colour = "tab:blue" if name in OURS else "dimgrey"
            axes.errorbar(lead, name, xerr=(high - low) / 2, fmt="o", color=colour, capsize=3)
        axes.axvline(0, color="lightgrey", zorder=0)
        axes.set(title=title, xlabel="Utility above Boulware's, with its 95% interval")
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--table", action="append", choices=TABLES, help="all, unless any is given")
    add("--entrant", action="append", choices=[*OURS, *FIELD], help="likewise; Boulware plays too")
    add("--domains", type=int, default=25, help="how many to generate")
    add("--training", type=int, default=400, help="our agent's negotiations before the league")
    add("--anac", type=Path, default=ANAC, help="a folder of YEAR/DOMAIN/*.xml")
    add("--largest", type=int, default=4000, help="leave out ANAC domains with more outcomes")
    add("--seed", type=int, default=0)
    add("--picture", type=Path, help="where to draw the tables")
    options = parser.parse_args()
    names, tables = dict.fromkeys(["Boulware", *(options.entrant or [*OURS, *FIELD])]), {}
    for table in options.table or TABLES:
        kind, steps = table.split("-")
        if kind == "generated":
            domains = [generated(f"league {options.seed} {n}") for n in range(options.domains)]
        else:
            domains = map(anac, sorted(options.anac.glob("*/*/")))
            domains = [each for each in domains if each.size <= options.largest]
        if not domains:
            print(f"\n{table} is skipped: it has no domains")
            continue
        title = f"{len(domains)} {kind.replace('anac', 'ANAC')} domains, {steps} steps"
        with tempfile.TemporaryDirectory() as folder:
            tables[title] = {
                name: play(name, domains, int(steps), options, Path(folder)) for name in names
            }
        report(title, tables[title])
        if options.picture:
            draw(tables, options.picture)


if __name__ == "__main__":
    main()
