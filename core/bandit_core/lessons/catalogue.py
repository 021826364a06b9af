"""Finding and reading lessons: those that come with the program, and a user's own."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from bandit_core.config.toml import parse_toml
from bandit_core.errors import InputError
from bandit_core.files import read_text
from bandit_core.lessons.lesson import Lesson
from bandit_core.limits import MAX_SETUP_BYTES

_BUILT_IN = files("bandit_resources") / "lessons"
_STEPS = re.compile(r"^[ \t]*\[\[[ \t]*steps[ \t]*]]", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class LessonFile:
    """A lesson, or what is wrong with its file."""

    key: str  # under which progress is kept
    name: str  # of its file
    text: str = ""
    lesson: Lesson | None = None
    problem: str = ""


def built_in() -> list[LessonFile]:
    names = sorted(file.name for file in _BUILT_IN.iterdir() if file.name.endswith(".toml"))
    return [built_in_lesson(name.removesuffix(".toml")) for name in names]


@cache
def built_in_lesson(stem: str) -> LessonFile:
    """By its file's stem, such as `02-greedy`."""
    name = f"{stem}.toml"
    return _entry(name, name, (_BUILT_IN / name).read_text(encoding="utf-8"), Path())


def own(folder: Path, extra: Iterable[Path] = ()) -> list[LessonFile]:
    """The lessons in a folder, which need not exist, and in any other files."""
    paths = sorted(path for path in folder.glob("*") if path.suffix.casefold() == ".toml")
    # Path.resolve raises on a link to itself.
    found = dict.fromkeys(Path(os.path.realpath(path)) for path in (*paths, *extra))
    return [read_lesson(path) for path in found]


def is_lesson(path: Path) -> bool:
    """A set-up ends in .toml too, but has no steps."""
    if path.suffix.casefold() != ".toml" or not path.is_file():
        return False
    return bool(_STEPS.search(read_text(path, MAX_SETUP_BYTES, "a set-up or a lesson")))


def read_lesson(path: Path) -> LessonFile:
    try:
        if path.exists() and not path.is_file():  # a pipe would be waited on for ever
            raise InputError(f"{path}: not an ordinary file.")
        text = read_text(path, MAX_SETUP_BYTES, "a lesson")
    except InputError as error:
        return LessonFile(str(path), path.name, problem=str(error))
    return _entry(str(path), path.name, text, path.parent)


def _entry(key: str, name: str, text: str, folder: Path) -> LessonFile:
    try:
        return LessonFile(key, name, text, parse_toml(Lesson, text, name, folder, "lesson"))
    except InputError as error:
        return LessonFile(key, name, text, problem=str(error))
