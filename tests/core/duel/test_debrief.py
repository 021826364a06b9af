from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_core.duel.advice import Adviser
from bandit_core.duel.debrief import debrief
from bandit_core.duel.moments import reigns
from bandit_core.duel.skill_luck import Split, splits, verdict
from bandit_core.errors import InputError
from bandit_core.explain.exploration import ExplorationScan
from bandit_core.explain.replay import Replay

SWITCH = [{"kind": "switch", "after": 20, "mean": [9, 2, 0]}]


@given(st.lists(st.integers(0, 2), min_size=1, max_size=40), st.integers(0, 99))
def test_winnings_split_exactly_and_still_add_up_when_rounded(duel, pulls, seed):
    machines = {"kind": "gaussian", "mean": [0.1, 0.23, -0.5]}
    game = duel(pulls, machines=machines, seed=seed, drift=[{"kind": "walk", "sd": 0.1}])
    for split in [*splits(game, None, {}), *debrief(game).splits]:
        assert split.optimal - split.regret + split.luck == pytest.approx(split.winnings, abs=1e-9)
    means = [game.environment.means(t)[machine] for t, machine in enumerate(pulls, 1)]
    assert Split.of(game.person).luck == pytest.approx(game.person.winnings - sum(means))


def test_the_sentence_speaks_of_decisions_only_where_they_are_graded():
    person = Split("You", 0, True, 85, 100, 55, 40)
    rival = Split("UCB1", 1, False, 70, 100, 30, 0)
    assert verdict([person, rival]).sentence == (
        "You won by 15. Against UCB1: the machines you pulled −25, luck of the payouts +40."
    )
    person = replace(person, par=80, decisions=-1, deal=-34)
    rival = replace(rival, par=80, decisions=-6, deal=-4)
    assert verdict([person, rival]).sentence == (
        "You won by 15. Against UCB1: decisions +5, luck of the deal −30, luck of the payouts +40."
    )


def test_the_verdict_is_against_the_rival_who_won_most(duel):
    game = duel([2] * 9 + [0], players=[{"policy": "uniform"}, {"policy": "oracle"}])
    assert debrief(game).verdict.headline == "You lost to Oracle"


def test_exploring_is_passing_over_a_higher_q_here_as_in_learn(duel):
    game = duel([0, 0, 1, 1, 0, 2, 2, 2, 1, 2])
    (scan := ExplorationScan(Replay(game).player)).work()
    assert debrief(game).explored.tolist() == [0, 0, 1, 0, 1, 1, 0, 0, 1, 0] == list(scan.explored)


@pytest.mark.parametrize(
    ("after", "text"),
    [
        ([2, 2, 0, 1, 2, 2] + [0] * 14, "You took 6 rounds"),  # one stray pull is not noticing
        ([0] * 20, "You were on it at once"),
        ([2, 1] * 10, "You never settled"),
    ],
)
def test_how_long_a_drift_took_to_notice(duel, after, text):
    (note,) = debrief(duel([2] * 20 + after, drift=SWITCH)).drifts
    assert note.startswith(f"Another machine was best from round 21. {text}")


def test_a_drift_that_leaves_the_best_machine_alone_needs_no_noticing(duel):
    drift = [{"kind": "switch", "after": 20, "mean": [2, 1, 4]}]
    assert not debrief(duel([2] * 40, drift=drift)).drifts


def test_a_ramp_changes_the_best_machine_where_the_means_cross():
    means = np.array([[2, 0], [2, 1], [2, 2], [2, 3], [2, 4]])
    assert reigns(means == means.max(axis=1, keepdims=True)) == [(1, 3), (4, 5)]


def test_a_game_with_rounds_sat_out_is_no_duel(duel):
    game = duel([0], rounds=5)
    game.advance(4)
    with pytest.raises(InputError, match="not a duel"):
        debrief(game)


def test_a_hint_reads_the_persons_pulls_not_the_rivals(duel):
    game = duel([0, 0, 2], rounds=9, practice=True)
    machine, text = Adviser(game, game.players[1]).advise()
    assert machine == 1 and text.startswith("UCB1 would pull 2, because")


def test_someone_who_never_moved_is_not_said_to_have_noticed_a_drift(duel):
    assert "You were already on it." in debrief(duel([0] * 40, drift=SWITCH)).drifts[0]


def test_one_spell_on_the_wrong_machine_is_one_mistake(duel):
    """Leaving a machine that always pays, and then staying away, are two faults but one spell."""
    game = duel([1] * 6 + [0] * 3 + [1] * 3, machines={"kind": "bernoulli", "p": [0, 1]})
    assert [(each.machine, each.better) for each in debrief(game).mistakes] == [(0, 1)]
