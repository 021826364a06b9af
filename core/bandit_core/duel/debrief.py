"""What can be said of a finished duel from the game alone, with no simulation."""

from dataclasses import dataclass

from bandit_core.duel import match
from bandit_core.duel.grading import Grade, grade, grader_for, why_not_graded
from bandit_core.duel.moments import Flags, best_machines, drift_notes, explored, true_means
from bandit_core.duel.review import Mistake, Review, Tip
from bandit_core.duel.skill_luck import MatchVerdict, Split, decimals_for, splits, verdict
from bandit_core.errors import InputError
from bandit_core.game.game import Game
from bandit_core.game.player import Player
from bandit_core.numerics.types import Floats


@dataclass(frozen=True)
class Debrief:
    accuracy: float | None  # the person's, from 0 to 100; None if the duel is not graded
    grades: dict[int, Grade]  # by seat, for the person and every rival; empty if not graded
    basis: str  # what the grades assume, or why there are none
    exact: bool  # whether the costs are exact, and not estimates
    mistakes: list[Mistake]  # the person's costliest decisions, the worst first
    tip: Tip | None  # one thing to try next; None if not graded
    splits: list[Split]  # rounded to `decimals`, the highest winnings first
    decimals: int
    verdict: MatchVerdict
    explored: Flags  # for each round
    drifts: list[str]  # a note on each lasting change of the best machine
    means: Floats  # rounds x machines
    best: Flags  # rounds x machines


def debrief(game: Game) -> Debrief:
    person = duellist(game)
    grader = grader_for(game)
    graded = ((player.seat, grade(grader, player)) for player in [person, *match.rivals(game)])
    grades = {seat: each for seat, each in graded if each}
    own = grades.get(person.seat)
    review = Review(game, person, own) if own else None
    table, means = splits(game, grader.par if grader else None, grades), true_means(game)
    exploring = explored(person)
    decimals = decimals_for(table)
    return Debrief(
        accuracy=own.accuracy if own else None,
        grades=grades,
        basis=grader.assumes if grader else why_not_graded(game),
        exact=bool(grader and grader.exact),
        mistakes=review.mistakes() if review else [],
        tip=review.tip() if review else None,
        splits=[split.rounded(decimals) for split in table],
        decimals=decimals,
        verdict=verdict(table),
        explored=exploring,
        drifts=drift_notes(game, person),
        means=means,
        best=best_machines(game),
    )


def duellist(game: Game) -> Player:
    """The person, who in a duel has pulled in every round."""
    person = game.person
    if person is None or person.ledger.pulls != game.rounds:
        raise InputError("This game is not a duel: no person has pulled in every round.")
    return person
