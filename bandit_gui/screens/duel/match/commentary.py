"""A line on how the race stands."""

from bandit_core.numerics.formatting import number
from bandit_gui.screens.duel.match.race import Runner

_CLOSING_ROUNDS = 10


def commentary(runners: list[Runner], left: int) -> str:
    person = next(runner for runner in runners if runner.human)
    others = [runner for runner in runners if not runner.human]
    if not others:
        return ""
    rival = max(others, key=lambda runner: runner.winnings)
    gap = person.winnings - rival.winnings
    if abs(gap) < 1e-9:
        standing = f"You are level with {rival.label}"
    else:
        standing = f"{'You lead' if gap > 0 else f'{rival.label} leads you'} by {number(abs(gap))}"
    if left == 1:
        return f"Last pull! {standing}."
    return f"{standing}, with {left} pulls left." if 0 < left <= _CLOSING_ROUNDS else f"{standing}."
