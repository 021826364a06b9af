"""Personal records on the ladder.

The file has a line of JSON for each scored duel and only ever grows, so two windows cannot
overwrite each other's results, and a damaged line costs only itself.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field, ValidationError

from bandit_core.duel import match
from bandit_core.duel.debrief import STARS, Debrief
from bandit_core.errors import InputError
from bandit_core.game.game import Game
from bandit_core.schema import Model


class MatchResult(Model):
    match: str
    challenge: str
    score: float
    stars: int = Field(ge=0, le=len(STARS))
    won: bool


@dataclass(frozen=True)
class PersonalRecord:
    """Everything so far on one challenge."""

    played: int
    won: int
    stars: int
    best: float  # the highest score


def entry_of(game: Game, debrief: Debrief) -> MatchResult | None:
    """None for practice, and for machines that were not freshly dealt from the ladder."""
    identity, challenge = match.match_id(game), match.challenge_key(game)
    if not (identity and challenge and debrief.stars is not None):
        return None
    won = debrief.verdict.result == "won"
    return MatchResult(
        match=identity, challenge=challenge, score=debrief.score, stars=debrief.stars, won=won
    )


class Records:
    def __init__(self, path: Path):
        self.path = path

    def entries(self) -> list[MatchResult]:
        """A match counts once: finishing an early copy, knowing the machines, changes nothing."""
        found: dict[str, MatchResult] = {}
        with suppress(OSError):
            for line in self.path.read_bytes().split():
                with suppress(ValidationError):
                    entry = MatchResult.model_validate_json(line)
                    found.setdefault(entry.match, entry)
        return list(found.values())

    def by_challenge(self) -> dict[str, PersonalRecord]:
        groups: dict[str, list[MatchResult]] = {}
        for entry in self.entries():
            groups.setdefault(entry.challenge, []).append(entry)
        return {key: _record(group) for key, group in groups.items()}

    def add(self, entry: MatchResult) -> bool:
        """Returns whether it beats every earlier score on its challenge."""
        earlier = self.entries()
        if any(other.match == entry.match for other in earlier):
            return False
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                # The break comes first, in case a crash cut the last line short.
                file.write(b"\n" + entry.model_dump_json().encode())
        except OSError as error:
            raise InputError(
                f"{self.path}: your record cannot be saved: {error.strerror}."
            ) from None
        scores = [other.score for other in earlier if other.challenge == entry.challenge]
        return bool(scores) and entry.score > max(scores)


def _record(entries: Iterable[MatchResult]) -> PersonalRecord:
    won, stars, scores = zip(*((e.won, e.stars, e.score) for e in entries), strict=True)
    return PersonalRecord(len(won), sum(won), max(stars), max(scores))
