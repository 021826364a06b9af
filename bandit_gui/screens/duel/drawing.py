"""What Duel's hand-painted views share."""

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_core.duel.records import STARS
from bandit_gui import theme
from bandit_gui.widgets.charts.scale import Scale
from bandit_gui.widgets.painting import LEFT, SMOOTH, panel, write
from bandit_gui.widgets.slides import offer


class Painted(QWidget):
    """A view that draws itself. What it shows must also go in its accessible description."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        theme.on_change(self.refresh)
        offer(self)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        raise NotImplementedError

    def least_height(self) -> float:
        return 60

    def refresh(self) -> None:
        self.updateGeometry()
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(240, theme.px(self.least_height()))

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            self.draw(painter, QRectF(self.rect()))


def rows(box: QRectF, count: int, tallest: float) -> list[QRectF]:
    """Equal rows from the top of the box, each at most `tallest` before scaling."""
    height = min(box.height() / max(count, 1), theme.px(tallest))
    return [
        QRectF(box.left(), box.top() + row * height, box.width(), height) for row in range(count)
    ]


def columns(box: QRectF, *shares: float) -> list[QRectF]:
    cells, left = [], box.left()
    for share in shares:
        cells.append(QRectF(left, box.top(), box.width() * share / sum(shares), box.height()))
        left = cells[-1].right()
    return cells


def slim(box: QRectF, height: float) -> QRectF:
    """A strip along the middle of the box."""
    spare = max(box.height() - height, 0) / 2
    return box.adjusted(0, spare, 0, -spare)


def text_size(row: QRectF, size: float = 13) -> float:
    return min(theme.px(size), row.height() * 0.8)


def draw_name(painter: QPainter, box: QRectF, label: str, seat: int, bold: bool = False) -> None:
    size = text_size(box)
    theme.draw_marker(painter, seat, QPointF(box.left() + size / 2, box.center().y()), size * 0.4)
    words = box.adjusted(size * 1.5, 0, -theme.px(6), 0)
    write(painter, words, label, size, theme.colour("text"), LEFT, bold)


def draw_gauge(painter: QPainter, box: QRectF, share: float, colour: QColor, radius: float) -> None:
    panel(painter, box, radius, theme.colour("field"), theme.colour("border"))
    panel(painter, box.adjusted(0, 0, (share - 1) * box.width(), 0), radius, colour)


def draw_icon(painter: QPainter, box: QRectF, name: str, role: str) -> None:
    theme.icon(name, role).paint(painter, box.toRect())


def draw_stars(painter: QPainter, box: QRectF, stars: int) -> None:
    for place, cell in enumerate(columns(box, *[1] * len(STARS))):
        draw_icon(
            painter, cell, *(("star", "gold") if place < stars else ("star-outline", "disabled"))
        )


def draw_ticks(painter: QPainter, axis: QRectF, scale: Scale, zero: str = "0") -> None:
    for value, text in scale.ticks:
        middle = axis.left() + float(scale.share(value)) * axis.width()
        box = QRectF(middle - theme.px(30), axis.top(), theme.px(60), axis.height())
        write(painter, box, text if value else zero, theme.px(11), theme.colour("muted"))
