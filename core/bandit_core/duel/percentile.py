"""The person's place among many runs of each opponent on the same machines."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from bandit_core.config.setup import Setup
from bandit_core.duel.match import rivals
from bandit_core.game.game import Game
from bandit_core.lab import simulate
from bandit_core.numerics.types import Floats
from bandit_core.policies import Policy

RUNS = 2000
_SAME = 1e-9  # of the largest regret: sums taken in another order differ by less


@dataclass(frozen=True)
class OpponentRuns:
    """One opponent's regrets, and how many are below and above the person's."""

    label: str
    seat: int
    regrets: Floats
    person_regret: float

    @property
    def better(self) -> int:
        return int((self.regrets < self.person_regret - self._slack).sum())

    @property
    def worse(self) -> int:
        return int((self.regrets > self.person_regret + self._slack).sum())

    @property
    def sentence(self) -> str:
        runs = len(self.regrets)
        tied = runs - self.better - self.worse
        return f"{self.worse:,} of {runs:,} runs had more" + (f"; {tied:,} tied" if tied else "")

    @property
    def _slack(self) -> float:
        return _SAME * max(abs(self.person_regret), float(np.abs(self.regrets).max()))


@dataclass(frozen=True)
class DuelBatch:
    """What a batch needs of a duel. It is small, and can be sent to another process."""

    setup: Setup
    run: int
    opponents: list[tuple[str, int, Policy]]  # label, seat and policy
    regret: float

    @classmethod
    def of(cls, game: Game) -> "DuelBatch":
        assert game.person is not None
        setup = game.setup.changed(rounds=game.limit, runs=RUNS, window=None, drift=game.drifts)
        playable = [(p.label, p.seat, p.policy) for p in rivals(game) if p.automatic]
        return cls(setup, game.run, playable, game.person.regret)


def play_batch(batch: DuelBatch) -> Generator[float, None, list[OpponentRuns]]:
    """Yields the share done, and returns each opponent's runs.

    Every run meets this duel's own deal and drift. Only payouts and the opponent's draws differ.
    """
    policies = [policy for _, _, policy in batch.opponents]
    with closing(simulate(batch.setup, policies, machines_of=batch.run)) as reports:
        for report in reports:
            yield report.fraction
    return [
        OpponentRuns(label, seat, tally.outcome().per_run["regret"], batch.regret)
        for (label, seat, _), tally in zip(batch.opponents, report.tallies, strict=True)
    ]


def warm_up(batch: DuelBatch) -> None:
    """Load or compile the kernels that the batch will need."""
    brief = batch.setup.changed(runs=1, rounds=min(batch.setup.rounds, 1000))
    for _ in simulate(brief, [policy for _, _, policy in batch.opponents]):
        pass
