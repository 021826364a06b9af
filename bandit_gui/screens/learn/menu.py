"""The Learn menu."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from bandit_core.errors import InputError
from bandit_core.explain.round_trace import Phase
from bandit_gui.screens.learn.export import TraceExport
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.tabs import Tabs
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.file_dialogs import (
    show_folder,
)
from bandit_gui.widgets.preset_menu import PresetMenu


class LearnMenu(QMenu):
    def __init__(self, parent: QWidget, context: AppContext, model: LearnModel, tabs: Tabs) -> None:
        super().__init__("&Learn", parent)
        self._context, self._model, self._tabs = context, model, tabs
        for text, phases, key in (("&Next", 1, "Right"), ("&Previous", -1, "Left")):
            move = partial(tabs.stage.move_by, phases * len(Phase))
            add_action(self, f"{text} round", move, f"Shift+{key}").setAutoRepeat(True)
        add_action(self, "&First round", partial(model.go, 1, Phase.SCORE), "Home")
        add_action(self, "L&ast round", lambda: model.go(model.replay.span, Phase.UPDATE), "End")
        self.addSeparator()
        add_action(self, "Pre&dict mode", lambda: model.set_predicting(not model.predicting), "P")
        add_action(self, "&What if", partial(tabs.stage.turn_to, "what-if"), "W")
        add_action(self, "Type a &history", tabs.stage.type_history, "H")
        add_action(self, "&Export the trace as CSV…", self._export, "Ctrl+E")
        presets = PresetMenu(self)
        presets.chosen.connect(model.open_setup)
        self.addMenu(presets)
        self.addSeparator()
        add_action(self, "&Lessons", tabs.show_lessons, "L")
        add_action(self, "&Open a lesson file…", self._open_lesson)
        add_action(self, "&Copy this lesson to edit…", self._copy_lesson)
        add_action(self, "&Show my lessons folder", lambda: show_folder(self._lessons_folder()))
        add_action(self, "Forget &my progress", self._forget)

    def _export(self) -> None:
        replay = self._model.replay
        if not replay.game.rounds:
            raise InputError("No round has been played yet. Step or scrub ahead first.")
        name, export = (
            f"trace-{replay.player.policy.name}.csv",
            partial(TraceExport, self._context, replay),
        )
        self._context.files.ask_to_save("Export the trace", name, export)

    def _open_lesson(self) -> None:
        self._context.files.ask_to_open("Open a lesson", "Lessons (*.toml)", self._tabs.open_lesson)

    def _copy_lesson(self) -> None:
        guide = self._tabs.guide
        if guide.entry is None:
            raise InputError("Open the lesson that you want to copy first.")
        suggestion = self._lessons_folder() / f"my-{guide.entry.name}"
        self._context.files.ask_to_save("Copy the lesson", suggestion, guide.save_copy)

    def _lessons_folder(self) -> Path:
        (folder := self._tabs.guide.folder).mkdir(parents=True, exist_ok=True)
        return folder

    def _forget(self) -> None:
        self._tabs.guide.progress.forget()
        self._tabs.guide.list_all()
