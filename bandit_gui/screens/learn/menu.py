"""The Learn menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from bandit_core.errors import InputError
from bandit_core.explain.round_trace import Phase
from bandit_gui.screens.learn.export import TraceExport
from bandit_gui.screens.learn.lessons.guide import lessons_folder
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.file_dialogs import (
    ask_file_to_open,
    ask_file_to_save,
    show_folder,
)
from bandit_gui.widgets.preset_menu import PresetMenu

if TYPE_CHECKING:
    from bandit_gui.screens.learn.screen import LearnScreen


class LearnMenu(QMenu):
    def __init__(self, screen: LearnScreen) -> None:
        super().__init__("&Learn", screen)
        self._screen, model = screen, screen.model
        for text, phases, key in (("&Next", 1, "Right"), ("&Previous", -1, "Left")):
            move = partial(screen.move_by, phases * len(Phase))
            add_action(self, f"{text} round", move, f"Shift+{key}").setAutoRepeat(True)
        add_action(self, "&First round", partial(model.go, 1, Phase.SCORE), "Home")
        add_action(self, "L&ast round", lambda: model.go(model.replay.span, Phase.UPDATE), "End")
        self.addSeparator()
        add_action(self, "Pre&dict mode", screen.controls.predict.click, "P")
        add_action(self, "&What if", partial(screen.tabs.stage.turn_to, "what-if"), "W")
        add_action(self, "Type a &history", screen.tabs.type_history, "H")
        add_action(self, "&Export the trace as CSV…", self._export, "Ctrl+E")
        presets = PresetMenu(self)
        presets.chosen.connect(screen.open_setup)
        self.addMenu(presets)
        self.addSeparator()
        add_action(self, "&Lessons", screen.tabs.show_lessons, "L")
        add_action(self, "&Open a lesson file…", self._open_lesson)
        add_action(self, "&Copy this lesson to edit…", self._copy_lesson)
        add_action(self, "&Show my lessons folder", self._show_folder)
        add_action(self, "Forget &my progress", self._forget)

    def _export(self) -> None:
        context, replay = self._screen.context, self._screen.model.replay
        if not replay.game.rounds:
            raise InputError("No round has been played yet. Step or scrub ahead first.")
        suggestion = context.files.folder() / f"trace-{replay.player.policy.name}.csv"
        ask_file_to_save(
            context.window, "Export the trace", suggestion, partial(TraceExport, context, replay)
        )

    def _open_lesson(self) -> None:
        context, show = self._screen.context, self._screen.tabs.open_lesson
        ask_file_to_open(
            context.window, "Open a lesson", context.files.folder(), "Lessons (*.toml)", show
        )

    def _copy_lesson(self) -> None:
        guide = self._screen.tabs.guide
        if guide.entry is None:
            raise InputError("Open the lesson that you want to copy first.")
        lessons_folder().mkdir(parents=True, exist_ok=True)
        suggestion = lessons_folder() / f"my-{guide.entry.name}"
        ask_file_to_save(
            self._screen.context.window, "Copy the lesson", suggestion, guide.save_copy
        )

    def _show_folder(self) -> None:
        lessons_folder().mkdir(parents=True, exist_ok=True)
        show_folder(lessons_folder())

    def _forget(self) -> None:
        self._screen.tabs.guide.progress.forget()
        self._screen.tabs.guide.list_all()
