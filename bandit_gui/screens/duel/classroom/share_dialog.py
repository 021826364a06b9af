"""Setting a challenge: one deal, as a code and as a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPlainTextEdit, QVBoxLayout

from bandit_core.config.setup import Setup
from bandit_core.duel import sharing
from bandit_core.duel.codes import encode, shareable
from bandit_gui import theme
from bandit_gui.jobs.threads import in_background
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.text import ElidedLabel, label

_STEPS = (
    "1.  Give the class this code, or the file. Everyone meets the same machines and luck.\n"
    "2.  Each student joins in Duel, plays, and presses Hand in.\n"
    "3.  Drop all their games on this window for the leaderboard."
)
_BOARD_LETTERS = 20  # a code this short is shown large, to be copied from a projector


class ShareDialog(QDialog):
    played = Signal(object)  # the challenge's Setup

    def __init__(self, context: AppContext, deal: Callable[[], Setup]) -> None:
        super().__init__(context.window)
        self._context = context
        self.setWindowTitle("Set a challenge")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.title, self.about = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.code = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.code.setAccessibleName("Challenge code")
        self.code.setFixedHeight(theme.px(92))
        self.copy = button("Copy the code", "content-copy", "primary", on_click=self._copy)
        self.save = button("Save as a file…", "content-save", on_click=self._ask_to_save)
        self.play = button("Play it", "sword-cross", on_click=self._play)
        self.again = button("Deal again", "dice-multiple", on_click=lambda: self.offer(deal()))
        self.own = button("Use a set-up file…", "file-outline", on_click=self._ask_for_setup)
        self._lay_out()
        self.offer(deal())

    def offer(self, setup: Setup) -> None:
        sharing.check_fits(setup)
        code, self.setup = encode(setup), shareable(setup)
        names = ", ".join(entrant.label for entrant in setup.entrants())
        self.title.setText(setup.title or "Untitled")
        size = f"{setup.machines.size} machines · {setup.rounds:,} rounds"
        size += " at most, then a call" if setup.call else ""
        self.about.setText(f"{size} · against {names}" if names else size)
        self.code.setFont(theme.font(56 if len(code) < _BOARD_LETTERS else 13, True, mono=True))
        self.code.setPlainText(code)
        self.copy.setText("Copy the code")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.code.toPlainText())
        self.copy.setText("Copied")

    def _play(self) -> None:
        self.accept()
        self.played.emit(self.setup)

    def _ask_to_save(self) -> None:
        name = f"challenge{sharing.SUFFIX}"
        self._context.files.ask_to_save("Save the challenge", name, self.save_to, self)

    def save_to(self, path: Path) -> None:
        write = partial(sharing.save_challenge, self.setup, path)
        in_background(self._context, write, lambda _: self._context.toast(f"Saved {path.name}"))

    def _ask_for_setup(self) -> None:
        def read(path: Path) -> None:
            in_background(self, partial(sharing.read_challenge, str(path)), self.offer)

        kinds = f"Set-ups and challenges (*.toml *{sharing.SUFFIX})"
        self._context.files.ask_to_open("Use a set-up", kinds, read, self)

    def _lay_out(self) -> None:
        head, foot = QHBoxLayout(), QHBoxLayout()
        head.addWidget(self.title, 1)
        head.addWidget(self.again)
        head.addWidget(self.own)
        for each in (self.copy, self.save, self.play):
            foot.addWidget(each)
        foot.addStretch()
        foot.addWidget(button("Close", on_click=self.reject))
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.addLayout(head)
        for widget in (self.about, self.code, label(_STEPS, wrap=True)):
            layout.addWidget(widget)
        layout.addWidget(label(sharing.CAVEAT, "muted", wrap=True))
        layout.addLayout(foot)
        self.setMinimumWidth(theme.px(620))
        self.copy.setFocus()
