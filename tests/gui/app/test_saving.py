"""Nothing is lost: autosave, resume, Save and Open."""

import errno
import json
import os
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from bandit_core.game.saved import load_game, save_game
from bandit_gui.jobs.threads import finish_background_work
from bandit_gui.services.folders import data_folder


def autosaves():
    """The pulls in each autosaved game."""
    games = map(load_game, data_folder().glob("*.bandit"))
    return sorted(game.person.ledger.choices.tolist() for game in games)


def block_the_folder():
    data_folder().mkdir(parents=True, exist_ok=True)  # On Windows the settings have made it.
    shutil.rmtree(data_folder())
    data_folder().write_text("a file stands where the folder should")


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *buttons))
    finish_background_work()


def answer_file_dialog(window, path):
    dialog = QApplication.activeModalWidget()
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    finish_background_work()
    window.activateWindow()
    QApplication.processEvents()


@pytest.fixture
def full_disk(monkeypatch):
    def refuse(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    return lambda: monkeypatch.setattr(os, "fsync", refuse)


def test_a_game_is_autosaved_unasked(window, press, qtbot):
    press("1", "3")
    qtbot.waitUntil(lambda: autosaves() == [[0, 2]])
    press("2")
    qtbot.waitUntil(lambda: autosaves() == [[0, 2, 1]])


def test_a_game_that_has_not_begun_is_not(window):
    window.current.players.add_by_name("ucb1")
    window.close()
    assert autosaves() == []


def test_after_a_close_the_last_game_resumes_in_its_own_file(make_window, press, qtbot):
    first = make_window()
    first.current.players.add_by_name("ucb1")
    press("1", "3", "D", "2")
    first.close()
    play = make_window().current
    assert play.resume.isVisible() and QApplication.activeModalWidget() is None
    qtbot.mouseClick(play.resume.button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: play.game.rounds == 3)
    assert (play.game.drift_rounds, play.game.players[1].label) == ([2], "UCB1")
    assert not play.resume.isVisible()
    press("5")
    play.context.autosaver.flush()
    assert autosaves() == [[0, 2, 1, 4]]


def test_a_new_game_destroys_nothing_and_offers_the_way_back(window, press):
    press("1", "2", "Ctrl+N")
    assert window.current.resume.isVisible()
    press("3")
    assert not window.current.resume.isVisible()
    press("Ctrl+R")
    assert window.current.game.rounds == 2
    window.close()
    assert autosaves() == [[0, 1], [2]]


def test_two_windows_that_play_one_game_on_keep_both(make_window, press):
    first = make_window()
    press("1")
    first.context.autosaver.flush()
    second = make_window()
    press("Ctrl+R")
    finish_background_work()
    press("2")
    first.current.pull(2)
    first.close()
    second.close()
    assert autosaves() == [[0, 1], [0, 2]]


def test_recent_games_lists_the_newest_first(window, press):
    press("1", "Ctrl+N", "2", "2", "Ctrl+N")
    window.context.autosaver.flush()
    older = min(data_folder().glob("*.bandit"), key=lambda path: load_game(path).rounds)
    os.utime(older, (1e9, 1e9))
    window.menus.recent.aboutToShow.emit()
    newest, oldest, *_ = window.menus.recent.actions()
    assert "today" in newest.text() and "2001-09-0" in oldest.text()
    oldest.trigger()
    finish_background_work()
    assert window.current.game.rounds == 1


def test_save_asks_once_and_open_brings_the_game_back(window, press, tmp_path):
    press("1", "Ctrl+S")
    answer_file_dialog(window, tmp_path / "week 1.5")
    press("2", "Ctrl+S", "Ctrl+N", "Ctrl+O")
    finish_background_work()
    answer_file_dialog(window, tmp_path / "week 1.5.bandit")
    assert window.current.game.person.ledger.choices.tolist() == [0, 1]


def test_playing_on_leaves_an_opened_file_alone(window, press, tmp_path):
    press("1")
    save_game(window.current.game, file := tmp_path / "MINE.BANDIT")
    drop(window, file)
    press("2")
    window.close()
    assert load_game(file).rounds == 1


def cut_short(file):
    file.write_bytes(file.read_bytes()[:200])


def make_newer(file):
    with ZipFile(file) as archive:
        name = archive.namelist()[0]
        header = json.loads(archive.read(name))
    with ZipFile(file, "w") as archive:
        archive.writestr(name, json.dumps(header | {"version": 99}))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (cut_short, "damaged"),
        (make_newer, "newer"),
        (lambda file: file.write_text("hello"), "not a Bandit Arcade game"),
        (os.remove, "cannot be read"),
    ],
)
def test_a_bad_file_is_named_and_the_game_goes_on(window, press, messages, tmp_path, spoil, cause):
    press("1")
    game = window.current.game
    save_game(game, file := tmp_path / "bad.bandit")
    spoil(file)
    drop(window, file)
    [message] = messages()
    assert "bad.bandit" in message and cause in message
    assert window.current.game is game


def test_a_dropped_set_up_starts_a_game_unless_it_is_too_wide(window, messages, tmp_path):
    file = tmp_path / "mine.toml"
    for count in (100, 101):
        file.write_text(f'[machines]\nkind = "bernoulli"\ncount = {count}\np = 0.5')
        drop(window, file)
        assert window.current.game.spec.size == 100
    assert "at most 100" in messages()[0]


def test_a_file_of_another_kind_is_refused(window, messages, tmp_path):
    (file := tmp_path / "notes.pdf").write_text("")
    drop(window, file)
    assert ".bandit, .toml" in messages()[0]


def test_a_full_disk_leaves_the_old_file(window, press, messages, tmp_path, full_disk):
    press("1", "Ctrl+S")
    answer_file_dialog(window, file := tmp_path / "mine.bandit")
    window.context.autosaver.flush()
    full_disk()
    press("2", "Ctrl+S")
    finish_background_work()
    assert any("mine.bandit" in text and "No space left" in text for text in messages())
    assert not window.context.autosaver.flush()
    assert load_game(file).rounds == 1 and autosaves() == [[0]]
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.slow
def test_a_sync_tool_interrupts_no_game_unless_it_stays(
    window, press, messages, held_open, monkeypatch
):
    monkeypatch.setattr("bandit_gui.services.autosave.QUIET_TRIES", 1)
    flush = window.context.autosaver.flush
    press("1")
    flush()
    with held_open(*data_folder().glob("*.bandit")):
        press("2")
        assert not flush() and messages() == []
        assert not flush() and "open in another program" in messages()[0]
    assert flush() and autosaves() == [[0, 1]]


def test_an_unwritable_home_is_reported_once_and_saving_recovers(window, press, messages):
    block_the_folder()
    press("1")
    window.context.autosaver.flush()
    [message] = messages()
    assert "cannot be autosaved" in message and "Save as" in message
    press("2")
    window.context.autosaver.flush()
    assert messages() == []
    data_folder().unlink()
    assert window.context.autosaver.flush()
    assert autosaves() == [[0, 1]]


def test_quitting_would_lose_the_game_only_until_it_is_saved(window, press, messages, tmp_path):
    block_the_folder()
    press("1")
    assert not window.close()
    assert "could not be autosaved" in messages()[0]
    press("Ctrl+S")
    answer_file_dialog(window, tmp_path / "kept")
    assert window.close()


def test_autosaving_outlives_its_folder(window, press):
    press("1")
    window.context.autosaver.flush()
    shutil.rmtree(data_folder(), ignore_errors=os.name == "nt")  # Windows keeps the open lock.
    press("2")
    window.close()
    assert autosaves() == [[0, 1]]


def test_a_dialog_starts_where_the_last_one_ended(window, press, tmp_path):
    (folder := tmp_path / "week 3").mkdir()
    (folder / "mine.py").write_text("unfinished(")
    press("Ctrl+Shift+L")
    answer_file_dialog(window, folder / "mine.py")
    press("Ctrl+Shift+L")
    dialog = QApplication.activeModalWidget()
    assert Path(dialog.directory().path()) == folder
    dialog.reject()
