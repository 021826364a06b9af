"""A plot as a figure fit for a report."""

import math
import textwrap
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bandit_core.report.figure import add_legend, figure_file, line_style, printable, set_log
from bandit_core.report.plot import Line, Plot
from bandit_resources.palette import LIGHT

_MOST_IN_LEGEND = 40
_SPARSE = 24  # a line of so few points has a marker on each
_LEGEND_WIDTH = 98  # characters across the figure
_CAPTION_WIDTH = 105
_HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\")


def save_plot(plot: Plot, path: Path) -> None:
    """As PNG, SVG or PDF, by the path's suffix."""
    labels = [_shortened(line.label, 70) for line in plot.lines[:_MOST_IN_LEGEND]]
    columns = min(max(_LEGEND_WIDTH // (max(map(len, labels), default=0) + 7), 1), 4)
    if labels:  # Four entries stand two by two, not three and one.
        columns = math.ceil(len(labels) / math.ceil(len(labels) / columns))
    if left_out := len(plot.lines) - len(labels):
        labels.append(f"and {left_out} more")
    height = 4.2 + 0.2 * math.ceil((len(labels) + 1) / columns)
    with figure_file(path, (7.0, height)) as figure:
        axes = figure.subplots()
        handles = _draw_bars(axes, plot) if plot.groups else _draw_lines(axes, plot)
        handles = [*handles[:_MOST_IN_LEGEND], *([Patch(visible=False)] if left_out else [])]
        for name, handle in _draw_marks(axes, plot).items():
            labels.append(name)
            handles.append(handle)
        _label(axes, plot)
        if handles:
            add_legend(figure, handles, labels, columns)


def _draw_lines(axes: Axes, plot: Plot) -> list[Artist]:
    handles: list[Artist] = []
    # Noisy lines at full width would blot each other out.
    jagged = any(np.abs(np.diff(line.y)).sum() > 12 * np.ptp(line.y) for line in plot.lines)
    tint = 0.18 if len(plot.lines) <= 5 else 0.09  # or overlapping bands add up to grey
    for line in plot.lines:
        shown = _on_axes(line, plot)
        x, y = line.x[shown], line.y[shown]
        style: dict[str, Any] = {"color": LIGHT.muted, "linestyle": "--", "linewidth": 1.1}
        if not line.reference:
            style = line_style(line.style) | {"markevery": _marked(x, line.style, plot.log_x)}
            style |= {"markeredgecolor": "white", "markeredgewidth": 0.5, "markersize": 6}
            style["linewidth"] = 0.9 if jagged else 1.5
        handles += axes.plot(x, y, **style)
        if line.low is not None and line.high is not None and len(x):
            # A band that touches zero would stretch a log axis for ever.
            low = np.maximum(line.low[shown], y.min() / 2) if plot.log_y else line.low[shown]
            axes.fill_between(x, low, line.high[shown], color=style["color"], alpha=tint, lw=0)
    _scale(axes, plot)
    return handles


def _on_axes(line: Line, plot: Plot) -> Any:
    return ((line.x > 0) | (not plot.log_x)) & ((line.y > 0) | (not plot.log_y))


def _marked(x: Any, style: int, log: bool) -> list[int]:
    """A few points, staggered by player so that lines that coincide all show."""
    if len(x) <= _SPARSE:
        return list(range(len(x)))
    across = np.log(x) if log else x
    wanted = across[0] + np.ptp(across) * (np.arange(5) + 0.1 + 0.8 * (style * 0.382 % 1)) / 5
    return list(across.searchsorted(wanted))


def _scale(axes: Axes, plot: Plot) -> None:
    xs = np.concatenate([[], *(line.x[_on_axes(line, plot)] for line in plot.lines)])
    if not len(xs):
        return
    axes.margins(x=0.03 if len(set(xs[:100])) <= _SPARSE else 0)
    if plot.log_x and not np.any(np.log2(xs) % 1):
        set_log(axes, "x", base=2)
        axes.set_xticks(ticks := np.unique(xs), [_power_of_two(tick) for tick in ticks])
        axes.minorticks_off()
    elif plot.log_x:
        set_log(axes, "x")
    elif xs.max() >= 1000:
        axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:,.12g}"))
    if plot.log_y:
        set_log(axes, "y")
    elif axes.get_ylim()[1] >= 1000:
        axes.yaxis.set_major_formatter(ticker.StrMethodFormatter("{x:,.12g}"))


def _power_of_two(value: float) -> str:
    return f"{value:,.0f}" if value >= 1 else f"1/{1 / value:.0f}"


def _draw_bars(axes: Axes, plot: Plot) -> list[Artist]:
    handles: list[Artist] = []
    width, count = 0.8 / len(plot.lines), len(plot.groups)
    for place, line in enumerate(plot.lines):
        x = line.x + (place - (len(plot.lines) - 1) / 2) * width
        hatch = _HATCHES[line.style // len(LIGHT.players) % len(_HATCHES)]
        look = {"facecolor": line_style(line.style)["color"], "hatch": hatch, "edgecolor": "white"}
        # One outline for all of a player's bars: thousands of separate ones take seconds.
        edges = np.column_stack([x - width / 2, x + width / 2]).ravel()
        heights = np.column_stack([line.y, np.full(count, np.nan)]).ravel()[:-1]
        handles.append(axes.stairs(heights, edges, fill=True, linewidth=0, **look))
        if line.low is not None and line.high is not None and count * len(plot.lines) <= 200:
            axes.vlines(x, line.low, line.high, color=LIGHT.text, linewidth=1)
    axes.grid(axis="x", visible=False)
    if count <= 20:
        names = [_shortened(name, 24) for name in plot.groups]
        slanted = sum(map(len, names)) + 2 * count > 70
        turn: dict[str, Any] = {"rotation": 30, "ha": "right"} if slanted else {}
        axes.set_xticks(range(1, count + 1), names, **turn)
    return handles


def _draw_marks(axes: Axes, plot: Plot) -> dict[str, Artist]:
    marks: dict[str, Artist] = {}
    if len(plot.drifts):
        look: dict[str, Any] = {"color": LIGHT.drift, "linewidth": 0.9, "linestyle": ":"}
        reach = 0 if len(plot.drifts) <= 30 else 0.98  # many full lines would hide the curves
        axes.vlines(plot.drifts, reach, 1, transform=axes.get_xaxis_transform(), **look)
        marks["Drift"] = Line2D([], [], **look)
    if plot.window:
        first, last = plot.window
        marks["Scored rounds"] = axes.axvspan(first, last, color=LIGHT.primary, alpha=0.06, lw=0)
    return marks


def _label(axes: Axes, plot: Plot) -> None:
    axes.set_xlabel(plot.x_label)
    axes.set_ylabel(f"{plot.y_label} ({plot.unit})" if plot.unit else plot.y_label)
    note = plot.note and f"{plot.note[0].upper()}{plot.note[1:].rstrip('.')}."
    small = [f"{plot.caption} {note}".strip()]
    if len(small[0]) > _CAPTION_WIDTH:  # The note then gets a line to itself.
        small = [*textwrap.wrap(plot.caption, _CAPTION_WIDTH), *textwrap.wrap(note, _CAPTION_WIDTH)]
    axes.set_title(textwrap.fill(plot.title, 64), pad=10 + 10 * len(small))
    axes.annotate(
        "\n".join(small),
        (0, 1),
        (0, 6),
        xycoords="axes fraction",
        textcoords="offset points",
        fontsize=8,
        color=LIGHT.muted,
        va="bottom",
    )


def _shortened(text: str, most: int) -> str:
    text = " ".join(printable(text).split())
    return text if len(text) <= most else f"{text[: most - 1]}…"
