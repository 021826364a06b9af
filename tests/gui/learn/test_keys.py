"""What a student without a mouse, or a lecturer with a clicker, needs of the lessons."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bandit_core.lessons import catalogue


@pytest.fixture
def step(window, learn):
    def turn(stem, title):
        window.context.open_lesson(stem)
        learn.lessons.turn([each.title for each in learn.lessons.lesson.steps].index(title))
        QApplication.processEvents()
        return learn.tabs.guide.page

    return turn


@pytest.mark.parametrize(("key", "place"), [("6", 5), ("0", 9)])
def test_a_digit_opens_that_lesson(make_window, press, key, place):
    learn = make_window("learn").current
    press(key)
    assert learn.lessons.entry.name == catalogue.built_in()[place].name


def test_the_keys_that_a_task_names_do_it(step, learn, press):
    page = step("07-drift", "The world moves")
    assert "D drift" in page.keys.text() and "G go to a round" in page.keys.text()
    press("D", "G", *"900", "Return")
    assert (learn.model.replay.round, learn.lessons.number) == (900, 0)
    assert not page.keys.isVisible()
    press("Return")
    assert learn.lessons.number == 1


def test_enter_goes_on_after_a_value_typed_beside_a_slider(step, learn, press, qtbot):
    step("06-confidence-bounds", "Why the bonus works")
    number = learn.lessons.number
    press("Tab", *"0.8", "Return")
    qtbot.waitUntil(lambda: learn.lessons.attempt.done)
    press("Return")
    assert learn.lessons.number == number + 1


def test_a_pull_typed_as_the_task_says_joins_the_history(step, qtbot):
    page = step("06-confidence-bounds", "Check your homework")
    QTest.keyClicks(QApplication.focusWidget(), "2:0")
    qtbot.waitUntil(lambda: page.standing.text() == "6 of 10")


def test_a_clicker_shows_the_answer_before_it_turns_the_page(window, step, learn, press):
    window.context.set_presenting(True)
    page = step("06-confidence-bounds", "Work one out")
    press("PgDown")
    assert learn.tabs.guide.page is page and page.box.verdict.text() == "It is 3.035."
    press("PgDown")
    assert learn.tabs.guide.page is not page


def test_a_pick_is_marked_while_its_race_is_simulated(step, press):
    page = step("06-confidence-bounds", "Miller's race")
    press("B")
    assert [choice.mark.text() for choice in page.box.choices] == ["A", "…", "C", "D"]


@pytest.mark.parametrize("size", [(1024, 640), (1280, 720)])
def test_the_drift_button_leaves_room_for_the_regret(window, step, learn, press, qtbot, size):
    window.resize(*size)
    step("07-drift", "The world moves")
    press("D", "End")
    totals = learn.transport.totals
    qtbot.waitUntil(lambda: not learn.model.busy and "Regret" in totals.text())
    assert totals.fontMetrics().horizontalAdvance(totals.text()) <= totals.width()
