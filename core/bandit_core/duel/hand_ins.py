"""Finding the games that a class handed in, in folders and zip files at any depth."""

import io
import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from bandit_core.errors import InputError
from bandit_core.files import read_limited
from bandit_core.game.game import Game
from bandit_core.game.saved import SUFFIX
from bandit_core.game.saved.header import HEADER_MEMBER
from bandit_core.game.saved.reading import parse_game
from bandit_core.limits import MAX_FILE_BYTES, MAX_MACHINES

ZIP_SUFFIX = ".zip"
MAX_ZIP_DEPTH = 3
MAX_MEMBER_BYTES = 50 * 10**6
# These two are for all of a class's zip files together.
MAX_UNPACKED_BYTES = 500 * 10**6
MAX_MEMBERS = 20_000
_LITTER = (".ds_store", "thumbs.db", "desktop.ini", "__macosx")
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError, OSError)
_NO_GAME = f"Not a saved game ({SUFFIX}) or a zip file."


@dataclass(frozen=True)
class HandIn:
    path: Path  # it leads through a zip file as through a folder
    short: str  # the path from the folder or zip file that was given
    data: bytes | None = field(default=None, repr=False)  # if it was zipped
    problem: str = ""  # why it cannot be read

    @property
    def stem(self) -> str:
        return self.short.removesuffix(self.path.suffix)

    def load(self, max_machines: int = MAX_MACHINES, max_work: float = inf) -> Game:
        """The players have yet to catch up."""
        if self.problem:
            raise InputError(f"{self.path}: {self.problem}")
        data = self.data
        if data is None:
            data = read_limited(self.path, MAX_FILE_BYTES, "a saved game")
        return parse_game(data, self.path, max_machines, max_work)


@dataclass(frozen=True)
class Skipped:
    path: Path
    short: str
    reason: str


def holds_hand_ins(path: Path) -> bool:
    """Whether it is a saved game, a zip file or a folder."""
    return path.suffix.lower() in (SUFFIX, ZIP_SUFFIX) or os.path.isdir(path)  # noqa: PTH112


def find_hand_ins(paths: Iterable[str | Path]) -> tuple[list[HandIn], list[Skipped]]:
    """The games in the order given, each once, and everything else that was met."""
    search = _Search()
    for path in map(Path, paths):
        search.start(path)
    return search.games, search.skipped


class _Search:
    def __init__(self) -> None:
        self.games: list[HandIn] = []
        self.skipped: list[Skipped] = []
        self._seen: set[str] = set()
        self._root = Path()
        self._bytes_left, self._members_left = MAX_UNPACKED_BYTES, MAX_MEMBERS

    def start(self, path: Path) -> None:
        self._root = path
        self._visit(path)

    def _visit(self, path: Path) -> None:
        is_folder, suffix = os.path.isdir(path), path.suffix.lower()  # noqa: PTH112 (never raises)
        # A link to another student's game is a hand-in of its own, and so a duplicate.
        real = (
            os.path.realpath(path) if is_folder else f"{os.path.realpath(path.parent)}/{path.name}"
        )
        if real in self._seen:
            return
        self._seen.add(real)
        given = path == self._root
        if is_folder:
            self._folder(path)
        elif given and suffix != ZIP_SUFFIX:
            self._add(path)
        elif suffix not in (SUFFIX, ZIP_SUFFIX):
            self._skip(path, _NO_GAME)
        elif not os.path.isfile(path):  # noqa: PTH113 (reading a FIFO would wait for ever)
            self._add(path, problem="it is missing, or is not an ordinary file.")
        elif suffix == ZIP_SUFFIX:
            self._zip(path, None, 1)
        else:
            self._add(path)

    def _folder(self, path: Path) -> None:
        try:
            inside = sorted(each for each in path.iterdir() if not _is_litter(each.name))
        except OSError as error:
            self._skip(path, f"The folder cannot be read: {error.strerror}.")
            return
        if not inside:
            self._skip(path, "The folder is empty.")
        for each in inside:
            self._visit(each)

    def _zip(self, path: Path, data: bytes | None, depth: int) -> None:
        try:
            with ZipFile(path if data is None else io.BytesIO(data)) as archive:
                if HEADER_MEMBER in archive.namelist():  # a game that a browser renamed
                    self._add(path, data)
                    return
                for name, info in self._members(path, archive, depth):
                    self._member(path, name, archive, info, depth)
        except InputError as error:
            self._add(path, problem=f"{error}. Unpack it, and score the folder.")
        except _DAMAGE:
            self._add(path, problem="this zip file cannot be read. Try another copy.")

    def _members(self, path: Path, archive: ZipFile, depth: int) -> list[tuple[Path, ZipInfo]]:
        """A zip file past a limit is refused whole, which leaves the allowance to the others."""
        if depth > MAX_ZIP_DEPTH:
            raise InputError(f"zip files may lie at most {MAX_ZIP_DEPTH} deep")
        if len(archive.infolist()) > self._members_left:
            raise InputError(f"a class's zip files may hold at most {MAX_MEMBERS:,} files")
        named = [(_name(info), info) for info in archive.infolist() if not info.is_dir()]
        named = [(name, info) for name, info in named if not any(map(_is_litter, name.parts))]
        sizes = [info.file_size for name, info in named if _is_wanted(name)]
        if sum(size for size in sizes if size <= MAX_MEMBER_BYTES) > self._bytes_left:
            raise InputError(f"a class's games may unpack to {MAX_UNPACKED_BYTES // 10**6} MB")
        self._members_left -= len(archive.infolist())
        if not named:
            self._skip(path, "The zip file is empty.")
        return sorted(named, key=lambda pair: pair[0])

    def _member(self, home: Path, name: Path, archive: ZipFile, info: ZipInfo, depth: int) -> None:
        path = home / name
        if not _is_wanted(name):
            self._skip(path, _NO_GAME)
            return
        try:
            data = self._unpack(archive, info)
        except InputError as error:
            self._add(path, problem=f"{error}. Unpack it, and score the folder.")
            return
        except _DAMAGE:
            self._add(path, problem="its zip file is damaged. Try another copy.")
            return
        if depth == 1 and (copy := self._unpacked_copy(home, name, data)):
            self._skip(path, f"Its unpacked copy, {self._short(copy)}, is scored.")
        elif name.suffix.lower() == ZIP_SUFFIX:
            self._zip(path, data, depth + 1)
        else:
            self._add(path, data)

    def _unpack(self, archive: ZipFile, info: ZipInfo) -> bytes:
        if info.flag_bits & 1:
            raise InputError("its zip file has a password")
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError("it is packed in an unusual way")
        if info.file_size > min(MAX_MEMBER_BYTES, self._bytes_left):
            raise InputError(
                f"it is too large to read from a zip file, at {info.file_size:,} bytes"
            )
        self._bytes_left -= info.file_size
        with archive.open(info) as member:
            return member.read(info.file_size)

    def _unpacked_copy(self, home: Path, name: Path, data: bytes) -> Path | None:
        """A zip file that was unpacked where it lies must not make everyone a duplicate."""
        for copy in (home.parent / name, home.with_suffix("") / name):
            with suppress(OSError, ValueError):
                searched = os.path.realpath(home.parent) in self._seen and copy.is_file()
                if searched and copy.stat().st_size == len(data) and copy.read_bytes() == data:
                    return copy
        return None

    def _add(self, path: Path, data: bytes | None = None, problem: str = "") -> None:
        self.games.append(HandIn(path, self._short(path), data, problem))

    def _skip(self, path: Path, reason: str) -> None:
        self.skipped.append(Skipped(path, self._short(path), reason))

    def _short(self, path: Path) -> str:
        inside = self._root in path.parents
        return path.relative_to(self._root).as_posix() if inside else path.name or str(path)


def _name(info: ZipInfo) -> Path:
    parts = info.filename.replace("\\", "/").split("/")
    return Path(*(part for part in parts if part != ".."))


def _is_wanted(name: Path) -> bool:
    return name.suffix.lower() in (SUFFIX, ZIP_SUFFIX)


def _is_litter(name: str) -> bool:
    """What macOS and Windows leave in folders by themselves."""
    return name.startswith("._") or name.casefold() in _LITTER
