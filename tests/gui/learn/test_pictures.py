import pytest

from bandit_core.explain.round_trace import Phase
from bandit_gui import theme
from bandit_gui.screens.learn.pictures import sketch
from bandit_gui.screens.learn.pictures.bars import baseline
from bandit_gui.widgets.charts.items import Depth, Items


@pytest.fixture
def written(learn, monkeypatch):
    """Every text that the picture of the decision draws."""

    def paint():
        texts = []
        monkeypatch.setattr(sketch, "write", lambda _p, _box, text, *_: texts.append(text))
        learn.tabs.stage.decision.picture.grab()
        return texts

    return paint


@pytest.mark.parametrize(
    ("values", "start"),
    [
        ([0, 99.2, 100.4, 101.1], 98),
        ([-99.2, -101.1], -98),
        ([0, 0.5, 3.5], 0),
        ([100, 100], 0),
        ([0, 0], 0),
        ([-100, 101], 0),
    ],
)
def test_bars_start_from_zero_unless_they_would_look_alike(values, start):
    assert baseline(values) == start


def test_bars_that_do_not_start_from_zero_say_so(learn, open_policy, written, qtbot):
    open_policy("epsilon-first", {"kind": "gaussian", "mean": [99, 100, 101]})
    learn.model.go(60)
    qtbot.waitUntil(lambda: not learn.model.busy)
    assert any(text.startswith("The bars start at 9") for text in written())


def test_beliefs_are_drawn_in_the_units_of_the_rewards(learn, open_policy, written, qtbot):
    open_policy("thompson")
    learn.model.go(60)
    qtbot.waitUntil(lambda: not learn.model.busy)
    assert {"5", f"{5 * max(learn.model.trace.decision.scores):.2f}"} <= set(written())


def test_a_pull_has_the_colour_and_the_name_of_its_motive(learn, open_policy, written, qtbot):
    open_policy("softmax")
    for motive, other in (("explore", "exploit"), ("exploit", "explore")):
        learn.model.go(90)
        qtbot.waitUntil(lambda: not learn.model.busy)
        t = learn.model.scan.explored.tolist().index(motive == "explore", 30) + 1  # past the ties
        learn.model.go(t, Phase.SELECT)
        assert f"{motive}s" in written()
        image = learn.tabs.stage.decision.picture.grab().toImage()
        points = ((x, y) for x in range(0, image.width(), 9) for y in range(image.height()))
        colours = {image.pixel(x, y) for x, y in points}
        assert theme.colour(motive).rgb() in colours
        assert theme.colour(other).rgb() not in colours


def test_q_over_time_keeps_the_true_means_for_reveal(learn, open_policy, qtbot, monkeypatch):
    open_policy("ucb1")
    learn.model.go(20)
    qtbot.waitUntil(lambda: not learn.model.busy)
    drawn = []
    monkeypatch.setattr(learn.tabs.stage.estimates.chart, "set_series", drawn.append)
    learn.tabs.stage.turn_to("estimates")
    assert len(drawn[-1]) == 5
    learn.reveal()
    assert len(drawn[-1]) == 10


def test_chances_that_are_asked_for_are_not_drawn(learn, open_policy, written):
    open_policy("softmax")
    assert "20%" in written()
    learn.model.restrict(learn.model.controls, frozenset({"scores"}))
    learn.model.go(1)
    assert not any("%" in text for text in written())


def test_a_first_pull_is_called_a_tie(learn, open_policy, written):
    open_policy("ucb1")
    learn.model.go(1, Phase.SELECT)
    assert "a tie in Q" in written() and "exploits" not in written()


def test_the_most_pulled_machine_has_as_wide_a_line_as_the_others(
    window, learn, qtbot, monkeypatch
):
    window.context.open_lesson("07-drift")
    learn.lessons.turn(2)
    qtbot.waitUntil(lambda: not learn.model.busy)
    strokes = []
    monkeypatch.setattr(Items, "curve", lambda _items, _x, _y, stroke: strokes.append(stroke))
    learn.tabs.stage.estimates.refresh()
    learn.tabs.stage.estimates.grab()
    assert {each.width for each in strokes if each.depth is Depth.CURVE and not each.dash} == {2}
