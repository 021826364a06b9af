"""How long Learn holds the window: jumps in a game of a million rounds, and its other actions."""

import random
import subprocess
import sys
from functools import partial
from time import perf_counter

from measuring import (
    ACTION,
    MAIN,
    idle_window,
    longest_pause,
    report_time,
    scratch_home,
    timed,
)

from bandit_core.config.toml import load_setup

ROUNDS = 10**6


def report_pause(what, seconds):
    report_time(what, seconds, ACTION)


def held(window, action):
    """Until the window has been painted."""
    return timed(action) + timed(window.repaint)


def long_game(policy, machines, rounds, drift=()):
    from bandit_core.config.setup import Setup
    from bandit_core.game.game import Game

    table = {"kind": "bernoulli", "count": machines, "p": {"uniform": [0.0, 1.0]}}
    setup = Setup.build(machines=table, drift=list(drift), players=[{"policy": policy}])
    game = Game(setup, person=None)
    game.advance(rounds)
    return game


def jumps(window, name, game):
    learn, luck = window.current, random.Random(1)
    report_pause(f"{name}: open", held(window, partial(learn.open_game, game, game.rounds // 2)))
    report_pause("  longest pause while marking it", longest_pause(lambda: learn.model.busy))
    for view in ("decision", "estimates"):
        learn.tabs.stage.turn_to(view)
        goals = [luck.randint(1, game.rounds) for _ in range(30)]
        worst = max(held(window, partial(learn.model.go, goal)) for goal in goals)
        assert learn.model.trace.decision.round == goals[-1]
        report_pause(f"  worst of 30 jumps, {view} view", worst)
    learn.model.go(game.rounds - game.rounds // 50)
    report_pause("  what if", held(window, partial(learn.pull, 0)))
    report_pause("  longest pause while it plays on", longest_pause(lambda: learn.model.busy))
    report_pause("  drift", held(window, learn.drift))


def actions(window):
    learn = window.current
    learn.tabs.side.turn_to("working")
    report_pause("Step a phase, worst of 40", max(held(window, learn.step) for _ in range(40)))
    for pages, names in (
        (learn.tabs.stage, ("estimates", "regret", "what-if", "history", "python")),
        (learn.tabs.side, ("choices", "lessons")),
    ):
        for name in names:
            report_pause(
                f"First sight of the {name} tab", held(window, partial(pages.turn_to, name))
            )
    report_pause("Begin a lesson", held(window, learn.tabs.guide.page.buttons[1].click))
    figure = next(n for n, step in enumerate(learn.lessons.lesson.steps) if step.figure)
    report_pause("Turn to a step with a figure", held(window, partial(learn.lessons.turn, figure)))
    report_pause(
        "  longest pause while simulating",
        longest_pause(lambda: not learn.tabs.stage.figure.results),
    )
    learn.lessons.leave()
    learn.tabs.guide.page.explore.click()
    learn.tabs.stage.type_history()
    report_pause(
        "Paste 10,000 pulls",
        held(window, partial(learn.tabs.stage.history.text.setPlainText, "1:5\n" * 10**4)),
    )
    waiting = longest_pause(
        lambda: not (learn.tabs.stage.history.review and learn.tabs.stage.history.review.past)
    )
    report_pause("  longest pause while reviewing them", waiting)
    learn.tabs.side.turn_to("working")


def export(game, folder):
    from bandit_core.explain.trace_table import trace_rows
    from bandit_core.report.spreadsheet import write_csv

    start = perf_counter()
    write_csv(folder / "trace.csv", trace_rows(game.players[0]))
    report_time(f"Export the trace of {game.rounds:,} rounds", perf_counter() - start)


def command(pulls):
    words = ["explain", "miller-comparison", "--json", "--history", "-"]
    start = perf_counter()
    subprocess.run(
        [sys.executable, MAIN, *words],
        input=b"1:5 3:0 " * (pulls // 2),
        check=True,
        capture_output=True,
    )
    report_time(f"explain, four players, {pulls:,} pulls", perf_counter() - start)


def main():
    with scratch_home() as home:
        with idle_window() as window:
            report_pause("First sight of Learn", held(window, window.current.links.open_in_learn))
            window.current.open_setup(load_setup("miller-comparison"))
            actions(window)
            walking = long_game("ucb1", 5, ROUNDS, [{"kind": "walk", "sd": 0.001}])
            jumps(window, "UCB1, 5 walking machines, 10^6 rounds", walking)
            jumps(window, "Thompson, 100 machines, 5,000 rounds", long_game("thompson", 100, 5000))
        export(long_game("ucb1", 5, ROUNDS // 10), home)
        command(2)
        command(100_000)


if __name__ == "__main__":
    main()
