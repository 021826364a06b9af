"""Results as files: figures, CSV, and the set-up that reproduces them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bandit_core.config.figure_spec import PLOTS, FigureSpec
from bandit_core.config.setup import Setup
from bandit_core.config.toml import layout_of, parse_setup, save_setup, setup_text, table_files
from bandit_core.errors import InputError
from bandit_core.files import check_replaceable, replacing
from bandit_core.lab import Results
from bandit_core.report import sheets
from bandit_core.report.file_names import file_stem
from bandit_core.report.latex import latex_table
from bandit_core.report.manifest import Manifest
from bandit_core.report.plots import make_plot
from bandit_core.report.problem_plots import spans_problems
from bandit_core.report.problem_tables import by_problem
from bandit_core.report.ranking_table import RankBy
from bandit_core.report.spreadsheet import csv_bytes, write_csv

if TYPE_CHECKING:
    from bandit_core.report.figure import PaperFigure

SETUP_FILE, TOTALS_FILE = "setup.toml", "totals.csv"
SHEETS = {
    TOTALS_FILE: sheets.total_rows,
    "curves.csv": sheets.curve_rows,
    "machines.csv": sheets.machine_rows,
}
USUAL_PLOTS = [kind for kind, plot in PLOTS.items() if plot.usual]
_FEW_PROBLEMS = 12
Styles = Mapping[str, int] | None


def make_figure(results: Results, view: FigureSpec | None = None, /, **keys: Any) -> "PaperFigure":
    """A matplotlib figure. `keys` are those of a `[[figures]]` table, and replace `view`'s."""
    return _drawn(results, (view or FigureSpec()).changed(**keys))


def save_figure(results: Results, path: str | Path, **view: Any) -> None:
    """One figure, as PNG, SVG or PDF. `view` takes the keys of a `[[figures]]` table."""
    save_view(results, FigureSpec.build(**view), Path(path))


def save_view(results: Results, view: FigureSpec, path: Path, styles: Styles = None) -> None:
    _drawn(results, view, styles).save(path)


def view_png(results: Results, view: FigureSpec, styles: Styles = None, dpi: float = 200) -> bytes:
    return _drawn(results, view, styles).png(dpi)


def _drawn(results: Results, view: FigureSpec, styles: Styles = None) -> "PaperFigure":
    from bandit_core.report.drawing import draw_plot  # matplotlib is slow to import

    return draw_plot(make_plot(results, view, styles))


def save_latex(results: Results, path: Path, by: RankBy = "regret") -> None:
    with replacing(path, ".tex") as file:
        file.write(latex_table(results, by).encode())


def save_sheet(results: Results, name: str, path: Path) -> None:
    write_csv(path, by_problem(SHEETS[name], results), table_files(results.setup))


def save_results(
    results: Results, folder: str | Path, formats: Sequence[str] = ("png",), replace: bool = False
) -> list[Path]:
    """Everything, into a folder. Other results there are refused, unless `replace`."""
    return list(writing_results(results, Path(folder), formats, replace))


def writing_results(
    results: Results,
    folder: Path,
    formats: Sequence[str] = ("png",),
    replace: bool = False,
    styles: Styles = None,
    inputs: Sequence[Path] = (),
) -> Iterator[Path]:
    """Yields each file as it is written. With `replace`, the earlier results' other figures go."""
    setup = results.setup
    manifest, names = prepare_folder(setup, folder, formats, replace, inputs)
    totals = folder / TOTALS_FILE
    # The same set-up can give other results, after a change to its table or to an own policy.
    if not replace and _differs(totals, csv_bytes(by_problem(sheets.total_rows, results))):
        raise _clash(totals)
    if replace:
        manifest.delete_all_but([SETUP_FILE, *names])
    figures = figure_files(setup, formats)
    for name in names:
        if name == SETUP_FILE:
            save_setup(setup, folder / name, layout="")
        elif name in SHEETS:
            save_sheet(results, name, folder / name)
        else:
            save_view(results, figures[name], folder / name, styles)
        manifest.add(name)
        yield folder / name


def prepare_folder(
    setup: Setup, folder: Path, formats: Sequence[str], replace: bool, inputs: Sequence[Path] = ()
) -> tuple[Manifest, list[str]]:
    """Make the folder, and refuse what can be refused before any run is played.

    Returns what earlier results left there, and the names to write.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}.") from None
    earlier = _setup_in(folder)
    # A file that already says the same stays as it is: it may be the one that is being run.
    same = earlier is not None and setup_text(earlier, folder) == setup_text(setup, folder)
    names = [*([] if same else [SETUP_FILE]), *SHEETS, *figure_files(setup, formats)]
    figures = figure_files(earlier or setup, ("png", "svg", "pdf"))
    manifest = Manifest(folder, [SETUP_FILE, *SHEETS, *figures])
    for path in (folder / name for name in names):
        check_replaceable(path, path.suffix.lower(), [*inputs, *table_files(setup)])
        if os.path.lexists(path) and path.name not in manifest.names:
            raise InputError(
                f"{path}: it is not as Bandit Arcade wrote it, and was left alone. "
                "Move it, or choose another folder."
            )
    if manifest.names and not (same or replace):
        raise _clash(folder / min(manifest.names, key=lambda name: name != SETUP_FILE))
    return manifest, names


def figure_files(setup: Setup, formats: Sequence[str]) -> dict[str, FigureSpec]:
    views = _problem_views(setup) if setup.varied else _views(setup)
    return {f"{stem}.{suffix}": view for stem, view in views.items() for suffix in formats}


def _problem_views(setup: Setup) -> dict[str, FigureSpec]:
    """Those that span the problems; then each problem's own, and its regret if they are few."""
    views = {stem: view for stem, view in _views(setup).items() if spans_problems(view)}
    if all(view.plot != "problem" for view in views.values()):
        views["problem"] = setup.default_figure("problem")
    problems = setup.each_problem()
    for number, problem in enumerate(problems, 1):
        name = f"problem-{number}-{file_stem(problem.label, '')}"
        for stem, view in _views(problem.setup).items():
            wanted = stem[0].isdigit() or (stem == "regret" and len(problems) <= _FEW_PROBLEMS)
            if (
                wanted
                and not spans_problems(view)
                and view.problem in (None, problem.label, problem.value)
            ):
                views[f"{name}-{stem}"] = view.changed(problem=problem.label)
    return views


def _views(setup: Setup) -> dict[str, FigureSpec]:
    """The set-up's own figures, numbered, then every usual plot that they leave out."""
    entries = [entry for problem in setup.each_problem() for entry in problem.setup.players]
    policies = {entry.policy for entry in entries}
    own = [view for view in setup.figures if policies & set(view.policies or policies)]
    views = {f"{n}-{file_stem(view.title, view.plot)}": view for n, view in enumerate(own, 1)}
    skipped = {view.plot for view in own}
    if not any(entry.sweeps() for entry in entries):
        skipped.add("parameter")
    return views | {kind: setup.default_figure(kind) for kind in USUAL_PLOTS if kind not in skipped}


def free_folder(parent: Path, stem: str) -> Path:
    folders = (parent / (f"{stem}-{number}" if number > 1 else stem) for number in count(1))
    return next(folder for folder in folders if not os.path.lexists(folder))


def _setup_in(folder: Path) -> Setup | None:
    with suppress(InputError):
        return parse_setup(layout_of(folder / SETUP_FILE), folder=folder)
    return None


def _differs(path: Path, contents: bytes) -> bool:
    return path.exists() and (path.stat().st_size != len(contents) or path.read_bytes() != contents)


def _clash(path: Path) -> InputError:
    return InputError(
        f"{path}: belongs to other results, and was left alone. Choose another folder, "
        "or replace them with --force (in Python, replace=True)."
    )
