"""The game's rounds as a line to scrub along, marked with drifts and exploring pulls."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from bandit_gui import theme
from bandit_gui.widgets.painting import NO_PEN, SMOOTH, panel


class RoundSlider(QAbstractSlider):
    def __init__(self) -> None:
        super().__init__(minimum=1, orientation=Qt.Orientation.Horizontal)
        self.explored: NDArray[np.uint8] = np.zeros(0, np.uint8)
        self.drifts: NDArray[np.float64] = np.zeros(0)
        self.played = 0
        self.setAccessibleName("Round")
        self.setToolTip(
            "Tall blue marks explored, the low orange line exploited, and flags are drifts."
        )
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        theme.on_change(self.updateGeometry)

    def show_game(self, round: int, span: int, played: int) -> None:
        """The scale holds still during a drag, which might otherwise chase its own end."""
        self.blockSignals(True)
        if not self.isSliderDown():
            self.setMaximum(span)
            self.setPageStep(max(1, span // 20))
            self.setValue(round)
        self.blockSignals(False)
        self.played = played
        self.update()

    def set_marks(self, explored: NDArray[np.uint8], drifts: ArrayLike) -> None:
        self.explored, self.drifts = explored, np.asarray(drifts, np.float64)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(200), theme.px(24))

    def x_of(self, rounds: float) -> float:
        """Where so many rounds have passed."""
        track = self._track()
        return track.left() + track.width() * min(rounds / self.maximum(), 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        track = self._track()
        share = (event.position().x() - track.left()) / track.width()
        self.setValue(int(min(max(share, 0), 1) * self.maximum()) + 1)

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, _event: QPaintEvent) -> None:
        track = self._track()
        with QPainter(self) as painter:
            painter.setRenderHint(SMOOTH)
            edge = theme.colour("focus" if self.hasFocus() else "border")
            panel(painter, track, 3, theme.colour("card"), edge)
            played = QRectF(track)
            played.setRight(self.x_of(self.played))
            panel(painter, played, 3, theme.colour("primary", 0.4))
            self._draw_exploring(painter, track)
            self._draw_drifts(painter, track)
            x, half = self.x_of(self.value() - 0.5), theme.px(3.5)
            handle = QRectF(x - half, 1, 2 * half, self.height() - 2)
            panel(painter, handle, half, theme.colour("text"), theme.colour("window"), 1.5)

    def _track(self) -> QRectF:
        return QRectF(self.rect()).adjusted(theme.px(5), theme.px(7), -theme.px(5), -theme.px(3))

    def _draw_exploring(self, painter: QPainter, track: QRectF) -> None:
        """Where a mark stands for many rounds, its height is the share that explored."""
        explored = self.explored[: self.maximum()]
        if not len(explored):
            return
        each = max(1, int(2 * self.maximum() / track.width()))
        starts = np.arange(0, len(explored), each)
        shares = np.add.reduceat(explored, starts, dtype=np.int32) / each
        pitch = track.width() * each / self.maximum()
        width = min(pitch, max(0.6 * pitch, 2), theme.px(10))
        line = QRectF(track.left(), track.bottom() - theme.px(3), pitch * len(shares), theme.px(2))
        painter.fillRect(line, theme.colour("exploit"))
        for place in np.flatnonzero(shares).tolist():
            height = (track.height() - 2) * max(float(shares[place]), 0.2)
            left = track.left() + (place + 0.5) * pitch - width / 2
            mark = QRectF(left, track.bottom() - 1 - height, width, height)
            painter.fillRect(mark, theme.colour("explore"))

    def _draw_drifts(self, painter: QPainter, track: QRectF) -> None:
        ink, size = theme.colour("drift"), theme.px(5)
        for x in sorted({round(self.x_of(after) / 3) * 3 for after in self.drifts.tolist()}):
            painter.setPen(QPen(ink, 2))
            painter.drawLine(QLineF(x, 1, x, track.bottom()))
            painter.setPen(NO_PEN)
            painter.setBrush(ink)
            flag = [QPointF(x, 0), QPointF(x + 2 * size, 0.7 * size), QPointF(x, 1.4 * size)]
            painter.drawPolygon(QPolygonF(flag))
