import pytest
from PySide6.QtGui import QTextDocument

from bandit_gui.widgets.controls import button
from bandit_gui.widgets.text import ElidedLabel, label, tooltip


@pytest.mark.parametrize("text", ["<b>Al", "eps<0.1 run", "a & b\n  李雷"])
def test_a_tooltip_shows_its_text(qapp, text):
    document = QTextDocument()
    document.setHtml(tooltip(text))
    assert document.toPlainText() == text


def test_a_label_shows_its_tags(show):
    assert show(label("<b></b>Al")).sizeHint().width() > 2 * label("Al").sizeHint().width()


def test_an_ampersand_makes_no_shortcut(show):
    assert show(button("Q&A")).shortcut().isEmpty()


def test_a_long_label_does_not_widen_its_window(show):
    assert show(ElidedLabel("long " * 200)).minimumSizeHint().width() < 50
