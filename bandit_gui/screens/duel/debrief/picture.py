"""The debrief as one tall PNG."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QPointF, QSizeF, QTimer
from PySide6.QtGui import QImage, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from bandit_core.errors import InputError
from bandit_core.files import replacing
from bandit_gui import theme
from bandit_gui.jobs.threads import in_background
from bandit_gui.widgets.painting import blank

_GAP = 12


def save_picture(
    parts: Sequence[QWidget], path: Path, done: Callable[[], object], taken: Sequence[QPixmap] = ()
) -> None:
    """One part is drawn at each turn of the event loop, so the window does not stall."""
    if path.suffix.lower() != ".png":
        raise InputError(f"{path.name}: the debrief is saved as a PNG. End the name in .png.")
    if len(taken) < len(parts):
        part = parts[len(taken)]
        shot = blank(QSizeF(part.size()), part.devicePixelRatioF())
        part.render(shot, renderFlags=QWidget.RenderFlag.DrawChildren)
        QTimer.singleShot(0, part, partial(save_picture, parts, path, done, [*taken, shot]))
    else:
        in_background(parts[0], partial(_write, _stacked(taken), path), lambda _: done())


def _stacked(shots: Sequence[QPixmap]) -> QImage:
    sizes = [shot.deviceIndependentSize() for shot in shots]
    width = max(size.width() for size in sizes) + 2 * _GAP
    height = sum(size.height() + _GAP for size in sizes) + _GAP
    picture, top = blank(QSizeF(width, height), shots[0].devicePixelRatio()), float(_GAP)
    picture.fill(theme.colour("window"))
    with QPainter(picture) as painter:
        for shot, size in zip(shots, sizes, strict=True):
            painter.drawPixmap(QPointF(_GAP, top), shot)
            top += size.height() + _GAP
    return picture.toImage()


def _write(image: QImage, path: Path) -> None:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    with replacing(path, ".png") as file:
        file.write(buffer.data().data())
