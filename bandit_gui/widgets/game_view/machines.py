"""Fills a row of machines from a game."""

from weakref import WeakKeyDictionary

import numpy as np

from bandit_core.environment.distributions import distributions
from bandit_core.environment.environment import Environment
from bandit_core.environment.payouts import Bank
from bandit_core.game.game import Game
from bandit_core.game.ledger import SAT_OUT
from bandit_core.game.player import Player
from bandit_gui.widgets.machines import MachineRow, Truth

_revealed: WeakKeyDictionary[MachineRow, tuple[Bank, bytes, list[Truth]]] = WeakKeyDictionary()


def show_machines(
    row: MachineRow,
    game: Game,
    player: Player | None,
    reveal: bool = False,
    at: int | None = None,
    pullers: bool = True,
) -> None:
    """As `player` sees them after `at` rounds, or now. Reveal shows those of the coming round."""
    rounds = game.rounds if at is None else at
    row.set_machines(game.setup.machines.labels)
    if player is None:
        blank = [np.nan] * game.spec.size
        row.set_stats(blank, blank, blank)
    elif rounds >= player.rounds:
        row.set_stats(player.q, player.n, player.ledger.last_rewards.tolist())
    else:
        agent = player.agent_at(rounds)
        row.set_stats(agent.q, agent.n, player.ledger.up_to(rounds).last_rewards.tolist())
    played = [each for each in game.players if pullers and 0 < rounds <= each.rounds]
    pulls = {each.seat: int(each.ledger.choices[rounds - 1]) for each in played}
    row.set_pullers({seat: machine for seat, machine in pulls.items() if machine != SAT_OUT})
    row.set_truths(_truths(row, game.environment, min(rounds + 1, game.limit)) if reveal else None)


def spin_last(row: MachineRow, player: Player) -> None:
    """Act out the player's latest round, if it pulled in it."""
    if player.rounds and (machine := int(player.ledger.choices[-1])) != SAT_OUT:
        row.spin(machine, float(player.ledger.rewards[-1]))


def _truths(row: MachineRow, environment: Environment, t: int) -> list[Truth]:
    """Worked out again only when the machines have moved."""
    state = environment.levels(t).tobytes() + environment.scales(t).tobytes()
    known = _revealed.get(row)
    if known is None or known[0] is not environment.bank or known[1] != state:
        truths = [
            Truth(
                each.mean, each.rewards.tolist(), each.heights.tolist(), each.continuous, each.best
            )
            for each in distributions(environment, t)
        ]
        known = _revealed[row] = environment.bank, state, truths
    return known[2]
