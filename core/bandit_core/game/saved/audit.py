"""Checking a game against its seed."""

import numpy as np

from bandit_core.game.game import Game
from bandit_core.game.ledger import due_rewards
from bandit_core.game.player import Algorithm, Player


def audit(game: Game, *, choices: bool = True) -> list[str]:
    """What in the game could not have come from its set-up; empty if it is verified.

    Every reward is paid again. With `choices`, every available algorithm also chooses again.
    """
    problems = [_wrong_reward(player) for player in game.players]
    if choices and not any(problems):
        problems = [_wrong_choice(game, p) for p in game.algorithms if not p.fault]
    return [problem for problem in problems if problem]


def _wrong_reward(player: Player) -> str | None:
    ledger = player.ledger
    due = due_rewards(player.environment, ledger.choices)
    if not len(wrong := np.flatnonzero(due != ledger.rewards)):
        return None
    row = wrong[0]
    return (
        f"{player.label}'s reward in round {row + 1:,} is {ledger.rewards[row]:g}, "
        f"but that pull pays {due[row]:g}"
    )


def _wrong_choice(game: Game, player: Algorithm) -> str | None:
    # With fixed regret the oracle pulls the whole run's best, but cannot foresee a pressed Drift.
    foresees = player.policy.sees_means and game.environment.fixed_over
    pressed = max((drift.first for drift in game.added_drifts), default=0)
    if not (stray := player.first_stray(pressed if foresees else 0)):
        return None
    t, due = stray
    return (
        f"{player.label} pulls machine {player.ledger.choices[t - 1] + 1} in round {t:,}, "
        f"but its policy pulls machine {due + 1}"
    )
