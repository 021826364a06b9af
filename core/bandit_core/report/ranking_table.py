"""The ranking as text cells, for the window and the terminal."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from bandit_core.lab import PlayerResult, Results
from bandit_core.lab.ranking import Standing, ranking
from bandit_core.measures import MEASURES
from bandit_core.report import words
from bandit_core.tables.gain import Gain, cell


@dataclass(frozen=True)
class RankingColumn:
    title: str
    help: str
    cells: list[str]


@dataclass(frozen=True)
class RankingTable:
    standings: list[Standing]
    columns: list[RankingColumn]  # after the place and the player

    @property
    def players(self) -> list[PlayerResult]:
        return [standing.player for standing in self.standings]


def ranking_table(results: Results, gains: Sequence[Gain] = ()) -> RankingTable:
    """A column that would be empty is left out."""
    standings, setup = ranking(results), results.setup
    players = [standing.player for standing in standings]
    gained = {gain.label: cell(gain) for gain in gains}
    behind = words.intervals([astuple(s.behind) for s in standings[1:]], "+")
    when = "over the whole run" if setup.fixed_regret else "in that round"
    terms = {"regret": words.regret_name(setup), "when": when}
    columns = [
        RankingColumn(
            MEASURES[name].title.format(**terms).capitalize().replace("against each", "vs"),
            MEASURES[name].help.format(**terms),
            words.totals(players, name),
        )
        for name in dict.fromkeys(["regret", *MEASURES])  # first what they are ranked by
    ]
    columns += [
        RankingColumn(
            "Behind #1",
            "Regret beyond the leader's, paired run by run on the same luck.",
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
    return RankingTable(standings, [column for column in columns if any(column.cells)])
