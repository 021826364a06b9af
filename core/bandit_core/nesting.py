"""Refuse parsed TOML or JSON that Python could not copy or print."""

from bandit_core.errors import InputError
from bandit_core.limits import MAX_DIGITS, MAX_NESTING

TOO_DEEP = f"its keys or lists are nested more than {MAX_NESTING} deep, which is the limit"
_TOO_LARGE = 10**MAX_DIGITS


def check_nesting(data: object) -> None:
    level = [data]
    for _ in range(MAX_NESTING + 1):
        inner: list[object] = []
        for value in level:
            if isinstance(value, dict | list):
                inner += value.values() if isinstance(value, dict) else value
            elif isinstance(value, int) and abs(value) >= _TOO_LARGE:
                raise InputError(f"a number has more than {MAX_DIGITS:,} digits")
        level = inner
    if level:
        raise InputError(TOO_DEEP)
