"""Tables that span a set-up's problems."""

from collections.abc import Callable
from typing import NamedTuple

from bandit_core.lab import Results
from bandit_core.lab.ranking import gap
from bandit_core.report import words
from bandit_core.report.sheets import Rows


def by_problem(sheet: Callable[[Results], Rows], results: Results) -> Rows:
    """Each problem's rows in turn, under one header that starts with `problem` and `value`."""
    if not results.problems:
        yield from sheet(results)
        return
    parts = [sheet(problem) for problem in results.problems]
    headers = [next(rows) for rows in parts]
    names = list(dict.fromkeys(name for header in headers for name in header))
    own = ["problem", "value"]
    yield [*own, *(f"{name}_" if name in own else name for name in names)]
    for problem, header, rows in zip(results.problems, headers, parts, strict=True):
        for row in rows:
            cells = dict(zip(header, row, strict=True))
            yield [problem.label, problem.value, *map(cells.get, names)]


class Overview(NamedTuple):
    """Regret, with a row for each problem and a column for each player."""

    title: str
    players: list[str]
    cells: list[list[str]]
    leaders: list[str]  # of each problem


def overview(results: Results) -> Overview:
    labels = list(dict.fromkeys(player.label for player in results))
    found = dict(zip(map(id, results), words.totals(results.players, "regret"), strict=True))
    rows = [{p.label: found[id(p)] for p in problem} for problem in results.problems]
    names = dict.fromkeys(words.regret_name(problem.setup) for problem in results.problems)
    cells = [[row.get(label, "") for label in labels] for row in rows]
    leaders = list(map(_leader, results.problems))
    return Overview(" or ".join(names).capitalize(), labels, cells, leaders)


def _leader(results: Results) -> str:
    players = sorted(results, key=lambda player: player.regret.mean)
    if len(players) < 2:
        return ""
    clear = all(gap(other, players[0], len(players)).clear for other in players[1:])
    return players[0].label if clear else "unsure"
