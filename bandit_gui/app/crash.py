"""What happens to an exception that nothing caught."""

import platform
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget
from shiboken6 import isValid

from bandit_core.errors import InputError
from bandit_gui import theme
from bandit_gui.app.dialogs import program_version
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.text import label


class ErrorReporter:
    """A `sys.excepthook`. Bad input gets its message; anything else saves the games and owns up."""

    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._dialog: CrashDialog | None = None
        self._seen: set[str] = set()

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, InputError):
            self._context.error(error)
            return
        details = "".join(traceback.format_exception(kind, error, trace))
        if details in self._seen:
            # A fault in painting comes back with every frame; it must not lock the user out.
            self._context.toast("That went wrong again. Your game is still being autosaved.")
            return
        self._seen.add(details)
        if sys.stderr is not None:
            sys.stderr.write(details)
        if self._dialog is None or not isValid(self._dialog):
            self._dialog = CrashDialog(self._context.window, saved=self._context.autosaver.flush())
            self._dialog.open()
        self._dialog.details.appendPlainText(details)


class CrashDialog(QDialog):
    def __init__(self, parent: QWidget, saved: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Something went wrong")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.details = QPlainTextEdit(
            f"Bandit Arcade {program_version()}, Python {platform.python_version()}, "
            f"Qt {qVersion()}, {platform.platform()}\n"
        )
        self.details.setReadOnly(True)
        self.details.setTabChangesFocus(True)
        self.details.setFont(theme.font(12, mono=True))
        self.details.setAccessibleName("Details of the error")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.copy_button = buttons.addButton("Copy details", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(self._copy)
        advice = (
            "Your game has been saved, and you can carry on."
            if saved
            else "Your game could not be autosaved: use File > Save as to keep it."
        )
        layout = QVBoxLayout(self)
        layout.addWidget(label("This is a fault in Bandit Arcade", "title"))
        layout.addWidget(label(f"{advice} Please include these details in a report.", wrap=True))
        layout.addWidget(self.details)
        layout.addWidget(buttons)
        self.resize(theme.px(700), theme.px(400))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())
        self.copy_button.setText("Copied")
