"""An open table: its first rows, the controls that say how to read it, and the outcome."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QWidget

from bandit_core.errors import InputError
from bandit_core.tables.guess import Guess
from bandit_core.tables.labelled import TooManyFeatures
from bandit_core.tables.layout import Layout
from bandit_core.tables.table import Table, TableError
from bandit_gui import theme
from bandit_gui.features.table_import.layout_form import LayoutForm
from bandit_gui.features.table_import.outcome import OutcomePanel
from bandit_gui.features.table_import.preview import OpenQuestion, Preview, TableScan
from bandit_gui.features.table_import.sheet_view import SheetView
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.editor import Choice
from bandit_gui.widgets.text import ElidedLabel


class PreviewPage(QWidget):
    changed = Signal()
    """The table, or the way to read it."""

    def __init__(self) -> None:
        super().__init__()
        self._scans: list[TableScan] = []
        self._title = ElidedLabel(role="title")
        self.sheets = Choice({}, "Sheet")
        self.sheets.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.sheets.currentIndexChanged.connect(self._show_sheet)
        self.reload = button("Read again", "refresh", tip="After you have mended the file")
        self.another = button("Another file…", "folder-open-outline")
        self.form, self.sheet_view, self.outcome = LayoutForm(), SheetView(), OutcomePanel()
        self.form.setFixedWidth(theme.px(280))
        self.sheet_view.setMinimumHeight(self.sheet_view.height_for(4))
        self._is_chosen = False  # until the user answers, or touches the form, it shows a guess
        self.form.changed.connect(self._choose)
        self.outcome.answered.connect(self._answer)

        top = QHBoxLayout()
        top.addWidget(self._title, 1)
        for control in (self.sheets, self.reload, self.another):
            top.addWidget(control)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(theme.px(10))
        grid.addLayout(top, 0, 0, 1, 2)
        grid.addWidget(self.form, 1, 0, 2, 1)
        grid.addWidget(self.sheet_view, 1, 1)
        grid.addWidget(self.outcome, 2, 1)
        grid.setRowStretch(1, 4)
        grid.setRowStretch(2, 7)

    def table(self) -> Table:
        return self._scans[self.sheets.currentIndex()].table

    def reading(self) -> Layout | Guess:
        guess = self._scans[self.sheets.currentIndex()].guess
        return self.form.chosen() if self._is_chosen else guess

    def show_scans(self, scans: list[TableScan]) -> None:
        """The user's choices are kept if this is the same file again, with the same columns."""
        is_same = _outline(scans) == _outline(self._scans)
        self._scans = scans
        self.outcome.show_busy()
        if is_same and not self._is_chosen:
            self._show_sheet(self.sheets.currentIndex())
            return
        if is_same:
            self.sheet_view.show_table(self.table())
            self._announce()
            return
        self._title.setText(scans[0].table.sheet.path.name)
        with QSignalBlocker(self.sheets):
            self.sheets.clear()
            self.sheets.addItems([f"Sheet: {each.table.sheet.name}" for each in scans])
        self.sheets.setVisible(len(scans) > 1)
        self._show_sheet(0)
        self.form.shapes[scans[0].shape].setFocus()

    def show_preview(self, preview: Preview) -> None:
        self.outcome.show_preview(preview)
        if labelled := preview.machines.observed.labelled:
            used = [column.name for column in labelled.columns]
            self.form.show_features(used)
            self.sheet_view.show_layout(replace(self.form.chosen(), features=used))

    def show_problem(self, error: InputError) -> None:
        self.outcome.show_problem(str(error))
        if isinstance(error, TooManyFeatures):
            self.form.show_features(error.columns)
        if isinstance(error, TableError):
            self.sheet_view.point_at(error.row, error.column)

    def show_question(self, question: OpenQuestion) -> None:
        if not question.answers:
            self.show_problem(question.error)
            return
        self.outcome.show_question(question)
        if not self._is_chosen and question.error.row is None:
            self.sheet_view.show_layout(Layout())
        self.sheet_view.point_at(question.error.row, question.error.column)

    def _answer(self, layout: Layout) -> None:
        self.form.show_layout(layout)
        self.form.shapes[layout.shape].setFocus()
        self._choose()

    def _choose(self) -> None:
        self._is_chosen = True
        self._announce()

    def _show_sheet(self, index: int) -> None:
        self._is_chosen = False
        self.form.show_scan(self._scans[index])
        self.sheet_view.show_table(self.table())
        self._announce()

    def _announce(self) -> None:
        self.sheet_view.show_layout(self.form.chosen())
        self.changed.emit()


def _outline(scans: list[TableScan]) -> list[object]:
    return [(each.table.sheet.path, each.table.sheet.name, each.table.names) for each in scans]
