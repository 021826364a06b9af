"""CSV that a spreadsheet opens as it was meant."""

import codecs
import csv
import io
import math
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from bandit_core.files import replacing

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(path: Path, rows: Iterable[Iterable[object]], inputs: Iterable[Path] = ()) -> None:
    """Pass numbers as numbers. None and NaN leave the cell empty."""
    with replacing(path, ".csv", inputs) as file:
        _write(file, rows)


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    _write(file := io.BytesIO(), rows)
    return file.getvalue()


def _write(file: BinaryIO, rows: Iterable[Iterable[object]]) -> None:
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    text = codecs.getwriter("utf-8-sig")(file, "replace")
    csv.writer(text).writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.15g}"
    return as_text(value) if isinstance(value, str) else value


def as_text(text: str) -> str:
    """Marked so that a spreadsheet does not take it for a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
