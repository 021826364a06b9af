"""Reading and writing users' files: limits, plain messages, and no half-written file."""

import hashlib
import os
import re
import secrets
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bandit_core.errors import InputError

ON_WINDOWS = os.name == "nt"
_PATIENCE = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4)  # seconds between tries at a file in use
_NOT_ON_WINDOWS = re.compile(r'[<>:"\\|?*\x00-\x1f]|[. ]$')
_DEVICE = re.compile(r"^(?=(?:con|prn|aux|nul|com[1-9]|lpt[1-9]) *(?:\.|$))", re.IGNORECASE)


class InUse(InputError):
    """Another program has the file open, and Windows then lets no other file take its place."""


def storable(name: str) -> str:
    """One name of a file or folder, with `_` for whatever this system would refuse or misread."""
    return _DEVICE.sub("_", _NOT_ON_WINDOWS.sub("_", name)) if ON_WINDOWS else name


def read_limited(path: Path, limit: int, what: str) -> bytes:
    """The file's bytes. `what` names its kind in a message, as in "a set-up"."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limit else file.read(size + 1)  # read(n) sets n bytes aside
            if len(data) > size:  # a pipe or a device reports no size
                data += file.read(limit - size)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    check_size(path, max(size, len(data)), limit, what)
    return data


def check_size(path: Path, size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{path}: too large. The limit for {what} is {limit // 10**6} MB.")


def read_text(path: Path, limit: int, what: str) -> str:
    try:
        return read_limited(path, limit, what).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text. Save it as UTF-8 if it is {what}.") from None


def fingerprint(path: Path) -> str | None:
    """A digest of an ordinary file's bytes. None if there is no such file to read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def check_replaceable(
    path: Path, suffix: str, inputs: Iterable[Path] = (), heading: bytes = b""
) -> None:
    """Refuse to write a `suffix` file over one of `inputs`, or over anything of another kind.

    A link is judged by what it leads to. An empty file is of any kind. Where one ending serves
    several kinds, `heading` is how a file of this kind starts.
    """
    try:
        found = path.stat()
    except FileNotFoundError:
        return
    except OSError as error:
        raise _unsaved(path, error) from None
    target = Path(os.path.realpath(path))
    it = f"it leads to {target}, which" if path.is_symlink() else "it"
    if not stat.S_ISREG(found.st_mode):
        cause = "is a folder" if stat.S_ISDIR(found.st_mode) else "is not an ordinary file"
    elif any(_is_same(found, each) for each in inputs):
        cause = "is an input of these results"
    elif found.st_size and target.suffix.lower() != suffix:
        cause = f"is not a {suffix} file"
    elif found.st_size and heading and not _starts_with(path, heading):
        cause = "holds something other than these results"
    elif not found.st_mode & 0o222:  # taking a file's place needs no right to write to it
        cause = "is read-only"
    else:
        return
    raise InputError(f"{path}: cannot be saved: {it} {cause}, and is unchanged. Save elsewhere.")


def check_not_in_use(path: Path) -> None:
    """For before long work, whose results could not be saved over a file that is open in Excel."""
    if ON_WINDOWS:
        with suppress(FileNotFoundError):
            _when_free(path, lambda: path.open("r+b").close())


@contextmanager
def replacing(path: Path, suffix: str, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only once everything is on the disk.

    Every file that is saved or exported goes through here, and so through `check_replaceable`.
    """
    check_replaceable(path, suffix, inputs)
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            partial.chmod(target.stat().st_mode)
        _when_free(path, lambda: partial.replace(target))
    except OSError as error:
        raise _unsaved(path, error) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def _when_free(path: Path, act: Callable[[], object]) -> None:
    """A virus scanner or a sync tool opens each new file for a moment, so wait for it."""
    for seconds in _PATIENCE if ON_WINDOWS else ():
        with suppress(PermissionError):
            act()
            return
        time.sleep(seconds)
    try:
        act()
    except PermissionError:
        if not ON_WINDOWS:
            raise
        raise InUse(
            f"{path}: cannot be saved, and is unchanged. If it is open in another program, "
            "close it there and save again."
        ) from None


def _starts_with(path: Path, heading: bytes) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(heading)) == heading
    return False


def _is_same(found: os.stat_result, other: Path) -> bool:
    with suppress(OSError):
        return os.path.samestat(found, other.stat())
    return False


def _unsaved(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be saved: {error.strerror}. Any earlier file is unchanged.")
