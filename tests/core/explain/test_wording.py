import pytest

from bandit_core.explain.description import three_choices
from bandit_core.explain.formulas import formula, worked
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.game.agent import PolicyAgent
from bandit_core.game.rounds import Feedback, after
from bandit_core.numerics.formatting import fixed, probability
from bandit_core.policies import ProblemSpec, make_policy

FACTS = ProblemSpec(2, 100, 0, 1, True)


def test_a_half_rounds_up_as_on_paper():
    assert [fixed(x) for x in (3.125, 3.1249999999999996, -0.625)] == ["3.13", "3.13", "−0.63"]
    assert (fixed(3.12499), probability(0.0625)) == ("3.12", "6.3%")


@pytest.mark.parametrize(
    ("name", "select", "update"),
    [
        ("epsilon-first", "at random up to round 100, then the highest Q", "sample average"),
        ("discounted-ucb", "the highest Q + bonus", "discounted average"),
        ("sliding-window-ucb", "the highest Q + bonus", "average over the last τ rounds"),
        (
            "glr-kl-ucb",
            "the highest Q + bonus, but at random when it explores",
            "average since the last restart",
        ),
    ],
)
def test_the_three_choices_leave_nothing_out(name, select, update):
    assert three_choices(make_policy(name), FACTS)[1:] == (select, update)


def test_one_infinity_is_not_called_lower_than_another():
    trace = RoundTrace.next_of(PolicyAgent(make_policy("ucb1"), FACTS), 1)
    assert [line.text for line in worked(trace, Phase.SELECT)] == [
        "∞, first in order, so P = 100%",
        "∞, later in order, so P = 0%",
    ]


def test_an_exploring_pull_is_not_shown_as_an_argmax():
    agent = PolicyAgent(make_policy("epsilon-greedy", {"epsilon": 1}), FACTS)
    assert "at random" in formula(RoundTrace.next_of(agent, 1), Phase.SELECT)


@pytest.mark.parametrize(
    ("name", "params", "lines"),
    [
        (
            "discounted-ucb",
            {"discount": 0.5},
            ["N ← 0.50 · 1.50 + 1 = 1.75", "Q ← 0.33 + 1/1.75 (1 − 0.33) = 0.71"],
        ),
        (
            "sliding-window-ucb",
            {"window": 2},
            [
                "Its oldest pull leaves, so Q: 0.50 → 0.00",
                "N ← 2 − 1 + 1 = 2",
                "Q ← 0.00 + 1/2 (1 − 0.00) = 0.50",
            ],
        ),
    ],
)
def test_forgetting_shows_its_working(name, params, lines):
    agent = PolicyAgent(make_policy(name, params), FACTS)
    after(agent, [(0, 1.0), (0, 0.0)])
    trace = RoundTrace(
        agent.policy, FACTS, agent.decide(3), agent.observe_traced(Feedback(3, 0, 1.0))
    )
    assert [line.text for line in worked(trace, Phase.UPDATE)] == lines
