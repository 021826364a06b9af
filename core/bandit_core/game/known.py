"""What a game's players know so far. A ledger has every reward at once; a screen asks here."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_core.environment.arrival import arrived
from bandit_core.game.agent import PolicyAgent, estimates
from bandit_core.game.game import Game
from bandit_core.game.player import Player
from bandit_core.game.rounds import SAT_OUT
from bandit_core.numerics.types import Floats
from bandit_core.policies.linear import RidgePolicy


def known_rounds(game: Game, at: int | None = None) -> int:
    """The rounds, from the first, whose rewards may be shown: now, or as it was after round `at`.

    It is the same for all players, since they share their luck. A game that has ended pays out
    what is still on its way, as no choice can depend on it any more.
    """
    if at is not None:
        return arrived(at, game.spec.delay, game.spec.batch)
    return game.rounds if game.finished else max(known_rounds(game, game.rounds), _paid_out(game))


def _paid_out(game: Game) -> int:
    rounds = game.meta.get("paid_out")
    return rounds if type(rounds) is int and 0 <= rounds <= game.rounds else 0


def pay_out(game: Game) -> None:
    """Show the rewards on their way, as at the end of a race. No agent sees them any sooner."""
    if game.spec.late:
        game.meta["paid_out"] = game.rounds


class Pulls(NamedTuple):
    """Some of a player's pulls, the oldest first."""

    rounds: NDArray[np.intp]
    machines: NDArray[np.int16]


def _pulls(player: Player, after: int, last: int) -> Pulls:
    machines = player.ledger.choices[after:last]
    pulled = np.flatnonzero(machines != SAT_OUT)
    return Pulls(pulled + after + 1, machines[pulled])


def pending_pulls(game: Game, player: Player, at: int | None = None) -> Pulls:
    """Those whose rewards are on their way."""
    return _pulls(player, known_rounds(game, at), game.rounds if at is None else at)


def latest_arrival(game: Game, player: Player, at: int | None = None) -> tuple[Pulls, Floats]:
    """The pulls whose rewards were the last to be shown, all at once, and those rewards."""
    known = known_rounds(game, at)
    paid_out = at is None and known > known_rounds(game, game.rounds)
    before = known_rounds(game, known - 1) if paid_out else max(known - game.spec.batch, 0)
    if at is None and _paid_out(game) < known:
        before = max(before, _paid_out(game))
    pulls = _pulls(player, before, known)
    return pulls, player.ledger.rewards[pulls.rounds - 1]


class Totals(NamedTuple):
    """Over the pulls whose rewards are known. Regret waits too: in a table it tells the reward."""

    pulls: int
    winnings: float
    regret: float
    luck: float
    best_share: float


def known_totals(game: Game, player: Player) -> Totals:
    ledger, t = player.ledger, min(known_rounds(game), player.rounds)
    pulls = ledger.pulls - int(np.count_nonzero(ledger.choices[t:] != SAT_OUT))
    winnings, regret = float(ledger.winnings[t]), float(ledger.regret[t])
    luck = regret - (float(ledger.optimal[t]) - winnings)
    return Totals(pulls, winnings, regret, luck, int(ledger.best_pulls[t]) / max(pulls, 1))


def round_at_hand(game: Game, at: int | None = None) -> int:
    """The coming round, or the last one of a finished game."""
    return min((game.rounds if at is None else at) + 1, game.limit)


class Outlook(NamedTuple):
    """What a player makes of the machines, as it faces the visitor at hand."""

    q: list[float]
    n: list[float]
    predictions: list[float] | None = None  # a linear policy's, for that visitor
    dropped: list[bool] | None = None  # None unless its policy stops
    stopped: int = 0  # the rounds before it did, or with `per_context` that visitor's visits
    recommendation: int | None = None  # once it has stopped


def outlook(game: Game, player: Player, at: int | None = None) -> Outlook:
    policy, t = player.policy, round_at_hand(game, at)
    earlier = at is not None and at < player.rounds
    if policy.code() or not (policy.per_context or policy.reads_context or policy.stops):
        source = player.agent_at(at or 0) if earlier else player
        found = Outlook(
            source.q, source.n, dropped=[False] * game.spec.size if policy.stops else None
        )
        if policy.stops and (stop := player.stop) and (at is None or stop[0] <= at):
            return found._replace(stopped=stop[0], recommendation=stop[1])
        return found
    agent = player.agent_at(at or 0) if earlier else player.agent
    assert isinstance(agent, PolicyAgent)
    if policy.per_context:
        agent.policy_at(t)
    state, found = agent.state, Outlook(agent.q, agent.n)
    if isinstance(policy, RidgePolicy):
        return found._replace(predictions=estimates(agent, t))
    if policy.stops:
        found = found._replace(dropped=[bool(machine.dropped) for machine in state.machines])
    if state.stopped:
        return found._replace(stopped=int(state.stopped), recommendation=agent.recommend())
    return found
