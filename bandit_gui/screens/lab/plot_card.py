"""The plot, between its tabs and its options."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget

from bandit_core.config.figure_spec import FigureSpec
from bandit_core.errors import InputError
from bandit_core.limits import MAX_PLAYERS
from bandit_core.report.plot import Plot
from bandit_core.report.plots import make_plot
from bandit_gui.screens.lab.model import LabResults
from bandit_gui.screens.lab.preparer import Preparer
from bandit_gui.screens.lab.view_controls import ViewControls
from bandit_gui.widgets.charts import BarChart, Bars
from bandit_gui.widgets.charts.chart import Chart
from bandit_gui.widgets.charts.plots import PlotChart, limits_of
from bandit_gui.widgets.controls import Card
from bandit_gui.widgets.painting import RIGHT
from bandit_gui.widgets.text import ElidedLabel, label, tooltip

_WAITING = "The curves appear as the first runs come in."


class PlotCard(Card):
    point_picked = Signal(str, float)  # a line's label and an x; `lines.point_hint` says what for

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Plot")
        self._answer: LabResults | None = None
        self._kind = ""  # of the plot last asked for
        self._preparer = Preparer(self)
        self.controls = ViewControls(self._zoomed_ranges)
        self.lines, self.bars = PlotChart(), BarChart()
        self.caption = ElidedLabel(role="note")
        self.notice = label(role="muted", wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._charts = QStackedWidget()
        self._charts.addWidget(self.lines)
        self._charts.addWidget(self.bars)
        self._charts.addWidget(self.notice)
        self.caption.setAlignment(RIGHT)
        self.controls.options.addStretch(1)
        self.controls.options.addWidget(self.controls.figure)
        self.controls.options.addWidget(self.controls.style_button)
        self.body.setContentsMargins(12, 4, 12, 8)
        self.body.addWidget(self.controls)
        self.body.addWidget(self._charts, 1)
        self.body.addWidget(self.caption)
        self.body.addLayout(self.controls.options)
        self.body.setSpacing(3)
        self.lines.point_picked.connect(self.point_picked)
        self.controls.changed.connect(self._draw)
        for chart in (self.lines, self.bars):
            chart.hidden_changed.connect(partial(self._hide, chart))
            chart.canvas.picked.connect(lambda _, chart=chart: chart.setFocus())  # for Ctrl+C

    def show_answer(self, answer: LabResults | None) -> None:
        self._answer = answer
        self._draw()

    def _draw(self) -> None:
        view = self.controls.unzoomed
        if answer := self._answer:
            self.controls.show_results(answer.results.setup, answer.chosen.results)
        work = partial(_plot, answer, view)
        slow = view.plot == "estimates" and answer is not None and len(answer.results) > 0
        if slow and (self._kind != view.plot or self._charts.currentWidget() is self.notice):
            self._show(Plot("", "", [], note="Replaying the run…"))
        self._kind = view.plot
        self._preparer.prepare(answer, work, self._show, slow=slow)

    def _show(self, plot: Plot) -> None:
        chart = self.bars if plot.groups else self.lines
        self.notice.setText(plot.note)
        self._charts.setCurrentWidget(chart if plot.lines else self.notice)
        notes = [
            plot.caption.removesuffix("."),
            plot.note[:1].upper() + plot.note[1:],
            "Scored rounds shaded" if plot.window else "",
        ]
        self.caption.setText(". ".join(filter(None, notes)) if plot.lines else "")
        self.caption.setToolTip(tooltip(self.caption.text()))
        chart.set_hidden(plot.hidden)
        if plot.groups:
            self._draw_bars(plot)
        else:
            self.lines.show_plot(plot, cumulative=self.controls.unzoomed.plot == "regret")

    def _draw_bars(self, plot: Plot) -> None:
        bars = [Bars(x.label, x.y, x.style, x.low, x.high) for x in plot.lines if not x.reference]
        self.bars.set_labels(plot.x_label, plot.y_label)
        self.bars.set_unit(plot.unit)
        self.bars.set_limits(*limits_of(plot))
        self.bars.set_bars(plot.groups, bars, [line for line in plot.lines if line.reference])

    def _hide(self, chart: Chart) -> None:
        self.controls.edit(hide=sorted(chart.hidden)[:MAX_PLAYERS])

    def _zoomed_ranges(self) -> dict[str, Sequence[float]]:
        chart = self._charts.currentWidget()
        if not isinstance(chart, Chart) or not chart.zoom:
            return {}
        return {"x_range": chart.zoom, "y_range": (chart.y_scale.low, chart.y_scale.high)}


def _plot(answer: LabResults | None, view: FigureSpec) -> Plot:
    if answer is None or not len(answer.results):
        nobody = answer and answer.complete
        return Plot("", "", [], note="Add a player to see it run." if nobody else _WAITING)
    if view.plot == "estimates" and not answer.complete:  # or it would be replayed at each report
        return Plot("", "", [], note="The run is replayed once all are in.")
    try:
        return make_plot(answer.results, answer.aimed(view), answer.styles)
    except InputError as error:
        return Plot("", "", [], note=str(error) if answer.complete else _WAITING)
