"""What `bandit-arcade score` prints for people."""

from collections.abc import Sequence

import numpy as np
from rich.table import Table

from bandit_core.cli.terminal import plain_console, printable, text_table
from bandit_core.duel.marking import ClassCurve, Marks
from bandit_core.duel.verification import Replayed, Score
from bandit_core.numerics.formatting import percent

_MEASURES = ("Regret", "Winnings", "Luck", "Best machine")
_CHECKPOINTS = 5


def print_marks(marks: Marks) -> None:
    console = plain_console()
    if marks.curve:
        console.print(_leaderboard(marks), _curve(marks.curve, marks.algorithms))
    else:
        # With no class to rank, each game's own players are what was asked for.
        console.print(*(_game(game) for game in marks.games if game.players))
    if marks.flagged:
        console.print("Not on a leaderboard:")
    for game in marks.flagged:
        console.print(printable(f"  {game.path}: {game.remarks}"), soft_wrap=True)
    if marks.skipped:
        console.print("Skipped:")
    for each in marks.skipped:
        console.print(printable(f"  {each.path}: {each.reason}"), soft_wrap=True)


def _leaderboard(marks: Marks) -> Table:
    rows = [(g.person, str(g.rank), g.name, g.path.name) for g in marks.ranked if g.person]
    rows += [(algorithm, "", algorithm.label, "(algorithm)") for algorithm in marks.algorithms]
    rows.sort(key=lambda row: row[0].regret)
    first = marks.ranked[0]
    title = f"{first.title or 'Leaderboard'}: {len(marks.ranked):,} ranked, {first.rounds:,} rounds"
    cells = ((*words, *_measures(score)) for score, *words in rows)
    return text_table(title, ("Rank", "Name", "File"), _MEASURES, cells)


def _curve(curve: ClassCurve, algorithms: Sequence[Score]) -> Table:
    places = np.unique(np.linspace(0, len(curve.rounds) - 1, _CHECKPOINTS + 1, dtype=int))[1:]
    lines = [("Class mean", curve.mean), *((a.label, a.curve) for a in algorithms)]
    rows = ((name, *(f"{value:,.2f}" for value in line[places])) for name, line in lines)
    return text_table(
        "Regret after round", ("",), [f"{t:,.0f}" for t in curve.rounds[places]], rows
    )


def _game(game: Replayed) -> Table:
    state = "verified" if game.verified else "NOT verified"
    if game.blind:  # Regret, luck and best share would each give the best machine away.
        title = f"{game.file.short}: {state}, and blind until it is finished"
        won = ((p.label, f"{p.pulls:,}", f"{p.reward:,.2f}") for p in game.players if p.human)
        return text_table(title, ("Player",), ("Pulls", "Winnings"), won)
    title = f"{game.file.short}: {game.rounds:,} rounds, drifts: {len(game.drifts):,}, {state}"
    # Regret grows with every pull, so someone who sat rounds out does not rank above the rest.
    players = sorted(game.players, key=lambda player: (-player.pulls, player.regret))
    rows = ((p.label, f"{p.pulls:,}", *_measures(p)) for p in players)
    return text_table(title, ("Player",), ("Pulls", *_MEASURES), rows)


def _measures(score: Score) -> tuple[str, ...]:
    amounts = f"{score.regret:,.2f}", f"{score.reward:,.2f}", f"{score.luck:+,.2f}"
    return *amounts, percent(score.best_share)
