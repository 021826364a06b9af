"""Learn's views of late rewards, contexts and stopping."""

import numpy as np
import pytest

from bandit_core.config.setup import Setup
from bandit_core.explain.round_trace import Phase
from bandit_gui.screens.learn.pictures.weights import ellipse, true_weights
from bandit_gui.screens.learn.slides import Slides
from bandit_gui.widgets.slides import formats

SURE = {"kind": "bernoulli", "p": [1.0, 0.0]}
NAMED = {"kind": "bernoulli", "contexts": ["Day", "Night"], "p": [[0.9, 0.1], [0.1, 0.9]]}
LINEAR = {"kind": "linear", "theta": [[1.0, 0.0], [0.0, 1.0]], "sd": 0.5}


@pytest.fixture
def follow(learn, qtbot):
    def start(machines, player, t, phase=Phase.SCORE, **keys):
        learn.open_setup(Setup.build(machines=machines, players=[player], rounds=80, **keys))
        learn.model.go(t, phase)
        qtbot.waitUntil(lambda: not learn.model.busy)
        return learn.tabs.stage

    return start


def offered(stage):
    return [stage.tabs.tabText(n) for n in range(stage.tabs.count()) if stage.tabs.isTabVisible(n)]


def test_a_reward_shows_only_once_it_arrives(follow, press):
    row = follow(SURE, {"policy": "ucb1"}, 2, Phase.UPDATE, batch=3).decision.machines
    assert [(face.payout, face.n) for face in row.faces] == [("", "0")] * 2
    assert row.faces[0].pending[0] == 2
    press("Right", "Right", "Right")
    assert (row.faces[0].payout, row.faces[0].n, row.faces[0].pending) == ("+3", "0", None)
    press("Right")
    assert row.faces[0].n == "3"


def test_the_weights_are_offered_only_where_they_can_be_drawn(follow, learn):
    stage = follow(LINEAR, {"policy": "linucb"}, 20)
    trace = learn.model.trace
    assert "Weights" in offered(stage)
    reach = (ellipse(trace.decision.fit, 0) @ trace.visit.context).max()
    assert reach == pytest.approx(trace.decision.scores[0], abs=1e-3)
    assert true_weights(learn.model.replay.game, 20) == LINEAR["theta"]
    assert "Weights" not in offered(follow(SURE, {"policy": "ucb1"}, 2))


def test_a_copys_q_is_drawn_against_its_own_visitors_truth(follow, learn, press):
    stage = follow(NAMED, {"policy": "ucb1", "per_context": True}, 60, Phase.UPDATE)
    stage.turn_to("estimates")
    press("R")
    trace, lines = learn.model.trace, stage.estimates.chart.series
    assert [line.y[-1] for line in lines[:2]] == trace.known(Phase.UPDATE)[0]
    truth = NAMED["p"][NAMED["contexts"].index(trace.visit.name)]
    assert [np.unique(line.y).tolist() for line in lines[2:]] == [[mean] for mean in truth]


def test_only_an_algorithm_is_offered_a_copy_for_each_context(follow, learn, qtbot):
    follow(NAMED, {"policy": "ucb1"}, 1)
    learn.tabs.side.turn_to("choices")
    qtbot.waitUntil(learn.tabs.choices.form.fields["per_context"].isVisible)
    learn.open_setup(Setup.build(machines=NAMED))
    learn.tabs.side.turn_to("choices")
    assert learn.model.replay.player.human and learn.tabs.choices.isVisible()
    assert not learn.tabs.choices.form.isVisible()


def test_the_row_tells_of_a_stop_in_the_update_that_makes_it(follow, press):
    row = follow(
        SURE, {"policy": "explore-then-commit", "pulls": 2}, 4, Phase.OBSERVE
    ).decision.machines
    assert row.note.startswith("Not stopped yet")
    press("Right")
    assert row.note == "Stopped after round 4. It recommends Machine 1."


@pytest.mark.slow
@pytest.mark.parametrize(
    ("machines", "player", "keys"),
    [
        (NAMED, {"policy": "thompson", "per_context": True}, {"batch": 4}),
        (NAMED, {"policy": "lucb", "per_context": True}, {}),
        (NAMED, {"policy": "linucb"}, {"delay": 1}),
        (LINEAR, {"policy": "linear-thompson"}, {"batch": 2}),
        (LINEAR, {"policy": "softmax"}, {"delay": 3}),
        ({"kind": "linear", "count": 40, "features": 6}, {"policy": "linucb"}, {}),
        ({"kind": "gaussian", "mean": [0.0] * 30}, {"policy": "successive-elimination"}, {}),
    ],
)
def test_every_view_and_slide_can_be_drawn(follow, learn, machines, player, keys):
    stage, model = follow(machines, player, 1, **keys), learn.model
    model.set_revealed(True)
    for t in (1, 4):
        for phase in Phase:
            model.go(t, phase)
            for view in ("decision", "estimates", "weights", "regret", "python", "what-if"):
                stage.turn_to(view)
                assert not stage.grab().isNull()
    slide = Slides(model.replay.game, model.replay.player, True, False).slide(model.trace, phase)
    steps = formats.image(slide, "light")
    with pytest.raises(StopIteration) as drawn:
        work = next(steps)
        while True:
            work = steps.send(work and work())
    assert drawn.value.value.size() == slide.size
    model.force(1)
    assert model.trace_of(model.replay.branch).pulled == 1


def test_a_person_sees_each_visitor_before_pulling_for_them(learn, press):
    learn.open_setup(Setup.build(machines=NAMED))
    row, game = learn.tabs.stage.decision.machines, learn.model.replay.game
    for t in range(1, 6):
        name = NAMED["contexts"][game.environment.visitors.visitor(t)]
        assert (game.rounds, row.visitor.visit.visitor.name) == (t - 1, name)
        press("1")
        assert row.faces[0].payout
    press("Left", "2")
    assert (game.rounds, learn.model.replay.awaits_pull) == (5, True)


def test_a_typed_history_asks_for_its_visitors_and_then_uses_them(follow, qtbot):
    stage = follow(LINEAR, {"policy": "linucb"}, 1, delay=1)
    stage.turn_to("history")
    view = stage.history
    qtbot.waitUntil(lambda: "visitors:" in view.caption.sentence.text())
    view.text.setPlainText("1:2 1:1 2:1 visitors: (1,0) (1,1) (0,1) (1,2)")
    qtbot.waitUntil(lambda: view.review is not None)
    assert view.review.next.decision.scores == pytest.approx([1 + 2**0.5, 5**0.5])
    assert view.caption.sentence.text().endswith("1 reward.")
    assert not stage.grab().isNull()


def test_a_what_if_waits_for_the_replay_unless_the_round_is_left(follow, learn, qtbot):
    follow(NAMED, {"policy": "ucb1"}, 2)
    model = learn.model
    model.go(9000)
    model.pull(1)
    model.go(9001)
    qtbot.waitUntil(lambda: not model.busy, timeout=60_000)
    assert model.replay.branch is None
    model.go(18_000)
    assert model.trace is None
    model.pull(1)
    qtbot.waitUntil(lambda: not model.busy, timeout=60_000)
    assert model.replay.fork == 18_000 and learn.context.toaster.isHidden()
    assert model.replay.branch.ledger.choices[17_999] == 1
    assert model.replay.branch.rounds == 18_020  # There is a future to compare.


def test_no_old_working_stays_while_the_replay_catches_up(follow, learn):
    follow(LINEAR, {"policy": "linucb"}, 2)
    learn.tabs.side.turn_to("working")
    working = learn.tabs.trace
    assert working.code.lit and working.formula.isVisible()
    learn.model.go(90_000, Phase.UPDATE)
    assert not (working.code.lit or working.lines.lines or working.formula.isVisible())
    learn.model.go(2)
    assert working.code.lit and working.formula.isVisible()
