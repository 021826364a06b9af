"""The Learn screen: what the keys, the menus and the other screens do to its model."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from bandit_core.config.setup import Setup
from bandit_core.game.game import Game
from bandit_core.lessons.catalogue import built_in_lesson, is_lesson
from bandit_core.lessons.lesson import Control
from bandit_core.policies import Policy
from bandit_gui.screens.learn.header import LearnControls
from bandit_gui.screens.learn.lessons.model import LessonModel
from bandit_gui.screens.learn.lessons.progress import LessonProgress
from bandit_gui.screens.learn.menu import LearnMenu
from bandit_gui.screens.learn.model import LearnModel
from bandit_gui.screens.learn.tabs import Tabs
from bandit_gui.services.context import AppContext
from bandit_gui.services.pictures import PictureMenu
from bandit_gui.services.screen import Hook, Screen
from bandit_gui.widgets.actions import add_action

_CONTROLS: dict[Hook, set[Control]] = {  # a key works in a step that has any of these
    "pull": {"pull", "what-if", "predict"},
    "step": {"step", "timeline"},
    "back": {"step", "timeline"},
    "run_or_pause": {"step"},
    "drift": {"drift"},
    "reveal": {"reveal"},
    "new": {"luck"},
}


class LearnScreen(Screen):
    foot = 140  # the buttons, the timeline and the sentence

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.model = model = LearnModel(self)
        self.lessons = LessonModel(model, LessonProgress(context.settings))
        self.tabs = Tabs(context, model, self.lessons)
        self.transport, self.controls = self.tabs.transport, LearnControls(context, model)
        self.transport.luck_wanted.connect(self.new)
        self.tabs.focus_released.connect(self.setFocus)
        self.tabs.arranged.connect(self._arranged)
        model.altered.connect(context.autosave)
        model.refused.connect(context.toast)
        model.drifted.connect(self._drifted)
        context.policies_changed.connect(model.reload_policies)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 4, 10, 8)
        column.addWidget(self.tabs)
        model.resume()

    def can(self, hook: Hook) -> bool:
        if not self.tabs.staged:
            return False
        return hook not in _CONTROLS or bool(_CONTROLS[hook] & self.model.controls)

    def step(self) -> None:
        self.tabs.stage.move_by(1)

    def back(self) -> None:
        self.tabs.stage.move_by(-1)

    def run_or_pause(self) -> None:
        self.model.set_running(not self.model.running)

    def reveal(self) -> None:
        self.model.set_revealed(not self.model.revealed)

    def pull(self, machine: int) -> None:
        self.model.pull(machine)

    def drift(self) -> None:
        self.model.drift()

    def new(self) -> None:
        if self.lessons.attempt:
            self.lessons.new_luck()
        else:
            self.model.new_game()

    def save(self) -> None:
        self.context.save_game(self.current_game())

    def save_as(self) -> None:
        self.context.save_game(self.current_game(), ask=True)

    def open_game(self, game: Game, round: int | None = None, player: int | None = None) -> None:
        self.model.open_game(game, round, player)

    def open_setup(self, setup: Setup, path: Path | None = None) -> None:
        self.model.open_setup(self.context.one_problem(setup))

    def open_lesson(self, stem: str) -> None:
        self.lessons.begin(built_in_lesson(stem))

    def seat_policy(self, policy: Policy) -> None:
        self.model.seat(policy)

    def claim_files(self, paths: Sequence[Path]) -> bool:
        if len(paths) == 1 and is_lesson(paths[0]):
            self.tabs.guide.open_file(paths[0])
            return True
        return False

    def current_game(self) -> Game:
        return self.model.replay.game

    def header_controls(self) -> QWidget:
        return self.controls

    def menus(self) -> list[QMenu]:
        menu = LearnMenu(self, self.context, self.model, self.lessons, self.tabs)
        slides = add_action(menu, "Save &rounds as slides…", self._save_slides, "Ctrl+Shift+E")
        slides.setEnabled(self.tabs.staged)
        self.tabs.arranged.connect(lambda: slides.setEnabled(self.tabs.staged))
        PictureMenu(self.context, self).add_to(menu, slides)
        return [menu]

    def shortcuts(self) -> list[tuple[str, str]]:
        return [
            ("1 – 9, 0", "Predict that machine, or else force it as a what-if"),
            ("1 – 9, 0", "In the list of lessons, open that one"),
            ("A, B, C…", "In a lesson, choose that answer"),
            ("Enter", "In a lesson, check the answer, or go on"),
            ("PgDown, PgUp", "In a lesson, turn the page"),
        ]

    def greet(self) -> None:
        if self.lessons.progress.newcomer:
            self.tabs.show_lessons()

    def shown(self) -> None:
        self.model.resume()
        if self.tabs.side.name == "lessons":
            self.tabs.guide.take_focus()

    def hidden(self) -> None:
        self.model.stop()

    def shutdown(self) -> None:
        self.model.stop()

    def _save_slides(self) -> None:
        # Learn opens sooner without Pillow.
        from bandit_gui.screens.learn.slides_dialog import ask_for_slides

        ask_for_slides(self.context, self.model)

    def _arranged(self) -> None:
        self.controls.set_staged(self.tabs.staged)
        self.abilities_changed.emit()

    def _drifted(self, after: int) -> None:
        self.context.toast(f"The machines change after round {after:,}.")
