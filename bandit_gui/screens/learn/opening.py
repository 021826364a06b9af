"""How Learn's own games begin."""

from bandit_core.config.setup import PlayerEntry, Setup
from bandit_core.explain.replay import Replay
from bandit_core.game.game import MILLER_MACHINES, Game
from bandit_core.limits import MAX_GAME_PLAYERS
from bandit_core.numerics.rng import fresh_seed

_FIRST_PLAYERS = ("epsilon-greedy", "ucb1", "softmax", "thompson")


def first_setup() -> Setup:
    """Always the same seed, so that a lecture goes as it was rehearsed."""
    players = [PlayerEntry.build(policy=name) for name in _FIRST_PLAYERS]
    return Setup(machines=MILLER_MACHINES, rounds=100, seed=6, players=players)


def game_of(setup: Setup) -> Game:
    """As many of the set-up's players as a game seats, or a person if it has none."""
    entrants = setup.entrants()[:MAX_GAME_PLAYERS]
    game = Game(setup.changed(players=[]), person=None if entrants else "You")
    for seat, entrant in enumerate(entrants, 1):  # seat 0 has the person's colour
        game.add_player(entrant.policy, entrant.label).seat = seat % MAX_GAME_PLAYERS
    return game


def with_fresh_luck(replay: Replay) -> Game:
    """The same machines and players under another seed, the player on show first."""
    setup = replay.game.setup
    game = Game(setup.changed(seed=fresh_seed(setup.seed)), person=None)
    players = [p for p in replay.players if p is not replay.branch and p.saved_as is None]
    for player in sorted(players, key=lambda p: p is not replay.player)[:MAX_GAME_PLAYERS]:
        game.add_player(player.policy, player.label).seat = player.seat
    return game if players else game_of(game.setup)
