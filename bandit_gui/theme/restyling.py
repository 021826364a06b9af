"""Brings widgets up to date with a new look: those on show at once, and the rest soon after.

Most widgets are out of sight, on other screens and pages. Restyling them all in one go would hold
the window for several tenths of a second.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

_CHILDREN = Qt.FindChildOption.FindDirectChildrenOnly
_PAINTED_MS = 50  # by when the new look is on the screen


def on_change(method: Callable[[], Any]) -> None:
    """Call a widget's method whenever it has been given a new look, after its children's."""
    widget = method.__self__  # type: ignore[attr-defined]
    # By name, since a widget that held its own method would outlive its last reference.
    vars(widget).setdefault("_on_change", []).append(method.__name__)


def restyle_all() -> None:
    backlog = _backlog()
    backlog.clear()
    for window in QApplication.topLevelWidgets():
        if isValid(window) and window.parentWidget() is None:
            backlog.restyle(window)
    backlog.resume(_PAINTED_MS)


def repolish(widget: QWidget) -> None:
    """Look its rules up again. One that was never polished will be when it is first shown."""
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        # One that has had a sheet of its own, as in an export, would keep the old font.
        if not widget.testAttribute(Qt.WidgetAttribute.WA_SetFont):
            widget.setFont(QFont())
        widget.style().polish(widget)


class _Backlog(QObject):
    """Hidden widgets in the old look. Each is restyled when shown, or in a spare moment.

    They cannot all wait to be shown, as a stack of pages is as large as its largest.
    """

    def __init__(self) -> None:
        super().__init__(QApplication.instance())
        self._waiting: dict[QObject, None] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._restyle_next)

    def clear(self) -> None:
        for widget in list(self._waiting):
            self._release(widget)

    def resume(self, milliseconds: int) -> None:
        self._timer.start(milliseconds)

    def restyle(self, widget: QWidget) -> None:
        """With all that is shown when it is. A popup is measured before it is shown, so counts."""
        repolish(widget)
        QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))
        for child in widget.findChildren(QWidget, options=_CHILDREN):
            if not isValid(child):
                continue
            if child.isHidden() and child.windowType() != Qt.WindowType.Popup:
                self._waiting[child] = None
                child.installEventFilter(self)
            else:
                self.restyle(child)
        for name in vars(widget).get("_on_change", ()):
            getattr(widget, name)()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._catch_up(watched)
        return False

    def _restyle_next(self) -> None:
        if self._waiting:
            self.resume(0)
            self._catch_up(next(iter(self._waiting)))

    def _catch_up(self, widget: QObject) -> None:
        self._release(widget)
        if isValid(widget) and isinstance(widget, QWidget):
            self.restyle(widget)

    def _release(self, widget: QObject) -> None:
        del self._waiting[widget]
        if isValid(widget):
            widget.removeEventFilter(self)


@cache
def _backlog() -> _Backlog:
    return _Backlog()
