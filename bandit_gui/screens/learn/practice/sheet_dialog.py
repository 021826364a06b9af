"""Making exercise sheets and their keys, as the `sheet` command does."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QVBoxLayout

from bandit_core.config.setup import Setup
from bandit_core.errors import InputError
from bandit_core.exercises.sheets import MAX_VARIANTS, Written, write_sheets
from bandit_core.limits import MAX_SEED
from bandit_core.numerics.rng import fresh_seed
from bandit_gui import theme
from bandit_gui.jobs.client import WorkerJob
from bandit_gui.screens.learn.practice.source import SourceButton
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.controls import ProgressLine, button
from bandit_gui.widgets.file_dialogs import show_folder
from bandit_gui.widgets.messages import confirm
from bandit_gui.widgets.numbers import NumberBox
from bandit_gui.widgets.text import ElidedLabel, label

_ABOUT = (
    "Each variant is a PDF of questions on tracing these players by hand, and its key is another. "
    "The same seed gives the same sheets."
)


class SheetDialog(QDialog):
    def __init__(self, context: AppContext, setup: Setup, in_learn: Callable[[], Setup]) -> None:
        super().__init__(context.window)
        self._context, self._folder = context, Path()
        self._job: WorkerJob | None = None
        self.setWindowTitle("Make exercise sheets")
        self.title, self.players = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.source = SourceButton(context, in_learn)
        self.source.chosen.connect(self.offer)
        self.variants = NumberBox(1, 1, MAX_VARIANTS, whole=True, name="Variants")
        self.seed = NumberBox(fresh_seed(), 0, MAX_SEED, whole=True, name="Seed")
        self.status, self.bar = label(wrap=True), ProgressLine("Writing the sheets", 160)
        self.make = button("Save in a folder…", "content-save", "primary", on_click=self._ask)
        self.make.setDefault(True)
        self.reveal = button("Show the files", on_click=lambda: show_folder(self._folder))
        self.finished.connect(self._stop)
        self._lay_out()
        self.offer(setup)

    def offer(self, setup: Setup) -> None:
        # The worker does not know the user's own policies.
        own = {e.entry: e.label for e in setup.entrants() if e.policy.teaching.own_code}
        kept = [each for place, each in enumerate(setup.players) if place not in own]
        self.setup = setup = setup.changed(players=kept)
        self.title.setText(setup.title or "Exercise sheets")
        self.players.setText(", ".join(entrant.label for entrant in setup.entrants()))
        self._stop()
        self._say(f"Left out {', '.join(own.values())}: your own code has no formula." * bool(own))

    def save_to(self, folder: Path) -> None:
        if any(folder.glob("sheet-*.pdf")):
            warning = f"{folder.name} already has exercise sheets. Replace them and their keys?"
            confirm(self, warning, "Replace", partial(self._write, folder))
        else:
            self._write(folder)

    def _ask(self) -> None:
        for box in (self.variants, self.seed):
            if not box.commit():
                self._say(box.problem, "error")
                return
        self._context.files.ask_for_folder("Save the sheets", self.save_to, self)

    def _write(self, folder: Path) -> None:
        self._folder = folder
        count, seed = int(self.variants.value()), int(self.seed.value())
        call = partial(write_sheets, self.setup, folder, count, seed)
        self._job = self._context.worker.submit(self, call, self._done, self._failed, self._advance)
        self.bar.setRange(0, 0)
        self._say("Writing the sheets…", "muted")

    def _advance(self, share: float) -> None:
        self.bar.setRange(0, 100)
        self.bar.setValue(round(100 * share))

    def _done(self, written: Written) -> None:
        self._job = None
        wrote = f"Wrote {len(written.paths)} files to {self._folder.name}."
        self._say("\n".join([wrote, *written.notes]))
        self.reveal.show()
        self.reveal.setFocus()

    def _failed(self, error: Exception) -> None:
        self._job = None
        self._say(str(error), "error")
        if not isinstance(error, InputError | OSError):
            raise error

    def _stop(self) -> None:
        if self._job:
            self._job.drop()
        self._job = None

    def _say(self, text: str, role: str | None = None) -> None:
        self.status.setText(text)
        self.status.setVisible(bool(text))
        theme.set_role(self.status, role)
        self.bar.setVisible(self._job is not None)
        self.make.setEnabled(self._job is None)
        self.reveal.hide()
        self.adjustSize()

    def _lay_out(self) -> None:
        head, form, foot = QHBoxLayout(), QFormLayout(), QHBoxLayout()
        head.addWidget(self.title, 1)
        head.addWidget(self.source)
        for name, box in (("&Variants", self.variants), ("&Seed", self.seed)):
            box.setFixedWidth(theme.px(120))
            form.addRow(name, box)
        for widget in (self.make, self.reveal, self.bar):
            foot.addWidget(widget)
        foot.addStretch()
        foot.addWidget(button("Close", on_click=self.reject))
        column = QVBoxLayout(self)
        column.setSpacing(10)
        column.addLayout(head)
        column.addWidget(self.players)
        column.addWidget(label(_ABOUT, wrap=True))
        column.addLayout(form)
        column.addWidget(self.status)
        column.addLayout(foot)
        self.setFixedWidth(theme.px(560))
        self.variants.setFocus()
        self.variants.selectAll()
