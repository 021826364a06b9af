"""A class's folder or zip file, sorted into one submission for each student."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from bandit_core.duel.hand_ins import (
    HandIn,
    Skipped,
    Wanted,
    find_hand_ins,
    is_archive,
    unpacked_name,
)
from bandit_core.errors import InputError
from bandit_core.files import storable
from bandit_core.game.saved import SUFFIX
from bandit_core.homework.sites import Claim, Parts, Student, is_from_site, is_record, site_claims
from bandit_core.limits import MAX_FILE_BYTES, MAX_SUBMISSIONS

SUFFIXES = (".py", ".ipynb")
UNOPENED = re.compile(r"\.(?:py|ipynb)\.txt|\.tar\.\w+|\.rar|\.7z")  # may hold code
_TOOLS_FOLDERS = ("__pycache__", "site-packages", "venv", "node_modules")
_MISTAKEN = re.compile(rf"(.+?)(?:\.pdf|\.docx?|\.odt|{UNOPENED.pattern})", re.IGNORECASE)
_HANDOUT = re.compile(
    "assignment|brief|exercise|feedback|grad|handout|homework|instruction|lecture|marks|notes|"
    "question|readme|report|roster|rubric|scheme|sheet|slides|solution|spec|syllabus|task"
)
_CODE = Wanted(
    SUFFIXES, "code", "mark", lambda name: name.startswith(".") or name in _TOOLS_FOLDERS, is_record
)


@dataclass
class Submission:
    student: Student
    place: str  # its folder or its first file, from the class's folder
    files: dict[str, HandIn] = field(default_factory=dict)  # by the path that the student gave
    others: list[str] = field(default_factory=list)  # what it holds that is not code


@dataclass(frozen=True)
class Handed:
    """All that a class handed in."""

    path: Path
    submissions: list[Submission]
    skipped: list[Skipped]  # what belongs to no student


def holds_code(path: Path) -> bool:
    """Whether a folder or zip file has more code in it than saved games."""
    found, skipped = find_hand_ins([path], _CODE)
    code = sum(each.path.suffix.lower() in SUFFIXES for each in found)
    return code > sum(each.path.suffix.lower() == SUFFIX for each in skipped)


def find_submissions(path: Path, provided: Collection[Path] = ()) -> Handed:
    """In the order of the students' names. The `provided` files are the lecturer's own."""
    if not os.path.lexists(path):
        raise InputError(f"{path}: no such folder or file.")
    if not (path.is_dir() or path.suffix.lower() in SUFFIXES or is_archive(path)):
        raise InputError(f"{path}: give the class's folder, or the zip file from the course site.")
    found, skipped = find_hand_ins([path], _CODE)
    for each in found:
        if each.path == path and each.problem:
            raise InputError(f"{path}: {each.problem}")
    own = {os.path.realpath(each) for each in provided}
    entries = _entries(path, [f for f in found if os.path.realpath(f.path) not in own], skipped)
    claims = _claims(*_unwrapped(entries, path.absolute().name))
    latest: dict[str, str] = defaultdict(str)
    for _, claim in claims:
        latest[claim.key] = max(latest[claim.key], claim.attempt)
    submissions: dict[str, Submission] = {}
    for entry, claim in claims:
        if claim.attempt == latest[claim.key]:
            _add(submissions, entry, claim)
    if not any(each.files for each in submissions.values()):
        raise InputError(f"{path}: there is no code to mark in it, as .py or .ipynb files.")
    if len(submissions) > MAX_SUBMISSIONS:
        raise InputError(
            f"{path}: it holds {len(submissions):,} submissions, and the limit is "
            f"{MAX_SUBMISSIONS:,}. Mark it in parts."
        )
    claimed = {entry.path for entry, _ in claims}
    strays = [e for e in entries.values() if isinstance(e, Skipped) and e.path not in claimed]
    ordered = sorted(submissions.values(), key=lambda s: (s.student.name.casefold(), s.student.id))
    return Handed(path, ordered, strays)


Entries = dict[Parts, HandIn | Skipped]


def _entries(root: Path, found: list[HandIn], skipped: list[Skipped]) -> Entries:
    """Without a zip file that has been unpacked where it lies."""
    entries: Entries = {PurePosixPath(each.short).parts: each for each in found}
    unpacked = {PurePosixPath(each.short).parts[0] for each in skipped if each.kind == "copy"}
    unpacked -= {parts[0] for parts, each in entries.items() if _is_code(each)}
    entries |= {PurePosixPath(each.short).parts: each for each in skipped if each.path != root}
    return {parts: each for parts, each in entries.items() if parts and parts[0] not in unpacked}


def _unwrapped(entries: Entries, folder: str) -> tuple[Entries, str]:
    """Inside any folder that only wraps the class, and that folder's name."""
    tops = _holders(entries)
    if len(tops) == 1 and not is_from_site(top := tops.pop()):
        inside = {
            parts[1:]: each for parts, each in entries.items() if parts[0] == top and parts[1:]
        }
        deeper, name = _unwrapped(inside, top)
        if len(holders := _holders(deeper)) > 1 or any(map(is_from_site, holders)):
            return deeper, name
    return entries, folder


def _holders(entries: Entries) -> set[str]:
    """The names at the top that may be a student's."""
    return {
        parts[0] for parts, each in entries.items() if _is_folder(parts, each) or _is_code(each)
    }


def _claims(entries: Entries, folder: str) -> list[tuple[HandIn | Skipped, Claim]]:
    """What no site has named belongs to the folder that it is in, or to the name of its file."""

    def read(parts: Parts) -> str:
        with suppress(InputError):
            if isinstance(entry := entries[parts], HandIn):
                return entry.read(MAX_FILE_BYTES, "a record").decode("utf-8-sig", "replace")
        return ""

    claims = site_claims(entries, unpacked_name(folder), read)
    flat = {_stem(parts[0]) for parts, e in entries.items() if _is_code(e) and not parts[1:]}
    for parts, entry in entries.items():
        is_plain = _is_folder(parts, entry) or _is_code(entry)
        name = _stem(parts[0]) if is_plain else _author(parts[0], flat)
        if name and parts not in claims:
            claims[parts] = Claim(name, Student(name), parts[1:] or parts)
    return [(entries[parts], claim) for parts, claim in claims.items()]


def _author(file: str, students: Collection[str]) -> str:
    """Of bob.pdf in a flat folder, where that is named as the students' code is, and no handout."""
    if not (match := _MISTAKEN.fullmatch(file)) or any(map(file.startswith, students)):
        return ""
    handout = set(_HANDOUT.findall(file.casefold())) - set(
        _HANDOUT.findall(str(students).casefold())
    )
    return match[1] if not handout and _form(match[1]) in map(_form, students) else ""


def _form(name: str) -> str:
    """The same for "Jo Ng 11" and "Al Roy 7"."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d_]+", "a", name))


def _add(submissions: dict[str, Submission], entry: HandIn | Skipped, claim: Claim) -> None:
    # A Mac writes the letter and its accent apart, and a gradebook would not match them.
    student = claim.student._replace(name=unicodedata.normalize("NFC", claim.student.name))
    inner = "/".join(claim.inner)
    place = entry.short.removesuffix(f"/{inner}")
    submission = submissions.setdefault(claim.key, Submission(student, place))
    if isinstance(entry, HandIn) and _is_code(entry):
        parts = (inner or entry.path.name).split("/")
        submission.files["/".join(map(storable, parts))] = entry
    elif inner and isinstance(entry, Skipped) and entry.kind == "file":
        submission.others.append(inner)


def _is_code(entry: HandIn | Skipped) -> bool:
    """A zip file that cannot be read may have held some."""
    return isinstance(entry, HandIn) and not is_record(entry.path.name)


def _is_folder(parts: Parts, entry: HandIn | Skipped) -> bool:
    return len(parts) > 1 or (isinstance(entry, Skipped) and entry.kind == "folder")


def _stem(name: str) -> str:
    """A folder named j.smith keeps its dot."""
    stem, suffix = os.path.splitext(name)  # noqa: PTH122
    return stem if suffix.lower() in SUFFIXES else unpacked_name(name)
