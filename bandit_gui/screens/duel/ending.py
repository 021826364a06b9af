"""From a duel's last pull to its debrief and its place in the records."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from bandit_core.duel import match
from bandit_core.duel.debrief import Debrief, debrief
from bandit_core.duel.percentile import DuelBatch, warm_up
from bandit_core.duel.records import Records, entry_of
from bandit_core.game.game import Game
from bandit_gui import theme
from bandit_gui.jobs.threads import in_background
from bandit_gui.services.context import AppContext
from bandit_gui.services.folders import data_folder

_WARM_UP_MS = 300
_LAST_SPIN_MS = 600  # the last payout lands before the debrief takes its place


class Ending(QObject):
    ready = Signal(object, object, str)  # the Game, its Debrief, and a note on the record

    def __init__(self, context: AppContext, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self.records = Records(data_folder() / "records.jsonl")
        self._game: Game | None = None
        self._found: tuple[Debrief, str] | None = None
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._announce)
        self._coming: Game | None = None
        self._warming = QTimer(self, singleShot=True, interval=_WARM_UP_MS)
        self._warming.timeout.connect(self._warm_up)

    def prepare(self, game: Game) -> None:
        """Compile while the person plays, so that the debrief finds its kernels ready."""
        self._coming = game
        self._warming.start()

    def begin(self, game: Game, just_played: bool) -> None:
        """Only a duel that was finished here and now counts towards the records."""
        self._game, self._found = game, None
        self._pause.start(_LAST_SPIN_MS if just_played and theme.motion() else 0)
        found = partial(self._note, game, just_played)
        in_background(self, partial(debrief, game.copy()), found)

    def abandon(self) -> None:
        """Announce nothing. A record is still kept."""
        self._game = self._coming = None

    def _warm_up(self) -> None:
        if self._coming is not None:
            warm = partial(warm_up, DuelBatch.of(self._coming))
            self._context.worker.submit(self, warm, failed=lambda _: None)  # The debrief will say.

    def _note(self, game: Game, just_played: bool, account: Debrief) -> None:
        entry = entry_of(game, account)
        note = (
            "Practice does not count" if not match.is_scored(game) else "0 is random, 100 perfect"
        )
        try:
            if entry and just_played and self.records.add(entry):
                note = "A new personal best!"
            elif entry and (record := self.records.by_challenge().get(entry.challenge)):
                note = f"Your best is {record.best:.0f}" if record.played > 1 else note
        finally:  # A record that cannot be saved must not cost the debrief too.
            if game is self._game:
                self._found = account, note
                self._announce()

    def _announce(self) -> None:
        if self._game is not None and self._found is not None and not self._pause.isActive():
            game, self._game = self._game, None
            self.ready.emit(game, *self._found)
