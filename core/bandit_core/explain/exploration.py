"""Which pulls explored. Learn and the debrief both use this one definition.

A pull explores if another machine had a higher Q, or if the draw against ε called for it.
"""

from math import inf
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from bandit_core.game.player import Player
from bandit_core.game.rounds import SAT_OUT
from bandit_core.numerics.ties import ties_with
from bandit_core.numerics.types import Floats

MOST_SAMPLES = 2048


class ExplorationScan:
    """Replays a player's pulls a little at a time, and follows it as the game goes on."""

    def __init__(self, player: Player):
        self.player, self._cursor = player, player.cursor_at(0)
        self._explored = bytearray()
        self._stride = 1
        self._samples: list[tuple[int, list[float], Floats]] = []
        self._q = self._cursor.agent.q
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
        player, agent = self.player, self._cursor.agent
        pulls = player.ledger.since(self.rounds)
        for step in self._cursor.steps(player.rounds, pulls, perf_counter() + seconds):
            if step.machine == SAT_OUT:
                self._explored.append(False)
            else:
                drawn = step.t not in player.forced and agent.draws_to_explore(step.t)
                greedy = ties_with(self._q[step.machine], max(self._q), agent.spec.tolerance)
                self._explored.append(drawn or not greedy)
            self._q = agent.q
            if step.t % self._stride == 0:
                self._sample(step.t)
        return self.done

    def _sample(self, t: int) -> None:
        self._samples.append((t, self._q, self.player.environment.means(max(t, 1))))
        if len(self._samples) > MOST_SAMPLES:
            self._samples, self._stride = self._samples[::2], 2 * self._stride
