import pytest
from PySide6.QtGui import QTextDocument

from bandit_core.lessons import catalogue
from bandit_core.policies import POLICIES
from bandit_gui.screens.learn.lessons.parts import Prose
from bandit_gui.widgets import formula


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Take `q[a]` while `n < 5 && m > 1`.", "Take q[a] while n < 5 && m > 1."),
        ("```python\nif n < 5:\n    q[a] = r\n```", "if n < 5:\n    q[a] = r"),
        ("Code:\n\n    q[a] < 1", "Code:\nq[a] < 1"),
        ("`&lt;` and `\\[`", "&lt; and \\["),
        ("**Bold** q[a] < 5", "Bold q[a] < 5"),
        *((text, text) for text in ("<b>x</b>", "<img src='a.png'>", "![a](a.png) [b](c.md)")),
        *((text, text) for text in ("[a]: b", "<https://example.org>")),
    ],
)
def test_code_html_and_links_show_as_they_were_typed(qtbot, written, shown):
    qtbot.addWidget(prose := Prose())
    prose.set_prose(written)
    (document := QTextDocument()).setHtml(prose.text())
    assert document.toPlainText().strip() == shown


@pytest.mark.parametrize(
    "latex",
    [r"\frac{1}{" * 40 + "x" + "}" * 40, "{(" * 40 + "x" + ")}" * 40, r"\def\a{xx}\a"],
    ids=["fractions", "brackets", "macro"],
)
def test_a_formula_that_could_take_for_ever_is_left_as_text(latex):
    formula.typeset(latex)
    assert formula._svgs[latex] == ""


def test_no_built_in_formula_is_too_deep():
    steps = [step for entry in catalogue.built_in() for step in entry.lesson.steps]
    assert all(
        formula._is_quick(it.formula)
        for it in (*steps, *(kind.teaching for kind in POLICIES.values()))
        if it.formula
    )
