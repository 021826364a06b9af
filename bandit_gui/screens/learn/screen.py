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
from bandit_gui.app.context import AppContext
from bandit_gui.app.documents import check_fits
from bandit_gui.app.screen import Screen
from bandit_gui.screens.learn.header import HeaderControls
from bandit_gui.screens.learn.menu import LearnMenu
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.opening import first_setup, game_of, with_fresh_luck
from bandit_gui.screens.learn.tabs import Desk
from bandit_gui.screens.learn.transport import Transport


class LearnScreen(Screen):
    foot = 140  # the buttons, the timeline and the sentence

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.stepper = stepper = LearnModel(Replay(game_of(first_setup())), self)
        self.desk = Desk(self)
        self.transport, self.controls = Transport(stepper), HeaderControls(stepper)
        for control, phases in self.transport.moves.items():
            control.clicked.connect(lambda _=False, phases=phases: self.move_by(phases))
        self.transport.drift.clicked.connect(self.drift)
        self.controls.predict.clicked.connect(lambda: self.desk.stage.turn_to("decision"))
        self.controls.present.clicked.connect(context.set_presenting)
        self.controls.present.setChecked(context.presenting)
        context.presentation_changed.connect(self.controls.present.setChecked)
        context.policies_changed.connect(self._renew)
        stepper.changed.connect(self.controls.refresh)
        stepper.changed.connect(self.transport.refresh)
        stepper.progressed.connect(self.transport.refresh)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 4, 10, 8)
        column.setSpacing(4)
        column.addWidget(self.desk, 1)
        column.addWidget(self.transport)
        stepper.settle()

    # What the user does

    def move_by(self, phases: int) -> None:
        if self.desk.stage.name in ("history", "figure"):  # these show no round of the game
            self.desk.stage.turn_to("decision")
        self.stepper.step(phases)

    def step(self) -> None:
        self.move_by(1)

    def back(self) -> None:
        self.move_by(-1)

    def run_or_pause(self) -> None:
        self.stepper.set_running(not self.stepper.running)

    def reveal(self) -> None:
        self.stepper.set_revealed(not self.stepper.revealed)

    def pull(self, machine: int) -> None:
        """An answer if one is awaited, a pull if it is a person's turn, and else a what-if."""
        stepper, replay = self.stepper, self.stepper.replay
        if machine >= replay.game.spec.size:
            return
        playing = replay.round == replay.game.rounds and replay.phase is Phase.UPDATE
        if isinstance(stepper.question, WhichMachine):
            stepper.answer(machine)
        elif replay.awaits_pull or (replay.player.human and playing and not replay.game.finished):
            replay.pull(machine)
            stepper.settle()
            self._autosave()
        elif not stepper.predicting:
            self.force(machine)

    def drift(self) -> None:
        after = self.stepper.replay.drift()
        self.stepper.forget()
        self.stepper.settle()
        self._autosave()
        self.desk.decision.machines.jolt()
        self.context.toast(f"The machines change after round {after:,}.")

    def new(self) -> None:
        self.stepper.open(Replay(with_fresh_luck(self.stepper.replay)))

    def save(self) -> None:
        self.context.save_game(self.stepper.replay.game)

    def save_as(self) -> None:
        self.context.save_game(self.stepper.replay.game, ask=True)

    def force(self, machine: int) -> None:
        self.branch(machine=machine)
        self.desk.what_if.machine.setCurrentIndex(machine)

    def branch(self, machine: int | None = None, policy: Policy | None = None) -> None:
        replay = self.stepper.replay
        if self.stepper.trace is None or replay.awaits_pull:
            why = "has not been played yet" if replay.awaits_pull else "is still being replayed"
            self.context.toast(self.stepper.problem or f"That round {why}.")
            return
        replay.what_if(machine=machine, policy=policy)
        self.stepper.go(replay.round, max(replay.phase, Phase.SELECT))
        self._autosave()
        self.desk.stage.turn_to("what-if")

    def replace(self, policy: Policy) -> None:
        self.stepper.replay.replace(policy)
        self.stepper.settle()

    def _autosave(self) -> None:
        """Mere stepping can be done again, and a lesson starts its own games again."""
        if not self.desk.in_lesson:
            self.context.autosave(self.stepper.replay.game)

    def _renew(self) -> None:
        self.stepper.replay.renew()
        self.stepper.settle()

    # What the window asks

    def open_game(self, game: Game, round: int | None = None, player: int | None = None) -> None:
        check_fits(game.setup)
        replay = Replay(game, round, player)
        self.desk.stage.turn_to("decision")
        self.stepper.open(replay)

    def open_setup(self, setup: Setup, path: Path | None = None) -> None:
        self.open_game(game_of(setup))

    def seat_policy(self, policy: Policy) -> None:
        replay = self.stepper.replay
        seated = next((p for p in replay.players if p.policy.name == policy.name), None)
        if seated:
            replay.follow(seated)
        else:
            replay.add(policy)
        self.stepper.settle()

    def claim_files(self, paths: Sequence[Path]) -> bool:
        if len(paths) == 1 and is_lesson(paths[0]):
            self.desk.open_lesson(paths[0])
            return True
        return False

    def current_game(self) -> Game:
        return self.stepper.replay.game

    def header_controls(self) -> QWidget:
        return self.controls

    def menus(self) -> list[QMenu]:
        return [LearnMenu(self)]

    def shortcuts(self) -> list[tuple[str, str]]:
        return [("1 – 9, 0", "Predict that machine, or else force it as a what-if")]

    def shown(self) -> None:
        self.stepper.settle(self.stepper.verdict)

    def hidden(self) -> None:
        self.stepper.stop()

    def shutdown(self) -> None:
        self.stepper.stop()
