"""The rounds of a person's game that are worth a second look."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bandit_core.duel.match import rivals
from bandit_core.explain.exploration import ExplorationScan
from bandit_core.game.game import Game
from bandit_core.game.player import Player
from bandit_core.numerics.formatting import percent, trimmed
from bandit_core.numerics.ties import ties_with
from bandit_core.numerics.types import Floats

Flags = NDArray[np.bool_]
SETTLED, OUT_OF = 4, 5  # a drift is noticed once so many of so many pulls are on the new best
_SHORTEST_REIGN = 2 * OUT_OF  # a best machine that is gone sooner could hardly be noticed
_MOST_DRIFTS = 3
_HABITS = {
    "explore": "Another machine had a higher Q.",
    "exploit": "No machine had a higher Q.",
}


@dataclass(frozen=True)
class Moment:
    kind: Literal["explore", "exploit", "cost", "drift"]
    first: int  # rounds, from 1
    last: int
    title: str
    text: str


def true_means(game: Game) -> Floats:
    """Rounds x machines."""
    return np.concatenate([page.means for _, page in game.environment.pages(0, game.rounds)])


def best_machines(game: Game) -> Flags:
    """Rounds x machines."""
    return np.concatenate([page.is_best for _, page in game.environment.pages(0, game.rounds)])


def explored(person: Player) -> Flags:
    scan = ExplorationScan(person)
    scan.work()
    return scan.explored.astype(bool)


def costliest_stretch(person: Player) -> tuple[int, int] | None:
    """The tenth of the game with the most regret, without any free rounds at its ends."""
    regret = person.ledger.regret
    width = min(max(person.rounds // 10, 3), person.rounds)
    costs = regret[width:] - regret[:-width]
    start = int(ties_with(costs, costs.max()).argmax())
    costly = start + 1 + np.flatnonzero(np.diff(person.ledger.best_pulls)[start:][:width] == 0)
    return (int(costly[0]), int(costly[-1])) if len(costly) else None


def reigns(best: Flags) -> list[tuple[int, int]]:
    """The first and last round of each spell in which some one machine stays best."""
    starts, holders = [0], best[0]
    for row in 1 + np.flatnonzero((best[1:] != best[:-1]).any(axis=1)):
        if not (holders := holders & best[row]).any():
            starts.append(int(row))
            holders = best[row]
    return [(start + 1, stop) for start, stop in zip(starts, [*starts[1:], len(best)], strict=True)]


def noticing_time(player: Player, first: int, last: int) -> int | None:
    """How many rounds of this reign went by before the player settled on its best machine."""
    best = np.diff(player.ledger.best_pulls[first - 1 : last + 1])
    ahead = np.convolve(best, np.ones(OUT_OF, int))[OUT_OF - 1 :]
    settled = np.flatnonzero(best & (ahead >= SETTLED))
    return int(settled[0]) if len(settled) else None


def moments(game: Game, person: Player, exploring: Flags, places: int) -> list[Moment]:
    found = [
        _habit("explore", person, exploring, places),
        _habit("exploit", person, ~exploring, places),
    ]
    found.append(_cost(person, places))
    later = [
        span for span in reigns(best_machines(game))[1:] if span[1] - span[0] >= _SHORTEST_REIGN - 1
    ]
    longest = sorted(later, key=lambda span: span[0] - span[1])[:_MOST_DRIFTS]
    found += [_drift(game, person, *span) for span in sorted(longest)]
    return [moment for moment in found if moment]


def _habit(
    kind: Literal["explore", "exploit"], person: Player, flags: Flags, places: int
) -> Moment | None:
    if not flags.any():
        return None
    starts, stops = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).T
    longest = int((stops - starts).argmax())
    first, last = int(starts[longest]) + 1, int(stops[longest])
    cost = trimmed(float(np.diff(person.ledger.regret)[flags].sum()), places)
    title = f"You {kind.removesuffix('e')}ed in {flags.sum():,} of {_rounds(len(flags))}"
    text = f"{_HABITS[kind]} That cost {cost} in regret. Longest spell: {_span(first, last)}."
    return Moment(kind, first, last, title, text)


def _cost(person: Player, places: int) -> Moment | None:
    if (stretch := costliest_stretch(person)) is None:
        return None
    first, last = stretch
    cost = float(person.ledger.regret[last] - person.ledger.regret[first - 1])
    if cost <= 0:  # as fixed regret can be
        return None
    share = (
        f", which is {percent(cost / person.regret)} of your regret"
        if cost <= person.regret
        else ""
    )
    text = f"It cost {trimmed(cost, places)}{share}."
    return Moment("cost", first, last, f"Costliest stretch: {_span(first, last)}", text)


def _drift(game: Game, person: Player, first: int, last: int) -> Moment:
    lag = noticing_time(person, first, last)
    if lag is None:
        text = "You never settled on the new one."
    else:
        text = _settling("You", "were", person, first, lag)
    lags = [(noticing_time(rival, first, last), rival) for rival in rivals(game)]
    if settled := [(rounds, rival) for rounds, rival in lags if rounds is not None]:
        rounds, rival = min(settled, key=lambda pair: pair[0])
        text += " " + _settling(rival.label, "was", rival, first, rounds)
    elif lags:
        text += " Nor did any opponent." if lag is None else " No opponent settled on it."
    end = last if lag is None else first + lag
    return Moment("drift", first, end, f"A new best machine from round {first:,}", text)


def _settling(name: str, was: str, player: Player, first: int, lag: int) -> str:
    """Someone who was there before the drift has not noticed anything."""
    if lag:
        return f"{name} took {_rounds(lag)} to settle on it."
    before, after = player.ledger.choices[first - 2 : first]
    return f"{name} {was} {'already on it' if before == after else 'on it at once'}."


def _span(first: int, last: int) -> str:
    return f"round {first:,}" if first == last else f"rounds {first:,} to {last:,}"


def _rounds(count: int) -> str:
    return f"{count:,} round{'s' * (count != 1)}"
