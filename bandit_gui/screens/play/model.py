"""Play's state: the game, the selected player, and all that can be done to them."""

from PySide6.QtCore import QObject, Signal

from bandit_core.environment.drift.spec import Drift
from bandit_core.game.game import Game
from bandit_core.game.player import Player
from bandit_core.policies import Policy
from bandit_gui.jobs.driver import SLICE_SECONDS, GameDriver


class PlayModel(QObject):
    started = Signal()
    """There is another game."""
    changed = Signal()
    """Something on show is out of date."""
    altered = Signal()
    """The game itself has changed, and wants saving."""
    pulled = Signal(object)
    """The Player whose latest pull should be acted out."""
    drifted = Signal()

    def __init__(self, parent: QObject, game: Game) -> None:
        super().__init__(parent)
        self.driver = GameDriver(self)
        self.driver.advanced.connect(self._advanced)
        self.start(game)

    def start(self, game: Game, player: int | None = None) -> None:
        if not game.players:
            game.add_person()
        self.game, self.revealed = game, False
        self.selected = game.players[player or 0]
        # Until the user chooses a player, the machines show whoever is doing the pulling.
        self._following = player is None
        self._rounds, self._drifts = game.rounds, self._count_drifts()
        self.driver.set_game(game)
        self.started.emit()
        self.changed.emit()

    @property
    def selected(self) -> Player:
        """Held by its seat, which passes to whoever replaces it."""
        players = self.game.players
        return next((player for player in players if player.seat == self._seat), players[0])

    @selected.setter
    def selected(self, player: Player) -> None:
        self._seat = player.seat

    @property
    def algorithms(self) -> list[Player]:
        """Those that can still pull."""
        return [player for player in self.game.algorithms if not player.fault]

    def select(self, player: Player) -> None:
        self.selected, self._following = player, False
        self.changed.emit()

    def set_revealed(self, revealed: bool) -> None:
        self.revealed = revealed
        self.changed.emit()

    def pull(self, machine: int) -> None:
        person = self.game.person or self.game.add_person()
        self.game.pull(machine, seconds=0)  # the driver catches up a person who joined late
        self.driver.catch_up()
        self._rounds = self.game.rounds
        if self._following and not self.driver.running:
            self.selected = person
        self._note_change()
        self.pulled.emit(person)

    def watch_an_algorithm(self) -> None:
        """The person is about to sit out, so their Q and N would stand still."""
        if self.selected.human and self.algorithms:
            self.selected, self._following = self.algorithms[0], True

    def drift(self, drift: Drift) -> None:
        self.game.drift(drift)
        self._drifts = self._count_drifts()
        self._note_change()
        self.drifted.emit()

    def add(self, policy: Policy) -> None:
        self.selected, self._following = self.game.add_player(policy), True
        self._reseated()

    def retune(self, player: Player, policy: Policy) -> None:
        """It plays the whole game again, on the same luck, so the two can be compared."""
        label = None if policy.is_own_label(player.label) else player.label
        self.game.replace_player(player, policy, label)
        self._reseated()

    def remove(self, player: Player) -> None:
        place = self.game.players.index(player)
        self.game.remove_player(player)
        if self._seat == player.seat:
            self.selected = self.game.players[max(place - 1, 0)]
        if not self.algorithms:
            self.driver.pause()
        self._reseated()

    def put_back(self, player: Player, place: int) -> None:
        """Undo a removal."""
        self.game.put_back(player, place)
        self.selected = player
        self._reseated()

    def reload_policies(self) -> None:
        """Seat the version of each user's policy that is loaded now."""
        from bandit_core.custom import renew_players

        if renew_players(self.game):
            self._reseated()

    def _reseated(self) -> None:
        self.game.catch_up(SLICE_SECONDS)  # A short game is done at once, so no curve flickers.
        self.driver.catch_up()
        self._note_change()

    def _advanced(self) -> None:
        played, self._rounds = self.game.rounds > self._rounds, self.game.rounds
        if not self.algorithms:
            self.driver.pause()
        self._note_change()
        if played:
            self.pulled.emit(self.selected)

    def _note_change(self) -> None:
        self.altered.emit()
        self.changed.emit()
        if (drifts := self._count_drifts()) != self._drifts:
            self._drifts = drifts
            self.drifted.emit()

    def _count_drifts(self) -> int:
        return sum(len(drift.rounds_up_to(self.game.rounds)) for drift in self.game.drifts)
