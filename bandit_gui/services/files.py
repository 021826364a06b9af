"""The user's own files: asking for their names, and saving without overwriting other work."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from bandit_core.errors import InputError
from bandit_core.files import fingerprint
from bandit_core.game.game import Game
from bandit_core.game.saved import SUFFIX, Snapshot
from bandit_gui.jobs.threads import Task, in_background
from bandit_gui.services.autosave import Autosaver, file_stem
from bandit_gui.services.documents import Home
from bandit_gui.services.folders import data_folder
from bandit_gui.widgets.file_dialogs import (
    ask_file_to_open,
    ask_file_to_save,
    ask_files_to_open,
    ask_folder,
)
from bandit_gui.widgets.messages import confirm

Then = Callable[[Path], object]


class Files(QObject):
    """Each dialog starts where the last one ended. Its `parent` is by default the window."""

    saved = Signal(str)
    failed = Signal(object)

    def __init__(self, window: QWidget, settings: QSettings, autosaver: Autosaver) -> None:
        super().__init__(window)
        self._window, self._settings, self._autosaver = window, settings, autosaver
        self._homes: WeakKeyDictionary[Game, Home] = WeakKeyDictionary()
        self._writing: Task | None = None

    def folder(self) -> Path:
        """Where the user last opened or saved something."""
        remembered = Path(str(self._settings.value("files/folder", Path.home())))
        # Path.is_dir would raise for a folder that the user may no longer enter.
        return remembered if os.path.isdir(remembered) else Path.home()  # noqa: PTH112

    def remember_folder(self, folder: Path) -> None:
        if folder.resolve() != data_folder():
            self._settings.setValue("files/folder", str(folder.absolute()))

    def ask_to_open(
        self, title: str, kinds: str, then: Then, parent: QWidget | None = None
    ) -> None:
        ask_file_to_open(parent or self._window, title, self.folder(), kinds, self._noting(then))

    def ask_to_open_several(
        self, filters: Sequence[str], then: Callable[[list[Path]], object]
    ) -> None:
        def chosen(paths: list[Path]) -> None:
            self.remember_folder(paths[0].parent)
            then(paths)

        ask_files_to_open(self._window, self.folder(), filters, chosen)

    def ask_to_save(
        self, title: str, name: str | Path, then: Then, parent: QWidget | None = None
    ) -> None:
        """Suggests `name`, in the last folder used unless it is a path."""
        if isinstance(name, str):
            name, then = self.folder() / name, self._noting(then)
        ask_file_to_save(parent or self._window, title, name, then)

    def ask_for_folder(self, title: str, then: Then, parent: QWidget | None = None) -> None:
        def chosen(folder: Path) -> None:
            self.remember_folder(folder)
            then(folder)

        ask_folder(parent or self._window, title, self.folder(), chosen)

    def _noting(self, then: Then) -> Then:
        def chosen(path: Path) -> None:
            self.remember_folder(path.parent)
            then(path)

        return chosen

    def adopt(self, game: Game, path: Path) -> None:
        """Note the file that a game was read from, so that it is saved there again."""
        if path.resolve().parent == data_folder():  # an autosave
            self._autosaver.adopt(game, path.resolve())
        else:
            self._homes[game] = Home(path)

    def save(self, game: Game, ask: bool) -> None:
        home = self._homes.get(game)
        if home is None or ask:
            suggestion = home.path if home else f"{file_stem(game)}{SUFFIX}"
            self.ask_to_save("Save the game", suggestion, lambda p: self._save(game, Home(p)))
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
                confirm(self._window, warning, "Overwrite", partial(overwrite, found))
            else:
                done()
                self.remember_folder(path.parent)
                self.saved.emit(f"Saved {path.name}")

        self._writing = in_background(self, attempt, finished, self.report)

    def _save(self, game: Game, home: Home) -> None:
        state, mark = Snapshot(game), self._autosaver.mark()

        def done() -> None:
            self._homes[game] = home
            self._autosaver.kept_elsewhere(game, mark)

        self.write(home, state.write, done)

    def report(self, problem: Exception) -> None:
        """Tell the user why a file could not be read or written."""
        if not isinstance(problem, InputError | OSError):
            raise problem
        self.failed.emit(problem)
