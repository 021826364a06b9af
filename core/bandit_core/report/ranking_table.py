"""The ranking as text cells, for the window and the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bandit_core.config.setup import Setup
from bandit_core.lab import PlayerResult, Results
from bandit_core.lab.ranking import Standing, ranking
from bandit_core.lab.reported import reports_stopping
from bandit_core.measures import MEASURES
from bandit_core.report import words
from bandit_core.report.scores import score
from bandit_core.tables.gain import EVEN_SPLIT, Gain, cell, gains

RankBy = Literal["regret", "error", "stopped"]
_RANKED: dict[RankBy, str] = {"regret": "Regret", "error": "Error", "stopped": "Rounds to stop"}


@dataclass(frozen=True)
class RankingColumn:
    title: str
    help: str
    cells: list[str]
    ranks: RankBy | None = None  # if the players can be ranked by it


@dataclass(frozen=True)
class RankingTable:
    standings: list[Standing]
    columns: list[RankingColumn]  # after the place and the player
    by: RankBy = "regret"

    @property
    def players(self) -> list[PlayerResult]:
        return [standing.player for standing in self.standings]


def table_gains(results: Results) -> list[Gain]:
    """Over the even split, if the machines are a table's and it has played. Nothing is run."""
    split = any(player.policy.name == EVEN_SPLIT for player in results)
    return gains(results) if split and results.setup.machines.kind == "data" else []


def ranking_table(
    results: Results, gains: Sequence[Gain] = (), by: RankBy = "regret"
) -> RankingTable:
    """A column that would be empty is left out."""
    setup, stopping = results.setup, reports_stopping(results.setup)
    by = by if stopping else "regret"
    standings = ranking(results) if by == "regret" else _ranked_by(results, by)
    players = [standing.player for standing in standings]
    gained = {gain.label: cell(gain) for gain in gains}
    scale, unit = (100, "%") if by == "error" else (1, "")
    gaps = [(scale * s.behind.mean, scale * s.behind.low, scale * s.behind.high) for s in standings]
    behind = words.intervals(gaps[1:], "+", unit)
    when = "over the whole run" if setup.fixed_regret else "in that round"
    terms = {"regret": words.regret_name(setup), "when": when}
    columns = [
        RankingColumn(
            MEASURES[name].title.format(**terms).capitalize().replace("against each", "vs"),
            MEASURES[name].help.format(**terms),
            words.totals(players, name),
            "regret" if name == "regret" else None,
        )
        # First what they are ranked by. The stopping columns need the room of the rest.
        for name in dict.fromkeys(["regret", *(() if stopping else MEASURES)])
    ]
    columns += _stopping_columns(setup, players) if stopping else []
    columns += [
        RankingColumn(
            "Behind #1",
            f"{_RANKED[by]} beyond the leader's, paired run by run on the same luck.",
            ["", *behind],
        ),
        RankingColumn(
            "Level with",
            "The leader or neighbours from whom these runs cannot tell it apart.",
            [words.level_text(standing) for standing in standings],
        ),
        RankingColumn(
            "Recovery",
            words.RECOVERY_MEANS,
            [words.recovery_text(s.recovery) if s.recovery else "" for s in standings],
        ),
        RankingColumn(
            "Gain over A/B",
            "Winnings per run beyond those of an even split, with the table's 95% interval.",
            [gained.get(player.label, "") for player in players],
        ),
    ]
    return RankingTable(standings, [column for column in columns if any(column.cells)], by)


def _ranked_by(results: Results, by: RankBy) -> list[Standing]:
    """The same paired ranking, with this measure in the place of regret. Ties go by the other."""
    worst, other = (1, "stopped") if by == "error" else (results.setup.rounds, "error")
    stand_ins = [
        replace(
            p,
            totals={**p.totals, "regret": p.totals[by]},
            per_run={"regret": p.per_run[by]},
            regret_at_random=worst,
        )
        for p in sorted(results, key=lambda player: player.totals[other].mean)
    ]
    standings = ranking(Results(results.setup, stand_ins))
    return [replace(each, player=results[each.player.label]) for each in standings]


def _stopping_columns(setup: Setup, players: list[PlayerResult]) -> list[RankingColumn]:
    errors = [score(setup, player, "error") for player in players]
    decimals = 1 if setup.runs <= 2000 else min(len(str(setup.runs)) - 2, 6)
    stops = words.intervals([(p.stopped.mean, p.stopped.low, p.stopped.high) for p in players])
    return [
        RankingColumn(
            _RANKED["error"],
            "The share of runs that recommend a wrong machine, with Wilson's 95% interval.",
            [
                "{1:.{0}f}% ({2:.{0}f} to {3:.{0}f})".format(decimals, e.mean, e.low, e.high)
                for e in errors
            ],
            "error",
        ),
        RankingColumn(
            _RANKED["stopped"],
            "Mean rounds before it stops exploring. A run that never does counts all of them.",
            [text if p.policy.stops else "never" for p, text in zip(players, stops, strict=True)],
            "stopped",
        ),
    ]
