"""The Learn screen: what the keys, the menus and the other screens do to the study on show."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from bandit_core.config.setup import Setup
from bandit_core.explain.predict import WhichMachine
from bandit_core.explain.replay import Replay
from bandit_core.explain.round_trace import Phase
from bandit_core.game.game import Game
from bandit_core.lessons.catalogue import is_lesson
from bandit_core.policies import Policy
from bandit_gui.screens.learn.header import HeaderControls
from bandit_gui.screens.learn.menu import LearnMenu
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.opening import first_setup, game_of, with_fresh_luck
from bandit_gui.screens.learn.tabs import Tabs
from bandit_gui.screens.learn.transport import Transport
from bandit_gui.services.context import AppContext
from bandit_gui.services.documents import check_fits
from bandit_gui.services.screen import Screen


class LearnScreen(Screen):
    foot = 140  # the buttons, the timeline and the sentence

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.model = model = LearnModel(Replay(game_of(first_setup())), self)
        self.tabs = Tabs(self)
        self.transport, self.controls = Transport(model), HeaderControls(model)
        for control, phases in self.transport.moves.items():
            control.clicked.connect(lambda _=False, phases=phases: self.move_by(phases))
        self.transport.drift.clicked.connect(self.drift)
        self.controls.predict.clicked.connect(lambda: self.tabs.stage.turn_to("decision"))
        self.controls.present.clicked.connect(context.set_presenting)
        self.controls.present.setChecked(context.presenting)
        context.presentation_changed.connect(self.controls.present.setChecked)
        context.policies_changed.connect(self._renew)
        model.changed.connect(self.controls.refresh)
        model.changed.connect(self.transport.refresh)
        model.progressed.connect(self.transport.refresh)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 4, 10, 8)
        column.setSpacing(4)
        column.addWidget(self.tabs, 1)
        column.addWidget(self.transport)
        model.settle()

    # What the user does

    def move_by(self, phases: int) -> None:
        if self.tabs.stage.name in ("history", "figure"):  # these show no round of the game
            self.tabs.stage.turn_to("decision")
        self.model.step(phases)

    def step(self) -> None:
        self.move_by(1)

    def back(self) -> None:
        self.move_by(-1)

    def run_or_pause(self) -> None:
        self.model.set_running(not self.model.running)

    def reveal(self) -> None:
        self.model.set_revealed(not self.model.revealed)

    def pull(self, machine: int) -> None:
        """An answer if one is awaited, a pull if it is a person's turn, and else a what-if."""
        model, replay = self.model, self.model.replay
        if machine >= replay.game.spec.size:
            return
        playing = replay.round == replay.game.rounds and replay.phase is Phase.UPDATE
        if isinstance(model.question, WhichMachine):
            model.answer(machine)
        elif replay.awaits_pull or (replay.player.human and playing and not replay.game.finished):
            replay.pull(machine)
            model.settle()
            self._autosave()
        elif not model.predicting:
            self.force(machine)

    def drift(self) -> None:
        after = self.model.replay.drift()
        self.model.forget()
        self.model.settle()
        self._autosave()
        self.tabs.decision.machines.jolt()
        self.context.toast(f"The machines change after round {after:,}.")

    def new(self) -> None:
        self.model.open(Replay(with_fresh_luck(self.model.replay)))

    def save(self) -> None:
        self.context.save_game(self.model.replay.game)

    def save_as(self) -> None:
        self.context.save_game(self.model.replay.game, ask=True)

    def force(self, machine: int) -> None:
        self.branch(machine=machine)
        self.tabs.what_if.machine.setCurrentIndex(machine)

    def branch(self, machine: int | None = None, policy: Policy | None = None) -> None:
        replay = self.model.replay
        if self.model.trace is None or replay.awaits_pull:
            why = "has not been played yet" if replay.awaits_pull else "is still being replayed"
            self.context.toast(self.model.problem or f"That round {why}.")
            return
        replay.what_if(machine=machine, policy=policy)
        self.model.go(replay.round, max(replay.phase, Phase.SELECT))
        self._autosave()
        self.tabs.stage.turn_to("what-if")

    def replace(self, policy: Policy) -> None:
        self.model.replay.replace(policy)
        self.model.settle()

    def _autosave(self) -> None:
        """Mere stepping can be done again, and a lesson starts its own games again."""
        if not self.tabs.in_lesson:
            self.context.autosave(self.model.replay.game)

    def _renew(self) -> None:
        self.model.replay.renew()
        self.model.settle()

    # What the window asks

    def open_game(self, game: Game, round: int | None = None, player: int | None = None) -> None:
        check_fits(game.setup)
        replay = Replay(game, round, player)
        self.tabs.stage.turn_to("decision")
        self.model.open(replay)

    def open_setup(self, setup: Setup, path: Path | None = None) -> None:
        self.open_game(game_of(setup))

    def seat_policy(self, policy: Policy) -> None:
        replay = self.model.replay
        seated = next((p for p in replay.players if p.policy.name == policy.name), None)
        if seated:
            replay.follow(seated)
        else:
            replay.add(policy)
        self.model.settle()

    def claim_files(self, paths: Sequence[Path]) -> bool:
        if len(paths) == 1 and is_lesson(paths[0]):
            self.tabs.open_lesson(paths[0])
            return True
        return False

    def current_game(self) -> Game:
        return self.model.replay.game

    def header_controls(self) -> QWidget:
        return self.controls

    def menus(self) -> list[QMenu]:
        return [LearnMenu(self)]

    def shortcuts(self) -> list[tuple[str, str]]:
        return [("1 – 9, 0", "Predict that machine, or else force it as a what-if")]

    def shown(self) -> None:
        self.model.settle(self.model.verdict)

    def hidden(self) -> None:
        self.model.stop()

    def shutdown(self) -> None:
        self.model.stop()
