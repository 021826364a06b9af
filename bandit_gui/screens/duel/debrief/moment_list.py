"""The moments of a duel, each a button that opens it in Learn."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QVBoxLayout, QWidget

from bandit_core.duel.moments import Moment
from bandit_gui import theme
from bandit_gui.screens.duel.drawing import draw_icon, slim
from bandit_gui.widgets.painting import LEFT, SMOOTH, grown, panel, write
from bandit_gui.widgets.text import tooltip

_LOOKS = {
    "explore": ("compass-outline", "drift"),
    "exploit": ("cash-multiple", "gold"),
    "cost": ("trending-down", "bad"),
    "drift": ("lightning-bolt", "focus"),
}
_ARRIVALS, _DEPARTURES = (
    (QEvent.Type.Enter, QEvent.Type.FocusIn),
    (QEvent.Type.Leave, QEvent.Type.FocusOut),
)


class MomentButton(QAbstractButton):
    pointed = Signal(object)  # its first and last round, or None

    def __init__(self, moment: Moment) -> None:
        super().__init__()
        self.moment = moment
        self.setAccessibleName(f"{moment.title}. {moment.text}")
        self.setToolTip(tooltip(f"{moment.text}\nOpen round {moment.first:,} in Learn."))
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return QSize(theme.px(340), theme.px(84))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(240), theme.px(58))

    def event(self, event: QEvent) -> bool:
        if event.type() in _ARRIVALS + _DEPARTURES:
            span = self.moment.first, self.moment.last
            self.pointed.emit(span if event.type() in _ARRIVALS else None)
        return super().event(event)

    def paintEvent(self, _event: QPaintEvent) -> None:
        px, box = theme.px, grown(QRectF(self.rect()), -1)
        fill, edge = (
            "hover" if self.underMouse() else "card",
            "focus" if self.hasFocus() else "border",
        )
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            panel(painter, box, px(10), theme.colour(fill), theme.colour(edge))
            middle = box.center().y()
            icon = QRectF(px(12), middle - px(15), px(30), px(30))
            draw_icon(painter, icon, *_LOOKS[self.moment.kind])
            arrow = QRectF(box.right() - px(28), middle - px(10), px(20), px(20))
            draw_icon(painter, arrow, "school", "muted")
            words = box.adjusted(px(54), 0, -px(34), 0)
            painter.setFont(theme.font(12))
            text = painter.boundingRect(words, Qt.TextFlag.TextWordWrap, self.moment.text)
            words = slim(words, px(22) + text.height())
            title = QRectF(words.left(), words.top(), words.width(), px(22))
            write(painter, title, self.moment.title, px(13.5), theme.colour("text"), LEFT, True)
            painter.setFont(theme.font(12))
            painter.setPen(theme.colour("muted"))
            painter.drawText(
                words.adjusted(0, px(22), 0, 0), Qt.TextFlag.TextWordWrap, self.moment.text
            )


class MomentList(QWidget):
    picked = Signal(int)  # a round
    pointed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[MomentButton] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addStretch()

    def set_moments(self, moments: list[Moment]) -> None:
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [MomentButton(moment) for moment in moments]
        for place, each in enumerate(self.buttons):
            each.clicked.connect(lambda _=False, t=each.moment.first: self.picked.emit(t))
            each.pointed.connect(self.pointed)
            self._column.insertWidget(place, each)
