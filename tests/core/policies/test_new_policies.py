"""Policies as a newcomer would write them: each plays alike in both paths, or is refused."""

from math import inf, log, sqrt

import numpy as np
import pytest

from bandit_core import Setup, run_experiment
from bandit_core.explain.formulas import worked_score
from bandit_core.explain.narration import narrate
from bandit_core.explain.pseudocode import source
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.policies import POLICIES, ArrayPolicy, Policy, State, Teaching, parameter
from bandit_core.policies.base import learn
from bandit_core.policies.registry import BUILT_IN


class UCBV(Policy):
    name = title = "ucb-v"
    teaching = Teaching(picture="bonus", score_name="Q + bonus", worked="{q} + {bonus} = {score}")
    keeps = State(per_machine=("squares",))

    @staticmethod
    def score(state, machine):
        if machine.n == 0:
            return inf
        variance = max(machine.squares / machine.n - machine.q**2, 0.0)
        return machine.q + sqrt(2 * variance * log(state.t) / machine.n) + log(state.t) / machine.n

    @staticmethod
    def update(state, machine, reward):
        learn(state, machine, reward)
        machine.squares += reward * reward


def width(n, t, c=2.0):
    return sqrt(c * log(t) / n)


class DefaultArgument(Policy):
    name = title = "default-argument"

    @staticmethod
    def score(state, machine):
        return machine.q + width(machine.n, state.t) if machine.n else inf


class Fading(Policy):
    """Every N changes in every round, so a batch cannot keep 1 / √N from the last pull."""

    name = title = "fading"

    @staticmethod
    def score(state, machine):
        return machine.q + 0.5 * machine.inverse_root_n if machine.n else inf

    @staticmethod
    def update_each(state, machine, pulled, reward):
        machine.n *= 0.995


class IMED(ArrayPolicy):
    name = title = "imed"
    teaching = Teaching(score_name="score", worked="−(2 · {n} · {gaps}² + ln {n}) = {score}")

    @staticmethod
    def scores(state):
        gaps, n = state.q.max() - state.q, np.maximum(state.n, 1.0)
        return np.where(state.n == 0, inf, -(2 * n * gaps**2 + np.log(n)))


class Neighbours(ArrayPolicy):
    """Ridge regression in which a pull also tells of the next machine."""

    name = title = "neighbours"
    keeps = State(arrays={"gram": ("size", "size"), "paid": ("size",)}, per_run=("seen",))
    alpha: float = parameter(1.0, "α", "The weight of the bonus.")

    @staticmethod
    def start(state, machine):
        state.gram[machine.index, machine.index] = 1.0 + 0.01 * machine.index

    @staticmethod
    def scores(state):
        inverse = np.linalg.inv(state.gram)
        return inverse @ state.paid + state.alpha * np.sqrt(np.diag(inverse) * log(state.seen + 2))

    @staticmethod
    def update(state, machine, reward):
        learn(state, machine, reward)
        x = np.zeros(state.size)
        x[machine.index], x[(machine.index + 1) % state.size] = 1.0, 0.1
        state.gram[:] += np.outer(x, x)
        state.paid[:] += reward * x
        state.seen += 1.0


def experiment(policy, monkeypatch):
    monkeypatch.setitem(POLICIES, policy.name, policy)
    machines = {"kind": "bernoulli", "p": [0.1, 0.3, 0.7, 0.2, 0.5]}
    players = [{"policy": policy.name}]
    return run_experiment(Setup.build(machines=machines, players=players, rounds=300, runs=11))


@pytest.mark.slow
@pytest.mark.parametrize("policy", [UCBV, DefaultArgument, Fading, IMED, Neighbours])
def test_it_plays_alike_in_a_game_and_in_a_batch(policy, monkeypatch):
    results = experiment(policy, monkeypatch)
    players = [results.game(results[0], run).players[0] for run in range(11)]
    assert [p.regret for p in players] == pytest.approx(results[0].per_run["regret"].tolist())
    assert results[0].pulls.mean.sum() == pytest.approx(300)
    assert results[0].regret.mean < 60  # and 102 for random pulls
    trace = RoundTrace.of(players[0], 290)  # from a bookmark
    assert trace.decision.choice == trace.pulled
    assert all(narrate(trace, phase) for phase in Phase)
    assert "def score" in source(trace).text
    assert ("ln" in worked_score(trace, 0)) == (policy is IMED)


def highest_q(settings):
    settings.lead = max(settings.machines[a].q for a in range(settings.size))


def summing(state, machine):
    total = 0.0
    for each in state.machines:
        total += each.n
    return total


def counting(state, machine):
    machine.n += 1
    return machine.q


def shrinking(state, machine, reward):
    machine.q = machine.inverse_root_n


def decaying(state, machine, reward):
    state.exploration *= 0.9


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"keeps": State(per_run=("total",))}, '"total" is a name that the engine uses'),
        ({"keeps": State(per_machine=("pick",))}, '"pick" is a name that the engine uses'),
        ({"keeps": State(("x",), ("x",))}, '"x" is declared twice'),
        ({"keeps": State(per_run=("lead",)), "prepare": highest_q}, 'prepare uses "lead"'),
        ({"score": summing}, "score loops over state.machines"),
        ({"score": counting}, 'score sets "n"'),
        ({"update": shrinking}, 'update uses "inverse_root_n"'),
        ({"update": decaying}, 'update sets "exploration"'),
    ],
)
def test_what_would_differ_is_refused_when_the_class_is_made(body, message):
    body = {k: v if k == "keeps" else staticmethod(v) for k, v in body.items()}
    with pytest.raises(TypeError, match=f"Mine: {message}"):
        type(Policy)("Mine", (Policy,), {"__module__": __name__, **body})


def test_every_form_of_every_built_in_policy_keeps_the_rules():
    kinds, checked = [Policy], set()
    while kinds:
        kinds += (kind := kinds.pop()).__subclasses__()
        if kind.__module__.startswith("bandit_core.policies."):
            kind.check_conformity()
            checked.add(kind)
    assert checked > set(BUILT_IN)
