"""Writing a player's trace as CSV, with a progress bar once it takes a while."""

from collections.abc import Iterator
from pathlib import Path
from threading import Event

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QProgressDialog

from bandit_core.config.toml import table_files
from bandit_core.explain.replay import Replay
from bandit_core.explain.trace_table import trace_rows
from bandit_core.report.spreadsheet import write_csv
from bandit_gui.jobs.threads import in_background
from bandit_gui.services.context import AppContext

_POLL_MS = 100


class _Cancelled(Exception):
    """Leaves any earlier file as it was."""


class TraceExport(QObject):
    def __init__(self, context: AppContext, replay: Replay, path: Path) -> None:
        super().__init__(context)
        self._context, self._path = context, path
        self._game = replay.game.copy([replay.player])
        self._rows, self._cancelled = 0, Event()
        total = self._game.rounds + 2  # never reached, or the dialog would close by itself
        self._dialog = QProgressDialog("Writing the trace…", "Cancel", 0, total, context.window)
        self._dialog.setWindowTitle("Export trace")
        self._dialog.setWindowModality(Qt.WindowModality.WindowModal)
        self._dialog.setMinimumDuration(3 * _POLL_MS)
        self._dialog.canceled.connect(self._cancelled.set)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        self._poll.start()
        in_background(self, self._write, self._done, self._failed)

    def _write(self) -> None:
        write_csv(self._path, self._counted(), table_files(self._game.setup))

    def _counted(self) -> Iterator[list[object]]:
        while not self._game.catch_up(0.05):
            self._check()
        for row in trace_rows(self._game.players[0]):
            self._check()
            self._rows += 1
            yield row

    def _check(self) -> None:
        if self._cancelled.is_set():
            raise _Cancelled

    def _show_progress(self) -> None:
        if not self._cancelled.is_set():
            self._dialog.setValue(self._rows)

    def _done(self, _result: object) -> None:
        self._close()
        self._context.toast(f"Wrote {self._rows - 1:,} rounds to {self._path.name}")

    def _failed(self, error: Exception) -> None:
        self._close()
        if not isinstance(error, _Cancelled):
            raise error

    def _close(self) -> None:
        self._poll.stop()
        self._dialog.reset()
        self._dialog.deleteLater()
        self.deleteLater()
