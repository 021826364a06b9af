"""A hidden game shows only what its players have seen. The flag is saved with the game."""

from bandit_core.game.game import Game
from bandit_core.game.player import Player


def is_hidden(game: Game) -> bool:
    return game.meta.get("hidden") is True


def set_hidden(game: Game, hidden: bool) -> None:
    game.meta["hidden"] = hidden


def shown_players(game: Game) -> list[Player]:
    """An oracle's pulls are the answer, so in a hidden game it plays out of sight."""
    hidden = is_hidden(game)
    return [player for player in game.players if not (hidden and player.policy.sees_means)]
