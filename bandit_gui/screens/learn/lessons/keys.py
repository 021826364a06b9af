"""A lesson's keys, which come before those of the menus and of the control that has the focus."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

_PLAIN = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier
Action = Callable[[], object]


class LessonKeys(QObject):
    """`action_for(focused, key)` gives what a key does in the lesson, or None to pass it on."""

    def __init__(self, guide: QWidget, action_for: Callable[[QObject, int], Action | None]):
        super().__init__(guide)
        self._guide, self._action_for = guide, action_for
        self._claimed: Action | None = None
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)
        self._follow(None, app.focusWidget())

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None and isValid(old):
            old.removeEventFilter(self)
        if new is not None:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A key is claimed before it is pressed, so one that a box passes on is not taken."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            ours = isinstance(watched, QWidget) and watched.window() is self._guide.window()
            plain = not event.modifiers() & ~_PLAIN
            self._claimed = self._action_for(watched, event.key()) if ours and plain else None
            if self._claimed:
                event.accept()
            return self._claimed is not None
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and self._claimed:
            action, self._claimed = self._claimed, None
            if not event.isAutoRepeat():  # A key that is held down must not run through the lesson.
                action()
            return True
        return False
