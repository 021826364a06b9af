import subprocess
import sys

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from bandit_gui import theme
from bandit_gui.widgets.code_view import CodeView
from bandit_gui.widgets.formula import Formula
from bandit_gui.widgets.toast import Toast


def share_inked(widget, colour):
    image = widget.grab().toImage()
    pixels = [image.pixelColor(x, y) for x in range(200) for y in range(image.height())]
    return pixels.count(colour) / len(pixels)


def test_a_formula_is_typeset_in_the_themes_ink(qtbot, show):
    formula = show(Formula(r"Q(a) + c\sqrt{\frac{\ln t}{N(a)}}", size=28), 300, 120)
    qtbot.waitUntil(formula.is_ready)
    qtbot.waitUntil(lambda: formula.sizeHint().width() > 150)
    for name in ("light", "dark"):
        theme.apply(name)
        assert 0.005 < share_inked(formula, theme.colour("text")) < 0.1


def test_broken_latex_is_shown_as_it_was_written(qtbot, show):
    formula = show(Formula(), 300, 60)
    empty = formula.grab().toImage()
    with qtbot.waitSignal(formula.ready):
        formula.set_latex(r"\frac{")
    assert formula.grab().toImage() != empty


def test_code_is_coloured_and_keeps_its_text_and_lit_line(show):
    code = '\ndef score():\n    return "<b>"\n'
    view = show(CodeView(code))
    view.set_lit([2, 99])
    theme.apply("light")
    assert view.toPlainText() == code
    assert [each.cursor.blockNumber() for each in view.extraSelections()] == [2]
    formats = view.document().findBlockByNumber(2).textFormats()
    assert len({each.format.foreground().color().name() for each in formats}) > 1


@pytest.fixture
def toast(show):
    return Toast(show(QWidget(), 500, 400))


def test_news_fades_by_itself(qtbot, toast):
    toast.show_message("Saved", seconds=0.01)
    assert toast.isVisible()
    qtbot.waitUntil(toast.isHidden)


def test_an_offer_waits_to_be_taken(toast):
    taken = []
    toast.show_message("Saved", seconds=0.01)
    toast.show_message("Resume?", action="Resume", on_action=lambda: taken.append(True))
    assert not toast.findChild(QTimer).isActive()
    assert toast.isVisible()
    toast.action.click()
    assert taken and toast.isHidden()


def test_a_long_message_wraps_inside_its_screen(toast):
    toast.show_message("The disk is full. " * 20, "error")
    assert toast.parentWidget().rect().contains(toast.geometry())
    assert toast.message.height() >= toast.message.heightForWidth(toast.message.width())


@pytest.mark.slow
def test_the_slow_libraries_wait_until_they_are_needed():
    code = (
        "import sys; from bandit_gui.widgets import code_view, formula, game_view, machine_editor;"
        "sys.exit(bool({'ziamath', 'pygments', 'numba', 'scipy', 'matplotlib'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
