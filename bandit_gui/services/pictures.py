"""Copying and saving a screen's pictures: the menus, and the export that runs behind the window."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from bandit_core.errors import InputError
from bandit_core.files import replacing
from bandit_core.report.file_names import file_stem
from bandit_gui.jobs.threads import in_background
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.file_dialogs import FIGURE_SUFFIXES
from bandit_gui.widgets.slides import Picture, pictures_in
from bandit_gui.widgets.text import literal

if TYPE_CHECKING:
    from bandit_gui.widgets.slides.formats import Steps

STYLES = ("light", "dark")


class Export(QObject):
    """Takes one step at each turn of the event loop."""

    ended = Signal()

    def __init__(self, context: AppContext, steps: Steps[Any], done: Callable[[Any], object]):
        super().__init__(context)
        self._steps, self._done, self._over = steps, done, False
        context.closing.connect(self.cancel)
        QTimer.singleShot(0, self, self._step)

    def cancel(self) -> None:
        if not self._over:
            self._over = True
            self._steps.close()
            self.ended.emit()
            self.deleteLater()

    def _step(self, result: object = None) -> None:
        if self._over:
            return
        try:
            work = self._steps.send(result)
        except StopIteration as end:
            self.cancel()
            self._done(end.value)
        except Exception as error:
            self._fail(error)
        else:
            if work:
                in_background(self, work, self._step, self._fail)
            else:
                QTimer.singleShot(0, self, self._step)

    def _fail(self, error: Exception) -> None:
        self.cancel()
        raise error


def chosen_style(context: AppContext) -> str:
    return "dark" if context.settings.value("pictures/style") == "dark" else "light"


def choose_style(context: AppContext, style: str) -> None:
    context.settings.setValue("pictures/style", style)


def write(context: AppContext, steps: Steps[bytes], path: Path) -> Export:
    """Nothing is written until all is drawn, so cancelling leaves any earlier file as it was."""

    def store(data: bytes) -> None:
        with replacing(path, path.suffix.lower()) as file:
            file.write(data)

    def stored(_: object) -> None:
        context.toast(f"Saved {path.name}")

    return Export(context, steps, lambda data: in_background(context, partial(store, data), stored))


def save_picture(context: AppContext, picture: Picture, path: Path) -> None:
    from bandit_gui.widgets.slides.formats import STILLS  # The window opens sooner without Pillow.

    write(context, STILLS[path.suffix.lower()](picture, chosen_style(context)), path)


def copy_picture(context: AppContext, picture: Picture) -> None:
    from bandit_gui.widgets.slides.formats import image

    def copy(drawn: QImage) -> None:
        QGuiApplication.clipboard().setImage(drawn)
        context.toast(f"Copied: {picture.title}")

    Export(context, image(picture, chosen_style(context)), copy)


class PictureMenu(QMenu):
    """Lists the pictures on a screen, and gives each of them a context menu."""

    def __init__(self, context: AppContext, screen: QWidget) -> None:
        super().__init__("Pictures for slides", screen)
        self._context, self._screen = context, screen
        self._extras: list[QAction] = []
        self.aboutToShow.connect(self._list)
        screen.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        screen.customContextMenuRequested.connect(self._pop_up)

    def add_to(self, menu: QMenu, *extras: QAction) -> None:
        """`extras` go in the context menus too."""
        self._extras = list(extras)
        menu.addSeparator()
        add_action(menu, "Copy the picture", self._copy_foremost, "Ctrl+Shift+C")
        menu.addMenu(self)
        menu.addActions(self._extras)

    def _copy_foremost(self) -> None:
        """The innermost with the focus or, failing that, the largest."""
        shown, focus = list(pictures_in(self._screen)), QApplication.focusWidget()
        if not shown:
            raise InputError("There is no picture on this page to copy.")
        holders = [
            pair for pair in shown if focus and (pair[0] is focus or pair[0].isAncestorOf(focus))
        ]
        inner = [
            pair
            for pair in shown
            if not any(pair[0].isAncestorOf(w) for w, _ in shown if w is not pair[0])
        ]
        largest = max(inner, key=lambda pair: pair[0].width() * pair[0].height())
        copy_picture(self._context, (holders[-1] if holders else largest)[1])

    def _list(self) -> None:
        for old in self.findChildren(QMenu):
            old.deleteLater()
        self.clear()
        for _, picture in pictures_in(self._screen):
            self._fill(self.addMenu(literal(picture.title)), picture)
        if self.isEmpty():
            self.addAction("No picture on this page").setEnabled(False)
        self._add_styles(self)

    def _pop_up(self, point: QPoint) -> None:
        under = [
            picture
            for widget, picture in pictures_in(self._screen)
            if widget.visibleRegion().contains(widget.mapFrom(self._screen, point))
        ]
        if under:
            menu = QMenu(self._screen)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self._fill(menu, under.pop())
            self._add_styles(menu)
            menu.addSeparator()
            for outer in under:
                self._fill(menu.addMenu(literal(outer.title)), outer)
            menu.addActions(self._extras)
            menu.popup(self._screen.mapToGlobal(point))

    def _fill(self, menu: QMenu, picture: Picture) -> None:
        add_action(menu, "&Copy picture", partial(copy_picture, self._context, picture))
        ask, save = self._context.files.ask_to_save, partial(save_picture, self._context, picture)
        for suffix, kind in zip(FIGURE_SUFFIXES, ("&PNG", "&SVG", "PD&F"), strict=True):
            name = file_stem(picture.title, "picture") + suffix
            add_action(menu, f"Save as {kind}…", partial(ask, "Save the picture", name, save))

    def _add_styles(self, menu: QMenu) -> None:
        menu.addSeparator()
        for style in STYLES:
            add_action(
                menu,
                f"For &{style} slides",
                lambda _, style=style: choose_style(self._context, style),
                checked=style == chosen_style(self._context),
            )
