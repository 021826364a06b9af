"""A message that floats over a screen without taking the focus."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QWidget

from bandit_gui import theme
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.text import label, literal

_KINDS = {
    "info": ("toast", "information", "text"),
    "error": ("toast-error", "alert-circle", "bad"),
}


class Toast(QFrame):
    """News fades by itself. An error, or a message with an action, stays until it is closed."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._host = parent
        self._clearance, self._at_top = 0, False
        self._on_action: Callable[[], object] | None = None
        self._icon = QLabel()
        self._badge: list[str] = []
        self.message = label()
        self.action = button(role="primary", on_click=self._act)
        self.dismiss = button(icon="close", role="flat", tip="Dismiss", on_click=self.hide)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(14, 8, 8, 8)
        layout.setSpacing(10)
        for part in (self._icon, self.message, self.action, self.dismiss):
            layout.addWidget(part, part is self.message)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.setAccessibleName("Message")
        parent.installEventFilter(self)
        theme.on_change(self._place)
        self.hide()

    def show_message(
        self,
        text: str,
        kind: str = "info",
        action: str | None = None,
        on_action: Callable[[], object] | None = None,
        seconds: float | None = None,
        at_top: bool = False,
    ) -> None:
        """`kind` is "info" or "error". `seconds` overrides how long it stays."""
        role, *self._badge = _KINDS[kind]
        theme.set_role(self, role)
        self.message.setText(text)
        self.action.setText(literal(action or ""))
        self.action.setVisible(bool(action))
        self._on_action, self._at_top = on_action, at_top
        self._timer.stop()
        if seconds or not (action or kind == "error"):
            self._timer.start(round(1000 * (seconds or 2.5 + len(text) / 20)))
        self.show()
        self.raise_()
        self._place()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def withdraw(self, text: str) -> None:
        """Take that message away if it is on show, as it no longer holds."""
        if self.message.text() == text:
            self.hide()

    def keep_clear(self, height: int) -> None:
        """Stay above so many pixels, at scale 1, along the bottom."""
        self._clearance = height
        self._place()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _act(self) -> None:
        self.hide()
        if self._on_action:
            self._on_action()

    def _place(self) -> None:
        if self.isHidden():
            return
        self._icon.setPixmap(theme.icon(self._badge[0], self._badge[1]).pixmap(theme.px(20)))
        room, layout = min(self._host.width() - 24, theme.px(720)), self.layout()
        assert layout
        self.message.setWordWrap(False)
        layout.activate()
        width = min(self.sizeHint().width() + 2, room)
        self.message.setWordWrap(True)
        layout.activate()
        height = max(self.heightForWidth(width), self.dismiss.sizeHint().height() + 20)
        bottom = self._host.height() - theme.px(self._clearance)
        top = theme.px(4) if self._at_top else bottom - height
        self.setGeometry((self._host.width() - width) // 2, top, width, height)
