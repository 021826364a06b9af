"""Kaufmann, Cappé and Garivier's Bayes-UCB, and the Beta quantile that it needs."""

from math import exp, log, sqrt

from bandit_core.policies.base import Policy, learn
from bandit_core.policies.posteriors import Beta, log_beta
from bandit_core.policies.scaling import beta_shape, require_bounded
from bandit_core.policies.state import MachineState, PolicyState, ProblemSpec, State
from bandit_core.policies.teaching import Teaching


def beta_quantile(a: float, b: float, norm: float, t: int) -> float:
    """The x that Beta(a, b) exceeds with chance 1 / t, where `norm` is ln B(a, b).

    It needs a + b <= t + 1, which a posterior in round t satisfies: either the shapes are small or
    x is far in the tail, and in both cases a short continued fraction is enough.
    """
    if t == 1:
        return 0.0
    rarity = log(t)
    odds = _closer(_closer(_first_guess(a, b, rarity), a, b, norm, rarity), a, b, norm, rarity)
    return 1.0 / (1.0 + exp(-odds))


def _first_guess(a: float, b: float, rarity: float) -> float:
    """The quantile's log odds, by Abramowitz and Stegun's 26.2.22 and 26.5.22."""
    s = sqrt(2.0 * rarity)
    z = s - (2.30753 + 0.27061 * s) / (1.0 + s * (0.99229 + 0.04481 * s))
    bend, over_a, over_b = (z * z - 3.0) / 6.0, 1.0 / (2.0 * a - 1.0), 1.0 / (2.0 * b - 1.0)
    h = 2.0 / (over_a + over_b)
    w = z * sqrt(h + bend) / h + (over_b - over_a) * (bend + 5 / 6 - 2.0 / (3.0 * h))
    return log(a / b) + 2.0 * w


def _closer(odds: float, a: float, b: float, norm: float, rarity: float) -> float:
    """One step of Halley's method on ln(tail) = -rarity, in log odds."""
    against = exp(-odds)
    x = 1.0 / (1.0 + against)
    hazard = b * _fraction(b, a, against * x)  # the density over the tail
    excess = (a + b) * log(x) - b * odds - norm - log(hazard) + rarity
    return odds + excess / (hazard + 0.5 * excess * (hazard + a - (a + b) * x))


def _fraction(a: float, b: float, x: float) -> float:
    """1 + d1 / (1 + d2 / ...) of Abramowitz and Stegun's 26.5.8, to d24, from the bottom up."""
    top = bottom = 1.0
    top, bottom = _four_pairs(8.0, a, b, x, top, bottom)
    top, bottom = _four_pairs(4.0, a, b, x, top, bottom)
    top, bottom = _four_pairs(0.0, a, b, x, top, bottom)
    return top / bottom


def _four_pairs(
    first: float, a: float, b: float, x: float, top: float, bottom: float
) -> tuple[float, float]:
    """A loop this short is unrolled by the compiler. Keeping top / bottom apart saves dividing."""
    for step in range(4):
        m = first + 3.0 - step
        c = a + 2.0 * m
        even = (c + 1.0) * (c + 2.0) * top + (m + 1.0) * (b - m - 1.0) * x * bottom
        top, bottom = c * even - (a + m) * (a + b + m) * x * (c + 2.0) * top, c * even
    return top / bottom, 1.0


class BayesUCB(Policy):
    """Scores each machine by a high quantile of its posterior, higher as the rounds go by."""

    name = "bayes-ucb"
    title = "Bayes-UCB"
    group = "Bayesian"
    teaching = Teaching(
        picture="posterior",
        formula=r"\text{quantile } 1 - \frac{1}{t} \text{ of } \mathrm{Beta}(1 + S(a),\ "
        r"1 + N(a) - S(a))",
        score_text="the 1 − 1/t quantile of Beta(1 + S(a), 1 + N(a) − S(a))",
        worked="the 1 − 1/{t} quantile of Beta({alpha}, {beta}) = {score}",
        legend="S(a) is the sum of the machine's rewards, each scaled to between 0 and 1.",
        after_update=("norm(a) ← ln B(1 + S(a), 1 + N(a) − S(a)), which scales the posterior",),
        score_name="score",
        goes_by_q=False,
        sums=True,
    )
    keeps = State(per_machine=("norm",))

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        alpha, beta = beta_shape(state, machine)
        return beta_quantile(alpha, beta, machine.norm, state.t)

    @staticmethod
    def update(state: PolicyState, machine: MachineState, reward: float) -> None:
        learn(state, machine, reward)
        alpha, beta = beta_shape(state, machine)
        machine.norm = log_beta(alpha, beta)

    @staticmethod
    def belief(state: PolicyState, machine: MachineState) -> Beta:
        return Beta(*beta_shape(state, machine))

    def check(self, spec: ProblemSpec) -> None:
        require_bounded(spec, self.name, "thompson")
