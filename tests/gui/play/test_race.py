import pytest
from PySide6.QtCore import Qt

from bandit_core.game.saved import load_game, save_game


@pytest.fixture
def race(play, click):
    click(play.players.rivals["ucb1"])
    return play


def test_space_stays_with_the_game_when_the_focused_button_goes(window, play, press):
    press("3")
    play.players.rivals["ucb1"].setFocus(Qt.FocusReason.TabFocusReason)
    press("Return", "Space")
    assert window.current is play and play.model.driver.running


def test_so_it_does_when_a_message_goes(window, play, press):
    press("Space")
    window.toaster.action.setFocus(Qt.FocusReason.TabFocusReason)
    press("Return", "Space")
    assert window.current is play and play.model.driver.running


def test_a_race_waits_for_the_first_pull(window, race, press):
    press("Space", "Right")
    assert race.game.rounds == 0 and window.toaster.isVisible()
    press("2", "Right", "4", "Right")
    assert race.game.person.ledger.choices.tolist() == [1, 1, 3, 3]
    assert not window.toaster.isVisible()


def test_run_takes_the_person_to_the_finish(race, press, qtbot, click):
    race.transport.slider.setValue(race.transport.slider.maximum())
    press("1", "3", "Space")
    qtbot.waitUntil(lambda: not race.model.driver.running, timeout=20000)
    press("3", "Space", "Right")
    person, rival = race.game.players
    assert (person.ledger.pulls, rival.ledger.pulls, person.regret) == (100, 100, 3)
    assert race.race.standing.text() == f"You win by {person.winnings - rival.winnings:g}"
    click(race.race.again)
    assert race.model.racing and race.game.rounds == 0


def test_a_race_resumes_and_can_be_left(window, race, press, click, tmp_path):
    press("2")
    save_game(race.game, tmp_path / "a.bandit")
    window.opener.show(load_game(tmp_path / "a.bandit"))
    press("Right")
    click(race.race.leave)
    press("Right")
    assert race.game.person.ledger.choices.tolist() == [1, 1, -1]
    assert race.transport.readout.text() == "20 rounds/s"


def test_a_race_ends_when_the_person_is_removed(race, press):
    press("1", "Space", "Del", "Right")
    assert not race.model.racing and not race.race.isVisible() and race.game.rounds > 1
