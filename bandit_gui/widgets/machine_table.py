"""A table with a row for each machine, typed or pasted into."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QBrush, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from bandit_core.errors import InputError
from bandit_core.numerics.formatting import editable
from bandit_gui import theme
from bandit_gui.widgets.painting import LEFT

T = TypeVar("T")
_ROWS_ON_SHOW = 8


def cell_text(numbers: list[float] | float) -> str:
    return ", ".join(map(editable, numbers)) if isinstance(numbers, list) else editable(numbers)


class MachineTable(QTableWidget):
    """Cells hold text exactly as it was typed, so nothing is rounded and nothing bad is lost."""

    edited = Signal()
    pasting = Signal(int)  # the rows that a paste needs, in time for them to be added

    def __init__(self, columns: int, name: str, row_name: str = "machine") -> None:
        super().__init__(0, columns)
        self._titles, self._row_name = [""] * columns, row_name
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(LEFT)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.cellChanged.connect(self.edited)
        theme.on_change(self._restyle)
        self._restyle()

    def set_titles(self, titles: Sequence[str]) -> None:
        """A column with no title is hidden."""
        self._titles = [*titles, *[""] * (self.columnCount() - len(titles))]
        self.setHorizontalHeaderLabels(self._titles)
        for column, title in enumerate(self._titles):
            self.setColumnHidden(column, not title)

    def set_rows(self, count: int) -> None:
        self.setRowCount(count)
        self.updateGeometry()

    def show_rows(self, count: int) -> None:
        """The others are hidden, and keep what they hold."""
        for row in range(self.rowCount()):
            self.setRowHidden(row, row >= count)
        self.updateGeometry()

    def wrap_last_column(self) -> None:
        """It takes the width that the others can spare, and its rows grow to show all of it."""
        fitted = QHeaderView.ResizeMode.ResizeToContents
        self.setWordWrap(True)
        self.verticalHeader().setSectionResizeMode(fitted)
        for column in range(self.columnCount() - 1):
            self.horizontalHeader().setSectionResizeMode(column, fitted)

    def texts(self, column: int) -> list[str]:
        if editor := self.viewport().findChild(QLineEdit):
            self._commit(editor)
        items = (self.item(row, column) for row in range(self.rowCount()))
        return [item.text().strip() if item else "" for item in items]

    def fill(self, column: int, texts: Sequence[str], first: int = 0) -> None:
        self.blockSignals(True)
        for row, text in zip(range(first, self.rowCount()), texts, strict=False):
            self.setItem(row, column, QTableWidgetItem(text))
        self.blockSignals(False)

    def fill_numbers(self, column: int, values: list[Any] | float) -> None:
        """A number or a list of them for each row, or one number for all."""
        each = values if isinstance(values, list) else [values] * self.rowCount()
        self.fill(column, [cell_text(value) for value in each])

    def read(self, column: int, parse: Callable[[str], T], rows: int | None = None) -> list[T]:
        """Raises an InputError that names the first bad cell, and turns it red."""
        values = []
        for row, text in enumerate(self.texts(column)[:rows]):
            try:
                values.append(parse(text))
            except InputError as error:
                self._flag(row, column, True)
                cell = f"{self._titles[column]} of {self._row_name} {row + 1}"
                raise InputError(f"{cell}: {error}") from None
            self._flag(row, column, False)
        return values

    def sizeHint(self) -> QSize:
        return QSize(theme.px(240), self._height_for(_ROWS_ON_SHOW))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(120), self._height_for(5))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self._paste(QGuiApplication.clipboard().text())
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter moves down, as in a spreadsheet, so that a column can be typed in one go."""
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            below = self.moveCursor(self.CursorAction.MoveDown, Qt.KeyboardModifier.NoModifier)
            self.setCurrentIndex(below)

    def _commit(self, editor: QLineEdit) -> None:
        if editor.isVisible() and editor.isModified():
            editor.setModified(False)
            self.commitData(editor)

    def _paste(self, text: str) -> None:
        """A block of cells from a spreadsheet, from the current cell on."""
        top, left = max(0, self.currentRow()), max(0, self.currentColumn())
        lines = text.rstrip("\r\n").splitlines()
        self.pasting.emit(top + len(lines))
        columns = [c for c in range(left, self.columnCount()) if not self.isColumnHidden(c)]
        for row, line in zip(range(top, self.rowCount()), lines, strict=False):
            for column, cell in zip(columns, line.split("\t"), strict=False):
                self.fill(column, [cell], row)
        self.edited.emit()

    def _flag(self, row: int, column: int, bad: bool) -> None:
        item = self.item(row, column)
        if item and bad != (item.foreground() != QBrush()):
            self.blockSignals(True)
            item.setForeground(theme.colour("bad") if bad else QBrush())
            self.blockSignals(False)

    def _height_for(self, most: int) -> int:
        rows = min(self.rowCount() - self.verticalHeader().hiddenSectionCount(), most)
        return self.horizontalHeader().sizeHint().height() + rows * theme.px(25) + 4

    def _restyle(self) -> None:
        self.horizontalHeader().setMinimumSectionSize(theme.px(64))
        self.verticalHeader().setMinimumSectionSize(theme.px(25))
        self.verticalHeader().setDefaultSectionSize(theme.px(25))
