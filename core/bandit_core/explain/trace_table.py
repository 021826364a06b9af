"""A player's whole game as a table: a row for each round, with the engine's numbers."""

from collections.abc import Iterator

from bandit_core.explain.reasons import is_own
from bandit_core.explain.round_trace import RoundTrace
from bandit_core.game.ledger import SAT_OUT
from bandit_core.game.player import Player

_ROUND = ("round", "machine", "reward", "new_q", "total_reward", "total_regret", "forced")
_DRAWS = ("epsilon", "epsilon_draw", "selection_draw")
_PER_MACHINE = ("q", "n", "score", "probability")


def trace_rows(player: Player) -> Iterator[list[object]]:
    """The headings, then the rounds. Q and N are as they stood before the pull."""
    agent, ledger = player.agent_at(0), player.ledger
    numbers = range(1, agent.spec.size + 1)
    yield [*_ROUND, *_DRAWS, *(f"{name}_{number}" for name in _PER_MACHINE for number in numbers)]
    for t in range(1, player.rounds + 1):
        if t > 1 and t in player.retunes:
            agent.retune(player.retunes[t])
        if (machine := int(ledger.choices[t - 1])) == SAT_OUT:
            agent.skip()
            continue
        if agent.policy.sees_means:
            agent.show_means(player.environment.oracle_means(t).tolist())
        trace = RoundTrace(agent.policy, agent.spec, agent.decide(with_terms=False))
        before, reward = _decision_cells(trace), float(ledger.rewards[t - 1])
        agent.observe(machine, reward)
        totals = float(ledger.winnings[t]), float(ledger.regret[t])
        yield [t, machine + 1, reward, agent.q[machine], *totals, int(t in player.forced), *before]


def _decision_cells(trace: RoundTrace) -> list[object]:
    decision = trace.decision
    if not trace.chooses:
        return [*[None] * len(_DRAWS), *decision.q, *decision.n, *[None] * 2 * len(decision.q)]
    toss = [decision.exploration, decision.coin] if decision.exploration else [None, None]
    draw = None if is_own(trace.policy) else decision.draw
    return [*toss, draw, *decision.q, *decision.n, *decision.scores, *decision.probabilities]
