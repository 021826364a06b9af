"""Accounts of a person's choices, and the parameters that make each most likely.

The engine follows the person's pulls and gives Q and UCB's bonus in each round. Every model's
probabilities are a simple function of those and its parameters, so a search needs no more replays.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_core.duel.debrief import duellist
from bandit_core.game.agent import PolicyAgent
from bandit_core.game.game import Game
from bandit_core.game.player import Player
from bandit_core.game.rounds import rounds
from bandit_core.numerics.ties import ties_with
from bandit_core.numerics.types import Floats
from bandit_core.policies import Policy, ProblemSpec, make_policy
from bandit_core.policies.ucb import UCB

STAY_BONUS = "stay bonus"
_MOST_TRIES = 5  # of each machine, in an opening that does not take them in turn
_EPSILONS = np.array([0, 0.03, 0.1, 0.25, 0.5, 1])
_STAY_BONUSES = np.array([0, 0.7, 1.5, 3.5, 8])
# In standard deviations of the rewards. UCB with a smaller c is only greedy with a tie-break.
_TEMPERATURES, _BONUS_WEIGHTS = np.geomspace(0.003, 100, 16), np.geomspace(0.3, 20, 30)
_ZOOMS = 3


@dataclass(frozen=True)
class History:
    """One player's pulls, with two settings for the models that keep a Q.

    `step_size` is how Q is updated. With `untried_first`, an untried machine's Q is not 0 but
    above every reward.
    """

    spec: ProblemSpec
    choices: NDArray[np.int16]
    rewards: Floats
    drifted: bool = False
    step_size: float | None = None
    untried_first: bool = False

    @classmethod
    def of(cls, game: Game, player: Player | None = None) -> "History":
        """The person's pulls, or a player's."""
        ledger = (player or duellist(game)).ledger
        return cls(game.spec, ledger.choices, ledger.rewards, bool(game.drift_rounds))

    @cached_property
    def opening(self) -> int:
        """How many pulls went on trying the machines out. Every model is taken to do the same.

        It is the longest start that repeats no machine, that takes all of them in turn, or that
        tries each a few times, equally often, within half of the game.
        """
        choices, size = self.choices.tolist(), self.spec.size
        pulls = next((t for t, a in enumerate(choices) if a in choices[:t]), len(choices))
        if pulls == size:
            turns = range(size, len(choices))
            pulls = next((t for t in turns if choices[t] != choices[t - size]), len(choices))
        for tries in range(2, min(_MOST_TRIES, len(choices) // (2 * size)) + 1):
            if np.bincount(self.choices[: tries * size]).max() == tries:
                pulls = max(pulls, tries * size)
        return pulls

    @cached_property
    def stayed(self) -> NDArray[np.bool_]:
        """Whether each pull after the opening repeated the one before."""
        return ~np.diff(self.choices[self.opening - 1 :]).astype(bool)

    @cached_property
    def spread(self) -> float:
        """The rewards' standard deviation, so that the unit of money is no matter."""
        return float(self.rewards.std() or np.abs(self.rewards).max() or 1)

    @cached_property
    def q_and_bonus(self) -> tuple[Floats, Floats]:
        """Rounds after the opening x machines. The bonus is UCB's at c = 1."""
        ucb = UCB(c=1.0, step_size=self.step_size)
        rows = [(agent.q, agent.scores(t)) for t, agent in self.agents(ucb)]
        q, scores = np.array(rows).reshape(-1, 2, self.spec.size).swapaxes(0, 1)
        hope = self.rewards.max() + self.spread
        return np.where(np.isinf(scores) & self.untried_first, hope, q), scores - q

    def agents(self, policy: Policy) -> Iterator[tuple[int, PolicyAgent]]:
        """Each round after the opening, with the policy's agent as it was before it."""
        agent = PolicyAgent(policy, self.spec)
        steps = rounds(None, agent, zip(self.choices.tolist(), self.rewards.tolist(), strict=True))
        for step in islice(steps, self.opening - 1, len(self.choices) - 1):
            yield step.t + 1, agent

    def pulled_and_last(self, table: Floats) -> Floats:
        """From rounds x machines: the entries of the machine pulled, and of the one before it."""
        machines = self.choices[self.opening :], self.choices[self.opening - 1 : -1]
        return table[np.arange(len(table)), np.array(machines)]


class Found(NamedTuple):
    parameters: dict[str, float]  # by symbol
    log_likelihood: float


def fit_random(history: History, stay_bonus: bool) -> Found:
    """Only here may the bonus be negative. With a Q, that would mimic win-stay, lose-shift."""
    chances = np.full((2, len(history.stayed)), 1 / history.spec.size)
    return _search(history, stay_bonus, lambda: chances, {}, np.arange(-8.0, 9, 2))


def fit_greedy(history: History, stay_bonus: bool) -> Found:
    favoured = _favoured(history, history.q_and_bonus[0])
    return _search(history, stay_bonus, lambda: favoured, {})


def fit_epsilon_greedy(history: History, stay_bonus: bool) -> Found:
    favoured = _favoured(history, history.q_and_bonus[0])
    return _search(history, stay_bonus, lambda e: _noisy(history, favoured, e), {"ε": _EPSILONS})


def fit_softmax(history: History, stay_bonus: bool) -> Found:
    q = history.q_and_bonus[0]
    gaps = q - q.max(axis=1, keepdims=True)

    def chances(taus: Floats) -> Floats:
        weights = (np.exp(gaps / tau) for tau in taus)
        return np.array([history.pulled_and_last(each) / each.sum(axis=1) for each in weights])

    return _search(history, stay_bonus, chances, {"τ": history.spread * _TEMPERATURES})


def fit_noisy_ucb(history: History, stay_bonus: bool) -> Found:
    """UCB that pulls at random with chance ε. Without noise, one odd pull would rule UCB out."""
    q, bonus = history.q_and_bonus

    def chances(weights: Floats, epsilons: Floats) -> Floats:
        favoured = (_favoured(history, q + c * bonus) for c in weights)
        return np.array([_noisy(history, each, epsilons) for each in favoured])

    grids = {"c": history.spread * _BONUS_WEIGHTS, "ε": _EPSILONS}
    return _search(history, stay_bonus, chances, grids)


def fit_win_stay(history: History, _stay_bonus: bool) -> Found:
    """Its two chances are shares of the pulls, and already say how often the player stays."""
    strict = make_policy("win-stay-lose-shift")
    table = np.array([agent.probabilities(t) for t, agent in history.agents(strict)])
    won, stayed = history.pulled_and_last(table.reshape(-1, history.spec.size))[1], history.stayed
    stay, shift = (
        float(each.mean()) if each.size else 1.0 for each in (stayed[won == 1], ~stayed[won == 0])
    )
    staying = np.where(won, stay, 1 - shift)
    chances = np.where(stayed, staying, (1 - staying) / (history.spec.size - 1))
    return Found({"stay": stay, "shift": shift}, float(np.log(chances).sum()))


def _favoured(history: History, scores: Floats) -> Floats:
    """The chances of a player who pulls the highest score."""
    top = ties_with(scores, scores.max(axis=1, keepdims=True))
    chances: Floats = history.pulled_and_last(top) / top.sum(axis=1)
    return chances


def _noisy(history: History, favoured: Floats, epsilons: Floats) -> Floats:
    return favoured + epsilons[:, None, None] * (1 / history.spec.size - favoured)


def _search(
    history: History,
    stay_bonus: bool,
    chances: Callable[..., Floats],
    grids: dict[str, Floats],
    bonuses: Floats = _STAY_BONUSES,
) -> Found:
    """The likeliest point of a grid, which is made finer about its peak a few times.

    `chances` takes each parameter's values. It gives an axis for each, and then those of
    `History.pulled_and_last`. A stay bonus b multiplies the odds of repeating a pull by exp(b).
    """
    axes = [*grids.values(), bonuses if stay_bonus else np.zeros(1)]
    names = [*grids, STAY_BONUS] if stay_bonus else [*grids]
    best = Found({}, -np.inf)
    for _ in range(_ZOOMS + 1):
        pulled, last = np.moveaxis(chances(*axes[:-1]), -2, 0)[..., None, :]
        with np.errstate(divide="ignore"):
            heights = np.log(pulled).sum(axis=-1) + axes[-1] * history.stayed.sum()
        if stay_bonus:
            heights -= np.log1p(last * np.expm1(axes[-1])[:, None]).sum(axis=-1)
        peak = [int(place) for place in np.unravel_index(heights.argmax(), heights.shape)]
        if heights.max() > best.log_likelihood:
            values = (float(axis[place]) for axis, place in zip(axes, peak, strict=True))
            best = Found(dict(zip(names, values, strict=False)), float(heights.max()))
        axes = [_around(axis, place) for axis, place in zip(axes, peak, strict=True)]
    return best


def _around(grid: Floats, place: int) -> Floats:
    """A finer grid between a point's neighbours."""
    return np.unique(np.linspace(grid[max(place - 1, 0)], grid[min(place + 1, len(grid) - 1)], 7))
