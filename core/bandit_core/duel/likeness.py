"""Which simple policy a person plays most like: maximum likelihood, compared by BIC."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import exp, log

from bandit_core.duel import models
from bandit_core.duel.models import Found, History
from bandit_core.policies import Policy

FEWEST_PULLS = 20
# Differences in BIC. Kass and Raftery call less than 2 barely worth a mention, and over 6 strong.
WEAK, STRONG = 2.0, 6.0
_LEAST_EFFECT = 0.1  # by how much a win must raise the chance of staying, to be called win-stay
STEP_SIZES = (0.1, 0.2, 0.35, 0.6)


@dataclass(frozen=True)
class ChoiceModel:
    """A family of policies to fit. `meaning` says in words how it plays."""

    name: str
    fit: Callable[[History], Found]
    parameters: tuple[str, ...]
    meaning: str
    keeps_q: bool = True


CHOICE_MODELS = (
    ChoiceModel("Random", models.fit_random, (), "your pulls did not follow your rewards", False),
    ChoiceModel(
        "ε-greedy",
        models.fit_epsilon_greedy,
        ("epsilon",),
        "you pulled your highest Q, and when you did not, any machine would do",
    ),
    ChoiceModel(
        "Softmax",
        models.fit_softmax,
        ("tau",),
        "the higher a machine's Q, the more often you pulled it",
    ),
    ChoiceModel(
        "UCB with noise",
        models.fit_noisy_ucb,
        ("c", "epsilon"),
        "you gave extra chances to the machines that you knew least",
    ),
    ChoiceModel(
        "Win-stay, lose-shift",
        models.fit_win_stay,
        ("stay", "shift"),
        "you tended to stay after a win and to move on after a loss",
        False,
    ),
)


@dataclass(frozen=True)
class Fit:
    name: str
    meaning: str
    policy: Policy
    parameters: dict[str, float]  # those that were fitted, by symbol
    log_likelihood: float
    bic: float
    weight: float = 0.0  # exp(-BIC / 2), as a share of all five


@dataclass(frozen=True)
class Likeness:
    fits: list[Fit]  # the lowest BIC first
    pulls: int
    habit: str = ""  # said in place of a verdict, of play that none of the five describes

    @property
    def margin(self) -> float:
        return self.fits[1].bic - self.fits[0].bic

    @property
    def clear(self) -> bool:
        return self.pulls >= FEWEST_PULLS and self.margin >= WEAK and not self.habit

    @property
    def headline(self) -> str:
        if self.habit:
            return "No policy describes you"
        if not self.clear:
            return "Too close to call" if self.pulls >= FEWEST_PULLS else "Too few pulls to tell"
        return (
            f"You {'play' if self.margin >= STRONG else 'may play'} most like {self.fits[0].name}"
        )

    @property
    def sentence(self) -> str:
        best, second = self.fits[:2]
        if self.habit:
            return self.habit
        if self.pulls < FEWEST_PULLS:
            return f"It takes at least {FEWEST_PULLS} pulls to tell the five policies apart."
        if not self.clear:
            *others, last = (fit.name for fit in self.fits if fit.bic - best.bic < WEAK)
            names = f"{', '.join(others)} and {last}"
            return f"{names} explain your pulls about equally well, so the data cannot tell."
        doubt = f" {second.name} is not far behind." if self.margin < STRONG else ""
        return f"On the whole, {best.meaning}.{doubt}"


def fit_history(history: History) -> Likeness:
    """Under drift, a constant step size is tried too, at the price of one more parameter."""
    steps = STEP_SIZES if history.drifted else ()
    histories = [history, *(replace(history, step_size=step) for step in steps)]
    fits = sorted((_fit(model, histories) for model in CHOICE_MODELS), key=lambda fit: fit.bic)
    odds = [exp((fits[0].bic - fit.bic) / 2) for fit in fits]
    weighed = [
        replace(fit, weight=share / sum(odds)) for fit, share in zip(fits, odds, strict=True)
    ]
    found = Likeness(weighed, len(history.choices))
    return replace(found, habit=_habit(history, fits[0]) if found.pulls >= FEWEST_PULLS else "")


def _habit(history: History, best: Fit) -> str:
    """Win-stay, lose-shift also fits anyone who stays put, or moves on, whatever they are paid."""
    moves = int((history.choices[1:] != history.choices[:-1]).sum())
    if not moves:
        return "You pulled one machine throughout, so the data cannot tell these policies apart."
    fitted = best.parameters
    if "stay" not in fitted or fitted["stay"] - (1 - fitted["shift"]) >= _LEAST_EFFECT:
        return ""
    return (
        f"You changed machine after {moves:,} of {len(history.choices):,} pulls, and a win did "
        "little or nothing to keep you. Win-stay, lose-shift fits best only by copying that habit."
    )


def _fit(model: ChoiceModel, histories: list[History]) -> Fit:
    """The likelihood that counts is the engine's own, for the parameters that the search found."""

    def fitted(history: History) -> tuple[str, ...]:
        return model.parameters if history.step_size is None else (*model.parameters, "step_size")

    def bic(history: History, likelihood: float) -> float:
        return len(fitted(history)) * log(len(history.choices)) - 2 * likelihood

    tried = [(each, *model.fit(each)) for each in histories[: None if model.keeps_q else 1]]
    history, policy, _ = min(tried, key=lambda trial: bic(trial[0], trial[2]))
    likelihood = float(models.log_likelihood(history.chances(policy)))
    symbols = {parameter.name: parameter.symbol for parameter in policy.parameters()}
    values = {symbols[name]: getattr(policy, name) for name in fitted(history)}
    return Fit(model.name, model.meaning, policy, values, likelihood, bic(history, likelihood))
