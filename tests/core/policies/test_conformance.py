"""What every built-in policy must do. A new one is covered as soon as it is registered."""

import math
import re
from itertools import product
from string import Formatter

import numpy as np
import pytest
import ziamath

from bandit_core.config.setup import Setup
from bandit_core.errors import InputError
from bandit_core.explain.formulas import worked, worked_average
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.game.agent import agent_for
from bandit_core.game.game import Game
from bandit_core.game.player import policy_key
from bandit_core.game.rounds import Feedback, rounds
from bandit_core.lab import run_experiment
from bandit_core.policies.registry import BUILT_IN, POLICIES, make_policy

MACHINES = {
    "two": {"kind": "bernoulli", "p": [0.4, 0.6], "payout": 5},
    "twins": {"kind": "bernoulli", "p": [0.5, 0.5, 0.05, 0.5, 0.95, 0.95], "payout": 0.1},
    "dice": {
        "kind": "discrete",
        "values": [-2, 0, 3],
        "weights": [[1, 1, 1], [3, 1, 2], [0, 1, 0]],
    },
    "gaussian": {"kind": "gaussian", "count": 5, "mean": {"normal": [0, 1]}},
    "poisson": {"kind": "poisson", "mean": [0.5, 2, 2.5]},
    "exponential": {"kind": "exponential", "mean": [0.5, 2, 2.5]},
}
LINEAR = {"linear": {"kind": "linear", "count": 3, "features": 2}}
EACH = object()  # stands for a value for each machine
VARIATIONS = [
    ("epsilon-greedy", {"epsilon": 0.4, "explore": "others", "step_size": 0.2, "initial": 1}),
    ("epsilon-first", {"explore_rounds": 10}),
    ("softmax", {"tau": 3, "decay": 0.9, "floor": 0.2}),
    ("thompson", {"noise": 2, "prior_sd": 3, "prior_mean": 1}),
    ("thompson", {"prior_sd": 3}),
    ("discounted-thompson", {"prior_mean": 1, "discount": 0.8}),
    ("kl-ucb", {"c": 3, "step_size": 0.1}),
    ("thompson", {"prior_wins": 0.5, "prior_losses": EACH}),
    ("thompson", {"noise": 1, "prior_mean": EACH, "prior_sd": EACH}),
    ("discounted-thompson", {"prior_wins": EACH, "discount": 0.8}),
    ("optimistic", {"initial": EACH}),
    ("explore-then-commit", {"pulls": 2}),
    ("successive-elimination", {"delta": 1}),
    ("sequential-halving", {"budget": 40}),
    ("top-two-thompson", {"beta": 0.2, "delta": 1}),
    ("gittins", {"discount": 0.983}),
    ("sliding-window-ucb", {"window": 17}),
    ("glr-kl-ucb", {"delta": 1, "alpha": 0.2, "c": 3}),
    ("gradient", {"rate": 0.4, "baseline": False}),
    ("exp3s", {"gamma": 0.3, "alpha": 0.02}),
    ("win-stay-lose-shift", {"stay": 0.8, "shift": 0.6, "threshold": 0.05}),
]
PLAYERS = [(policy.name, {}) for policy in BUILT_IN] + VARIATIONS


def fitted(name, params, size):
    each = {"each": [0.3 + 2 * index for index in range(size)]}
    params = {key: each if value is EACH else value for key, value in params.items()}
    shares = np.arange(1, size + 1) / sum(range(size + 1))
    return params | {"probabilities": shares.tolist()} if name == "explicit" else params


def setups(name, params):
    contextual = POLICIES[name].reads_context
    for environment, machines in (LINEAR if contextual else MACHINES).items():
        rounds = 100 if environment == "two" else 400
        drift = [] if contextual else [{"kind": "shuffle", "after": rounds // 2}]
        setup = Setup.build(machines=machines, rounds=rounds, runs=40, seed=3, drift=drift)
        own = fitted(name, params, setup.spec.size)
        try:
            make_policy(name, own).check(setup.spec)
        except InputError:
            continue
        yield setup.changed(players=[{"policy": name, **own}])


def played(setup, rounds=None):
    game = Game(setup, person=None)
    game.advance(rounds or setup.rounds)
    return game.players[0]


@pytest.fixture(params=PLAYERS, ids=lambda player: "-".join([player[0], *player[1]]))
def cases(request):
    """One player's set-up in each world that it accepts."""
    found = list(setups(*request.param))
    assert found
    return found


def test_the_same_choices_interpreted_and_compiled(cases):
    for setup in cases:
        results = run_experiment(setup)
        for run in (0, 13, 39):
            player = results.game(results[0], run).players[0]
            assert player.regret == pytest.approx(results[0].per_run["regret"][run])
            assert player.winnings == pytest.approx(results[0].per_run["reward"][run])
        # In a batch of one, the curves tell every single pull.
        results = run_experiment(setup, runs=1)
        ledger = results.game(results[0], 0).players[0].ledger
        assert results[0].regret_curve.mean == pytest.approx(ledger.regret[1:])


@pytest.mark.parametrize("name", ["greedy", "epsilon-greedy", "ucb1", "ucb"])
@pytest.mark.parametrize("size", [2, 9])
def test_ties_in_most_few_or_none_of_the_runs_are_broken_as_in_a_game(name, size):
    machines = {"kind": "bernoulli", "p": np.linspace(0.3, 0.6, size).tolist()}
    setup = Setup.build(machines=machines, players=[{"policy": name}], runs=600, rounds=80)
    results = run_experiment(setup)
    live = [results.game(results[0], run).players[0].regret for run in range(0, 600, 7)]
    assert results[0].per_run["regret"][::7] == pytest.approx(live)


def test_stated_probabilities_match_observed_frequencies(cases):
    draws = 1500
    for setup in (cases[0], cases[-1]):
        for done in (1, 14):
            agent = played(setup, done).agent_at(done)
            stated, counts = np.array(agent.probabilities(done + 1)), np.zeros(setup.spec.size)
            for agent.state.key in range(draws):
                choice = agent.choose(done + 1)
                counts[choice.machine] += 1
                assert choice.probability in (None, stated[choice.machine])
            assert stated.sum() == pytest.approx(1)
            spread = np.sqrt(draws * stated * (1 - stated).clip(0))
            assert (abs(counts - draws * stated) <= 4.5 * spread + (stated > 0)).all()


def test_only_the_oracle_sees_the_true_means(cases):
    """Told nothing but its own pulls and rewards, a fresh agent makes the very same choices."""
    for setup in cases:
        player = played(setup)
        assert player.policy.sees_means == (player.policy.name == "oracle")
        if player.policy.sees_means:
            assert player.regret == 0
            continue
        pulls, key = player.ledger.since(0), policy_key(player.policy, setup.seed)
        shown = player.environment if player.policy.reads_context else None
        agent = agent_for(player.policy, setup.spec, key, environment=shown)
        steps = list(rounds(None, agent, pulls, checking=True))
        assert [step.choice.machine for step in steps] == player.ledger.choices.tolist()


def test_a_policy_is_told_the_same_whatever_the_means():
    one, other = ({"kind": "gaussian", "mean": means} for means in ([0, 1], [70, -3]))
    assert Setup.build(machines=one).spec == Setup.build(machines=other).spec


def test_choosing_changes_nothing_and_a_snapshot_holds_everything(cases):
    for setup in cases:
        player = played(setup)
        agent = player.agent_at(60)
        if player.policy.reads_context:
            agent.policy_at(61)  # shows it the round's context, which a snapshot also holds
        saved = agent.snapshot()
        assert agent.decide(61).choice == agent.choose(61).machine
        assert agent.snapshot() == saved
        other = player.agent_at(7)
        other.restore(saved)
        for each in (agent, other):
            steps = rounds(None, each, player.ledger.since(60), start=61, checking=True)
            assert all(step.choice.machine == step.machine for step in steps)
        assert other.snapshot() == agent.snapshot()


def test_teaching_text_fills_from_the_real_numbers(cases):
    for setup in cases:
        player = played(setup, 40)
        for t in (1, 2, 40):
            trace = RoundTrace.of(player, t)
            decision, teaching = trace.decision, trace.teaching
            named = {field for _, field, _, _ in Formatter().parse(teaching.worked) if field}
            assert bool(decision.beliefs) == (teaching.picture == "posterior")
            assert all(line.text for phase in Phase for line in worked(trace, phase))
            assert not teaching.averaging or teaching.restart_text or worked_average(trace)
            assert teaching.explores or not decision.exploration
            for terms, score in zip(decision.terms, decision.scores, strict=True):
                assert not math.isnan(score)
                if score < math.inf:
                    assert named <= terms.keys()
                    assert terms["q"] + terms["bonus"] == pytest.approx(score) or (
                        teaching.picture != "bonus"
                    )


def test_the_formula_typesets(cases):
    for formula in {RoundTrace.of(played(setup, 1), 1).teaching.formula for setup in cases}:
        assert ziamath.Latex(formula).getsize()[0] > 0


def test_it_plays_on_past_its_horizon(cases):
    agent = played(cases[0].changed(rounds=3, drift=[])).agent_at(3)
    for t in range(4, 34):
        agent.observe(Feedback(t, agent.choose(t).machine, 5.0 * (t % 2)))
        assert sum(agent.probabilities(t + 1)) == pytest.approx(1)


def extremes(parameter):
    if parameter.kind not in ("number", "whole"):
        return []
    low = math.nextafter(parameter.low, math.inf) if parameter.low_excluded else parameter.low
    return [low, parameter.high]


@pytest.mark.slow
@pytest.mark.parametrize("policy", BUILT_IN, ids=lambda policy: policy.name)
def test_every_parameter_works_at_both_ends_of_its_range(policy):
    for parameter in policy.parameters():
        for value in extremes(parameter):
            found = list(setups(policy.name, {parameter.name: value}))
            for setup in (found[0], found[-1]):
                results = run_experiment(setup, runs=1)
                player = results.game(results[0], 0).players[0]
                assert player.regret == pytest.approx(results[0].regret.mean), parameter.name
                chances = player.agent_at(setup.rounds).probabilities(setup.rounds + 1)
                assert sum(chances) == pytest.approx(1), parameter.name


def test_a_refusal_names_a_policy_that_applies():
    refused = {name: set() for name in MACHINES}
    for policy, (name, machines) in product(BUILT_IN, MACHINES.items()):
        spec = Setup.build(machines=machines, rounds=100).spec
        try:
            make_policy(policy.name, fitted(policy.name, {}, spec.size)).check(spec)
        except InputError as error:
            refused[name].add(policy.name)
            POLICIES[re.search(r"use ([\w-]+)$", str(error))[1]].build().check(spec)
    binary = {"gittins", "bayes-optimal"}
    bounded = {"bayes-ucb", "ucb-tuned", "moss", "glr-kl-ucb", "exp3", "exp3s"}
    bounded |= {"exp3-loss", "exp3-ix"}
    unbounded = binary | bounded
    skewed = unbounded | {"successive-elimination", "lucb", "top-two-thompson"}
    assert list(refused.values()) == [set(), {"bayes-optimal"}, binary, unbounded, skewed, skewed]
