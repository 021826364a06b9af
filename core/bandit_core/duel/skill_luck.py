"""Winnings = the optimal expectation - regret + luck, and what that says of a result."""

from dataclasses import dataclass
from typing import Literal

from bandit_core.duel.match import rivals
from bandit_core.game.game import Game
from bandit_core.game.player import Player
from bandit_core.numerics.formatting import trimmed
from bandit_core.numerics.ties import ties_with

Result = Literal["won", "lost", "drew"]


@dataclass(frozen=True)
class Split:
    """One player's winnings, split into the optimal expectation, regret and luck."""

    label: str
    seat: int
    human: bool
    winnings: float
    optimal: float
    regret: float
    luck: float

    @classmethod
    def of(cls, player: Player) -> "Split":
        ledger = player.ledger
        amounts = player.winnings, float(ledger.optimal[-1]), player.regret, ledger.luck
        return cls(player.label, player.seat, player.human, *amounts)

    def rounded(self, decimals: int) -> "Split":
        """Luck takes up the rounding, so that the figures on show add up."""
        won, optimal, regret = (
            round(amount, decimals) for amount in (self.winnings, self.optimal, self.regret)
        )
        luck = round(won - optimal + regret, decimals)
        return Split(self.label, self.seat, self.human, won, optimal, regret, luck)


@dataclass(frozen=True)
class MatchVerdict:
    result: Result
    headline: str
    sentence: str


def splits(game: Game) -> list[Split]:
    """The person and the rivals, the highest winnings first."""
    players = [player for player in game.players if player.human] + rivals(game)
    return sorted(map(Split.of, players), key=lambda split: -split.winnings)


def decimals_for(table: list[Split]) -> int:
    """Enough to show what the match was decided by, and none if every amount is whole."""
    amounts = [abs(x) for split in table for x in (split.winnings, split.optimal, split.regret)]
    if all(abs(amount - round(amount)) < 1e-9 for amount in amounts):
        return 0
    return next((places for places in range(1, 9) if max(amounts) >= 10 ** (2 - places)), 9)


def verdict(table: list[Split]) -> MatchVerdict:
    """The person against the rival who won most."""
    person = next(split for split in table if split.human)
    rival = next((split for split in table if not split.human), None)
    if rival is None:
        return MatchVerdict("drew", "No contest", "No opponent played every round.")
    result: Result = "won" if person.winnings > rival.winnings else "lost"
    if ties_with(person.winnings, rival.winnings) and ties_with(rival.winnings, person.winnings):
        result = "drew"
    headline = {"won": "You beat", "lost": "You lost to", "drew": "You drew with"}[result]
    places = decimals_for(table)
    while places < 9 and result != "drew" and not round(person.winnings - rival.winnings, places):
        places += 1
    person, rival = person.rounded(places), rival.rounded(places)
    edges = rival.regret - person.regret, person.luck - rival.luck
    skill, luck = (round(edge, places) for edge in edges)
    return MatchVerdict(result, f"{headline} {rival.label}", _sentence(result, skill, luck, places))


def _sentence(result: Result, skill: float, luck: float, places: int) -> str:
    """`skill` and `luck` are the person's edges, and add up to the margin."""
    margin, by_skill, by_luck = (trimmed(abs(x), places) for x in (skill + luck, skill, luck))
    chose = f"Your choices were {by_skill} {'better' if skill > 0 else 'worse'}."
    chose = chose if skill else "You both chose equally well."
    fortune = f"luck gave you {by_luck} {'more' if luck > 0 else 'less'} than your rival"
    if result == "drew":
        return f"You drew, but {fortune}. {chose}" if luck else "You drew, and your luck was equal."
    start, sign = f"You {result} by {margin}", 1 if result == "won" else -1
    if not luck:
        return f"{start}, and your luck was equal."
    if sign * skill <= 0:
        return f"{start}, but {fortune}. {chose}"
    if sign * luck < 0:
        return f"{start}, even though {fortune}. {chose}"
    choices, chance = ("better", "good") if result == "won" else ("worse", "bad")
    return f"{start}: {by_skill} from {choices} choices and {by_luck} from {chance} luck."
