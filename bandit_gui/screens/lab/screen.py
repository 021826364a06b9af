"""The Lab: a set-up on the left, and what thousands of runs make of it on the right."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSplitter, QVBoxLayout, QWidget

from bandit_core.config.setup import Setup
from bandit_core.config.toml import layout_of, load_preset, save_setup
from bandit_core.errors import InputError
from bandit_core.game.game import Game
from bandit_core.lab import PlayerResult
from bandit_core.policies import Policy
from bandit_core.report.export import file_stem
from bandit_gui.screens.lab.exports import ExportMenu
from bandit_gui.screens.lab.model import LabModel, LabResults
from bandit_gui.screens.lab.plot_card import PlotCard
from bandit_gui.screens.lab.ranking_card import RankingCard
from bandit_gui.screens.lab.session import LabSession, Remembered, is_built_in
from bandit_gui.screens.lab.sidebar import Sidebar
from bandit_gui.screens.lab.status import Status
from bandit_gui.services.context import AppContext, ScreenName
from bandit_gui.services.documents import check_fits
from bandit_gui.services.files import Home
from bandit_gui.services.screen import Screen
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.preset_menu import PresetMenu
from bandit_gui.widgets.text import literal

FIRST_PRESET = "miller-comparison"
# Machine-rounds, about ten seconds' work. A remembered set-up beyond this waits to be asked.
_UNASKED_WORK = 10**10
_RANKING_SHARE = 0.36  # of the height, at most, until the user drags the divider


class LabScreen(Screen):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._home: Home | None = None
        self._unsaved = self._opened = False
        self._shown = 0  # counts the experiments that have been on show
        self.sidebar = Sidebar(load_preset(FIRST_PRESET))
        self.model = LabModel(context.worker, self, self.sidebar.players.seats)
        self.status = Status(self.model)
        self.plot, self.ranking = PlotCard(), RankingCard()
        self.presets = PresetMenu(self)
        self.exports = ExportMenu(context, self, self.model, lambda: self.plot.controls.view)
        self.earlier = QMenu("Earlier e&xperiments", self)
        self._session = LabSession(context, self)
        # Unless the Lab was built to be handed a set-up, it finds one once it has been painted.
        self._opening = QTimer(self, singleShot=True, interval=30)
        self._arrange()
        self._connect()
        self.status.show_setup(self.sidebar.setup)
        self.plot.controls.set_figures(self.sidebar.setup)
        self._opening.start()

    @property
    def path(self) -> Path | None:
        """The set-up's own file, if it has one."""
        return self._home.path if self._home else None

    def _arrange(self) -> None:
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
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

    def _connect(self) -> None:
        self._opening.timeout.connect(self._open_first)
        self.sidebar.changed.connect(self._edited)
        self.sidebar.refused.connect(self.model.refuse)
        self.sidebar.players.added.connect(self.plot.controls.show_all_players)
        self.model.answered.connect(self._show_answer)
        self.status.run_requested.connect(self.run_or_pause)
        self.ranking.run_chosen.connect(self._open_run)
        self.ranking.height_wanted.connect(self._share_height)
        self.presets.chosen.connect(self.open_setup)
        self.earlier.aboutToShow.connect(self._list_earlier)
        self.context.policies_changed.connect(self._reload_policies)

    # The window's hooks

    def open_setup(self, setup: Setup, path: Path | None = None) -> None:
        check_fits(setup)
        self._opening.stop()
        unsaved = self._unsaved or not self._opened
        self._session.leave(unsaved)
        last = self._session.last()
        self._session.keep(setup)
        self._session.flush()
        if unsaved and last and last != self._session.last():
            what = "edited set-up" if self._opened else "last experiment"
            news = f"Your {what} was replaced. It is in Lab > Earlier experiments."
            back = partial(self._go_back, self.sidebar.setup, self._home)
            self.context.toast(
                news, "Undo", back if self._opened else partial(self._bring_back, last)
            )
        self._show(setup, Home(path) if path else None)
        self._unsaved = path is None and setup.machines.kind == "data"  # an import is work too
        self.model.ask(setup)

    def open_game(self, game: Game, round: int | None = None, player: int | None = None) -> None:
        self.open_setup(game.to_setup())

    def seat_policy(self, policy: Policy) -> None:
        if not self._opened:  # An edit now would take the remembered set-up's place.
            self._session.expect(policy)
        elif all(entry.policy != policy.name for entry in self.sidebar.players.entries):
            self.sidebar.players.add_policy(policy)

    def run_or_pause(self) -> None:
        if self.model.batch.busy:
            self.model.stop()
        elif self.model.faults or not self.model.up_to_date:
            self.model.retry()
            self.sidebar.edit()

    def step(self) -> None:
        self.plot.controls.turn(1)

    def back(self) -> None:
        self.plot.controls.turn(-1)

    def new(self) -> None:
        self.open_setup(load_preset(FIRST_PRESET))

    def save(self) -> None:
        if self._home is None:
            self.save_as()
        else:
            self._save(self._home)

    def save_as(self) -> None:
        name = f"{file_stem(self.sidebar.setup.title, 'experiment')}.toml"
        suggestion = self.path or name
        self.context.files.ask_to_save("Save the set-up", suggestion, lambda p: self._save(Home(p)))

    def header_controls(self) -> QWidget:
        controls = QWidget()
        row = QHBoxLayout(controls)
        row.setContentsMargins(0, 0, 0, 0)
        presets = button("Presets", "playlist-star", tip="The experiments of the courses")
        presets.setMenu(self.presets)
        save = button("Save set-up", "content-save-outline", on_click=self.save)
        export = button("Export", "export-variant", tip="Figures and CSV of finished results")
        export.setMenu(self.exports)
        for each in (presets, save, export):
            row.addWidget(each)
        return controls

    def menus(self) -> list[QMenu]:
        menu = QMenu("&Lab", self)
        add_action(menu, "&Add a player…", self._add_player, "A")
        add_action(menu, "Add this &figure to the set-up", self._keep_figure)
        menu.addSeparator()
        for submenu in (self.presets, self.earlier, self.ranking.menu, self.exports):
            menu.addMenu(submenu)
        return [menu]

    def shortcuts(self) -> list[tuple[str, str]]:
        return [("Space", "Cancel, or run again"), ("Left, Right", "Previous or next plot")]

    def shutdown(self) -> None:
        self._opening.stop()
        self._session.flush()

    # The set-up

    def _open_first(self) -> None:
        if last := self._session.last():
            self._session.recall(last, partial(self._resume_from, last), self._start_afresh)
        else:
            self._resume(self.sidebar.setup)

    def _list_earlier(self) -> None:
        self.earlier.clear()
        for each in self._session.earlier():
            text = f"{literal(each.summary)}\t{each.replaced}"
            add_action(self.earlier, text, partial(self._bring_back, each))
        if self.earlier.isEmpty():
            self.earlier.addAction("None has been replaced").setEnabled(False)

    def _bring_back(self, which: Remembered) -> None:
        def found(setup: Setup) -> None:
            self._session.leave(self._unsaved)
            self._resume_from(which, setup)

        self._session.recall(which, found, self.context.error)

    def _resume_from(self, which: Remembered, setup: Setup) -> None:
        self._session.resume(which)
        self._resume(setup)

    def _resume(self, setup: Setup) -> None:
        self._show(setup, None)
        self._unsaved = setup != load_preset(FIRST_PRESET) or bool(self._session.absent)
        if setup.runs * setup.rounds * setup.machines.size * len(setup.entrants()) <= _UNASKED_WORK:
            self.model.ask(setup)
        self._reload_policies()
        if names := ", ".join(dict.fromkeys(entry["policy"] for entry in self._session.absent)):
            self.context.toast(f"To bring back {names}, load it from File > Your own algorithm.")

    def _start_afresh(self, problem: str) -> None:
        self.context.toast(problem)
        self._resume(self.sidebar.setup)

    def _go_back(self, setup: Setup, home: Home | None) -> None:
        self.open_setup(setup)
        self._home, self._unsaved = home, True

    def _show(self, setup: Setup, home: Home | None) -> None:
        self._home, self._unsaved, self._opened = home, False, True
        self._shown += 1
        self.model.forget()
        self.sidebar.show_setup(setup)
        self.status.show_setup(setup)
        self.plot.controls.set_figures(setup)

    def _edited(self, setup: Setup) -> None:
        self._opening.stop()
        self._unsaved = self._opened = True
        self.status.show_setup(setup)
        self._session.keep(setup)
        self.model.ask(setup)

    def _save(self, home: Home) -> None:
        if problem := self.sidebar.clash:
            raise InputError(f"Mend the set-up before saving it. {problem}")
        setup, source, shown = self.sidebar.setup, self.path, self._shown

        def write(path: Path) -> None:
            save_setup(setup, path, (source and layout_of(source)) or None)

        def done() -> None:
            if shown == self._shown:  # or Save would write another experiment to this one's file
                self._home, self._unsaved = home, setup is not self.sidebar.setup

        self.context.files.write(home, write, done)

    def _add_player(self) -> None:
        self.sidebar.tabs.setCurrentIndex(0)
        self.sidebar.players.add.showMenu()

    def _keep_figure(self) -> None:
        view, figures = self.plot.controls.view, self.sidebar.setup.figures
        if view not in figures:
            self.sidebar.edit(figures=(figures := [*figures, view]))
            self.plot.controls.set_figures(self.sidebar.setup, len(figures) - 1)
        self.context.toast(f"This is figure {figures.index(view) + 1} of the set-up.")

    def _reload_policies(self) -> None:
        players = self.sidebar.players
        if self._opened:
            players.entries += self._session.returning()
        players.reload()
        if not all(map(is_built_in, players.entries)):
            self.sidebar.edit(players=list(players.entries))

    # The results

    def _show_answer(self) -> None:
        self.plot.show_answer(self.model.answer)
        self.ranking.show_answer(self.model.answer)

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
        self.context.toast(
            f"Run {run + 1:,} of {player.label}: its {which.removesuffix('_run')}.{cut}"
        )
