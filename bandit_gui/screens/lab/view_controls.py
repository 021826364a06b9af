"""What to plot, and how."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QMenu,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from bandit_core.config.figure_spec import (
    MAX_SINGLE_RUN,
    MAX_SINGLE_RUNS,
    MAX_SPAN,
    PLOTS,
    STOPPING_MEASURES,
    FigureSpec,
    PlotKind,
)
from bandit_core.config.setup import Setup
from bandit_core.lab import Results
from bandit_core.lab.lai_robbins import obstacle
from bandit_core.lab.reported import has_one_best, reports_stopping
from bandit_core.report.plots import chosen_players
from bandit_core.report.scores import SCORES
from bandit_gui.screens.lab.figure_editor import FigureEditor
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.editor import Choice, EditorDialog
from bandit_gui.widgets.numbers import Bounds, NumberBox, NumberListBox
from bandit_gui.widgets.text import label, tooltip

_USUAL = [kind for kind, plot in PLOTS.items() if plot.usual]
_SMOOTHINGS = {
    "none": "No smoothing",
    "exponential": "Exponential",
    "savitzky-golay": "Savitzky-Golay",
}
_BANDS = {
    "interval": "95% interval",
    "sd": "± 1 sd of runs",
    "quantiles": "Quantiles of runs",
    "runs": "20 runs behind",
    "none": "No band",
}
_SINGLE = "single"  # in the list of bands: chosen runs, and no mean
_AGAINST = {"regret": "Against regret", "stopped": "Against rounds to stop"}
# Each plot keeps its own.
_OWN = ("log_x", "log_y", "x_label", "y_label", "x_range", "y_range", "references", "runs")
_ALL_PLAYERS: dict[str, Any] = {"policies": None, "best": False, "horizons": None, "title": None}
_LAI_ROBBINS = "The least that regret can grow by, in the limit of very many rounds."
_PLAIN = FigureSpec()  # The first one builds the validator, so it is made on import.


class ViewControls(QWidget):
    changed = Signal()

    def __init__(self, zoomed_ranges: Callable[[], dict[str, Sequence[float]]]) -> None:
        super().__init__()
        self.unzoomed, self._zoomed_ranges = _PLAIN, zoomed_ranges
        self._figures: Sequence[FigureSpec] = ()
        self._own: dict[PlotKind, dict[str, Any]] = {}
        self._results: Results | None = None
        self._kinds: list[PlotKind] = []  # of the tabs
        self._suited: list[PlotKind] = []  # those that this set-up calls for
        self._extra: list[PlotKind] = []  # the last one that was asked for
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Plot")
        self.more = button("More  ", role="flat", tip="Other plots")  # the spaces clear its arrow
        self.more.setMenu(menu := QMenu(self))
        self._others = {
            kind: add_action(menu, plot.title, partial(self.turn_to, kind))
            for kind, plot in PLOTS.items()
            if not plot.usual
        }
        self.figure = Choice({}, "Figure of the set-up")
        self.figure.setMinimumContentsLength(16)
        self.smoothing = Choice(_SMOOTHINGS, "Smoothing")
        self.measure = Choice({name: each.short for name, each in SCORES.items()}, "Score")
        self.against, self.band = Choice(_AGAINST, "Across"), Choice({}, "Band")
        for choice in (self.smoothing, self.measure, self.against, self.band):
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.subject = Choice({}, "Player or machine")
        self.subject.setMinimumContentsLength(20)
        self.weight = NumberBox(
            0.9, name="Smoothing weight", bounds=Bounds(0, 1, False, False, True)
        )
        self.span = NumberBox(31, 3, MAX_SPAN, whole=True, name="Smoothing span")
        self.runs = NumberListBox([1], Bounds(1, MAX_SINGLE_RUN, True), "Runs to show")
        self.runs.setMaximumWidth(self.span.sizeHint().width())
        self._run = label("Run")
        self.weight.setToolTip("The weight of the past in each round")
        self.span.setToolTip("The points in each fit: an odd number")
        self.runs.setToolTip("The numbers of the runs to show")
        self.log_x, self.log_y = QCheckBox("Log x"), QCheckBox("Log y")
        self.lai_robbins = QCheckBox("Lai-Robbins rate")
        tip = "Labels, ranges, size and reference curves"
        self.style_button = button("Figure", "pencil-outline", "flat", tip, self.open_editor)
        self._arrange()
        self._connect()

    @property
    def view(self) -> FigureSpec:
        """What is on show, down to the zoom."""
        return self.unzoomed.changed(**self._zoomed_ranges())

    def _arrange(self) -> None:
        top = QHBoxLayout()
        top.setSpacing(0)
        top.addWidget(self.tabs)
        top.addWidget(self.more)
        top.addStretch(1)
        self.options = QHBoxLayout()
        self.options.setSpacing(10)
        for part in (
            *(self.subject, self.against, self.smoothing, self.weight, self.span, self.measure),
            *(self.band, self._run, self.runs, self.lai_robbins, self.log_x, self.log_y),
        ):
            self.options.addWidget(part)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(top)

    def _connect(self) -> None:
        self.tabs.currentChanged.connect(lambda index: self.turn_to(self._kinds[index]))
        self.figure.activated.connect(self._choose_figure)
        self.smoothing.activated.connect(lambda: self.edit(smoothing=self.smoothing.currentData()))
        self.measure.activated.connect(lambda: self.edit(measure=self.measure.currentData()))
        self.weight.changed.connect(lambda weight: self.edit(weight=weight))
        self.against.activated.connect(lambda: self.edit(against=self.against.currentData()))
        self.subject.activated.connect(self._choose_subject)
        self.band.activated.connect(self._choose_band)
        self.runs.changed.connect(self._set_runs)
        self.span.changed.connect(self._set_span)
        for key in ("log_x", "log_y", "lai_robbins"):
            tick = getattr(self, key)
            tick.clicked.connect(lambda _=False, k=key, t=tick: self.edit(**{k: t.isChecked()}))

    def set_figures(self, setup: Setup, current: int = 0) -> None:
        """A set-up's own figures. Without any, the Lab opens on regret."""
        figures = self._figures = setup.figures
        self._own, self._extra, self._suited = {}, [], _suited(setup)
        self.figure.clear()
        for number, view in enumerate(figures, 1):
            self.figure.addItem(f"Figure {number}: {view.title or PLOTS[view.plot].title}")
        self.figure.addItem("All players and rounds")
        narrowed = any(view.policies or view.best or view.horizons for view in figures)
        self.figure.setVisible(narrowed or len(figures) > 1)
        self.figure.setCurrentIndex(current)
        first = setup.default_figure("problem" if setup.varied else "regret")
        self._show(figures[current] if figures else first)

    def show_all_players(self) -> None:
        if self.unzoomed.policies or self.unzoomed.best:
            self._choose_figure(len(self._figures))

    def show_results(self, setup: Setup, results: Results) -> None:
        """Offer what suits them. They are of the chosen problem, where `setup` has several."""
        before, self._results = self._results, results
        if before is None or before.setup is not results.setup:
            reason = obstacle(results.setup)
            self.lai_robbins.setEnabled(reason is None)
            self.lai_robbins.setToolTip(tooltip(reason or _LAI_ROBBINS))
            self._suited = _suited(setup)
            self._offer_stopping(has_one_best(setup))
            self._list_tabs()
        if self.unzoomed.heeds("machine"):
            self._list_subjects(results)

    def _offer_stopping(self, offered: bool) -> None:
        self._others["error"].setVisible(offered)
        names = [name for name in SCORES if offered or name not in STOPPING_MEASURES]
        self.measure.set_options({name: SCORES[name].short for name in names})
        self.measure.choose(self.unzoomed.measure)

    def open_editor(self) -> None:
        dialog = EditorDialog(FigureEditor(self.view), "The figure", self)
        dialog.chosen.connect(self._show)
        dialog.open()

    def turn(self, step: int) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + step) % self.tabs.count())

    def _choose_figure(self, index: int) -> None:
        self.figure.setCurrentIndex(index)
        if index < len(self._figures):
            self._show(self._figures[index])
        else:
            self.edit(**_ALL_PLAYERS)

    def turn_to(self, kind: PlotKind) -> None:
        if kind != self.unzoomed.plot:
            own = {key: getattr(_PLAIN, key) for key in _OWN} | self._own.get(kind, {})
            if kind == "problem" and kind not in self._own:
                own["measure"] = "regret"
            self.edit(plot=kind, title=None if self.unzoomed.title else self.unzoomed.title, **own)

    def _list_tabs(self) -> None:
        shown = self.unzoomed.plot
        if shown not in _USUAL + self._suited[: 2 - len(self._extra)]:
            self._extra = [shown]
        # There is room for two tabs beyond the usual ones.
        suited = [kind for kind in self._suited if kind not in self._extra]
        kinds = _USUAL + suited[: 2 - len(self._extra)] + self._extra
        with QSignalBlocker(self.tabs):
            if kinds != self._kinds:
                self._kinds = kinds
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for kind in kinds:
                    self.tabs.setTabToolTip(self.tabs.addTab(PLOTS[kind].tab), PLOTS[kind].title)
            self.tabs.setCurrentIndex(kinds.index(shown))

    def _list_subjects(self, results: Results) -> None:
        """An item's data is a player's number, or a machine's number negated."""
        view = self.unzoomed
        options = {n: p.label for n, p in enumerate(chosen_players(results, view), 1)}
        names = enumerate(results.setup.machines.labels, 1)
        options |= {-n: f"{name}, for every player" for n, name in names}
        self.subject.set_options(options)
        self.subject.choose(-view.machine if view.machine else view.player)

    def _choose_subject(self) -> None:
        number = self.subject.currentData()
        self.edit(player=max(number, 1), machine=-number if number < 0 else None)

    def _list_bands(self, view: FigureSpec) -> None:
        self.band.set_options(_BANDS | ({_SINGLE: "Single runs"} if view.heeds("runs") else {}))
        self.band.choose(_SINGLE if view.runs and view.heeds("runs") else view.band)

    def _choose_band(self) -> None:
        if (band := self.band.currentData()) == _SINGLE:
            self.edit(runs=self.unzoomed.runs or [1])
        else:
            self.edit(band=band, runs=None)

    def _set_runs(self, runs: list[int]) -> None:
        self.edit(runs=runs[: MAX_SINGLE_RUNS if self.unzoomed.heeds("band") else 1])

    def _set_span(self, span: int) -> None:
        """To an odd number, in the direction of the change, so that Up and Down both work."""
        span += (1 if span > self.unzoomed.span else -1) * (span % 2 == 0)
        self.edit(span=span, order=min(self.unzoomed.order, span - 1))

    def edit(self, **keys: Any) -> None:
        for axis in "xy":  # A range that starts at 0 cannot stay on a log axis.
            ends = keys.get(f"{axis}_range", getattr(self.unzoomed, f"{axis}_range"))
            if keys.get(f"log_{axis}") and ends and ends[0] <= 0:
                keys[f"{axis}_range"] = None
        self._show(self.unzoomed.changed(**keys))

    def _show(self, view: FigureSpec) -> None:
        self.unzoomed, self._own[view.plot] = view, {key: getattr(view, key) for key in _OWN}
        self._list_tabs()
        self._list_bands(view)
        self.against.choose(view.against)
        self.runs.set_values(view.runs or [1])
        self.smoothing.choose(view.smoothing)
        self.measure.choose(view.measure)
        self.weight.set_value(view.weight)
        self.span.set_value(view.span)
        for key in ("log_x", "log_y", "lai_robbins"):
            getattr(self, key).setChecked(getattr(view, key))
        smoothed = view.heeds("smoothing")
        shown = {
            self.smoothing: smoothed,
            self.weight: smoothed and view.smoothing == "exponential",
            self.span: smoothed and view.smoothing == "savitzky-golay",
            self.measure: view.heeds("measure"),
            self.against: view.heeds("against"),
            self.subject: view.heeds("machine"),
            self.band: view.heeds("band"),
            self.runs: view.heeds("runs") and bool(view.runs or not view.heeds("band")),
            self._run: view.heeds("runs") and not view.heeds("band"),
            self.lai_robbins: view.heeds("lai_robbins"),
            self.log_x: view.plot != "pulls",
            self.log_y: view.plot != "pulls",
        }
        for part, visible in shown.items():
            part.setVisible(visible)
        self._name_figure()
        self.changed.emit()

    def _name_figure(self) -> None:
        """The list must not name a figure that is no longer on show."""
        view = self.unzoomed
        if view.policies or view.best or view.horizons:
            return  # The figure still chooses the players.
        alike = (i for i, f in enumerate(self._figures) if f.plot == view.plot and not f.policies)
        plain = (i for i in alike if not (self._figures[i].best or self._figures[i].horizons))
        exact = (i for i, figure in enumerate(self._figures) if figure == view)
        self.figure.setCurrentIndex(next(exact, next(plain, len(self._figures))))


def _suited(setup: Setup) -> list[PlotKind]:
    wanted: dict[PlotKind, bool] = {"problem": setup.varied, "error": reports_stopping(setup)}
    return [kind for kind in wanted if wanted[kind]]
