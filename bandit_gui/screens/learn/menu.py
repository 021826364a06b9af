"""The Learn menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from bandit_core.errors import InputError
from bandit_core.explain.round_trace import Phase
from bandit_core.lessons.lesson import Control
from bandit_gui.screens.learn.export import TraceExport
from bandit_gui.screens.learn.lessons.model import LessonModel
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.tabs import Tabs
from bandit_gui.services.context import AppContext
from bandit_gui.widgets.actions import add_action
from bandit_gui.widgets.file_dialogs import show_folder
from bandit_gui.widgets.preset_menu import PresetMenu


class LearnMenu(QMenu):
    def __init__(
        self,
        parent: QWidget,
        context: AppContext,
        model: LearnModel,
        lessons: LessonModel,
        tabs: Tabs,
    ) -> None:
        super().__init__("&Learn", parent)
        self._context, self._model, self._lessons, self._tabs = context, model, lessons, tabs
        self._needs: list[tuple[QAction, set[Control]]] = []
        for text, phases, key in (("&Next", 1, "Right"), ("&Previous", -1, "Left")):
            move = partial(tabs.stage.move_by, phases * len(Phase))
            action = self._add({"step", "timeline"}, f"{text} round", move, f"Shift+{key}")
            action.setAutoRepeat(True)
        self._add({"timeline"}, "&First round", partial(model.go, 1, Phase.SCORE), "Home")
        self._add(
            {"timeline"}, "L&ast round", lambda: model.go(model.replay.span, Phase.UPDATE), "End"
        )
        self._add({"timeline"}, "&Go to a round", tabs.transport.type_round, "G")
        self.addSeparator()
        self._add(
            {"predict"}, "Pre&dict mode", lambda: model.set_predicting(not model.predicting), "P"
        )
        self._add({"what-if"}, "&What if", partial(tabs.stage.turn_to, "what-if"), "W")
        self._add({"tabs"}, "Type a &history", tabs.stage.type_history, "H")
        add_action(self, "&Export the trace as CSV…", self._export, "Ctrl+E")
        presets = PresetMenu(self)
        presets.chosen.connect(partial(context.open_setup, "learn"))
        self.addMenu(presets)
        self.addSeparator()
        add_action(self, "&Lessons", tabs.show_lessons, "L")
        add_action(self, "&Open a lesson file…", self._open_lesson)
        add_action(self, "&Copy this lesson to edit…", self._copy_lesson)
        add_action(self, "&Show my lessons folder", lambda: show_folder(self._lessons_folder()))
        add_action(self, "Forget &my progress", self._forget)
        self.addSeparator()
        add_action(self, "P&ractise exercises", partial(tabs.side.turn_to, "practice"), "E")
        add_action(self, "Make e&xercise sheets…", lambda: tabs.practice.make_sheets())
        tabs.arranged.connect(self._enable)
        self._enable()

    def _add(
        self, controls: set[Control], text: str, slot: Callable[[], object], key: str
    ) -> QAction:
        """An action that needs a game on show, and in a lesson any of these controls."""
        self._needs.append((action := add_action(self, text, slot, key), controls))
        return action

    def _enable(self) -> None:
        for action, controls in self._needs:
            action.setEnabled(self._tabs.staged and bool(controls & self._model.controls))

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
        read = self._tabs.guide.open_file
        self._context.files.ask_to_open("Open a lesson", "Lessons (*.toml)", read)

    def _copy_lesson(self) -> None:
        guide, entry = self._tabs.guide, self._lessons.entry
        if entry is None:
            raise InputError("Open the lesson that you want to copy first.")
        suggestion = self._lessons_folder() / f"my-{entry.name}"
        self._context.files.ask_to_save("Copy the lesson", suggestion, guide.save_copy)

    def _lessons_folder(self) -> Path:
        (folder := self._tabs.guide.folder).mkdir(parents=True, exist_ok=True)
        return folder

    def _forget(self) -> None:
        self._lessons.progress.forget()
        self._lessons.leave()
