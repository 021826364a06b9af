"""The policy files that the user has loaded. None is remembered once the window closes."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from bandit_core.custom import OwnPolicy, hosts
from bandit_gui.features.own_policy.own_file import OwnFile

if TYPE_CHECKING:
    from bandit_gui.services.context import AppContext

POLL_MS = 150  # between looks at whether a file was saved, or its code is stuck


class Workbench(QObject):
    changed = Signal()
    _faulted = Signal(object, str)  # a policy class, and the message

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._context = context
        self.files: list[OwnFile] = []  # the one last loaded, saved or in trouble comes last
        self._warned: dict[OwnFile, bool] = {}  # whether it was importing at the time
        hosts.set_blocking(False)
        self._faulted.connect(self._show_fault, Qt.ConnectionType.QueuedConnection)
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()
        context.closing.connect(self._close)

    @property
    def latest(self) -> OwnFile:
        return self.files[-1]

    def load(self, path: Path) -> None:
        """It takes the place of any file of the same name."""
        file = OwnFile(path.absolute())
        for other in list(self.files):
            same_stem = other.path.stem.casefold() == file.path.stem.casefold()
            if same_stem and other.class_name == file.class_name:
                other.close()
                self.files.remove(other)
        self.files.append(file)
        self._read(file, "is loaded, and reloads whenever you save it")

    def reload(self) -> None:
        self._read(self.latest, "is reloaded")

    def stop(self) -> None:
        if not [file for file in self.files if file.stop()]:
            self._context.toast("None of your code is holding up a game.")

    def _read(self, file: OwnFile, news: str) -> None:
        before = file.policy
        file.read()
        if file.policy:
            hosts.game_host(file.policy).on_fault = partial(self._faulted.emit, file.policy)
        if file.policy is not before and file.policy:
            self._context.policies_changed.emit()
            if before is None:
                # Later, so that a set-up named on the command line is open by then.
                QTimer.singleShot(0, self, partial(self._seat, file))
        self._report(file, f"{file.source.name} {news}.")

    def _seat(self, file: OwnFile) -> None:
        assert file.policy
        self._context.seat_policy(file.policy.build())

    def _show_fault(self, policy: type[OwnPolicy], problem: str) -> None:
        for file in [file for file in self.files if file.policy is policy]:
            file.fail(problem)
            self._report(file)

    def _poll(self) -> None:
        for file in list(self.files):
            if file.was_saved():
                self._read(file, "was saved, and plays again")
            elif file.end_trial():
                self._report(file, file.detail if file.state == "interpreted" else "")
            self._offer_to_stop(file)

    def _offer_to_stop(self, file: OwnFile) -> None:
        if not (host := file.stuck):
            self._warned.pop(file, None)
        elif (place := host.place) and self._warned.get(file) != place.importing:
            self._warned[file] = place.importing
            text = f"{file.path.name} is still busy at line {place.line}. An endless loop?"
            if place.importing:
                text = f"{file.path.name} is importing a library at line {place.line}."
            self._context.toaster.show_message(text, "info", "Stop it", file.stop, seconds=8)

    def _report(self, file: OwnFile, news: str = "") -> None:
        self.files.sort(key=lambda other: other is file)
        if file.state == "failed":
            self._context.toaster.show_message(f"{file.detail}\nMend it and save.", "error")
        elif news:
            self._context.toast(news)
        self.changed.emit()

    def _close(self) -> None:
        self._timer.stop()
        for file in self.files:
            file.close()
        hosts.close_hosts()
        hosts.set_blocking(True)
