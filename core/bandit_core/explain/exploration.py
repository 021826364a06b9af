"""A player's whole game at a glance: which pulls explored, and how its estimates moved."""

from math import inf
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from bandit_core.explain.description import may_explore
from bandit_core.game.ledger import SAT_OUT
from bandit_core.game.player import CLOCK_EVERY, Player
from bandit_core.numerics.ties import ties_with
from bandit_core.numerics.types import Floats
from bandit_core.policies import selection

MOST_SAMPLES = 2048


class ExplorationScan:
    """Replays the pulls, a little at a time. It follows the player as the game goes on.

    A pull explores if the draw against ε said so, or if another machine had a higher Q.
    """

    def __init__(self, player: Player):
        self.player = player
        self._agent = agent = player.agent_at(0)
        self._tosses = may_explore(agent.policy, agent.spec)
        self._explored = bytearray()
        self._stride = 1
        self._samples: list[tuple[int, list[float], Floats]] = []
        self._sample(0)

    @property
    def rounds(self) -> int:
        return len(self._explored)

    @property
    def done(self) -> bool:
        return self.rounds >= self.player.rounds

    @property
    def explored(self) -> NDArray[np.uint8]:
        """1 at index t - 1 if round t explored."""
        return np.array(self._explored, np.uint8)

    def curves(self) -> tuple[NDArray[np.int64], Floats, Floats]:
        """Some rounds, from 0, with every Q after each and the true means in it."""
        rounds, q, means = zip(*self._samples, strict=True)
        return np.array(rounds), np.array(q), np.array(means)

    def work(self, seconds: float = inf) -> bool:
        """Returns whether it has caught up with the player."""
        deadline, ledger = perf_counter() + seconds, self.player.ledger
        while not self.done and perf_counter() < deadline:
            span = slice(self.rounds, self.rounds + CLOCK_EVERY)
            for pull in zip(
                ledger.choices[span].tolist(), ledger.rewards[span].tolist(), strict=True
            ):
                self._replay(*pull)
        return self.done

    def _replay(self, machine: int, reward: float) -> None:
        agent, t = self._agent, self.rounds + 1
        if t > 1 and t in self.player.retunes:
            agent.retune(self.player.retunes[t])
        if machine == SAT_OUT:
            agent.skip()
            self._explored.append(False)
        else:
            q = agent.q
            explored = not ties_with(q[machine], max(q)) or self._tossed_to_explore(t)
            agent.observe(machine, reward)
            self._explored.append(explored)
        if t % self._stride == 0:
            self._sample(t)

    def _tossed_to_explore(self, t: int) -> bool:
        if not self._tosses or t in self.player.forced:
            return False
        state = self._agent.state
        self._agent.policy.prepare(state)
        return selection.dice(state)[1] < state.exploration

    def _sample(self, t: int) -> None:
        self._samples.append((t, self._agent.q, self.player.environment.means(max(t, 1))))
        if len(self._samples) > MOST_SAMPLES:
            self._samples, self._stride = self._samples[::2], 2 * self._stride
