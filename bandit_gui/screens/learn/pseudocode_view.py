"""Pseudocode, set as large as will let all of it be seen at once."""

from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_core.explain.pseudocode import Listing
from bandit_gui import theme
from bandit_gui.screens.learn.growth import growth
from bandit_gui.widgets.painting import SMOOTH, grown, panel

_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter
_LARGEST, _SMALLEST = 15, 9
_MARGIN, _INDENT = 0.5, 1.2  # in font sizes


class PseudocodeView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.listing = Listing(())
        self.lit: list[int] = []
        self._pixels, self._heights = 12, tuple[float, ...]()
        self.setAccessibleName("Pseudocode")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_listing(self, listing: Listing, lit: list[int]) -> None:
        self.listing, self.lit = listing, lit
        self.setAccessibleDescription("; ".join(listing.lines[number].text for number in lit))
        self.update()

    def fit(self, width: int, most: float) -> None:
        """Take as much height as the lines need, but no more than `most`."""
        for pixels in range(theme.px(_LARGEST * growth(self)), _SMALLEST - 1, -1):
            self._pixels, self._heights = pixels, _heights(self.listing, width, pixels)
            if (height := sum(self._heights) + 2 * _MARGIN * pixels) <= most:
                break
        self.setFixedHeight(round(height))

    def paintEvent(self, _event: QPaintEvent) -> None:
        margin = top = _MARGIN * self._pixels
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            card = grown(QRectF(self.rect()), -0.5)
            panel(painter, card, theme.px(10), theme.colour("card"), theme.colour("border"))
            painter.setFont(theme.exact_font(self._pixels))
            lines = zip(self.listing.lines, self._heights, strict=False)
            for number, (line, height) in enumerate(lines):
                box = QRectF(margin, top, self.width() - 2 * margin, height)
                if lit := number in self.lit:
                    panel(painter, box, 3, theme.colour("accent"))
                painter.setPen(theme.colour("on_accent" if lit else "text"))
                indent = (_MARGIN + _INDENT * line.depth) * self._pixels
                painter.drawText(box.adjusted(indent, 0, 0, 0), _WRAPPED, line.text)
                top += height


@lru_cache(maxsize=256)
def _heights(listing: Listing, width: int, pixels: int) -> tuple[float, ...]:
    metrics = QFontMetricsF(theme.exact_font(pixels))
    heights = []
    for line in listing.lines:
        room = QRectF(0, 0, width - (3 * _MARGIN + _INDENT * line.depth) * pixels, 1e4)
        heights.append(metrics.boundingRect(room, _WRAPPED, line.text).height() + 0.15 * pixels)
    return tuple(heights)
