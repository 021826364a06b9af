"""How often the gain's interval holds the true gain: `python tests/benchmarks/gain_coverage.py`."""

import sys

import numpy as np

from bandit_core.config.setup import Setup
from bandit_core.environment.machines import DataMachines
from bandit_core.lab import run_experiment
from bandit_core.tables.gain import gains
from bandit_core.tables.observed import Observed

PLAYERS = [{"policy": name} for name in ("thompson", "epsilon-greedy", "ucb1", "uniform")]
AMOUNTS = np.array([0.0, 5, 20, 150])


def rates(*chances):
    return np.array([0.0, 1]), [[1 - p, p] for p in chances]


def amounts(*chances):
    return AMOUNTS, [[1 - p, 0.6 * p, 0.35 * p, 0.05 * p] for p in chances]


# The machines, the observations of each, and whether the table is replayed.
TRUTHS = {
    "4%, 4%, 4%": (rates(0.04, 0.04, 0.04), 1000, False),
    "4%, 4%": (rates(0.04, 0.04), 1000, False),
    "ten of 4%": (rates(*[0.04] * 10), 300, False),
    "4%, 4%, 5%": (rates(0.04, 0.04, 0.05), 1000, False),
    "4%, 7%": (rates(0.04, 0.07), 1000, False),
    "4%, 4%, 8%": (rates(0.04, 0.04, 0.08), 1000, False),
    "60%, 80%": (rates(0.6, 0.8), 50, False),
    "amounts, equal": (amounts(0.1, 0.1, 0.1), 500, False),
    "amounts, one double": (amounts(0.1, 0.1, 0.2), 1000, False),
    "replayed 4%, 4%, 4%": (rates(0.04, 0.04, 0.04), 1000, True),
    "replayed 4%, 4%, 10%": (rates(0.04, 0.04, 0.1), 1000, True),
}


def gains_on(values, counts, rows, rounds, runs, seed):
    names = tuple(map(str, range(len(counts))))
    seen = [np.asarray(row, float) for row in counts]
    kept = tuple(values[n > 0] for n in seen), tuple(n[n > 0] for n in seen)
    machines = DataMachines.build(file="table.csv", observed=Observed(names, *kept, rows))
    setup = Setup.build(machines=machines, rounds=rounds, runs=runs, seed=seed, players=PLAYERS)
    return gains(run_experiment(setup))


def measure(truth, size, replay, tables):
    """Per player: the true gain, and the shares of tables that cover it and that claim a gain."""
    (values, chances), random = truth, np.random.default_rng(1)
    rounds = size if replay else size * len(chances)
    true = np.array([g.mean for g in gains_on(values, chances, None, rounds, 4000, 0)])
    true *= any(row != chances[0] for row in chances)
    ends = []
    for seed in range(tables):
        rows = np.column_stack([random.choice(values, size, p=row) for row in chances])
        counts = (rows.T[:, :, None] == values).sum(axis=1)
        found = gains_on(values, counts, rows if replay else None, rounds, 100, seed)
        ends.append([(g.low, g.high) for g in found])
    low, high = np.array(ends).T
    return true, ((true >= low.T) & (true <= high.T)).mean(axis=0), (low > 0).mean(axis=1)


if __name__ == "__main__":
    print("truth: true gain, covered, claimed; for Thompson | epsilon-greedy | UCB1")
    for name, case in TRUTHS.items():
        found = zip(*measure(*case, int(sys.argv[1]) if sys.argv[1:] else 200), strict=True)
        print(f"{name}:", " | ".join(f"{g:.1f} {c:.1%} {w:.1%}" for g, c, w in found), flush=True)
