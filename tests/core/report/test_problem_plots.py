import csv
import json

import numpy as np
import pytest

from bandit_core import InputError, Setup, run_experiment, save_results, save_setup
from bandit_core.config.figure_spec import FigureSpec
from bandit_core.report.export import figure_files
from bandit_core.report.plots import make_plot
from bandit_gui.__main__ import main


def certain(*means):
    return {"kind": "gaussian", "mean": list(means), "sd": 0}


def always(machine, label):
    return {"policy": "explicit", "probabilities": [1 - machine, machine], "label": label}


PLAYERS = [always(0, "First"), always(1, "Second")]
GAPS = Setup.build(
    machines=certain(1, 0), vary={"gap": [2, 0.5]}, players=PLAYERS, rounds=10, runs=4
)
LISTED = Setup.build(
    problems=[
        {"label": "=A", "machines": certain(1, 0)},
        {"label": "B", "machines": certain(0, 3), "rounds": 20, "players": PLAYERS[:1]},
    ],
    players=PLAYERS,
    rounds=10,
    runs=4,
)
COINS = Setup.build(
    machines={"kind": "bernoulli", "p": [0.8, 0.5]},
    vary={"gap": [0.05, 0.3, 0.7]},
    players=[{"policy": "epsilon-greedy", "epsilon": [1, 0, 0.1]}],
    rounds=200,
    runs=50,
)


def plotted(setup, **view):
    return make_plot(run_experiment(setup), FigureSpec.build(**{"measure": "regret"} | view))


def test_a_line_for_each_player_rises_through_the_values():
    plot = plotted(GAPS, plot="problem")
    assert (plot.x_label, plot.y_label) == ("Gap", "Final regret")
    assert [(line.label, list(line.x), list(line.y)) for line in plot.lines] == [
        ("First", [0.5, 2], [0, 0]),
        ("Second", [0.5, 2], [5, 20]),
    ]
    assert "4 runs of 10 rounds on each of 2 problems" in plot.caption


def test_problems_without_values_are_bars_with_gaps_for_absent_players():
    plot = plotted(LISTED, plot="problem")
    assert plot.groups == ["=A", "B"]
    np.testing.assert_array_equal([line.y for line in plot.lines], [[0, 60], [10, np.nan]])
    assert "10 to 20 rounds" in plot.caption


def test_reward_is_per_round_of_each_problems_own_horizon():
    plot = plotted(GAPS.changed(vary={"rounds": [5, 50]}), plot="problem", measure="reward")
    assert list(plot.lines[0].y) == [1, 1]


def test_the_spread_of_regret_is_a_measure():
    [line] = plotted(
        COINS.changed(players=[{"policy": "ucb1"}]), plot="problem", measure="regret-sd"
    ).lines
    alone = run_experiment(COINS.changed(players=[{"policy": "ucb1"}]))
    assert line.y == pytest.approx([p.per_run["regret"].std(ddof=1) for p in alone])


@pytest.mark.parametrize(("measure", "worst", "scale"), [("regret", max, 1), ("reward", min, 200)])
def test_the_parameter_plot_takes_the_worst_problem_at_each_value(measure, worst, scale):
    problems = run_experiment(COINS).problems
    plot = plotted(COINS, plot="parameter", measure=measure)
    expected = [worst(each[n].totals[measure].mean for each in problems) / scale for n in (1, 2, 0)]
    assert (list(plot.lines[0].x), plot.y_label[-10:]) == ([0, 0.1, 1], "worst case")
    assert plot.lines[0].y == pytest.approx(expected)


def test_a_sweep_of_per_context_makes_a_line_of_its_own():
    machines = {"kind": "bernoulli", "contexts": ["a", "b"], "p": [[1, 0], [0, 1]]}
    players = [{"policy": "ucb", "c": [1, 2], "per_context": [False, True]}]
    setup = Setup.build(machines=machines, players=players, rounds=50, runs=4)
    blind, seeing = plotted(setup, plot="parameter").lines
    assert (blind.label, seeing.label) == ("UCB (by c)", "UCB (by c, per context)")
    assert list(blind.x) == list(seeing.x) == [1, 2]
    assert seeing.y[0] < blind.y[0]


def test_the_best_of_a_sweep_is_chosen_anew_in_each_problem():
    [line] = plotted(COINS, plot="problem", best=True).lines
    assert line.label == "ε-greedy (best ε for each)"
    assert list(line.y) == [
        min(p.regret.mean for p in each) for each in run_experiment(COINS).problems
    ]


def test_any_other_figure_is_of_one_problem_and_says_which():
    first, named = (
        plotted(GAPS, plot="regret"),
        plotted(GAPS, plot="regret", problem=0.5, title="T"),
    )
    assert (first.title, first.lines[1].y[-1]) == ("gap = 2", 20)
    assert (named.title, named.lines[1].y[-1]) == ("T: gap = 0.5", 5)
    with pytest.raises(InputError, match=r'figures\[1\]: there is no problem "C"'):
        LISTED.changed(figures=[{"problem": "C"}])


def test_one_problem_has_nothing_to_plot_against():
    assert "one problem" in plotted(GAPS.first_problem(), plot="problem").note


def test_a_figure_is_exported_for_each_problem_unless_it_names_one():
    setup = LISTED.changed(figures=[{"plot": "regret"}, {"plot": "pulls", "problem": "B"}])
    assert list(figure_files(setup, ["pdf"])) == [
        "problem.pdf",
        "problem-1-a-1-regret.pdf",
        "problem-2-b-1-regret.pdf",
        "problem-2-b-2-pulls.pdf",
    ]


@pytest.mark.slow
def test_sheets_start_with_the_problem(tmp_path):
    save_results(run_experiment(LISTED), tmp_path)
    with (tmp_path / "totals.csv").open(encoding="utf-8-sig") as file:
        rows = [(r["problem"], r["player"], r["regret"]) for r in csv.DictReader(file)]
    assert rows == [("'=A", "First", "0"), ("'=A", "Second", "10"), ("B", "First", "60")]
    with (tmp_path / "curves.csv").open(encoding="utf-8-sig") as file:
        last = [*csv.DictReader(file)][-1]
    assert (last["First: cumulative regret"], last["Second: reward"]) == ("60", "")


def test_run_prints_every_problem(tmp_path, capsys):
    save_setup(GAPS, path := tmp_path / "gaps.toml")
    assert main(["run", str(path), "--json"]) == 0
    problems = json.loads(capsys.readouterr().out)["problems"]
    found = [(p["label"], p["value"], p["players"][1]["regret"]["mean"]) for p in problems]
    assert found == [("gap = 2", 2, 20), ("gap = 0.5", 0.5, 5)]
    save_setup(LISTED, path)
    assert main(["run", str(path), "--rounds", "5"]) == 0
    out, err = capsys.readouterr()
    assert "on each of 2 problems" in out
    assert "--rounds does not apply" in err
