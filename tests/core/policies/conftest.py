from math import inf

import pytest

from bandit_core.game.agent import PolicyAgent
from bandit_core.game.rounds import Feedback
from bandit_core.policies import ProblemSpec, make_policy


class AtNextRound:
    """An agent that is asked about the round after the last one that it observed."""

    def __init__(self, agent):
        self.agent, self.t = agent, 1

    def __getattr__(self, name):
        return getattr(self.agent, name)

    def observe(self, machine, reward):
        self.agent.observe(Feedback(self.t, machine, reward))
        self.t += 1

    def choose(self):
        return self.agent.choose(self.t).machine

    def decide(self):
        return self.agent.decide(self.t)

    def probabilities(self):
        return self.agent.probabilities(self.t)


@pytest.fixture
def after():
    """An agent that has seen a history such as "1:5 3:0". `top` is the payout, if there is one."""

    def agent_after(history, name, size=3, top=1.0, horizon=100, key=0, **params):
        low, high = (-inf, inf) if top is None else (0.0, float(top))
        spec = ProblemSpec(size, horizon, low, high, top is not None)
        (policy := make_policy(name, params)).check(spec)
        agent = AtNextRound(PolicyAgent(policy, spec, key))
        for pull in history.split():
            machine, reward = pull.split(":")
            agent.observe(int(machine) - 1, float(reward))
        return agent

    return agent_after
