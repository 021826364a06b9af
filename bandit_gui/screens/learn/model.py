"""Learn's state: the game being replayed, the moment on show, and all that can be done to them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import perf_counter

from PySide6.QtCore import QObject, QTimer, Signal

from bandit_core.config.players import PlayerEntry
from bandit_core.config.setup import Setup
from bandit_core.custom import NotReady
from bandit_core.environment.drift.recipes import MILLER_MACHINES
from bandit_core.errors import InputError
from bandit_core.explain.exploration import ExplorationScan
from bandit_core.explain.predict import Question, Verdict, WhichEstimate, WhichMachine, question
from bandit_core.explain.replay import Replay, game_of
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.game.game import Game
from bandit_core.game.player import Player
from bandit_core.lessons.lesson import Control, Mask
from bandit_core.lessons.scene import ALL_CONTROLS
from bandit_core.limits import MAX_GAME_PLAYERS
from bandit_core.numerics.rng import fresh_seed
from bandit_core.policies import Policy
from bandit_gui.jobs.driver import SLICE_SECONDS
from bandit_gui.services.documents import check_fits

PHASE_MS = 1100  # long enough to read a sentence that has been seen before
_LONG_GAME = 100_000  # rounds; a new branch of such a game takes its first step on a later tick
_FIRST_ROUND = 22  # in which UCB1 has a favourite, and a rival with a larger bonus
_TICKS_PER_REDRAW = 25
_FIRST_PLAYERS = ("epsilon-greedy", "ucb1", "softmax", "thompson")


class LearnModel(QObject):
    """Widgets read `replay`, and change it through the methods here, which announce the change."""

    changed = Signal()
    progressed = Signal()
    """More of the game has been played or scanned, while the moment on show stayed."""
    altered = Signal(object)
    """The Game, which wants saving."""
    drifted = Signal(int)
    """The round after which the machines change."""
    forced = Signal(int)
    """The machine that a what-if was asked to pull."""
    refused = Signal(str)
    opening = Signal()
    """A game from elsewhere is about to take the place of the one on show."""
    restricted = Signal()
    view_wanted = Signal(str)
    """The name of the view that shows what has just been done."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.replay = _first_replay()
        self.in_lesson = False
        self.controls = ALL_CONTROLS
        self.masks: frozenset[Mask] = frozenset()
        self.scan: ExplorationScan | None = None
        self.trace: RoundTrace | None = None  # None while it is out of reach
        self.problem = ""  # why it is
        self.revealed = self.predicting = False
        self.verdict: Verdict | None = None  # on the prediction just made
        self.asked = self.right = 0
        self._known: dict[tuple[Player, int, bool], RoundTrace] = {}
        self._awaited: Callable[[], None] | None = None  # a what-if, until its round is reached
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

    @property
    def hiding(self) -> bool:
        """Whether the scores are left for the student to work out."""
        return "scores" in self.masks or isinstance(self.question, WhichMachine)

    @property
    def withholding(self) -> bool:
        """Whether the student is being asked something that a round's full working would answer."""
        return bool(self.masks) or self.predicting

    @property
    def pullable(self) -> bool:
        """Whether pressing a machine can do anything."""
        own = "pull" in self.controls and self.replay.player.human
        return own or self.predicting or "what-if" in self.controls

    def open_game(self, game: Game, round: int | None = None, player: int | None = None) -> None:
        check_fits(game.setup)
        replay = Replay(game, round, player)
        self.opening.emit()
        self.view_wanted.emit("decision")
        self._open(replay)

    def open_setup(self, setup: Setup) -> None:
        self.open_game(game_of(setup))

    def new_game(self) -> None:
        self._open(Replay(_with_fresh_luck(self.replay)))

    def show_an_algorithm(self) -> None:
        """The one on show, or in place of a person, the one that Learn opens with."""
        if self.replay.player.human:
            self._open(_first_replay())

    def _open(self, replay: Replay) -> None:
        self.replay = replay
        self._clock.stop()
        self._settle()

    def go(self, round: int, phase: Phase | None = None) -> None:
        if self.controls & {"step", "timeline"}:
            self.replay.go(round, self.replay.phase if phase is None else phase)
            self._settle()

    def step(self, phases: int) -> None:
        self.replay.step(phases)
        self._settle()

    def step_rounds(self, rounds: int) -> None:
        """To the end of a round, for a view in which the phases look alike."""
        replay = self.replay
        self.go(replay.round - (replay.phase < Phase.OBSERVE) + rounds, Phase.UPDATE)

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
        self._settle()
        self.view_wanted.emit("decision")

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
        self._settle(verdict)

    def pull(self, machine: int) -> None:
        """An answer if one is awaited, a pull if it is a person's turn, and else a what-if."""
        replay = self.replay
        if machine >= replay.game.spec.size:
            return
        playing = replay.round == replay.game.rounds and replay.phase is Phase.UPDATE
        if isinstance(self.question, WhichMachine):
            self.answer(machine)
        elif replay.awaits_pull or (replay.player.human and playing and not replay.game.finished):
            if replay.game.spec.features and not replay.awaits_pull:
                self.step(1)  # Nobody should pull for a visitor whom they have not seen.
            elif "pull" in self.controls:
                replay.pull(machine)
                self._settle()
                self._note_change()
        elif not self.predicting and "what-if" in self.controls:
            self.force(machine)

    def drift(self) -> None:
        after = self.replay.drift()
        self._known.clear()  # The oracle sees other machines now.
        self._settle()
        self._note_change()
        self.drifted.emit(after)

    def force(self, machine: int) -> None:
        self.branch(machine=machine)
        self.forced.emit(machine)

    def branch(self, machine: int | None = None, policy: Policy | None = None) -> None:
        """Start a what-if in the round on show, as soon as the replay has reached it."""
        replay = self.replay
        if self.problem or replay.awaits_pull:
            self.refused.emit(self.problem or "That round has not been played yet.")
            return
        if self.trace is None:
            self._awaited = partial(self.branch, machine, policy)
            return
        replay.what_if(machine=machine, policy=policy)
        replay.go(replay.round, max(replay.phase, Phase.SELECT))
        self._settle()
        self._note_change()
        self.view_wanted.emit("what-if")

    def drop_branch(self) -> None:
        self.replay.drop_branch()
        self._settle()

    def follow(self, player: int) -> None:
        self.replay.follow(self.replay.players[player])
        self._settle()

    def replace(self, policy: Policy) -> None:
        self.replay.replace(policy)
        self._settle()

    def seat(self, policy: Policy) -> None:
        """Follow the player that has this policy, adding one if there is none."""
        self.opening.emit()
        if seated := [p for p in self.replay.players if p.policy.name == policy.name]:
            self.replay.follow(seated[0])
        else:
            self.replay.add(policy)
        self._settle()

    def reload_policies(self) -> None:
        self.replay.renew()
        self._settle()

    def set_scene(self, replay: Replay, revealed: bool, seconds: float = 0) -> None:
        """A lesson's game, with so much time to be played in before it is first drawn."""
        self.predicting, self.revealed = False, revealed
        deadline = perf_counter() + seconds
        if seconds and replay.game.catch_up(seconds):
            with suppress(InputError):  # a user's policy is slow or has failed; `_look` tells which
                self.scan = ExplorationScan(replay.player)
                self.scan.work(deadline - perf_counter())
        self._open(replay)

    def restrict(self, controls: frozenset[Control], masks: frozenset[Mask] = frozenset()) -> None:
        """Offer only these controls, and hide what would give an answer away."""
        if (controls, masks) != (self.controls, self.masks):
            self.controls, self.masks = controls, masks
            self.restricted.emit()
            self.changed.emit()

    def resume(self) -> None:
        """Take up the slow work again after `stop`."""
        self._settle(self.verdict)

    def _note_change(self) -> None:
        """Mere stepping can be done again, and a lesson starts its own games again."""
        if not self.in_lesson:
            self.altered.emit(self.replay.game)

    def _settle(self, verdict: Verdict | None = None) -> None:
        self.verdict, self._awaited = verdict, None
        if self.replay.game.rounds < _LONG_GAME or not self.replay.ready():
            self.replay.game.catch_up(SLICE_SECONDS)
        self._look()
        if self.scan and self.scan.player is not self.replay.player:
            self.scan = None
        if not self._scan():
            self._chores.start()
        self.changed.emit()

    def trace_of(self, player: Player) -> RoundTrace | None:
        """The player's trace in the round on show, unless it has yet to get there."""
        replay = self.replay
        if not replay.ready(player):
            return None
        key = player, replay.round, player.rounds >= replay.round
        if key not in self._known:
            self._known = {k: w for k, w in self._known.items() if k[1] == replay.round}
            self._known[key] = replay.trace(player)
        return self._known[key]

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
        if self._awaited and (self.trace or self.problem):
            awaited, self._awaited = self._awaited, None
            self.changed.emit()
            awaited()
        elif waiting and (self.trace or redraw):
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
        self._settle()


def _first_replay() -> Replay:
    """Always the same seed, so that a lecture goes as it was rehearsed."""
    players = [PlayerEntry.build(policy=name) for name in _FIRST_PLAYERS]
    setup = Setup(machines=MILLER_MACHINES, rounds=100, seed=6, players=players)
    return Replay(game_of(setup), _FIRST_ROUND, _FIRST_PLAYERS.index("ucb1"))


def _with_fresh_luck(replay: Replay) -> Game:
    """The same machines and players under another seed, the player on show first."""
    setup = replay.game.setup
    game = Game(setup.changed(seed=fresh_seed(setup.seed)), person=None)
    players = [p for p in replay.players if p is not replay.branch and (p.human or p.automatic)]
    for player in sorted(players, key=lambda p: p is not replay.player)[:MAX_GAME_PLAYERS]:
        if player.human:
            game.add_person(player.label, player.seat)
        else:
            game.add_player(player.policy, player.label, player.seat)
    return game if players else game_of(game.setup)
