"""What a game in Play is for: a puzzle, a race, or neither. It is saved in the game's `meta`."""

from bandit_core.game.game import Game
from bandit_core.game.hiding import is_hidden, set_hidden

PUZZLE_PULLS = 30
RACE_ROUNDS = 100


def is_puzzle(game: Game) -> bool:
    """Whether a person alone is to name the best machine, or has done so."""
    alone = [player.human for player in game.players] == [True]
    return game.meta.get("puzzle") is True and alone and game.limit == PUZZLE_PULLS


def is_naming(game: Game) -> bool:
    """Whether a puzzle's pulls are spent, and its answer is still to come."""
    return is_puzzle(game) and game.finished and is_hidden(game)


def named_machine(game: Game) -> int | None:
    number = game.meta.get("named")
    return number - 1 if type(number) is int and 1 <= number <= game.spec.size else None


def name_machine(game: Game, machine: int) -> None:
    game.meta["named"] = machine + 1
    set_hidden(game, False)


def finish_line(game: Game) -> int | None:
    """The last round of the race, if there is one."""
    finish = game.meta.get("finish")
    return min(finish, game.limit) if type(finish) is int and finish > 0 else None


def start_race(game: Game) -> None:
    """To the first multiple of RACE_ROUNDS that is at least half of it away."""
    game.meta["finish"] = -(-(game.rounds + RACE_ROUNDS // 2) // RACE_ROUNDS) * RACE_ROUNDS


def hide_until_finish(game: Game) -> None:
    game.meta["hidden_race"] = True
    set_hidden(game, True)


def is_hidden_race(game: Game) -> bool:
    """Whether the race began hidden, to be revealed at the finish."""
    return game.meta.get("hidden_race") is True


def end_race(game: Game) -> None:
    game.meta.pop("finish", None)
    game.meta.pop("hidden_race", None)


def is_over(game: Game) -> bool:
    """Whether no further round can be played."""
    return game.rounds >= (finish_line(game) or game.limit)
