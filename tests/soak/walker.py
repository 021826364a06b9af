"""A curious user with no plan: real clicks, drags and keys on whatever is in front."""

import random
import re
from collections import Counter
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QRect, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollArea,
    QTabBar,
    QWidget,
)

from bandit_gui.jobs.threads import _courier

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
PATIENCE_SECONDS = 2  # for the worker's results, or for a file to be read


class Walker(QObject):
    """It prefers what it has used least.

    The seed fixes its dice. What is on screen also depends on timing, so walks may part.
    """

    def __init__(self, window, seed, folder):
        super().__init__(window)
        self.window, self.dice, self.folder = window, random.Random(seed), Path(folder)
        self.used, self._held, self._patient_until = Counter(), [], 0
        self._awaited = {}  # the jobs or tasks under way
        self._files = sorted(self.folder.glob("*.*"))
        window.installEventFilter(self)
        window.resize(1280, 720)

    def eventFilter(self, _watched, event):
        if quitting := event.type() == QEvent.Type.Close:
            event.ignore()
        return quitting

    def is_waiting(self):
        return monotonic() < self._patient_until and bool(self._awaited)

    def plan(self):
        """The next action: words for it, and a function that does it."""
        dice, window = self.dice, self.window
        if popup := QApplication.activePopupWidget():
            return self._in_popup(popup)
        top = self.top()
        if isinstance(top, QFileDialog):
            return self._choose_file(top)
        if QApplication.activeWindow() is not top:  # a window manager's job
            top.activateWindow()
        if self._held and top is window:
            return _key(top, self._held.pop())
        if top is not window:
            moves = {self._click: 50, self._type: 15, self._form_key: 20, self._escape: 2}
        else:
            moves = {self._click: 30, self._type: 4, self._form_key: 10, self._game_key: 32}
            moves |= {self._menu: 6, self._drag: 4, self._screen: 1, self._resize: 0.1}
            moves |= {self._drop: 2, self._right_click: 1, self._hold_a_key: 0.2}
        moves |= {self._choose: 8, self._wheel: 1, self._wait: 0.2}
        return dice.choices(list(moves), list(moves.values()))[0](top)

    def top(self):
        """A modal dialog, or else any other that is open, or else the window."""
        dialogs = self.window.findChildren(QDialog)
        others = [each for each in dialogs if each.isVisible()]
        return QApplication.activeModalWidget() or (others or [self.window])[-1]

    def _least_used(self, things, name):
        weights = [1 / (1 + self.used[name(thing)]) for thing in things]
        thing = self.dice.choices(things, weights)[0]
        self.used[name(thing)] += 1
        return thing

    def _item(self, menu):
        """A submenu weighs as much as all that is in it."""

        def weight(item):
            if item.isSeparator() or not item.isEnabled():
                return 0
            inner = QMenu.menuInAction(item)
            own = 1 / (1 + self.used[item.iconText()])
            return own + (sum(map(weight, inner.actions())) ** 0.5 if inner else 0)

        item = self.dice.choices(menu.actions(), [weight(a) + 1e-9 for a in menu.actions()])[0]
        self.used[item.iconText()] += 1
        return item

    def _in_popup(self, popup):
        if self.dice.random() < 0.1:
            return self._escape(popup)
        if isinstance(popup, QMenu) and popup.actions():
            item = self._item(popup)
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
            files = sorted(self.folder.glob("*.*"))
            wanted = re.findall(r"\*(\.\w+)", dialog.selectedNameFilter())
            fitting = [file for file in files if file.suffix in wanted]
            any_file = not fitting or self.dice.random() < 0.2
            path = self.dice.choice([self.folder / "missing", *files] if any_file else fitting)
        field = dialog.findChild(QLineEdit, "fileNameEdit")

        def answer():
            field.setText(str(path))
            QTest.keyClick(field, Qt.Key.Key_Return)

        return f"{dialog.windowTitle()}: file {path.name}", answer

    def _target(self, top, kinds=QWidget):
        """A control, and a point of it that can be seen."""
        shown = [w for w in top.findChildren(kinds) if w.isVisible() and w.window() is top]
        controls = [w for w in shown if w.isEnabled() and not isinstance(w, QLabel)]
        widget = self._least_used(controls or [top], _name)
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

    def _choose(self, top):
        """A tab, or a row of a drop-down list."""
        widget, _ = self._target(top, self.dice.choice([QTabBar, QComboBox]))
        if widget is top or not widget.count():
            return self._click(top)
        text = widget.tabText if isinstance(widget, QTabBar) else widget.itemText
        index = self._least_used(range(widget.count()), lambda index: (_name(widget), text(index)))
        words = f"pick {text(index)[:30]!r} in {_name(widget)}"
        if isinstance(widget, QTabBar):
            return words, lambda: _click(top, widget.mapTo(top, widget.tabRect(index).center()))

        def pick():
            widget.showPopup()
            widget.view().setCurrentIndex(widget.model().index(index, 0))
            QTest.keyClick(widget.view(), Qt.Key.Key_Return)

        return words, pick

    def _right_click(self, top):
        widget, place = self._target(top)
        under, point = top.childAt(place) or top, top.mapToGlobal(place)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, under.mapFrom(top, place), point)
        return f"right-click {_name(widget)}", lambda: QApplication.sendEvent(under, event)

    def _wheel(self, top):
        (widget, place), turn = self._target(top), QPoint(0, self.dice.choice([-360, 120, 360]))
        return f"wheel {turn.y()} on {_name(widget)}", lambda: QTest.wheelEvent(
            top.windowHandle(), place, turn
        )

    def _drop(self, top):
        path, data = self._least_used(self._files, str), QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])

        def drop():
            copy = Qt.DropAction.CopyAction
            top.dropEvent(QDropEvent(top.rect().center(), copy, data, LEFT, PLAIN))
            self._await(_courier().tasks)  # or the next key might leave before it is read

        return f"drop {path.name}", drop

    def _hold_a_key(self, top):
        """Long enough to finish a duel. Each press is an action of its own."""
        self._held = [self.dice.choice(["1", "2", "Right"])] * self.dice.choice([30, 30, 110])
        return _key(top, self._held.pop())

    def _wait(self, _top):
        return "wait for the worker", lambda: self._await(self.window.context.worker.jobs)

    def _await(self, under_way):
        self._awaited, self._patient_until = under_way, monotonic() + PATIENCE_SECONDS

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
        item = self._item(bar)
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
