"""Buttons, cards, bars and dialogs in the house style."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFrame,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from bandit_gui import theme
from bandit_gui.widgets.text import label, literal, tooltip

_ICON_COLOURS = {"primary": "on_primary", "accent": "on_accent", "drift": "card"}


def button(
    text: str = "",
    icon: str | None = None,
    role: str | None = None,
    tip: str | None = None,
    on_click: Callable[[], object] | None = None,
) -> QPushButton:
    """A button with no text takes its accessible name from `tip`."""
    result = QPushButton(literal(text), autoDefault=False)
    theme.set_role(result, role)
    if icon:
        result.setProperty("captioned", bool(text))
        result.setIcon(theme.icon(icon, _ICON_COLOURS.get(role or "", "text")))
    if tip:
        result.setToolTip(tooltip(tip))
        if not text:
            result.setAccessibleName(tip)
    if on_click:
        result.clicked.connect(on_click)
    return result


def row_tick(text: str = "") -> QCheckBox:
    """A tick box that stands as the label of a form's row, level with its field."""
    tick = QCheckBox(literal(text))
    theme.set_role(tick, "field")
    return tick


def open_once(dialog: QDialog) -> None:
    """Without blocking. It deletes itself when closed."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


class Card(QFrame):
    """A rounded panel. Add its contents to `body`."""

    def __init__(self, title: str | None = None) -> None:
        super().__init__()
        theme.set_role(self, "card")
        self.body = QVBoxLayout(self)
        if title:
            self.setAccessibleName(title)
            self.body.addWidget(label(title, "heading"))
        self.body.setContentsMargins(12, 10, 12, 10)
        self.body.setSpacing(6)


class Scroller(QScrollArea):
    """Scrolls up and down only, and is no stop for Tab itself."""

    def __init__(self, content: QWidget | None = None) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if content is not None:
            self.setWidget(content)


class ProgressLine(QProgressBar):
    """A slim bar with no text. Until it is given a maximum, it only shows life."""

    def __init__(self, name: str, width: int = 220) -> None:
        super().__init__(maximum=0, textVisible=False)
        self._width = width
        self.setAccessibleName(name)
        theme.on_change(self._resize)
        self._resize()

    def _resize(self) -> None:
        self.setFixedSize(theme.px(self._width), theme.px(8))
