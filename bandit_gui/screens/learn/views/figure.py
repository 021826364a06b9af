"""A lesson's figure, simulated as it is asked for, with the players ranked under it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout

from bandit_core.lab import Results
from bandit_core.lab.ranking import ranking
from bandit_core.lessons.lesson import StepFigure
from bandit_core.lessons.placeholders import MEASURES
from bandit_core.report.plot import Plot
from bandit_core.report.plots import make_plot
from bandit_gui.jobs.batch import Batch
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.charts.plots import PlotChart
from bandit_gui.widgets.controls import Card, button
from bandit_gui.widgets.painting import LEFT
from bandit_gui.widgets.table import Heading, ReadOnlyTable
from bandit_gui.widgets.text import ElidedLabel

_COLUMNS = {"regret": "Regret", "reward": "Reward per round", "best": "Best machine"}
_MOST_ROWS = 6


class FigureView(Card):
    measured = Signal()

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.figure: StepFigure | None = None
        self.results: Results | None = None  # once they are complete
        self._shown: Results | None = None
        self._picked: int | None = None
        self._labels: list[str] = []
        self.chart, self.ranking = PlotChart(), ReadOnlyTable("Ranking", stretch=1)
        self.caption = ElidedLabel(role="muted")
        self.to_lab = button("Open in the Lab", "flask", on_click=self._open_in_lab)
        self._batch = Batch(context.worker, self)
        self._batch.progressed.connect(self._progress)
        self._batch.advanced.connect(self._draw)
        self._batch.finished.connect(self._finish)
        self._batch.failed.connect(lambda error: self.caption.setText(str(error)))
        foot = QHBoxLayout()
        foot.addWidget(self.caption, 1)
        foot.addWidget(self.to_lab)
        self.body.addWidget(self.chart, 1)
        self.body.addWidget(self.ranking)
        self.body.addLayout(foot)

    def prepare(self, figure: StepFigure) -> None:
        """Start simulating, so that the figure is ready once the student has predicted it."""
        self._picked = None
        if figure is not self.figure:
            self.figure, self.results = figure, None
            self._labels = [entrant.label for entrant in figure.setup.entrants()]
            self._draw(None)
            self._progress(0.0, None)
            self._batch.run(figure.setup)

    def mark_pick(self, player: int) -> None:
        self._picked = player
        self.refresh()

    def refresh(self) -> None:
        standings, labels = ranking(self._shown) if self._shown else [], self._labels

        def cells(row: int) -> list[str]:
            assert self._shown
            standing = standings[row]
            player, setup = standing.player, self._shown.setup
            picked = self._picked is not None and player.label == labels[self._picked]
            place = (
                f"{min([standing.place, *standing.level_with])}{'=' if standing.level_with else ''}"
            )
            measures = [MEASURES[name](player, setup) for name in _COLUMNS]
            return [place, f"{player.label}   ← your pick" if picked else player.label, *measures]

        headings = [Heading(""), Heading("Player", LEFT), *map(Heading, _COLUMNS.values())]
        self.ranking.show_rows(headings, len(standings), cells)
        self.ranking.setFixedHeight(self.ranking.height_for(min(len(labels), _MOST_ROWS)))

    def _progress(self, fraction: float, compiling: str | None) -> None:
        doing = (
            f"Compiling {compiling}, once on this computer"
            if compiling
            else f"Simulating: {fraction:.0%}"
        )
        self.caption.setText(doing)

    def _finish(self, results: Results) -> None:
        if not self._batch.busy:
            self.results = results
            self._draw(results)
            self.measured.emit()

    def _draw(self, results: Results | None) -> None:
        plot = Plot("", "", [])
        if results and self.figure:
            styles = {label: seat for seat, label in enumerate(self._labels, 1)}
            if any(player.label not in styles for player in results):
                return  # the last step's figure, still arriving
            plot = make_plot(results, self.figure.view, styles)
        self._shown = results
        self.chart.set_note(plot.note)
        self.chart.show_plot(plot)
        self.caption.setText(plot.caption)
        self.refresh()

    def _open_in_lab(self) -> None:
        if self.figure:
            self._context.open_setup("lab", self.figure.setup.changed(figures=[self.figure.view]))
