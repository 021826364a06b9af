"""Finding the duel that was left unfinished."""

from collections.abc import Sequence
from contextlib import suppress

from bandit_core.errors import InputError
from bandit_core.game.saved import load_game
from bandit_gui.services.autosave import Autosaved

_LOOKED_AT = 12
_LARGEST_BYTES = 2 * 10**6  # a larger game was not pulled by hand, and is slow to open


def unfinished_duel(games: Sequence[Autosaved]) -> Autosaved | None:
    """The last duel played, unless it was finished. It reads files: call it in the background."""
    for saved in games[:_LOOKED_AT]:
        with suppress(InputError, OSError):
            if saved.path.stat().st_size <= _LARGEST_BYTES:
                game = load_game(saved.path, catch_up=False)
                if "duel" in game.meta:
                    return None if game.finished else saved
    return None
