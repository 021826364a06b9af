"""What the editors of policies, machines and drifts have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

from bandit_core.errors import InputError
from bandit_gui import theme
from bandit_gui.widgets.numbers import NumberBox, NumberListBox
from bandit_gui.widgets.painting import LEFT
from bandit_gui.widgets.text import label


def plain_form() -> QFormLayout:
    """A form that is laid out alike on every platform."""
    form = QFormLayout()
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    form.setLabelAlignment(LEFT)
    return form


class Choice(QComboBox):
    """Options are given as {value: text}. It may be narrower than its longest one."""

    def __init__(self, options: dict[Any, str], name: str) -> None:
        super().__init__()
        self.set_options(options)
        self.setAccessibleName(name)
        # Left to itself, Qt makes new delegates at each change of theme and never deletes the old.
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)

    def set_options(self, options: dict[Any, str]) -> None:
        """The same ones again leave the choice, and an open list, as they are."""
        held = [(self.itemData(row), self.itemText(row)) for row in range(self.count())]
        if held != list(options.items()):
            self.clear()
            for value, text in options.items():
                self.addItem(text, value)

    def choose(self, value: object) -> None:
        self.setCurrentIndex(self.findData(value))

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt's own, which would cut a long option off in mid-letter."""
        painter, box = QStylePainter(self), QStyle.ComplexControl.CC_ComboBox
        option: Any = QStyleOptionComboBox()
        self.initStyleOption(option)
        field = self.style().subControlRect(
            box, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        painter.drawComplexControl(box, option)
        text, elide = option.currentText or self.placeholderText(), Qt.TextElideMode.ElideRight
        option.currentText = self.fontMetrics().elidedText(text, elide, field.width())
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a panel must not change the settings that pass under the pointer."""
        event.ignore()


class Editor(QWidget):
    """Edits one of the engine's values. The engine judges it, and its verdict shows below."""

    changed = Signal(object)  # after a user's edit that leaves a valid value

    def __init__(self) -> None:
        super().__init__()
        self._filling = False
        self.body = QVBoxLayout()
        self.complaint = label(role="error", wrap=True)
        self.complaint.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(self.body, 1)
        layout.addWidget(self.complaint)

    @property
    def problem(self) -> str:
        return self.complaint.text()

    def value(self) -> Any:
        """Takes in anything half-typed. Raises InputError, and shows it, if it is not valid."""
        try:
            with self._quietly():
                value = self._build()
        except InputError as error:
            self.complain(str(error))
            raise
        self.complain("")
        return value

    def complain(self, problem: str) -> None:
        self.complaint.setText(problem)
        self.complaint.setVisible(bool(problem))

    def _build(self) -> Any:
        raise NotImplementedError

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """Changes made to the fields meanwhile are not the user's."""
        before, self._filling = self._filling, True
        try:
            yield
        finally:
            self._filling = before

    def _edited(self, *_: object) -> None:
        if self._filling:
            return
        try:
            value = self.value()
        except InputError:
            return
        self.changed.emit(value)

    def _watch(self, *boxes: NumberBox | NumberListBox) -> None:
        for box in boxes:
            box.changed.connect(self._edited)
            box.refused.connect(self._edited)

    def _form(self) -> QFormLayout:
        form = plain_form()
        self.body.addLayout(form)
        return form


class EditorDialog(QDialog):
    """Stays open, with the reason on show, until the value is valid."""

    chosen = Signal(object)

    def __init__(
        self,
        editor: Editor,
        title: str,
        parent: QWidget | None = None,
        action: str = "OK",
    ) -> None:
        super().__init__(parent)
        self.editor = editor
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.confirm = buttons.addButton(action, QDialogButtonBox.ButtonRole.AcceptRole)
        theme.set_role(self.confirm, "primary")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(editor, 1)
        layout.addWidget(buttons)
        self.confirm.setDefault(True)
        self.resize(self.sizeHint().expandedTo(QSize(theme.px(420), 0)))

    def accept(self) -> None:
        try:
            value = self.editor.value()
        except InputError:
            return
        super().accept()
        self.chosen.emit(value)
