"""The plots of what whole runs added up to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bandit_core.config.figure_spec import FigureSpec
from bandit_core.config.setup import Setup
from bandit_core.environment.machines import Random
from bandit_core.lab import PlayerResult
from bandit_core.numerics.intervals import Z95
from bandit_core.numerics.types import Floats
from bandit_core.policies.base import show_value
from bandit_core.report.plot import Line, Plot
from bandit_core.report.scores import SCORES, score, score_label, score_line
from bandit_core.report.words import regret_name, window_note
from bandit_resources.palette import LIGHT

Cast = Sequence[tuple[PlayerResult, int]]  # each player with its style
NO_SWEEP = "Nothing is swept. Give a parameter several values to see its score here."


def pulls(setup: Setup, cast: Cast, view: FigureSpec) -> Plot:
    numbers = np.arange(1, setup.machines.size + 1)
    named = setup.machines.names or setup.machines.kind == "data"
    lines = [
        Line.around(p.label, numbers, p.pulls.mean, p.pulls.low, p.pulls.high, style, (0, np.inf))
        for p, style in cast
    ]
    groups = setup.machines.labels if named else [str(number) for number in numbers]
    notes = ["over all rounds"] if setup.window else []
    note = "; ".join(filter(None, [*notes, redrawn_note(setup)]))
    return Plot("Machine", "Mean pulls per run", lines, note=note, groups=groups)


def redrawn_note(setup: Setup) -> str:
    """For a plot that averages each machine over the runs."""
    redrawn = isinstance(getattr(setup.machines, "levels", None), Random)
    return "the machines are drawn anew for each run, so they even out" if redrawn else ""


def error(setup: Setup, cast: Cast, view: FigureSpec) -> Plot:
    """A point for each player: how often it is wrong, against what finding out cost it."""
    lines = []
    for player, style in cast:
        cost, wrong = score(setup, player, view.against), score(setup, player, "error")
        y, low, high = np.array([[wrong.mean], [wrong.low], [wrong.high]])
        lines.append(Line.around(player.label, [cost.mean], y, low, high, style))
    notes = [window_note(setup) if view.against == "regret" else ""]
    if view.against == "stopped" and not all(player.policy.stops for player, _ in cast):
        notes.append("a player that never stops counts every round")
    if view.log_y and any(line.y[0] == 0 for line in lines):
        notes.append("players with no errors are off the log axis")
    return Plot(
        score_label(setup, view.against),
        score_label(setup, "error"),
        lines,
        note="; ".join(filter(None, notes)),
        unit="%",
        log_x=view.log_x,
        log_y=view.log_y,
        band="Whiskers: Wilson's 95% interval",
    )


def spread(setup: Setup, cast: Cast, view: FigureSpec) -> Plot:
    """A histogram for each player, on the same bins."""
    samples = [player.per_run["regret"] for player, _ in cast]
    edges, log = _bins(samples, view.log_x)
    centres = np.sqrt(edges[1:] * edges[:-1]) if log else (edges[1:] + edges[:-1]) / 2
    lines = []
    for (player, style), regrets in zip(cast, samples, strict=True):
        share = np.histogram(regrets, edges)[0] / len(regrets)
        margin = Z95 * np.sqrt(share * (1 - share) / len(regrets))
        band = 100 * (share - margin), 100 * (share + margin)
        lines.append(Line.around(player.label, centres, 100 * share, *band, style, (0, 100)))
    step = f"×{edges[1] / edges[0]:.3g}" if log else f"{edges[1] - edges[0]:.3g}"
    notes = [f"Bins of {step}", window_note(setup)]
    if any(len(player.per_run["regret"]) < player.runs for player, _ in cast):
        notes.append(f"the first {max(map(len, samples)):,} runs")
    if log and any(regrets.min() <= 0 for regrets in samples):
        notes.append("runs with no regret, or less, are off the log axis")
    x_label, note = f"Final {regret_name(setup)}", "; ".join(filter(None, notes))
    plot = Plot(x_label, "Share of runs", lines, note=note, unit="%", log_x=log, log_y=view.log_y)
    return replace(plot, band="Bands: 95% interval", histogram=True)


def _bins(samples: list[Floats], log: bool) -> tuple[Floats, bool]:
    count = int(np.clip(2 * np.sqrt(max(map(len, samples))), 8, 80))
    high = max(float(regrets.max()) for regrets in samples)
    if log and high > 0:
        low = min(float(regrets[regrets > 0].min(initial=high)) for regrets in samples)
        return np.geomspace(low / 1.05, high * 1.05, count + 1), True
    low = min(float(regrets.min()) for regrets in samples)
    # An empty bin at each end closes the outline, as stuck runs pile up at the very ends.
    room = (high - low) / (count - 3) * 1.5
    room = room if high - low > 1e-9 * abs(high) else 0.02 * abs(high) or 1.0
    return np.linspace(low - room if low < 0 else max(low - room, 0), high + room, count + 1), False


def parameter(setup: Setup, cast: Cast, view: FigureSpec) -> Plot:
    """A line for each sweep. A player that sweeps no number is a level line."""
    y_label = score_label(setup, view.measure)
    sweeps, symbols = _sweeps(setup, cast)
    values = [x for points in sweeps.values() for x, _, _ in points if x is not None]
    shown = [x for x in values if x > 0 or not view.log_x]
    if not shown:
        return Plot("Parameter", y_label, [], note=NO_SWEEP if not values else "Turn off log x.")
    lines: list[Line] = []
    for (_, label), points in sweeps.items():
        spots = [(x, p) for x, p, _ in points if x is not None]
        spots.sort(key=lambda spot: spot[0])
        spots = spots or [(end, points[0][1]) for end in (min(shown), max(shown))]
        players = [(setup, player) for _, player in spots]
        lines.append(score_line(label, [x for x, _ in spots], players, view, _style(points, lines)))
    notes = [window_note(setup), "0 is off the log axis" if len(shown) < len(values) else ""]
    return Plot(
        " / ".join(symbols),
        y_label,
        lines,
        note="; ".join(filter(None, notes)),
        unit=SCORES[view.measure].unit,
        log_x=view.log_x,
        log_y=view.log_y,
    )


_Points = list[tuple[float | None, PlayerResult, int]]


def _style(points: _Points, lines: list[Line]) -> int:
    """That of one of the line's own players: if possible, of a colour that no other line has."""
    colours = len(LIGHT.players)
    taken = {line.style % colours for line in lines}
    return min((style for _, _, style in points), key=lambda style: style % colours in taken)


def _sweeps(setup: Setup, cast: Cast) -> tuple[dict[tuple[int, str], _Points], list[str]]:
    """Along each table's longest sweep of a number. Its other sweeps make separate lines."""
    sweeps: dict[tuple[int, str], _Points] = defaultdict(list)
    symbols: dict[str, None] = {}
    for player, style in cast:
        declared = {p.name: p for p in player.policy.parameters()}
        numbers = [name for name, p in declared.items() if p.kind in ("number", "whole")]
        numeric = [name for name in player.swept if name in numbers]
        if not numeric:
            sweeps[player.entry, player.label].append((None, player, style))
            continue
        entry = setup.players[player.entry]
        along = max(numeric, key=lambda name: len(entry.params[name]))
        symbols[declared[along].symbol] = None
        others = [
            f"{p.symbol} = {show_value(value)}"
            for name, p in declared.items()
            if name != along and p.kind != "list"
            if (value := getattr(player.policy, name)) != p.default or name in player.swept
        ] + ["per context"] * player.policy.per_context
        details = ", ".join([f"by {declared[along].symbol}", *others])
        label = f"{entry.label or player.policy.title} ({details})"
        sweeps[player.entry, label].append((float(getattr(player.policy, along)), player, style))
    return sweeps, list(symbols)
