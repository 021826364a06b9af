"""The read-only table behind every ranking, scoreboard and preview."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QBrush, QGuiApplication, QIcon, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from bandit_core.explain.glossary import TERMS
from bandit_core.report.spreadsheet import as_text
from bandit_gui import theme
from bandit_gui.widgets.painting import RIGHT, text_width
from bandit_gui.widgets.text import tooltip

ROW_HEIGHT = 24


class Heading(NamedTuple):
    title: str
    align: Qt.AlignmentFlag = RIGHT
    tip: str = ""  # by default, what the glossary says of the title
    width: int = 0  # the least, for a column that holds a picture


class Cell(NamedTuple):
    text: str
    icon: QIcon | None = None
    tip: str = ""
    ink: str = "text"  # this and `tint` name colours of the theme
    tint: tuple[str, float] | None = None
    bold: bool = False


class ReadOnlyTable(QTableWidget):
    """Asks for a row only when it comes into sight. Ctrl+C copies rows for a spreadsheet.

    The `stretch` column takes the width that is left, but the table scrolls sideways rather than
    squeeze it below `least`. It holds items, because a Python model would wait for the
    interpreter lock on every cell while a background thread works.
    """

    def __init__(self, name: str, stretch: int | None = None, least: int = 150) -> None:
        super().__init__()
        self.headings: list[Heading] = []
        self._row: Callable[[int], Sequence[Cell | str]] = lambda _: ()
        self._count, self._stretch, self._least = 0, stretch, least
        self._written: dict[tuple[int, int], Cell] = {}
        self._current: set[int] = set()  # the rows written since `show_rows`
        self._widths: list[float] = []
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names often differ only at the end
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().hide()
        self.verticalScrollBar().valueChanged.connect(self._write_visible)
        theme.on_change(self._restyle)
        self._restyle()

    def show_rows(
        self, headings: Sequence[Heading], count: int, row: Callable[[int], Sequence[Cell | str]]
    ) -> None:
        """`row` gives the cells of the row with that index."""
        self._count = 0  # Reshaping scrolls, and no row may be written meanwhile.
        if (list(headings), count) != (self.headings, self.rowCount()):
            self.headings = list(headings)
            self._forget()
            self.setColumnCount(len(headings))
            self.setRowCount(count)
            for column, heading in enumerate(headings):
                item = QTableWidgetItem(heading.title)
                item.setTextAlignment(heading.align)
                item.setToolTip(tooltip(heading.tip or TERMS.get(heading.title, "")))
                self.setHorizontalHeaderItem(column, item)
            self.updateGeometry()
        self._row, self._count, self._current = row, count, set()
        self._write_visible()

    def texts(self, row: int) -> list[str]:
        return [cell if isinstance(cell, str) else cell.text for cell in self._row(row)]

    def selected_rows(self) -> list[int]:
        """In the order in which they were selected."""
        return [index.row() for index in self.selectionModel().selectedRows()]

    def height_for(self, rows: float) -> int:
        frame = self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth() + 2
        return frame + round(rows * theme.px(ROW_HEIGHT))

    def event(self, event: QEvent) -> bool:
        """With the focus, it takes Ctrl+C from any menu that has that key."""
        asked = event.type() == QEvent.Type.ShortcutOverride
        if asked and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._write_visible()

    def _copy(self) -> None:
        """The headings, then the selected rows if there are several, or else all rows."""
        selected, text = sorted(self.selected_rows()), io.StringIO()
        rows = map(self.texts, selected if len(selected) > 1 else range(self.rowCount()))
        writer = csv.writer(text, "excel-tab", lineterminator="\n")
        for row in ([heading.title for heading in self.headings], *rows):
            writer.writerow(map(_for_spreadsheet, row))
        QGuiApplication.clipboard().setText(text.getvalue())

    def _write_visible(self) -> None:
        count = self.viewport().height() // theme.px(ROW_HEIGHT) + 2
        top = max(min(self.rowAt(0), self.rowCount() - count), 0)  # a shrunk table scrolls back
        for row in range(top, min(top + count, self._count, self.rowCount())):
            if row not in self._current:
                self._current.add(row)
                for column, cell in enumerate(self._row(row)):
                    self._write(row, column, Cell(cell) if isinstance(cell, str) else cell)
        self._fit_columns()

    def _write(self, row: int, column: int, cell: Cell) -> None:
        if self._written.get((row, column)) == cell:
            return
        self._written[row, column] = cell
        item = QTableWidgetItem(cell.text)
        item.setTextAlignment(self.headings[column].align)
        item.setForeground(theme.colour(cell.ink))
        item.setBackground(theme.colour(*cell.tint) if cell.tint else QBrush())
        item.setToolTip(tooltip(cell.tip))
        if cell.icon:
            item.setIcon(cell.icon)
        if cell.bold:
            item.setFont(theme.font(bold=True))
        self.setItem(row, column, item)
        # A column only grows, so that it does not flutter as its figures change.
        width = text_width(cell.text, theme.px(13), cell.bold) + (theme.px(24) if cell.icon else 0)
        self._widths[column] = max(self._widths[column], min(width, theme.px(220)))

    def _fit_columns(self) -> None:
        least = self.horizontalHeader().minimumSectionSize()
        widths = [max(round(width) + theme.px(16), least) for width in self._widths]
        if widths and self._stretch is not None:
            own = widths[self._stretch]
            spare = self.viewport().width() - sum(widths)
            widths[self._stretch] = max(own + spare, min(own, theme.px(self._least)))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def _forget(self) -> None:
        self._written, self._current = {}, set()
        self._widths = [
            max(text_width(each.title, theme.px(13)), theme.px(each.width))
            for each in self.headings
        ]

    def _restyle(self) -> None:
        self._forget()
        self.verticalHeader().setMinimumSectionSize(theme.px(ROW_HEIGHT))
        self.verticalHeader().setDefaultSectionSize(theme.px(ROW_HEIGHT))
        self._write_visible()
        self.updateGeometry()


def _for_spreadsheet(text: str) -> str:
    """A signed number stays a number, and a name such as "=1+1" stays text."""
    return text.replace("−", "-") if re.fullmatch(r"[-−+][\d.,]+%?", text) else as_text(text)
