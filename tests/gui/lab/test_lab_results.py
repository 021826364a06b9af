from dataclasses import replace

import psutil
import pytest
from PySide6.QtCore import Qt

from bandit_core import Setup, load_setup
from bandit_core.lab import Results

LONG = 90_000


def click_row(qtbot, table, row, modifier=Qt.KeyboardModifier.NoModifier):
    centre = table.visualRect(table.model().index(row, 1)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, modifier, centre)


@pytest.mark.slow
def test_the_arrow_keys_go_through_every_plot(lab, settle, press):
    settle(lab)
    names = []
    for _ in range(6):
        chart = lab.plot.bars if lab.plot.bars.isVisible() else lab.plot.lines
        names.append(chart.accessibleName())
        press("Right")
    assert len(set(names)) == 6
    assert lab.plot.controls.view == lab.sidebar.setup.figures[0]


@pytest.mark.slow
def test_log_axes_belong_to_one_plot_and_lai_robbins_is_drawn(lab, settle):
    settle(lab)
    controls, chart = lab.plot.controls, lab.plot.lines
    controls.tabs.setCurrentIndex(1)
    controls.log_x.click()
    controls.lai_robbins.click()
    assert chart.x_scale.log
    assert "asymptotic" in chart.series[-1].label
    controls.tabs.setCurrentIndex(0)
    assert not chart.x_scale.log


@pytest.mark.slow
def test_a_presets_figures_are_listed(lab, settle, qtbot):
    lab.open_setup(load_setup("leiden").changed(runs=8))
    settle(lab)
    qtbot.keyClick(lab.plot.controls.figure, Qt.Key.Key_Down)
    assert all(series.label.startswith("Optim") for series in lab.plot.lines.series)


@pytest.mark.slow
def test_two_selected_players_are_compared_and_stay_selected(lab, settle, qtbot):
    settle(lab)
    table = lab.ranking.table
    click_row(qtbot, table, 2)
    click_row(qtbot, table, 3, Qt.KeyboardModifier.ControlModifier)
    labels = {player.label for player in table.players[2:]}
    lab.sidebar.edit(rounds=2000)
    settle(lab)
    assert {player.label for player in table.selected()} == labels
    assert all(label in lab.ranking.verdict.text() for label in labels)


@pytest.mark.slow
@pytest.mark.parametrize("screen", ["Play", "Learn"])
def test_the_worst_run_opens_as_the_very_same_game(lab, window, settle, qtbot, trigger, screen):
    settle(lab)
    click_row(qtbot, lab.ranking.table, 1)
    player = lab.ranking.table.players[1]
    trigger(lab.ranking.menu, f"Worst run in {screen}")
    assert window.current_name == screen.lower()
    game = window.current.current_game()
    qtbot.waitUntil(lambda: not game.backlog)
    assert game.players[0].ledger.regret[100] == pytest.approx(player.per_run["regret"].max())


@pytest.mark.slow
def test_a_long_job_shows_partial_curves_and_space_cancels_it(lab, window, qtbot, press):
    lab.sidebar.edit(runs=10**6, rounds=10_000)
    qtbot.waitUntil(
        lambda: lab.status.bar.value() > 0 and bool(lab.plot.lines.series), timeout=LONG
    )
    assert not lab.model.answer.complete
    press("Space")
    assert lab.status.run.isVisible()
    assert "Stopped" in lab.status.doing.text()
    qtbot.waitUntil(lambda: not window.context.worker.jobs)


@pytest.mark.slow
def test_a_killed_worker_is_reported_and_the_job_still_ends(lab, window, settle, qtbot):
    worker = window.context.worker
    with qtbot.waitSignal(worker.died):
        psutil.Process(worker.pid).kill()
    assert len(settle(lab)) == 4


@pytest.mark.slow
def test_exports(lab, window, settle, qtbot, trigger, choose_file, tmp_path):
    settle(lab)
    lab.plot.controls.tabs.setCurrentIndex(1)
    trigger(lab.exports, "This figure as SVG")
    choose_file(tmp_path / "mine")
    (tmp_path / "four-strategies").mkdir()
    trigger(lab.exports, "Everything")
    choose_file(tmp_path)
    qtbot.waitUntil(lambda: not window.context.worker.jobs, timeout=LONG)
    assert "Cumulative regret" in (tmp_path / "mine.svg").read_text(encoding="utf-8")
    folder = tmp_path / "four-strategies-2"
    assert {"2-regret.pdf", "1-reward.png", "totals.csv"} <= {f.name for f in folder.iterdir()}
    assert load_setup(folder / "setup.toml").figures[1] == lab.plot.controls.view


@pytest.mark.slow
def test_a_table_shows_its_sample_sizes_and_the_gain(lab, settle, qtbot, tmp_path):
    (table := tmp_path / "rows.csv").write_text("A,B\n1,2\n4,3\n0,9\n")
    machines = {"kind": "data", "file": str(table), "replay": True}
    lab.open_setup(Setup.build(machines=machines, players=[{"policy": "oracle"}], runs=50))
    settle(lab)
    qtbot.waitUntil(lambda: "even split" in lab.ranking.verdict.text(), timeout=LONG)
    titles = [column.title for column in lab.ranking.table.headings]
    assert {"Fixed regret", "Gain over A/B"} <= set(titles)
    assert "cannot be told from an even split" in lab.ranking.verdict.text()
    qtbot.waitUntil(lambda: lab.ranking.machines.rowCount() == 2, timeout=LONG)
    assert lab.ranking.machines.item(0, 1).text() == "3"


@pytest.mark.slow
def test_a_large_answer_is_worked_out_off_the_windows_thread(lab, settle, qtbot):
    sweep = {"policy": "epsilon-greedy", "epsilon": [step / 50 for step in range(40)]}
    lab.sidebar.edit(players=[sweep], rounds=10_000, runs=2)
    settle(lab)
    qtbot.waitUntil(lambda: len(lab.plot.lines.series) == 41 == len(lab.ranking.table.players) + 1)


@pytest.mark.slow
def test_a_loss_has_a_minus_sign(lab, settle):
    machines = {"kind": "gaussian", "mean": [-1.5, -1.5], "sd": 0.001}
    lab.open_setup(Setup.build(machines=machines, players=[{"policy": "ucb1"}], runs=2, rounds=9))
    settle(lab)
    assert lab.ranking.table.model().index(0, 3).data().startswith("−13.")


@pytest.mark.slow
def test_a_labelled_tables_machines_fit_their_card(lab, settle, qtbot, tmp_path):
    rows = (f"{n if n % 4 else ''},{'ABCD'[n % 4]}\n" for n in range(12))
    (path := tmp_path / "pets.csv").write_text("age,pet\n" + "".join(rows))
    machines = {"kind": "data", "file": str(path), "label": "pet"}
    lab.open_setup(Setup.build(machines=machines, players=[{"policy": "ucb1"}], runs=2))
    settle(lab)
    card = lab.ranking
    qtbot.waitUntil(lambda: card.machines.rowCount() == 4)
    card.tabs.setCurrentIndex(1)
    assert card.verdict.text() == lab.sidebar.setup.machines.observed.labelled.summary
    qtbot.waitUntil(lambda: card.machines.verticalScrollBar().maximum() == 0)


@pytest.mark.slow
def test_the_ranking_asks_for_another_player_only_if_there_is_none(lab, settle):
    results = settle(lab)
    first = Results.of(results.setup, [results.players[:1]])
    lab.ranking.show_answer(replace(lab.model.answer, results=first, complete=False))
    assert lab.ranking.verdict.text() == "The other players have no runs yet."
    lab.open_setup(results.setup.changed(players=results.setup.players[:1], figures=[]))
    settle(lab)
    assert lab.ranking.verdict.text().startswith("Add another player")


@pytest.mark.slow
def test_exporting_everything_counts_its_files(
    lab, settle, window, qtbot, trigger, choose_file, tmp_path, monkeypatch
):
    settle(lab)
    said, show = [], window.toaster.message.setText
    monkeypatch.setattr(window.toaster.message, "setText", lambda t: (said.append(t), show(t)))
    trigger(lab.exports, "Everything")
    choose_file(tmp_path)
    qtbot.waitUntil(lambda: not window.context.worker.jobs, timeout=LONG)
    files = len(list((tmp_path / "four-strategies").glob("[!.]*")))
    counts = [f"Exporting four-strategies… {done} of {files} files" for done in range(files + 1)]
    assert said == [*counts, "Exported four-strategies"]
