"""Opening files: which screen or feature gets each."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from bandit_core.config.setup import Setup
from bandit_core.duel.hand_ins import ARCHIVES, holds_hand_ins, is_archive
from bandit_core.duel.match import is_duel
from bandit_core.game.game import Game
from bandit_core.game.saved import SUFFIX
from bandit_gui.app.screens import ScreenStack
from bandit_gui.features.homework import open_class
from bandit_gui.jobs.threads import Task, in_background
from bandit_gui.services.context import AppContext
from bandit_gui.services.documents import SETUP_SUFFIX, read_document
from bandit_gui.services.folders import data_folder
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.file_dialogs import show_folder
from bandit_gui.widgets.text import literal


class Opener(QObject):
    def __init__(self, context: AppContext, stack: ScreenStack) -> None:
        super().__init__(context)
        self._context, self._stack = context, stack
        self._reading: Task | None = None

    def ask_open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in self._suffixes())
        filters = [f"Games, set-ups and more ({patterns})", "All files (*)"]
        self._context.files.ask_to_open_several(filters, self.open)

    def open(self, paths: Sequence[Path]) -> None:
        """A folder or an archive is a class's code, to be marked, or else its games."""
        if len(paths) == 1 and (is_archive(paths[0]) or paths[0].is_dir()):
            from bandit_core.homework.submissions import holds_code

            search = partial(holds_code, paths[0])
            in_background(self, search, partial(self._open_class, paths[0]))
        else:
            self._route(paths)

    def _open_class(self, path: Path, is_code: bool) -> None:
        if is_code:
            self._context.files.remember_folder(path.parent)
            open_class(self._context, path)
        else:
            self._route([path])

    def _route(self, paths: Sequence[Path]) -> None:
        """Several games, a folder or an archive are a class's hand-ins, for Duel to search."""
        if not paths or self._stack.current.claim_files(paths):
            return
        first = paths[0]
        self._context.files.remember_folder(first.parent)
        if any(map(holds_hand_ins, paths)) and (
            len(paths) > 1 or first.is_dir() or is_archive(first)
        ):
            self._context.score_games(paths)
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

    def show(self, document: Game | Setup, path: Path | None = None) -> None:
        """A game goes to the screen that it was played on; a set-up, to the screen on show."""
        if isinstance(document, Setup):
            file = path if path and path.is_file() else None
            self._context.open_setup(self._stack.current_name, document, file)
            return
        if path:
            self._context.files.adopt(document, path)
        self._show_game(document)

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
        return [SUFFIX, SETUP_SUFFIX, *self._context.file_openers, *ARCHIVES]

    def _show_game(self, game: Game) -> None:
        self._context.open_game("duel" if is_duel(game) else "play", game)

    def _read(self, path: Path) -> None:
        if self._reading is not None:
            self._reading.cancel()
        show = partial(self.show, path=path)
        self._reading = in_background(
            self, partial(read_document, path), show, self._context.files.report
        )
