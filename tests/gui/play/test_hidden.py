"""The puzzle, and any other game whose answer is hidden."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from bandit_core.config.setup import Setup
from bandit_core.game.hiding import is_hidden
from bandit_core.game.saved import load_game, save_game
from bandit_gui.screens.play import model
from bandit_gui.screens.play.new_game import puzzle


@pytest.fixture
def spent(play, press):
    """A puzzle after six pulls of each machine."""
    play.open_game(puzzle(7))
    press(*"12345" * 6)
    return play


def reopen(window, tmp_path):
    save_game(window.current.game, tmp_path / "a.bandit")
    window.opener.show(load_game(tmp_path / "a.bandit"))


def all_on_show(window):
    """The window's pixels, tooltips and spoken text, on every chart that can be reached."""
    play, seen = window.current, []
    for tab in ("Regret", "Winnings", "Best machine %", "Pulls"):
        play.chart.set_tab(tab)
        QApplication.processEvents()
        widgets = [each for each in window.findChildren(QWidget) if each.isVisible()]
        seen += [(w.toolTip(), w.accessibleName(), w.accessibleDescription()) for w in widgets]
        seen.append(play.chart.grab().toImage())
    play.chart.set_tab("Winnings")
    return [*seen, play.players.grab().toImage(), play.title_bar.grab().toImage()]


def test_two_hidden_games_that_paid_alike_look_alike(window, play, press):
    """Machine 1 always pays in both, but is the best in only one."""
    views = []
    for payout in (1, 9, 1):  # The first lets the layout settle.
        machines = {"kind": "bernoulli", "p": [1, 1, 0], "payout": [5, payout, 10]}
        play.open_setup(Setup.build(machines=machines, players=[{"policy": "oracle"}]))
        press("R", "H", "1", "1", "P", "C", "C", "C")
        views.append(all_on_show(window))
        assert [face.pullers for face in play.machines.faces] == [(0,), (), ()]
    assert views[1] == views[2]
    press("H")
    assert all_on_show(window) != views[2]


@pytest.mark.parametrize("start", ["F", "H"])
def test_no_key_gives_the_answer_away_even_after_resuming(window, play, press, tmp_path, start):
    press(start, "1")
    reopen(window, tmp_path)
    for key in ("R", "L", "Shift+L", "M", "Shift+D"):
        press(key)
        assert window.current is play and QApplication.activeModalWidget() is None
        assert not any(face.truth for face in play.machines.faces)
    play.players.add_by_name("oracle")
    assert len(play.game.players) == 1
    press("Ctrl+Shift+N")
    assert is_hidden(play.game) and play.game.rounds == 0


def test_a_lecturer_hides_new_games_too_and_gets_the_chart_back(play, press, click):
    click(play.hider)
    press("Ctrl+N", "1", "D")
    assert (play.chart.tab, play.players.scoreboard.texts(0)[2]) == ("Winnings", "?")
    click(play.hider)
    assert play.chart.tab == "Regret" and play.controls.reveal.isEnabled()


def test_one_click_starts_a_puzzle_that_nothing_else_can_disturb(window, play, press, click):
    click(play.offer.start)
    press("D", "H", "Space", "A", "Right", "2")
    assert is_hidden(play.game) and not play.game.drifts and not QApplication.activePopupWidget()
    assert play.puzzle.heading.text() == "29 pulls left"
    click(play.puzzle.leave)
    assert not is_hidden(play.game) and play.transport.isVisible() and play.can("drift")


def test_a_pull_too_many_names_nothing(spent, press):
    press("Return", "1", "2")
    assert is_hidden(spent.game) and spent.game.rounds == 30
    assert "machine 2" in spent.puzzle.confirm.text()


def test_the_answer_builds_the_regret_curve_from_the_pulls(spent, press, qtbot):
    best = spent.game.means.argmax()
    press(str(best + 1), "Return")
    assert spent.puzzle.heading.text() == "You found it!"
    assert spent.machines.faces[best].best and spent.chart.tab == "Regret"
    assert spent.chart.lines.series[0].y.tolist() == [0]
    spent.model._recount.setInterval(model.RECOUNT_MS // 100)
    qtbot.waitUntil(lambda: spent.model.counted is None, timeout=30000)
    assert spent.chart.lines.series[0].y[::5].tolist() == [10.5 * n for n in range(7)]
    assert sorted(cell[1] for cell in spent.puzzle.grid.cells[:5]) == ["0", "2", "2.5", "3", "3"]
    assert "63" in spent.title_bar.hint.text()


def test_a_wrong_answer_is_kept_and_leads_on_to_a_race(window, spent, click, qtbot, tmp_path):
    best = spent.game.means.argmax()
    qtbot.mouseClick(spent.machines.machine(best - 1), Qt.MouseButton.LeftButton)
    click(spent.puzzle.confirm)
    reopen(window, tmp_path)
    assert spent.puzzle.heading.text() == f"It was machine {best + 1}"
    click(spent.puzzle.race)
    assert spent.model.racing and not spent.model.revealed and spent.game.rounds == 0


@pytest.mark.parametrize("last_pull", ["1", "Right"])
def test_that_race_hides_the_answer_until_the_finish(window, spent, press, click, last_pull):
    press("1", "Return")
    click(spent.puzzle.race)
    for _ in range(99):
        spent.game.pull(0)
    spent.open_game(spent.game)
    assert is_hidden(spent.game) and spent.chart.tab == "Winnings"
    press(last_pull)
    assert spent.model.revealed and "Your regret is" in spent.race.words.text()
    click(spent.race.again)
    assert spent.model.racing and is_hidden(spent.game) and not spent.model.revealed


@pytest.mark.parametrize(
    ("pulls", "named", "heading", "words"),
    [
        ("12345" * 3 + "2" * 15, "1", "It was machine 5", "The highest Q was wrong too"),
        ("12345" * 3 + "2" * 15, "5", "Right, but a guess", "another had paid you better"),
        ("1" * 30, "5", "Right, but a guess", "you never tried it"),
    ],
)
def test_the_verdict_goes_by_what_had_been_seen(play, press, pulls, named, heading, words):
    game = puzzle(1626)  # Machine 5 is the best, and machine 3 wins two of its first three.
    for key in pulls:
        game.pull(int(key) - 1)
    play.open_game(game)
    press(named, "Return")
    assert play.puzzle.heading.text() == heading and words in play.puzzle.words.text()


def test_enter_leads_from_the_answer_to_the_race(spent, press):
    press("1", "Return", "Return")
    assert spent.puzzle.race.hasFocus() and not spent.model.racing
    press("Return")
    assert spent.model.racing


@pytest.mark.slow
def test_the_answer_leads_on_to_lesson_1(window, spent, press, click):
    press("1", "Return")
    click(spent.puzzle.lesson)
    assert window.current.lessons.entry.name.startswith("01-")
