"""How Play's games begin."""

from collections.abc import Iterable

from bandit_core.config.setup import Setup
from bandit_core.environment.drift.recipes import MILLER_MACHINES
from bandit_core.environment.machines import Machines
from bandit_core.errors import InputError
from bandit_core.game.game import Game
from bandit_core.limits import MAX_GAME_PLAYERS
from bandit_core.numerics.rng import fresh_seed
from bandit_core.policies import Policy

FIRST_TITLE = "Miller's five machines"


def first_setup() -> Setup:
    return Setup(title=FIRST_TITLE, machines=MILLER_MACHINES, seed=fresh_seed())


def game_from(setup: Setup) -> tuple[Game, str]:
    """The person and the set-up's players, and a remark on any that could not be seated."""
    entrants, room = setup.entrants(), MAX_GAME_PLAYERS - 1
    game, remark = _seated(setup, ((e.policy, e.label) for e in entrants[:room]))
    if len(entrants) > room:
        remark = f"The first {room} of {len(entrants)} players are seated. The Lab runs them all."
    return game, remark


def game_like(old: Game, setup: Setup, run: int = 0) -> tuple[Game, str]:
    """The person and another game's algorithms, as far as they suit the set-up's machines."""
    algorithms = (p for p in old.players if p.automatic)
    return _seated(setup, ((p.policy, p.label) for p in algorithms), run)


def _seated(setup: Setup, players: Iterable[tuple[Policy, str]], run: int = 0) -> tuple[Game, str]:
    game = Game(setup.changed(players=[]), run=run)
    remarks = []
    for policy, label in players:
        try:
            game.add_player(policy, label)
        except InputError as error:
            remarks.append(f"{label} is left out: {error}")
    return game, "\n".join(remarks)


def setup_with(old: Setup, machines: Machines) -> tuple[Setup, str]:
    """Other machines in a set-up, which keeps its drift schedule only if that still fits."""
    if machines == old.machines:
        return old, ""
    rounds = machines.last_round or old.rounds
    setup = Setup.build(title="Your own machines", machines=machines, seed=old.seed, rounds=rounds)
    try:
        return setup.changed(drift=old.drift), ""
    except InputError:
        return setup, "The scheduled drift does not fit these machines, and is left out."
