from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bandit_core.config.toml import load_preset
from bandit_core.lessons import catalogue
from bandit_gui.services.folders import data_folder

RELEASED = Path(__file__).parents[2] / "fixtures" / "lessons" / "01-the-problem.toml"
HEAD = """
title = "Mine"
controls = []
[setup]
machines = { kind = "bernoulli", p = [0.1, 0.3, 0.7, 0.2, 0.1], payout = 5 }
rounds = 100
runs = 50
"""
ALGORITHM = 'players = [{ policy = "epsilon-greedy" }]\n'
THIRDS = """
[[steps]]
show = { pulls = [3, 3, 3] }
controls = ["pull"]
[steps.check]
ask = "Ten thirds?"
number = 3.333
hint = "Divide."
why = "It is 10/3."
mask = ["q", "sentence"]
then = { reveal = true }
[[steps]]
"""


def shown(prose):
    return QTextDocumentFragment.fromHtml(prose.text()).toPlainText().strip()


def click(button):
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def test_a_newcomer_meets_the_lessons_and_others_a_round_without_ties(make_window, press):
    learn = make_window("learn").current
    assert not learn.tabs.stage.isVisible()
    press("1", "Return")
    assert (learn.lessons.entry.name, learn.lessons.number) == (catalogue.built_in()[0].name, 0)
    press("PgDown", "PgDown", "PgDown")
    step = learn.lessons.number
    again = make_window("learn").current
    assert again.tabs.guide.page.start.text() == "Continue lesson 1"
    press("Return")
    assert again.lessons.number == step > 0
    again.lessons.progress.reach(again.lessons.entry.key, 0, done=True)
    later = make_window("learn").current
    assert later.tabs.stage.isVisible()
    assert len(later.model.trace.leaders) == 1 and any(later.model.trace.decision.q)


def test_a_recap_leads_to_the_next_lesson(window, learn, press):
    first, second = catalogue.built_in()[:2]
    window.context.open_lesson(Path(first.name).stem)
    learn.lessons.turn(len(first.lesson.steps))
    press("PgUp")
    assert learn.lessons.number == len(first.lesson.steps) - 1
    learn.lessons.turn(len(first.lesson.steps))
    press("Return")
    assert (learn.lessons.entry.name, learn.lessons.number) == (second.name, 0)


def test_typing_an_answer_pulls_nothing_and_enter_goes_on(take, learn, press):
    take(HEAD + THIRDS)
    decision = learn.tabs.stage.decision
    press("Return")
    assert (decision.machines.faces[2].q, decision.caption.isVisible()) == ("–", False)
    press(*"10/3", "Return")
    assert (learn.model.replay.game.rounds, learn.lessons.attempt.right) == (3, True)
    assert decision.machines.faces[2].q != "–" and learn.model.revealed
    press("Return")
    assert learn.lessons.number == 1


def test_a_wrong_answer_earns_the_hint_and_then_the_working(take, press):
    box = take(HEAD + THIRDS).page.box
    press("?", "Return")
    assert (box.verdict.text(), shown(box.why)) == ('"?" is not a number.', "")
    press("3", "Return", "Return")
    assert shown(box.why) == "Divide."
    press("4", "Return")
    assert (box.verdict.text(), shown(box.why)) == ("✗ Not that. It is 3.333.", "It is 10/3.")


def test_letters_choose_before_they_drift(take, learn, press):
    question = 'check = { ask = "?", choices = ["1", "2", "3", "4"], answer = 4 }'
    take(f'{HEAD}[[steps]]\ncontrols = ["drift"]\n{question}')
    press("D")
    assert learn.lessons.attempt.right and not learn.model.replay.game.added_drifts
    press("D")
    assert learn.model.replay.game.added_drifts


def test_a_history_waits_for_the_choice_and_starts_again_on_reset(take, learn, press, qtbot):
    guide = take(
        f"{HEAD}{ALGORITHM}[[steps]]\nshow = {{ view = 'history', history = '1:5' }}\n"
        "predict = { ask = '?', choices = ['1', '2'], answer = 2 }\ntask = { text = '', pulls = 2 }"
    )
    press("B", "Space", *"2:0")
    qtbot.waitUntil(lambda: learn.lessons.attempt.done)
    click(guide.reset)
    press("B")
    assert learn.lessons.attempt.right and not learn.lessons.attempt.task_done


def test_a_step_has_only_its_own_controls(take, learn, press):
    take(f"{HEAD}{ALGORITHM}[[steps]]\nshow = {{ round = 9 }}\n[[steps]]\ncontrols = ['step']")
    press("Right", "End", "D", "R", "P", "W", "2", "Space", "Ctrl+N")
    click(learn.tabs.stage.decision.machines.machine(1))
    model, transport = learn.model, learn.transport
    assert (model.replay.round, model.replay.phase, model.replay.branch) == (9, 0, None)
    assert not (model.revealed or model.predicting or model.replay.game.added_drifts)
    hidden = transport.step, transport.drift, learn.controls.reveal, learn.tabs.stage.tabs
    assert not any(control.isVisible() for control in hidden)
    press("PgDown", "Shift+Right")
    assert model.replay.round == 10 and transport.step.isVisible()


def test_a_scene_is_the_same_however_it_is_reached(window, take, learn, press, qtbot):
    def has_the_mean():
        assert shown(learn.tabs.guide.page.text) == "Machine 3 has the mean 3.5 in round 9."

    take(
        f"{HEAD}{ALGORITHM}[[steps]]\nshow = {{ round = 9 }}\ncontrols = ['drift', 'step']\n"
        "[[steps]]\ntext = 'Machine 3 has the mean {mean 3} in round {round}.'"
    )
    press("D", "Shift+Right", "PgDown")
    qtbot.waitUntil(has_the_mean)
    window.context.open_setup("learn", load_preset("miller-comparison-drift"))
    assert learn.lessons.entry is None and not learn.tabs.guide.isVisible()
    assert learn.transport.drift.isVisible()
    click(window.toaster.action)
    qtbot.waitUntil(has_the_mean)


def test_a_step_that_has_been_changed_says_so_and_resets(window, learn, press):
    window.context.open_files([RELEASED])
    guide = learn.tabs.guide
    press("1", "D")
    assert guide.departure.isVisible() and "drifted" in guide.departure.text()
    click(guide.mend)
    assert not (guide.departure.isVisible() or learn.model.replay.game.added_drifts)


def test_the_students_pulls_go_on_to_later_steps(window, learn, press):
    window.context.open_files([RELEASED])
    press("2", "2", "4", "PgDown", "PgDown", "PgUp")
    assert learn.model.replay.player.ledger.choices.tolist() == [1, 1, 3]


def test_a_slider_replays_the_game_and_the_text_follows(take, learn, press):
    guide = take(
        f"{HEAD}[[steps]]\nshow = {{ view = 'machines', also = 'regret', pulls = [1, 2] }}\n"
        "text = 'At {slider 1}, regret is {regret}.'\n"
        "sliders = [{ parameter = 'p', machine = 3, range = [0, 1] }]\n"
        "task = { text = 'Lower it.', goal = { below = 1.5 } }"
    )
    assert shown(guide.page.text) == "At 0.7, regret is 5.0."
    press("Home")
    QApplication.processEvents()
    assert shown(guide.page.text) == "At 0, regret is 1.0."
    assert learn.lessons.attempt.task_done
    sentence = learn.tabs.stage.regret.caption.sentence.text()
    assert sentence == "Round 2: machine 2 is the best, so its gap is 0. Regret is 1.0."


def test_a_number_left_in_a_sliders_box_does_not_reach_the_next_step(take, learn, press):
    step = "[[steps]]\nsliders = [{ parameter = 'epsilon', range = [0, 1] }]\n"
    take(HEAD + ALGORITHM + step + step)
    press("Tab", *"0.7", "PgDown")
    assert (learn.lessons.number, learn.lessons.attempt.values) == (1, [0.1])


@pytest.mark.slow
def test_a_figure_is_covered_until_it_is_predicted(take, learn, press, qtbot, manual):
    guide = take(manual)
    learn.lessons.turn(3)
    qtbot.waitUntil(lambda: learn.lessons.attempt.measured, timeout=120_000)
    figure = learn.tabs.stage.figure
    assert not figure.isVisible()
    press("B")
    assert figure.isVisible() and learn.lessons.attempt.right is False
    assert figure.ranking.model().index(1, 1).data().endswith("← your pick")
    assert f"{figure.results[0].regret.mean:.1f}" in shown(guide.page.box.why)


@pytest.mark.slow
def test_a_goal_is_judged_on_the_slider_as_it_stands(take, learn, press, qtbot, manual):
    guide = take(manual)
    learn.lessons.turn(2)
    attempt = learn.lessons.attempt
    press("End")
    qtbot.waitUntil(lambda: attempt.measured, timeout=120_000)
    assert attempt.first_results.setup.entrants()[0].policy.epsilon == 0.5
    assert attempt.results[0].regret.mean == pytest.approx(200 * 0.1, rel=0.02)
    assert shown(guide.page.text) == f"With ε = 1, it loses {attempt.results[0].regret.mean:.1f}."
    assert not attempt.task_done
    press("Home", *["Right"] * 15)
    qtbot.waitUntil(lambda: attempt.task_done, timeout=120_000)


def test_leaving_a_lesson_brings_back_the_game_before_it(take, learn, open_policy, press):
    replay = open_policy("ucb1")
    take(HEAD + "[[steps]]")
    press("L")
    click(learn.tabs.guide.page.explore)
    assert learn.model.replay is replay


def test_a_broken_file_is_named_while_the_others_load(learn, press, manual):
    (data_folder() / "lessons").mkdir(parents=True)
    ((data_folder() / "lessons") / "broken.toml").write_text("title = ")
    ((data_folder() / "lessons") / "mine.toml").write_text(manual, "utf-8")
    press("L")
    assert len(learn.tabs.guide.page.buttons) == 14
    assert learn.tabs.guide.page.problems[0].text().startswith("broken.toml: ")


def test_a_copy_can_be_edited_and_dropped_on_the_window(window, learn, take, tmp_path, manual):
    guide = take(manual)
    guide.save_copy(path := tmp_path / "copy.toml")
    path.write_text(path.read_text("utf-8").replace("Your regret", "<b>Al"), "utf-8")
    window.context.open_files([path])
    assert learn.lessons.entry.name == "copy.toml"
    assert shown(guide.page.text).startswith("<b>Al")
