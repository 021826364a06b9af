"""The machines that a table yields, each with its sample size and its interval drawn."""

import math

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from bandit_core.numerics.formatting import NOTHING, number, percent
from bandit_core.tables.estimates import Estimate
from bandit_gui import theme
from bandit_gui.widgets.painting import LEFT, NO_PEN, SMOOTH, saved
from bandit_gui.widgets.table import Cell, Heading, ReadOnlyTable

_PICTURE = 4


class EstimateView(ReadOnlyTable):
    def __init__(self) -> None:
        super().__init__("Machines, with sample sizes and intervals", stretch=_PICTURE)
        self._picture = _IntervalPicture(self)
        self.setItemDelegateForColumn(_PICTURE, self._picture)
        self.verticalHeader().show()

    def show_estimates(self, found: list[Estimate]) -> None:
        def cells(row: int) -> list[Cell]:
            each = found[row]
            texts, best = [*_texts(each, decimals), ""], each.mean == self._picture.best
            return [Cell(text, tip=each.name, bold=best) for text in texts]

        self._picture.show(found)
        decimals = _decimals(found)
        titles = "Observations", "Rate" if found[0].is_rate else "Mean", "95% interval"
        headings = [Heading("Machine", LEFT), *map(Heading, titles), Heading("", width=110)]
        self.show_rows(headings, len(found), cells)


def _decimals(found: list[Estimate]) -> int:
    """Enough for two digits of the narrowest interval, or three of the largest mean."""
    scale = 100 if found[0].is_rate else 1
    widths = [each.high - each.low for each in found if each.high - each.low > 1e-12]
    step = min(widths, default=max(abs(each.mean) for each in found) / 10) * scale
    return min(max(1 - math.floor(math.log10(step)), 0), 8) if step else 0


def _texts(estimate: Estimate, decimals: int) -> list[str]:
    write = percent if estimate.is_rate else number
    low, mean, high = (write(x, decimals) for x in (estimate.low, estimate.mean, estimate.high))
    interval = NOTHING if math.isnan(estimate.low) else f"{low} to {high}"
    return [estimate.name, f"{estimate.size:,}", mean, interval]


class _IntervalPicture(QStyledItemDelegate):
    """A dot at the mean and a bar over the interval, all rows on one axis."""

    best = math.nan

    def show(self, found: list[Estimate]) -> None:
        ends = [x for each in found for x in (each.low, each.mean, each.high) if not math.isnan(x)]
        self._found, self._left, self._right = found, min(ends), max(ends)
        self.best = max(each.mean for each in found)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        super().paint(painter, option, index)
        estimate, box = self._found[index.row()], option.rect.toRectF()
        box.adjust(theme.px(24), 0, -theme.px(16), 0)

        def point(value: float) -> QPointF:
            share = (value - self._left) / (self._right - self._left or 1)
            return QPointF(box.left() + share * box.width(), box.center().y())

        role = "gold" if estimate.mean == self.best else "primary"
        with saved(painter):
            painter.setRenderHint(SMOOTH)
            painter.setPen(QPen(theme.colour("border"), 1))
            painter.drawLine(
                QPointF(point(self.best).x(), box.top()),
                QPointF(point(self.best).x(), box.bottom()),
            )
            if not math.isnan(estimate.low):
                cap = Qt.PenCapStyle.RoundCap
                painter.setPen(
                    QPen(
                        theme.faded(theme.colour(role), 0.45),
                        theme.px(6),
                        Qt.PenStyle.SolidLine,
                        cap,
                    )
                )
                painter.drawLine(point(estimate.low), point(estimate.high))
            painter.setPen(NO_PEN)
            painter.setBrush(theme.colour(role))
            painter.drawEllipse(point(estimate.mean), theme.px(5), theme.px(5))
