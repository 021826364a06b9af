"""Numbers in a lesson's text that come from its figure, as in {regret 2}."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from bandit_core.errors import InputError, suggest
from bandit_core.numerics.formatting import fixed, number, percent

if TYPE_CHECKING:
    from bandit_core.config.setup import Setup
    from bandit_core.lab import Outcome, Results

STUCK_BELOW = 0.1  # of a run's pulls on the best machine
_PLACEHOLDER = re.compile(r"\{([A-Za-z_]+) (\d{1,4})\}")
_PENDING = "…"


def reward(outcome: Outcome, setup: Setup) -> float:
    """Per round."""
    return outcome.reward.mean / setup.scored_rounds


def late_reward(outcome: Outcome, setup: Setup) -> float:
    """Per round, in the last tenth of the run."""
    return float(outcome.reward_curve.mean[outcome.rounds > 0.9 * setup.rounds].mean())


def stuck(outcome: Outcome) -> float:
    """The share of runs that all but missed the best machine."""
    return float((outcome.per_run["best_share"] < STUCK_BELOW).mean())


MEASURES: dict[str, Callable[[Outcome, Setup], str]] = {
    "reward": lambda outcome, setup: fixed(reward(outcome, setup)),
    "late": lambda outcome, setup: fixed(late_reward(outcome, setup)),
    "regret": lambda outcome, _: number(outcome.regret.mean, 0 if outcome.regret.mean > 20 else 1),
    "best": lambda outcome, _: percent(outcome.best_share.mean),
    "stuck": lambda outcome, _: percent(stuck(outcome)),
}


def fill_in(text: str, results: Results | None) -> str:
    def measured(found: re.Match[str]) -> str:
        if results is None:
            return _PENDING
        return MEASURES[found[1].casefold()](results[int(found[2]) - 1], results.setup)

    return _PLACEHOLDER.sub(measured, text)


def check_placeholders(text: str, players: int, machines: int, sliders: int) -> None:
    counts = {"q": machines, "n": machines, "mean": machines, "slider": sliders}
    for found in _PLACEHOLDER.finditer(text):
        if (most := counts.get(found[1].casefold())) is not None:
            if not 1 <= int(found[2]) <= most:
                raise InputError(f"{found[0]}: this step has only {most} of those")
            continue
        if found[1].casefold() not in MEASURES:
            raise InputError(f"{found[0]}: unknown measure. {suggest(found[1], MEASURES)}")
        if not players:
            raise InputError(f"{found[0]} is read from a figure; add one to this step")
        if not 1 <= int(found[2]) <= players:
            raise InputError(f"{found[0]}: the figure's players count from 1 to {players}")
