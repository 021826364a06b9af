import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest

from bandit_core.lessons import catalogue
from bandit_core.lessons.marking import winners
from bandit_gui.services.folders import data_folder


def shown(prose):
    return QTextDocumentFragment.fromHtml(prose.text()).toPlainText()


def click(button):
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def begin(learn, number):
    learn.tabs.side.turn_to("lessons")
    click(learn.tabs.guide.contents.buttons[number - 1])
    return learn.tabs.guide


def type_answer(guide, text):
    guide.page.box.entry.setText(text)
    QTest.keyClick(guide.page.box.entry, Qt.Key.Key_Return)


@pytest.mark.slow
def test_the_first_lesson_from_start_to_finish(learn, press, qtbot, make_window):
    guide = begin(learn, 1)
    assert guide.next.text() == "Skip"
    press(*"123451234533333")
    assert guide.next.text() == "Next"
    click(guide.next)
    type_answer(guide, "3.75")
    assert guide.page.box.verdict.text() == "✗ Not that. Try again."
    type_answer(guide, "3,33")
    click(guide.next)
    press("r")
    assert guide.page.done
    click(guide.next)
    click(guide.page.box.choices[0])
    assert "never falls" in shown(guide.page.box.why).replace("\n", " ")
    click(guide.next)
    assert learn.tabs.stage.name == "decision"
    click(guide.page.box.choices[1])
    assert learn.tabs.stage.name == "figure"
    qtbot.waitUntil(lambda: learn.tabs.stage.figure.results is not None, timeout=90_000)
    assert f"{learn.tabs.stage.figure.results[0].regret.mean:,.0f}" in shown(guide.page.box.why)
    click(guide.next)
    assert not guide.progress.of(guide.entry.key).done
    type_answer(guide, "4.5")
    click(guide.next)
    again = make_window("learn").current
    again.tabs.side.turn_to("lessons")
    assert [button.mark.text() for button in again.tabs.guide.contents.buttons[:2]] == ["✓", "2"]


def test_a_lesson_resumes_with_its_stage_set(learn, make_window):
    guide = begin(learn, 2)
    guide.turn(2)
    again = make_window("learn").current
    assert begin(again, 2).number == 2
    assert (again.model.replay.round, again.model.revealed) == (12, True)


@pytest.mark.slow
def test_a_pick_is_marked_by_the_live_ranking(learn, qtbot):
    guide = begin(learn, 8)
    guide.turn(1)
    click(guide.page.box.choices[0])
    qtbot.waitUntil(lambda: guide.page.box.right is not None, timeout=90_000)
    assert guide.page.box.right is False
    assert learn.tabs.stage.figure.ranking.model().index(3, 1).data() == "UCB1   ← your pick"


@pytest.mark.slow
@pytest.mark.parametrize("number", range(1, 11))
def test_every_step_of_a_lesson_can_be_completed(learn, qtbot, press, number):
    guide = begin(learn, number)
    key, steps = guide.entry.key, guide.entry.lesson.steps
    for step in steps:
        assert guide.page.step is step
        if step.task:
            qtbot.waitUntil(lambda: learn.model.trace is not None)
            assert not guide.page.task_done, step.title
            do(learn, step.task, press)
            qtbot.waitUntil(lambda: guide.page.task_done)
            learn.tabs.side.turn_to("lessons")
        if step.figure:
            qtbot.waitUntil(lambda: learn.tabs.stage.figure.results is not None, timeout=90_000)
        if step.question:
            answer(guide, step.question, learn.tabs.stage.figure.results)
            assert guide.page.box.verdict.text().startswith("✓"), step.title
            assert "{" not in shown(guide.page.box.why)
        assert "{" not in shown(guide.page.text)
        assert guide.next.isVisible()
        assert guide.next.text() == ("Finish" if step is steps[-1] else "Next"), step.title
        click(guide.next)
    assert guide.progress.of(key).done
    assert guide.contents.buttons[number - 1].mark.text() == "✓"


def answer(guide, question, results):
    if question.number is not None:
        type_answer(guide, str(question.number))
    else:
        click(
            guide.page.box.choices[winners(results)[0] if question.picks else question.answer - 1]
        )


def do(learn, task, press):
    """With the keys and controls that a student has."""
    model, replay, tabs = learn.model, learn.model.replay, learn.tabs
    if task.player:
        learn.controls.players.activated.emit(task.player - 1)
    for name, value in task.set.items():
        tabs.side.turn_to("choices")
        set_parameter(tabs.choices.form.fields[name], value)
    if task.view:
        tabs.stage.turn_to(task.view)
    if task.pulls:
        tabs.stage.history.text.appendPlainText("2:0 " * task.pulls)
    learn.setFocus()
    if task.predictions:
        press("P")
        for t in range(1, task.predictions + 1):
            model.go(t, type(replay.phase).SCORE)
            press(str(model.trace.pulled + 1))
    press(*{"reveal": "R", "drift": "D", "what-if": "3"}.get(task.action, ""))
    for _ in range(replay.round, task.round or 0):
        press("1" if replay.player.human else "Shift+Right")
    if replay.player.human and replay.round < (task.round or 0):
        press("1")  # The first pull stays in round 1.
    for _ in range(400 * (task.action == "find-exploring")):
        if not tabs.guide.page.task_done:
            press("Right")


def set_parameter(field, value):
    if field.given and not field.given.isChecked():
        field.given.click()
    box = field.single.widget.box
    box.setText(str(value))
    QTest.keyClick(box, Qt.Key.Key_Return)


@pytest.mark.slow
def test_every_task_is_open_when_reached_out_of_turn(learn, qtbot, press):
    guide = begin(learn, 1)
    assert len(catalogue.built_in()) == 10
    for entry in catalogue.built_in():
        guide.begin(entry)
        for number, step in enumerate(entry.lesson.steps):
            if step.task:
                guide.turn(number)
                qtbot.waitUntil(lambda: learn.model.trace is not None)
                assert not guide.page.task_done, step.title
                do(learn, step.task, press)
                qtbot.waitUntil(lambda: guide.page.task_done)


def test_a_broken_file_is_named_while_the_others_load(learn):
    (data_folder() / "lessons").mkdir(parents=True)
    ((data_folder() / "lessons") / "broken.toml").write_text("title = ")
    ((data_folder() / "lessons") / "mine.toml").write_text(catalogue.built_in()[0].text, "utf-8")
    learn.tabs.side.turn_to("lessons")
    assert len(learn.tabs.guide.contents.buttons) == 11
    assert learn.tabs.guide.contents.problems[0].text().startswith("broken.toml: ")


def test_a_copy_can_be_edited_and_dropped_on_the_window(window, learn, tmp_path):
    guide = begin(learn, 4)
    guide.save_copy(path := tmp_path / "copy.toml")
    path.write_text(path.read_text("utf-8").replace("This player", "<b>Al"), "utf-8")
    window.context.open_files([path])
    assert guide.entry.name == "copy.toml"
    assert shown(guide.page.text).startswith("<b>Al")
