"""The ranking as a table, whose selection stays with its players as they change places."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView

from bandit_core.lab import PlayerResult
from bandit_core.report.ranking_table import Column, RankingTable
from bandit_gui import theme
from bandit_gui.widgets.painting import LEFT, RIGHT, text_width
from bandit_gui.widgets.text import tooltip

_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_PLAYER = 1
ROW_HEIGHT = 24


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: list[Column] = []
        self.styles: list[int] = []

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.styles)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        if role not in _CELL_ROLES:
            return None
        row, column = index.row(), index.column()
        if role == _Role.DisplayRole:
            return self.columns[column].cells[row]
        if role == _Role.TextAlignmentRole:
            return LEFT if column == _PLAYER else RIGHT
        if column != _PLAYER:
            return None
        if role == _Role.DecorationRole:
            return theme.player_icon(self.styles[row])
        return tooltip(self.columns[column].cells[row])

    def headerData(self, section: int, side: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if side != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        if role == _Role.TextAlignmentRole:
            return LEFT if section == _PLAYER else RIGHT
        if role == _Role.ToolTipRole:
            return tooltip(self.columns[section].help)
        return self.columns[section].title if role == _Role.DisplayRole else None


_CELL_ROLES = {
    int(role)
    for role in (
        _Role.DisplayRole,
        _Role.TextAlignmentRole,
        _Role.DecorationRole,
        _Role.ToolTipRole,
    )
}


class RankingView(QTableView):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName("Ranking")
        self.players: list[PlayerResult] = []
        self._absent: list[int] = []  # selected players, by style, who have no runs yet
        self.cells = _Model(self)
        self.setModel(self.cells)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.selectionModel().selectionChanged.connect(self.chosen)
        theme.changed.connect(self._fit)

    def selected(self) -> list[PlayerResult]:
        return [self.players[index.row()] for index in self.selectionModel().selectedRows()]

    def show_table(self, table: RankingTable, styles: dict[str, int]) -> None:
        model, selection = self.cells, self.selectionModel()
        kept = [model.styles[index.row()] for index in selection.selectedRows()] + self._absent
        places = Column("#", "Least regret first.", [str(s.place) for s in table.standings])
        names = Column("Player", "", [player.label for player in table.players])
        columns = [places, names, *table.columns]
        reshaped = (len(columns), len(names.cells)) != (len(model.columns), len(model.styles))
        selection.clearSelection()
        if reshaped:
            model.beginResetModel()
        self.players, model.columns = table.players, columns
        model.styles = [styles[label] for label in names.cells]
        if reshaped:
            model.endResetModel()
            self.updateGeometry()
        elif self.players:
            model.dataChanged.emit(
                model.index(0, 0), model.index(len(self.players) - 1, len(columns) - 1)
            )
            model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)
        whole_row = (
            QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
        )
        for style in kept[:2]:
            if style in model.styles:
                selection.select(model.index(model.styles.index(style), 0), whole_row)
        self._absent = [style for style in kept[:2] if style not in model.styles]
        self._fit()

    def sizeHint(self) -> QSize:
        rows = min(max(len(self.players), 2), 5) + (len(self.players) > 5) / 2
        return QSize(0, int(rows * theme.px(ROW_HEIGHT)) + theme.px(30))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, theme.px(ROW_HEIGHT + 30))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """The players' names take what is left. Rather than squeeze them to nothing, it scrolls."""
        self.verticalHeader().setDefaultSectionSize(theme.px(ROW_HEIGHT))
        widths = [_width(column) for column in self.cells.columns]
        if widths:
            left = self.viewport().width() - sum(widths) + widths[_PLAYER]
            widths[_PLAYER] = max(left, min(widths[_PLAYER] + theme.px(24), theme.px(150)))
        for place, width in enumerate(widths):
            self.setColumnWidth(place, width)


def _width(column: Column) -> int:
    longest = column.title, max(column.cells, key=len, default="")
    return int(max(text_width(text, theme.px(13)) for text in longest)) + theme.px(18)
