"""The moment on show, and the clock that does a study's slow work between frames."""

from PySide6.QtCore import QObject, QTimer, Signal

from bandit_core.custom import NotReady
from bandit_core.errors import InputError
from bandit_core.explain.exploration import ExplorationScan
from bandit_core.explain.predict import Question, Verdict, WhichEstimate, WhichMachine, question
from bandit_core.explain.replay import Replay
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.game.player import Player
from bandit_gui.jobs.driver import SLICE_SECONDS

PHASE_MS = 1100  # long enough to read a sentence that has been seen before
_LONG_GAME = 100_000  # rounds; a new branch of such a game takes its first step on a later tick
_TICKS_PER_REDRAW = 25


class LearnModel(QObject):
    """Change `replay`, then call `settle`."""

    changed = Signal()
    progressed = Signal()
    """More of the game has been played or surveyed, while the moment on show stayed."""

    def __init__(self, replay: Replay, parent: QObject) -> None:
        super().__init__(parent)
        self.replay = replay
        self.scan: ExplorationScan | None = None
        self.trace: RoundTrace | None = None  # None while it is out of reach
        self.problem = ""  # why it is
        self.revealed = self.predicting = False
        self.verdict: Verdict | None = None  # on the prediction just made
        self.asked = self.right = 0
        self._known: dict[tuple[Player, int, bool], RoundTrace] = {}
        self._ticks = 0
        self._chores = QTimer(self, interval=1)
        self._chores.timeout.connect(self._tick)
        self._clock = QTimer(self, interval=PHASE_MS)
        self._clock.timeout.connect(self._run_on)

    @property
    def running(self) -> bool:
        return self._clock.isActive()

    @property
    def busy(self) -> bool:
        return self._chores.isActive()

    @property
    def question(self) -> Question | None:
        if not self.predicting or self.trace is None:
            return None
        return question(self.trace, self.replay.phase)

    def open(self, replay: Replay) -> None:
        self.replay = replay
        self._clock.stop()
        self.settle()

    def go(self, round: int, phase: Phase | None = None) -> None:
        self.replay.go(round, self.replay.phase if phase is None else phase)
        self.settle()

    def step(self, phases: int) -> None:
        self.replay.step(phases)
        self.settle()

    def set_running(self, running: bool) -> None:
        if running:
            self._clock.start()
            self._run_on()
        elif self.running:
            self._clock.stop()
            self.changed.emit()

    def set_revealed(self, revealed: bool) -> None:
        self.revealed = revealed
        self.changed.emit()

    def set_predicting(self, predicting: bool) -> None:
        """A round whose choice has been seen cannot be predicted, so it moves on to the next."""
        self.predicting, self.asked, self.right = predicting, 0, 0
        self._clock.stop()
        if predicting and self.replay.phase is not Phase.SCORE:
            self.replay.go(self.replay.round + 1)
        self.settle()

    def answer(self, answer: float) -> None:
        """A machine, from 0, or the new Q: whichever was asked for."""
        match self.question:
            case WhichMachine() as asked:
                verdict = asked.mark(int(answer))
            case WhichEstimate() as asked_for:
                verdict = asked_for.mark(answer)
            case _:
                return
        self.asked, self.right = self.asked + 1, self.right + verdict.right
        self.replay.step()
        self.settle(verdict)

    def settle(self, verdict: Verdict | None = None) -> None:
        self.verdict = verdict
        if self.replay.game.rounds < _LONG_GAME or not self.replay.ready():
            self.replay.game.catch_up(SLICE_SECONDS)
        self._look()
        if self.scan and self.scan.player is not self.replay.player:
            self.scan = None
        if not self._scan():
            self._chores.start()
        self.changed.emit()

    def trace_of(self, player: Player) -> RoundTrace | None:
        """The player's working in the round on show, unless it has yet to get there."""
        replay = self.replay
        if not replay.ready(player):
            return None
        key = player, replay.round, player.rounds >= replay.round
        if key not in self._known:
            self._known = {k: w for k, w in self._known.items() if k[1] == replay.round}
            self._known[key] = replay.trace(player)
        return self._known[key]

    def forget(self) -> None:
        """The machines have changed, and with them what the oracle sees."""
        self._known.clear()

    def stop(self) -> None:
        self._clock.stop()
        self._chores.stop()

    def _look(self) -> None:
        try:
            self.trace, self.problem = self.trace_of(self.replay.player), ""
        except NotReady:  # a user's policy is still thinking, and is asked again on the next tick
            self.trace, self.problem = None, ""
        except InputError as error:
            self.trace, self.problem = None, str(error)
        player = self.replay.player
        if player.fault and self.replay.round > player.rounds:
            self.trace, self.problem = None, player.fault

    def _scan(self) -> bool:
        """One slice. Returns whether all slow work is done."""
        replay = self.replay
        if replay.game.backlog:
            return False
        try:
            self.scan = self.scan or ExplorationScan(replay.player)
            return self.scan.work(SLICE_SECONDS) and self.trace is not None
        except InputError:  # a user's policy is slow or has failed; `_look` tells which
            self.scan = None
            return False

    def _tick(self) -> None:
        self._ticks += 1
        waiting = self.trace is None
        behind = bool(self.replay.game.backlog)
        self.replay.game.catch_up(SLICE_SECONDS)
        done = not behind and self._scan()
        if waiting:
            self._look()
        if done or (self.problem and not behind):
            self._chores.stop()
        redraw = not self.busy or self._ticks % _TICKS_PER_REDRAW == 0
        if waiting and (self.trace or redraw):
            self.changed.emit()
        elif redraw:
            self.progressed.emit()

    def _run_on(self) -> None:
        replay = self.replay
        before = replay.round, replay.phase
        if not self.question:
            replay.step()
        if (replay.round, replay.phase) == before:
            self._clock.stop()
        self.settle()
