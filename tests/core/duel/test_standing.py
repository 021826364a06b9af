import numpy as np
import pytest

from bandit_core.duel.percentile import DuelBatch, OpponentRuns, play_batch

DEALT = {"kind": "bernoulli", "count": 3, "p": {"uniform": [0, 1]}}


def standings(game):
    steps = play_batch(DuelBatch.of(game))
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


@pytest.mark.slow
@pytest.mark.parametrize(
    "drift", [[], [{"kind": "shuffle", "every": 7}], [{"kind": "walk", "sd": 0.1}]]
)
def test_every_run_meets_this_duels_own_machines_and_drift(duel, drift):
    always_first = {"policy": "explicit", "probabilities": [1, 0, 0]}
    game = duel([0] * 30, machines=DEALT, drift=drift, seed=4, players=[always_first])
    (standing,) = standings(game)
    assert game.person.regret > 0
    assert standing.regrets == pytest.approx(np.full(2000, game.person.regret))
    assert standing.sentence == "0 of 2,000 runs had more; 2,000 tied"


def test_the_first_run_is_the_duel_itself_and_the_rest_have_other_luck(duel):
    game = duel([0] * 10, machines=DEALT, rounds=40, practice=True)
    game.drift()
    for _ in range(30):
        game.pull(1)
    (standing,) = standings(game)
    assert standing.regrets[0] == pytest.approx(game.players[1].regret)
    assert standing.regrets.std() > 0.5


def test_the_place_is_counted():
    standing = OpponentRuns("A", 1, np.array([1, 2, 0.1 + 0.2 + 2.7, 4, 5, 6]), 3)
    assert (standing.better, standing.worse) == (2, 3)
