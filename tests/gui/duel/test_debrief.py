import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage

from bandit_core.duel import match
from bandit_core.duel.percentile import OpponentRuns
from bandit_core.errors import InputError
from bandit_core.game.saved import save_game
from bandit_gui.screens.duel.debrief.standing_view import share_beaten


def test_the_whole_debrief_arrives_and_is_saved_as_a_picture(
    screen, short, finish, choose_file, tmp_path
):
    screen.open_setup(short(rounds=30))
    page = finish(machine=2, whole=True)
    assert page.result.machines.faces[2].truth.best
    assert "Score 100" in page.banner.accessibleDescription()
    assert page.skill.standing.accessibleDescription() == "UCB1: You beat 2,000 of 2,000 runs."
    assert page.skill.likeness.headline.text() == "No policy describes you"
    page.picture.click()
    choose_file(tmp_path / "debrief.png")
    image = QImage(str(tmp_path / "debrief.png"))
    assert image.height() > 3 * page.result.height()
    for third in range(3):
        y = image.height() * (2 * third + 1) // 6
        assert len({image.pixel(x, y + dy) for x in range(0, 1200, 3) for dy in (0, 9, 40)}) > 4


@pytest.mark.slow
def test_a_ladder_duel_makes_a_record_and_leads_on(screen, finish, press):
    press("Space")
    finish(int(screen.game.means.argmax()))
    seed = screen.game.setup.seed
    press("M")
    assert screen.game.setup.title == "Warm-up" and screen.game.setup.seed != seed
    finish(int(screen.game.means.argmin()))
    press("N")
    assert (screen.game.setup.title, screen.game.rounds) == ("Five in a row", 0)
    screen.new()
    record = screen.lobby.tiles[0].record
    assert (record.played, record.stars, len(record.under_way)) == (2, 0, 2)


@pytest.mark.slow
def test_practice_and_someone_elses_duel_make_no_record(window, screen, finish, tmp_path, qtbot):
    screen.lobby.practice.click()
    screen.lobby.start.click()
    finish()
    theirs = match.start_duel(screen.lobby.deal(), challenge="warm-up")
    while not theirs.finished:
        match.pull(theirs, 0)
    save_game(theirs, tmp_path / "theirs.bandit")
    window.context.open_files([tmp_path / "theirs.bandit"])
    qtbot.waitUntil(lambda: match.is_scored(screen.game) and screen.page is screen.debrief)
    assert not screen.model.records.entries()


def test_keys_still_held_after_the_last_pull_do_nothing(screen, short, press, finish):
    screen.open_setup(short(rounds=2))
    press(*"111111")
    assert finish().game.rounds == 2


@pytest.mark.slow
def test_starting_another_duel_at_once_is_not_interrupted_by_the_debrief(screen, press, qtbot):
    press("Space", *"1" * 30)
    screen.lobby.begin()
    qtbot.waitUntil(lambda: bool(screen.model.records.entries()))
    qtbot.waitUntil(lambda: not any(t.isActive() for t in screen.model.findChildren(QTimer)))
    assert screen.page is screen.match_page and screen.game.rounds == 0


@pytest.fixture
def opened(window, monkeypatch):
    """The (screen, round, player) of each game that is passed on, as it is passed on."""
    calls, passing_on = [], window.context.open_game

    def note(name, game, t=None, player=None):
        calls.append((name, t, player))
        passing_on(name, game, t, player)

    monkeypatch.setattr(window.context, "open_game", note)
    return calls


@pytest.mark.slow
def test_each_moment_and_any_pull_opens_in_learn(
    window, screen, short, finish, press, opened, qtbot
):
    screen.open_setup(short())
    press(*"333331")
    page = finish(machine=2)
    press("T")
    next(b for b in page.pulls.moments.buttons if b.moment.kind == "cost").click()
    assert window.current_name == "learn"
    window.show_screen("duel")
    page.pulls.timeline.setFocus(Qt.FocusReason.TabFocusReason)
    press("Right", "Right", "Down")
    assert page.pulls.readout.text().startswith("Round 3: UCB1 pulled 3")
    press("Return")
    assert opened == [("learn", 6, 0), ("learn", 3, 1)]


def test_a_picture_is_not_written_under_another_formats_name(screen, short, finish, tmp_path):
    screen.open_setup(short())
    with pytest.raises(InputError, match=r"End the name in \.png"):
        finish().save_picture(tmp_path / "debrief.pdf")


@pytest.mark.parametrize(("beaten", "shown"), [(0, "0%"), (1, "<1%"), (199, "99%"), (200, "100%")])
def test_only_none_and_all_of_the_runs_read_as_0_and_100_percent(beaten, shown):
    regrets = np.where(np.arange(200) < beaten, 2.0, 0.0)
    assert share_beaten(OpponentRuns("UCB1", 1, regrets, person_regret=1.0)) == shown
