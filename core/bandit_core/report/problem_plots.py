"""The plots that span a set-up's problems."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bandit_core.config.figure_spec import FigureSpec
from bandit_core.config.problems import Vary
from bandit_core.config.setup import Setup
from bandit_core.lab import PlayerResult, ProblemResults
from bandit_core.numerics.types import Floats
from bandit_core.report import total_plots
from bandit_core.report.plot import Line, Plot
from bandit_core.report.scores import SCORES, score_label, score_line
from bandit_core.report.total_plots import Cast
from bandit_core.report.words import window_note

Casts = Sequence[tuple[ProblemResults, Cast]]  # each problem, with the players on show
NOT_VARIED = "There is one problem. Vary the gap, the rounds or more to see the score against it."


def spans_problems(view: FigureSpec) -> bool:
    """Any other figure is of one problem: the one that it names, or else the first."""
    return view.plot == "problem" or (view.plot == "parameter" and view.problem is None)


def positions(setup: Setup) -> list[float]:
    """Of each problem on the x axis: its value if all have one of their own, else its number."""
    problems = setup.each_problem()
    values = [problem.value for problem in problems if problem.value is not None]
    return values if _has_values(setup) else list(range(1, len(problems) + 1))


def _has_values(setup: Setup) -> bool:
    problems = setup.each_problem()
    return len({problem.value for problem in problems} - {None}) == len(problems)


def across_problems(setup: Setup, casts: Casts, view: FigureSpec) -> Plot:
    if not casts:
        return Plot("Problem", "", [], note=NOT_VARIED)
    plot = _against_problem(setup, casts, view) if view.plot == "problem" else _worst(casts, view)
    setups = [problem.setup for problem, _ in casts]
    names = list(dict.fromkeys(score_label(each, view.measure) for each in setups))
    notes = [plot.note, window_note(setup)]
    y_label = " or ".join([names[0], *(name.lower() for name in names[1:])])
    return replace(
        plot,
        y_label=y_label if view.plot == "problem" else f"{y_label}, worst case",
        note="; ".join(filter(None, notes)) if plot.lines else plot.note,
        unit=SCORES[view.measure].unit,
    )


def _against_problem(setup: Setup, casts: Casts, view: FigureSpec) -> Plot:
    """A line for each player, or bars where the problems have no values."""
    points: dict[str, list[tuple[float, Setup, PlayerResult]]] = defaultdict(list)
    styles: dict[str, int] = {}
    places = positions(setup)
    for x, (problem, cast) in zip(places, casts, strict=True):
        for player, style in cast:
            label = _best_label(problem.setup, player) if view.best else player.label
            points[label].append((x, problem.setup, player))
            styles.setdefault(label, style)
    lines = []
    for label, spots in points.items():
        spots.sort(key=lambda spot: spot[0])
        players = [(each, player) for _, each, player in spots]
        lines.append(score_line(label, [x for x, _, _ in spots], players, view, styles[label]))
    if not _has_values(setup):
        groups = [problem.label for problem, _ in casts]
        return Plot("Problem", "", [_as_bars(line, len(groups)) for line in lines], groups=groups)
    x_label = Vary.title_of(setup.vary.key) if setup.vary else "Value of the problem"
    note = "0 is off the log axis" if view.log_x and min(places) <= 0 else ""
    return Plot(x_label, "", lines, note=note, log_x=view.log_x, log_y=view.log_y)


def _best_label(setup: Setup, player: PlayerResult) -> str:
    """The best of a sweep is chosen anew in each problem, so it is named by its table."""
    if not player.swept:
        return player.label
    symbols = ", ".join(p.symbol for p in player.policy.parameters() if p.name in player.swept)
    symbols = symbols or "use of contexts"
    names = [entry.label or entry.policy for entry in setup.players]
    earlier = names[: player.entry].count(names[player.entry])
    name = setup.players[player.entry].label or player.policy.title
    return f"{name} (best {symbols} for each){f' #{earlier + 1}' if earlier else ''}"


def _as_bars(line: Line, count: int) -> Line:
    """With a gap for each problem in which the player has no runs."""

    def filled(values: Floats) -> Floats:
        bars = np.full(count, np.nan)
        bars[line.x.astype(int) - 1] = values
        return bars

    low, high = (None if each is None else filled(each) for each in (line.low, line.high))
    return Line(line.label, np.arange(1.0, count + 1), filled(line.y), low, high, line.style)


def _worst(casts: Casts, view: FigureSpec) -> Plot:
    """At each value of a parameter, the score in whichever problem is worst for it."""
    plots = [total_plots.parameter(problem.setup, cast, view) for problem, cast in casts if cast]
    alike: dict[str, list[Line]] = defaultdict(list)
    for line in (line for plot in plots for line in plot.lines):
        alike[line.label].append(line)
    if not alike:
        return plots[0]
    sign = 1 if SCORES[view.measure].lower_is_better else -1
    note = f"each point is the worst of {len(plots)} problems, with that problem's band"
    lines = [_highest(each, sign) for each in alike.values()]
    return replace(next(plot for plot in plots if plot.lines), lines=lines, note=note)


def _highest(lines: list[Line], sign: int) -> Line:
    def columns(line: Line) -> list[Floats]:
        band = (np.nan * line.y if each is None else each for each in (line.low, line.high))
        return [line.x, line.y, *band]

    x, y, low, high = np.hstack([columns(line) for line in lines])
    order = np.lexsort((-sign * y, x))
    top = order[np.unique(x[order], return_index=True)[1]]
    return Line.around(lines[0].label, x[top], y[top], low[top], high[top], lines[0].style)
