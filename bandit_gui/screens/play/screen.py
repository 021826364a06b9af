"""The Play screen: its parts, and what each key and button does."""

from functools import partial
from pathlib import Path
from time import monotonic

from PySide6.QtWidgets import QHBoxLayout, QMenu, QVBoxLayout, QWidget

from bandit_core.config.setup import Setup
from bandit_core.environment.machines import Machines
from bandit_core.game.game import Game
from bandit_core.numerics.rng import fresh_seed
from bandit_core.policies import Policy
from bandit_gui import theme
from bandit_gui.screens.play.controls import PlayControls
from bandit_gui.screens.play.drift_menu import DriftMenu, Recipe
from bandit_gui.screens.play.links import Links
from bandit_gui.screens.play.model import PlayModel
from bandit_gui.screens.play.new_game import first_setup, game_from, game_like, setup_with
from bandit_gui.screens.play.players_panel import PlayersPanel
from bandit_gui.screens.play.resume import ResumeCard
from bandit_gui.screens.play.title_bar import TitleBar
from bandit_gui.screens.play.transport import PlayTransport
from bandit_gui.services.context import AppContext
from bandit_gui.services.screen import Screen
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.game_view import GameChart, show_machines, spin_last
from bandit_gui.widgets.machines import MachineRow

SECONDS_BETWEEN_JOLTS = 1.5


class PlayScreen(Screen):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.model = PlayModel(self, Game(first_setup()))
        self.controls = PlayControls(self.model)
        self.title_bar = TitleBar()
        self.machines = MachineRow()
        self.transport = PlayTransport(context.settings, self.model.driver)
        self.drifts = DriftMenu(self)
        self.chart = GameChart()
        self.resume = ResumeCard(context, self.model)
        self.players = PlayersPanel(context, self.model)
        self.links = Links(context, self.model, self.chart)
        self._jolted_at = 0.0
        self._lay_out()
        self._connect()
        self._started()
        self.refresh()

    @property
    def game(self) -> Game:
        return self.model.game

    def current_game(self) -> Game:
        return self.game

    def refresh(self) -> None:
        game, selected = self.game, self.model.selected
        show_machines(self.machines, game, selected, self.model.revealed)
        self.machines.set_pullable(not game.finished)
        self.title_bar.show_game(game, selected)
        self.chart.show_game(game)
        self.players.refresh()

    def pull(self, machine: int) -> None:
        if machine < self.game.spec.size and self._goes_on():
            self.model.pull(machine)

    def drift(self) -> None:
        self._drift_by(self.drifts.recipe)

    def run_or_pause(self) -> None:
        if self.model.driver.running or self._ready_to_run():
            self.model.driver.toggle()

    def step(self) -> None:
        if self._ready_to_run():
            self.model.driver.step()

    def back(self) -> None:
        self.context.toast("A pull cannot be taken back, but Learn rewinds any game (L).")

    def reveal(self) -> None:
        self.model.set_revealed(not self.model.revealed)

    def new(self) -> None:
        self._restart(fresh_seed(unlike=self.game.setup.seed))

    def save(self) -> None:
        self.context.save_game(self.game)

    def save_as(self) -> None:
        self.context.save_game(self.game, ask=True)

    def open_game(self, game: Game, round: int | None = None, player: int | None = None) -> None:
        self.model.start(game, player)

    def open_setup(self, setup: Setup, path: Path | None = None) -> None:
        self._start(*game_from(setup))

    def seat_policy(self, policy: Policy) -> None:
        if all(player.policy.name != policy.name for player in self.game.players):
            self.model.add(policy)

    def header_controls(self) -> QWidget:
        return self.controls

    def menus(self) -> list[QMenu]:
        menu = QMenu("&Play", self)
        add_action(menu, "&Add an algorithm…", self.players.add.showMenu, "A")
        add_action(menu, "&Remove the player", self.players.remove_selected, "Del")
        add_action(menu, "&Next player", self._select_next, "P")
        add_action(menu, "Next &chart", self._show_next_chart, "C")
        menu.addSeparator()
        menu.addMenu(self.drifts)
        menu.addMenu(self.controls.presets)
        add_action(menu, "Edit the &machines…", self._edit_machines, "M")
        add_action(menu, "Start again on the &same luck", self._start_again, "Ctrl+Shift+N")
        add_action(menu, "Res&ume the last game", self.resume.resume, "Ctrl+R")
        menu.addSeparator()
        add_action(menu, "Open in &Learn", self.links.open_in_learn, "L")
        add_action(menu, "Send to Lab", self.links.send_to_lab, "Shift+L")
        return [menu]

    def shortcuts(self) -> list[tuple[str, str]]:
        return [("Shift+D", "Drift to typed values")]

    def hidden(self) -> None:
        self.model.driver.pause()

    def shutdown(self) -> None:
        self.model.driver.stop()

    def _goes_on(self) -> bool:
        if self.game.finished:
            self.context.toast(
                f"The game ended after round {self.game.limit:,}.", "New game", self.new
            )
        return not self.game.finished

    def _ready_to_run(self) -> bool:
        if not self.model.algorithms:
            add = partial(self.players.add_by_name, "ucb1")
            self.context.toast("There is no algorithm to run yet.", "Add UCB1", add)
            return False
        self.model.watch_an_algorithm()
        return self._goes_on()

    def _drift_by(self, recipe: Recipe) -> None:
        if self._goes_on():
            self._jolted_at = 0.0
            self.model.drift(recipe(self.game))
            self.drifts.note_drift(self.game)

    def _jolt(self) -> None:
        """A schedule may drift many times a second, and the machines must stay readable."""
        if monotonic() - self._jolted_at > SECONDS_BETWEEN_JOLTS:
            self._jolted_at = monotonic()
            self.machines.jolt()

    def _start(self, game: Game, remark: str) -> None:
        self.model.start(game)
        self.setFocus()
        if remark:
            self.context.toast(remark)

    def _restart(self, seed: int) -> None:
        self._start(*game_like(self.game, self.game.setup.changed(seed=seed)))

    def _start_again(self) -> None:
        self._start(*game_like(self.game, self.game.setup, self.game.run))

    def _started(self) -> None:
        self.drifts.reset(self.game)
        # Many narrow cabinets are also short, and a grid of tiles needs all the height it can get.
        size = self.game.spec.size
        self._stage.setStretchFactor(self.machines, 14 if size > 40 else 8 if 7 < size < 13 else 10)

    def _edit_machines(self) -> None:
        from bandit_gui.screens.play.dialogs import edit_machines

        edit_machines(self, self.game.setup.machines, self._use_machines)

    def _use_machines(self, machines: Machines) -> None:
        setup, about_drift = setup_with(self.game.setup, machines)
        game, about_players = game_like(self.game, setup)
        self._start(game, f"{about_drift}\n{about_players}".strip())

    def _type_drift(self) -> None:
        from bandit_gui.screens.play.dialogs import type_drift

        type_drift(self, self.game.setup.machines, lambda drift: self._drift_by(lambda _: drift))

    def _select_next(self) -> None:
        players = self.game.players
        self.model.select(players[(players.index(self.model.selected) + 1) % len(players)])

    def _show_next_chart(self) -> None:
        tabs = self.chart.tabs
        tabs.setCurrentIndex((tabs.currentIndex() + 1) % tabs.count())

    def _autosave(self) -> None:
        if self.game.rounds:  # A game that has not begun must not pass for the last one played.
            self.context.autosave(self.game)

    def _connect(self) -> None:
        model, controls, transport = self.model, self.controls, self.transport
        model.started.connect(self._started)
        model.changed.connect(self.refresh)
        model.altered.connect(self._autosave)
        model.pulled.connect(partial(spin_last, self.machines))
        model.drifted.connect(self._jolt)
        self.context.policies_changed.connect(model.reload_policies)
        self.machines.pulled.connect(self.pull)
        controls.presets.chosen.connect(self.open_setup)
        controls.seed_entered.connect(self._restart)
        controls.machines.clicked.connect(self._edit_machines)
        transport.run.clicked.connect(self.run_or_pause)
        transport.step.clicked.connect(self.step)
        transport.drift.clicked.connect(self.drift)
        transport.drift.setMenu(self.drifts)
        transport.new.clicked.connect(self.new)
        self.drifts.wanted.connect(self._drift_by)
        self.drifts.typing_wanted.connect(self._type_drift)
        settings = self.context.settings
        self.chart.set_tab(str(settings.value("play/chart")))
        self.chart.tabs.currentChanged.connect(
            lambda: settings.setValue("play/chart", self.chart.tab)
        )
        theme.changed.connect(self._size_side)

    def _lay_out(self) -> None:
        self._stage = stage = QVBoxLayout()
        stage.addWidget(self.title_bar)
        stage.addWidget(self.machines)
        stage.addWidget(self.transport)
        stage.addWidget(self.chart, 10)
        self._side = QWidget()
        side = QVBoxLayout(self._side)
        side.setContentsMargins(0, 0, 0, 0)
        side.addWidget(self.resume)
        side.addWidget(self.players, 1)
        side.addWidget(self.links)
        both = QHBoxLayout(self)
        both.setContentsMargins(10, 8, 10, 10)
        both.setSpacing(10)
        both.addLayout(stage, 1)
        both.addWidget(self._side)
        self._size_side()

    def _size_side(self) -> None:
        """Zoomed in, it grows less than its text, to leave the machines their room."""
        self._side.setFixedWidth(min(theme.px(326), theme.px(210) + 116))
