"""The largest set-up that can be played as a duel."""

from bandit_core.config.setup import Setup
from bandit_core.errors import InputError
from bandit_core.limits import MAX_GAME_ROUNDS, MAX_WINDOW_MACHINES


def check_fits(setup: Setup) -> None:
    if setup.machines.size > MAX_WINDOW_MACHINES:
        raise InputError(
            f"machines: there are {setup.machines.size:,}, and a duel has at most "
            f"{MAX_WINDOW_MACHINES}. Use fewer."
        )
    if setup.rounds > MAX_GAME_ROUNDS:
        raise InputError(
            f"rounds: there are {setup.rounds:,}, and a duel has at most {MAX_GAME_ROUNDS:,}. "
            "Use fewer."
        )
