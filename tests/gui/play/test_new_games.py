import weakref

from PySide6.QtWidgets import QApplication

from bandit_core.config.presets import preset_names
from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_preset
from bandit_core.environment.machines import GaussianMachines


def labels(play):
    return [player.label for player in play.game.players]


def test_a_new_game_keeps_the_players_and_has_fresh_luck_and_no_drift(play, press):
    play.players.add_by_name("ucb1")
    press("1", "D", "R", "Ctrl+N")
    assert (play.game.rounds, play.game.drifts, labels(play)) == (0, [], ["You", "UCB1"])
    assert play.game.setup.seed != 7
    assert not play.controls.reveal.isChecked()


def test_the_same_luck_pays_the_same(play, press):
    press(*"33333333")
    paid = play.game.person.ledger.rewards.tolist()
    press("Ctrl+Shift+N", *"33333333")
    assert play.game.person.ledger.rewards.tolist() == paid


def test_a_typed_seed_starts_a_game_and_hands_back_the_keys(play, press, qtbot):
    play.controls.seed.setFocus()
    play.controls.seed.selectAll()
    qtbot.keyClicks(play.controls.seed, str(2**40))
    press("Return", "2")
    assert (play.game.setup.seed, play.game.rounds) == (2**40, 1)


def test_a_seed_that_is_too_large_or_not_entered_leaves_the_game(play, press, messages):
    game = play.game
    play.controls.seed.setFocus()
    play.controls.seed.setText("9" * 19)
    press("Return")
    assert "seed" in messages()[0]
    assert play.game is game
    assert play.controls.seed.text() == "7"


def test_a_preset_from_the_menu(play, choose):
    choose(play.controls.presets, "Miller", load_preset("miller-comparison-drift").title)
    assert len(labels(play)) == 5
    assert play.game.drifts[0].after == 500


def test_every_preset_can_be_pulled(play, press):
    for name in preset_names():
        play.open_setup(load_preset(name))
        press("1")
        assert play.game.person.ledger.pulls == 1, name


def test_a_large_sweep_seats_as_many_as_fit_and_says_so(window, play):
    sweep = {"policy": "epsilon-greedy", "epsilon": [i / 40 for i in range(30)]}
    play.open_setup(play.game.setup.changed(players=[sweep]))
    assert len(labels(play)) == 16
    assert "first 15 of 30" in window.toaster.message.text()
    assert not play.players.add.isEnabled()


def test_edited_machines_keep_only_what_still_fits(window, play, press, click):
    table = {"policy": "explicit", "probabilities": [0.2] * 5}
    play.open_setup(
        load_preset("miller-comparison-drift").changed(players=[table, {"policy": "ucb1"}])
    )
    press("M")
    dialog = QApplication.activeModalWidget()
    dialog.editor.set_machines(GaussianMachines.build(mean=[1.0, 2.0]))
    click(dialog.confirm)
    assert (play.game.means.tolist(), play.game.drifts) == ([1, 2], [])
    assert labels(play) == ["You", "UCB1"]
    assert window.toaster.message.text().count("left out") == 2


def test_users_text_stays_text(play):
    machines = {"kind": "bernoulli", "p": [0.1, 0.2]}
    players = [{"policy": "ucb1", "label": "<b>Al & 李雷"}]
    play.open_setup(Setup.build(title="<i>x", machines=machines, players=players))
    name = play.players.scoreboard.item(1, 0)
    assert name.text() == "<b>Al & 李雷"
    assert "&lt;b&gt;Al" in name.toolTip()


def test_a_game_that_is_left_behind_is_let_go(play, press):
    press("1", "R", "Ctrl+N")
    press("2")
    left = weakref.ref(play.game)
    press("Ctrl+N")
    play.context.autosaver.flush()
    assert left() is None
