"""From results and a view to a plot."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from bandit_core.config.figure_spec import PLOTS, FigureSpec, PlotKind, Reference
from bandit_core.config.setup import Setup
from bandit_core.lab import PlayerResult, Results
from bandit_core.lab.reported import has_one_best
from bandit_core.numerics.formula import evaluate
from bandit_core.numerics.types import Floats
from bandit_core.report import curve_plots, machine_plots, total_plots
from bandit_core.report.plot import Line, Plot
from bandit_core.report.problem_plots import across_problems, spans_problems
from bandit_core.report.scores import SCORES, score, score_band
from bandit_core.report.total_plots import Cast
from bandit_core.report.words import experiment_size

_BUILDERS: dict[PlotKind, Callable[[Setup, Cast, FigureSpec], Plot]] = {
    "reward": curve_plots.reward,
    "regret": curve_plots.regret,
    "best-share": curve_plots.best_share,
    "pulls": total_plots.pulls,
    "spread": total_plots.spread,
    "parameter": total_plots.parameter,
    "regret-per-round": curve_plots.regret_per_round,
    "average-reward": curve_plots.average_reward,
    "shares": machine_plots.shares,
    "estimates": machine_plots.estimates,
    "error": total_plots.error,
}
_FORMULA_POINTS = 400


def make_plot(results: Results, view: FigureSpec, styles: Mapping[str, int] | None = None) -> Plot:
    """`styles` gives each label its colour; without it, players take them as in a game."""
    if view.shows_stopping and not has_one_best(results.setup):
        note = "With contexts no one machine is best, so there is no error or rounds to stop."
        return Plot("", "", [], view.title or "", note)
    labels = dict.fromkeys(player.label for player in results)
    styles = styles or {label: place for place, label in enumerate(labels, 1)}
    if results.problems and not spans_problems(view):
        results = results.problems[0] if view.problem is None else results.problem(view.problem)
        if view.title:
            view = view.model_copy(update={"title": f"{view.title}: {results.label}"})
    elif results.problems and view.plot == "parameter":
        view = view.model_copy(update={"best": False})  # the worst case needs the whole sweep
    setup = results.setup
    casts = [[(p, styles[p.label]) for p in chosen_players(each, view)] for each in results.parts]
    cast = [member for each in casts for member in each]
    if not cast:
        return Plot("", "", [], view.title or "", "None of the players is in this figure.")
    if results.problems or view.plot == "problem":
        plot = across_problems(setup, list(zip(results.problems, casts, strict=False)), view)
    else:
        plot = _BUILDERS[view.plot](setup, cast, view)
    return _dressed(plot, setup, [p for p, _ in cast], view)


def _dressed(plot: Plot, setup: Setup, players: list[PlayerResult], view: FigureSpec) -> Plot:
    """With all that a view may add to any plot: captions, references, labels, ranges and size."""
    lines = list(plot.lines)
    for reference in view.references if lines else ():
        lines.append(_reference(reference, plot, setup, view, sum(x.reference for x in lines)))
    if view.band == "none":
        lines = [replace(line, low=None, high=None) for line in lines]
    banded = any(line.low is not None or line.runs is not None for line in lines)
    band = score_band(players, view) if view.heeds("measure") else plot.band
    band = band.replace("Bands", "Whiskers") if plot.groups else band
    size = experiment_size(setup, min(player.runs for player in players), plot.runs)
    caption = f"{size}. {band}." if banded else f"{size}."
    return replace(
        plot,
        lines=lines,
        title=(setup.title or PLOTS[view.plot].title) if view.title is None else view.title,
        x_label=plot.x_label if view.x_label is None else view.x_label,
        y_label=plot.y_label if view.y_label is None else view.y_label,
        caption=caption if view.caption else "",
        note=plot.note if view.caption or not lines else "",
        hidden=view.hide,
        x_range=view.x_range,
        y_range=view.y_range,
        size=view.size,
        math=view.math,
    )


def _reference(
    reference: Reference, plot: Plot, setup: Setup, view: FigureSpec, style: int
) -> Line:
    if reference.formula is None:
        x, y = np.array(sorted(reference.points or (), key=lambda point: point[0])).T
    else:
        x = _across(plot, view)
        y = evaluate(reference.formula, _names(setup, view, x))
    return Line(reference.label, x, y + np.zeros_like(x), style=style, reference=True)


def _names(setup: Setup, view: FigureSpec, x: Floats) -> dict[str, Floats | int]:
    """K and T have no one value where the problems differ in them, unless they are the x axis."""
    setups = [problem.setup for problem in setup.each_problem()]
    found = {"K": {each.machines.size for each in setups}, "T": {each.rounds for each in setups}}
    names: dict[str, Floats | int] = {n: min(seen) for n, seen in found.items() if len(seen) == 1}
    varied = setup.vary.key if setup.vary and view.plot == "problem" else ""
    return names | {"x": x, {"count": "K", "rounds": "T"}.get(varied, "x"): x}


def _across(plot: Plot, view: FigureSpec) -> Floats:
    """Places from one end of the x axis to the other. Whole numbers, if its own are many such."""
    xs = np.concatenate([line.x for line in plot.lines])
    xs = xs[xs > 0] if plot.log_x and xs.max() > 0 else xs
    low, high = view.x_range or ((0.5, xs.max() + 0.5) if plot.groups else (xs.min(), xs.max()))
    x = (np.geomspace if plot.log_x and low > 0 else np.linspace)(low, high, _FORMULA_POINTS)
    return np.unique(x.round() if high - low > 50 and not np.any(xs % 1) else x)


def chosen_players(results: Results, view: FigureSpec) -> list[PlayerResult]:
    players = [p for p in results if not view.policies or p.policy.name in view.policies]
    if not view.best:
        return players
    sign = 1 if SCORES[view.measure].lower_is_better else -1
    ordered = sorted(players, key=lambda p: sign * score(results.setup, p, view.measure).mean)
    best = {player.entry: player for player in reversed(ordered)}
    return [best[entry] for entry in sorted(best)]
