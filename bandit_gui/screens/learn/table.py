"""A read-only table whose cells are worded only when they come into sight."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from bandit_core.explain.history import Motive
from bandit_gui import theme

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
VERDICTS = {  # brief, so that the column fits while presenting
    Motive.EXPLORED: "must have",
    Motive.EITHER: "may have",
    Motive.GREEDY: "greedy",
    Motive.IMPOSSIBLE: "impossible",
}
_INKS = {VERDICTS[Motive.EXPLORED]: "gold", VERDICTS[Motive.IMPOSSIBLE]: "bad"}


class Rows(NamedTuple):
    headings: Sequence[str]
    length: int
    cells: Callable[[int], Sequence[str]]


class Table(QTableView):
    def __init__(self, name: str, stretch: int = -1) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._stretch = stretch
        self._model = _Model(self)
        self.setModel(self._model)
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setResizeContentsPrecision(20)
        theme.changed.connect(self._restyle)
        self._restyle()

    def fill(self, rows: Rows) -> None:
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        column = self._stretch % len(rows.headings)
        self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def fit_rows(self, rows: int) -> None:
        heading, each = (
            self.horizontalHeader().sizeHint(),
            self.verticalHeader().defaultSectionSize(),
        )
        self.setFixedHeight(heading.height() + rows * each + 2 * self.frameWidth() + 2)

    def _restyle(self) -> None:
        self.verticalHeader().setMinimumSectionSize(theme.px(16))
        self.verticalHeader().setDefaultSectionSize(theme.px(22))


class _Model(QAbstractTableModel):
    rows = Rows((), 0, lambda _: ())

    def rowCount(self, _parent: Index = _ROOT) -> int:
        return self.rows.length

    def columnCount(self, _parent: Index = _ROOT) -> int:
        return len(self.rows.headings)

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        wanted = role == Role.DisplayRole and way == Qt.Orientation.Horizontal
        return self.rows.headings[section] if wanted else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role not in (Role.DisplayRole, Role.ForegroundRole):
            return None
        text = self.rows.cells(index.row())[index.column()]
        return text if role == Role.DisplayRole else theme.colour(_INKS.get(text, "text"))
