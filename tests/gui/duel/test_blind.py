"""What is on show in a scored duel may depend only on the winnings and the person's own pulls."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLabel, QMessageBox, QWidget

from bandit_core.duel import match
from bandit_core.game.saved import save_game
from bandit_gui import theme


@pytest.fixture
def still(window):
    theme.apply(motion=False)
    yield
    theme.apply(motion=True)


def everything_on_show(window):
    """Every word, spoken or written, and every pixel but those of the reels, which are random."""
    screen = window.current
    words = [window.windowTitle()]
    for widget in window.findChildren(QWidget):
        if widget.isVisible():
            words += [widget.toolTip(), widget.accessibleName(), widget.accessibleDescription()]
            words += [widget.text()] if isinstance(widget, QLabel | QAbstractButton) else []
    faces = [(f.truth, f.pullers, f.highlighted) for f in screen.match_page.machines.faces]
    pixels = [part.grab().toImage() for part in (screen.match_page.race, screen.match_page.lead)]
    return words, faces, pixels, screen.match_page.lead.lines.readout(3)


def test_two_different_worlds_look_alike_while_the_winnings_are(
    window, screen, short, press, still
):
    """In the second, the rival's machine, the best machine, the drift and the seed all differ."""

    def environment(means, rival, **keys):
        pulls = [float(machine == rival) for machine in range(4)]
        player = {"policy": "explicit", "probabilities": pulls, "label": "Rival"}
        return short(
            machines={"kind": "gaussian", "mean": means, "sd": 0}, players=[player], **keys
        )

    drift = [{"kind": "switch", "after": 2, "mean": [1, 77, 2, 0]}]
    views = []
    for setup in (
        environment([1, 2, 0, 0], 1),
        environment([1, 0, 2, 99], 2, drift=drift, seed=4242, description="Machine 4 is best"),
    ):
        screen.open_setup(setup)
        press("R")
        window.toaster.hide()
        views.append([])
        for _ in range(8):
            views[-1].append(everything_on_show(window))
            press("1")
    assert views[0] == views[1]


def test_a_rivals_payouts_of_single_rounds_are_withheld_when_they_would_name_its_machine(
    screen, short, press
):
    screen.open_setup(short(machines={"kind": "gaussian", "mean": [0, 1]}))
    press(*"1111111")
    rival = screen.game.players[1]
    assert screen.match_page.race.runners[1].winnings == rival.ledger.winnings[5]
    shown = next(s for s in screen.match_page.lead.lines.series if s.label == rival.label)
    assert list(shown.x) == [0, 5]


def test_reveal_drift_hints_and_learn_are_refused(window, screen, short, press):
    screen.open_setup(short())
    press("1", "R", "D", "H", "L")
    assert not any(face.truth or face.highlighted for face in screen.match_page.machines.faces)
    assert not screen.game.added_drifts and window.current is screen
    for name in ("play", "learn", "lab"):
        window.context.open_game(name, screen.game)
        assert window.current is screen


def test_nothing_is_left_over_from_a_practice_match(screen, short, press):
    screen.open_game(match.start_duel(short(), practice=True))
    press("1", "R", "D")
    screen.open_setup(short())
    press("1")
    table = screen.match_page
    assert not any(f.truth or f.highlighted or f.pullers for f in table.machines.faces)
    assert not table.chart.isVisible() and not table.hints.text.text()


def test_its_file_opened_from_play_comes_back_here_blind(window, short, tmp_path, qtbot):
    game = match.start_duel(short())
    match.pull(game, 0)
    save_game(game, tmp_path / "a.bandit")
    screen = window.current
    window.show_screen("play")
    window.context.open_files([tmp_path / "a.bandit"])
    qtbot.waitUntil(lambda: window.current is screen)
    assert screen.match_page.give_up.isVisible() and not screen.match_page.reveal.isVisible()


def test_giving_up_asks_first_then_shows_all(window, screen, short, press):
    screen.open_setup(short())
    press("1")
    screen.match_page.give_up.click()
    assert match.is_blind(screen.game)
    next(b for b in window.findChild(QMessageBox).buttons() if b.text() == "Give up").click()
    assert not match.is_scored(screen.game)
    assert screen.match_page.machines.faces[2].truth.best


def test_practice_shows_regret_rivals_pulls_hints_and_drift(screen, short, press):
    screen.open_game(match.start_duel(short(), practice=True))
    press("3", "D")
    table = screen.match_page
    assert table.chart.tab == "Regret" and list(table.chart.lines.drifts) == [1]
    assert [face.pullers for face in table.machines.faces] == [(1,), (), (0,)]
    assert table.hints.text.text().startswith("UCB1 would pull 1, because")
    assert table.machines.faces[0].highlighted
    press("H")
    assert not table.hints.text.text() and not table.machines.faces[0].highlighted


def test_escape_declines_to_give_up(window, screen, short, qtbot):
    screen.open_setup(short())
    screen.match_page.give_up.click()
    box = window.findChild(QMessageBox)
    qtbot.keyClick(box, Qt.Key.Key_Escape)
    qtbot.waitUntil(lambda: window.findChild(QMessageBox) is None)
    assert match.is_blind(screen.game)
