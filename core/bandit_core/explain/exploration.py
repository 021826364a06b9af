"""Which pulls explored. Learn and the debrief both use this one definition.

A pull explores if another machine had a higher Q, or if the draw against ε called for it. For a
linear policy, the prediction for the visitor stands in for Q.
"""

from math import inf, nan
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_core.game.agent import PolicyAgent, estimates
from bandit_core.game.player import Player
from bandit_core.game.rounds import SAT_OUT
from bandit_core.numerics.ties import ties_with
from bandit_core.numerics.types import Floats

MOST_SAMPLES = 2048


class Sample(NamedTuple):
    """The estimates after a round, for its visitor, and the true means in it."""

    t: int
    q: list[float]
    means: Floats
    visitor: int  # the named context, or 0
    widths: list[float]  # of the intervals of a policy that stops; NaN where there is none


class ExplorationScan:
    """Replays a player's pulls a little at a time, and follows it as the game goes on."""

    def __init__(self, player: Player):
        self.player, self._cursor = player, player.cursor_at(0)
        self._explored = bytearray()
        self._stride = 1
        self._samples: list[Sample] = []
        self._q = estimates(self._cursor.agent, 1)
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

    def curves(self, visitor: int | None = None) -> tuple[NDArray[np.int64], Floats, Floats]:
        """Some rounds, from 0, with every Q after each and the true means in it.

        With `visitor`, they are only rounds in which that named context came.
        """
        samples, shape = self._of(visitor), (-1, self._cursor.agent.spec.size)
        q, means = [each.q for each in samples], [each.means for each in samples]
        return (
            np.array([each.t for each in samples]),
            np.reshape(q, shape),
            np.reshape(means, shape),
        )

    def widths(self, visitor: int | None = None) -> Floats:
        """Of the intervals around those Qs."""
        return np.array([each.widths for each in self._of(visitor)])

    def _of(self, visitor: int | None) -> list[Sample]:
        return [each for each in self._samples if visitor in (None, each.visitor)]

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
            self._q = estimates(agent, step.t + 1)
            if step.t % self._stride == 0:
                self._sample(step.t)
        return self.done

    def _sample(self, t: int) -> None:
        agent, environment, came = self._cursor.agent, self.player.environment, max(t, 1)
        named, q, widths = agent.spec.named_contexts, self._q, []
        if agent.spec.features:
            q = estimates(agent, came) if named else agent.q
        if isinstance(agent, PolicyAgent) and agent.policy.stops:
            policy = agent.policy_at(came if self.player.policy.per_context else t + 1)
            state = agent.state
            widths = [
                nan if state.stopped or machine.dropped else policy.width(state, machine)
                for machine in state.machines
            ]
        visitor = environment.visitors.visitor(came) if named else 0
        self._samples.append(Sample(t, q, environment.means(came), visitor, widths))
        if len(self._samples) > MOST_SAMPLES:
            self._samples, self._stride = self._samples[::2], 2 * self._stride
