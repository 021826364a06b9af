import csv
from zipfile import ZipFile

import pytest
from PySide6.QtWidgets import QInputDialog, QLabel

from bandit_core.duel import match
from bandit_core.duel.codes import encode
from bandit_core.duel.ladder import challenges
from bandit_core.duel.sharing import CAVEAT
from bandit_core.game.saved import load_game, save_game
from bandit_gui.screens.duel.classroom.share_dialog import ShareDialog

NAMES = ["=1+1", "<b>Al", "$x$", "李雷"]


@pytest.fixture
def returns(tmp_path, short):
    """Files whose regret rises with their place in NAMES."""
    for wrong, name in enumerate(NAMES):
        game = match.start_duel(short(), name=name)
        for t in range(game.limit):
            match.pull(game, 0 if t < wrong else 2)
        save_game(game, tmp_path / f"{wrong}.bandit")
    return sorted(tmp_path.glob("*.bandit"))


def names(screen):
    rows = map(screen.results.board.texts, range(screen.results.board.rowCount()))
    return [name for rank, name, *_ in rows if rank]


def test_the_code_and_the_file_give_everyone_the_same_duel(window, screen, choose_file, tmp_path):
    screen.lobby.choose(5)
    screen.lobby.class_bar.make.click()
    dialog = window.findChild(ShareDialog)
    assert CAVEAT in [label.text() for label in dialog.findChildren(QLabel)]
    code, digest = dialog.code.toPlainText(), dialog.setup.environment_digest()
    dialog.save.click()
    choose_file(tmp_path / "week1.duel")
    dialog.close()
    screen.lobby.class_bar.code.setText(code.lower())
    screen.lobby.class_bar.join.click()
    by_code = screen.game
    window.show_screen("play")
    window.context.open_files([tmp_path / "week1.duel"])
    assert window.current is screen and screen.game is not by_code
    for game in (by_code, screen.game):
        assert game.setup.environment_digest() == digest and match.is_blind(game)


def test_a_mistyped_code_is_kept_for_mending(screen, qtbot, press):
    bar = screen.lobby.class_bar
    bar.code.setFocus()
    qtbot.keyClicks(bar.code, "0XSY-E5YE 1234")
    press("Return")
    assert bar.problem.isVisible() and "mistyped" in bar.problem.text()
    assert bar.code.text() == "0XSY-E5YE 1234" and screen.game is None


@pytest.mark.slow
def test_handing_in_saves_the_duel_under_the_students_name(
    window, screen, short, finish, choose_file, tmp_path
):
    screen.open_setup(short())
    finish().hand_in.click()
    dialog = window.findChild(QInputDialog)
    dialog.setTextValue(" 李雷 ")
    dialog.accept()
    choose_file(tmp_path / "mine.bandit")
    assert load_game(tmp_path / "mine.bandit").person.label == "李雷"


def test_a_projected_leaderboard_shows_every_column(window, screen, returns, qtbot, press):
    press("F5")
    game = load_game(returns[0])
    game.person.label = "Zoë O'Neill-Okafor"
    save_game(game, returns[0])
    window.context.open_files(returns)
    qtbot.waitUntil(lambda: names(screen) == [game.person.label, *NAMES[1:]], timeout=30000)
    board = screen.results.board
    assert board.horizontalHeader().length() <= board.viewport().width()


def test_dropped_games_give_a_leaderboard_a_curve_and_a_csv(
    window, screen, returns, qtbot, choose_file, tmp_path
):
    (damaged := tmp_path / "broken.bandit").write_text("oops")
    window.show_screen("play")
    window.context.open_files([*returns[1:], damaged])
    qtbot.waitUntil(lambda: names(screen) == NAMES[1:], timeout=30000)
    assert screen.results.flags.item(0).text().startswith("broken.bandit: Damaged.")
    window.context.open_files(returns[:1])  # a late return
    qtbot.waitUntil(lambda: names(screen) == NAMES, timeout=30000)
    mean, rival = screen.results.chart.series
    assert (mean.y[-1], rival.label) == (pytest.approx(1.5 * 3.8), "UCB1")
    screen.results.csv.click()
    choose_file(tmp_path / "marks.csv")
    rows = list(csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1][:4] == ["1", "'=1+1", "ranked", "0"]
    board = screen.results.board
    board.activated.emit(board.model().index(0, 0))
    qtbot.waitUntil(lambda: screen.game is not None and screen.page is screen.debrief)
    assert screen.game.person.label == "=1+1"


@pytest.mark.slow
def test_a_class_folder_is_searched_as_score_searches_it(window, screen, returns, qtbot, tmp_path):
    (folder := tmp_path / "class" / "group" / "student" / "week 1").mkdir(parents=True)
    for path in returns[2:]:
        path.rename(folder / path.name)
    (tmp_path / "class" / "essay.pdf").touch()
    for path, home in zip(returns, (tmp_path / "class", tmp_path), strict=False):
        with ZipFile(home / "work.zip", "w") as archive:
            archive.write(path, "game.bandit")
    window.show_screen("play")
    window.context.open_files([tmp_path / "class"])
    qtbot.waitUntil(lambda: names(screen) == [NAMES[0], *NAMES[2:]], timeout=30000)
    assert screen.results.flags.item(0).text().startswith("essay.pdf: Skipped.")
    window.context.open_files([tmp_path / "work.zip"])  # a late return
    qtbot.waitUntil(lambda: names(screen) == NAMES, timeout=30000)
    board = screen.results.board
    board.activated.emit(board.model().index(0, 0))
    qtbot.waitUntil(lambda: screen.game is not None and screen.page is screen.debrief)
    assert screen.game.person.label == NAMES[0]


def test_space_hands_a_class_duel_in_and_only_m_leaves_it(
    window, screen, short, finish, press, qtbot
):
    screen.open_setup(short())
    game, page = screen.game, finish()
    press("Space")
    assert screen.game is game and page.rematch.text() == "Rematch (M)"
    qtbot.waitUntil((dialog := window.findChild(QInputDialog)).isActiveWindow)
    dialog.reject()
    qtbot.waitUntil(window.isActiveWindow)
    press("M")
    rematch = screen.game
    assert rematch is not game and finish().rematch.text() == "Rematch (Space)"
    press("Space")
    assert screen.game is not rematch


@pytest.mark.slow
def test_the_rematch_of_a_class_challenge_keeps_its_card(screen, finish, press):
    challenge = challenges()[1]
    screen.lobby.class_bar.code.setText(encode(challenge.deal(5)))
    screen.lobby.class_bar.join.click()
    first, card = screen.game, screen.match_page.card
    finish()
    press("M")
    assert screen.game is not first and match.challenge_key(screen.game) is None
    assert card.isVisible() and card.text() == challenge.setup.description
