"""Pictures for slides, through the menus of the real window."""

import re
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageChops
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QFileDialog, QProgressDialog

from bandit_core.config.setup import Setup
from bandit_core.game.game import Game
from bandit_core.game.hiding import set_hidden
from bandit_gui import theme
from bandit_gui.services.pictures import Export, PictureMenu
from bandit_gui.widgets.editor import EditorDialog
from bandit_gui.widgets.slides import formats, pictures_in
from bandit_resources.palette import THEMES


@pytest.fixture
def window(make_window):
    window = make_window("learn")
    window.current.tabs.side.turn_to("working")
    QApplication.processEvents()
    return window


@pytest.fixture
def save_as(window, qtbot):
    """Answer the file dialog that is open."""

    def choose(path, wait=True):
        (dialog,) = [each for each in window.findChildren(QFileDialog) if each.isVisible()]
        dialog.fileSelected.emit(str(path))
        dialog.close()
        if wait:
            qtbot.waitUntil(path.exists, timeout=60000)
        return path

    return choose


def right_click(widget):
    point = widget.rect().center()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
    QApplication.sendEvent(widget, event)
    return QApplication.activePopupWidget()


def choose(widget, text):
    menu = right_click(widget)
    next(each for each in menu.actions() if each.iconText().startswith(text)).trigger()
    menu.close()


def finished(steps):
    result = None
    try:
        while True:
            work = steps.send(result)
            result = work and work()
    except StopIteration as end:
        return end.value


def svgs(window):
    return [finished(formats.svg(picture, "light")) for _, picture in pictures_in(window.current)]


def words(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def without_unused_fonts(svg):
    """Qt writes the application's font on every group, with text in it or not."""
    return re.sub(rb'(<g [^>]*)font-size="[\d.]+"', rb"\1", svg).splitlines()


def order(window, press, first, last):
    press("Ctrl+Shift+E")
    (dialog,) = window.findChildren(EditorDialog)
    dialog.editor.first.setText(str(first))
    dialog.editor.last.setText(str(last))
    return dialog


def test_a_right_click_saves_ucbs_bonus_as_vectors_and_text(window, save_as, tmp_path):
    choose(window.current.tabs.stage.decision.picture, "Save as SVG")
    svg = save_as(tmp_path / "ucb.svg").read_bytes()
    assert {"Q 3.85", "+ 0.68", "4.53", "Machine 3", "N = 13"} <= set(words(svg))
    assert b"<image" not in svg


@pytest.mark.parametrize("style", ["light", "dark"])
def test_the_key_copies_in_the_chosen_style_and_leaves_the_theme(window, press, qtbot, style):
    before, clipboard = theme.name(), QGuiApplication.clipboard()
    clipboard.clear()
    choose(window.current.tabs.stage.decision.picture, f"For {style}")
    window.activateWindow()
    sheet = QApplication.instance().styleSheet()
    press("Ctrl+Shift+C")
    qtbot.waitUntil(lambda: not clipboard.image().isNull())
    assert QApplication.instance().styleSheet() == sheet
    image = clipboard.image()
    clipboard.clear()
    assert (image.width(), image.height()) == (1920, 1080)
    assert image.pixelColor(2, 2) == QColor(THEMES[style].card) and theme.name() == before


@pytest.mark.parametrize("view", ["decision", "estimates", "regret", "what-if"])
def test_a_picture_owes_nothing_to_the_window_and_leaves_it_as_it_was(window, qtbot, view):
    stage = window.current.tabs.stage
    stage.turn_to(view)
    qtbot.waitUntil(lambda: not window.current.model.busy)
    QApplication.processEvents()
    shown = stage.grab().toImage()
    first = svgs(window)
    QApplication.processEvents()
    assert first and stage.grab().toImage() == shown
    assert not any(b"<image" in svg or b"non-scaling" in svg for svg in first)
    window.resize(1900, 1050)
    window.look.set_zoom(1.25)
    window.look.set_light(True)
    QApplication.processEvents()
    assert [without_unused_fonts(svg) for svg in svgs(window)] == [
        *map(without_unused_fonts, first)
    ]


@pytest.mark.parametrize("machines", [3, 30])
def test_a_hidden_games_pictures_are_the_same_whatever_its_machines(make_window, machines):
    window, seen = make_window("play"), []
    for p in (0.125, 0.875):
        table = {"kind": "bernoulli", "p": [0] + [p] * (machines - 1)}
        game = Game(Setup.build(machines=table, seed=1))
        set_hidden(game, True)
        window.current.open_game(game)
        for _ in range(3):
            window.current.pull(0)
        window.current.reveal()
        QApplication.processEvents()
        machines_svg, chart_svg = svgs(window)
        seen.append((words(machines_svg), chart_svg))
        assert b"<image" not in machines_svg
    assert seen[0] == seen[1]


def test_nothing_gives_away_a_prediction(window, press, messages):
    press("P")
    shown = [word for svg in svgs(window) for word in words(svg)]
    assert "3.85 + ?" in shown and not any("4.53" in word for word in shown)
    press("Ctrl+Shift+E")
    assert "give away the answer" in messages()[0]


def test_rounds_become_a_page_for_each_phase_and_the_game_stays(window, press, save_as, tmp_path):
    replay = window.current.model.replay
    before = replay.round, replay.game.rounds
    order(window, press, 30, 31).accept()
    pdf = save_as(tmp_path / "ucb.pdf").read_bytes()
    assert len(re.findall(rb"/MediaBox \[0 0 960\.0+ 540\.0+\]", pdf)) == 8
    assert b"/FontFile" in pdf and b"/Subtype /Image" not in pdf
    assert (replay.round, replay.game.rounds) == before


def test_an_animation_loops_and_its_frames_are_the_slides(window, press, save_as, tmp_path):
    slide = next(pictures_in(window.current))[1]
    (tmp_path / "slide.png").write_bytes(finished(formats.png(slide, "dark")))
    dialog = order(window, press, 20, 22)
    dialog.editor.format.choose(".gif")
    dialog.editor.phases.choose("SCORE")
    dialog.editor.look.choose("dark")
    dialog.editor.seconds.setText("0.5")
    dialog.accept()
    with (
        Image.open(save_as(tmp_path / "ucb.gif")) as gif,
        Image.open(tmp_path / "slide.png") as png,
    ):
        assert (gif.n_frames, gif.info["loop"], gif.info["duration"]) == (3, 0, 500)
        gif.seek(2)
        assert gif.convert("RGB").getpixel((1000, 1070)) == png.getpixel((1000, 1070))
        assert gif.convert("RGB").getpixel((1800, 900)) == png.getpixel((1800, 900))
        assert ImageChops.difference(gif.convert("RGB"), png).convert("L").getextrema()[1] < 24


@pytest.mark.parametrize(("last", "why"), [(101, "the limit is 400"), (0, "from 1 to")])
def test_a_bad_range_is_refused_at_once(window, press, last, why):
    game = Game(window.current.model.replay.game.setup.changed(rounds=200), person=None)
    game.add_player(window.current.model.replay.player.policy)
    window.current.open_game(game)
    dialog = order(window, press, 1, last)
    dialog.accept()
    assert dialog.isVisible() and why in dialog.editor.problem


def test_cancelling_keeps_the_earlier_file(window, press, save_as, qtbot, tmp_path):
    (path := tmp_path / "old.pdf").write_bytes(b"%PDF earlier")
    order(window, press, 1, 100).accept()
    save_as(path, wait=False)
    progress = window.findChild(QProgressDialog)
    qtbot.waitUntil(lambda: progress.value() > 1, timeout=60000)
    qtbot.keyClick(progress, Qt.Key.Key_Escape)
    qtbot.waitUntil(lambda: not window.findChildren(Export))
    assert path.read_bytes() == b"%PDF earlier" and not theme.exporting()


def test_a_chart_is_saved_without_its_focus_ring_or_hidden_lines(window, save_as, tmp_path):
    stage = window.current.tabs.stage
    stage.turn_to("estimates")
    chart = stage.estimates.chart
    chart.set_hidden({"Machine 2"})
    QApplication.processEvents()
    (plain,) = svgs(window)
    window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    chart.setFocus(Qt.FocusReason.TabFocusReason)
    assert svgs(window) == [plain]
    choose(chart.canvas.viewport(), "Save as SVG")
    shown = words(save_as(tmp_path / "q.svg").read_bytes())
    assert "Machine 1" in shown and "Machine 2" not in shown
    assert len(chart.legend.entries) == 5


def test_the_screens_menu_lists_what_is_on_show(window):
    menu = window.current.findChild(PictureMenu)
    menu.aboutToShow.emit()
    assert [action.text() for action in menu.actions() if action.menu()] == [
        "Whole slide: UCB1, round 22",
        "Machines",
        "UCB1: the decision in round 22",
    ]
