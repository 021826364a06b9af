"""Whole lessons, taken by keyboard alone."""

from itertools import product
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bandit_core.explain.round_trace import Phase
from bandit_core.lessons import catalogue
from bandit_core.lessons.marking import winners

RELEASED = sorted((Path(__file__).parents[2] / "fixtures" / "lessons").glob("*.toml"))


def shown(prose):
    return QTextDocumentFragment.fromHtml(prose.text()).toPlainText()


def type_in(text):
    QTest.keyClicks(QApplication.focusWidget(), text)


class Student:
    def __init__(self, learn, qtbot, press):
        self.learn, self.qtbot, self.press = learn, qtbot, press
        self.lessons, self.guide = learn.lessons, learn.tabs.guide

    def settle(self):
        """Wait for the game and the figure."""
        attempt, model = self.lessons.attempt, self.learn.model
        QApplication.processEvents()
        self.qtbot.waitUntil(
            lambda: model.trace is not None and (attempt.measured or not attempt.step.figure),
            timeout=120_000,
        )

    def do_step(self):
        attempt, page = self.lessons.attempt, self.guide.page
        step = attempt.step
        self.settle()
        assert not self.lessons.departure, step.title
        if step.predict:
            self.answer()
        if step.task:
            assert not attempt.task_done, f"{step.title}: done before it was begun"
            self.do_task(step.task)
            assert attempt.task_done, f"{step.title}: could not be done"
        if step.check:
            self.answer()
        self.settle()
        prose = [page.text, page.asked, page.why, *([page.box.why] if page.box else [])]
        assert not any("{" in shown(each) for each in prose), step.title
        assert self.guide.next.text() == "Next"
        assert not self.lessons.departure, step.title

    def answer(self):
        attempt = self.lessons.attempt
        question = attempt.step.question
        if question.number is not None:
            type_in(str(question.number))
            self.press("Return")
        else:
            right = winners(attempt.results)[0] if question.picks else question.answer - 1
            self.press(chr(ord("A") + right))
        assert self.guide.page.box.verdict.text().startswith("✓"), attempt.step.title

    def do_task(self, task):
        learn, press, attempt = self.learn, self.press, self.lessons.attempt
        if task.player:
            self.tab_to(learn.controls.players)
            ahead = task.player - 1 - learn.controls.players.currentIndex()
            press(*["Down"] * ahead, *["Up"] * -ahead, "Esc")
        if task.view:
            learn.tabs.stage.turn_to(task.view)
        if task.pulls:
            type_in(" 2:0" * task.pulls)
            self.qtbot.waitUntil(lambda: attempt.task_done)
        if task.predictions:
            self.predict(task.predictions)
        press(
            *{"reveal": ["R"], "drift": ["D"], "what-if": [str(task.machine or 3)]}.get(
                task.action, []
            )
        )
        if attempt.step.sliders and (
            task.goal or task.set or task.machine or task.action in ("slide", "find-exploring")
        ):
            self.slide(task)
        elif task.set:
            self.retune(task.set)
        self.play_on(task)

    def play_on(self, task):
        model, attempt = self.learn.model, self.lessons.attempt
        if (task.round or 0) > 100 and "timeline" in model.controls and not attempt.task_done:
            self.press("End")
        for turn in range(400):
            self.settle()
            if attempt.task_done:
                return
            if task.action == "luck":
                self.press("Ctrl+N")
            elif model.replay.player.human:
                self.press(str(self.machine_for(task, turn)))
            else:
                self.press(
                    "Right" if task.action == "find-exploring" or task.machine else "Shift+Right"
                )

    def machine_for(self, task, turn):
        game = self.learn.model.replay.game
        if task.goal and (task.goal.measure == "winnings" or task.goal.below is not None):
            return game.means.argmax() + 1
        return task.machine or turn % game.spec.size + 1

    def predict(self, count):
        model = self.learn.model
        self.press("P")
        while model.right < count:
            self.settle()
            if model.question and model.replay.phase is Phase.SCORE:
                self.press(str(model.trace.pulled + 1))
            elif model.question:
                type_in(str(model.trace.known(Phase.UPDATE)[0][model.trace.pulled]))
                self.press("Return")
            else:
                self.press("Right")

    def slide(self, task):
        """Type what is asked for, or else try the sliders coarsely and then more finely."""
        attempt, sliders = self.lessons.attempt, self.guide.page.sliders
        assert sliders[0].slider.hasFocus()
        for spec, slider in zip(attempt.step.sliders, sliders, strict=True):
            if spec.parameter in task.set:
                self.tab_to(slider.box)
                type_in(str(task.set[spec.parameter]))
                self.press("Return", "Esc")
        self.settle()
        for parts in (3, 7, 20):
            for shares in product(range(parts + 1), repeat=len(sliders)):
                if attempt.task_done or (
                    "slide" in attempt.actions and task.round and not task.goal
                ):
                    return
                for slider, share in zip(sliders, shares, strict=True):
                    self.tab_to(slider.slider)
                    self.press("Home", *["Up"] * (slider.slider.maximum() * share // parts))
                self.settle()

    def retune(self, parameters):
        tabs = self.learn.tabs
        tabs.side.turn_to("choices")
        for name, value in parameters.items():
            box = tabs.choices.form.fields[name].single.widget.box
            box.setText(str(value))
            QTest.keyClick(box, Qt.Key.Key_Return)
        self.learn.setFocus()
        self.press("L")

    def tab_to(self, control):
        for _ in range(60):
            if not control.hasFocus():
                self.press("Tab")
        assert control.hasFocus()


@pytest.fixture
def student(learn, qtbot, press):
    return Student(learn, qtbot, press)


def finish(student):
    lessons = student.lessons
    for step in lessons.lesson.steps:
        assert lessons.attempt.step is step
        student.do_step()
        student.press("Return")
    assert lessons.attempt is None
    assert lessons.progress.of(lessons.entry.key).done


@pytest.mark.slow
@pytest.mark.parametrize("entry", catalogue.built_in(), ids=lambda entry: entry.name)
def test_a_lesson_can_be_finished_by_keyboard(window, student, entry):
    window.context.open_lesson(Path(entry.name).stem)
    finish(student)


@pytest.mark.slow
@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.name)
def test_so_can_a_released_one(window, student, path):
    window.context.open_files([path])
    finish(student)


@pytest.mark.slow
def test_so_can_the_manuals(take, student, manual):
    guide = take(manual)
    finish(student)
    assert "Too little exploring" in shown(guide.page.text)
