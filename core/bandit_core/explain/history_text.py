"""Reads a history of pulls as people type it, or paste it from a book or a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bandit_core.errors import InputError
from bandit_core.limits import MAX_REWARD
from bandit_core.numerics.parsing import parse_number

MAX_PULLS = 100_000
MAX_CHARACTERS = 5 * 10**6
_MEND = 'Write machine:reward pairs, as in "1:5 3:0".'
_MACHINE_WORDS = {"machine", "arm", "action", "choice", "lever", "bandit", "a"}
_REWARD_WORDS = {"reward", "payout", "payoff", "outcome", "r"}
_ROUND_WORDS = {"round", "step", "trial", "time", "t"}
_TITLE_WORDS = r"(exercise|question|problem|example|week|table)\b"
_LINK = r"(?:->|=>|[:=→])"
_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,3})?"
# A comma is a decimal mark unless what follows it is the next pair's machine.
_LINKED_REWARD = rf"{_NUMBER}(?:,\d+(?![\d\s]*{_LINK})|/\d+)?%?"
_PAIR = re.compile(rf"([^:=→,;|\n]+?) ?{_LINK} ?({_LINKED_REWARD})(?=[\s,;|]|$)[\s,;|]*")
_TEXTBOOK = re.compile(rf"\b([ar])[_ ]?\{{?(\d*)\}}? ?= ?({_LINKED_REWARD}|\w+)")
_SIGNS = str.maketrans({"−": "-", "–": "-", "\ufeff": "", "'": "", "$": "", "`": ""})

Words = tuple[str, str]


class Pull(NamedTuple):
    machine: int  # from 0
    reward: float


def parse_history(text: str, names: Sequence[str]) -> list[Pull]:
    """`names` are the machines' own, which may stand for their numbers, as may A, B, C."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"history: too long. The limit is {MAX_PULLS:,} pulls.")
    known = {_tidy(name): index for index, name in enumerate(names)}
    pulls = []
    try:
        for machine, reward in _pairs(_tidy(text)):
            pulls.append(Pull(_machine(machine.strip(), known, len(names)), _reward(reward)))
            if len(pulls) > MAX_PULLS:
                raise InputError(f"too many. The limit is {MAX_PULLS:,} pulls.")
    except InputError as error:
        raise InputError(f"history, pull {len(pulls) + 1:,}: {error}") from None
    return pulls


def _tidy(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS).casefold()
    lines = (re.sub(" +", " ", line).strip(" ") for line in text.splitlines())
    return "\n".join(line for line in lines if line.strip('\t ,;|:"-') and line[0] != "#")


def _pairs(text: str) -> Iterator[Words]:
    lines = text.split("\n")
    if labelled := _labelled_table(lines):
        return labelled
    lines = lines[next((n for n, line in enumerate(lines) if not _is_title(line)), -1) :]
    text = re.sub(r"^(history|pulls) ?[:=] ?", "", "\n".join(lines).replace('"', ""))
    if re.search(r"\br[_ ]?\{?\d*\}? ?=", text):
        return _textbook(text)
    if re.search(_LINK, text):
        return _linked(re.sub(r"[()\[\]{}]", " ", text).replace("\t", " "))
    if brackets := re.findall(r"[(\[]([^()\[\]]*)[)\]]", text):
        if stray := re.sub(r"[(\[][^()\[\]]*[)\]]|[\s,;.()\[\]]|and", "", text):
            raise InputError(f'"{stray[:30]}" stands outside the brackets. {_MEND}')
        if len(brackets) > 1:
            return map(_two, map(_cells, brackets))
        lines = brackets
    return _bare(lines)


def _is_title(line: str) -> bool:
    """Anything that could be a mistyped pull is not, so that no pull is dropped unnoticed."""
    line = line.strip('\t ,;"')
    if re.search(rf"{_LINK} ?{_NUMBER}|[(\[]\d", line):
        return False
    prose = len(re.findall(r"[^\W\d_]{2,}", line)) > 1 and not re.search(r"[\t,;]-?\d", line)
    return prose or not re.search(r"\d", line) or bool(re.match(_TITLE_WORDS, line))


def _linked(text: str) -> Iterator[Words]:
    text, place = re.sub(" +", " ", text).strip(" .,;"), 0
    while place < len(text):
        if not (found := _PAIR.match(text, place, place + 600)):
            raise InputError(f'cannot read "{text[place:].split()[0][:30]}". {_MEND}')
        place = found.end()
        yield found[1], found[2]


def _textbook(text: str) -> Iterator[Words]:
    """A1 = 1, R1 = -1, A2 = 2, ..., or all the A's and then all the R's."""
    if stray := re.sub(r"[\s,;.()]|and", "", _TEXTBOOK.sub("", text)):
        raise InputError(f'cannot read "{stray[:30]}". Write A1 = 2, R1 = 5, and so on.')
    found = _TEXTBOOK.findall(text)
    actions, rewards = ([(t, value) for key, t, value in found if key == k] for k in "ar")
    for (t, machine), (paid_in, reward) in zip(actions, rewards, strict=False):
        if t != paid_in:
            raise InputError(f"A{t} is followed by R{paid_in}; give each A its own R.")
        yield machine, reward
    if len(actions) != len(rewards):
        raise InputError("every A needs an R, and every R an A.")


def _labelled_table(lines: list[str]) -> Iterator[Words] | None:
    """Columns under the headings machine and reward, or two rows that start with them."""
    rows: dict[int, list[str]] = {}
    for number, line in enumerate(lines[:10]):
        cells = _cells(line)
        roles = [_role(cell) for cell in cells]
        if 0 in roles and 1 in roles:
            return _columns(lines[number + 1 :], _separator(line), roles)
        if len(cells) == 2 and roles.count(None) == 1 and _ROUND_WORDS.intersection(cells):
            # Read as bare pairs, the rounds would pass for machines.
            raise InputError(f"there is no {'reward' if 0 in roles else 'machine'} column; add it.")
        heading = re.match(r"([a-z]+)(?: ?[:=]|[ \t,;|])[ \t]*(.*)", line)
        if heading and (role := _role(heading[1])) is not None and not re.search(_LINK, heading[2]):
            rows[role] = [] if role in rows else _cells(heading[2].strip("[]()"))
    if len(rows) < 2 or not all(rows.values()):
        return None
    if len(rows[0]) != len(rows[1]):
        raise InputError(f"there are {len(rows[0])} machines but {len(rows[1])} rewards.")
    return zip(rows[0], rows[1], strict=True)


def _columns(lines: list[str], separator: str, roles: list[int | None]) -> Iterator[Words]:
    for line in lines:
        cells = _cells(line, separator)
        if len(cells) <= max(roles.index(0), roles.index(1)):
            raise InputError(f'"{line[:30]}" lacks its machine or its reward; fill the cell in.')
        if len(cells) > len(roles):
            raise InputError(f'"{line[:30]}" does not fit the {len(roles)} headings.')
        yield cells[roles.index(0)], cells[roles.index(1)]


def _bare(lines: list[str]) -> Iterator[Words]:
    """No headings: a pull to a line, perhaps after its round, or all of them on one line."""
    if len(lines) > 1:
        rows = [_cells(line) for line in lines]
        if all(len(row) == 3 and row[0].rstrip(".") == str(t) for t, row in enumerate(rows, 1)):
            rows = [row[1:] for row in rows]
        return map(_two, rows)
    words = re.split(r"[,;|]?\s+|[;|]", lines[0].strip("\t,;."))
    if len(words) > 1 and all(word.count(",") == 1 for word in words):
        return (_two(word.split(",")) for word in words)
    words = _cells(words[0]) if len(words) == 1 else words
    return (_two(words[start : start + 2]) for start in range(0, len(words), 2))


def _separator(line: str) -> str:
    """In "1 2,5" the comma is a decimal mark, and in "1, 2.5" it is not."""
    spaced = " " in line.strip() and ", " not in line and not re.search(r'[a-z"],', line)
    return next((mark for mark in "\t;|" if mark in line), " " if spaced else ",")


def _cells(line: str, separator: str = "") -> list[str]:
    rows = csv.reader(
        [line.strip(" |")], delimiter=separator or _separator(line), skipinitialspace=True
    )
    try:
        cells = [cell.strip() for cell in next(rows)]
    except csv.Error:
        raise InputError(f'cannot read "{line[:30]}". {_MEND}') from None
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _role(heading: str) -> int | None:
    """0 for the machine, 1 for the reward."""
    word = re.sub(r"(_t|s)?( ?\(.*\))?$", "", heading, count=1)
    return 0 if word in _MACHINE_WORDS else 1 if word in _REWARD_WORDS else None


def _two(cells: list[str]) -> Words:
    if len(cells) != 2:
        raise InputError(f'"{" ".join(cells)[:30]}" is not a machine and a reward. {_MEND}')
    return cells[0], cells[1]


def _machine(word: str, known: dict[str, int], size: int) -> int:
    found = re.fullmatch(r"(?:(?:machine|arm|action|lever|[am])[ _]?)?#?(\d{1,9})(?:\.0+)?", word)
    if word in known and not (word.isdecimal() and 1 <= int(word) <= size):
        return known[word]
    if found:
        if 1 <= int(found[1]) <= size:
            return int(found[1]) - 1
        raise InputError(f"there is no machine {found[1]}; they count from 1 to {size}.")
    if len(word) == 1 and 0 <= ord(word) - ord("a") < min(size, 26):
        return ord(word) - ord("a")
    raise InputError(f'"{word[:30]}" is not a machine from 1 to {size}. {_MEND}')


def _reward(word: str) -> float:
    if not word:
        raise InputError("the reward is missing.")
    try:
        reward = parse_number(word, strict=True)
    except InputError as error:
        raise InputError(f"the reward {error}") from None
    if abs(reward) > MAX_REWARD:
        raise InputError(f"the reward {word[:30]} is too large; the limit is {MAX_REWARD:g}.")
    return reward
