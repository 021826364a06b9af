"""A class's leaderboard, its regret curve, and the files that do not count."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bandit_core.duel.hand_ins import ZIP_SUFFIX, HandIn
from bandit_core.duel.marking import Marks, mark_games
from bandit_core.duel.report import class_lines, save_class_figure, save_marks
from bandit_core.duel.sharing import CAVEAT
from bandit_core.game.saved import SUFFIX
from bandit_core.limits import MAX_WINDOW_MACHINES
from bandit_gui.jobs.client import WorkerJob
from bandit_gui.jobs.threads import in_background
from bandit_gui.screens.duel.classroom.boards import FlagList, Leaderboard
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.charts import LineChart
from bandit_gui.widgets.controls import Card, button
from bandit_gui.widgets.text import ElidedLabel, label


class ClassPage(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._job: WorkerJob | None = None
        self.paths: list[Path] = []
        self.marks: Marks | None = None
        self.title, self.summary = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.board, self.flags = Leaderboard(), FlagList()
        self.chart = LineChart("Round", "Cumulative regret")
        self.chart.set_reference("Optimal machine")
        self.more = button(
            "Add games…", "plus", tip="Or drop them here", on_click=self.ask_for_more
        )
        self.clear = button("Clear", "broom", on_click=lambda: self.score([]))
        self.csv = button("Save CSV…", "table", "primary", on_click=self.ask_to_save_csv)
        self.figure = button("Save chart…", "image-outline", on_click=self._ask_to_save_figure)
        self.board.opened.connect(self._open_debrief)
        self._lay_out()
        self.score([])

    def add(self, paths: Sequence[Path]) -> None:
        self.score([*self.paths, *(path for path in paths if path not in self.paths)])

    def score(self, paths: Sequence[Path]) -> None:
        if self._job is not None:
            self._job.cancel()
        self.paths, self._job = list(paths), None
        self._show(mark_games([]))
        if paths:
            self.summary.setText("Replaying the games…")
            call = partial(mark_games, self.paths)
            self._job = self._context.worker.submit(self, call, done=self._show)

    def ask_for_more(self) -> None:
        kinds = f"Saved games and zip files (*{SUFFIX} *{ZIP_SUFFIX})"
        self._context.files.ask_to_open_several([kinds], self.add)

    def ask_to_save_csv(self) -> None:
        self._ask_to_save("leaderboard.csv", save_marks)

    def _ask_to_save_figure(self) -> None:
        self._ask_to_save("class regret.png", save_class_figure)

    def _ask_to_save(self, name: str, write: Callable[[Marks, Path], None]) -> None:
        def save(marks: Marks, path: Path) -> None:
            saved = partial(self._context.toast, f"Saved {path.name}")
            self._context.worker.submit(
                self, partial(write, marks, path), done=lambda _: saved(), vital=True
            )

        if self.marks is not None:
            self._context.files.ask_to_save("Save", name, partial(save, self.marks))

    def _open_debrief(self, file: HandIn) -> None:
        load = partial(file.load, MAX_WINDOW_MACHINES)
        in_background(self, load, partial(self._context.open_game, "duel"))

    def _show(self, marks: Marks) -> None:
        found = bool(marks.games or marks.skipped)
        self.marks, self._job = marks if found else None, None
        self.title.setText((marks.ranked and marks.ranked[0].title) or "Class results")
        by = "their calls" if marks.calling else "regret"
        counts = f"{len(marks.ranked):,} ranked by {by}, {len(marks.flagged):,} flagged"
        counts += f", {len(marks.skipped):,} skipped" if marks.skipped else ""
        self.summary.setText(counts if found else "Drop saved games, a folder or a zip file here.")
        self.board.show_marks(marks)
        self.flags.show_marks(marks)
        self._flag_card.setVisible(bool(marks.flagged or marks.skipped))
        self._chart_card.setVisible(not marks.calling)
        self.csv.setEnabled(found)
        self.figure.setEnabled(marks.curve is not None)
        self.chart.set_drifts(marks.ranked[0].drifts if marks.ranked else [])
        self.chart.set_series(class_lines(marks))

    def _lay_out(self) -> None:
        head = QHBoxLayout()
        head.addWidget(self.title)
        head.addSpacing(8)
        head.addWidget(self.summary, 1)
        for each in (self.more, self.clear, self.figure, self.csv):
            head.addWidget(each)
        board, chart = Card("Leaderboard"), Card("The class against the algorithms")
        self._chart_card, self._flag_card = chart, Card("Not counted")
        board.body.addWidget(self.board)
        chart.body.addWidget(self.chart)
        self._flag_card.body.addWidget(self.flags)
        right = QVBoxLayout()
        right.addWidget(chart, 3)
        right.addWidget(self._flag_card, 2)
        both = QHBoxLayout()
        both.addWidget(board, 3)
        both.addLayout(right, 2)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(head)
        layout.addLayout(both, 1)
        layout.addWidget(label(CAVEAT, "muted", wrap=True))
