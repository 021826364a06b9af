"""Matplotlib figures in one style, in which users' text stays text."""

import logging
import re
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager, ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from bandit_core.errors import InputError
from bandit_core.files import replacing
from bandit_resources.palette import LIGHT, style_of

FORMATS = ("png", "svg", "pdf")
# Tried in turn for a character that DejaVu Sans lacks: Linux's, then Windows', then macOS's.
_OTHER_SCRIPTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Segoe UI Symbol"),
    *("PingFang SC", "Hiragino Sans", "Apple SD Gothic Neo", "Arial Unicode MS"),
)
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # or "$x$" would be typeset, and "$\\" would raise
    "text.usetex": False,
    "font.size": 10,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.use_mathtext": False,
    "axes.formatter.limits": (-5, 9),
    "grid.color": LIGHT.grid,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "savefig.dpi": 200,
    "svg.hashsalt": "bandit-arcade",
}
# No font draws these, and XML forbids most of them. A line break is kept.
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_drawing = threading.RLock()  # matplotlib's settings are global
# A fallback font that has no bold is no news.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


@contextmanager
def figure_file(path: Path, size: tuple[float, float] = (7.0, 4.6)) -> Iterator[Figure]:
    """A figure of `size` inches to draw on. It is then saved in the format that `path` names."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"{path}: a figure's name must end in .png, .svg or .pdf.")
    style: Any = _STYLE | {"font.family": _families()}
    with _drawing, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=size, layout="constrained")
        yield figure
        for text in figure.findobj(Text):
            text.set_text(printable(text.get_text()))
        with replacing(path, f".{kind}") as file:
            figure.savefig(file, format=kind)


def printable(text: str) -> str:
    """`figure_file` does this to all text but tick labels, which are made only as it is saved."""
    return _UNPRINTABLE.sub(" ", text)


def line_style(player: int) -> dict[str, Any]:
    """Keywords for `plot`: the player's colour, dashes and marker, as in the window."""
    style = style_of(player, LIGHT)
    dashes = (0, style.dash) if style.dash else "-"
    return {"color": style.colour, "linestyle": dashes, "marker": style.marker, "markersize": 5}


def add_legend(
    figure: Figure, handles: Sequence[Artist], labels: Sequence[str], columns: int = 3
) -> None:
    """Beneath the plot. Unlike an automatic legend, it keeps a label that starts with "_"."""
    legend = figure.legend(handles, ["."] * len(labels), loc="outside lower center", ncols=columns)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)


def set_log(axes: Axes, which: str, base: int = 10) -> None:
    """A log axis, "x" or "y", with plain numbers: the usual ones need typesetting, which is off."""
    getattr(axes, f"set_{which}scale")("log", base=base)
    axis = getattr(axes, f"{which}axis")
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: f"{value:,.12g}"))
    axis.set_minor_formatter(ticker.LogFormatter(base, labelOnlyBase=False))


@cache
def _families() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _OTHER_SCRIPTS if name in installed)]
