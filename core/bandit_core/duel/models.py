"""The five accounts of a person's choices, and the parameters that make each most likely.

The engine follows the person's pulls once and gives its scores. Every model's probabilities are a
simple function of those and its parameters, so the search needs no further replay.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from bandit_core.duel.debrief import duellist
from bandit_core.game.agent import PolicyAgent
from bandit_core.game.game import Game
from bandit_core.game.player import Player
from bandit_core.game.rounds import rounds
from bandit_core.limits import MAX_REWARD
from bandit_core.numerics.ties import ties_with
from bandit_core.numerics.types import Floats
from bandit_core.policies import Policy, ProblemSpec, make_policy
from bandit_core.policies.parameters import parameter
from bandit_core.policies.ucb import UCB

_CHANCES = np.linspace(0, 1, 21)
_TEMPERATURES, _BONUSES = np.geomspace(0.003, 100, 25), np.geomspace(0.03, 20, 60)
_ZOOMS = 3


class NoisyUCB(UCB):
    """UCB that pulls at random with chance ε. Without noise, one odd pull would rule UCB out."""

    name = "noisy-ucb"
    title = "UCB with noise"

    epsilon: float = parameter(0.1, "ε", "The chance of a random pull.", ge=0, le=1)

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        return super().settings(spec) | {"exploration": self.epsilon}


@dataclass(frozen=True)
class History:
    """One player's pulls. `step_size` is how the models that keep a Q update it."""

    spec: ProblemSpec
    choices: NDArray[np.int16]
    rewards: Floats
    drifted: bool = False
    step_size: float | None = None

    @classmethod
    def of(cls, game: Game, player: Player | None = None) -> "History":
        """The person's pulls, or a player's."""
        ledger = (player or duellist(game)).ledger
        return cls(game.spec, ledger.choices, ledger.rewards, bool(game.drift_rounds))

    def agents(self, policy: Policy) -> Iterator[tuple[int, PolicyAgent]]:
        """Each round, with the policy's agent as it was before it."""
        agent, pulls = (
            PolicyAgent(policy, self.spec),
            (self.choices.tolist(), self.rewards.tolist()),
        )
        yield 1, agent
        steps = rounds(None, agent, zip(*pulls, strict=True))
        yield from ((step.t + 1, agent) for step in islice(steps, len(self.choices) - 1))

    def chances(self, policy: Policy) -> Floats:
        """The engine's probability of each pull that was made."""
        return self.chosen(np.array([agent.probabilities(t) for t, agent in self.agents(policy)]))

    def scaled(self, grid: Floats) -> Floats:
        """Given in standard deviations of the rewards, so that the unit of money is no matter."""
        scale = float(self.rewards.std() or np.abs(self.rewards).max() or 1)
        return np.minimum(scale * grid, MAX_REWARD)

    def chosen(self, table: Floats) -> Floats:
        return table[np.arange(len(table)), self.choices]

    @cached_property
    def q_and_bonus(self) -> tuple[Floats, Floats]:
        """Rounds x machines. The bonus is UCB's at c = 1."""
        ucb = UCB(c=1.0, step_size=self.step_size)
        rows = [(agent.q, agent.scores(t)) for t, agent in self.agents(ucb)]
        q, scores = np.array(rows).swapaxes(0, 1)
        return q, scores - q


# Each returns the best policy that it found, and its log-likelihood.
Found = tuple[Policy, float]


def fit_random(history: History) -> Found:
    return make_policy("uniform"), -len(history.choices) * float(np.log(history.spec.size))


def fit_epsilon_greedy(history: History) -> Found:
    epsilon, likelihood = _fit_noise(history, history.q_and_bonus[0], _ZOOMS)
    params = {"epsilon": epsilon, "step_size": history.step_size}
    return make_policy("epsilon-greedy", params), likelihood


def fit_softmax(history: History) -> Found:
    q = history.q_and_bonus[0]
    gaps = q - q.max(axis=1, keepdims=True)
    lost = history.chosen(gaps).sum()

    def likelihood(tau: float) -> float:
        return float(lost / tau - np.log(np.exp(gaps / tau).sum(axis=1)).sum())

    tau, best = _peak(likelihood, history.scaled(_TEMPERATURES), _ZOOMS)
    return make_policy("softmax", {"tau": tau, "step_size": history.step_size}), best


def fit_noisy_ucb(history: History) -> Found:
    q, bonus = history.q_and_bonus

    def likelihood(c: float) -> float:
        return _fit_noise(history, q + c * bonus, 0)[1]

    # The likelihood is a staircase in c, hence the fine grid.
    c, _ = _peak(likelihood, history.scaled(_BONUSES), 2)
    epsilon, best = _fit_noise(history, q + c * bonus, _ZOOMS)
    return NoisyUCB(c=c, epsilon=epsilon, step_size=history.step_size), best


def fit_win_stay(history: History) -> Found:
    """A round's probability is linear in one of the two parameters, and ignores the other."""
    name, keys = "win-stay-lose-shift", ("stay", "shift")
    base = history.chances(make_policy(name, dict.fromkeys(keys, 0.0)))
    chances, params = base, {}
    for key in keys:
        slope = history.chances(make_policy(name, dict.fromkeys(keys, 0.0) | {key: 1.0})) - base
        moved = slope != 0
        params[key], _ = _fit_line(base[moved], slope[moved], _ZOOMS)
        chances = chances + params[key] * slope
    return make_policy(name, params), float(log_likelihood(chances))


def log_likelihood(chances: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        total: Floats = np.log(chances.clip(0, 1)).sum(axis=-1)
    return total


def _fit_noise(history: History, scores: Floats, zooms: int) -> tuple[float, float]:
    """The best ε for a player who otherwise pulls the highest score."""
    top = ties_with(scores, scores.max(axis=1, keepdims=True))
    favoured = history.chosen(top) / top.sum(axis=1)
    return _fit_line(favoured, 1 / history.spec.size - favoured, zooms)


def _fit_line(base: Floats, slope: Floats, zooms: int) -> tuple[float, float]:
    """The x from 0 to 1 that makes the probabilities base + x slope most likely."""
    grid = _CHANCES
    for _ in range(zooms + 1):
        heights = log_likelihood(base + grid[:, None] * slope)
        x, grid = float(grid[heights.argmax()]), _around(grid, int(heights.argmax()))
    return x, float(heights.max())


def _peak(function: Callable[[float], float], grid: Floats, zooms: int) -> tuple[float, float]:
    best = -np.inf, float(grid[0])
    for _ in range(zooms + 1):
        heights = np.array([function(x) for x in grid.tolist()])
        place = int(heights.argmax())
        best = max(best, (float(heights[place]), float(grid[place])))
        grid = _around(grid, place)
    return best[1], best[0]


def _around(grid: Floats, place: int) -> Floats:
    """A finer grid between a point's neighbours."""
    return np.linspace(grid[max(place - 1, 0)], grid[min(place + 1, len(grid) - 1)], 11)
