import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QLineEdit

from bandit_core.config.setup import Setup
from bandit_core.game.game import Game
from bandit_core.game.saved import load_game, save_game
from bandit_gui.jobs.driver import GameDriver
from bandit_gui.jobs.threads import finish_background_work


def rows(play):
    board = play.players.scoreboard
    return [board.texts(row) for row in range(board.rowCount())]


def test_it_opens_on_millers_machines_with_the_person_ready(window):
    game = window.current.game
    assert window.windowTitle() == "Bandit Arcade"
    assert sorted(game.means) == [0.5, 0.5, 1.0, 1.5, 3.5]
    assert [player.human for player in game.players] == [True]
    assert window.current.controls.seed.text() == str(game.setup.seed)
    assert not window.current.resume.isVisible()


def test_no_quick_press_is_dropped_or_waits_for_an_animation(play, press, click):
    press(*"1233333")
    for _ in range(5):
        click(play.machines.machine(4))
    assert play.game.person.ledger.choices.tolist() == [0, 1, 2, 2, 2, 2, 2, 4, 4, 4, 4, 4]
    assert play.title_bar.round.text() == "Round 12"


def test_the_figures_on_show_are_the_hand_worked_ones(play, press):
    press(*"1233")
    won = play.game.person.ledger.rewards.sum()
    assert rows(play) == [["You", f"{won:g}", "5.0"]]  # (3.5 - 0.5) + (3.5 - 1.5)
    assert play.players.figures["Best machine"].text() == "50%"
    assert float(play.players.figures["Luck"].text().replace("−", "-")) == won - 9
    assert "N 2" in play.machines.machine(2).accessibleDescription()


def test_a_key_beyond_the_last_machine_does_nothing(play, press):
    press("6", "0")
    assert play.game.rounds == 0


def test_zero_pulls_the_tenth_machine(play, press):
    play.open_setup(Setup.build(machines={"kind": "bernoulli", "p": [0.5] * 100}))
    press("0")
    assert play.game.person.ledger.choices.tolist() == [9]


def test_an_algorithm_added_late_has_played_from_round_one_on_equal_luck(play, press, click):
    press(*"12345")
    click(play.players.rivals["ucb1"])
    person, ucb = play.game.players
    assert ucb.ledger.rewards.tolist() == person.ledger.rewards.tolist()
    press("1")
    assert ucb.rounds == 6


def test_the_machines_follow_whoever_pulls_until_a_player_is_chosen(play, press):
    play.players.add_by_name("ucb1")
    press("1")
    assert play.model.selected.human
    press("Right")
    assert play.model.selected.label == "UCB1"
    press("P", "P", "1")
    assert play.title_bar.hint.text() == "Showing the Q and N of UCB1"


def test_a_person_who_sat_out_is_shown_with_their_pulls(play, press):
    play.players.add_by_name("ucb1")
    press("1", "Right", "Right", "2")
    assert play.game.rounds == 4
    name, _won, regret = rows(play)[0]
    assert (name, regret) == ("You (2 pulls)", "5.0*")
    assert play.players.caveat.isVisible()
    assert play.chart.lines.legend.entries[0].label == name
    play.new()
    press("1")
    assert rows(play)[0][2] == "3.0" and not play.players.caveat.isVisible()


def test_enter_in_the_list_of_policies_seats_the_first(play):
    menu = play.players.policies
    menu.popup(play.pos())
    QTest.keyClick(menu, Qt.Key.Key_Return)
    assert [player.policy.name for player in play.model.algorithms] == ["epsilon-greedy"]


@pytest.mark.parametrize("mean", [-1234.0, -3e9, 0.000123])
def test_no_figure_is_cut_short_or_rounded_to_nothing(play, press, mean):
    play.open_setup(Setup.build(machines={"kind": "gaussian", "mean": [mean, 0], "sd": 1e-9}))
    press("1")
    board, face = play.players.scoreboard, play.machines.faces[0]
    for column in (1, 2):
        assert board.columnWidth(column) >= board.sizeHintForColumn(column)
    assert face.q.strip("0.") and face.payout.strip("+0.")


def test_run_pause_and_speed(play, press, qtbot):
    play.players.add_by_name("ucb1")
    play.transport.slider.setValue(play.transport.slider.maximum())
    press("Space")
    assert play.transport.run.text() == "Pause"
    qtbot.waitUntil(lambda: play.game.rounds > 500)
    press("Space")
    stopped = play.game.rounds
    play.findChild(GameDriver).tick()
    assert (play.game.rounds, play.transport.run.text()) == (stopped, "Run")


def test_with_no_algorithm_run_offers_one(window, play, press, click):
    press("Space")
    assert not play.model.driver.running
    click(window.toaster.action)
    assert [player.label for player in play.game.players] == ["You", "UCB1"]


def test_the_offer_of_an_algorithm_goes_when_one_joins(window, play, press, choose):
    press("Space")
    assert window.toaster.isVisible()
    choose(play.players.policies, "Softmax")
    assert not window.toaster.isVisible()


def test_a_long_name_is_shown_whole(play):
    name = "ε-decreasing (ε₀ = 0.35, decay = 0.95, Q₀ = 3)"
    play.open_setup(play.game.setup.changed(players=[{"policy": "ucb1", "label": name}]))
    QApplication.processEvents()
    board = play.players.scoreboard
    assert board.rowHeight(1) >= board.sizeHintForRow(1) > board.rowHeight(0)
    assert not board.verticalScrollBar().maximum()


def test_a_parameter_change_replays_the_game_and_keeps_the_colour(play, choose):
    choose(play.players.policies, "ε-greedy")
    play.game.advance(60)
    play.players.form.changed.emit(play.model.selected.policy.changed(epsilon=0.5))
    play.game.catch_up()
    fresh = Game(play.game.setup.changed(players=[{"policy": "epsilon-greedy", "epsilon": 0.5}]))
    fresh.advance(60)
    retuned = play.game.players[1]
    assert retuned.ledger.choices.tolist() == fresh.players[1].ledger.choices.tolist()
    assert (retuned.label, retuned.seat) == ("ε-greedy (ε = 0.5)", 1)


def test_removing_a_player_recolours_nobody_and_can_be_undone(window, play, press, click):
    play.players.add_by_name("ucb1")
    press("1", "2", "Del")
    assert [(player.label, player.seat) for player in play.game.players] == [("UCB1", 1)]
    assert not play.players.remove.isEnabled()
    press("Right")
    click(window.toaster.action)
    assert play.game.person.ledger.choices.tolist() == [0, 1, -1]


def test_removing_yourself_leaves_your_pulls_in_an_autosave(window, play, press):
    play.players.add_by_name("ucb1")
    press("1", "2", "Del", "Right")
    window.close()
    games = {each.title: load_game(each.path) for each in window.context.autosaver.games()}
    assert games["Miller's five machines (with You)"].person.ledger.choices.tolist() == [0, 1]
    assert games["Miller's five machines"].rounds == 3


def test_save_asks_before_overwriting_another_windows_game(
    window, play, press, qtbot, messages, tmp_path
):
    save_game(play.game, path := tmp_path / "a.bandit")
    window.opener.show(load_game(path), path)
    play.game.pull(0)
    save_game(play.game, path)
    press("2", "Ctrl+S")
    finish_background_work()
    assert "changed outside this window" in messages()[0]
    assert load_game(path).rounds == 1


@pytest.mark.parametrize("remove", ["Del", "Backspace"])
def test_a_pull_seats_the_person_again(play, press, remove):
    play.players.add_by_name("ucb1")
    press("1", remove, "3")
    assert play.game.person.ledger.choices.tolist() == [-1, 2]


def test_a_finished_game_says_so(window, play, press):
    play.open_game(Game(play.game.setup, limit=2))
    press("1", "1", "1", "D")
    assert (play.game.rounds, play.game.drifts) == (2, [])
    assert "ended after round 2" in window.toaster.message.text()


@pytest.mark.parametrize("kind", [QAbstractButton, QAbstractSlider, QLineEdit])
def test_every_control_has_a_name(window, play, kind):
    play.players.add_by_name("epsilon-greedy")
    controls = [each for each in window.centralWidget().findChildren(kind) if each.isVisible()]
    assert controls
    for control in controls:
        assert control.accessibleName() or (kind is QAbstractButton and control.text())


def test_choosing_a_player_who_was_just_replaced_selects_the_successor(window, play):
    play.players.add_by_name("ucb1")
    old = play.model.selected
    play.model.retune(old, old.policy.changed(initial=3))
    play.model.select(old)
    window.context.policies_changed.emit()
    assert play.model.selected is play.game.players[1]
    assert play.model.selected.policy.initial == 3
