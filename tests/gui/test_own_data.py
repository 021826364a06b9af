import pytest
from PySide6.QtWidgets import QPushButton

from bandit_core.game.saved import load_game, save_game
from bandit_gui.features.table_import.dialog import TableImportDialog
from bandit_gui.jobs.threads import finish_background_work


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "payoffs.csv"
    path.write_text("day;Red;Blue\n1;5;3\n2;0,5;4\n3;6;2\n")
    return path


@pytest.fixture
def dialog(window, path):
    window.context.open_files([path])
    finish_background_work()
    return window.findChild(TableImportDialog)


def test_the_shortcut_opens_the_dialog(window, press):
    press("Ctrl+I")
    assert window.findChild(TableImportDialog).welcome.isVisible()


def test_a_table_is_played_and_its_saved_game_opens_without_it(window, dialog, path):
    dialog.page.form.replay.click()
    finish_background_work()
    dialog.use.click()
    play = window.show_screen("play")
    for machine in (1, 0, 0):
        play.machines.machine(machine).click()
    save_game(play.game, path.with_suffix(".bandit"))
    path.unlink()

    game = load_game(path.with_suffix(".bandit"))
    ledger = game.players[0].ledger
    assert game.setup.machines.labels == ["Red", "Blue"] and game.finished
    assert ledger.winnings[3] == 3 + 0.5 + 6
    assert ledger.regret[3] == 2  # against the best machine over all three rows


def test_a_table_goes_to_the_lab(window, dialog):
    (compare,) = (way for way in dialog.findChildren(QPushButton) if "Lab" in way.text())
    compare.click()
    assert window.current_name == "lab" and not dialog.isVisible()
