from math import inf

import pytest

from bandit_core.policies import ProblemSpec, make_policy


@pytest.fixture
def after():
    """A mind that has seen a history such as "1:5 3:0". `top` is the payout; None is unbounded."""

    def mind_after(history, name, size=3, top=1.0, horizon=100, key=0, **params):
        low, high = (-inf, inf) if top is None else (0.0, float(top))
        spec, policy = (
            ProblemSpec(size, horizon, low, high, top is not None),
            make_policy(name, params),
        )
        policy.check(spec)
        agent = policy.agent(spec, key)
        for pull in history.split():
            machine, reward = pull.split(":")
            agent.observe(int(machine) - 1, float(reward))
        return agent

    return mind_after
