"""The Lab: a set-up on the left, and what thousands of runs make of it on the right."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSplitter, QVBoxLayout, QWidget

from bandit_core.config.figure_spec import MAX_FIGURES, FigureSpec
from bandit_core.config.setup import Setup
from bandit_core.environment.machines import BernoulliMachines
from bandit_core.errors import InputError
from bandit_core.game.game import Game
from bandit_core.lab import PlayerResult
from bandit_core.policies import Policy
from bandit_core.report.file_names import file_stem
from bandit_core.report.problem_plots import positions
from bandit_gui.screens.lab.document import LabDocument
from bandit_gui.screens.lab.exports import ExportMenu
from bandit_gui.screens.lab.model import LabModel, LabResults
from bandit_gui.screens.lab.plot_card import PlotCard
from bandit_gui.screens.lab.ranking_card import RankingCard
from bandit_gui.screens.lab.session import is_built_in
from bandit_gui.screens.lab.sidebar import PAGES, Sidebar
from bandit_gui.screens.lab.status import Status
from bandit_gui.screens.lab.titles import without_stale_title
from bandit_gui.screens.lab.undo_keys import REDO_KEYS, UNDO_KEYS, UndoKeys
from bandit_gui.services.context import AppContext, ScreenName
from bandit_gui.services.screen import Screen
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.preset_menu import PresetMenu
from bandit_gui.widgets.text import literal

# Machine-rounds, about ten seconds' work. A remembered set-up beyond this waits to be asked.
_UNASKED_WORK = 10**10
_RANKING_SHARE = 0.36  # of the height, at most, until the user drags the divider


class LabScreen(Screen):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        document = self.document = LabDocument(context.settings, context.files.write, self)
        self.sidebar = Sidebar(document)
        self.model = LabModel(context.worker, self, document)
        self.status = Status(document, self.model)
        self.plot, self.ranking = PlotCard(), RankingCard()
        self.presets = PresetMenu(self)
        add_action(self.presets, "&Blank experiment", self.new)
        self.presets.addSeparator()
        self.exports = ExportMenu(context, self, self.model, self._view, lambda: self.ranking.by)
        self.earlier = QMenu("Earlier e&xperiments", self)
        self._make_menus()
        self._followed = document.setup  # what the plot's controls were last told of
        self._named: str | float | None = None  # the problem that the figure on show names
        # Unless the Lab was built to be handed a set-up, it finds one once it has been painted.
        self._opening = QTimer(self, singleShot=True, interval=30)
        UndoKeys(self)
        self._arrange()
        self._connect()
        self._show_figures()
        self._follow_setup()
        self._opening.start()

    @property
    def path(self) -> Path | None:
        """The set-up's own file, if it has one."""
        return self.document.path

    def _arrange(self) -> None:
        # It has its parent first, as each change of ancestor restyles all that it holds.
        self._split = QSplitter(
            Qt.Orientation.Vertical, self, childrenCollapsible=False, handleWidth=8
        )
        self._split.addWidget(self.plot)
        self._split.addWidget(self.ranking)
        self._split.setStretchFactor(0, 1)
        results = QVBoxLayout()
        results.setSpacing(6)
        results.addWidget(self.status)
        results.addWidget(self._split, 1)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 8, 10, 10)
        layout.setSpacing(8)
        layout.addWidget(self.sidebar)
        layout.addLayout(results, 1)

    def _make_menus(self) -> None:
        edit, lab = self._menus = [QMenu("&Edit", self), QMenu("&Lab", self)]
        self.undo = add_action(edit, "&Undo", self.document.undo, *UNDO_KEYS)
        self.redo = add_action(edit, "&Redo", self.document.redo, *REDO_KEYS)
        for action in (self.undo, self.redo):
            action.setAutoRepeat(True)
        edit.addSeparator()
        add_action(edit, "Change the &title", self.status.title.begin, "F2")
        add_action(edit, "&Add a player…", self._add_player, "A")
        add_action(edit, "&Vary the problem…", self._vary, "V")
        add_action(edit, "Add this &figure to the set-up", self._keep_figure)
        self.chart_only = add_action(lab, "&Chart only", self._show_chart_only, "C", checked=False)
        self._of_problems = [
            add_action(lab, "&Next problem", partial(self.status.picker.turn, 1), "]"),
            add_action(lab, "Pre&vious problem", partial(self.status.picker.turn, -1), "["),
            add_action(lab, "Open this problem &alone", self.status.picker.open.click),
        ]
        lab.addSeparator()
        for submenu in (self.presets, self.earlier, self.ranking.menu, self.exports):
            lab.addMenu(submenu)

    def _connect(self) -> None:
        document = self.document
        self._opening.timeout.connect(document.begin)
        document.remarked.connect(self.context.toast)
        document.retracted.connect(self.context.toaster.withdraw)
        document.failed.connect(self.context.error)
        document.opened.connect(self._show_figures)
        document.changed.connect(self._follow_setup)
        document.resumed.connect(self._resume)
        self.sidebar.players.added.connect(self.plot.controls.show_all_players)
        self.model.answered.connect(self._show_answer)
        self.status.run_requested.connect(self.run_or_pause)
        self.plot.controls.changed.connect(self._follow_view)
        self.plot.point_picked.connect(self._pick)
        self.plot.bars.picked.connect(partial(self._pick, ""))
        self.ranking.run_chosen.connect(self._open_run)
        self.ranking.height_wanted.connect(self._share_height)
        self.presets.chosen.connect(self.open_setup)
        self.earlier.aboutToShow.connect(self._list_earlier)
        self.context.policies_changed.connect(self._reload_policies)

    # The window's hooks

    def open_setup(self, setup: Setup, path: Path | None = None) -> None:
        self.document.open(setup, path)

    def open_game(self, game: Game, round: int | None = None, player: int | None = None) -> None:
        self.open_setup(without_stale_title(game.to_setup()))

    def seat_policy(self, policy: Policy) -> None:
        if not self.document.begun:  # An edit now would take the remembered set-up's place.
            self.document.session.expect(policy)
        elif all(entry.policy != policy.name for entry in self.sidebar.players.entries):
            self.sidebar.players.add_policy(policy)

    def run_or_pause(self) -> None:
        if self.model.batch.busy:
            self.model.stop()
        elif self.model.faults or not self.model.up_to_date:
            self.model.retry()
            self.document.edit()

    def step(self) -> None:
        self.plot.controls.turn(1)

    def back(self) -> None:
        self.plot.controls.turn(-1)

    def new(self) -> None:
        self.open_setup(Setup(machines=BernoulliMachines(kind="bernoulli", p=[0.6, 0.4])))
        self._turn_to("Players")

    def save(self) -> None:
        if self.path is None:
            self.save_as()
        else:
            self.document.save()

    def save_as(self) -> None:
        suggestion = self.path or f"{file_stem(self.document.setup.title, 'experiment')}.toml"
        self.context.files.ask_to_save("Save the set-up", suggestion, self.document.save)

    def header_controls(self) -> QWidget:
        controls = QWidget()
        row = QHBoxLayout(controls)
        row.setContentsMargins(0, 0, 0, 0)
        presets = button("Presets", "playlist-star", tip="The experiments of the courses")
        presets.setMenu(self.presets)
        save = button("Save set-up", "content-save-outline", on_click=self.save)
        export = button("Export", "export-variant", tip="Figures and CSV of finished results")
        export.setMenu(self.exports)
        alone = button(
            "", "fit-to-screen-outline", tip="Chart only (C)", on_click=self.chart_only.trigger
        )
        alone.setCheckable(True)
        self.chart_only.toggled.connect(alone.setChecked)
        for each in (presets, save, export, alone):
            row.addWidget(each)
        return controls

    def menus(self) -> list[QMenu]:
        return self._menus

    def shortcuts(self) -> list[tuple[str, str]]:
        return [("Space", "Cancel, or run again"), ("Left, Right", "Previous or next plot")]

    def shown(self) -> None:
        if self._opening.isActive():  # Building the screen may have used its time up.
            self._opening.start()

    def shutdown(self) -> None:
        self._opening.stop()
        self.document.session.flush()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.chart_only.isChecked():
            self.chart_only.trigger()
        super().keyPressEvent(event)

    # The set-up

    def _list_earlier(self) -> None:
        self.earlier.clear()
        for each in self.document.session.earlier():
            text = f"{literal(each.summary)}\t{each.replaced}"
            add_action(self.earlier, text, partial(self.document.bring_back, each))
        if self.earlier.isEmpty():
            self.earlier.addAction("None has been replaced").setEnabled(False)

    def _resume(self) -> None:
        self._follow_setup()
        setups = [problem.setup for problem in self.document.setup.each_problem()]
        if (
            sum(s.runs * s.rounds * s.machines.size * len(s.entrants()) for s in setups)
            <= _UNASKED_WORK
        ):
            self.model.run()
        self._reload_policies()
        absent = self.document.session.absent
        if names := ", ".join(dict.fromkeys(entry["policy"] for entry in absent)):
            self.context.toast(f"To bring back {names}, load it from File > Your own algorithm.")

    def _show_figures(self) -> None:
        self._followed = self.document.setup
        self.plot.controls.set_figures(self._followed)

    def _follow_setup(self) -> None:
        before, setup, controls = self._followed, self.document.setup, self.plot.controls
        self._followed = setup
        if setup.figures != before.figures:
            added = len(setup.figures) > len(before.figures)
            controls.set_figures(setup, len(setup.figures) - 1 if added else 0)
        if setup.varied and not before.varied:
            controls.turn_to("problem")
        elif before.varied and not setup.varied and controls.unzoomed.plot == "problem":
            controls.turn_to("regret")
        self.undo.setEnabled(self.document.can_undo)
        self.redo.setEnabled(self.document.can_redo)
        for action in self._of_problems:
            action.setEnabled(setup.varied)

    def _turn_to(self, page: str) -> None:
        if self.chart_only.isChecked():
            self.chart_only.trigger()
        self.sidebar.tabs.setCurrentIndex(PAGES.index(page))

    def _add_player(self) -> None:
        self._turn_to("Players")
        self.sidebar.players.add.showMenu()

    def _vary(self) -> None:
        self._turn_to("Vary")
        self.sidebar.vary.what.setFocus()
        self.sidebar.vary.what.showPopup()

    def _keep_figure(self) -> None:
        view, figures = self._view(), self.document.draft.figures
        if view not in figures:
            if len(figures) == MAX_FIGURES:
                raise InputError(
                    f"The set-up already has {MAX_FIGURES} figures, which is the limit."
                )
            self.document.edit(figures=(figures := [*figures, view]))
        self.context.toast(f"This is figure {figures.index(view) + 1} of the set-up.")

    def _reload_policies(self) -> None:
        players = self.sidebar.players
        if self.document.begun:
            players.entries += self.document.session.returning()
        players.reload()
        if not all(map(is_built_in, players.entries)):
            self.document.edit(players=list(players.entries))

    # The results

    def _view(self) -> FigureSpec:
        view = self.plot.controls.view
        return self.model.answer.aimed(view) if self.model.answer else view

    def _follow_view(self) -> None:
        """A figure that names a problem chooses it."""
        view, picker = self.plot.controls.unzoomed, self.status.picker
        picker.worst.setVisible(view.plot == "parameter")
        self.plot.lines.point_hint = "click to choose" if view.plot == "problem" else ""
        if view.problem != self._named:
            self._named = view.problem
            picker.worst.setChecked(view.problem is None)
            for place, problem in enumerate(self.document.setup.each_problem()):
                if view.problem is not None and view.problem in (problem.label, problem.value):
                    self.document.choose_problem(place)

    def _pick(self, player: str, x: float) -> None:
        setup = self.document.setup
        if self.plot.controls.unzoomed.plot == "problem" and not self.document.clash:
            distances = [abs(place - x) for place in positions(setup)]
            self.ranking.table.choose(player)
            self.document.choose_problem(distances.index(min(distances)))

    def _show_answer(self) -> None:
        self.plot.show_answer(self.model.answer)
        self.ranking.show_answer(self.model.answer)

    def _show_chart_only(self, alone: bool) -> None:
        for part in (self.sidebar, self.ranking):
            part.setHidden(alone)
        self.setFocus()

    def _share_height(self, ranking: int) -> None:
        ranking = min(ranking, int(_RANKING_SHARE * self._split.height()))
        self._split.setSizes([self._split.height() - ranking - self._split.handleWidth(), ranking])

    def _open_run(
        self, answer: LabResults, player: PlayerResult, which: str, screen: ScreenName
    ) -> None:
        results, run = answer.results, getattr(player, which)
        game = results.game(player, run, catch_up=False, seat=answer.styles[player.label])
        self.context.open_game(screen, game, None, 0)
        cut = (
            f" A game holds its first {game.rounds:,} rounds."
            if game.rounds < results.setup.rounds
            else ""
        )
        who = f"{player.label} on {player.problem}" if player.problem else player.label
        self.context.toast(f"Run {run + 1:,} of {who}: its {which.removesuffix('_run')}.{cut}")
