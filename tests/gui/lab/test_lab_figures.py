from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

from bandit_core import InputError, Setup
from bandit_core.config.figure_spec import PLOTS
from bandit_gui.screens.lab.figure_editor import read_points
from bandit_gui.widgets.editor import EditorDialog

LEFT, LONG = Qt.MouseButton.LeftButton, 90_000
pytestmark = pytest.mark.slow


def pick(choice, text):
    choice.setCurrentIndex(index := choice.findText(text, Qt.MatchFlag.MatchStartsWith))
    choice.activated.emit(index)


def test_the_other_plots_are_behind_more(qtbot, lab, settle, trigger, type_into):
    settle(lab)
    controls, chart = lab.plot.controls, lab.plot.lines
    assert controls.tabs.count() == 6
    trigger(controls.more.menu(), PLOTS["shares"].title)
    assert (controls.tabs.count(), len(chart.series)) == (7, 5)
    pick(controls.subject, "Machine 3")
    assert len(chart.series) == 4
    trigger(controls.more.menu(), PLOTS["estimates"].title)
    qtbot.waitUntil(lambda: "True mean" in [line.label for line in chart.series], timeout=LONG)
    trigger(controls.more.menu(), PLOTS["average-reward"].title)
    pick(controls.band, "Single runs")
    type_into(controls.runs, "3, 9")
    assert (controls.tabs.count(), len(chart.series)) == (7, 8)
    type_into(controls.runs, "99")
    assert lab.plot.notice.isVisible() and "no run 99" in lab.plot.notice.text()
    pick(controls.band, "Quantiles")
    assert "quantiles of the runs" in lab.plot.caption.text()


def test_the_export_is_what_is_on_show(qtbot, lab, settle, trigger, choose_file, tmp_path):
    first, second, *_ = settle(lab)
    controls, chart = lab.plot.controls, lab.plot.lines
    qtbot.mouseClick(chart.legend, LEFT, pos=QPoint(20, 8))
    qtbot.mouseClick(controls.style_button, LEFT)
    editor = (dialog := lab.findChild(EditorDialog)).editor
    editor.none["title"].click()
    qtbot.keyClicks(editor.words["x_label"], "Time step")
    for box, text in zip(editor.pairs["size"], ("4", "3"), strict=True):
        qtbot.keyClicks(box, text)
    editor.add.click()
    qtbot.keyClicks((row := editor.references[0]).name, "Bound")
    qtbot.keyClicks(row.curve, "2x")
    dialog.confirm.click()
    assert dialog.isVisible() and editor.problem.startswith("Reference 1:")
    pick(row.kind, "Points")
    QGuiApplication.clipboard().setText("0\t1\r\n100\t2,5\r\n")
    row.curve.selectAll()
    row.curve.paste()
    dialog.confirm.click()
    assert chart.series[-1].y.tolist() == [1, 2.5]
    chart.zoom_to(41, 49)
    trigger(lab.exports, "This figure as SVG")
    choose_file(path := tmp_path / "figure.svg")
    qtbot.waitUntil(path.exists, timeout=LONG)
    root = ElementTree.parse(path).getroot()
    texts = {element.text for element in root.iterfind(".//{*}text")}
    assert root.get("width") == "288pt" and {"Time step", "Bound", "44", second.label} <= texts
    assert not {first.label, lab.sidebar.setup.title} & texts
    controls.tabs.setCurrentIndex(1)
    assert (controls.view.references, controls.view.hide) == ([], [first.label])


def test_ctrl_c_copies_the_figure_or_the_table(qtbot, lab, settle, press):
    settle(lab)
    (clipboard := QGuiApplication.clipboard()).clear()
    lab.ranking.table.setFocus()
    press("Ctrl+C")
    assert clipboard.text().startswith("#\tPlayer")
    qtbot.mouseClick(lab.plot.lines.canvas.viewport(), LEFT)
    press("Ctrl+C")
    qtbot.waitUntil(lambda: clipboard.image().width() == 1400, timeout=LONG)


@pytest.mark.parametrize("text", ["0,0; 10,5", "(0, 0), (10, 5)", "[[0,0],[10,5]]", "0 0\n10 5,0"])
def test_points_as_people_write_them(text):
    assert read_points(text) == [[0, 0], [10, 5]]
    with pytest.raises(InputError, match="not an x and a y"):
        read_points("0 0 10 5")


def test_a_click_on_a_heading_ranks_by_error(qtbot, window, settle):
    players = [{"policy": "explore-then-commit", "pulls": [1, 150]}]
    machines = {"kind": "gaussian", "mean": [0, 1]}
    setup = Setup.build(machines=machines, players=players, rounds=400, figures=[{"plot": "error"}])
    window.context.open_setup("lab", setup)
    hasty, sure = (player.label for player in settle(window.current))
    header = (table := window.current.ranking.table).horizontalHeader()
    assert [player.label for player in table.players] == [hasty, sure]
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(3) + 20, 8))
    assert [player.label for player in table.players] == [sure, hasty]
    assert table.headings[3].title == "▴ Error"


def test_the_plot_asks_for_no_player_while_the_first_one_runs(qtbot, lab, settle):
    lab.sidebar.edit(players=[])
    settle(lab)
    with qtbot.waitSignal(lab.model.batch.finished, timeout=LONG):
        lab.sidebar.edit(players=[{"policy": "ucb1"}])
        qtbot.waitUntil(lambda: lab.model.batch.busy)
        assert lab.plot.notice.text() == "The curves appear as the first runs come in."


def test_a_replay_takes_the_place_of_an_outdated_notice(qtbot, lab, settle):
    lab.sidebar.edit(players=[])
    settle(lab)
    lab.plot.controls.turn_to("estimates")
    assert lab.plot.notice.text() == "Add a player to see it run."
    with qtbot.waitSignal(lab.model.batch.finished, timeout=LONG):
        lab.sidebar.edit(players=[{"policy": "ucb1"}])
    assert lab.plot.notice.text() != "Add a player to see it run."
    qtbot.waitUntil(lab.plot.lines.isVisible, timeout=LONG)
