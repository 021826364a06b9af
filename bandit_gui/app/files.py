"""Opening and saving: which screen gets a file, and where a game is written."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from bandit_core.config.setup import Setup
from bandit_core.duel.hand_ins import holds_hand_ins
from bandit_core.errors import InputError
from bandit_core.files import fingerprint
from bandit_core.game.game import Game
from bandit_core.game.saved import SUFFIX, Snapshot
from bandit_gui.app.actions import add_action
from bandit_gui.app.autosave import file_stem
from bandit_gui.app.dialogs import confirm
from bandit_gui.app.documents import SETUP_SUFFIX, read_document
from bandit_gui.app.folders import data_folder
from bandit_gui.jobs.threads import Task, in_background
from bandit_gui.widgets.file_dialogs import (
    ask_file_to_save,
    ask_files_to_open,
    show_folder,
)
from bandit_gui.widgets.text import literal

if TYPE_CHECKING:
    from bandit_gui.app.context import AppContext


class Home:
    """The file that Save writes to, and what it held when this window last read or wrote it."""

    def __init__(self, path: Path) -> None:
        self.path, self.seen = path, fingerprint(path)


class Files(QObject):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._context = context
        self._homes: WeakKeyDictionary[Game, Home] = WeakKeyDictionary()
        self._reading: Task | None = None
        self._writing: Task | None = None

    def folder(self) -> Path:
        """Where the user last opened or saved something."""
        remembered = Path(str(self._context.settings.value("files/folder", Path.home())))
        # Path.is_dir would raise for a folder that the user may no longer enter.
        return remembered if os.path.isdir(remembered) else Path.home()  # noqa: PTH112

    def ask_open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in self._suffixes())
        filters = [f"Games, set-ups and more ({patterns})", "All files (*)"]
        ask_files_to_open(self._context.window, self.folder(), filters, self.open)

    def open(self, paths: Sequence[Path]) -> None:
        """Several games, a folder or a zip file are a class's hand-ins, for Duel to search."""
        if not paths or self._context.window.current.claim_files(paths):
            return
        first = paths[0]
        self.remember_folder(first)
        if any(map(holds_hand_ins, paths)) and (len(paths) > 1 or first.is_dir()):
            self._context.show_screen("duel").score_games(paths)
        elif len(paths) > 1:
            self._context.error(
                "Only saved games can be opened several at a time. Choose one file."
            )
        elif opener := self._context.file_openers.get(first.suffix.lower()):
            opener(first)
        elif first.suffix.lower() not in self._suffixes():
            kinds = ", ".join(self._suffixes())
            self._context.error(
                f"{first.name}: Bandit Arcade opens only files that end in {kinds}."
            )
        elif (live := self._context.autosaver.game_at(first)) is not None:
            self._show_game(live)
        else:
            self._read(first)

    def show(self, document: Game | Setup, path: Path) -> None:
        """A game goes to the screen that it was played on; a set-up, to the screen on show."""
        if isinstance(document, Setup):
            file = path if path.is_file() else None
            self._context.open_setup(self._context.window.current_name, document, file)
            return
        if _is_autosave(path):
            self._context.autosaver.adopt(document, path.resolve())
        else:
            self._homes[document] = Home(path)
        self._show_game(document)

    def save(self, game: Game, ask: bool) -> None:
        home = self._homes.get(game)
        if home is None or ask:
            suggestion = home.path if home else self.folder() / f"{file_stem(game)}{SUFFIX}"
            ask_file_to_save(
                self._context.window,
                "Save the game",
                suggestion,
                lambda p: self._save(game, Home(p)),
            )
        else:
            self._save(game, home)

    def write(
        self, home: Home, write: Callable[[Path], object], done: Callable[[], object]
    ) -> None:
        """Save in the background, but ask first if something else has changed the file."""
        earlier, path = self._writing, home.path

        def attempt() -> str | None:
            """Returns the file's fingerprint if it is not the one expected."""
            if earlier is not None:
                earlier.future.exception()  # Wait, or an older save could land on a newer one.
            if (found := fingerprint(path)) not in (None, home.seen):
                return found
            write(path)
            home.seen = fingerprint(path)
            return None

        def overwrite(found: str) -> None:
            home.seen = found
            self.write(home, write, done)

        def finished(found: str | None) -> None:
            if found:
                warning = (
                    f"{path.name} has been changed outside this window. Saving would overwrite "
                    "those changes.\n\nTo keep both, cancel and use File > Save as."
                )
                confirm(self._context.window, warning, "Overwrite", partial(overwrite, found))
            else:
                done()
                self.remember_folder(path)
                self._context.toast(f"Saved {path.name}")

        self._writing = in_background(self, attempt, finished, self._report)

    def list_recent(self, menu: QMenu) -> None:
        for action in menu.actions():
            menu.removeAction(action)
            action.deleteLater()
        games = self._context.autosaver.games()
        for game in games:
            text = f"{literal(game.title)}\t{game.when}"
            add_action(menu, text, partial(self.open, [game.path]))
        menu.addSeparator()
        show = add_action(menu, "Show the autosave &folder", partial(show_folder, data_folder()))
        show.setEnabled(bool(games))

    def _suffixes(self) -> list[str]:
        return [SUFFIX, SETUP_SUFFIX, *self._context.file_openers]

    def _show_game(self, game: Game) -> None:
        self._context.open_game("duel" if "duel" in game.meta else "play", game)

    def _read(self, path: Path) -> None:
        if self._reading is not None:
            self._reading.cancel()
        show = partial(self.show, path=path)
        self._reading = in_background(self, partial(read_document, path), show, self._report)

    def _save(self, game: Game, home: Home) -> None:
        state, mark = Snapshot(game), self._context.autosaver.mark()

        def done() -> None:
            self._homes[game] = home
            self._context.autosaver.kept_elsewhere(game, mark)

        self.write(home, state.write, done)

    def remember_folder(self, path: Path) -> None:
        if not _is_autosave(path):
            self._context.settings.setValue("files/folder", str(path.absolute().parent))

    def _report(self, problem: Exception) -> None:
        if not isinstance(problem, InputError | OSError):
            raise problem
        self._context.error(problem)


def _is_autosave(path: Path) -> bool:
    return path.resolve().parent == data_folder()
