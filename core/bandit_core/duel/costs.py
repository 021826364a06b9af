"""What each possible pull gives up in expected winnings, against the best play from there on."""

from functools import lru_cache
from math import erfc, exp, sqrt, tau

import numpy as np

from bandit_core.duel.priors import Arrangements, Beliefs, Choices, UniformChances
from bandit_core.numerics.types import Floats

_TRIALS = (1, 2, 4, 8, 16, 48, 144)  # how many pulls a machine may be tried for
_OFFERS = 40
_BLOCK = 350  # rounds x machines at a time: larger arrays are slow to allocate
_REACH = 2.5  # standard deviations that the offers span, either side of the means
_Z_STEP, _Z_MOST = 1 / 512, 6
# E max(Z - z, 0) for a standard normal Z
_EXCESS = np.array(
    [
        exp(-z * z / 2) / sqrt(tau) - z * erfc(z / sqrt(2)) / 2
        for z in np.arange(0, _Z_MOST + _Z_STEP, _Z_STEP).tolist()
    ],
    np.float32,
)


class TwoMachines:
    """Backward induction over every count of wins and losses on two win-or-lose machines."""

    def __init__(self, prior: UniformChances | Arrangements):
        self._loss, win = map(float, prior.payouts)
        self._gain, self._rounds = win - self._loss, prior.rounds
        chances, joint = prior.pairs()
        wins = np.arange(prior.rounds + 1)[:, None]
        won, lost = chances**wins, (1 - chances) ** wins
        sequences = [won[: n + 1] * lost[n::-1] for n in range(prior.rounds + 1)]
        # The block of n and m pulls has a row for each number of wins in the n, and a column for
        # each in the m. Values are multiplied by `chance`, that of one sequence with those counts.
        # The prior treats the machines alike, so the block of m and n is its transpose.
        self._edge: dict[tuple[int, int], Floats] = {}  # of the first machine over the second
        last = range(prior.rounds + 1)
        chance = [sequences[n] @ joint @ sequences[prior.rounds - n].T for n in last]
        value = [np.zeros_like(block) for block in chance]
        for done in reversed(range(prior.rounds)):
            chances_now, values_now = [], []
            for n in range(done // 2 + 1):
                first = chance[n + 1][1:] + value[n + 1][1:] + value[n + 1][:-1]
                second = chance[n][:, 1:] + value[n][:, 1:] + value[n][:, :-1]
                chances_now.append(chance[n + 1][1:] + chance[n + 1][:-1])
                values_now.append(np.maximum(first, second))
                self._edge[n, done - n] = (first - second) / chances_now[-1]
            chance, value = (
                half + [block.T for block in reversed(half[: (done + 1) // 2])]
                for half in (chances_now, values_now)
            )
        self.par = float(self._loss * prior.rounds + self._gain * value[0][0, 0])

    def costs(self, choices: Choices, rewards: Floats) -> Floats:
        """A row for each round up to the one after these pulls, if there is one."""
        pulls, wins, edges = [0, 0], [0, 0], [0.0]
        won = (rewards > self._loss + self._gain / 2).tolist()
        for machine, win in list(zip(choices.tolist(), won, strict=True))[: self._rounds - 1]:
            pulls[machine] += 1
            wins[machine] += win
            (n, m), (i, j) = pulls, wins
            edges.append(self._edge[n, m][i, j] if n <= m else -self._edge[m, n][j, i])
        return np.outer(edges, [-self._gain, self._gain]).clip(min=0)


two_machines = lru_cache(maxsize=2)(TwoMachines)


def approximate_costs(beliefs: Beliefs) -> Floats:
    """Whittle's integral: a pull's shortfall from a sure offer, averaged over what the rest offer.

    A machine's worth is random: the chance that it lies below an offer is the share of the rounds
    in which one would be taking that offer instead. The rest offer the highest of their worths.
    """
    rounds, machines = beliefs.mean.shape
    rows = max(_BLOCK // machines, 1)
    blocks = (beliefs.rows(slice(start, start + rows)) for start in range(0, rounds, rows))
    return np.concatenate([_block_costs(block) for block in blocks])


def _block_costs(beliefs: Beliefs) -> Floats:
    _, gains, below = _against_offers(beliefs)
    rest = np.ones_like(below)  # the chance that every other machine's worth is below the offer
    for order in (range(len(below)), reversed(range(len(below)))):
        passed = np.ones_like(below[0])
        for machine in order:
            rest[machine] *= passed
            passed *= below[machine]
    offered = np.diff(rest, axis=1, prepend=0, append=1)
    costs: Floats = -np.einsum("mor,mor->rm", np.minimum(gains, 0), offered)
    costs -= costs.min(axis=1, keepdims=True)
    return costs


def approximate_par(beliefs: Beliefs) -> float:
    """The winnings to expect from the first row's position, by the same integral."""
    offers, _, below = _against_offers(beliefs.rows(slice(1)))
    highest = np.diff(below[..., 0].prod(axis=0), prepend=0, append=1)
    return float(beliefs.horizon[0, 0] * (offers[:, 0] @ highest))


def _against_offers(beliefs: Beliefs) -> tuple[Floats, Floats, Floats]:
    """The offers, and by machine, offer and round: what a pull gains, and P(worth < offer).

    The gain is that of trying the machine for the best number of pulls, and then keeping it or
    taking the offer for good. What the trial would show is taken to be normal.
    """
    mean, variance, noise, horizon = (part.T.copy()[:, None] for part in beliefs)
    variance = np.maximum(variance, 1e-12 * noise)
    reach = _REACH * np.sqrt(variance)
    low, high = (mean - reach).min(axis=0), (mean + reach).max(axis=0)
    step = (high - low) / (_OFFERS - 1)
    offers = low + step * np.arange(_OFFERS)[:, None]
    # In steps between offers, single precision is enough, and faster.
    lead = ((mean - offers) / step).astype(np.float32)
    distance, behind = np.abs(lead), np.minimum(lead, 0)
    best = behind.copy()
    for trial in (trial for trial in _TRIALS if trial < horizon.max()):
        pulls = np.minimum(trial, horizon)
        spread = variance / np.sqrt(variance + noise / pulls) / step  # of the mean after the trial
        place = distance * (1 / (spread * _Z_STEP)).astype(np.float32)
        gain = _EXCESS.take(np.rint(place, out=place).astype(np.intp), mode="clip")
        gain *= ((horizon - pulls) * spread).astype(np.float32)
        gain += pulls.astype(np.float32) * behind
        np.maximum(best, gain, out=best)
    gains = best + horizon * (lead - behind)
    below = 1 + np.diff(np.maximum(gains, 0), axis=1) / horizon
    return offers, gains * step, below.clip(0, 1)
