"""Run by an installation outside the checkout: every screen opens, and all that it ships loads."""

import sys
from pathlib import Path

from PySide6.QtTest import QTest

import bandit_gui
from bandit_core.config.presets import preset_names
from bandit_core.config.toml import load_preset
from bandit_core.lessons.catalogue import built_in
from bandit_gui.app.application import running_application
from bandit_gui.app.header import SCREENS
from bandit_gui.app.manual import Manual
from bandit_gui.app.manual_page import FOLDER


def main():
    assert Path(bandit_gui.__file__).is_relative_to(sys.prefix), "this is the checkout's code"
    presets, lessons = [load_preset(name) for name in preset_names()], built_in()
    assert presets and lessons
    assert not (problems := [entry.problem for entry in lessons if entry.problem]), problems
    errors = []
    with running_application("play") as (_, window):
        sys.excepthook = lambda _kind, error, _trace: errors.append(error)
        assert QTest.qWaitForWindowExposed(window)
        assert not window.windowIcon().pixmap(32).isNull()
        window.current.pull(0)
        for name in SCREENS:
            window.show_screen(name)
            QTest.qWait(300)
            image = window.grab().toImage().scaled(64, 36)
            colours = {image.pixel(x, y) for x in range(64) for y in range(36)}
            assert len(colours) > 10, f"{name} is blank"
        assert FOLDER.is_relative_to(sys.prefix) and (FOLDER / "images" / "play.png").is_file()
        manual = Manual(window)
        manual.open_page("glossary")
        assert "Regret" in manual.page.toPlainText()
    assert not errors, errors
    print(f"ok: {len(SCREENS)} screens, {len(presets)} presets, {len(lessons)} lessons")


if __name__ == "__main__":
    main()
