"""The table's first rows, numbered and lettered as in the user's spreadsheet."""

from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from bandit_core.tables.cells import Row, is_number, text_of
from bandit_core.tables.layout import Layout
from bandit_core.tables.table import Table, column_letter
from bandit_gui import theme
from bandit_gui.widgets.painting import LEFT, RIGHT

_MOST_CELLS = 1200
_MOST_COLUMNS = 120


class ReadOnlyTable(QTableWidget):
    """Items rather than a Python model, which would wait on the reading thread for every cell."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names often differ only at the end
        self.verticalHeader().setDefaultSectionSize(theme.px(25))

    def fit_columns(self, widest: int) -> None:
        self.horizontalHeader().setResizeContentsPrecision(10)
        self.resizeColumnsToContents()
        for column in range(self.columnCount()):
            self.setColumnWidth(column, min(self.columnWidth(column) + theme.px(12), widest))


class SheetView(ReadOnlyTable):
    def __init__(self) -> None:
        super().__init__("First rows of the table")
        self._names: list[str] = []
        self._numbers: list[int] = []
        self._first = 0

    def show_table(self, table: Table) -> None:
        width = min(max(map(len, [table.names, *table.head.values()])), _MOST_COLUMNS)
        rows: dict[int, Row] = {table.header_row: table.names}
        rows |= islice(table.head.items(), min(_MOST_CELLS // width, 100))
        self._names, self._numbers = (table.names + [""] * width)[:width], list(rows)
        self._first = table.first_column
        numeric = {
            c
            for row in islice(rows.values(), 1, 6)
            for c, cell in enumerate(row)
            if is_number(cell)
        }
        sides = [RIGHT if column in numeric else LEFT for column in range(width)]
        self.clear()
        self.setColumnCount(width)
        self.setRowCount(len(rows))
        self.setVerticalHeaderLabels([str(number) for number in rows])
        self.setHorizontalHeaderLabels([column_letter(column) for column in range(width)])
        for place, row in enumerate(rows.values()):
            for column in range(width):
                cell = row[column] if column < len(row) else ""
                item = QTableWidgetItem(text_of(cell)[:200])
                item.setTextAlignment(sides[column])
                if not place:
                    item.setFont(theme.font(bold=True))
                self.setItem(place, column, item)
        self.fit_columns(theme.px(200))

    def show_layout(self, layout: Layout) -> None:
        """Tints the columns in use, and says above each what it is read as."""
        uses = {name: key for key, name in layout.named_columns.items()}
        uses |= dict.fromkeys(layout.columns or (), "machine")
        for column, name in enumerate(self._names):
            use = uses.get(name) if name or column == self._first else None
            title = column_letter(column) + (f" · {use}" if use else "")
            self.model().setHeaderData(column, Qt.Orientation.Horizontal, title)
            needed = self.horizontalHeader().sectionSizeHint(column)
            self.setColumnWidth(column, max(self.columnWidth(column), needed))
            ink = QBrush(theme.colour("text" if use else "muted"))
            paper = QBrush(theme.faded(theme.colour("primary"), 0.14)) if use else QBrush()
            for place in range(self.rowCount()):
                if item := self.item(place, column):
                    item.setForeground(ink)
                    item.setBackground(paper)

    def point_at(self, row: int | None, column: int | None) -> None:
        """Marks the cell, row or column name at fault, if it is among those on show."""
        if row not in (None, *self._numbers) or (row is None and column is None):
            return
        place = 0 if row is None else self._numbers.index(row)
        for each in range(self.columnCount()) if column is None else [column]:
            if item := self.item(place, each):
                item.setBackground(theme.faded(theme.colour("bad"), 0.45))
                item.setForeground(theme.colour("text"))
        if item := self.item(place, column or 0):
            self.scrollToItem(item, QAbstractItemView.ScrollHint.PositionAtCenter)
