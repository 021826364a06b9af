"""Message boxes. None blocks: each is opened, and deletes itself when closed."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from bandit_gui import theme
from bandit_gui.widgets.controls import open_once


def show_message(parent: QWidget, text: str, title: str = "Bandit Arcade") -> QMessageBox:
    box = _message_box(parent, text, title, QMessageBox.StandardButton.Ok)
    open_once(box)
    return box


def confirm(parent: QWidget, text: str, action: str, then: Callable[[], object]) -> None:
    """Asks before something is lost. Enter and Esc both cancel."""
    box = _message_box(parent, text, "Bandit Arcade", QMessageBox.StandardButton.Cancel)
    box.addButton(action, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(then)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    open_once(box)


def _message_box(
    parent: QWidget, text: str, title: str, button: QMessageBox.StandardButton
) -> QMessageBox:
    """Its buttons must not change once it is open: Qt would crash on Esc."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, button, parent)
    box.setIconPixmap(theme.icon("alert-circle-outline", "gold").pixmap(theme.px(40)))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box
