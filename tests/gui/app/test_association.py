"""Opening saved games from the file manager."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings

from bandit_gui.app import association
from bandit_gui.app.association import DesktopEntry, RegistryEntry

on_a_desktop = pytest.mark.skipif(
    not all(map(shutil.which, ["gio", "update-mime-database", "update-desktop-database"])),
    reason="needs the tools of a Linux desktop",
)


def switch(window):
    association.install(window.context)
    return [a for a in window.menus.menus["file"].actions() if "double-click" in a.text()][-1]


def gio(*words):
    return subprocess.run(["gio", *words], capture_output=True, text=True, check=True).stdout


@on_a_desktop
@pytest.mark.slow
@pytest.mark.parametrize("folder", ["my programs é", "a \"b\" $c `d` \\e 'f'", "100% sure"])
def test_the_desktop_opens_a_game_with_the_program(qtbot, tmp_path, folder):
    program, game, heard = tmp_path / folder / "run", tmp_path / "a game.bandit", tmp_path / "heard"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > {heard}\n')
    program.chmod(0o755)
    game.write_text("{}")
    DesktopEntry(program).set(True)
    gio("open", game)
    qtbot.waitUntil(lambda: heard.exists() and heard.read_text() == f"--open\n{game}\n")


@on_a_desktop
@pytest.mark.slow
def test_nothing_changes_until_the_switch_is_used_and_it_can_be_undone(window, user_folders):
    def mentions():
        found = [path for path in user_folders.rglob("*") if path.is_file()]
        return [path for path in found if b"x-bandit-arcade" in path.read_bytes()]

    action = switch(window)
    assert not action.isChecked() and not mentions()
    action.trigger()
    assert mentions() and switch(window).isChecked()
    assert not DesktopEntry(Path("/moved/bandit-arcade")).is_set()
    action.trigger()
    assert not mentions() and not switch(window).isChecked()


@pytest.mark.skipif(sys.platform != "linux", reason="about Linux's own needs")
def test_a_desktop_without_the_tools_is_told_so(window, messages, monkeypatch, user_folders):
    monkeypatch.setenv("PATH", str(user_folders))
    action = switch(window)
    action.trigger()
    assert "shared-mime-info" in messages()[0]
    assert not action.isChecked() and not list(user_folders.rglob("*.desktop"))


def test_the_registry_names_the_windowed_program_and_keeps_what_others_wrote(tmp_path):
    on_windows = sys.platform == "win32"
    place = r"HKEY_CURRENT_USER\Software\bandit-arcade-test" if on_windows else f"{tmp_path}/r.ini"
    classes = QSettings(place, QSettings.Format.NativeFormat)
    classes.clear()
    classes.setValue(".bandit/OpenWithProgids/Other", "")
    entry = RegistryEntry(tmp_path / "bandit-arcade.exe", place)
    assert not entry.is_set()
    entry.set(True)
    command = classes.value(f"{classes.value('.bandit/.')}/shell/open/command/.")
    assert entry.is_set() and command == f'"{tmp_path / "Bandit Arcade.exe"}" --open "%1"'
    entry.set(False)
    assert classes.allKeys() == [".bandit/OpenWithProgids/Other"]
    classes.clear()
