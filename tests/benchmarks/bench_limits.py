"""How long a step of work takes: opening and verifying games, against what they were weighed at."""

import tempfile
from pathlib import Path
from time import process_time

from measuring import report, timed

from bandit_core.config.setup import Setup
from bandit_core.config.work import TooMuchWork
from bandit_core.duel.marking import mark_games
from bandit_core.game.game import Game
from bandit_core.game.saved import load_game, save_game

SHUFFLE, WALK = {"kind": "shuffle", "every": 1}, {"kind": "walk", "sd": 0.01}


def coins(count):
    return {"kind": "bernoulli", "count": count, "p": {"uniform": [0, 1]}}


GAMES = {
    "2 machines, UCB1": (coins(2), [], "ucb1", 50_000),
    "100 machines, UCB1": (coins(100), [], "ucb1", 5_000),
    "100 machines, Bayes-UCB": (coins(100), [], "bayes-ucb", 1_000),
    "a window of 200 rounds": (coins(2), [], "sliding-window-ucb", 30_000),
    "2 machines, shuffled each round": (coins(2), [SHUFFLE], "ucb1", 3_000),
    "100 machines, shuffled each round": (coins(100), [SHUFFLE], "ucb1", 300),
    "100 machines on a walk": (coins(100), [WALK], "uniform", 5_000),
    "Poisson means of 10⁶": ({"kind": "poisson", "mean": [1e6, 1e6]}, [], "ucb1", 3_000),
}


def steps(path):
    """Each refusal names the work that is known so far."""
    known = 0
    while True:
        try:
            load_game(path, catch_up=False, max_work=known)
            return known
        except TooMuchWork as error:
            known = error.steps


def main(path):
    for name, (machines, drift, policy, rounds) in GAMES.items():
        game = Game(Setup.build(machines=machines, drift=drift, players=[{"policy": policy}]))
        game.advance(rounds)
        save_game(game, path)
        each = 1e6 * timed(lambda: mark_games([path]), process_time) / steps(path)
        report(f"A step: {name}", f"{each:.2f} µs", "< 2 µs", each < 2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "game.bandit")
