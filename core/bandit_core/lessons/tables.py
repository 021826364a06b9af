"""The tables that a lesson reads. It comes from someone else, so it may not reach far."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bandit_core.errors import InputError
from bandit_core.limits import MAX_FILE_BYTES


def check_tables(setups: list[Any], folder: Path) -> None:
    """Before any is read. `setups` are the tables of keys as written, each of which reads anew."""
    names = [
        name
        for setup in setups
        for machines in given(setup, "machines")
        for name in given(machines, "file")
        if isinstance(name, str)
    ]
    if sum(_size(name, folder) for name in names) > MAX_FILE_BYTES:
        raise InputError(
            f"its tables take more than {MAX_FILE_BYTES // 10**6} MB in all, which is the limit. "
            "Name a table once, in [setup], and the steps share it."
        )


def given(table: Any, key: str) -> list[Any]:
    """The key's values, in any letter case, if this is a table of keys at all."""
    pairs = table.items() if isinstance(table, Mapping) else ()
    return [value for name, value in pairs if name.strip().casefold() == key]


def _size(name: str, folder: Path) -> int:
    folder = folder.resolve()
    path = Path(os.path.normpath(folder / name))
    # The name is judged before the disk is asked, for on Windows it may name another computer.
    if "\0" not in name and path.is_relative_to(folder):
        path = Path(os.path.realpath(folder / name))
        if path.is_relative_to(folder) and os.path.isfile(path):  # noqa: PTH113 (overlong names)
            return path.stat().st_size
    raise InputError(
        f"machines.file: {name[:200]!r} is not an ordinary file in the lesson's own folder, and a "
        "lesson may read no other. Put the table beside it."
    )
