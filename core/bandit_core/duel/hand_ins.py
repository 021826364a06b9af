"""Finding what a class handed in, games or code, in folders and archives at any depth."""

import gzip
import io
import os
import tarfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from bandit_core.errors import InputError
from bandit_core.files import check_size, read_limited
from bandit_core.game.game import Game
from bandit_core.game.saved import SUFFIX
from bandit_core.game.saved.header import HEADER_MEMBER
from bandit_core.game.saved.reading import parse_game
from bandit_core.limits import MAX_FILE_BYTES, MAX_MACHINES

ZIP_SUFFIX = ".zip"
ARCHIVES = (ZIP_SUFFIX, ".tar", ".tar.gz", ".tgz")
MAX_ZIP_DEPTH = 3
MAX_MEMBER_BYTES = 50 * 10**6
# These two are for all of a class's zip files together.
MAX_UNPACKED_BYTES = 500 * 10**6
MAX_MEMBERS = 20_000
_LITTER = (".ds_store", "thumbs.db", "desktop.ini", "__macosx")
_EMPTY = "The folder is empty."
_UTF8_NAME = 0x800  # among a zip member's flags
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError, OSError)


@dataclass(frozen=True)
class Wanted:
    """The kind of file that is searched for."""

    suffixes: tuple[str, ...]
    noun: str
    verb: str  # what is done with them
    is_litter: Callable[[str], bool] = lambda name: False  # of a file or folder to pass over
    also: Callable[[str], bool] = lambda name: False  # of a file with another ending


GAMES = Wanted((SUFFIX,), "a saved game", "score")


@dataclass(frozen=True)
class HandIn:
    path: Path  # it leads through a zip file as through a folder
    short: str  # the path from the folder or zip file that was given
    data: bytes | None = field(default=None, repr=False)  # if it was zipped
    problem: str = ""  # why it cannot be read

    @property
    def stem(self) -> str:
        return self.short.removesuffix(self.path.suffix)

    def read(self, limit: int, what: str) -> bytes:
        if self.problem:
            raise InputError(f"{self.path}: {self.problem}")
        if self.data is None:
            return read_limited(self.path, limit, what)
        check_size(self.path, len(self.data), limit, what)
        return self.data

    def load(self, max_machines: int = MAX_MACHINES, max_work: float = inf) -> Game:
        """The players have yet to catch up."""
        return parse_game(self.read(MAX_FILE_BYTES, GAMES.noun), self.path, max_machines, max_work)


@dataclass(frozen=True)
class Skipped:
    path: Path
    short: str
    reason: str
    kind: Literal["file", "folder", "copy"] = "file"  # a zip file counts as a folder


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVES)


def unpacked_name(name: str) -> str:
    """Without an archive's ending, if it has one."""
    return next((name[: -len(end)] for end in ARCHIVES if name.lower().endswith(end)), name)


def holds_hand_ins(path: Path) -> bool:
    """Whether it is a saved game, an archive or a folder."""
    return path.suffix.lower() == SUFFIX or is_archive(path) or os.path.isdir(path)  # noqa: PTH112


def find_hand_ins(
    paths: Iterable[str | Path], wanted: Wanted = GAMES
) -> tuple[list[HandIn], list[Skipped]]:
    """The files in the order given, each once, and everything else that was met."""
    search = _Search(wanted)
    for path in map(Path, paths):
        search.start(path)
    return search.found, search.skipped


class _Search:
    def __init__(self, wanted: Wanted) -> None:
        self._wanted = wanted
        self._unwanted = f"Not {wanted.noun} ({', '.join(wanted.suffixes)}) or a zip file."
        self._unpack_it = f"Unpack it, and {wanted.verb} the folder."
        self.found: list[HandIn] = []
        self.skipped: list[Skipped] = []
        self._seen: set[str] = set()
        self._root = Path()
        self._bytes_left, self._members_left = MAX_UNPACKED_BYTES, MAX_MEMBERS

    def start(self, path: Path) -> None:
        self._root = path
        self._visit(path)

    def _visit(self, path: Path) -> None:
        is_folder = os.path.isdir(path)  # noqa: PTH112 (never raises)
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
        elif given and not is_archive(path):
            self._add(path)
        elif not self._is_wanted(path):
            self._skip(path, self._unwanted)
        elif not os.path.isfile(path):  # noqa: PTH113 (reading a FIFO would wait for ever)
            self._add(path, problem="it is missing, or is not an ordinary file.")
        elif is_archive(path):
            self._zip(path, None, 1)
        else:
            self._add(path)

    def _folder(self, path: Path) -> None:
        try:
            inside = sorted(each for each in path.iterdir() if not self._is_litter(each.name))
        except OSError as error:
            self._skip(path, f"The folder cannot be read: {error.strerror}.", "folder")
            return
        if not inside:
            self._skip(path, _EMPTY, "folder")
        for each in inside:
            self._visit(each)

    def _zip(self, path: Path, data: bytes | None, depth: int) -> None:
        is_zip = path.suffix.lower() == ZIP_SUFFIX
        try:
            data = data if is_zip else self._tar_as_zip(path, data)
            with ZipFile(path if data is None else io.BytesIO(data)) as archive:
                # A game that a browser renamed.
                if self._wanted is GAMES and HEADER_MEMBER in archive.namelist():
                    self._add(path, data)
                    return
                for name, info in self._members(path, archive, depth):
                    self._member(path, name, archive, info, depth)
        except InputError as error:
            self._add(path, problem=f"{error}. {self._unpack_it}")
        except (*_DAMAGE, tarfile.TarError):
            kind = "zip" if is_zip else "tar"
            self._add(path, problem=f"this {kind} file cannot be read. Try another copy.")

    def _tar_as_zip(self, path: Path, data: bytes | None) -> bytes:
        """Its files and folders, without links. It has no index, so it is unpacked whole."""
        most = min(MAX_MEMBER_BYTES, self._bytes_left)
        with path.open("rb") if data is None else io.BytesIO(data) as file:
            is_plain = path.suffix.lower() == ".tar"
            whole = (file if is_plain else gzip.GzipFile(fileobj=file)).read(most + 1)
        if len(whole) > most:
            raise InputError(f"this tar file is too large to read, at over {most:,} bytes")
        self._bytes_left -= len(whole)
        with (
            tarfile.open(fileobj=io.BytesIO(whole), mode="r:", errors="replace") as tar,
            ZipFile(zipped := io.BytesIO(), "w") as archive,
        ):
            # Of two entries with one name the later counts, as when it is unpacked.
            for name, info in {info.name: info for info in tar}.items():
                if info.isdir():
                    archive.writestr(f"{name}/", b"")
                elif info.isfile() and not info.issparse() and (member := tar.extractfile(info)):
                    archive.writestr(name, member.read())
        return zipped.getvalue()

    def _members(self, path: Path, archive: ZipFile, depth: int) -> list[tuple[Path, ZipInfo]]:
        """A zip file past a limit is refused whole, which leaves the allowance to the others."""
        if depth > MAX_ZIP_DEPTH:
            raise InputError(f"zip files may lie at most {MAX_ZIP_DEPTH} deep")
        if len(archive.infolist()) > self._members_left:
            raise InputError(f"a class's zip files may hold at most {MAX_MEMBERS:,} files")
        named = [(_name(info), info) for info in archive.infolist()]
        named = [(name, info) for name, info in named if not any(map(self._is_litter, name.parts))]
        filled = {folder for name, _ in named for folder in name.parents}
        named = [(name, info) for name, info in named if not (info.is_dir() and name in filled)]
        sizes = [info.file_size for name, info in named if self._is_wanted(name)]
        if sum(size for size in sizes if size <= MAX_MEMBER_BYTES) > self._bytes_left:
            raise InputError(f"a class's zip files may unpack to {MAX_UNPACKED_BYTES // 10**6} MB")
        self._members_left -= len(archive.infolist())
        if not named:
            self._skip(path, "The zip file is empty.", "folder")
        return sorted(named, key=lambda pair: pair[0])

    def _member(self, home: Path, name: Path, archive: ZipFile, info: ZipInfo, depth: int) -> None:
        path = home / name
        if info.is_dir():
            self._skip(path, _EMPTY, "folder")
            return
        if not self._is_wanted(name):
            self._skip(path, self._unwanted)
            return
        try:
            data = self._unpack(archive, info)
        except InputError as error:
            self._add(path, problem=f"{error}. {self._unpack_it}")
            return
        except _DAMAGE:
            self._add(path, problem="its zip file is damaged. Try another copy.")
            return
        if depth == 1 and (copy := self._unpacked_copy(home, name, data)):
            self._skip(path, f"Its unpacked copy, {self._short(copy)}, is scored.", "copy")
        elif is_archive(name):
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
        for copy in (home.parent / name, home.parent / unpacked_name(home.name) / name):
            with suppress(OSError, ValueError):
                searched = os.path.realpath(home.parent) in self._seen and copy.is_file()
                if searched and copy.stat().st_size == len(data) and copy.read_bytes() == data:
                    return copy
        return None

    def _add(self, path: Path, data: bytes | None = None, problem: str = "") -> None:
        self.found.append(HandIn(path, self._short(path), data, problem))

    def _skip(
        self, path: Path, reason: str, kind: Literal["file", "folder", "copy"] = "file"
    ) -> None:
        self.skipped.append(Skipped(path, self._short(path), reason, kind))

    def _is_wanted(self, name: Path) -> bool:
        wanted = self._wanted
        return name.suffix.lower() in wanted.suffixes or is_archive(name) or wanted.also(name.name)

    def _is_litter(self, name: str) -> bool:
        """What macOS and Windows leave in folders by themselves, and the like."""
        return name.startswith("._") or name.casefold() in _LITTER or self._wanted.is_litter(name)

    def _short(self, path: Path) -> str:
        inside = self._root in path.parents
        return path.relative_to(self._root).as_posix() if inside else path.name or str(path)


def _name(info: ZipInfo) -> Path:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # A Mac writes UTF-8, and does not say so.
            name = name.encode("cp437").decode()
    parts = name.replace("\\", "/").split("/")
    return Path(*(part for part in parts if part != ".."))
