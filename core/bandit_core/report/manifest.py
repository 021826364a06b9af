"""Which files in a folder of results are ours to replace: those that are as we wrote them."""

import json
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from bandit_core.errors import InputError
from bandit_core.files import check_replaceable, fingerprint, read_limited, replacing
from bandit_core.limits import MAX_FILE_BYTES

MANIFEST_FILE = ".bandit-results.json"
# Version 0.1.0 kept no manifest. Its files are known by their names and by these marks: the
# headings of its sheets, a set-up with no comment, and figures that are seven inches wide.
_FIRST_MARKS = {
    ".csv": rb"\A\xef\xbb\xbf(player,policy,place,|round,|machine,name,)",
    ".toml": rb"\A(?!(?s:.*)(?m:^) *#)",
    ".png": rb"\A\x89PNG(?s:.{8})IHDR\0\0\x05\x78(?s:.{,60})Matplotlib",
    ".svg": rb'width="504pt"(?s:.{,900})Matplotlib',
    ".pdf": rb"/MediaBox \[ 0 0 504 (?s:.*)Matplotlib",
}


class Manifest:
    """The name and digest of each file written. A file that was edited or renamed is the user's."""

    def __init__(self, folder: Path, usual_names: Iterable[str]) -> None:
        self._path = folder / MANIFEST_FILE
        check_replaceable(self._path, ".json")
        if self._path.exists():
            listed = _read(self._path)
            files = [f for f in folder.iterdir() if f.name in listed]
            files = [f for f in files if listed[f.name] == fingerprint(f)]
        elif _has_first_mark(folder / "totals.csv"):
            files = [folder / name for name in usual_names if _has_first_mark(folder / name)]
        else:
            files = []
        self._digests = {f.name: fingerprint(f) for f in sorted(files) if not f.is_symlink()}

    @property
    def names(self) -> Collection[str]:
        return self._digests.keys()

    def add(self, name: str) -> None:
        """Noted at once, so that an export that is stopped can be replaced too."""
        self._digests[name] = fingerprint(self._path.with_name(name))
        with replacing(self._path, ".json") as file:
            file.write(json.dumps(self._digests, indent=1, sort_keys=True).encode())

    def delete_all_but(self, kept: Collection[str]) -> None:
        for name in [name for name in self._digests if name not in kept]:
            path = self._path.with_name(name)
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise InputError(f"{path}: cannot be deleted: {error.strerror}.") from None
            del self._digests[name]


def _read(path: Path) -> dict[str, str]:
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(read_limited(path, 10**6, "a manifest")), dict):
            return listed
    return {}


def _has_first_mark(path: Path) -> bool:
    with suppress(InputError):
        if path.is_file():
            data = read_limited(path, MAX_FILE_BYTES, "results")
            return bool(re.search(_FIRST_MARKS[path.suffix], data))
    return False
