import numpy as np
import pytest

from bandit_core import Setup, run_experiment
from bandit_core.environment.drift.spec import Switch
from bandit_core.game.game import Game
from bandit_core.game.saved import load_game, save_game
from bandit_core.tables.observed import Observed

SWITCHING = {
    "machines": {"kind": "bernoulli", "p": [0.9, 0.1]},
    "drift": [{"kind": "switch", "after": 250, "p": [0.1, 0.9]}],
    "regret": "Fixed",
}


def always(machine, size=2):
    return {"policy": "explicit", "probabilities": np.eye(size)[machine].tolist()}


def test_it_is_against_the_machine_whose_means_sum_highest():
    players = [always(0), always(1), {"policy": "oracle"}, {"policy": "ucb1"}]
    first, second, oracle, ucb1 = run_experiment(
        Setup.build(**SWITCHING, players=players, runs=200)
    )
    assert first.regret_curve.mean[[249, 999]] == pytest.approx([-200, 400])
    assert [first.best_share.mean, second.best_share.mean] == [0, 1]
    assert second.regret.mean == oracle.regret.mean == 0
    assert ucb1.regret.mean == pytest.approx(-163.3, abs=2)


def test_a_replayed_table_is_not_scored_against_its_luckiest_cells():
    rows = np.array([[1, 0, 0], [0, 0, 0], [0, 0, 0], [1, 0, 0], [0, 1, 0]], float)
    observed = Observed(("A", "B", "C"), (np.arange(2.0),) * 3, (np.ones(2),) * 3, rows)
    machines = {"kind": "data", "file": "rows.csv", "replay": True, "observed": observed}
    setup = Setup.build(machines=machines, players=[always(a, 3) for a in range(3)], runs=2)
    found = [(p.regret.mean, p.best_share.mean) for p in run_experiment(setup)]
    assert found == [(0, 1), (1, 0), (2, 0)]
    game = Game(setup, person=None)
    game.advance(5)
    assert [(p.regret, p.ledger.best_share) for p in game.players] == found


def test_each_run_has_its_own_best_machine_in_a_game_as_in_a_batch():
    drift = [{"kind": "walk", "sd": 0.1, "after": 30}, {"kind": "shuffle", "every": 17}]
    machines = {"kind": "gaussian", "count": 4, "mean": {"normal": [0, 1]}}
    players = [{"policy": "softmax"}, {"policy": "oracle"}]
    setup = Setup.build(machines=machines, drift=drift, players=players, regret="fixed", runs=20)
    results = run_experiment(setup, rounds=120)
    assert not results[1].per_run["regret"].any()
    for run in range(20):
        ledger = results.game(results[0], run).players[0].ledger
        assert results[0].per_run["regret"][run] == pytest.approx(ledger.regret[-1])
        assert results[0].per_run["best_share"][run] == ledger.best_share


def test_a_drift_by_hand_can_change_the_best_machine_of_the_whole_run(tmp_path):
    game = Game(Setup.build(**SWITCHING | {"drift": []}, players=[always(0)]), person=None)
    game.advance(10)
    assert game.players[0].regret == 0
    game.drift(Switch(after=0, p=[0.1, 0.9]))
    save_game(game, tmp_path / "game.bandit")
    for each in (game, load_game(tmp_path / "game.bandit")):
        assert (each.players[0].regret, each.optimal[-1]) == pytest.approx((-8, 1))
