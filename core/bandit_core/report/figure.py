"""Matplotlib figures in one style, in which users' text stays text."""

import io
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
from matplotlib import cbook, font_manager, ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser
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
}
# Publishers refuse Type 3 fonts, and text that is kept as text can be searched and edited.
_OUTPUT: dict[Any, Any] = {
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "bandit-arcade",
}
# No font draws these, and XML forbids most of them. A line break is kept.
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_drawing = threading.RLock()  # matplotlib's settings are global
# A fallback font that has no bold is no news.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


class PaperFigure(Figure):
    """A matplotlib figure that saves as the exports do, and shows in a notebook without pyplot."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with _settings(_OUTPUT):
            super().savefig(*args, **options)

    def save(self, path: Path) -> None:
        """In the format that `path` names, replacing only a file of that format."""
        kind = format_of(path)
        with replacing(path, f".{kind}") as file:
            self.savefig(file, format=kind)

    def png(self, dpi: float = 200) -> bytes:
        self.savefig(file := io.BytesIO(), format="png", dpi=dpi)
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png(110)


def format_of(path: Path) -> str:
    if (kind := path.suffix.lower().removeprefix(".")) not in FORMATS:
        raise InputError(f"{path}: a figure's name must end in .png, .svg or .pdf.")
    return kind


@contextmanager
def styled_figure(
    size: tuple[float, float], math: bool = False, points: float = 10
) -> Iterator[PaperFigure]:
    """A figure of `size` inches to draw on. With `math`, $...$ in its text is typeset."""
    with _settings(_STYLE | {"font.family": _families(), "font.size": points}):
        yield (figure := PaperFigure(figsize=size, layout="constrained"))
        for text in figure.findobj(Text):
            text.set_text(words := printable(text.get_text()))
            # Text with no dollar is left as matplotlib has it, for whoever restyles the figure.
            text.set_parse_math(math or "$" not in words)
            if math:
                _check_math(words)


@contextmanager
def _settings(style: dict[Any, Any]) -> Iterator[None]:
    with _drawing, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _check_math(text: str) -> None:
    for line in filter(cbook.is_math_text, text.split("\n")):
        try:
            MathTextParser("path").parse(line)
        except (ValueError, RecursionError) as error:
            reason = re.sub(r"^\w+: |[, ]*(found .*)?\(at char.*", "", str(error).split("\n")[-1])
            raise InputError(f'"{line}" cannot be typeset: {reason}.') from None


def printable(text: str) -> str:
    """`styled_figure` does this to all text but tick labels, which are made only as it is saved."""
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
    return ["DejaVu Sans", *(name for name in _OTHER_SCRIPTS if name in installed), "sans-serif"]
