"""A lesson under way: the step on show, its scene, and what the student has done in it."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from bandit_core.config.setup import Setup
from bandit_core.explain.replay import Replay
from bandit_core.lab import Results
from bandit_core.lessons.catalogue import LessonFile
from bandit_core.lessons.lesson import Lesson, Mask, Step
from bandit_core.lessons.marking import is_done, is_right
from bandit_core.lessons.placeholders import fill_in
from bandit_core.lessons.scene import ALL_CONTROLS, Scene, departure, intended, offered, scene_at
from bandit_core.lessons.screen_state import ScreenState
from bandit_core.lessons.sliders import slid
from bandit_core.numerics.rng import fresh_seed
from bandit_gui.screens.learn.lessons.progress import LessonProgress
from bandit_gui.screens.learn.model import LearnModel

_REPLAY_SECONDS = 0.035  # more than a slice, or the stage would flicker under a dragged slider
_TRIES = 2  # the first wrong answer earns the hint, and the second the working


class Attempt:
    """What the student has done since a step was entered."""

    def __init__(self, step: Step, scene: Scene) -> None:
        self.step, self.scene = step, scene
        self.values = [slider.first_value(step.setups(scene.setup)) for slider in step.sliders]
        self.seed = scene.setup.seed
        self.actions: set[str] = set()
        self.answers: list[float] = []
        self.results: Results | None = None  # the latest, which may trail a slider
        self.first_results: Results | None = None  # which mark a pick, whatever is slid later
        self.measured = False  # whether they are for the sliders as they stand
        self.task_done = step.task is None
        self.task_skipped = self.gave_up = self.settled = False

    @property
    def right(self) -> bool | None:
        """None before an answer, and while it waits for the figure."""
        question = self.step.question
        if question is None or not self.answers:
            return None
        return is_right(question, self.answers[-1], self.first_results)

    @property
    def asking(self) -> bool:
        """Whether the question is on show. A check waits for the task."""
        after_task = self.task_done or self.task_skipped
        return self.step.predict is not None or (self.step.check is not None and after_task)

    @property
    def predicting(self) -> bool:
        """The sliders and the task wait for a prediction."""
        return self.step.predict is not None and not self.settled

    @property
    def done(self) -> bool:
        return (self.task_done or self.task_skipped) and (self.settled or not self.step.question)

    @property
    def masks(self) -> frozenset[Mask]:
        if self.settled or not self.step.question:
            return frozenset()
        hidden: list[Mask] = ["figure"] if self.predicting else []
        return frozenset([*self.step.question.mask, *hidden])

    def settles(self) -> bool:
        question = self.step.question
        tries = 1 if self.step.predict and question and not question.hint else _TRIES
        spent = len(self.answers) >= tries
        return self.gave_up or spent or bool(self.right)

    def game_setup(self) -> Setup:
        return slid(self.scene.setup.changed(seed=self.seed), self.step.sliders, self.values)

    def figure_setup(self) -> Setup | None:
        figure = self.step.figure
        return slid(figure.setup, self.step.sliders, self.values) if figure else None


class LessonModel(QObject):
    """With no `entry` no lesson is open, and with no `attempt` it is at its recap."""

    turned = Signal()
    """Another page: a step, a recap, or none."""
    staged = Signal()
    """The scene asks for its views."""
    slid = Signal()
    """The figure wants simulating again."""
    changed = Signal()

    def __init__(self, game: LearnModel, progress: LessonProgress) -> None:
        super().__init__(game)
        self._game, self.progress = game, progress
        self.entry: LessonFile | None = None
        self.attempt: Attempt | None = None
        self.number = 0
        self.departure = ""  # how the screen has left the step's scene, if it has
        self._view, self._typed = "decision", 0
        self._left: dict[int, Scene] = {}
        self._before: tuple[Replay, bool] | None = None
        self._policies: list[object] = []
        self._staging = False
        # A drag's many values cost one replay for each turn of the event loop.
        self._sliding = QTimer(self, singleShot=True, interval=0)
        self._sliding.timeout.connect(self._follow_sliders)
        game.changed.connect(self._watch)
        game.progressed.connect(self._watch)
        game.drifted.connect(lambda: self._note("drift"))

    @property
    def lesson(self) -> Lesson:
        assert self.entry and self.entry.lesson
        return self.entry.lesson

    def begin(self, entry: LessonFile) -> None:
        """At the step where it was left."""
        self._before = self._before or (self._game.replay, self._game.revealed)
        self.entry, self.attempt, self._left = entry, None, {}
        self._game.in_lesson = True
        self.turn(min(self.progress.of(entry.key).step, len(self.lesson.steps) - 1))

    def leave(self) -> None:
        """Bring back the game that was on show before the lesson."""
        self.entry = self.attempt = None
        self._game.in_lesson = False
        self._game.restrict(ALL_CONTROLS)
        if self._before:
            self._game.set_scene(*self._before)
        self._before = None
        self.turned.emit()

    def turn(self, number: int) -> None:
        assert self.entry
        if self.attempt and number != self.number:
            self._left[self.number] = self._now()
        steps = self.lesson.steps
        self.number, self.attempt = min(max(number, 0), len(steps)), None
        self._left = {n: scene for n, scene in self._left.items() if n < self.number}
        self.progress.reach(self.entry.key, self.number % len(steps))
        if self.number < len(steps):
            scene = scene_at(self.lesson, self.number, self._left)
            self.attempt = Attempt(steps[self.number], scene)
            self._stage(scene, seconds=0)  # Building the page takes time enough.
            self._view, self._typed = scene.view, 0
        self.turned.emit()
        if self.attempt:
            self.staged.emit()
            self._watch()

    def go_on(self) -> None:
        """To the next page, or past a task to the check that waits for it."""
        attempt = self.attempt
        if attempt and attempt.step.check and not attempt.asking:
            attempt.task_skipped = True
            self._watch()
        else:
            self.turn(self.number + 1)

    def reset(self) -> None:
        self.turn(self.number)

    def slide(self, slider: int, value: float) -> None:
        assert self.attempt
        self.attempt.values[slider], self.attempt.measured = value, False
        self._sliding.start()

    def new_luck(self) -> None:
        assert self.attempt
        self.attempt.seed = fresh_seed(self.attempt.seed)
        scene, now = self.attempt.scene, self._now()
        self.attempt.actions.add("luck")
        self._stage(replace(now, drifts=scene.drifts) if scene.setup.players else scene)
        self._watch()

    def answer(self, answer: float) -> None:
        """The number typed, or a choice from 1. The same wrong answer costs no second try."""
        attempt = self.attempt
        if attempt and attempt.asking and not attempt.settled and answer not in attempt.answers:
            attempt.answers.append(answer)
            self._watch()

    def give_up(self) -> None:
        assert self.attempt
        self.attempt.gave_up = True
        self._watch()

    def set_results(self, results: Results, current: bool) -> None:
        """A slider that was moved before the figure's first results has waited for them."""
        if (attempt := self.attempt) is None:
            return
        overdue = attempt.first_results is None and "slide" in attempt.actions
        attempt.results, attempt.first_results = results, attempt.first_results or results
        attempt.measured = current and not (overdue or self._sliding.isActive())
        if overdue:
            self.slid.emit()
        self._watch()

    def set_view(self, view: str, typed_pulls: int) -> None:
        self._view, self._typed = view, typed_pulls
        self._watch()

    def state(self) -> ScreenState:
        game, attempt = self._game, self.attempt
        assert attempt
        return ScreenState(
            game.replay,
            game.trace,
            self._view,
            game.revealed,
            game.right if game.predicting else 0,
            self._typed,
            attempt.values,
            attempt.results if attempt.measured else None,
            frozenset(attempt.actions),
        )

    def filled(self, text: str) -> str:
        assert self.attempt
        return fill_in(text, self.attempt.results, self.state())

    def _now(self) -> Scene:
        assert self.attempt
        return self.attempt.scene.as_left(self._game.replay, self._game.revealed)

    def _stage(self, scene: Scene, seconds: float = _REPLAY_SECONDS) -> None:
        attempt, game = self.attempt, self._game
        assert attempt
        replay = replace(scene, setup=attempt.game_setup()).replay()
        self._policies, self._staging = [player.policy for player in replay.players], True
        try:
            self._restrict()
            game.set_scene(replay, scene.revealed, seconds)
        finally:
            self._staging = False

    def _restrict(self) -> None:
        """Nothing moves while a prediction is awaited, or the screen would make it."""
        attempt = self.attempt
        assert attempt
        step = attempt.step
        step = step.model_copy(update={"task": None}) if attempt.predicting else step
        self._game.restrict(offered(self.lesson, step, attempt.scene), attempt.masks)

    def _follow_sliders(self) -> None:
        if self.attempt:
            self.attempt.actions.add("slide")
            self._stage(self._now())
            if self.attempt.first_results:
                self.slid.emit()
            self._watch()

    def _note(self, action: str) -> None:
        if self.attempt:
            self.attempt.actions.add(action)
            self._watch()

    def _watch(self) -> None:
        attempt = self.attempt
        if attempt is None or self._staging:
            return
        assert self.entry
        step = attempt.step
        if step.question and not attempt.settled and attempt.settles():
            self._settle(attempt)
        if step.task and not attempt.task_done and not attempt.predicting:
            attempt.task_done = is_done(step.task, self.state(), step.figure is not None)
        self.departure = self._departure(attempt)
        last = self.number == len(self.lesson.steps) - 1
        if last and attempt.done and not self.progress.of(self.entry.key).done:
            self.progress.reach(self.entry.key, self.number, done=True)
        self.changed.emit()

    def _settle(self, attempt: Attempt) -> None:
        now = self._now().settled(attempt.step)
        attempt.settled, attempt.scene = True, attempt.scene.settled(attempt.step)
        if attempt.step.question and attempt.step.question.then:
            self._stage(now)
        else:
            self._restrict()
        self.staged.emit()

    def _departure(self, attempt: Attempt) -> str:
        replay, allowed = self._game.replay, intended(self.lesson, attempt.step, attempt.scene)
        policies = [player.policy for player in replay.players if player is not replay.branch]
        if policies != self._policies and "tabs" not in allowed:
            return "The players are no longer those of this step."
        return departure(attempt.scene, self._now(), allowed)
