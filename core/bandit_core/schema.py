"""The base of everything that is read from a file, and its error messages."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from bandit_core.errors import InputError, suggest
from bandit_core.limits import MAX_DIGITS, MAX_NESTING

T = TypeVar("T")
# A list of any length. It reports only its first bad entry, for a million would take a gigabyte.
Many = Annotated[list[T], Field(fail_fast=True)]

_SHOWN_PROBLEMS = 3
_LONGEST_PROBLEM = 1000  # characters; it may quote a name that fills the file
_REPEATED_TABLES = ("drift", "players", "figures", "problems")
_WORDING = {
    "missing": "is missing; add it",
    "finite_number": "must be a finite number, not {input}",
    "float_type": "must be a number, not {input}",
    "int_type": "must be a whole number, not {input}",
    "bool_type": "must be true or false, not {input}",
    "string_type": "must be text in quotes, not {input}",
    "list_type": "must be a list in square brackets, not {input}",
    "model_type": "must be a table of keys, not {input}",
    "greater_than": "must be above {gt}, not {input}",
    "greater_than_equal": "must be at least {ge}, not {input}",
    "less_than": "must be below {lt}, not {input}",
    "less_than_equal": "must be at most {le}, not {input}",
    "too_short": "needs at least {min_length} entries, but has {actual_length}",
    "too_long": "may have at most {max_length} entries",
    "literal_error": "must be {expected}, not {input}",
    "value_error": "{error}",
}
TOO_DEEP = f"its keys or lists are nested more than {MAX_NESTING} deep, which is the limit"
_TOO_LARGE = 10**MAX_DIGITS


class Model(BaseModel):
    """Immutable and strict: a quoted number, NaN or an unknown key is refused."""

    model_config = ConfigDict(
        frozen=True, strict=True, extra="forbid", allow_inf_nan=False, defer_build=True
    )

    cosmetic: ClassVar[Collection[str]] = ()  # the keys that cannot change a result

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping) or cls.model_config.get("extra") == "allow":
            return data
        keys = {name: not field.exclude for name, field in cls.model_fields.items()}
        return match_keys(data, keys, offered=[name for name in keys if keys[name]])

    @classmethod
    def build(cls, /, **data: Any) -> Self:
        """Like the constructor, but raises an InputError that a user can read."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(describe(error)) from None

    def changed(self, **updates: Any) -> Self:
        """A validated copy with some fields replaced."""
        return self.build(**{name: getattr(self, name) for name in self.model_fields_set} | updates)

    def as_table(self, always: Collection[str] = ()) -> dict[str, Any]:
        """Plain data. A key at its default is left out, unless it is among `always`."""
        return self._stated(always, lambda part: part.as_table(always))

    def essentials(self) -> dict[str, Any]:
        """As `as_table`, without the cosmetic keys: all that decides a result."""
        table = self._stated(["kind"], lambda part: part.essentials())
        return {key: value for key, value in table.items() if key not in self.cosmetic}

    def _stated(self, always: Collection[str], plain: Callable[["Model"], Any]) -> dict[str, Any]:
        table = {}
        for key, field in type(self).model_fields.items():
            value = getattr(self, key)
            if field.exclude or (value == field.default and (key not in always or value is None)):
                continue
            if isinstance(value, list) and value and isinstance(value[0], Model):
                value = list(map(plain, value))
            table[key] = plain(value) if isinstance(value, Model) else value
        return table


M = TypeVar("M", bound=Model)


def folded(value: Any) -> Any:
    """A word in any letter case, as its lower-case self."""
    return value.strip().casefold() if isinstance(value, str) else value


def values_of(table: Any, key: str) -> list[Any]:
    """The key's values, in any letter case, if this is a table of keys at all."""
    pairs = table.items() if isinstance(table, Mapping) else ()
    return [value for name, value in pairs if folded(name) == key]


def match_keys(
    data: Mapping[Any, Any], valid: Iterable[str], offered: Iterable[str] | None = None
) -> dict[str, Any]:
    """The data under its proper keys, whatever their letter case."""
    proper = {name.casefold(): name for name in valid}
    matched: dict[str, Any] = {}
    for key, value in data.items():
        name = proper.get(str(key).strip().casefold())
        if name is None:
            raise InputError(f'unknown key "{key}". {suggest(str(key), offered or proper)}')
        if name in matched:
            raise InputError(f'"{name}" is given twice; remove one')
        matched[name] = value
    return matched


def of_kind(kinds: Mapping[str, type[M]], data: Any, context: Any = None) -> M:
    """Validate a table as the class that its `kind` names."""
    for model in kinds.values():
        if isinstance(data, model):
            return data
    if not isinstance(data, Mapping):
        raise InputError("must be a table of keys, with a kind")
    key = next((key for key in data if folded(key) == "kind"), None)
    if key is None:
        raise InputError(f'"kind" is missing. Choose from: {", ".join(kinds)}.')
    kind = str(data[key]).strip().casefold()
    if kind not in kinds:
        raise InputError(f'unknown kind "{data[key]}". {suggest(kind, kinds)}')
    return kinds[kind].model_validate({**data, key: kind}, context=context)


def describe(error: ValidationError) -> str:
    """The first few problems, a line each, with entries counted from 1."""
    problems = [p for p in error.errors() if p["type"] != "default_factory_not_called"]
    lines = [_describe_one(problem) for problem in problems[:_SHOWN_PROBLEMS]]
    if len(problems) > _SHOWN_PROBLEMS:
        lines.append(f"and {len(problems) - _SHOWN_PROBLEMS} more")
    return "\n".join(lines)


def _describe_one(problem: ErrorDetails) -> str:
    # Tags of unions are written <like this>, and are no part of the user's file.
    parts = [part for part in problem["loc"] if not str(part).startswith("<")]
    place = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in parts).lstrip(".")
    context = {name: _number(value) for name, value in problem.get("ctx", {}).items()}
    wording = _WORDING.get(problem["type"])
    given = _number(problem["input"]) if type(problem["input"]) is not str else None
    if problem["type"] == "int_type" and type(problem["input"]) is float:
        wording = f"{wording}; write it in digits alone, as in 1000"
        given = repr(problem["input"])
    elif problem["type"] == "list_type" and place in _REPEATED_TABLES:
        wording = f"start each of these tables with [[{place}]], in double brackets"
    shown = str(given or repr(problem["input"]))[:60]
    text = wording.format(input=shown, **context) if wording else problem["msg"]
    text = f"{place}: {text}" if place else text
    half = _LONGEST_PROBLEM // 2
    return text if len(text) <= _LONGEST_PROBLEM else f"{text[:half]}…{text[-half:]}"


def _number(value: Any) -> Any:
    if type(value) is int:
        return f"{value:,}" if abs(value) < 10**30 else "a number that large"
    return f"{value:.12g}" if type(value) is float else value


def check_nesting(data: object) -> None:
    """Refuse parsed TOML or JSON that Python could not copy or print."""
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
