"""The controls that say how to read the table."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from bandit_core.errors import InputError
from bandit_core.tables.layout import Blank, Layout, Shape
from bandit_gui import theme
from bandit_gui.features.table_import.preview import TableScan
from bandit_gui.features.table_import.welcome import SHAPES
from bandit_gui.widgets.controls import Card, button
from bandit_gui.widgets.editor import Choice
from bandit_gui.widgets.events import ENTER
from bandit_gui.widgets.machine_table import cell_text
from bandit_gui.widgets.numbers import Bounds, parse_list
from bandit_gui.widgets.text import label, tooltip

_MARKS = {"Automatic": None, "Point: 1,234.5": ".", "Comma: 1.234,5": ","}
_BLANKS: dict[str, Blank | None] = {"Automatic": None, "Count as 0": 0, "Leave out": "skip"}
_EACH_COLUMN, _EACH_SHEET = range(2)  # in the machine's picker, beside the columns' names
_MEANINGS = {
    "log": "A pull pays one of the rewards logged for that machine, drawn at random.",
    "counts": "A pull pays 1 with the chance successes ÷ trials, and otherwise 0.",
}
_PICKED = {
    "wide": (),
    "log": ("machine", "reward"),
    "counts": ("machine", "successes", "trials"),
    "labelled": ("label",),
}
_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class LayoutForm(Card):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__("Shape")
        self._layouts: dict[Shape, Layout] = {}
        self._shape: Shape = "wide"
        self._sheets: list[str] = []
        self._own_features = False  # until the user ticks some, the reader chooses
        self._edges: list[float] | None = None
        self.problem = ""  # with what is typed
        self.shapes = {shape: QRadioButton(": ".join(SHAPES[shape])) for shape in SHAPES}
        group = QButtonGroup(self)
        for radio in self.shapes.values():
            group.addButton(radio)
            self.body.addWidget(radio)
        group.buttonClicked.connect(self._switch_shape)
        self.body.addSpacing(6)
        self._form, self._settings = QFormLayout(), QFormLayout()
        # The same picker names the trials or the failures, and its label says which.
        self.base = Choice({"trials": "Trials", "failures": "Failures"}, "Trials or failures")
        self.base.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.base.currentIndexChanged.connect(self.changed)
        self.pickers = {
            "machine": self._picker(self._form, "Machine"),
            "reward": self._picker(self._form, "Reward"),
            "successes": self._picker(self._form, "Successes"),
            "trials": self._picker(self._form, "Trials or failures", self.base),
            "label": self._picker(self._form, "Label"),
        }
        self.edges = QLineEdit(placeholderText="such as 21, 49")
        self.edges.setAccessibleName("Cut the label at")
        self.edges.setToolTip(tooltip("If the label is an amount, each band of it is a machine."))
        self.edges.editingFinished.connect(self._read_edges)
        self._form.addRow("Cut it at", self.edges)
        self._wide = self._wide_controls()
        self.blank = self._picker(self._settings, "Empty cells")
        self.blank.addItems(list(_BLANKS))
        self.decimal = self._picker(self._settings, "Decimal mark")
        self.decimal.addItems(list(_MARKS))
        self.pickers["machine"].currentIndexChanged.connect(self._show_columns)
        self.body.addLayout(self._form)
        self.body.addWidget(self._wide, 1000)
        self.body.addLayout(self._settings)
        self.body.addStretch(1)
        self._meaning = label(role="muted", wrap=True)
        self.body.addWidget(self._meaning)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in the edges reads the table again, and must not close the dialog."""
        if not (event.key() in ENTER and self.edges.hasFocus()):
            super().keyPressEvent(event)

    def show_scan(self, scan: TableScan) -> None:
        table = scan.table
        names = [name for name in table.names if name]
        self._layouts, self._sheets = dict(scan.layouts), scan.sheets
        machines: dict[str | int, str] = {name: name for name in names}
        machines |= {} if table.names[table.first_column] else {"": "The first column"}
        machines |= {_EACH_COLUMN: "Each column"} if scan.row_names else {}
        machines |= {_EACH_SHEET: "Each sheet"} if scan.sheets else {}
        with QSignalBlocker(self):
            for key, picker in self.pickers.items():
                picker.clear()
                rows = [] if key in ("reward", "label") else scan.row_names
                for value, text in (
                    machines if key == "machine" else {n: n for n in names + rows}
                ).items():
                    picker.addItem(text, value)
            self.columns.clear()
            self.columns.addItems(names)
        self.show_layout(self._layouts[scan.shape])

    def show_layout(self, layout: Layout) -> None:
        self._layouts[layout.shape] = layout
        with QSignalBlocker(self):
            self.decimal.setCurrentIndex(list(_MARKS.values()).index(layout.decimal))
            self.blank.setCurrentIndex(list(_BLANKS.values()).index(layout.blank))
            self._show(layout.shape)

    def show_features(self, used: Sequence[str]) -> None:
        if not self._own_features:
            with QSignalBlocker(self):
                self._tick(set(used))

    def chosen(self) -> Layout:
        ticked = [item.text() for item in self._items() if item.checkState() == _TICKS[True]]
        keys: dict[str, Any] = {
            "decimal": _MARKS[self.decimal.currentText()],
            "blank": _BLANKS[self.blank.currentText()],
        }
        if self._shape == "wide":
            return Layout(columns=ticked, replay=self.replay.isChecked(), **keys)
        if self._shape == "labelled":
            features = ticked if self._own_features else None
            name = self.pickers["label"].currentData()
            return Layout(label=name, features=features, edges=self._edges, decimal=keys["decimal"])
        for key in _PICKED[self._shape]:
            keys[self.base.currentData() if key == "trials" else key] = self.pickers[
                key
            ].currentData()
        if keys["machine"] == _EACH_SHEET:
            keys |= {"machine": None, "sheets": self._sheets}
        elif keys["machine"] == _EACH_COLUMN:
            keys |= {"machine": None, "columns": ticked}
        return Layout(**keys)

    def _wide_controls(self) -> QWidget:
        self.columns = QListWidget()
        self.columns.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.columns.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.columns.itemChanged.connect(self._ticked)
        self.replay = QCheckBox("Replay the rows in order")
        tip = "Round t pays row t. Otherwise a pull pays one of the machine's rewards at random."
        self.replay.setToolTip(tooltip(tip))
        self.replay.toggled.connect(self.changed)
        heading = QHBoxLayout()
        self._listed = label(role="heading")
        heading.addWidget(self._listed, 1)
        heading.addWidget(button("All", role="flat", on_click=lambda: self._tick_all(True)))
        heading.addWidget(button("None", role="flat", on_click=lambda: self._tick_all(False)))
        panel = QWidget()
        layout = QVBoxLayout(panel)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(heading)
        layout.addWidget(self.columns)
        layout.addWidget(self.replay)
        return panel

    def _picker(self, form: QFormLayout, name: str, caption: QWidget | None = None) -> Choice:
        picker = Choice({}, name)
        picker.currentIndexChanged.connect(self._change_label if name == "Label" else self.changed)
        caption = caption or label(name)
        caption.setMinimumWidth(theme.px(96))
        form.addRow(caption, picker)
        return picker

    def _items(self) -> list[QListWidgetItem]:
        return [self.columns.item(row) for row in range(self.columns.count())]

    def _tick(self, names: set[str]) -> None:
        """The label is not on offer as a feature."""
        taken = self.pickers["label"].currentData() if self._shape == "labelled" else None
        with QSignalBlocker(self):
            for item in self._items():
                item.setCheckState(_TICKS[item.text() in names and item.text() != taken])
                item.setHidden(item.text() == taken)

    def _tick_all(self, on: bool) -> None:
        self._tick({item.text() for item in self._items() if on})
        self._ticked()

    def _ticked(self) -> None:
        if not self.signalsBlocked():
            self._own_features = True
            self.changed.emit()

    def _change_label(self) -> None:
        if not self.signalsBlocked():
            self._layouts["labelled"] = Layout(label=self.pickers["label"].currentData())
            with QSignalBlocker(self):
                self._show("labelled")
            self.changed.emit()

    def _read_edges(self) -> None:
        before, text = (self._edges, self.problem), self.edges.text().strip()
        try:
            self._edges, self.problem = parse_list(text, Bounds()) if text else None, ""
        except InputError as error:
            self.problem = f"Cut it at: {error}"
        if (self._edges, self.problem) != before:
            self.changed.emit()

    def _switch_shape(self, radio: QRadioButton) -> None:
        self._layouts[self._shape] = self.chosen()  # kept, in case the user comes back
        with QSignalBlocker(self):
            self._show(next(shape for shape in SHAPES if self.shapes[shape] is radio))
        self.changed.emit()

    def _show(self, shape: Shape) -> None:
        self._shape, layout = shape, self._layouts[shape]
        self.shapes[shape].setChecked(True)
        self._meaning.setText(_MEANINGS.get(shape, ""))
        self.replay.setChecked(layout.replay)
        self.replay.setVisible(shape == "wide")
        labelled, self._own_features = shape == "labelled", layout.features is not None
        self._edges, self.problem = layout.edges, ""
        self.edges.setText(cell_text(layout.edges or []))
        self._form.setRowVisible(self.edges, labelled)
        self._settings.setRowVisible(self.blank, not labelled)
        self._listed.setText("Features" if labelled else "Machines")
        self.columns.setAccessibleName(f"Columns that are {self._listed.text().lower()}")
        self.base.choose("trials" if layout.failures is None else "failures")
        picked: dict[str, object] = {
            "machine": _EACH_SHEET if layout.sheets else _EACH_COLUMN,
            "trials": layout.failures,
            **layout.named_columns,
        }
        for key, picker in self.pickers.items():
            self._form.setRowVisible(picker, key in _PICKED[shape])
            picker.choose(picked.get(key))
        if labelled:
            self._tick(set(layout.features or (item.text() for item in self._items())))
        else:
            self._tick(set(layout.columns or self._layouts["wide"].columns or ()))
        self._show_columns()

    def _show_columns(self) -> None:
        listed = (
            self._shape in ("wide", "labelled")
            or self.pickers["machine"].currentData() == _EACH_COLUMN
        )
        self._wide.setVisible(listed)
        self._meaning.setVisible(not listed)
