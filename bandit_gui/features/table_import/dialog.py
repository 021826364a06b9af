"""Choose a table, say how to read it, and see the machines before using them."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event
from time import sleep
from typing import Any

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QPushButton,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from bandit_core.environment.machines import DataMachines
from bandit_core.errors import InputError
from bandit_gui import theme
from bandit_gui.features.table_import.preview import (
    OpenQuestion,
    Preview,
    TableScan,
    attempt,
    scan_file,
)
from bandit_gui.features.table_import.preview_page import PreviewPage
from bandit_gui.features.table_import.welcome import Welcome
from bandit_gui.jobs.threads import Task, in_background
from bandit_gui.widgets.controls import button
from bandit_gui.widgets.events import dropped_files
from bandit_gui.widgets.file_dialogs import ask_file_to_open

_KINDS = "Tables (*.csv *.tsv *.txt *.xlsx *.xlsm *.xls *.ods);;All files (*)"
_PATIENCE_MS = 150  # a quicker reading shows no progress, which would only flicker


class TableImportDialog(QDialog):
    """After `accepted`, `machines()` has the result. `folder` is where the file picker starts."""

    def __init__(
        self, parent: QWidget | None = None, path: Path | None = None, folder: Path | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import a table")
        self.setAcceptDrops(True)
        self.folder = folder or Path.home()
        self._preview: Preview | None = None
        self._task: Task | None = None
        self._stop = Event()
        self._build()
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self.page.outcome.show_busy)
        self.finished.connect(self._abandon)
        room = self.screen().availableSize() - QSize(40, 80)
        self.setMinimumSize(QSize(theme.px(740), theme.px(460)).boundedTo(room))
        self.resize(QSize(theme.px(1000), theme.px(630)).boundedTo(room))
        if path is not None:
            self.open_file(path)

    def machines(self) -> DataMachines:
        if self._preview is None:
            raise InputError("No table has been read yet.")
        return self._preview.machines

    def add_button(self, text: str, icon: str) -> QPushButton:
        """A further button that, like the main one, waits for a table that reads well."""
        extra = button(text, icon)
        extra.setEnabled(self.use.isEnabled())
        self._buttons.append(extra)
        self._footer.insertWidget(self._footer.indexOf(self.use), extra)
        self.setTabOrder(self.cancel, extra)
        return extra

    def open_file(self, path: Path) -> None:
        self.folder = path.absolute().parent
        self.page.form.setEnabled(False)  # a change now would read the old file in its place
        self.welcome.say(f"Reading {path.name}…")
        self._start(partial(scan_file, path), self._show_scans, self._refuse_file)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if len(dropped_files(event.mimeData())) == 1:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if len(paths := dropped_files(event.mimeData())) == 1:
            self.open_file(paths[0])

    def _build(self) -> None:
        self.welcome = Welcome()
        self.welcome.choose.clicked.connect(self._ask_file)
        self.page = PreviewPage()
        self.page.changed.connect(self._read)
        self.page.reload.clicked.connect(self._read_again)
        self.page.another.clicked.connect(self._ask_file)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.page)
        layout = QVBoxLayout(self)
        layout.addWidget(self._pages, 1)
        self._footer = QHBoxLayout()
        layout.addLayout(self._footer)
        self.cancel = button("Cancel", on_click=self.reject)
        self.use = button("Use these machines", "check", "primary", on_click=self.accept)
        self.use.setEnabled(False)
        self._buttons = [self.use]
        self._footer.addStretch()
        self._footer.addWidget(self.cancel)
        self._footer.addWidget(self.use)
        self._show_welcome()

    def _show_welcome(self) -> None:
        self._pages.setCurrentWidget(self.welcome)
        self.welcome.choose.setDefault(True)
        self.welcome.choose.setFocus()

    def _ask_file(self) -> None:
        ask_file_to_open(self, "Choose a table", self.folder, _KINDS, self.open_file)

    def _read_again(self) -> None:
        self.open_file(self.page.table().sheet.path)

    def _show_scans(self, scans: list[TableScan]) -> None:
        self._pages.setCurrentWidget(self.page)
        self.use.setDefault(True)
        self.page.form.setEnabled(True)
        self.page.show_scans(scans)

    def _read(self) -> None:
        if problem := self.page.form.problem:
            self._abandon()
            self._set_preview(None)
            self.page.show_problem(InputError(problem))
            return
        stop = Event()
        table = replace(self.page.table(), pause=partial(_give_way, stop))
        work = partial(attempt, table, self.page.reading())
        self._start(work, self._show_preview, self.page.show_problem)
        self._stop = stop

    def _start(
        self, work: Callable[[], Any], done: Callable[[Any], None], refused: Callable[[Any], None]
    ) -> None:
        def failed(error: Exception) -> None:
            self._patience.stop()
            if not isinstance(error, InputError):
                raise error
            refused(error)

        self._abandon()
        self._set_preview(None)
        self._patience.start()
        self._task = in_background(self, work, done, failed)

    def _abandon(self) -> None:
        self._stop.set()
        self._patience.stop()
        if self._task is not None:
            self._task.cancel()

    def _set_preview(self, found: Preview | None) -> None:
        self._preview = found
        for extra in self._buttons:
            extra.setEnabled(found is not None)

    def _show_preview(self, found: Preview | OpenQuestion) -> None:
        self._patience.stop()
        if isinstance(found, OpenQuestion):
            self.page.show_question(found)
            return
        self._set_preview(found)
        self.page.show_preview(found)

    def _refuse_file(self, error: InputError) -> None:
        self.welcome.say(str(error), "error")
        self._show_welcome()


def _give_way(stop: Event) -> None:
    """A thread that reads a file retakes the GIL so often that the window's never gets it."""
    if stop.is_set():
        raise CancelledError
    sleep(0.0001)
