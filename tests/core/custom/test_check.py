import pytest

from bandit_core.custom import PolicyFault, check_policy, reference_for, report
from bandit_core.custom.exposure import game_of_history
from bandit_core.errors import InputError
from bandit_core.game.saved import audit

EPSILON_GREEDY = """
import numpy as np
eps = 0.1
def choose(q, k):
    best = np.random.choice(np.flatnonzero(q == q.max()))
    return np.random.randint(k) if np.random.rand() < eps else best
def update(q, n, machine, reward):
    n[machine] += 1
    q[machine] += (reward - q[machine]) / n[machine]
"""
UCB1 = """
import math, random
def choose(q, n, t, k):
    if t <= k:
        return t - 1
    scores = [q[a] + math.sqrt(2 * math.log(t - 1) / n[a]) for a in range(k)]
    return random.choice([a for a in range(k) if scores[a] == max(scores)])
"""
SUMS = "q[machine] += reward"
MEANS = "q[machine] += (reward - q[machine]) / n[machine]"
ANY_OTHER = "np.random.choice([a for a in range(k) if a != best])"

RIGHT = {
    "numpy": (EPSILON_GREEDY, "epsilon-greedy"),
    "ucb1": (UCB1, "ucb1"),
    "one draw, from sums": (
        """
        import random
        epsilon = 0.02
        def choose(q, n, k):
            means = [q[a] / max(n[a], 1) for a in range(k)]
            best = [mean == max(means) for mean in means]
            weights = [epsilon / k + (1 - epsilon) * b / sum(best) for b in best]
            return random.choices(range(k), weights)[0]
        def update(q, n, machine, reward):
            n[machine] += 1
            q[machine] += reward
        """,
        "epsilon-greedy",
    ),
    "ties within a tolerance": (
        """
        import numpy as np
        def choose(q, n, t):
            scores = np.where(n == 0, np.inf, q + np.sqrt(np.log(t) / n))
            return np.random.choice(np.flatnonzero(np.isclose(scores, scores.max())))
        """,
        "ucb",
    ),
    "gumbel": (
        """
        import numpy as np
        tau = 0.5
        def choose(q, k):
            return np.argmax(q / tau + np.random.gumbel(size=k))
        """,
        "softmax",
    ),
    "counting in choose": (
        """
        import random
        total = [0] * 9
        def choose(q, n, k):
            a = random.choice([a for a in range(k) if q[a] == max(q)])
            n[a] += 1
            return a
        def update(q, n, a, r):
            total[a] += r
            q[a] = total[a] / n[a]
        """,
        "greedy",
    ),
    "a class that draws as it learns, from a seed of its own": (
        """
        import numpy as np
        class Sampler:
            def __init__(self, num_arms, horizon):
                self.rng = np.random.Generator(np.random.PCG64(7))
                self.counts = np.ones((2, num_arms))
                self.drawn = self.rng.beta(*self.counts)
            def give_pull(self): return self.drawn.argmax()
            def get_reward(self, arm_index, reward):
                self.counts[1 - reward, arm_index] += 1
                self.drawn = self.rng.beta(*self.counts)
        """,
        "thompson",
    ),
    "thompson": (
        """
        import random
        def choose(q, n, k):
            wins = q * n
            return max(range(k), key=lambda a: random.betavariate(1 + wins[a], 1 + n[a] - wins[a]))
        """,
        "thompson",
    ),
}
WRONG = {
    "last machine": (
        EPSILON_GREEDY.replace("randint(k)", "randint(k - 1)"),
        "epsilon-greedy",
        "last machine",
    ),
    "log2": (UCB1.replace("math.log(", "math.log2("), "ucb1", "logarithm"),
    "log10": (UCB1.replace("math.log(", "math.log10("), "ucb1", "logarithm"),
    "minus": (EPSILON_GREEDY.replace(MEANS, "q[machine] = -reward"), "epsilon-greedy", "to lose"),
    "another Q": (
        EPSILON_GREEDY.replace("(reward - q[machine])", "reward"),
        "epsilon-greedy",
        "rightly from its own Q, but Q is wrong",
    ),
    "another epsilon": (
        EPSILON_GREEDY.replace("< eps", "< 0.3"),
        "epsilon-greedy",
        "with epsilon = 0.3",
    ),
    "sums": (EPSILON_GREEDY.replace(MEANS, SUMS), "epsilon-greedy", "sum"),
    "sums when greedy": (
        EPSILON_GREEDY.replace(MEANS, SUMS).replace("0.1", "0.0"),
        "greedy",
        "sum",
    ),
}
ARGMAX = EPSILON_GREEDY.replace("np.random.choice(np.flatnonzero(q == q.max()))", "np.argmax(q)")
OTHERS = EPSILON_GREEDY.replace("np.random.randint(k)", ANY_OTHER)
ONCE = ARGMAX.replace("choose(q, k):", "choose(q, n, k):\n    if not n.all(): return n.argmin()")
CONVENTIONS = [
    (ARGMAX, "epsilon-greedy", ["ties go to the first machine"]),
    (OTHERS, "epsilon-greedy", ["explores among the other machines"]),
    (ONCE, "epsilon-greedy", ["ties go to the first machine", "tries each machine once first"]),
    (UCB1.replace("random.choice(", "max("), "ucb1", ["ties go to the last machine"]),
    (UCB1.replace("log(t - 1)", "log(t)"), "ucb1", ["ln t for ln(t − 1)"]),
    (UCB1.replace("return t - 1", "return k - t"), "ucb1", ["first pulls in reverse order"]),
    (UCB1.replace("2 * ", ""), "ucb", ["first pulls in order", "ln(t − 1) for ln t"]),
]


def verdict(policy, against, **params):
    return check_policy(policy.build(), reference_for(policy.build(), against, params))


def quick_verdict(policy, against):
    return check_policy(policy.build(), reference_for(policy.build(), against), 1000, quick=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", RIGHT)
def test_a_right_version_passes_however_it_draws(own, name):
    source, against = RIGHT[name]
    found = verdict(own(source), against)
    assert found.outcome == "agrees"
    assert found.histories > 100
    assert found.longest > 9500


@pytest.mark.slow
@pytest.mark.parametrize("name", WRONG)
def test_a_classic_mistake_is_shown_on_a_short_history(own, name):
    source, against, hint = WRONG[name]
    difference = verdict(own(source), against).difference
    assert len(difference.history) <= 6
    assert difference.yours.probabilities != pytest.approx(difference.theirs.probabilities)
    assert hint in difference.hint


@pytest.mark.slow
@pytest.mark.parametrize(("source", "against", "names"), CONVENTIONS, ids=range(len(CONVENTIONS)))
def test_a_convention_is_named_and_the_rest_is_judged_to_the_end(own, source, against, names):
    found = quick_verdict(own(source), against)
    assert (list(found.conventions), found.difference) == (names, None)
    assert (found.outcome, found.verdict(lenient=True)) == ("differs", "agrees")
    assert found.longest == 999


@pytest.mark.slow
def test_a_mistake_behind_a_convention_opens_as_a_game_with_the_same_numbers(own):
    policy = own(ARGMAX.replace(MEANS, "q[machine] = reward")).build()
    found = check_policy(policy, reference := reference_for(policy, "epsilon-greedy"), quick=True)
    assert found.conventions == ("ties go to the first machine",)
    assert found.verdict(lenient=True) == "differs"
    shown = found.difference
    (game := game_of_history(policy, reference, shown)).catch_up()
    for player, answer in zip(game.players, (shown.yours, shown.theirs), strict=True):
        assert list(player.ledger.since(0)) == list(shown.history)
        assert player.q == answer.q
    assert audit(game) == []


@pytest.mark.slow
def test_the_arguments_of_a_class_are_given_the_built_ins_values(own):
    policy = own("""
        import random
        class Mine:
            def __init__(self, n_actions): self.Q, self.n = [0] * n_actions, [0] * n_actions
            def select_action(self, epsilon):
                best = self.Q.index(max(self.Q))
                return random.randrange(len(self.Q)) if random.random() < epsilon else best
            def update(self, a, r):
                self.n[a] += 1
                self.Q[a] += (r - self.Q[a]) / self.n[a]
    """).build()
    reference = reference_for(policy, "epsilon-greedy", {"epsilon": 0.4})
    assert check_policy(policy, reference, 200, quick=True).verdict(lenient=True) == "agrees"


@pytest.mark.slow
def test_a_mistake_that_separates_equal_machines_is_not_called_a_tie_break(own):
    update = "def update(q, n, t, a, r):\n    n[a] += 1\n    q[a] += (r - q[a]) / t"
    found = quick_verdict(own(UCB1 + update), "ucb1")
    assert (found.outcome, found.conventions) == ("differs", ())


def test_a_number_is_bound_only_by_a_name_that_leaves_no_doubt(own):
    source = "alpha = 0.999\neps = 0.5\nstep_size = 0.3\nprint(step_size)\n"
    policy = own(source + "def choose(): return int(alpha * eps)").build()
    assert reference_for(policy, "epsilon-decreasing").params == {"epsilon": 0.5}


COIN = "import random\ndef choose(k): return random.randrange(k)"
WITH_T = EPSILON_GREEDY.replace("choose(q, k)", "choose(q, k, t, horizon)")
LATE = {
    "never learns": (COIN, "epsilon-decreasing", 10),
    "no floor": (
        WITH_T.replace("eps = 0.1", "").replace("< eps", "< 0.999 ** (t - 1)"),
        "epsilon-decreasing",
        2300,
    ),
    "last round": (
        WITH_T.replace("< eps", "< eps * (t < horizon or t < 99)"),
        "epsilon-greedy",
        999,
    ),
    "forgets": (
        EPSILON_GREEDY.replace("/ n[machine]", "/ min(n[machine], 200)"),
        "epsilon-greedy",
        200,
    ),
    "stops leaning": (
        "import random, numpy\ndef choose(q, k, t):\n"
        "    return random.choices(range(k), numpy.exp(q * (t < 9000)))[0]",
        "softmax",
        8999,
    ),
    "bonus stops growing": (UCB1.replace("log(t - 1)", "log(min(t - 1, 3000))"), "ucb1", 3000),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", LATE)
def test_a_mistake_that_shows_only_late_is_found(own, name):
    source, against, pulls = LATE[name]
    found = verdict(own(source), against)
    assert found.outcome == "differs"
    assert len(found.difference.history) >= pulls
    assert len(report.situation(found.difference)) < 250


@pytest.mark.slow
def test_it_is_unsure_when_time_runs_out(own):
    policy = own(EPSILON_GREEDY + "    import time\n    time.sleep(0.02)").build()
    found = check_policy(policy, reference_for(policy, "epsilon-greedy"), seconds=1)
    assert (found.outcome, found.example) == ("unsure", None)
    assert "Time ran out" in found.doubt


@pytest.mark.slow
def test_it_is_unsure_when_the_built_in_never_shows_what_it_has_learnt(own):
    assert verdict(own(COIN), "epsilon-greedy", epsilon=1.0).outcome == "unsure"
    assert verdict(own(COIN), "uniform").outcome == "agrees"


@pytest.mark.slow
def test_right_code_that_cannot_be_rewound_is_not_called_wrong(own):
    source = UCB1.replace("def choose(q, n, t, k):", "def choose(q, n, k):\n    t = next(clock)")
    found = verdict(own(source + "clock = (t for t in range(1, 10**9))"), "ucb1")
    assert found.outcome == "unsure"
    assert "cannot be copied" in found.doubt


PLANNED_IN_A_CLASS = """
import numpy as np
class Planned:
    def __init__(self, n_arms, horizon):
        self.plan = np.random.randint(n_arms, size=horizon + 1)
    def select_arm(self, t):
        return self.plan[t]
    def update(self, arm, reward):
        pass
"""
PLANNED_AT_THE_TOP = """
import numpy as np
plan = np.random.random(200)
def choose(t, k):
    return int(plan[t] * k)
"""


@pytest.mark.slow
@pytest.mark.parametrize("source", [PLANNED_IN_A_CLASS, PLANNED_AT_THE_TOP], ids=["class", "top"])
def test_it_is_unsure_of_code_that_draws_all_its_pulls_before_round_1(own, source):
    policy = own(source).build()
    found = check_policy(policy, reference_for(policy, "uniform"), rounds=100, quick=True)
    assert found.outcome == "unsure"
    assert "before round 1" in found.doubt


@pytest.mark.slow
def test_the_other_convention_passes_when_it_is_asked_for(own):
    policy = own(OTHERS)
    assert verdict(policy, "epsilon-greedy", explore="others").outcome == "agrees"


@pytest.mark.slow
def test_the_other_convention_is_named_even_with_a_small_epsilon(own):
    found = verdict(own(OTHERS.replace("0.1", "0.02")), "epsilon-greedy")
    assert found.conventions == ("explores among the other machines",)


def test_a_fault_comes_with_its_history(own):
    with pytest.raises(PolicyFault, match=r'(?s)line 2, round 2: .*the history "\d:'):
        verdict(
            own("import random\ndef choose(k, t): return random.randrange(k) // (2 - t)"), "uniform"
        )


def test_an_unknown_built_in_is_refused_with_the_nearest(own):
    with pytest.raises(InputError, match='Did you mean "ucb1"'):
        verdict(own(), "ucb_1")
