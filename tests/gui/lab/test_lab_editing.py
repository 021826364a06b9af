import pytest
from PySide6.QtCore import Qt

from bandit_core import Game, InputError, Setup, load_setup, run_experiment
from bandit_core.config.figure_spec import MAX_FIGURES
from bandit_core.config.players import PlayerEntry
from bandit_core.config.problems import Vary
from bandit_core.policies import POLICIES

LEFT = Qt.MouseButton.LeftButton


def epsilon(lab):
    return lab.sidebar.players.form.fields["epsilon"]


def test_it_opens_on_millers_comparison_with_curves_on_the_screen(window, settle):
    lab = window.current
    results = settle(lab)
    assert results.setup == load_setup("miller-comparison")
    assert lab.ranking.verdict.text().startswith("UCB1 beats ε-greedy")
    image = lab.plot.lines.canvas.grab().toImage()
    column = {image.pixel(image.width() // 2, y) for y in range(image.height())}
    assert len(column) > 12


@pytest.mark.slow
def test_the_curve_ends_where_the_slider_does(lab, settle, qtbot):
    settle(lab)
    slider = epsilon(lab).single.widget.slider
    for _ in range(15):
        qtbot.keyClick(slider, Qt.Key.Key_Up)
    results = settle(lab)
    assert results[0].policy.epsilon == epsilon(lab).value() > 0.1
    lab.plot.controls.tabs.setCurrentIndex(1)
    drawn = lab.plot.lines.series[0]
    assert drawn.label == lab.sidebar.players.listing.item(0).text()
    assert drawn.y[-1] == pytest.approx(run_experiment(lab.sidebar.setup)[0].regret.mean)


@pytest.mark.slow
def test_sweeping_and_removing_recolour_nobody(lab, settle, qtbot, type_into):
    qtbot.mouseClick(epsilon(lab).sweep, LEFT)
    type_into(epsilon(lab).many.widget, "0.01, 0.1, 0.5")
    assert len(settle(lab)) == 6
    assert lab.model.answer.styles["UCB1"] == 4
    lab.plot.controls.tabs.setCurrentIndex(5)
    assert list(lab.plot.lines.series[0].x) == [0.01, 0.1, 0.5]
    qtbot.mouseClick(lab.sidebar.players.remove, LEFT)
    assert len(settle(lab)) == 3
    assert lab.model.answer.styles["UCB1"] == 4


@pytest.mark.slow
def test_with_no_players_it_says_what_to_do(lab, settle, qtbot, trigger):
    players = lab.sidebar.players
    for _ in range(4):
        qtbot.mouseClick(players.remove, LEFT)
    assert len(settle(lab)) == 0
    assert not lab.ranking.open.isEnabled()
    players.menu.refresh()
    trigger(players.menu, "UCB1")
    assert [player.label for player in settle(lab)] == ["UCB1"]


@pytest.mark.slow
def test_a_name_survives_a_change_of_parameter(lab, settle, type_into):
    type_into(lab.sidebar.players.name, "<b>Al")
    type_into(epsilon(lab).single.widget.box, "0,25")
    player = settle(lab)[0]
    assert (player.label, player.policy.epsilon) == ("<b>Al", 0.25)


@pytest.mark.slow
def test_drift_adds_recovery_and_a_window_narrows_the_score(lab, settle, qtbot, type_into):
    lab.sidebar.tabs.setCurrentIndex(2)
    qtbot.mouseClick(lab.sidebar.drifts.add, LEFT)
    whole = settle(lab)
    assert lab.plot.lines.drifts.tolist() == [50]
    assert lab.ranking.table.headings[-1].title == "Recovery"
    lab.sidebar.size_editor.windowed.click()
    curve = whole[0].regret_curve.mean
    assert settle(lab)[0].regret.mean == pytest.approx(curve[99] - curve[49])
    type_into(lab.sidebar.size_editor.rounds, "60")
    assert settle(lab).setup.window == [31, 60]


@pytest.mark.slow
def test_parts_that_clash_are_named_and_nothing_stale_is_exported(lab, settle):
    settle(lab)
    lab.sidebar.edit(players=[{"policy": "explicit", "probabilities": [0.5, 0.5]}])
    assert "explicit" in lab.status.problem.text()
    assert not any(action.isEnabled() for action in lab.exports.actions())
    lab.sidebar.edit(machines={"kind": "bernoulli", "p": [0.1, 0.2]})
    assert len(settle(lab)) == 1
    assert lab.status.problem.isHidden()


@pytest.mark.slow
def test_a_game_arrives_with_its_drifts(window, settle):
    game = Game(load_setup("miller-comparison").changed(runs=8))
    game.advance(30)
    game.drift()
    window.context.open_game("lab", game)
    assert [drift.after for drift in settle(window.current).setup.drift] == [30]


def test_too_many_machines_for_the_window_are_refused(lab):
    with pytest.raises(InputError, match="at most 100"):
        lab.open_setup(Setup.build(machines={"kind": "bernoulli", "count": 101, "p": 0.5}))
    assert lab.sidebar.setup.machines.size == 5


def test_a_setup_is_saved_and_opened(lab, window, qtbot, press, choose_file, type_into, tmp_path):
    type_into(lab.sidebar.size_editor.seed, "77")
    lab.setFocus()
    press("Ctrl+S")
    choose_file(tmp_path / "try 0.1")
    qtbot.waitUntil(lambda: lab.path == tmp_path / "try 0.1.toml")
    saved = lab.sidebar.setup
    lab.new()
    window.context.open_files([tmp_path / "try 0.1.toml"])
    qtbot.waitUntil(lambda: lab.sidebar.setup == saved)
    assert lab.sidebar.size_editor.seed.text() == "77"


@pytest.mark.slow
def test_the_next_sitting_resumes_the_experiment(lab, window, make_window, settle, type_into):
    type_into(lab.sidebar.size_editor.seed, "77")
    window.close()
    assert settle(make_window("lab").current).setup.seed == 77


@pytest.mark.slow
@pytest.mark.usefixtures("unloading")
def test_an_own_policy_plays_and_its_fault_is_shown(lab, window, settle, qtbot, tmp_path):
    (file := tmp_path / "labbed.py").write_text("def choose(q, n, t):\n    return 2\n")
    window.context.policy_requested.emit(file)
    qtbot.waitUntil(lambda: len(lab.sidebar.setup.players) == 5, timeout=90_000)
    assert settle(lab)[4].regret.mean == 0
    file.write_text("def choose(q, n, t):\n    return 2 if t < 90 else 7\n")
    qtbot.waitUntil(lambda: "labbed.py" in lab.status.problem.text(), timeout=90_000)
    assert "round 90" in lab.status.problem.text()
    lab.sidebar.edit(seed=5)
    assert len(settle(lab)) == 4  # The others play on without it.
    assert lab.status.problem.text().startswith("Left out")
    file.write_text("def choose(q, n, t):\n    return 1 + 1\n")
    qtbot.waitUntil(lambda: not lab.model.faults, timeout=90_000)
    assert len(settle(lab)) == 5


@pytest.mark.slow
@pytest.mark.usefixtures("unloading")
@pytest.mark.parametrize("at_once", [False, True])
def test_an_own_player_returns_with_its_file(lab, window, make_window, qtbot, tmp_path, at_once):
    (file := tmp_path / "kept.py").write_text("pick = 1\ndef choose():\n    return pick\n")
    window.context.policy_requested.emit(file)
    qtbot.waitUntil(lambda: len(lab.sidebar.setup.players) == 5)
    swept = PlayerEntry.build(policy="kept", label="Mine", pick=[0, 2])
    lab.sidebar.edit(players=[*lab.sidebar.setup.players[:4], swept], seed=77)
    window.close()
    del POLICIES["kept"]
    again = make_window("lab")
    if not at_once:
        qtbot.waitUntil(lambda: "bring back kept" in again.toaster.message.text())
    again.context.policy_requested.emit(file)
    qtbot.waitUntil(lambda: len(again.current.sidebar.setup.players) == 5)
    assert again.current.sidebar.setup.players[4] == swept
    assert again.current.sidebar.setup.seed == 77


@pytest.mark.slow
def test_the_scored_rounds_are_shaded(lab, settle):
    def corners():
        image = lab.plot.lines.grab().toImage()
        low = image.height() * 2 // 3
        return [image.pixel(image.width() * share // 10, low) for share in (4, 9)]

    settle(lab)
    before = corners()
    lab.sidebar.edit(window=[61, 100])
    settle(lab)
    assert [old == new for old, new in zip(before, corners(), strict=True)] == [True, False]


def test_the_subtitle_and_a_refusal_speak_of_contexts_in_the_windows_words(lab):
    machines = {"kind": "bernoulli", "contexts": ["Day", "Night"], "p": [[1, 0], [0, 1]]}
    players = [{"policy": "ucb1", "per_context": True}]
    lab.open_setup(Setup.build(machines=machines, players=players, delay=1, runs=2, rounds=9))
    assert (
        lab.status.description.text() == "2 Bernoulli machines, 2 contexts, rewards 1 round late."
    )
    lab.sidebar.edit(machines=Setup.build(machines={"kind": "bernoulli", "p": [1, 0]}).machines)
    assert lab.status.problem.text().startswith(
        'Not run: player 1 (ucb1): "per context" needs named contexts; untick it, or add contexts'
    )


def test_the_offer_to_undo_a_replacement_goes_with_the_next_edit(lab, window):
    lab.sidebar.edit(seed=77)
    lab.new()
    assert window.toaster.isVisible() and "was replaced" in window.toaster.message.text()
    lab.sidebar.edit(seed=78)
    assert window.toaster.isHidden()


def test_a_refusal_names_the_varied_value_in_the_windows_words(lab):
    lab.document.edit_problems({"vary": Vary.build(gap=[0.1, 7])}, 0)
    assert lab.status.problem.text().startswith("Not run: with gap = 7, ")


def test_a_figure_past_the_limit_is_refused_and_the_set_up_still_runs(lab, trigger, messages):
    figures = [{"plot": "regret", "title": str(n)} for n in range(MAX_FIGURES)]
    lab.open_setup(lab.document.setup.changed(figures=figures))
    lab.plot.controls.turn_to("reward")
    trigger(lab.menus()[0], "Add this figure")
    assert not lab.document.clash
    assert messages() == ["The set-up already has 50 figures, which is the limit."]


def test_figures_added_during_a_clash_are_all_kept(lab, trigger):
    lab.document.edit(figures=[])
    lab.document.edit(window=[1, 500])
    assert lab.document.clash
    for plot in ("reward", "pulls"):
        lab.plot.controls.turn_to(plot)
        trigger(lab.menus()[0], "Add this figure")
    lab.document.edit(window=None)
    assert [view.plot for view in lab.document.setup.figures] == ["reward", "pulls"]


def test_a_sweep_can_be_typed_straight_after_its_button(lab, qtbot, press):
    players = lab.sidebar.players
    qtbot.mouseClick(players.form.fields["epsilon"].sweep, Qt.MouseButton.LeftButton)
    press("0", ".", "3", ",", "Space", "0", ".", "4", "Return")
    assert players.entries[0].sweeps() == {"epsilon": [0.3, 0.4]}
