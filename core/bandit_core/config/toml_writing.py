"""Writing TOML: afresh, or as the least change to a text that someone has laid out."""

import re
import tomllib
from collections.abc import Callable, Mapping, MutableMapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

Data = Mapping[str, Any]
_HEADER = re.compile(r"""\s*\[\[?\s*["']?(\w+)["']?\s*\]\]?\s*(#.*)?""")
_IDENTITY = ("policy", "kind", "plot")


@dataclass
class _Section:
    """The top-level keys, or one table. tomlkit alone would tie a comment to the table above it."""

    name: str
    comments: str  # and blank lines, above the header
    body: str


def fresh_text(data: Data) -> str:
    tables = {key: value for key, value in data.items() if _entries(value)}
    top = _keys({key: value for key, value in data.items() if key not in tables})
    sections = [_new(key, value, e) for key, value in tables.items() for e in _entries(value)]
    return (top + _joined(sections)).lstrip("\n")


def edited_text(text: str, old: Data, new: Data) -> str | None:
    """`text`, which means `old`, changed only where `new` differs. None if it cannot be."""
    with suppress(TOMLKitError, ValueError, LookupError, TypeError, RecursionError):
        top, *sections, end = _split(text.replace("\r\n", "\n").removesuffix("\n") + "\n")
        document = tomlkit.parse(top.body)
        inline = {key.casefold() for key in document}
        tables = [s.name for s in sections] + [key for key in new if _entries(new[key])]
        tables = [name for name in dict.fromkeys(tables) if name not in inline]
        _update(document, *({k: v for k, v in d.items() if k not in tables} for d in (old, new)))
        for name in tables:
            sections = _with_tables(sections, name, old.get(name), new.get(name))
        edited = document.as_string() + _joined([*sections, end])
        tomllib.loads(edited)
        return edited.replace("\n", "\r\n") if "\r\n" in text else edited
    return None


def _split(text: str) -> list[_Section]:
    """The top-level keys, each table, and last the comments that end the text."""
    sections, lines = [_Section("", "", "")], list[str]()
    for line in [*re.findall(r".*\n", text), ""]:
        header = _HEADER.fullmatch(line)
        if not line or (header and _is_whole("".join(lines))):
            cut = len(lines)
            while cut and lines[cut - 1].lstrip()[:1] in ("", "#"):
                cut -= 1
            # Comments that follow a key with no gap are that table's, if a gap comes after them.
            gaps = (n for n in range(cut, len(lines)) if not lines[n].strip())
            cut = next(gaps, cut if line else len(lines))
            sections[-1].body = "".join(lines[:cut])
            name = header[1].casefold() if header else ""
            sections.append(_Section(name, "".join(lines[cut:]), ""))
            lines = []
        lines.append(line)
    return sections


def _is_whole(text: str) -> bool:
    """False within a string or a list of several lines, where a line may look like a header."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _with_tables(sections: list[_Section], name: str, old: Any, new: Any) -> list[_Section]:
    """A table's comments follow it when it moves, and go when it goes."""
    own = [section for section in sections if section.name == name]
    before, after = _entries(old), _entries(new)
    origins = _origins(before, after) if isinstance(new, list) else {0: 0} if own and after else {}
    wanted = [
        _edited(own[origins[n]], before[origins[n]], entry)
        if n in origins
        else _new(name, new, entry)
        for n, entry in enumerate(after)
    ]
    places = [own[n] for n in sorted(origins.values())] or own[:1]
    result = []
    for section in sections:
        stays = any(section is own[n] for n in origins.values())
        if section.name != name:
            result.append(section)
        elif not stays and "#" in (heading := section.comments.rpartition("\n\n")[0]):
            result.append(_Section("", heading + "\n", ""))
        if any(section is place for place in places):
            count = len(wanted) if section is places[-1] else 1
            result, wanted = result + wanted[:count], wanted[count:]
    return result + wanted


def _origins(before: list[Data], after: list[Data]) -> dict[int, int]:
    """For each entry that was there before, its earlier place. The closest likeness goes first."""
    likenesses: list[Callable[[Data], object]] = [
        lambda entry: entry,
        lambda entry: [entry.get(key) for key in (*_IDENTITY, "label")],
        lambda entry: [entry.get(key) for key in _IDENTITY],
    ]
    origins: dict[int, int] = {}
    for likeness in likenesses:
        free = {n: likeness(entry) for n, entry in enumerate(before) if n not in origins.values()}
        for place, sought in enumerate(map(likeness, after)):
            found = next((n for n in free if free[n] == sought), None)
            if place not in origins and found is not None:
                origins[place] = found
                del free[found]
    return origins


def _edited(section: _Section, old: Data, new: Data) -> _Section:
    if old == new:
        return section
    document = tomlkit.parse(section.body)
    [table] = document.values()
    _update(table[0] if isinstance(table, list) else table, old, new)
    return _Section(section.name, section.comments, document.as_string())


def _update(table: MutableMapping[str, Any], old: Data, new: Data) -> None:
    spelt = {key.strip().casefold(): key for key in table}
    for key in {**old, **new}:
        written = spelt.get(key.casefold())
        if key not in new:
            if written is not None:
                del table[written]
        elif key not in old or old[key] != new[key]:
            if written is None:
                table[key] = _item(new[key])
            else:
                _set(table, written, old.get(key), new[key])


def _set(holder: Any, key: str | int, old: Any, new: Any) -> None:
    item = holder[key]
    if all(isinstance(each, Mapping) for each in (item, old, new)):
        _update(item, old, new)
    elif all(isinstance(each, list) for each in (item, old, new)) and len(item) == len(old):
        for place, (was, now) in enumerate(zip(old, new, strict=False)):
            if was != now:
                _set(item, place, was, now)
        for _ in old[len(new) :]:
            del item[-1]
        item.extend(map(_item, new[len(old) :]))
    else:
        holder[key] = _item(new)


def _item(value: Any) -> Any:
    """Within a table, another table is written inline, as people write it."""
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _item(each) for key, each in value.items()})
        return table
    if isinstance(value, list | tuple):
        # Parsed, since tomlkit takes quadratic time to build an array.
        return tomlkit.array(f"[{', '.join(_item(each).as_string() for each in value)}]")
    if isinstance(value, str) and "\x1b" in value:
        # tomlkit would write \e, which is TOML 1.1.
        parts = (tomlkit.string(part).as_string()[1:-1] for part in value.split("\x1b"))
        return tomlkit.value('"' + "\\u001b".join(parts) + '"')
    return tomlkit.item(value)


def _entries(value: Any) -> list[Data]:
    """The tables that a value is written as, if any."""
    values = value if isinstance(value, list) else [value]
    return values if all(isinstance(each, Mapping) for each in values) else []


def _new(name: str, whole: Any, entry: Data) -> _Section:
    header = f"[[{name}]]" if isinstance(whole, list) else f"[{name}]"
    return _Section(name, "\n", f"{header}\n{_keys(entry)}")


def _keys(data: Data) -> str:
    return tomlkit.dumps({key: _item(value) for key, value in data.items()})


def _joined(sections: list[_Section]) -> str:
    return "".join(section.comments + section.body for section in sections)
