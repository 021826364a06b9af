import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel


@pytest.fixture
def play(window):
    window.current.players.add_by_name("epsilon-greedy")
    return window.current


def tab_to(control, press):
    for _ in range(60):
        press("Tab")
        if QApplication.focusWidget() is control:
            return
    pytest.fail(f"Tab does not reach {control}")


def test_a_text_field_keeps_what_is_typed_until_escape(play, press):
    play.controls.seed.setFocus()
    play.controls.seed.clear()
    press("1", "2", "Left", "3", "D", "R", "Space", "Del")
    assert play.controls.seed.text() == "13"
    assert (play.game.rounds, play.game.drifts, len(play.game.players)) == (0, [], 2)
    assert not play.model.driver.running and not play.controls.reveal.isChecked()
    press("Esc", "1")
    assert play.game.rounds == 1


@pytest.mark.parametrize(
    "control",
    [
        lambda play: play.transport.slider,
        lambda play: play.controls.reveal,
        lambda play: play.players.scoreboard.viewport(),
        lambda play: play.chart.tabs,
        lambda play: play.chart.lines,
        lambda play: play.machines.machine(0),
    ],
)
def test_the_keys_work_after_a_click_on_anything(play, press, qtbot, control):
    qtbot.mouseClick(control(play), Qt.MouseButton.LeftButton)
    before = play.game.rounds
    press("2", "Right", "D", "Space")
    assert play.game.rounds == before + 2
    assert play.game.drifts and play.model.driver.running


def test_a_control_reached_with_tab_keeps_its_own_keys(play, press):
    tab_to(play.transport.slider, press)
    before = play.transport.slider.value()
    press("Right", "1")
    assert (play.transport.slider.value(), play.game.rounds) == (before + 1, 1)
    tab_to(play.controls.reveal, press)
    press("Space")
    assert play.controls.reveal.isChecked() and not play.model.driver.running
    press("Return")
    assert not play.controls.reveal.isChecked()


def test_the_clicker_steps_only_while_presenting(window, play, press):
    press("PgDown")
    assert play.game.rounds == 0
    press("F5", "PgDown", "F5")
    assert play.game.rounds == 1


def test_the_shortcut_list_names_the_keys(window, press):
    press("F1")
    texts = {each.text() for each in QApplication.activeModalWidget().findChildren(QLabel)}
    assert {"Space", "Drift", "Ctrl+4", "Open in Learn", "Pull a machine"} <= texts


def test_the_shortcut_list_leaves_out_keys_that_do_nothing_here(window, press):
    press("Ctrl+2", "F1")
    texts = {each.text() for each in QApplication.activeModalWidget().findChildren(QLabel)}
    assert "Ctrl+4" in texts and "Drift" not in texts
