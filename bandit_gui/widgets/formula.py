"""A typeset formula."""

import re
from functools import partial
from threading import Lock
from xml.etree import ElementTree

from PySide6.QtCore import QByteArray, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_gui import theme
from bandit_gui.jobs.threads import in_background
from bandit_gui.widgets.painting import LEFT, write

_INK = "#010203"
_SET_AT = 24
_MOST_WORK = 50_000  # a few seconds
_MACRO = re.compile(r"\\([egx]?def|(re)?new(command|environment)|DeclareMathOperator)(?![a-zA-Z])")
_svgs: dict[str, str] = {}
_one_at_a_time = Lock()


class Formula(QWidget):
    """Typesetting takes tens of milliseconds, once a formula: set changing numbers as text."""

    ready = Signal()

    def __init__(self, latex: str = "", size: float = 17, centred: bool = False) -> None:
        super().__init__()
        self.latex = ""
        self._size, self._centred = size, centred
        self._renderer = QSvgRenderer(self)
        self._drawn = False
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        theme.on_change(self._load)
        self.set_latex(latex)

    def set_latex(self, latex: str) -> None:
        self.setAccessibleName(latex)
        if latex != self.latex:
            self.latex = latex
            if latex and latex not in _svgs:
                in_background(self, partial(typeset, latex), self._load)
            self._load()

    def is_ready(self) -> bool:
        return not self.latex or self.latex in _svgs

    def _load(self, *_: object) -> None:
        svg = _svgs.get(self.latex, "")
        ink = theme.colour("text").name()
        self._drawn = bool(svg) and self._renderer.load(QByteArray(svg.replace(_INK, ink).encode()))
        self.updateGeometry()
        self.update()
        if self.is_ready():
            self.ready.emit()

    def _natural_size(self) -> QSizeF:
        if not self._drawn:
            return QSizeF(theme.px(self._size) * 4, theme.px(self._size) * 1.6)
        return self._renderer.viewBoxF().size() * (self._size * theme.scale() / _SET_AT)

    def sizeHint(self) -> QSize:
        return (self._natural_size() + QSizeF(2, 2)).toSize()

    def minimumSizeHint(self) -> QSize:
        """A wide formula shrinks rather than widen its window."""
        return QSize(min(self.sizeHint().width(), 60), round(self.sizeHint().height() * 0.75))

    def paintEvent(self, _event: QPaintEvent) -> None:
        room = QRectF(self.rect())
        with QPainter(self) as painter:
            if self._drawn:
                size = self._natural_size()
                box = QRectF()
                box.setSize(
                    size.scaled(size.boundedTo(room.size()), Qt.AspectRatioMode.KeepAspectRatio)
                )
                box.moveCenter(room.center())
                if not self._centred:
                    box.moveLeft(0)
                self._renderer.render(painter, box)
            elif self.is_ready():
                write(painter, room, self.latex, theme.px(13), theme.colour("text"), LEFT)


def typeset(latex: str) -> None:
    """Fill the cache. Safe on any thread."""
    with _one_at_a_time:
        if latex in _svgs:
            return
        from ziamath.config import config
        from ziamath.zmath import Latex

        config.svg2 = False  # Qt cannot draw the <symbol> elements of SVG 2.
        try:
            _svgs[latex] = Latex(latex, size=_SET_AT, color=_INK).svg() if _is_quick(latex) else ""
        except Exception:
            # Lessons and users' policies bring their own LaTeX, and its errors share no base class.
            _svgs[latex] = ""


def draw_formula(painter: QPainter, room: QRectF, latex: str, pixels: float) -> None:
    """For an export. `typeset` must have had the formula first."""
    if svg := _svgs[latex].replace(_INK, theme.colours().text):
        # In a PDF, Qt outlines shapes that have no stroke, and the letters come out bold.
        svg = svg.replace("<svg ", '<svg stroke="black" stroke-opacity="0" ', 1)
        renderer = QSvgRenderer(svg.encode())
        size = renderer.viewBoxF().size() * pixels / _SET_AT
        size.scale(size.boundedTo(room.size()), Qt.AspectRatioMode.KeepAspectRatio)
        top = room.center().y() - size.height() / 2
        renderer.render(painter, QRectF(room.left(), top, size.width(), size.height()))


def _is_quick(latex: str) -> bool:
    """Macros can multiply a formula's length, and each level of nesting doubles its time."""
    from ziamath.tex import tex2mml

    def work(element: ElementTree.Element) -> int:
        return 1 + sum(map(work, element)) * (2 if element.tag.endswith(("mrow", "mtd")) else 1)

    return not _MACRO.search(latex) and work(ElementTree.fromstring(tex2mml(latex))) <= _MOST_WORK
