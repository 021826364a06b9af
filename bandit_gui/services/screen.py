"""What the window asks of a screen."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from bandit_core.config.setup import Setup
from bandit_core.game.game import Game
from bandit_core.policies import Policy
from bandit_gui.services.context import AppContext

Hook = Literal["pull", "drift", "run_or_pause", "step", "back", "reveal", "new", "save", "save_as"]


class Screen(QWidget):
    """One of Play, Duel, Learn and Lab. It overrides the hooks that mean something to it.

    The window builds a screen when it is first shown. Keys and menu actions go to the screen on
    show, and those whose hook it leaves alone are disabled. An InputError raised in any hook or
    slot is shown to the user as a plain message.
    """

    abilities_changed = Signal()
    """To be emitted when `can` would answer differently."""

    foot = 68
    """The height along the bottom, at scale 1, that a toast must not cover."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context = context
        # A click on the background takes the focus from a text field, so the keys work again.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def can(self, hook: Hook) -> bool:
        """Whether the hook's key and menu action are enabled."""
        return getattr(type(self), hook) is not getattr(Screen, hook)

    def current_game(self) -> Game | None:
        """The game on show. If it is hidden, or a scored duel under way, Reveal is refused."""
        return None

    # The shared keys and menu actions

    def pull(self, machine: int) -> None:
        """Keys 1 to 9 and 0, as machines 0 to 9. There may be fewer machines than that."""

    def drift(self) -> None:
        """D."""

    def run_or_pause(self) -> None:
        """Space."""

    def step(self) -> None:
        """Right, and PageDown while presenting."""

    def back(self) -> None:
        """Left, and PageUp while presenting."""

    def reveal(self) -> None:
        """R: show or hide the truth about the machines."""

    def new(self) -> None:
        """File > New."""

    def save(self) -> None:
        """File > Save. For a game, `context.save_game(game)` does it all."""

    def save_as(self) -> None:
        """File > Save as. For a game, `context.save_game(game, ask=True)`."""

    # What arrives from files and from other screens

    def open_game(self, game: Game, round: int | None = None, player: int | None = None) -> None:
        """Show a game, at a round (from 1) and a player (an index) where they are given."""
        raise NotImplementedError

    def open_setup(self, setup: Setup, path: Path | None = None) -> None:
        """Start from a set-up. `path` is its file, if it has one."""
        raise NotImplementedError

    def open_lesson(self, stem: str) -> None:
        """Begin or resume a built-in lesson. Only Learn is asked."""
        raise NotImplementedError

    def seat_policy(self, policy: Policy) -> None:
        """The user has loaded a policy of their own: let it play, unless it does already."""

    def claim_files(self, paths: Sequence[Path]) -> bool:
        """Take opened or dropped files while on show, in place of the window's usual routing."""
        return False

    def score_games(self, paths: Sequence[Path]) -> None:
        """Rank several saved games. Only Duel is asked."""
        raise NotImplementedError

    # What the screen adds to the window; each is asked for once

    def header_controls(self) -> QWidget | None:
        """Shown at the right of the header while this screen is."""
        return None

    def menus(self) -> list[QMenu]:
        """Shown in the menu bar, with their shortcuts live, while this screen is."""
        return []

    def shortcuts(self) -> list[tuple[str, str]]:
        """(keys, what they do) for the shortcut list, beyond those of `menus`."""
        return []

    # Life cycle

    def greet(self) -> None:
        """The screen has just been built, and not in order to be handed anything."""

    def shown(self) -> None:
        """The screen has come to the front."""

    def hidden(self) -> None:
        """Another screen has come to the front: pause."""

    def shutdown(self) -> None:
        """The window is closing: stop timers and end workers. The last autosave follows this."""
