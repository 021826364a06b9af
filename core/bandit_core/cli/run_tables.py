"""What `bandit-arcade run` shows to people."""

from math import isnan

from rich.table import Table

from bandit_core.cli.terminal import plain_console, printable, text_table
from bandit_core.environment.machines import DataMachines
from bandit_core.lab import Results
from bandit_core.report import words
from bandit_core.report.ranking_table import RankingColumn, RankingTable, ranking_table
from bandit_core.tables import estimates, gain

_UNLIMITED = 400  # columns; a file or a pipe has no edge to wrap at


def print_results(results: Results) -> None:
    console, setup = plain_console(), results.setup
    if not console.is_terminal:
        console.width = _UNLIMITED
    machines = setup.machines
    gains = gain.gains(results) if isinstance(machines, DataMachines) else []
    table = ranking_table(results, gains)
    whole = _ranking(setup.title or "Ranking", table, table.columns)
    if (
        console.measure(whole, options=console.options.update_width(_UNLIMITED)).maximum
        > console.width
    ):
        # Two tables read better than one whose every cell is broken in two.
        console.print(_ranking(setup.title or "Ranking", table, table.columns[:2]))
        whole = _ranking("", table, table.columns[2:])
    console.print(whole)
    scored = f"; {words.window_note(setup)}" if setup.window else ""
    interval = " ± is a 95% interval." if setup.runs > 1 else ""
    size = words.experiment_size(setup, setup.runs)
    lines = [f"{size}{scored}.{interval}", words.verdict(table.standings)]
    if any(standing.recovery for standing in table.standings):
        lines.append(words.RECOVERY_MEANS)
    if gains:
        lines += [gain.sentence(max(gains, key=lambda each: each.mean), setup), gain.CAVEAT]
    for line in filter(None, lines):
        console.print(printable(line))
    if isinstance(machines, DataMachines):
        found = estimates.estimates(machines.observed)
        console.print("", _estimates(found), printable(estimates.verdict(found)))


def _ranking(title: str, table: RankingTable, columns: list[RankingColumn]) -> Table:
    rows = [
        (str(standing.place), standing.player.label, *(column.cells[row] for column in columns))
        for row, standing in enumerate(table.standings)
    ]
    return text_table(title, ("#", "Player"), [column.title for column in columns], rows)


def _estimates(found: list[estimates.Estimate]) -> Table:
    def show(value: float) -> str:
        return "–" if isnan(value) else format(value, ".2%" if found[0].is_rate else ",.5g")

    rows = [
        (e.name, f"{e.size:,}", show(e.mean), f"{show(e.low)} to {show(e.high)}") for e in found
    ]
    numbers = "Observations", "Rate" if found[0].is_rate else "Mean", "95% interval"
    return text_table("The table's machines", ("Machine",), numbers, rows)
