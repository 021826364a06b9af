"""What can be said of a finished duel from the game alone, with no simulation."""

from dataclasses import dataclass

import numpy as np

from bandit_core.duel import match
from bandit_core.duel.ladder import Challenge, find_challenge
from bandit_core.duel.moments import Flags, Moment, best_machines, explored, moments, true_means
from bandit_core.duel.skill_luck import MatchVerdict, Split, decimals_for, splits, verdict
from bandit_core.errors import InputError
from bandit_core.game.game import Game
from bandit_core.game.player import Player
from bandit_core.numerics.ties import ties_with
from bandit_core.numerics.types import Floats

STARS = (
    "Better than pulling at random",
    "As good as one tuned opponent",
    "As good as both of them",
)


@dataclass(frozen=True)
class Debrief:
    splits: list[Split]  # rounded to `decimals`, the highest winnings first
    decimals: int
    verdict: MatchVerdict
    explored: Flags  # for each round
    moments: list[Moment]
    means: Floats  # rounds x machines
    best: Flags  # rounds x machines
    score: float  # 0 for the regret expected of random pulls, 100 for none
    stars: int | None  # on the ladder only


def debrief(game: Game) -> Debrief:
    person = duellist(game)
    table, means = splits(game), true_means(game)
    exploring = explored(person)
    decimals = decimals_for(table)
    at_random = float((np.diff(game.optimal) - means.mean(axis=1)).sum())
    # Among equal machines, rounding leaves `at_random` near 0 rather than at it.
    judged = person.ledger.best_share < 1 and at_random > 0
    score = 100 * (1 - person.regret / at_random) if judged else 100.0
    challenge = find_challenge(match.challenge_key(game)) if match.is_scored(game) else None
    return Debrief(
        splits=[split.rounded(decimals) for split in table],
        decimals=decimals,
        verdict=verdict(table),
        explored=exploring,
        moments=moments(game, person, exploring, decimals),
        means=means,
        best=best_machines(game),
        score=score,
        stars=_stars(game, person, challenge, score) if challenge else None,
    )


def duellist(game: Game) -> Player:
    """The person, who in a duel has pulled in every round."""
    person = game.person
    if person is None or person.ledger.pulls != game.rounds:
        raise InputError("This game is not a duel: no person has pulled in every round.")
    return person


def _stars(game: Game, person: Player, challenge: Challenge, score: float) -> int:
    """The challenge's own opponents play this luck, so choosing weaker ones earns nothing."""
    replayed = game.copy(players=[])
    for entrant in challenge.setup.entrants():
        replayed.add_player(entrant.policy)
    replayed.catch_up()
    matched = [bool(ties_with(rival.regret, person.regret)) for rival in replayed.players]
    return 1 + any(matched) + all(matched) if round(score) > 0 else 0
