"""What a screen may ask of the rest of the program."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from bandit_core.duel import match
from bandit_gui.app.autosave import Autosaver
from bandit_gui.app.dialogs import show_message
from bandit_gui.app.files import Files
from bandit_gui.app.folders import open_settings

if TYPE_CHECKING:
    from bandit_core.config.setup import Setup
    from bandit_core.game.game import Game
    from bandit_gui.app.screen import Screen
    from bandit_gui.app.window import MainWindow

ScreenName = Literal["play", "duel", "learn", "lab"]
MenuName = Literal["file", "game", "view", "help"]


class AppContext(QObject):
    """Screens reach each other, the window and the disk only through this."""

    policies_changed = Signal()
    """A user's policy was loaded or reloaded: refill pickers and forms."""
    policy_requested = Signal(object)
    """The Path of a file named with --policy."""
    presentation_changed = Signal(bool)
    closing = Signal()
    """After the screens' shutdown, for add-ons that have workers or timers."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window = window
        self.settings = open_settings(self)
        """Remembered between sittings. Put your keys under your screen's name: `lab/smoothing`."""
        self.autosaver = Autosaver(self)
        self.autosaver.failed.connect(self.error)
        self.files = Files(self)
        self.file_openers: dict[str, Callable[[Path], object]] = {}
        """Add-ons' handlers of opened or dropped files, by lower-case suffix such as `.csv`."""
        self.presenting = False

    # Other screens

    def show_screen(self, name: ScreenName) -> Screen:
        """Bring a screen to the front, building it if need be."""
        return self.window.show_screen(name)

    def open_game(
        self, screen: ScreenName, game: Game, round: int | None = None, player: int | None = None
    ) -> None:
        """Show a game on a screen, at a round (from 1) and a player (an index) if given.

        The game is shared, not copied: a screen that would change another's game branches it.
        """
        if screen == "duel" or not self.refuses(game):
            self.show_screen(screen).open_game(game, round, player)

    def open_setup(self, screen: ScreenName, setup: Setup, path: Path | None = None) -> None:
        """Start a screen from a set-up."""
        self.show_screen(screen).open_setup(setup, path)

    def open_files(self, paths: Sequence[Path]) -> None:
        """Open files as if they had been dropped on the window."""
        self.files.open(paths)

    def add_action(self, menu: MenuName, action: QAction) -> None:
        """Put an action in one of the menus that every screen has."""
        self.window.menus.add(menu, action)

    # Messages; both show their text as plain text, and neither waits for the user

    def toast(
        self, text: str, action: str | None = None, on_action: Callable[[], object] | None = None
    ) -> None:
        """A passing remark, with a button if `action` names one."""
        self.window.toaster.show_message(text, action=action, on_action=on_action)

    def error(self, problem: object) -> None:
        """Something the user must read: a message or an InputError."""
        show_message(self.window, str(problem))

    # Saving

    def autosave(self, game: Game) -> None:
        """Note that a game has changed. Cheap enough to call after every pull or frame."""
        self.autosaver.touch(game)

    def save_game(self, game: Game, ask: bool = False) -> None:
        """Save to the game's own file, asking for a name if it has none or if `ask`."""
        self.files.save(game, ask)

    # Presenting

    def set_presenting(self, on: bool) -> None:
        """Enlarge everything, and let PageDown and PageUp step."""
        if on != self.presenting:
            self.presenting = on
            self.presentation_changed.emit(on)

    # Blind duels

    def is_blind(self, game: Game | None) -> bool:
        """Whether this game's machines must be kept secret."""
        return game is not None and match.is_blind(game)

    def refuses(self, game: Game | None) -> bool:
        """As `is_blind`, and tells the user why if so."""
        if blind := self.is_blind(game):
            self.toast("A scored duel is blind. Finish it to see the machines.")
        return blind
