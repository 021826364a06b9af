"""A player's whole game as a table: a row for each round, with the engine's numbers."""

from collections.abc import Iterator

from bandit_core.game.player import Player
from bandit_core.game.rounds import SAT_OUT
from bandit_core.game.trace import Decision

_ROUND = ("round", "machine", "reward", "new_q", "total_reward", "total_regret", "forced")
_DRAWS = ("epsilon", "epsilon_draw", "selection_draw")
_PER_MACHINE = ("q", "n", "score", "probability")


def trace_rows(player: Player) -> Iterator[list[object]]:
    """The headings, then the rounds. Q and N are as they stood before the pull."""
    cursor, ledger = player.cursor_at(0), player.ledger
    agent, steps = cursor.agent, cursor.steps(player.rounds, ledger.since(0))
    numbers = range(1, agent.spec.size + 1)
    yield [*_ROUND, *_DRAWS, *(f"{name}_{number}" for name in _PER_MACHINE for number in numbers)]
    for t, machine in enumerate(ledger.choices.tolist(), 1):
        decision = None if machine == SAT_OUT else agent.decide(t, with_terms=False)
        reward = next(steps).reward
        if decision:
            totals = float(ledger.winnings[t]), float(ledger.regret[t]), int(t in player.forced)
            yield [t, machine + 1, reward, agent.q[machine], *totals, *_cells(player, decision)]


def _cells(player: Player, decision: Decision) -> list[object]:
    if not player.automatic:
        return [*[None] * len(_DRAWS), *decision.q, *decision.n, *[None] * 2 * len(decision.q)]
    toss = [decision.exploration, decision.coin] if decision.exploration else [None, None]
    draw = None if player.policy.teaching.own_code else decision.draw
    return [*toss, draw, *decision.q, *decision.n, *decision.scores, *decision.probabilities]
