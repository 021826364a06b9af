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
class Standing:
    """One opponent's regrets, and how many are below and above the person's."""

    label: str
    seat: int
    regrets: Floats
    mine: float

    @property
    def better(self) -> int:
        return int((self.regrets < self.mine - self._slack).sum())

    @property
    def worse(self) -> int:
        return int((self.regrets > self.mine + self._slack).sum())

    @property
    def sentence(self) -> str:
        runs = len(self.regrets)
        tied = runs - self.better - self.worse
        return f"You beat {self.worse:,} of {runs:,} runs" + f" and tied {tied:,}" * bool(tied)

    @property
    def _slack(self) -> float:
        return _SAME * max(abs(self.mine), float(np.abs(self.regrets).max()))


@dataclass(frozen=True)
class Trial:
    """What a batch needs of a duel. It is small, and can be sent to another process."""

    setup: Setup
    run: int
    opponents: list[tuple[str, int, Policy]]  # label, seat and policy
    regret: float

    @classmethod
    def of(cls, game: Game) -> "Trial":
        assert game.person is not None
        setup = game.setup.changed(rounds=game.limit, runs=RUNS, window=None, drift=game.drifts)
        playable = [(p.label, p.seat, p.policy) for p in rivals(game) if p.saved_as is None]
        return cls(setup, game.run, playable, game.person.regret)


def play_trial(trial: Trial) -> Generator[float, None, list[Standing]]:
    """Yields the share done, and returns the standings.

    Every run meets this duel's own deal and drift. Only payouts and the opponent's dice differ.
    """
    policies = [policy for _, _, policy in trial.opponents]
    with closing(simulate(trial.setup, policies, machines_of=trial.run)) as reports:
        for report in reports:
            yield report.fraction
    return [
        Standing(label, seat, tally.outcome().per_run["regret"], trial.regret)
        for (label, seat, _), tally in zip(trial.opponents, report.tallies, strict=True)
    ]


def warm_up(trial: Trial) -> None:
    """Load or compile the kernels that the trial will need."""
    brief = trial.setup.changed(runs=1, rounds=min(trial.setup.rounds, 1000))
    for _ in simulate(brief, [policy for _, _, policy in trial.opponents]):
        pass
