"""Keeps every game on disk, in a file of its own, with no pause in the window."""

from __future__ import annotations

import os
import re
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from heapq import nlargest
from itertools import count
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from bandit_core.errors import InputError
from bandit_core.files import InUse
from bandit_core.game.game import Game
from bandit_core.game.saved import SUFFIX, Snapshot
from bandit_gui.jobs.threads import Task, in_background
from bandit_gui.services.folders import data_folder

DELAY_MS = 500
RETRY_MS = 2000
QUIET_TRIES = 10  # at a file that another program has open, as a sync tool does for a while
RECENT_GAMES = 15
_LITTER = re.compile(rf"(.+\{SUFFIX})\.lock|\.(.+\{SUFFIX})\.\w+\.partial")


@dataclass(frozen=True)
class Autosaved:
    """A game in the autosave folder, known by its file's name and date alone."""

    modified: float
    path: Path

    @property
    def title(self) -> str:
        return self.path.stem.rpartition(" ")[0] or self.path.stem

    @property
    def when(self) -> str:
        moment = datetime.fromtimestamp(self.modified)
        day = "today" if moment.date() == date.today() else f"{moment:%Y-%m-%d}"
        return f"{day} at {moment:%H:%M}"


def file_stem(game: Game) -> str:
    """The game's title, as far as every file system allows it."""
    return _plain(game.setup.title) or "Game"


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[\w',()-]+", text))[:48].strip()


@dataclass
class _Slot:
    """A game's file. The lock keeps a second window that resumes it from writing there too."""

    path: Path
    lock: QLockFile = field(init=False)
    changed: int = 0
    kept: int = 0

    def __post_init__(self) -> None:
        self.lock = QLockFile(f"{self.path}.lock")
        self.lock.setStaleLockTime(0)  # Stale only when its process has gone.

    def claim(self) -> bool:
        return self.lock.isLocked() or self.lock.tryLock(0)


_Job = tuple[_Slot, Snapshot]


class Autosaver(QObject):
    failed = Signal(str)
    """Once for each spell of failure. Saving is tried again until it works."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._slots: WeakKeyDictionary[Game, _Slot] = WeakKeyDictionary()
        self._waiting: dict[Game, None] = {}
        self._writing: tuple[Task, list[Game]] | None = None
        self._failures, self._told = 0, False  # in this spell
        self._ticks = count(1)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._start_writing)
        _sweep_up()

    def touch(self, game: Game) -> None:
        if game not in self._slots:
            self._slots[game] = _new_slot(file_stem(game))
        self._slots[game].changed = next(self._ticks)
        self._waiting[game] = None
        if not self._timer.isActive():
            self._timer.start(DELAY_MS)

    def keep_copy(self, game: Game, remark: str) -> None:
        """Keep the game as it stands in a file of its own, before something is taken out of it."""
        copy = game.copy()
        self._slots[copy] = _new_slot(f"{file_stem(game)} ({_plain(remark)[:20].strip()})")
        self.touch(copy)

    def adopt(self, game: Game, path: Path) -> None:
        """Go on saving a resumed game where it was, unless another window is doing so."""
        slot = _Slot(path)
        if slot.claim():
            self._slots[game] = slot

    def games(self) -> list[Autosaved]:
        """The newest few, newest first, with those that are about to be written."""
        folder, times = data_folder(), {}
        for entry in _entries(folder):  # There may be thousands, so no Path is made for each.
            if entry.name.endswith(SUFFIX):
                with suppress(OSError):
                    times[entry.name] = entry.stat().st_mtime
        for game in (*(self._writing[1] if self._writing else ()), *self._waiting):
            times[self._slots[game].path.name] = time.time()
        newest = nlargest(RECENT_GAMES, zip(times.values(), times, strict=True))
        return [Autosaved(when, folder / name) for when, name in newest]

    def game_at(self, path: Path) -> Game | None:
        """The game that this window is saving there, which may be ahead of the file."""
        return next((game for game, slot in self._slots.items() if slot.path == path), None)

    def mark(self) -> int:
        """This moment, for `kept_elsewhere`."""
        return next(self._ticks)

    def kept_elsewhere(self, game: Game, mark: int) -> None:
        """The user saved the game as it was at `mark`, so a failed autosave loses none of that."""
        if game in self._slots:
            self._slots[game].kept = mark

    def flush(self, quietly: bool = False) -> bool:
        """Write everything now. False if something would be lost by quitting."""
        if self._writing is not None:
            task, games = self._writing
            problem = task.future.exception()
            task.cancel()
            self._finish(games, problem, quietly)
        games, problem = list(self._waiting), None
        if games:
            try:
                _write(self._take_snapshots())
            except Exception as error:  # This also runs while a crash is being reported.
                problem = error
            self._finish(games, problem, quietly)
        return all(self._slots[game].kept > self._slots[game].changed for game in self._waiting)

    def close(self) -> None:
        self.flush(quietly=True)
        self._timer.stop()
        for slot in self._slots.values():
            slot.lock.unlock()

    def _take_snapshots(self) -> list[_Job]:
        jobs = [(self._slots[game], Snapshot(game)) for game in self._waiting]
        self._waiting.clear()
        return jobs

    def _start_writing(self) -> None:
        if self._writing is not None or not self._waiting:
            return
        games, jobs = list(self._waiting), self._take_snapshots()
        task = in_background(
            self,
            lambda: _write(jobs),
            lambda _nothing: self._finish(games, None),
            lambda problem: self._finish(games, problem),
        )
        self._writing = task, games

    def _finish(
        self, games: list[Game], problem: BaseException | None, quietly: bool = False
    ) -> None:
        self._writing = None
        if problem is None:
            self._failures, self._told = 0, False
        else:
            self._waiting |= dict.fromkeys(games)
            self._failures += 1
            if not self._told and (self._failures > QUIET_TRIES or not isinstance(problem, InUse)):
                self._told = True
                if not quietly:
                    self.failed.emit(_explain(problem))
        if self._waiting and not self._timer.isActive():
            self._timer.start(RETRY_MS if self._failures else 0)


def _new_slot(stem: str) -> _Slot:
    return _Slot(data_folder() / f"{stem} {secrets.token_hex(4)}{SUFFIX}")


def _write(jobs: list[_Job]) -> None:
    for slot, state in jobs:
        slot.path.parent.mkdir(parents=True, exist_ok=True)
        slot.claim()
        state.write(slot.path)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        return list(entries)
    return []


def _sweep_up() -> None:
    """Remove the locks and half-written files that killed windows left."""
    folder = data_folder()
    for entry in _entries(folder):
        if entry.name.endswith(SUFFIX) or not (litter := _LITTER.fullmatch(entry.name)):
            continue
        slot = _Slot(folder / (litter[1] or litter[2]))
        if slot.claim():  # No living window is saving that game.
            if litter[2]:
                with suppress(OSError):
                    (folder / entry.name).unlink()
            slot.lock.unlock()


def _explain(problem: BaseException) -> str:
    cause = problem.__context__ if isinstance(problem, InputError) else problem
    reason = cause.strerror if isinstance(cause, OSError) else problem
    if isinstance(problem, InUse):
        reason = "its file may be open in another program"
    return (
        f"Your game cannot be autosaved in {data_folder()}: {reason}.\n\n"
        "You can play on, and autosaving will start again as soon as it can. "
        "To keep the game meanwhile, use File > Save as."
    )
