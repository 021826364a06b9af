import csv
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton, QScrollArea

import bandit_resources
from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_preset
from bandit_core.environment.drift.recipes import MILLER_MACHINES
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.game.game import Game
from bandit_core.game.saved import load_game, save_game
from bandit_core.policies.registry import BUILT_IN
from bandit_gui import theme
from bandit_gui.__main__ import main
from bandit_gui.screens.learn.export import TraceExport
from bandit_gui.screens.learn.stage import VIEWS
from bandit_gui.screens.learn.transport import LearnTransport

LEFT = Qt.MouseButton.LeftButton


def moment(learn):
    return learn.model.replay.round, learn.model.replay.phase


def said(learn):
    return learn.tabs.stage.decision.caption.sentence.text()


def lit_code(learn):
    code = learn.tabs.trace.code
    return [code.listing.lines[number].text for number in code.lit]


def test_the_keys_step_by_phase_and_by_round(learn, open_policy, press):
    open_policy("ucb1")
    press("Right")
    assert said(learn) == "It tries each machine once, in order, and machine 1 is next."
    press("Right")
    assert lit_code(learn) == ["r ← pull machine a"]
    assert learn.tabs.stage.decision.machines.faces[0].n == "0"
    press("Right")
    assert learn.tabs.stage.decision.machines.faces[0].n == "1"
    press("Shift+Right", "Shift+Right", "Left")
    assert moment(learn) == (3, Phase.OBSERVE)
    press("End")
    assert moment(learn) == (100, Phase.UPDATE)
    press("Home")
    assert moment(learn) == (1, Phase.SCORE)


def test_the_clicker_steps_and_nothing_scrolls_while_presenting(window, learn, press):
    press("F5", "PgDown", "PgDown", "PgUp")
    assert moment(learn) == (1, Phase.SELECT)
    assert theme.scale() > 1
    page = learn.parentWidget().parentWidget().parentWidget()
    assert isinstance(page, QScrollArea)
    for view, side in [("what-if", "choices"), ("history", "lessons"), ("decision", "working")]:
        learn.tabs.stage.turn_to(view)
        learn.tabs.side.turn_to(side)
        QApplication.processEvents()
        assert page.verticalScrollBar().maximum() == page.horizontalScrollBar().maximum() == 0
    press("F5")


def test_the_timeline_scrubs_and_marks_exploring_and_drift(learn, qtbot, press):
    timeline = learn.transport.timeline
    QTest.mouseClick(timeline, LEFT, pos=QPoint(round(timeline.x_of(49.5)), 10))
    assert moment(learn) == (50, Phase.SCORE)
    press("d")
    qtbot.waitUntil(lambda: not learn.model.busy)
    assert timeline.drifts.tolist() == [49]
    assert timeline.explored.nonzero()[0].tolist()[:4] == [5, 7, 9, 13]


def test_running_steps_by_itself_until_told_to_stop(learn, press):
    press("Space")
    assert (moment(learn), learn.model.running) == ((1, Phase.SELECT), True)
    press("Space")
    assert not learn.model.running


@pytest.mark.slow
def test_every_policy_draws_its_pull_under_that_machine(learn, open_policy):
    picture, row = learn.tabs.stage.decision.picture, learn.tabs.stage.decision.machines
    linear = {"kind": "linear", "count": 2, "features": 2}
    for kind in BUILT_IN:
        params = {"probabilities": [0.5, 0.5]} if kind.name == "explicit" else {}
        machines = linear if kind.reads_context else MILLER_MACHINES.changed(p=[0.4, 0.6])
        open_policy(kind.name, machines, **params)
        for phase in reversed(Phase):
            learn.model.go(9, phase)
            image = picture.grab().toImage()
            if phase is Phase.SELECT:
                x = row.machine(learn.model.trace.pulled).geometry().center().x()
                column = {image.pixelColor(x, y).name() for y in range(image.height())}
                motive = "explore" if learn.model.trace.explores else "exploit"
                assert theme.colour(motive).name() in column, kind.name


@pytest.mark.parametrize("count", [12, 100])
@pytest.mark.parametrize("policy", ["epsilon-greedy", "ucb", "softmax", "thompson"])
def test_many_machines_are_drawn(learn, open_policy, qtbot, policy, count):
    open_policy(policy, {"kind": "gaussian", "count": count, "mean": {"normal": [0.0, 1.0]}})
    for phase in Phase:
        learn.model.go(15, phase)
        qtbot.waitUntil(lambda: learn.model.trace is not None)
        learn.grab()
    assert len(learn.tabs.stage.decision.picture.columns()) == count
    assert learn.tabs.trace.lines.shown(2)[0].machine == learn.model.trace.pulled


def test_a_number_key_branches_and_the_original_is_kept(learn, open_policy, press, qtbot):
    replay = open_policy("ucb1")
    learn.model.go(20)
    qtbot.waitUntil(lambda: not learn.model.busy)
    press("1")
    qtbot.waitUntil(lambda: not learn.model.busy)
    original, branch = (picture.trace for picture in learn.tabs.stage.what_if.pictures)
    assert (learn.tabs.stage.name, original.pulled, branch.pulled) == ("what-if", 2, 0)
    assert "After round 100" in learn.tabs.stage.what_if.caption.sentence.text()
    QTest.mouseClick(learn.tabs.stage.what_if.discard, LEFT)
    assert replay.players == [replay.player]


def test_a_parameter_changes_from_the_start_or_as_a_what_if(learn, open_policy, qtbot):
    replay = open_policy("epsilon-greedy")
    learn.model.go(20)
    qtbot.waitUntil(lambda: not learn.model.busy)
    learn.tabs.side.turn_to("choices")
    learn.tabs.choices.form.changed.emit(replay.player.policy.changed(explore="others"))
    assert "Moerland" in learn.tabs.choices.choices[1].text()
    learn.tabs.stage.turn_to("what-if")
    QTest.mouseClick(learn.tabs.stage.what_if.retune, LEFT)
    learn.tabs.choices.form.changed.emit(replay.player.policy.changed(epsilon=0.9))
    qtbot.waitUntil(lambda: replay.branch is not None)
    assert [p.policy_at(20).epsilon for p in replay.players] == [0.1, 0.9]
    assert replay.branch.policy_at(19).epsilon == 0.1
    assert learn.tabs.choices.form.policy().epsilon == 0.9


def test_predict_mode_hides_the_move_and_marks_both_answers(learn, open_policy, press, messages):
    open_policy("ucb1")
    learn.model.go(8)
    press("p")
    assert said(learn).startswith("Which machine will it pull?")
    assert not learn.tabs.trace.lines.lines
    assert not learn.tabs.stage.decision.picture.accessibleDescription()
    press(str(learn.model.trace.pulled + 1))
    assert said(learn).startswith("Right.")
    press("Right", "x", "Return")
    assert messages() == ['"x" is not a number.']
    learn.tabs.stage.decision.caption.entry.setText("9,5")
    QTest.mouseClick(learn.tabs.stage.decision.caption.check, LEFT)
    assert said(learn).startswith("Not 9.50. Q ← ")
    assert learn.transport.totals.text() == "1 right of 2"


def test_a_typed_history_is_reviewed(learn, press, qtbot):
    press("h")
    view = learn.tabs.stage.history
    view.size_box.set_value(4)
    QTest.keyClicks(QApplication.focusWidget(), "1:-1 2:1 2:-2 2:2 3:0")
    qtbot.waitUntil(lambda: "Must have explored: rounds 4, 5." in view.caption.sentence.text())
    assert view.next.model().index(1, 4).data() == "0.9250"
    view.text.setPlainText("<b>:1")
    qtbot.waitUntil(lambda: '"<b>" is not a machine' in view.caption.sentence.text())
    assert view.next.model().rowCount() == 0


def test_the_python_is_the_engines_own(learn, open_policy):
    open_policy("ucb1")
    learn.tabs.stage.turn_to("python")
    lines = learn.tabs.stage.python.toPlainText().splitlines()
    assert any(
        "bonus = sqrt(2 * log(pulls)) * machine.inverse_root_n" in lines[number]
        for number in learn.tabs.stage.python.lit
    )


def test_a_play_game_opens_at_a_round_with_the_persons_pulls(window, learn, press):
    play = window.show_screen("play")
    press("2", "4", "4")
    window.context.open_game("learn", play.game, 2, 0)
    press("Right")
    assert said(learn).startswith("You pulled machine 4")
    press("End", "Right", "5")
    assert (learn.model.replay.player.rounds, play.game.rounds) == (4, 3)


def test_a_long_game_just_loaded_opens_at_once_and_catches_up(window, learn, qtbot, tmp_path):
    game = Game(load_preset("miller-comparison").changed(players=[{"policy": "ucb1"}]), person=None)
    game.advance(40_000)
    save_game(game, tmp_path / "long.bandit")
    window.context.open_game("learn", load_game(tmp_path / "long.bandit", catch_up=False), 39_000)
    assert said(learn).startswith("Replaying the game")
    qtbot.waitUntil(lambda: learn.model.trace is not None, timeout=20_000)
    assert learn.model.trace.decision == RoundTrace.of(game.players[0], 39_000).decision


def test_too_many_machines_leave_the_game_alone(window, learn):
    replay = learn.model.replay
    setup = Setup.build(machines={"kind": "bernoulli", "count": 101, "p": 0.5})
    with pytest.raises(ValueError, match="at most 100 machines"):
        learn.open_setup(setup)
    assert learn.model.replay is replay


def test_the_trace_is_exported(window, learn, qtbot, tmp_path):
    learn.model.go(25, Phase.UPDATE)
    qtbot.waitUntil(lambda: not learn.model.busy)
    TraceExport(window.context, learn.model.replay, path := tmp_path / "trace.csv")
    qtbot.waitUntil(path.exists)
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [int(row["machine"]) - 1 for row in rows] == list(
        learn.model.replay.player.ledger.choices
    )
    assert rows[0]["probability_1"] == "0.2"


@pytest.mark.slow
def test_a_users_policy_is_stepped_and_its_fault_is_shown(learn, qtbot, tmp_path, unloading):
    main(["new-policy", str(path := tmp_path / "mine.py")])
    lines = path.read_text().splitlines()
    start = next(n for n, line in enumerate(lines) if line.startswith("def choose"))
    lines.insert(start + 1, "    assert t < 9")
    path.write_text("\n".join(lines))
    learn.context.policy_requested.emit(path)
    qtbot.waitUntil(lambda: learn.model.replay.player.policy.name == "mine", timeout=20_000)
    learn.model.go(5, Phase.SELECT)
    qtbot.waitUntil(lambda: said(learn).startswith("Its own code returns"), timeout=20_000)
    assert "def choose" in learn.tabs.trace.own_code.toPlainText()
    learn.model.go(20)
    qtbot.waitUntil(lambda: "round 9" in said(learn) and "mine.py" in said(learn), timeout=20_000)
    qtbot.waitUntil(lambda: not learn.model.busy)


@pytest.mark.parametrize("policy", ["moss", "kl-ucb", "gittins"])
def test_a_long_worked_line_is_folded_and_the_leader_keeps_all_of_it(learn, open_policy, policy):
    open_policy(policy)
    learn.model.go(25)
    QApplication.processEvents()
    lines, leader = learn.tabs.trace.lines, learn.model.trace.leaders[0]
    folded = [text for machine, text in lines.rows()[0] if machine == leader]
    assert len(folded) == 2 and " ".join(folded) == lines.lines[leader].text


def test_l_puts_the_focus_on_the_next_lesson(learn, press):
    press("L")
    assert QApplication.focusWidget() is learn.tabs.guide.page.start
    QApplication.focusWidget().click()
    assert QApplication.focusWidget() is learn


def test_algorithms_keep_their_colours_and_never_take_the_persons(learn, press):
    def seats():
        return {player.label: player.seat for player in learn.model.replay.players}

    before = seats()
    learn.model.follow(2)
    press("Ctrl+N")
    assert seats() == before
    press("Shift+Right", "1")
    assert sorted(seats().values()) == [1, 2, 3, 4, 5]


def test_a_toast_leaves_the_sentence_and_the_buttons_in_sight(window, learn, press):
    press("D")
    toast, caption = window.toaster, learn.tabs.stage.decision.caption
    assert toast.isVisible()
    assert toast.mapTo(window, toast.rect().bottomLeft()).y() < caption.mapTo(window, QPoint()).y()


def test_no_estimate_is_dashed_like_a_true_mean(learn, open_policy, qtbot):
    open_policy("greedy", {"kind": "bernoulli", "p": [0] * 11 + [1]})
    learn.model.go(100)
    learn.tabs.stage.turn_to("estimates")
    qtbot.waitUntil(lambda: not learn.model.busy)
    estimates = [each for each in learn.tabs.stage.estimates.chart.series if not each.faint]
    assert estimates[-1].label == "Machine 12"
    assert not any(theme.player_style(each.style).dash for each in estimates)


@pytest.mark.parametrize(
    ("names", "first"),
    [(["Pizza", "Soup"], "Pizza"), (["9.99", "Soup"], "machine 1"), (["P" * 25, "S"], "machine 1")],
)
def test_a_sentence_calls_a_machine_by_its_name(learn, open_policy, press, names, first):
    open_policy("ucb1", {"kind": "bernoulli", "p": [1, 0], "names": names})
    press("Right")
    assert said(learn) == f"It tries each machine once, in order, and {first} is next."


def test_clicking_history_takes_the_keys_and_leaving_it_gives_them_back(learn, qtbot, press):
    stage, replay = learn.tabs.stage, learn.model.replay

    def click_tab(name):
        place = stage.tabs.tabRect(list(VIEWS).index(name)).center()
        qtbot.mouseClick(stage.tabs, Qt.MouseButton.LeftButton, pos=place)

    click_tab("history")
    press("1", ":", "5", "Space", "3", ":", "0")
    assert stage.history.text.toPlainText() == "1:5 3:0"
    assert replay.branch is None and not learn.model.running
    click_tab("decision")
    press("Right")
    assert learn.hasFocus() and replay.phase is Phase.SELECT


def test_stepping_through_an_algorithm_does_not_show_a_person(window, learn, qtbot, press):
    window.show_screen("play")
    press("1", "2", "L")
    assert learn.model.replay.player.human
    press("L")
    qtbot.mouseClick(learn.tabs.guide.page.explore, Qt.MouseButton.LeftButton)
    assert learn.controls.players.currentText().startswith("UCB1")
    assert learn.model.replay.round == 22


def test_beside_a_lesson_in_a_narrow_window_no_button_is_squeezed(window, learn, qtbot):
    window.context.open_files([Path(bandit_resources.__file__).parent / "lessons/07-drift.toml"])
    window.resize(800, 720)
    transport = learn.findChild(LearnTransport)
    qtbot.waitUntil(lambda: "Regret" in transport.totals.text() and transport.width() < 600)
    QApplication.processEvents()
    shown = [each for each in transport.findChildren(QPushButton) if each.isVisible()]
    assert transport.step in shown and transport.drift in shown
    assert [each.text() for each in shown if each.width() < each.sizeHint().width()] == []
