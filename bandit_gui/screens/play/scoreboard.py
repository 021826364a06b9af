"""The players, with what each has won and regrets. One of them is selected."""

from PySide6.QtCore import QSize, Qt, Signal

from bandit_core.game.game import Game
from bandit_core.game.player import Player
from bandit_core.numerics.formatting import NOTHING, brief, percent, total
from bandit_gui import theme
from bandit_gui.widgets.game_view.curves import label_with_pulls, sat_out
from bandit_gui.widgets.painting import LEFT
from bandit_gui.widgets.table import Cell, Heading, ReadOnlyTable

_REGRET = "What the best machine was expected to pay, less what the pulled ones were"
_HEADINGS = Heading("Player", LEFT), Heading("Won"), Heading("Regret", tip=_REGRET)


class Scoreboard(ReadOnlyTable):
    chosen = Signal(object)
    """The Player that the user selected."""

    def __init__(self) -> None:
        super().__init__("Players", stretch=0, least=0)
        self._players: list[Player] = []
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentCellChanged.connect(self._announce)

    def show_game(self, game: Game, selected: Player) -> None:
        self._players = players = list(game.players)
        rounds = game.rounds
        self.blockSignals(True)
        self.show_rows(_HEADINGS, len(players), lambda row: _cells(players[row], rounds))
        if self.selected_rows() != [row := players.index(selected)]:
            self.setCurrentCell(row, 0)
        self.blockSignals(False)

    def keyboardSearch(self, _text: str) -> None:
        """Letters and digits are the game's keys, not a way to find a row."""

    def sizeHint(self) -> QSize:
        return QSize(theme.px(200), self.height_for(max(self.rowCount(), 2)))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(theme.px(200), theme.px(130)))

    def _announce(self, row: int) -> None:
        if row >= 0:
            self.chosen.emit(self._players[row])


def _cells(player: Player, rounds: int) -> list[Cell | str]:
    if player.rounds < rounds and not player.fault:
        won, regret = "…", percent(player.rounds / rounds)
    elif rounds and not player.ledger.pulls:
        won = regret = NOTHING
    else:
        won, regret = brief(round(player.winnings, 9)), total(player.regret)
        if sat_out(player):
            won, regret = f"{won}*", f"{regret}*"
    name = Cell(label_with_pulls(player), theme.player_icon(player.seat), player.label)
    return [name, won, regret]
