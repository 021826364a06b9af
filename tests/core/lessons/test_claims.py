"""What each lesson says, checked against the engine on the lesson's own set-ups."""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from bandit_core.explain.history import review
from bandit_core.explain.history_text import Pull, parse_history
from bandit_core.explain.round_trace import RoundTrace
from bandit_core.game.game import Game
from bandit_core.lab import run_experiment
from bandit_core.lab.ranking import gap
from bandit_core.lessons import catalogue
from bandit_core.lessons.marking import is_right, winners
from bandit_core.lessons.placeholders import fill_in, late_reward, reward, stuck
from bandit_core.policies import ProblemSpec, make_policy

LESSONS = dict(enumerate((entry.lesson for entry in catalogue.built_in()), 1))
UNIT = ProblemSpec(2, 1000, 0.0, 1.0, binary=True)


def step(lesson, number):
    return LESSONS[lesson].steps[number - 1]


@cache
def figure(lesson, number):
    return run_experiment(step(lesson, number).figure.setup)


def game(lesson, number, rounds):
    setup = LESSONS[lesson].setup_at(number - 1)
    played = Game(setup, person=None if setup.players else "You")
    played.advance(rounds)
    return played


def after(name, pulls, spec=UNIT, **params):
    return review(make_policy(name, params), spec, [Pull(*pull) for pull in pulls]).next.decision


def accepts(lesson, number, answer):
    return is_right(step(lesson, number).question, round(answer, 2))


def says(lesson, number):
    question = step(lesson, number).question
    return question.choices[question.answer - 1]


def best(lesson, number):
    return [index + 1 for index in winners(figure(lesson, number))]


def order(lesson, number):
    """The players from least regret to most. No two neighbours may be too close to call."""
    results = figure(lesson, number)
    ranked = sorted(range(len(results)), key=lambda index: results[index].regret.mean)
    assert all(gap(results[a], results[b]).clear for a, b in pairwise(ranked))
    return [index + 1 for index in ranked]


def rewards(lesson, number, measure=reward):
    results = figure(lesson, number)
    return [measure(player, results.setup) for player in results]


def bend(player):
    """Regret in the last quarter against that in the second: 1 for a straight line."""
    quarters = np.linspace(0, player.rounds[-1], 5)[1:]
    _, second, _, fourth = np.diff(
        np.interp(quarters, player.rounds, player.regret_curve.mean), prepend=0
    )
    return fourth / second


def test_1_the_problem():
    assert accepts(1, 2, after("greedy", [(0, 5), (0, 0), (0, 5)]).q[0])
    played = game(1, 1, 0)
    assert played.means.tolist() == [0.5, 1.5, 3.5, 1.0, 0.5]
    played.pull(0)
    assert says(1, 4) == f"It rises by {played.person.regret:g}"
    uniform, ucb1 = figure(1, 5)
    assert uniform.regret.mean == pytest.approx(2100, abs=10)
    assert bend(uniform) == pytest.approx(1, abs=0.02)
    assert ucb1.regret.mean < 1.5 * np.interp(500, ucb1.rounds, ucb1.regret_curve.mean)
    played = game(1, 1, 0)
    for machine in (1, 2, 3, 2):
        played.pull(machine)
    assert accepts(1, 6, played.person.regret)


def test_2_greedy():
    played = game(2, 1, 5000)
    greedy = played.players[0]
    assert greedy.ledger.winnings[11] > 0
    assert len(set(greedy.ledger.choices[10:])) == 1
    assert (greedy.n[2], says(2, 2)) == (0, "Never")
    branch = played.what_if(greedy, 12, machine=2)
    played.catch_up()
    assert branch.regret < greedy.regret / 2
    greedy, uniform = figure(2, 4)
    assert (order(2, 4), says(2, 4)) == ([1, 2], "Uniform")
    assert (greedy.per_run["best_share"] > 0.95).mean() == pytest.approx(0.5, abs=0.05)
    assert [bend(greedy), bend(uniform)] == pytest.approx([1, 1], abs=0.02)
    ten, _, long = figure(2, 5)
    assert best(2, 5) == [2]
    assert (stuck(ten) > 0.15, stuck(long), bend(ten) > 0.9) == (True, 0, True)
    assert long.regret.mean == pytest.approx(400 * 2.1, abs=5)


def test_3_epsilon_greedy():
    five = ProblemSpec(5, 1000, 0.0, 5.0)
    assert accepts(3, 2, after("epsilon-greedy", [(0, 5)], five).probabilities[0])
    assert after("epsilon-greedy", [(0, 5)], five, explore="others").probabilities[0] == 0.9
    assert best(3, 3) == [2]
    slow = figure(3, 3)[0].reward_curve.mean
    assert slow[-200:].mean() > slow[-400:-200].mean() + 0.02
    assert rewards(3, 3, late_reward)[1:] == pytest.approx([3.29, 2.66], abs=0.03)
    assert order(3, 4) == [1, 2]
    assert order(3, 5) == [2, 1]
    assert stuck(figure(3, 5)[0]) > 0.1
    assert rewards(3, 6, late_reward) == pytest.approx([3.29, 3.5], abs=0.02)
    assert "3.29" in says(3, 6)


def test_4_optimism():
    assert game(4, 2, 1000).players[0].q[0] > 1.5
    assert order(4, 3) == [1, 2]
    assert stuck(figure(4, 3)[1]) > 0.15
    assert order(4, 4) == [1, 2, 3]
    assert accepts(4, 5, after("optimistic", [(0, 0), (0, 0)], initial=5.0).q[0])


def test_5_softmax():
    for q in (2, 1000):
        assert accepts(5, 3, after("softmax", [(0, q), (1, q - 1)]).probabilities[0])
    assert order(5, 4) == [2, 4, 3, 1]
    assert rewards(5, 4)[1:3] == pytest.approx([3.41, 2.92], abs=0.03)
    assert stuck(figure(5, 4)[0]) > 0.3
    assert order(5, 5) == [1, 2]
    assert bend(figure(5, 4)[2]) == pytest.approx(1, abs=0.05)


def test_6_confidence_bounds():
    idle = [after("ucb1", [(1, 0), *[(0, 1)] * pulls]).terms[1]["bonus"] for pulls in (33, 66, 99)]
    assert idle[1] - idle[0] > idle[2] - idle[1] > 0
    assert accepts(6, 3, idle[2])
    setup = LESSONS[6].setup
    pulls = parse_history(step(6, 4).show.history, setup.machines.labels)
    while len(pulls) < 10:
        pulls.append((after("ucb1", pulls, setup.spec).choice, 0.0))
    assert pulls[5][0] == 1 and pulls[-1][0] != 1
    assert order(6, 5) == [1, 3, 2]
    assert rewards(6, 5) == pytest.approx([3.45, 3.15, 3.21], abs=0.02)
    last = after("ucb1", [(0, 0.6)] * 8 + [(1, 0.2)] * 2)
    assert (last.choice, last.scores) == (1, pytest.approx([1.36, 1.72], abs=0.005))


def test_7_drift():
    played = game(7, 1, 500)
    assert np.argmax(played.players[0].q) == 2
    played.drift()
    assert played.means[2] == 0
    average, constant = game(7, 2, 1000).players
    assert constant.q[2] < 1 < average.q[2]
    assert order(7, 3) == [5, 4, 2, 1, 3]
    softmax, ucb1 = (player.reward_curve.mean for player in figure(7, 3).players[:2])
    assert softmax[500:550].mean() > ucb1[500:550].mean()
    assert softmax[750:].mean() < ucb1[750:].mean()
    assert order(7, 4) == [1, 2, 3]
    assert after("greedy", [(0, 3.5)] * 400 + [(0, 0)] * 400).q[0] == pytest.approx(1.75)
    halved = [after("greedy", [(0, 0)] * n, initial=3.5, step_size=0.1).q[0] for n in (6, 7)]
    assert halved[0] > 1.75 > halved[1]
    assert accepts(7, 5, 400)


def test_8_choosing():
    assert game(8, 1, 50).players[0].n == [1] * 50
    assert order(8, 2) == [4, 2, 3, 1]
    ucb1, greedy = figure(8, 3).players[:2]
    assert best(8, 3) == [1]
    assert bend(ucb1) < 0.5 and bend(greedy) > 0.95
    assert best(8, 4) == [3]
    assert figure(8, 4)[2].regret.mean / figure(8, 4)[1].regret.mean == pytest.approx(0.5, abs=0.06)


def test_9_thompson():
    assert after("thompson", [(0, 1)] * 3 + [(0, 0)] * 7).beliefs[0].label == says(9, 2)
    setup = LESSONS[9].setup
    pulls = parse_history(step(9, 4).show.history, setup.machines.labels)
    assert round(after("thompson", pulls, setup.spec).probabilities[4], 2) == 0.41
    assert after("thompson", [*pulls, (4, 0), (4, 0)], setup.spec).probabilities[4] < 0.1
    assert order(9, 5) == [3, 2, 1, 4]
    assert figure(9, 5)[0].regret.mean > 0.75 * figure(9, 5)[3].regret.mean
    assert accepts(9, 6, after("thompson", [(0, 1)]).probabilities[0])


@pytest.mark.slow
def test_10_forgetting():
    played = game(10, 1, 600)
    sure, fading = (RoundTrace.of(p, 600).decision.beliefs[2] for p in played.players)
    assert np.argmax(played.means) == 0 and played.means[2] == 0
    assert sure.mean > 0.5 and sure.sd < 0.03 < fading.sd
    assert accepts(10, 2, after("discounted-thompson", [(0, 1)] + [(1, 0)] * 10, discount=0.9).n[0])
    assert order(10, 3) == [3, 4, 2, 1]
    assert best(10, 4) == [2]
    windowed = game(10, 5, 60).players[0]
    assert {sum(windowed.agent_at(t).n) for t in range(50, 61)} == {50}
    thompson, discounted = figure(10, 6)
    assert bend(thompson) < 0.6 and bend(discounted) > 0.9


def test_every_quoted_number_is_filled_in():
    for number, lesson in LESSONS.items():
        for place, each in enumerate(lesson.steps, 1):
            if each.figure:
                text = fill_in(each.text + each.question.why, figure(number, place))
                assert "{" not in text and "…" not in text
