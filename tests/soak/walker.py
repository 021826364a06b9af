"""A user with no plan: real clicks, drags and keys on whatever is in front."""

import random
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
GAME_KEYS = [*"1231231234567890", *["Right"] * 6, "Left", "Left", "Space", "Space", *"DRHF"]
FORM_KEYS = ["Tab", "Tab", "Shift+Tab", "Up", "Down", "Down", "Left", "Right", "Space", "Return"]
RARE_KEYS = ["Esc", "Home", "End", "PgUp", "PgDown", "Del", "Backspace", "Ctrl+Z", "Ctrl+V"]
TEXTS = [
    *["0", "1", "2", "3", "7", "12", "100", "101", "2000", "0.1", "0,5", "0.999", "1e-300"],
    *["-1", "1e99", "nan", "inf", "50%", "0.1 0.2 0.3", "", " ", "<b>Al", "$x$", "=1+1", "李雷"],
    *["1:5 3:0 2:1", "1:", "99:1", "ucb", "{0}", "x" * 300],
]
SAVE_NAMES = ["one", "two", "week 1.2", "李雷", "<b>Al", "missing/three"]


class Walker(QObject):
    """The seed fixes its dice. What is on screen also depends on timing, so walks may part."""

    def __init__(self, window, seed, folder):
        super().__init__(window)
        self.window, self.dice, self.folder = window, random.Random(seed), Path(folder)
        window.installEventFilter(self)
        window.resize(1280, 720)

    def eventFilter(self, _watched, event):
        if quitting := event.type() == QEvent.Type.Close:
            event.ignore()
        return quitting

    def plan(self):
        """The next action: words for it, and a function that does it."""
        dice, window = self.dice, self.window
        if popup := QApplication.activePopupWidget():
            return self._in_popup(popup)
        top = QApplication.activeModalWidget() or window
        if isinstance(top, QFileDialog):
            return self._choose_file(top)
        if QApplication.activeWindow() is not top:  # a window manager's job
            top.activateWindow()
        if top is not window:
            moves = {self._click: 50, self._type: 15, self._form_key: 25, self._escape: 6}
        else:
            moves = {self._click: 30, self._type: 4, self._form_key: 10, self._game_key: 42}
            moves |= {self._menu: 5, self._drag: 4, self._screen: 1, self._resize: 0.1}
        return dice.choices(list(moves), list(moves.values()))[0](top)

    def _in_popup(self, popup):
        if self.dice.random() < 0.1:
            return self._escape(popup)
        if isinstance(popup, QMenu) and (items := [a for a in popup.actions() if a.isEnabled()]):
            item = self.dice.choice(items)
            place = popup.actionGeometry(item).center()
            return f"choose {item.iconText()!r}", lambda: _click(popup, place)
        return self._form_key(popup) if self.dice.random() < 0.4 else self._click(popup)

    def _choose_file(self, dialog):
        """No stray click or key reaches a file dialog, so nothing outside the folder is touched."""
        if self.dice.random() < 0.15:
            return "cancel the file dialog", dialog.reject
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            path = self.folder
        elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / self.dice.choice(SAVE_NAMES)
        else:
            path = self.dice.choice([self.folder / "missing", *sorted(self.folder.glob("*.*"))])
        field = dialog.findChild(QLineEdit, "fileNameEdit")

        def answer():
            field.setText(str(path))
            QTest.keyClick(field, Qt.Key.Key_Return)

        return f"{dialog.windowTitle()}: file {path.suffix or path.name}", answer

    def _target(self, top, kinds=QWidget):
        """A control, and a point of it that can be seen."""
        shown = [w for w in top.findChildren(kinds) if w.isVisible() and w.window() is top]
        widget = self.dice.choice([w for w in shown if not isinstance(w, QLabel)] or [top])
        parent = widget
        while parent := parent.parentWidget():
            if isinstance(parent, QScrollArea):
                parent.ensureWidgetVisible(widget, 0, 0)
        return widget, self._point(widget)

    def _point(self, widget):
        top = widget.window()
        area = QRect(widget.mapTo(top, QPoint()), widget.size()) & top.rect()
        area = top.rect() if area.isEmpty() else area
        return area.topLeft() + QPoint(*map(self.dice.randrange, (area.width(), area.height())))

    def _click(self, top):
        widget, place = self._target(top, self.dice.choice([QWidget, QAbstractButton]))
        # The first click may close a dialog, and QTest would send the second to what is gone.
        if top is self.window and self.dice.random() < 0.05:
            handle = top.windowHandle()
            return f"double-click {_name(widget)}", lambda: QTest.mouseDClick(
                handle, LEFT, PLAIN, place
            )
        return f"click {_name(widget)}", lambda: _click(top, place)

    def _drag(self, top):
        widget, start = self._target(top)
        handle, end = top.windowHandle(), self._point(widget)

        def drag():
            QTest.mouseMove(handle, start)
            QTest.mousePress(handle, LEFT, PLAIN, start)
            QTest.mouseMove(handle, end)
            QTest.mouseRelease(handle, LEFT, PLAIN, end)

        return f"drag {_name(widget)}", drag

    def _type(self, top):
        field, _ = self._target(top, self.dice.choice([QLineEdit] * 4 + [QPlainTextEdit]))
        text, last = self.dice.choice(TEXTS), self.dice.choice(["Return", "Tab"])
        if field is top:
            return self._form_key(top)

        def type_it():
            field.setFocus()
            field.selectAll()
            QApplication.clipboard().setText(text)  # QTest can type only ASCII
            _press(top, "Ctrl+V" if text else "Del")
            _press(top, last)

        return f"type {text[:12]!r} in {_name(field)}", type_it

    def _menu(self, top):
        bar = top.menuBar()
        item = self.dice.choice(bar.actions())
        place = bar.mapTo(top, bar.actionGeometry(item).center())
        return f"open the menu {item.iconText()}", lambda: _click(top, place)

    def _resize(self, top):
        size = self.dice.choice([(1280, 720), (1280, 720), (640, 400), (1024, 768), (1600, 900)])
        return f"resize to {size}", lambda: (top.showNormal(), top.resize(*size))

    def _screen(self, top):
        return _key(top, f"Ctrl+{self.dice.randint(1, 4)}")

    def _game_key(self, top):
        return _key(top, self.dice.choice(GAME_KEYS))

    def _form_key(self, top):
        return _key(top, self.dice.choice(FORM_KEYS * 2 + RARE_KEYS))

    def _escape(self, top):
        return _key(top, "Esc")


def _key(top, key):
    return f"press {key}", lambda: _press(top, key)


def _press(top, key):
    keys = QKeySequence(key)[0]
    QTest.keyClick(top.focusWidget() or top, keys.key(), keys.keyboardModifiers())


def _click(top, place):
    QTest.mouseClick(top.windowHandle(), LEFT, PLAIN, place)


def _name(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return f"{type(widget).__name__} {(text or widget.accessibleName())[:30]!r}"
