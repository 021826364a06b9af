from dataclasses import replace
from xml.etree import ElementTree

import pytest

from bandit_core.config.figure_spec import FigureSpec
from bandit_core.report.drawing import save_plot
from bandit_core.report.figure import add_legend, styled_figure
from bandit_core.report.plots import make_plot

AWKWARD = "a\x00\x01\x0b\x1b\x7f\ud800\uffff--<&>b"


@pytest.mark.parametrize("kind", ["svg", "pdf", "png"])
def test_control_characters_are_drawn_as_spaces(tmp_path, kind):
    with styled_figure((7, 5)) as figure:
        axes = figure.subplots()
        axes.set(title=AWKWARD, xlabel=AWKWARD)
        add_legend(figure, axes.plot([1, 2]), [AWKWARD])
    figure.save(path := tmp_path / f"figure.{kind}")
    assert figure.legends[0].get_texts()[0].get_text() == "a       --<&>b"
    if kind == "svg":
        assert ElementTree.parse(path).getroot().tag.endswith("svg")


def test_a_machines_name_on_an_axis_keeps_svg_whole(fixed, tmp_path):
    plot = replace(make_plot(fixed, FigureSpec(plot="pulls")), groups=[AWKWARD, "B"])
    save_plot(plot, path := tmp_path / "figure.svg")
    assert ElementTree.parse(path).getroot().tag.endswith("svg")
