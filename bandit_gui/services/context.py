"""What a screen may ask of the rest of the program."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from bandit_core.config.setup import Setup
from bandit_core.duel import match
from bandit_core.game.game import Game
from bandit_core.game.hiding import is_hidden
from bandit_core.policies import Policy
from bandit_gui.services.autosave import Autosaver
from bandit_gui.services.files import Files
from bandit_gui.services.folders import data_folder, open_settings
from bandit_gui.widgets.messages import show_message
from bandit_gui.widgets.toast import Toast

if TYPE_CHECKING:
    from bandit_gui.jobs.client import Worker

ScreenName = Literal["play", "duel", "learn", "lab"]
MenuName = Literal["file", "game", "view", "help"]
HIDDEN = "That would give away the answer, which is hidden in this game."
_BLIND = "A scored duel is blind. Finish it to see the machines."


class Destination(Protocol):
    """What can be handed to a screen. `Screen` documents each."""

    def open_game(self, game: Game, round: int | None, player: int | None) -> None: ...
    def open_setup(self, setup: Setup, path: Path | None) -> None: ...
    def open_lesson(self, stem: str) -> None: ...
    def seat_policy(self, policy: Policy) -> None: ...
    def score_games(self, paths: Sequence[Path]) -> None: ...


class Shell(Protocol):
    """What the context needs of the main window."""

    toaster: Toast

    @property
    def current(self) -> Destination: ...
    def show_screen(self, name: ScreenName, *, greet: bool = True) -> Destination: ...
    def open_files(self, paths: Sequence[Path]) -> None: ...
    def add_action(self, menu: MenuName, action: QAction) -> None: ...
    def add_status(self, status: QWidget) -> None: ...


class AppContext(QObject):
    """Screens and features reach each other, the window and the user's folders through this."""

    policies_changed = Signal()
    """A user's policy was loaded or reloaded: refill pickers and forms."""
    policy_requested = Signal(object)
    """The Path of a file named with --policy."""
    presentation_changed = Signal(bool)
    closing = Signal()
    """After the screens' shutdown, for features that have workers or timers."""

    def __init__(self, window: QWidget, shell: Shell) -> None:
        super().__init__(window)
        self.window = window
        """The parent of dialogs."""
        self._shell = shell
        self.settings = open_settings(self)
        """Remembered between sittings. Put your keys under your screen's name: `lab/smoothing`."""
        self.data_folder = data_folder()
        """For what the program keeps by itself, such as records. It may not exist yet."""
        self.autosaver = Autosaver(self)
        self.autosaver.failed.connect(self.error)
        self.files = Files(window, self.settings, self.autosaver)
        self.files.saved.connect(self.toast)
        self.files.failed.connect(self.error)
        self.file_openers: dict[str, Callable[[Path], object]] = {}
        """Features' handlers of opened or dropped files, by lower-case suffix such as `.csv`."""
        self.presenting = False

    @cached_property
    def worker(self) -> Worker:
        """The one process for batches, fits and figures, which ends when the window closes."""
        from bandit_gui.jobs.client import Worker  # The first window opens sooner without it.

        worker = Worker(self)
        worker.died.connect(self.toast)
        self.closing.connect(worker.close)
        return worker

    # Other screens

    def show_screen(self, screen: ScreenName) -> None:
        """Go to a screen, as it was left."""
        self._shell.show_screen(screen)

    def open_game(
        self, screen: ScreenName, game: Game, round: int | None = None, player: int | None = None
    ) -> None:
        """Show a game on a screen, at a round (from 1) and a player (an index) if given.

        The game is shared, not copied: a screen that would change another's game branches it.
        """
        keeps_secret = screen == "duel" or (screen == "play" and not match.is_blind(game))
        if keeps_secret or not self.refuses(game):
            self._handed(screen).open_game(game, round, player)

    def open_setup(self, screen: ScreenName, setup: Setup, path: Path | None = None) -> None:
        """Start a screen from a set-up."""
        self._handed(screen).open_setup(setup, path)

    def one_problem(self, setup: Setup) -> Setup:
        """For a screen that plays one problem: the first, with a remark if there are more."""
        if setup.varied:
            self.toast(
                setup.first_problem_note, "Open the Lab", lambda: self.open_setup("lab", setup)
            )
        return setup.first_problem()

    def open_lesson(self, stem: str) -> None:
        """Show a built-in lesson in Learn, named by its file's stem, such as `02-greedy`."""
        self._handed("learn").open_lesson(stem)

    def seat_policy(self, policy: Policy) -> None:
        """Let a policy play on the screen on show."""
        self._shell.current.seat_policy(policy)

    def score_games(self, paths: Sequence[Path]) -> None:
        """Rank a class's hand-ins in Duel."""
        self._handed("duel").score_games(paths)

    def open_files(self, paths: Sequence[Path]) -> None:
        """Open files as if they had been dropped on the window."""
        self._shell.open_files(paths)

    def _handed(self, screen: ScreenName) -> Destination:
        return self._shell.show_screen(screen, greet=False)

    # The window

    def add_action(self, menu: MenuName, action: QAction) -> None:
        """Put an action in one of the menus that every screen has."""
        self._shell.add_action(menu, action)

    def add_status(self, status: QWidget) -> None:
        """Show a widget in the header, on every screen."""
        self._shell.add_status(status)

    # Messages; both show their text as plain text, and neither waits for the user

    @property
    def toaster(self) -> Toast:
        return self._shell.toaster

    def toast(
        self, text: str, action: str | None = None, on_action: Callable[[], object] | None = None
    ) -> None:
        """A passing remark, with a button if `action` names one."""
        self.toaster.show_message(text, action=action, on_action=on_action)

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

    # Blind duels and hidden games

    def is_blind(self, game: Game | None) -> bool:
        """Whether this game's machines must be kept secret."""
        return game is not None and (match.is_blind(game) or is_hidden(game))

    def refuses(self, game: Game | None) -> bool:
        """As `is_blind`, and tells the user why if so."""
        if blind := self.is_blind(game):
            self.toast(HIDDEN if game and is_hidden(game) else _BLIND)
        return blind
