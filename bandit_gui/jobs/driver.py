"""The clock that runs a game without ever holding up the window."""

from __future__ import annotations

import math
from time import perf_counter
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

if TYPE_CHECKING:
    from collections.abc import Iterable

    from bandit_core.game.game import Game

FLAT_OUT = math.inf
FRAME_MS = 16
SLICE_SECONDS = 0.006
"""The engine's share of a frame. Drawing has the rest."""
_LONG_BACKLOG, _FRAMES_A_DRAWING = 20_000, 8


class GameDriver(QObject):
    """Runs a game's algorithms at a chosen speed, and brings late players up to date."""

    advanced = Signal()
    """Rounds were played or caught up: redraw, and autosave. At most once a frame."""
    running_changed = Signal(bool)
    ended = Signal()
    """The game can go no further, so the driver has paused."""
    pull_needed = Signal()
    """The person has no pull to repeat for the visitor at hand, so the driver has paused."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.game: Game | None = None
        self.speed = 10.0
        """Rounds a second, or FLAT_OUT."""
        self.running = False
        self.stays = False
        """Whether the person repeats their `usual_pull` in each round, and sits none out."""
        self._stop_at: int | None = None
        self._owed, self._slices = 0.0, 0
        self._last_tick = 0.0
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)

    def set_game(self, game: Game | None) -> None:
        """Pause, and take over a game. Any player that is behind starts to catch up."""
        self.pause()
        self.game = game
        self.catch_up()

    def run(self, until: int | None = None) -> None:
        """Play on, for ever or up to a round."""
        self._stop_at = until
        self._owed = 1.0  # The first round comes at once, even at one round a second.
        self._last_tick = perf_counter()
        self._set_running(True)
        self._timer.start()

    def pause(self) -> None:
        self._set_running(False)

    def toggle(self, until: int | None = None) -> None:
        if self.running:
            self.pause()
        else:
            self.run(until)

    def step(self) -> None:
        """Pause, and play one round."""
        self.pause()
        self._play(1)
        self.catch_up()

    def catch_up(self) -> None:
        """Call after adding or retuning a player."""
        if self.game is not None and self.game.backlog and not self._timer.isActive():
            self._timer.start()

    def stop(self) -> None:
        """Do nothing more, not even catching up. For a screen's shutdown."""
        self.pause()
        self._timer.stop()

    def tick(self) -> None:
        """One frame's work."""
        now = perf_counter()
        elapsed, self._last_tick = now - self._last_tick, now
        try:
            if self.game is not None and self.game.backlog:
                self._catch_up_slice(self.game)
            elif self.running:
                self._play(self._rounds_due(elapsed))
            else:
                self._timer.stop()
        except Exception:
            self.stop()  # Or the same error would come back sixty times a second.
            raise

    def _catch_up_slice(self, game: Game) -> None:
        """With a long way to go, most frames draw nothing, and give that time to the engine."""
        self._slices += 1
        drawing = game.backlog < _LONG_BACKLOG or self._slices % _FRAMES_A_DRAWING == 1
        if game.catch_up(SLICE_SECONDS * (1 if drawing else 2)) or drawing:
            self.advanced.emit()

    def _rounds_due(self, elapsed: float) -> int:
        if self.speed == FLAT_OUT:
            return 10**9
        # Rounds that do not fit in their frame are forgiven, so no backlog builds up.
        due, self._owed = divmod(self._owed + self.speed * min(elapsed, 0.25), 1)
        return int(due)

    def _play(self, rounds: int) -> None:
        game = self.game
        if game is None or rounds == 0:
            return
        stop_at = self._stop_at if self.running else None
        if stop_at is not None:
            rounds = max(0, min(rounds, stop_at - game.rounds))
        if self.stays:
            if not _stay(game, rounds):
                self.pause()
                self.pull_needed.emit()
        else:
            game.advance(rounds, SLICE_SECONDS)
        if game.finished or (stop_at is not None and game.rounds >= stop_at):
            self.pause()
        self.advanced.emit()
        if game.finished:
            self.ended.emit()

    def _set_running(self, running: bool) -> None:
        if running != self.running:
            self.running = running
            self.running_changed.emit(running)


def usual_pull(game: Game) -> int | None:
    """The person's last pull for the visitor at hand. Only a named visitor ever comes back."""
    assert game.person
    earlier: Iterable[int] = range(game.rounds, 0, -1)
    if game.spec.named_contexts:
        visitor = game.environment.visitors.visitor
        at_hand = visitor(game.rounds + 1)
        earlier = (t for t in earlier if visitor(t) == at_hand)
    elif game.spec.features:
        return None
    return next((int(game.person.ledger.choices[t - 1]) for t in earlier), None)


def _stay(game: Game, rounds: int) -> bool:
    """Returns whether there was always a pull to repeat."""
    deadline = perf_counter() + SLICE_SECONDS
    for _ in range(min(rounds, game.limit - game.rounds)):
        if (machine := usual_pull(game)) is None:
            return False
        game.pull(machine, seconds=0)
        if perf_counter() > deadline:
            break
    return True
