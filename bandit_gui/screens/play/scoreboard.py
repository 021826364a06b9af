"""The players, with what each has won and regrets. One of them is selected."""

from itertools import product

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from bandit_core.game.game import Game
from bandit_core.game.player import Player
from bandit_core.numerics.formatting import NOTHING, brief, percent, total
from bandit_gui import theme
from bandit_gui.widgets.game_view.curves import label_with_pulls, sat_out
from bandit_gui.widgets.painting import RIGHT
from bandit_gui.widgets.text import tooltip

NAME, WON, REGRET = range(3)


class Scoreboard(QTreeWidget):
    chosen = Signal(object)
    """The Player that the user selected."""

    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAccessibleName("Players")
        self._players: list[Player] = []
        self._rows: list[QTreeWidgetItem] = []
        self.setHeaderLabels(["Player", "Won", "Regret"])
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column in (WON, REGRET):
            self.headerItem().setTextAlignment(column, RIGHT)
        meaning = "What the best machine was expected to pay, less what the pulled ones were"
        self.headerItem().setToolTip(REGRET, meaning)
        self.currentItemChanged.connect(self._announce)
        theme.changed.connect(self._restyle)
        self._restyle()

    def show_game(self, game: Game, selected: Player) -> None:
        self.blockSignals(True)
        if self._players != game.players:
            self._seat(game.players)
        if self.currentItem() is not (row := self._rows[self._players.index(selected)]):
            self.setCurrentItem(row)
        self.blockSignals(False)
        for player, row in zip(self._players, self._rows, strict=True):
            if player.rounds < game.rounds and not player.fault:
                won, regret = "…", percent(player.rounds / game.rounds)
            elif game.rounds and not player.ledger.pulls:
                won = regret = NOTHING
            else:
                won, regret = brief(round(player.winnings, 9)), total(player.regret)
                if sat_out(player):
                    won, regret = f"{won}*", f"{regret}*"
            if player.human:
                row.setText(NAME, label_with_pulls(player))
            self._write(row, WON, won)
            self._write(row, REGRET, regret)

    def keyboardSearch(self, _text: str) -> None:
        """Letters and digits are the game's keys, not a way to find a row."""

    def sizeHint(self) -> QSize:
        rows = max(len(self._rows), 2) * max(self.sizeHintForRow(0), 0)
        return QSize(theme.px(200), self.header().sizeHint().height() + rows + 4)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(theme.px(200), theme.px(130)))

    def _write(self, row: QTreeWidgetItem, column: int, figure: str) -> None:
        """A figure is never cut short. Its column only grows, so that it does not flutter."""
        row.setText(column, figure)
        needed = self.fontMetrics().horizontalAdvance(figure) + theme.px(15)
        if needed > self.columnWidth(column):
            self.setColumnWidth(column, needed)

    def _seat(self, players: list[Player]) -> None:
        self._players = list(players)
        while len(self._rows) > len(players):
            self._rows.pop()
            self.takeTopLevelItem(len(self._rows))
        while len(self._rows) < len(players):
            self._rows.append(QTreeWidgetItem(self))
        for player, row in zip(players, self._rows, strict=True):
            row.setText(NAME, player.label)
            row.setToolTip(NAME, tooltip(player.label))
            row.setIcon(NAME, theme.player_icon(player.seat))
            for column in (WON, REGRET):
                row.setTextAlignment(column, RIGHT)
        self._restyle()

    def _announce(self, row: QTreeWidgetItem | None) -> None:
        if row is not None:
            self.chosen.emit(self._players[self.indexOfTopLevelItem(row)])

    def _restyle(self) -> None:
        self.setColumnWidth(WON, theme.px(52))
        self.setColumnWidth(REGRET, theme.px(58))
        for row, column in product(self._rows, (WON, REGRET)):
            self._write(row, column, row.text(column))
        self.updateGeometry()
