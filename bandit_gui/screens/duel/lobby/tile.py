"""One rung of the ladder."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from bandit_core.duel.ladder import Challenge
from bandit_core.duel.records import PersonalRecord, whole
from bandit_gui import theme
from bandit_gui.screens.duel.drawing import draw_icon, draw_stars, rows, slim
from bandit_gui.widgets.events import shows_focus
from bandit_gui.widgets.painting import LEFT, RIGHT, SMOOTH, grown, panel, shaded, write


def size_text(challenge: Challenge) -> str:
    length = "stop at will" if challenge.setup.call else f"{challenge.setup.rounds} rounds"
    return f"{challenge.setup.machines.size} machines · {length}"


def record_text(record: PersonalRecord) -> str:
    if run := record.under_way:
        return f"Deal {len(run) + 1} of {record.deals} is next"
    if record.runs:
        return f"Best run {whole(max(record.runs))}"
    return f"{record.deals} deals for stars"


class Tile(QAbstractButton):
    def __init__(self, challenge: Challenge) -> None:
        super().__init__(checkable=True)
        self.challenge = challenge
        self.setAccessibleName(f"Challenge {challenge.number}: {challenge.setup.title}")
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.set_record(PersonalRecord(challenge.deals))
        theme.on_change(self.updateGeometry)

    def set_record(self, record: PersonalRecord) -> None:
        self.record = record
        stars = f"{record.stars} of 3 stars"
        self.setAccessibleDescription(
            f"{size_text(self.challenge)}. {record_text(record)}. {stars}"
        )
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(250), theme.px(92))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(150), theme.px(92))

    def paintEvent(self, _event: QPaintEvent) -> None:
        box, chosen = grown(QRectF(self.rect()), -1), self.isChecked()
        fill = "selection" if chosen else "raised" if self.underMouse() else "card"
        edge = "focus" if shows_focus(self) else "primary" if chosen else "border"
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            panel(painter, box, theme.px(12), theme.colour(fill), theme.colour(edge), 1 + chosen)
            inner = slim(grown(box, -theme.px(12)), theme.px(116))
            foot = QRectF(inner.left(), inner.bottom() - theme.px(20), inner.width(), theme.px(20))
            side = min(inner.height() - theme.px(28), inner.width() * 0.3)
            self._draw_badge(painter, QRectF(inner.left(), inner.top(), side, side))
            left = inner.left() + side + theme.px(12)
            self._draw_words(painter, QRectF(left, inner.top(), inner.right() - left, side))
            self._draw_record(painter, foot)

    def _draw_badge(self, painter: QPainter, box: QRectF) -> None:
        """A small cabinet, with the key that chooses it."""
        colours = theme.colours()
        body = shaded(box, colours.cabinet, colours.cabinet_shade)
        panel(painter, box, box.width() * 0.24, body, theme.colour("cabinet_edge"))
        draw_icon(painter, grown(box, -box.width() * 0.18), self.challenge.icon, "lamp")
        key = QRectF(box.left() - theme.px(5), box.top() - theme.px(5), theme.px(21), theme.px(21))
        panel(painter, key, theme.px(6), theme.colour("accent"))
        digit = "0" if self.challenge.beyond else str(self.challenge.number)
        write(painter, key, digit, theme.px(13), theme.colour("on_accent"), bold=True)

    def _draw_words(self, painter: QPainter, box: QRectF) -> None:
        setup = self.challenge.setup
        title, size, against = rows(slim(box, theme.px(66)), 3, 22)
        names = ", ".join(entry.label or entry.policy for entry in setup.players)
        write(painter, title, setup.title, theme.px(17), theme.colour("text"), LEFT, bold=True)
        for line, text in ((size, size_text(self.challenge)), (against, f"vs {names}")):
            write(painter, line, text, theme.px(11.5), theme.colour("muted"), LEFT)

    def _draw_record(self, painter: QPainter, box: QRectF) -> None:
        stars = QRectF(box.left(), box.top(), 3.3 * box.height(), box.height())
        draw_stars(painter, stars, self.record.stars)
        words, colour = (
            box.adjusted(stars.width() + 6, 0, 0, 0),
            "text" if self.record.accuracies else "muted",
        )
        write(painter, words, record_text(self.record), theme.px(11.5), theme.colour(colour), RIGHT)
