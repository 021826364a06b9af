"""Qt's system libraries: the list, the check, and getting them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import PySide6
import pytest

from bandit_core.errors import InputError
from bandit_gui.app import install_libraries, system

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's own needs")
X11, WAYLAND = {"DISPLAY": ":0"}, {"WAYLAND_DISPLAY": "wayland-0"}
CURSOR, CLIENT = "libxcb-cursor.so.0", "libwayland-client.so.0"


@pytest.fixture
def computer(monkeypatch, tmp_path):
    """One that lacks some libraries, and whose `tools` only note how they were called."""

    def make(lacks, display=X11, tools=("apt-get", "sudo"), user=1000):
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM"):
            monkeypatch.delenv(name, raising=False)
        for name, value in (display | {"PATH": str(tmp_path)}).items():
            monkeypatch.setenv(name, value)
        for tool in tools:
            (tmp_path / tool).write_text(f'#!/bin/sh\necho {tool} "$@" >> "{tmp_path}/calls"\n')
            (tmp_path / tool).chmod(0o755)
        (tmp_path / "env").symlink_to("/usr/bin/env")
        (tmp_path / "calls").touch()
        monkeypatch.setattr(os, "geteuid", lambda: user)
        monkeypatch.setattr(system, "UNPACKED", tmp_path / "unpacked")
        monkeypatch.setattr(system, "_loads", lambda library: library not in lacks)
        return lambda: (tmp_path / "calls").read_text().splitlines()

    return make


@pytest.mark.parametrize(
    ("lacks", "display", "message"),
    [
        ([CURSOR], X11, f"{CURSOR}.*sudo apt-get install .* libxcb-cursor0$"),
        ([CLIENT], WAYLAND, f"{CLIENT}.*libwayland-client0$"),
        ([CLIENT], {"XDG_SESSION_TYPE": "wayland"}, CLIENT),
        ([CLIENT], X11 | {"QT_QPA_PLATFORM": "wayland-egl"}, CLIENT),
        ([CLIENT, CURSOR], X11 | WAYLAND, CLIENT),
        (["libEGL.so.1"], {"QT_QPA_PLATFORM": "offscreen"}, "libegl1$"),
        ([], {}, "no display"),
    ],
)
def test_what_is_missing_is_named(computer, lacks, display, message):
    computer(lacks, display)
    with pytest.raises(InputError, match=f"(?s){message}"):
        system.check_system()


@pytest.mark.parametrize("lacks", [CLIENT, CURSOR])
def test_one_whole_platform_is_enough(computer, lacks):
    calls = computer([lacks], X11 | WAYLAND)
    system.check_system()
    install_libraries.install_libraries(window=True)
    assert calls() == []


@pytest.mark.parametrize(
    ("keys", "last"),
    [
        ({"user": 0}, "apt-get install -y --no-install-recommends libegl1"),
        ({}, "sudo env .* apt-get install .* libegl1"),
        ({"tools": ["dnf", "sudo"]}, "sudo env .* dnf install -y libglvnd-egl"),
    ],
)
def test_the_tests_get_only_what_they_lack(computer, keys, last):
    calls = computer(["libEGL.so.1", CURSOR], **keys)
    install_libraries.install_libraries(window=False)
    assert re.fullmatch(last, calls()[-1])


def test_without_sudo_a_display_library_is_downloaded(computer):
    calls = computer([CURSOR], tools=["apt-get"])
    install_libraries.install_libraries(window=True)
    assert calls()[-1].endswith(" download libxcb-cursor0")


@pytest.mark.parametrize("platform", system.FOR_DISPLAY)
def test_the_list_has_every_display_library_that_qt_links_to(platform):
    [plugin, *_] = Path(PySide6.__file__).parent.glob(f"Qt/plugins/platforms/libq{platform}*.so")
    linked = re.findall(rb"lib(?:xcb-|xkb|wayland-|X11)[\w-]*\.so\.\d+", plugin.read_bytes())
    listed = system.ALWAYS | system.FOR_DISPLAY[platform]
    assert linked and {name.decode() for name in linked} <= listed.keys()


@pytest.mark.slow
def test_the_installer_runs_before_anything_is_installed():
    root = Path(__file__).parents[3]
    command = [sys.executable, "-S", "-m", install_libraries.__name__, "--help"]
    done = subprocess.run(command, cwd=root, env={"PYTHONPATH": "core"}, capture_output=True)
    assert done.returncode == 0, done.stderr
