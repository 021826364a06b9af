"""The Play screen: its parts, and what each key and button does."""

from functools import partial
from pathlib import Path
from time import monotonic

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QVBoxLayout, QWidget

from bandit_core.config.setup import Setup
from bandit_core.environment.machines import Machines
from bandit_core.game.game import Game
from bandit_core.game.hiding import is_hidden, shown_players
from bandit_core.numerics.rng import fresh_seed
from bandit_core.policies import Policy, make_policy
from bandit_gui import theme
from bandit_gui.jobs.driver import usual_pull
from bandit_gui.screens.play import goals, new_game
from bandit_gui.screens.play.controls import PlayControls
from bandit_gui.screens.play.drift_menu import DriftMenu, Recipe
from bandit_gui.screens.play.links import Links
from bandit_gui.screens.play.model import PlayModel
from bandit_gui.screens.play.players_panel import PlayersPanel
from bandit_gui.screens.play.puzzle_card import PuzzleCard, PuzzleOffer
from bandit_gui.screens.play.race_card import RaceCard, no_pull
from bandit_gui.screens.play.resume import ResumeCard
from bandit_gui.screens.play.title_bar import TitleBar
from bandit_gui.screens.play.transport import PlayTransport
from bandit_gui.services.context import HIDDEN, AppContext
from bandit_gui.services.pictures import PictureMenu
from bandit_gui.services.screen import Hook, Screen
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.events import ENTER
from bandit_gui.widgets.game_view import GameChart, show_machines, spin_last
from bandit_gui.widgets.machines import MachineRow

SECONDS_BETWEEN_JOLTS = 1.5
NO_ALGORITHM = "There is no algorithm to run yet."


class PlayScreen(Screen):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.model = PlayModel(self, new_game.first_game(fresh_seed()))
        self.controls = PlayControls(self.model)
        self.title_bar = TitleBar()
        self.machines = MachineRow()
        self.transport = PlayTransport(context.settings, self.model.driver)
        self.drifts = DriftMenu(self)
        self.chart = GameChart()
        self.resume = ResumeCard(context, self.model)
        self.players = PlayersPanel(context, self.model)
        self.links = Links(context, self.model, self.chart)
        self.offer, self.puzzle = PuzzleOffer(), PuzzleCard(self.model)
        self.race = RaceCard(self.model)
        tip = "Hide or show all that tells which machine is best (H)"
        self.hider = button(icon="eye-off-outline", role="flat", tip=tip, on_click=self._hide)
        self._menu = self._make_menu()
        self._jolted_at = 0.0
        self._was_hidden = False
        self._remark = ""
        self._lay_out()
        self._connect()
        self._started()
        self.refresh()

    @property
    def game(self) -> Game:
        return self.model.game

    def current_game(self) -> Game:
        return self.game

    def can(self, hook: Hook) -> bool:
        closed = goals.is_puzzle(self.game) and hook in ("drift", "run_or_pause", "step", "back")
        return not closed and super().can(hook)

    def refresh(self) -> None:
        model, game = self.model, self.game
        puzzle, marked = goals.is_puzzle(game), model.choice
        if model.counted:
            marked = int(game.players[0].ledger.choices[model.counted - 1])
        show_machines(self.machines, game, model.selected, model.revealed, pullers=not puzzle)
        self.machines.set_pullable(not goals.is_over(game) or goals.is_naming(game))
        self.machines.set_highlight([] if marked is None else [marked])
        self.title_bar.refresh(model)
        self.chart.show_game(game, model.counted)
        self._show_hiding()
        self.transport.set_racing(model.racing)
        self.offer.setVisible(len(game.players) == 1 and not puzzle)
        self.race.setVisible(model.racing)
        (self.puzzle if puzzle else self.players).refresh()
        if model.racing:
            self.race.refresh()
        if model.algorithms:
            self.context.toaster.withdraw(NO_ALGORITHM)

    def pull(self, machine: int) -> None:
        if machine >= self.game.spec.size:
            return
        if goals.is_naming(self.game):
            self.model.choose(machine)
            self.setFocus()  # for Enter
        elif self._goes_on():
            self.context.toaster.withdraw(no_pull(self.game))
            self.model.pull(machine)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and goals.is_naming(self.game):
            self._answer()
        elif event.key() in ENTER and self.hasFocus() and self.puzzle.race.isVisible():
            self.puzzle.race.setFocus(Qt.FocusReason.TabFocusReason)
        else:
            super().keyPressEvent(event)

    def drift(self) -> None:
        self._drift_by(self.drifts.recipe)

    def run_or_pause(self) -> None:
        if self.model.driver.running or self._ready_to_run():
            self.model.driver.toggle(goals.finish_line(self.game))

    def step(self) -> None:
        if self._ready_to_run():
            self.model.driver.step()

    def back(self) -> None:
        self.context.toast("A pull cannot be taken back, but Learn rewinds any game (L).")

    def reveal(self) -> None:
        self.model.set_revealed(not self.model.revealed)

    def new(self) -> None:
        if goals.is_puzzle(self.game):
            self._start_first()
        else:
            self._restart(self._fresh_seed())

    def save(self) -> None:
        self.context.save_game(self.game)

    def save_as(self) -> None:
        self.context.save_game(self.game, ask=True)

    def open_game(self, game: Game, round: int | None = None, player: int | None = None) -> None:
        self.model.start(game, player)

    def open_setup(self, setup: Setup, path: Path | None = None) -> None:
        self._start(*new_game.game_from(self.context.one_problem(setup)))

    def seat_policy(self, policy: Policy) -> None:
        if goals.is_puzzle(self.game):  # It is for a person alone.
            self._start_first()
        if all(player.policy.name != policy.name for player in self.game.players):
            self.model.add(policy)

    def header_controls(self) -> QWidget:
        return self.controls

    def menus(self) -> list[QMenu]:
        return [self._menu]

    def _make_menu(self) -> QMenu:
        menu = QMenu("&Play", self)
        add_action(menu, "&Find the best machine", self._start_puzzle, "F")
        self._hiding = add_action(menu, "&Hide the answer", self._hide, "H", checked=False)
        menu.addSeparator()
        add = add_action(menu, "&Add an algorithm…", self.players.add.showMenu, "A")
        add_action(menu, "&Remove the player", self.players.remove_selected, "Del", "Backspace")
        add_action(menu, "&Next player", self._select_next, "P")
        add_action(menu, "Next &chart", self.chart.next_tab, "C")
        menu.addSeparator()
        menu.addMenu(self.drifts)
        menu.addMenu(self.controls.presets)
        add_action(menu, "Edit the &machines…", self._edit_machines, "M")
        add_action(menu, "Start again on the &same luck", self._start_again, "Ctrl+Shift+N")
        add_action(menu, "Res&ume the last game", self.resume.resume, "Ctrl+R")
        menu.addSeparator()
        add_action(menu, "Open in &Learn", self.links.open_in_learn, "L")
        add_action(menu, "Send to Lab", self.links.send_to_lab, "Shift+L")
        PictureMenu(self.context, self).add_to(menu)
        self._not_in_puzzle = [self._hiding, add, self.drifts.menuAction()]
        return menu

    def shortcuts(self) -> list[tuple[str, str]]:
        return [("Shift+D", "Drift to typed values")]

    def hidden(self) -> None:
        self.model.driver.pause()

    def shutdown(self) -> None:
        self.model.driver.stop()

    def _goes_on(self) -> bool:
        """A race and a puzzle say for themselves that they are over."""
        over = goals.is_over(self.game)
        if over and not (self.model.racing or goals.is_puzzle(self.game)):
            ended = f"The game ended after round {self.game.limit:,}."
            self.context.toast(ended, "New game", self.new)
        return not over

    def _ready_to_run(self) -> bool:
        if not self.model.algorithms:
            add = partial(self.players.add_by_name, "ucb1")
            self.context.toast(NO_ALGORITHM, "Add UCB1", add)
            return False
        if not self.model.racing:
            self.model.watch_an_algorithm()
        elif not goals.is_over(self.game) and usual_pull(self.game) is None:
            self._ask_for_pull()
            return False
        return self._goes_on()

    def _ask_for_pull(self) -> None:
        self.context.toast(no_pull(self.game))

    def _drift_by(self, recipe: Recipe) -> None:
        if self.can("drift") and self._goes_on():
            self._jolted_at = 0.0
            self.model.drift(recipe(self.game))
            self.drifts.note_drift(self.game)

    def _jolt(self) -> None:
        """A schedule may drift many times a second, and the machines must stay readable."""
        if monotonic() - self._jolted_at > SECONDS_BETWEEN_JOLTS:
            self._jolted_at = monotonic()
            self.machines.jolt()

    def _start(self, game: Game, remark: str = "") -> None:
        self.model.start(game)
        self.setFocus()
        self.context.toaster.withdraw(self._remark)  # It was about the game before.
        self._remark = remark
        if remark:
            self.context.toast(remark)

    def _restart(self, seed: int) -> None:
        self._start(*new_game.game_again(self.game, seed))

    def _start_again(self) -> None:
        self._start(*new_game.game_again(self.game, self.game.setup.seed, self.game.run))

    def _fresh_seed(self) -> int:
        return fresh_seed(unlike=self.game.setup.seed)

    def _start_first(self) -> None:
        self._start(new_game.first_game(self._fresh_seed()))

    def _start_puzzle(self) -> None:
        self._start(new_game.puzzle(self._fresh_seed()))

    def _answer(self) -> None:
        self.setFocus()
        self.model.answer(gradually=theme.motion())

    def _start_race(self, name: str, hidden: bool = False) -> None:
        """In this game if it can still be a fair race, and otherwise in a new one."""
        self.setFocus()
        game = self.game
        if game.finished or self.model.revealed or game.players[0].ledger.pulls < game.rounds:
            self.new()
        self.model.race(make_policy(name, {}), hidden)
        self.resume.hide()

    def _hide(self, *_: bool) -> None:
        self.setFocus()
        self.model.set_hidden(not is_hidden(self.game))

    def _show_hiding(self) -> None:
        hidden = is_hidden(self.game)
        self._hiding.setChecked(hidden)
        self.hider.setText("Show the answer" if hidden else "Hide the answer")
        if self._was_hidden and not hidden:
            self.context.toaster.withdraw(HIDDEN)
            remembered = str(self.context.settings.value("play/chart", "Regret"))
            self.chart.set_tab("Regret" if goals.is_puzzle(self.game) else remembered)
        self._was_hidden = hidden

    def _remember_chart(self) -> None:
        if not (is_hidden(self.game) or goals.is_puzzle(self.game)):
            self.context.settings.setValue("play/chart", self.chart.tab)

    def _started(self) -> None:
        puzzle = goals.is_puzzle(self.game)
        self.puzzle.setVisible(puzzle)
        for part in (self.players, self.links, self.transport, self.hider):
            part.setVisible(not puzzle)
        for action in self._not_in_puzzle:
            action.setEnabled(not puzzle)
        self.abilities_changed.emit()
        self.drifts.reset(self.game)
        # Many narrow cabinets are also short, and a grid of tiles needs all the height it can get.
        spec = self.game.spec
        share = 14 if spec.size > 40 else 8 if 7 < spec.size < 13 and not spec.features else 10
        self._stage.setStretchFactor(self.machines, share + 2 * spec.late + bool(spec.features))

    def _edit_machines(self) -> None:
        from bandit_gui.screens.play.dialogs import edit_machines

        if not self.context.refuses(self.game):
            edit_machines(self, self.game.setup, self._use_machines)

    def _use_machines(self, machines: Machines, timing: dict[str, int]) -> None:
        setup, about_drift = new_game.setup_with(self.game.setup, machines, timing)
        game, about_players = new_game.game_like(self.game, setup)
        self._start(game, f"{about_drift}\n{about_players}".strip())
        self.context.autosave(game)  # Typed machines are worth keeping even before a pull.

    def _type_drift(self) -> None:
        from bandit_gui.screens.play.dialogs import type_drift

        if not self.context.refuses(self.game):
            machines = self.game.setup.machines
            type_drift(self, machines, lambda drift: self._drift_by(lambda _: drift))

    def _select_next(self) -> None:
        players = shown_players(self.game)
        self.model.select(players[(players.index(self.model.selected) + 1) % len(players)])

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
        model.driver.pull_needed.connect(self._ask_for_pull)
        self.context.policies_changed.connect(model.reload_policies)
        self.machines.pulled.connect(self.pull)
        controls.presets.chosen.connect(self.open_setup)
        controls.first_wanted.connect(self._start_first)
        controls.seed_entered.connect(self._restart)
        controls.machines.clicked.connect(self._edit_machines)
        transport.run.clicked.connect(self.run_or_pause)
        transport.step.clicked.connect(self.step)
        transport.drift.clicked.connect(self.drift)
        transport.drift.setMenu(self.drifts)
        transport.new.clicked.connect(self.new)
        self.drifts.wanted.connect(self._drift_by)
        self.drifts.typing_wanted.connect(self._type_drift)
        self.players.challenged.connect(self._start_race)
        self.offer.start.clicked.connect(self._start_puzzle)
        self.puzzle.again.clicked.connect(self._start_puzzle)
        self.puzzle.confirm.clicked.connect(self._answer)
        self.puzzle.race.clicked.connect(lambda: self._start_race("ucb1", hidden=True))
        self.puzzle.lesson.clicked.connect(lambda: self.context.open_lesson("01-the-problem"))
        self.puzzle.leave.clicked.connect(self.new)
        self.race.again.clicked.connect(self.new)
        self.race.leave.clicked.connect(lambda: self.setFocus())
        model.driver.running_changed.connect(lambda: self.title_bar.refresh(model))
        self.chart.set_tab(str(self.context.settings.value("play/chart")))
        self.chart.tabs.currentChanged.connect(self._remember_chart)
        theme.on_change(self._size_side)

    def _lay_out(self) -> None:
        self._stage = stage = QVBoxLayout()
        stage.addWidget(self.title_bar)
        stage.addWidget(self.machines)
        stage.addWidget(self.transport)
        stage.addWidget(self.chart, 10)
        self.chart.top.addWidget(self.hider)
        self._side = QWidget()
        side = QVBoxLayout(self._side)
        side.setContentsMargins(0, 0, 0, 0)
        for card in (self.resume, self.offer, self.race):
            side.addWidget(card)
        side.addWidget(self.puzzle, 1)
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
