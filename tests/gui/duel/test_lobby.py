import pytest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QLineEdit

from bandit_core.duel import match
from bandit_core.duel.grading import challenge_grader
from bandit_gui.widgets.editor import EditorDialog


def test_enter_starts_the_chosen_challenge(screen, press):
    press("3", "Return")
    assert screen.game.setup.title == "Close call"


def test_keys_alone_choose_start_and_pull(screen, press):
    press("3", "Space", "2", "2", "9")
    game = screen.game
    assert (game.setup.title, match.is_blind(game)) == ("Close call", True)
    assert game.person.ledger.choices.tolist() == [1, 1]
    assert screen.match_page.round.text() == "Round 3 of 100"
    assert screen.match_page.card.isVisible()
    assert screen.match_page.card.text() == screen.lobby.blurb.text()


def test_every_start_is_a_new_deal(screen):
    seeds = set()
    for _ in range(3):
        screen.lobby.start.click()
        seeds.add(screen.game.setup.seed)
    assert len(seeds) == 3


def test_opponents_can_be_added_tuned_removed_and_restored(screen):
    opponents = screen.lobby.opponents
    opponents.menu.refresh()
    next(action for action in opponents.menu.actions() if action.data() == "ucb").trigger()
    opponents.tune.click()
    dialog = screen.findChild(EditorDialog)
    dialog.editor.set_policy(dialog.editor.policy().changed(c=2.5))
    dialog.accept()
    opponents.list.setCurrentRow(0)
    opponents.remove.click()
    screen.lobby.start.click()
    assert [p.label for p in screen.game.players] == ["You", "ε-greedy", "UCB (c = 2.5)"]
    opponents.remove.click()
    assert not opponents.remove.isEnabled()
    opponents.reset.click()
    assert opponents.entries == screen.lobby.challenge.setup.players


def test_leaving_for_the_lobby_keeps_the_duel(screen, press):
    press("Space", "1", "Ctrl+N")
    assert screen.page is screen.lobby
    screen.lobby.resume.click()
    press("1")
    assert screen.game.rounds == 2


def test_an_autosaved_duel_resumes_blind_in_the_next_sitting(window, make_window, press, qtbot):
    press("Space", "1", "2", "1")
    first = window.current.game
    window.close()
    screen = make_window("duel").current
    qtbot.waitUntil(screen.lobby.resume.isVisible)
    screen.lobby.resume.click()
    qtbot.waitUntil(lambda: screen.game is not None)
    press("2")
    assert screen.game.person.ledger.choices.tolist() == [0, 1, 0, 1]
    assert match.is_blind(screen.game) and match.match_id(screen.game) == match.match_id(first)


@pytest.mark.slow
def test_every_control_has_a_name(screen, finish, press):
    press("Space")
    finish()
    screen.score_games([])
    for kind in (QAbstractButton, QAbstractItemView, QLineEdit):
        for control in screen.findChildren(kind):
            if type(control).__name__ not in (
                "QToolButton",
                "QHeaderView",
                "QListView",
            ) and not control.objectName().startswith("qt_"):  # Qt's own
                assert control.accessibleName() or control.text()


def test_the_lobby_fits_a_projector_while_presenting(window, screen, qtbot):
    screen.lobby.begin()  # The other pages must not stretch it.
    screen.new()
    window.resize(1280, 700)
    window.context.set_presenting(True)
    for place, _tile in enumerate(screen.lobby.tiles):
        screen.lobby.choose(place)
        qtbot.wait(10)
        start = screen.lobby.start
        assert start.mapTo(window, start.rect().bottomLeft()).y() < 700


def test_enter_on_a_tile_starts_that_challenge(screen, press):
    screen.lobby.choose(2)
    screen.lobby.tiles[2].setFocus()
    press("Return")
    assert screen.game.setup.title == "Close call"


@pytest.mark.slow
def test_a_run_of_good_decisions_earns_stars_and_raises_the_rating(screen, press, finish):
    lobby, grader, shown = screen.lobby, challenge_grader("warm-up"), []
    screen.model.debriefed.connect(lambda *found: shown.append((found[2].just_earned, found[3])))
    for deal in range(5):
        assert (lobby.total.text(), lobby.rating.text()) == ("★ 0 of 27", f"Rating {20 * deal}")
        lobby.start.click()
        ledger = screen.game.person.ledger
        while not screen.game.finished:
            press(str(1 + grader.next_costs(ledger.choices, ledger.rewards).argmin()))
        finish()
        screen.new()
    assert shown[3:] == [(None, "Deal 4 of 5 for stars: 100 so far"), (3, "Run of 5 complete: 100")]
    assert (lobby.total.text(), lobby.rating.text()) == ("★ 3 of 27", "Rating 100")


def test_a_record_of_the_first_release_is_shown_but_is_no_star(screen):
    path = screen.model.records.path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text('{"match":"a","challenge":"warm-up","score":87.0,"stars":3,"won":true}')
    screen.new()
    assert "3 ★, best score 87" in screen.lobby.run.accessibleDescription()
    assert screen.lobby.total.text() == "★ 0 of 27"


def test_the_rating_line_keeps_its_width_if_hidden_during_a_change_of_theme(window, screen, press):
    line = screen.lobby.rating_line
    width = line.width()
    press("Space", "1", "Ctrl+N", "Ctrl+T")
    assert line.isHidden()
    line.show()
    assert line.width() == width
