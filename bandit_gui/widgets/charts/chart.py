"""What line and bar charts share: legend, grid, note, zoom, and a read-out of exact values."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from bandit_core.numerics.types import Floats
from bandit_gui import theme
from bandit_gui.widgets.charts.canvas import Canvas
from bandit_gui.widgets.charts.items import Depth, Items, Stroke
from bandit_gui.widgets.charts.legend import Entry, Legend
from bandit_gui.widgets.charts.readout import Readout, draw_readout
from bandit_gui.widgets.charts.scale import Limits, Scale
from bandit_gui.widgets.charts.sizes import Sizes
from bandit_gui.widgets.events import ENTER, shows_focus
from bandit_gui.widgets.painting import RIGHT, grown, panel
from bandit_gui.widgets.text import ElidedLabel, tooltip

_KEY_STEPS: dict[int, float] = {
    Qt.Key.Key_Left: -0.02,
    Qt.Key.Key_Right: 0.02,
    Qt.Key.Key_Home: -1,
    Qt.Key.Key_End: 1,
}
_KEY_ZOOMS: dict[int, float] = {Qt.Key.Key_Plus: 0.5, Qt.Key.Key_Equal: 0.5, Qt.Key.Key_Minus: 2}
_KEY_ENTRIES: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
_KEYS = {*_KEY_STEPS, *_KEY_ZOOMS, *_KEY_ENTRIES, Qt.Key.Key_Backspace, Qt.Key.Key_Delete}
FREE: Limits = (None, None)
_REACH = 14  # pixels from a point within which a click is on it
_ZOOM_HINT = "Double-click to show all"


class Chart(QWidget):
    """Both axes follow the data until the user zooms. Then x stays, and y fits what is in view."""

    zoomed = Signal()
    picked = Signal(float)  # the x that was clicked, dragged over, or chosen with Enter
    point_picked = Signal(str, float)  # the label and the x of a line's point: a click, or Enter
    hidden_changed = Signal()  # by the user, in the legend

    def __init__(self, x_label: str = "", y_label: str = "") -> None:
        super().__init__()
        self.x_scale = self.y_scale = Scale()
        self.zoom: tuple[float, float] | None = None  # the x range, if not the whole
        self._full = Scale()  # the whole x axis
        self._whole = True  # whether x is in whole numbers
        self._limits = (FREE, FREE)
        self.hidden = frozenset[str]()  # the labels that are switched off in the legend
        self.point_hint = ""  # what picking a point does, if anything
        self._inked: Floats | None = None
        self.sizes = Sizes()
        self.legend = Legend(self.sizes)
        self.note = ElidedLabel(role="note")
        self.note.setAlignment(RIGHT)
        self._x_label = self._unit = ""
        self._pointer: QPointF | None = None
        self._emphasis: Entry | None = None
        self.canvas = Canvas(self._draw, self._paint_over, self.sizes)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.legend)
        layout.addWidget(self.canvas, 1)
        layout.addWidget(self.note)
        self.note.hide()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.set_labels(x_label, y_label)
        self.canvas.pointed.connect(self._point_at)
        self.canvas.picked.connect(self._pick)
        self.canvas.clicked.connect(self._pick_point)
        self.legend.clicked.connect(self._switch)
        self.canvas.moved.connect(self.zoom_to)
        self.canvas.reset.connect(self.reset_zoom)
        self.canvas.resized.connect(self._refit)
        self.legend.pointed.connect(self._emphasise)
        theme.on_change(self._restyle)

    def set_labels(self, x: str, y: str) -> None:
        if x != self._x_label:
            self._x_label, self.zoom = x, None
        self.canvas.set_labels(x, y)
        self.setAccessibleName(f"Chart of {y} by {x}" if x and y else f"Chart {x or y}".strip())

    def set_note(self, text: str) -> None:
        """A remark in the bottom corner, such as the smoothing in use."""
        self.note.setText(text)
        self.note.setToolTip(tooltip(text))
        self.note.setVisible(bool(text))

    def set_unit(self, unit: str) -> None:
        """Written after each y value, as in "%"."""
        if unit != self._unit:
            self._unit = unit
            self._refit()

    def set_limits(self, x: Limits | None = None, y: Limits | None = None) -> None:
        """Each is (low, high). An end that is None follows the data."""
        if (x or FREE, y or FREE) != self._limits:
            self._limits = (x or FREE, y or FREE)
            self._refit()

    def set_hidden(self, labels: Iterable[str]) -> None:
        if (hidden := frozenset(labels)) != self.hidden:
            self.hidden = hidden
            self._refit()

    def refresh_look(self) -> None:
        """Take up the look in force, as after a change of theme, with nothing pointed at."""
        self._point_at(None)
        self.legend.point_at(None)
        self._restyle()

    def readout(self, x: float) -> Readout | None:
        """The exact values nearest to `x`."""
        raise NotImplementedError

    def zoom_to(self, low: float, high: float) -> None:
        """Moved back onto the axis if need be. A range of a few points cannot be narrowed."""
        start, end = self._full.share([low, high]).tolist()
        width = min(end - start, 1)
        start = min(max(start, 0), 1 - width)
        low, high = self._full.value(start), self._full.value(start + width)
        if width >= 0.999:
            self.zoom = None
        elif high - low >= 3 if self._whole else width >= 1e-3:
            self.zoom = low, high
        self.zoomed.emit()
        self._refit()

    def reset_zoom(self) -> None:
        self.zoom_to(self._full.low, self._full.high)

    def _fit_x(self) -> Scale:
        """The whole x axis."""
        raise NotImplementedError

    def _narrow_x(self, low: float, high: float) -> Scale:
        return self._full.narrowed(low, high, self._tick_counts()[0], self._whole)

    def _fit_y(self) -> Scale:
        """For what lies on `x_scale`."""
        raise NotImplementedError

    def _draw(self, items: Items) -> None:
        x, y = self.x_scale, self.y_scale
        levels = y.position([value for value, _ in y.ticks])
        grid = Stroke(theme.colours().grid, depth=Depth.GRID, smooth=False)
        items.segments(x.span[0], levels, x.span[1], levels, grid)
        if self.zoom and not theme.exporting():
            items.tag(_ZOOM_HINT, x.span[0], y.span[1], (0, 0), "muted")

    def _draw_pointer(self, painter: QPainter, readout: Readout) -> None:
        raise NotImplementedError

    def _ink(self) -> Floats:
        """The pixels, across and down, of enough points of the data to keep the read-out off it."""
        raise NotImplementedError

    def sizeHint(self) -> QSize:
        return QSize(theme.px(520), theme.px(240))

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 120)

    def resizeEvent(self, _event: QEvent) -> None:
        if self.sizes.fit(self.size()):
            self._restyle()
        self._make_room()

    def _make_room(self) -> None:
        self.legend.set_room(min(round(self.height() * 0.25), self.sizes.px(80)))

    def _across(self, x: ArrayLike) -> Floats:
        return self.x_scale.share(x) * self.canvas.area().width()

    def _down(self, y: ArrayLike) -> Floats:
        return (1 - self.y_scale.share(y)) * self.canvas.area().height()

    def _tick_counts(self) -> tuple[int, int]:
        area = self.canvas.area()
        across, up = area.width() / self.sizes.px(75), area.height() / self.sizes.px(28)
        return max(2, int(across)), max(2, int(up))

    def _refit(self) -> None:
        self._full, self._inked = self._fit_x(), None
        if self.zoom and not all(-1e-9 <= end <= 1 + 1e-9 for end in self._full.share(self.zoom)):
            self.zoom = None
        self.x_scale = self._narrow_x(*self.zoom) if self.zoom else self._full
        self.y_scale = self._fit_y()
        self.canvas.set_scales(self.x_scale, self.y_scale, bool(self.zoom))

    def _restyle(self) -> None:
        self.sizes.fit(self.size())
        self._make_room()
        self.canvas.restyle()
        self._refit()

    def _opacity(self, label: str, style: int) -> float:
        entry = self._emphasis
        return (
            1 if not entry or entry == Entry(label, style) or entry.label in self.hidden else 0.16
        )

    def _switch(self, entry: Entry) -> None:
        self.set_hidden(self.hidden ^ {entry.label})
        self.hidden_changed.emit()

    def _emphasise(self, entry: Entry | None) -> None:
        self._emphasis = entry
        self.canvas.redraw()

    def _paint_over(self, painter: QPainter) -> None:
        area = self.canvas.area()
        if shows_focus(self):
            panel(painter, grown(area, 2), 4, None, theme.colour("focus"), 2)
        if self._pointer is not None and (readout := self._readout_at(self._pointer)):
            self._draw_pointer(painter, readout)
            near = self.y_scale.value(1 - self._pointer.y() / area.height())
            if self.point_hint and self._point_near(self._pointer):
                readout = readout._replace(title=f"{readout.title} · {self.point_hint}")
            if self._inked is None:
                self._inked = self._ink()
            draw_readout(painter, readout, area, near, self._inked, self.sizes)

    def _upright(self, painter: QPainter, x: float, pen: QPen) -> None:
        across = float(self._across(x))
        painter.setPen(pen)
        painter.drawLine(QPointF(across, 0), QPointF(across, self.canvas.area().height()))

    def _readout_at(self, point: QPointF | None) -> Readout | None:
        if point is None:
            return None
        return self.readout(self.x_scale.value(point.x() / self.canvas.area().width()))

    def _point_at(self, point: QPointF | None) -> None:
        self._pointer = point
        if self.point_hint and self._point_near(point):
            self.canvas.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.canvas.viewport().unsetCursor()
        self.canvas.viewport().update()

    def _pick(self, point: QPointF | None) -> None:
        if readout := self._readout_at(point):
            self.picked.emit(readout.x)

    def _point_near(
        self, point: QPointF | None, anywhere: bool = False
    ) -> tuple[str, float] | None:
        """The label and x of the nearest point of a line, if it is within a click's reach."""
        if point is None or not (readout := self._readout_at(point)):
            return None
        rows = [row for row in readout.rows if row.style is not None]
        if anywhere and self._emphasis:
            rows = [row for row in rows if row.label == self._emphasis.label]
        down = self._down([row.value for row in rows]) - point.y()
        apart = np.hypot(self._across(readout.x) - point.x(), down)
        if not rows or not (anywhere or apart.min() <= self.sizes.px(_REACH)):
            return None
        return rows[int(apart.argmin())].label, readout.x

    def _pick_point(self, point: QPointF | None, anywhere: bool = False) -> None:
        if found := self._point_near(point, anywhere):
            self.point_picked.emit(*found)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEY_STEPS:
            self._move_pointer(_KEY_STEPS[event.key()])
        elif event.key() in ENTER:
            self._pick(self._pointer)
            self._pick_point(self._pointer, anywhere=True)
        elif event.key() in _KEY_ENTRIES:
            self.legend.step(_KEY_ENTRIES[event.key()])
        elif event.key() == Qt.Key.Key_Delete:
            self.legend.switch()
        elif event.key() in _KEY_ZOOMS:
            self._zoom_by(_KEY_ZOOMS[event.key()])
        elif event.key() == Qt.Key.Key_Backspace:
            self.reset_zoom()
        else:
            super().keyPressEvent(event)

    def _zoom_by(self, factor: float) -> None:
        """About the pointer, or the middle."""
        at = 0.5 if self._pointer is None else self._pointer.x() / self.canvas.area().width()
        self.zoom_to(*(self.x_scale.value(at + (end - at) * factor) for end in (0, 1)))

    def _move_pointer(self, step: float) -> None:
        """On until the read-out changes, so that one press is one bar or one sparse point."""
        area, before = self.canvas.area(), self._readout_at(self._pointer)
        x = area.width() if self._pointer is None else self._pointer.x()
        while True:
            x = min(max(x + step * area.width(), 0), area.width())
            self._point_at(QPointF(x, area.height() / 2))
            if self._readout_at(self._pointer) != before or not 0 < x < area.width():
                break
        self.setAccessibleDescription(str(self._readout_at(self._pointer) or ""))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._point_at(None)
            self.legend.point_at(None)
        elif event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(event.key() in _KEYS and shows_focus(self))
            return event.isAccepted()
        return super().event(event)
