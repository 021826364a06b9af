import math

import numpy as np
import pytest

from bandit_core.config.setup import Setup
from bandit_core.environment.machines import DataMachines
from bandit_core.lab import run_experiment
from bandit_core.tables.gain import Gain, gains, reward_noun, sentence, with_even_split


@pytest.fixture
def setup(table):
    path = table("ad,views,Clicks\nA,1000,100\nB,1000,300\n")
    machines = DataMachines.build(file=str(path), machine="ad", trials="views", successes="Clicks")
    return Setup.build(machines=machines, rounds=200, runs=400, players=[{"policy": "oracle"}])


def test_the_oracle_gains_the_gap_between_the_best_and_the_average_machine(setup):
    (gain,) = gains(run_experiment(with_even_split(setup)))
    # A round's difference is 0 if the split takes B too, else B's payout less A's. Its mean is
    # 0.1 and its mean square (0.3 * 0.9 + 0.7 * 0.1) / 2. Unpaired, the variance would be 0.37.
    se = math.sqrt(200 * (0.17 - 0.01) / 400)
    assert gain.mean == pytest.approx(20, abs=4 * se)
    # The table's own error is far larger: 200 rounds of half the difference between two rates.
    margin = 200 / 2 * 1.96 * math.sqrt((0.1 * 0.9 + 0.3 * 0.7) / 1000)
    assert margin < gain.mean - gain.low < 1.5 * margin
    assert margin < gain.high - gain.mean < 1.5 * margin
    assert gain.relative == pytest.approx(0.5, abs=0.04)


def test_a_missing_even_split_is_run_on_the_same_luck(setup):
    assert gains(run_experiment(setup)) == gains(run_experiment(with_even_split(setup)))


def test_an_even_split_is_added_once(setup):
    players = with_even_split(with_even_split(setup)).players
    assert [entry.policy for entry in players] == ["oracle", "uniform"]


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        (
            (52.34, 50.1, 54.58, 0.48),
            "would have gained 52.3 clicks over an even split (+48.0%; 95% interval 50.1 to 54.6).",
        ),
        (
            (-1200, -1300, -1100, math.nan),
            "would have lost 1,200 clicks against an even split (95% interval 1,100 to 1,300).",
        ),
        (
            (0.5, -1, 2, 0.01),
            "cannot be told from an even split: the difference lies between -1.0 and +2.0 clicks.",
        ),
        (
            (3, math.nan, math.nan, math.nan),
            "differs from an even split by +3.00 clicks. There are too few runs or observations "
            "to tell that from chance.",
        ),
    ],
)
def test_sentence(setup, numbers, expected):
    assert sentence(Gain("UCB1", *numbers), setup) == f"In 200 rounds, UCB1 {expected}"


@pytest.mark.parametrize(
    ("text", "keys", "noun"),
    [
        ("ad,click\nA,1\nB,0", {"machine": "ad", "reward": "click"}, "clicks"),
        ("ad,paid\nA,1\nB,0", {"machine": "ad", "reward": "paid"}, "successes"),
        ("a,b\n1.5,3", {}, "in reward"),
    ],
)
def test_what_a_gain_is_counted_in(table, text, keys, noun):
    machines = DataMachines.build(file=str(table(text)), **keys)
    assert reward_noun(Setup.build(machines=machines)) == noun


def thompson_gain(table, text, rounds=3000, runs=50, **keys):
    machines = DataMachines.build(file=str(table(text)), **keys)
    players = [{"policy": "thompson"}]
    setup = Setup.build(machines=machines, rounds=rounds, runs=runs, players=players)
    return gains(run_experiment(setup))[0]


def buttons(table, clicks, views=1000, **keys):
    text = "ad,views,clicks\n" + "".join(f"m{i},{views},{n}\n" for i, n in enumerate(clicks))
    return thompson_gain(table, text, machine="ad", trials="views", successes="clicks", **keys)


@pytest.mark.slow
def test_identical_buttons_seldom_claim_a_gain(table):
    tables = np.random.default_rng(1).binomial(1000, 0.04, (40, 3))
    assert sum(buttons(table, clicks).low > 0 for clicks in tables) <= 3


@pytest.mark.slow
def test_a_clear_winner_is_claimed_and_its_true_gain_covered(table):
    true = buttons(table, [40, 40, 90], runs=1000).mean
    tables = np.random.default_rng(2).binomial(1000, [0.04, 0.04, 0.09], (20, 3))
    found = [buttons(table, clicks) for clicks in tables]
    assert all(gain.low > 0 for gain in found)
    assert sum(gain.low <= true <= gain.high for gain in found) >= 18


def test_replays_of_identical_machines_seldom_claim_a_gain(table):
    tables = np.random.default_rng(3).binomial(1, 0.3, (20, 200, 2))
    texts = ["a,b\n" + "".join(f"{a},{b}\n" for a, b in rows) for rows in tables]
    assert sum(thompson_gain(table, text, 200, replay=True).low > 0 for text in texts) <= 1


def test_three_of_three_against_none_of_three_is_not_free_of_chance(table):
    assert buttons(table, [3, 0], views=3).low <= 0


def test_one_observation_each_gives_no_interval(table):
    assert math.isnan(thompson_gain(table, "a,b\n1.5,3\n", 50).low)


@pytest.mark.parametrize(("wins", "losses"), [(2, 1), (2001, 1000)])
def test_no_percentage_over_a_baseline_near_zero(table, wins, losses):
    text = "arm,won\n" + "A,1\n" * wins + "A,-1\n" * losses + "B,-1\nB,-1\nB,1\n" * losses
    assert math.isnan(thompson_gain(table, text, 200, machine="arm", reward="won").relative)
