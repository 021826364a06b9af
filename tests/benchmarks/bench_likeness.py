"""How often "You play most like" names the rule of a simulated player."""

import runpy
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from measuring import report

from bandit_core.config.setup import Setup
from bandit_core.duel.likeness import CHOICE_MODELS, fit_history
from bandit_core.game.game import Game

PLAYERS, SEED = 100, 31
MACHINES = {"kind": "bernoulli", "count": 5, "p": {"uniform": [0.1, 0.9]}}
known = SimpleNamespace(**runpy.run_path(f"{Path(__file__).parents[1]}/core/duel/known_players.py"))


def players(between):
    """Each row's rule, and its manner."""
    return {
        "Random": (known.at_random, {}),
        "Random, in streaks": (known.at_random, {"repeat": between(0.6, 0.9)}),
        "Each 1 to 3 times, then greedy": (known.epsilon_greedy(0), {"tries": int(between(1, 4))}),
        "Each once, then ε-greedy": (known.epsilon_greedy(between(0.1, 0.4)), {"tries": 1}),
        "ε-greedy": (known.epsilon_greedy(between(0.1, 0.4)), {}),
        "Softmax": (known.softmax(between(0.1, 0.3)), {}),
        "Softmax that forgets and stays": (
            known.softmax(between(0.1, 0.3), between(0.5, 2)),
            {"step": between(0.3, 1), "tries": 1},
        ),
        "UCB with noise": (known.ucb(between(0.5, 1.5), between(0.05, 0.2)), {}),
        "Win-stay, lose-shift": (known.win_stay(between(0.75, 0.95), between(0.6, 0.9)), {}),
    }


def recovery(rounds):
    random, rows = np.random.default_rng(SEED), {}
    setup = Setup.build(machines=MACHINES, rounds=rounds, seed=SEED)
    for run in range(PLAYERS):
        game = Game(setup, person=None, run=run)
        for name, (rule, manner) in players(random.uniform).items():
            found = fit_history(known.play(game, rule, random, **manner))
            verdict = found.fits[0].name if found.clear else "None" if found.habit else "Unsure"
            rows.setdefault(name, Counter())[verdict] += 1
    verdicts = [*(model.name for model in CHOICE_MODELS), "None", "Unsure"]
    print(f"\nAfter {rounds} rounds, of {PLAYERS} players a row")
    print(f"| Simulated | {' | '.join(verdicts)} |")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(str(row[verdict]) for verdict in verdicts)} |", flush=True)
    return rows


if __name__ == "__main__":
    recovery(60)
    rows = recovery(200)
    worst = min(100 * rows[m.name][m.name] / PLAYERS for m in CHOICE_MODELS if m.name in rows)
    report("The policy least often recovered", f"{worst:g}%", ">= 80%", worst >= 80)
