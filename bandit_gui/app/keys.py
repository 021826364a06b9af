"""Who gets a single key: the game, or the control that has the focus.

Text fields claim what is typed in them by themselves. Any other control keeps Space or the arrows
only if it was reached with Tab. So a click on a button or a slider never costs the user the game's
keys, and someone without a mouse can still work every control.
"""

from PySide6.QtCore import QEvent, QObject, Qt, Slot
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QMainWindow,
    QRadioButton,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from bandit_gui.widgets.events import ENTER

_ARROW_USERS = (QAbstractSlider, QAbstractItemView, QRadioButton, QTabBar)
_OWN_KEYS: dict[int, tuple[type[QWidget], ...]] = {
    Qt.Key.Key_Space: (QAbstractButton, QAbstractItemView, QComboBox),
    Qt.Key.Key_Left: _ARROW_USERS,
    Qt.Key.Key_Right: _ARROW_USERS,
}
_TABBING = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
_PASSING = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)


class KeyArbiter(QObject):
    """Watches the focused widget alone: a filter on the application would see every paint."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._tabbed = False
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None and isValid(old):
            old.removeEventFilter(self)
        if new is not None and new.window() is self._window:
            new.installEventFilter(self)
        elif new is not None and isinstance(dialog := new.window(), QDialog):
            dialog.finished.connect(self._take_keys_back, Qt.ConnectionType.UniqueConnection)

    @Slot()
    def _take_keys_back(self) -> None:
        """With no window manager, nobody else hands on the keyboard when a dialog closes."""
        (QApplication.activeModalWidget() or self._window).activateWindow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.MouseButtonPress:
            self._tabbed = False
        elif kind == QEvent.Type.FocusOut and isinstance(event, QFocusEvent):
            if event.reason() not in _PASSING:
                # Qt also gives Tab as the reason when the focused control goes away.
                stays = isinstance(watched, QWidget) and watched.isVisible() and watched.isEnabled()
                self._tabbed = stays and event.reason() in _TABBING
        elif kind == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if self._keeps(watched, event):
                event.accept()
                return True
        elif kind == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            enter = event.key() in ENTER
            if enter and isinstance(watched, QAbstractButton):
                watched.click()
                return True
        return False

    def _keeps(self, control: QObject, event: QKeyEvent) -> bool:
        # Tab stops at one button of a group, and the arrows lead to the others.
        grouped = isinstance(control, QAbstractButton) and control.group() is not None
        kind = QRadioButton if grouped else type(control)
        return self._tabbed and issubclass(kind, _OWN_KEYS.get(event.key(), ()))
