import numpy as np
import pytest

from bandit_core.config.setup import Setup
from bandit_core.environment.drift.recipes import MILLER_MACHINES
from bandit_core.environment.drift.spec import Shuffle
from bandit_core.game.game import Game
from bandit_core.policies import make_policy
from bandit_gui.widgets.game_view import TABS, GameChart, show_machines, spin_last
from bandit_gui.widgets.game_view.curves import drift_marks
from bandit_gui.widgets.machines import MachineRow


@pytest.fixture
def game():
    game = Game(Setup(machines=MILLER_MACHINES))
    game.add_player(make_policy("oracle"))
    return game


def values(chart, round):
    return {row.label: row.value for row in chart.lines.readout(round).rows}


def test_each_tab_shows_the_engines_numbers(show, game):
    chart = show(GameChart())
    paid = sum(game.pull(machine) for machine in (0, 2, 2, 1))
    chart.show_game(game)
    assert values(chart, 4) == {"You": 5, "Oracle": 0}
    chart.set_tab("Winnings")
    assert values(chart, 4)["You"] == paid
    assert values(chart, 4)["Optimal machine, expected"] == 14
    chart.set_tab("Best machine %")
    assert values(chart, 4) == {"You": 50, "Oracle": 100}
    chart.set_tab("Pulls")
    assert str(chart.bars.readout(3)) == "Machine 3; You 2; Oracle 4"


@pytest.mark.parametrize("tab", TABS)
def test_a_game_not_yet_begun_has_an_empty_chart(show, game, tab):
    chart = show(GameChart())
    chart.set_tab(tab)
    chart.show_game(game)
    chart.grab()
    assert (chart.bars or chart.lines).y_scale.low == 0


def test_rounds_sat_out_are_a_gap_and_dilute_nothing(show, game):
    chart = show(GameChart())
    game.pull(2)
    game.advance(10)
    chart.set_tab("Best machine %")
    chart.show_game(game)
    game.pull(0)
    chart.show_game(game)
    assert list(values(chart, 6)) == ["Oracle"]
    assert values(chart, 12)["You (2 pulls)"] == 50


def test_a_long_game_keeps_its_last_round(show, game):
    game.advance(5003)
    chart = show(GameChart())
    chart.set_tab("Winnings")
    chart.show_game(game)
    assert values(chart, 5003)["Oracle"] == game.players[1].winnings
    assert all(np.size(series.y) < 1100 for series in chart.lines.series)


def test_a_player_keeps_its_colour_when_another_leaves(show, game):
    game.remove_player(game.person)
    chart = show(GameChart())
    chart.show_game(game)
    assert [series.style for series in chart.lines.series] == [1]


def test_drifts_are_marked(show, game):
    game.pull(0)
    game.drift()
    game.pull(0)
    chart = show(GameChart())
    chart.show_game(game)
    assert chart.lines.drifts.tolist() == [1]


def test_endless_drifts_are_thinned():
    assert drift_marks([Shuffle(every=10), Shuffle(after=15)], 30).tolist() == [10, 15, 20, 30]
    assert len(drift_marks([Shuffle(every=1)], 10**6)) <= 1024


def test_machines_show_a_player_now_or_earlier(show, game):
    row, you = show(MachineRow()), game.person
    rewards = [game.pull(2) for _ in range(4)]
    show_machines(row, game, you)
    spin_last(row, you)
    assert (row.faces[2].q, row.faces[2].n) == (f"{np.mean(rewards):.2f}", "4")
    assert row.faces[2].pullers == (0, 1)
    show_machines(row, game, you, at=1, pullers=False)
    assert (row.faces[2].q, row.faces[2].n, row.faces[2].pullers) == (f"{rewards[0]:.2f}", "1", ())


def test_reveal_follows_a_drift(show, game):
    row = show(MachineRow())
    game.pull(0)
    show_machines(row, game, None, reveal=True)
    assert [face.truth.best for face in row.faces] == [False, False, True, False, False]
    game.drift()
    show_machines(row, game, None, reveal=True)
    assert [face.truth.mean for face in row.faces] == [2.5, 1, 0, 1.5, 1.5]
    show_machines(row, game, None)
    assert not any(face.truth for face in row.faces)


def test_zooming_into_a_long_game_shows_every_round_until_the_next_game(show, game):
    game.advance(5003)
    chart = show(GameChart())
    chart.show_game(game)
    chart.lines.zoom_to(3000, 3050)
    assert set(range(3000, 3051)) <= set(chart.lines.series[-1].x)
    other = Game(game.setup)
    other.advance(5003)
    chart.show_game(other)
    assert chart.lines.zoom is None
