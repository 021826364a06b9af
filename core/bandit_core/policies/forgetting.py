"""Two ways to forget, and Garivier and Moulines's upper confidence bound for each."""

from dataclasses import replace
from math import inf, log, sqrt
from typing import Any, ClassVar

from bandit_core.limits import MAX_REWARD
from bandit_core.numerics.ties import TOLERANCE
from bandit_core.policies.base import Policy, learn
from bandit_core.policies.parameters import parameter
from bandit_core.policies.state import MachineState, PolicyState, ProblemSpec, State
from bandit_core.policies.teaching import Teaching

# A game keeps a copy of the window every few hundred rounds, so that it can rewind.
MAX_WINDOW = 5_000
FADING = "for every machine b: N(b) ← γ N(b)"
FADED_COUNT = ("N ← {discount} · {n_before} + 1 = {n}",)
_ESTIMATING = "B ← 2 × the sd of a reward, from recent changes between a machine's rewards"


def discount_parameter() -> Any:
    return parameter(
        None,
        "γ",
        "Multiplies every machine's evidence each round. Left out, it suits the number of rounds.",
        gt=0,
        le=1,
        slider=(0.8, 1),
        unset="automatic",
    )


def suited_discount(spec: ProblemSpec, memory: float = 4.0) -> float:
    """1 - 1 / (memory √T), to two digits of the difference from 1. Garivier and Moulines take 4."""
    return round(1.0 - float(f"{1 / (memory * sqrt(spec.horizon)):.2g}"), 9)


def suited_window(spec: ProblemSpec) -> int:
    """Garivier and Moulines's 2 √(T ln T), but room for ten pulls of each machine."""
    rounds = round(2 * sqrt(spec.horizon * log(spec.horizon)))
    return min(max(rounds, 10 * spec.size), MAX_WINDOW)


def fade_others(state: PolicyState, machine: MachineState, pulled: bool, reward: float) -> None:
    """Fading N leaves Q alone, so the sum N Q fades with it."""
    machine.n *= 1.0 if pulled else state.discount


def forget(machine: MachineState, reward: float) -> None:
    """Take one reward out of the sample average."""
    machine.n -= 1.0
    left = machine.paid - reward
    machine.paid = left if machine.n > 0 and abs(left) > TOLERANCE * abs(reward) else 0.0
    machine.q = machine.paid / max(machine.n, 1.0)


def estimate_bound(state: PolicyState, machine: MachineState, reward: float) -> None:
    """Keep B at twice the sd of a reward, which is what the range is for a fair coin.

    Half the squared change between two rewards of one machine estimates the variance. Unlike
    deviations from Q, it is hardly moved by a drift.
    """
    change = reward - machine.previous
    state.changes = state.fading * state.changes + machine.tried * 0.5 * change * change
    state.pairs = state.fading * state.pairs + machine.tried
    machine.previous, machine.tried = reward, 1.0
    state.bound = 2.0 * sqrt(state.changes / max(state.pairs, 1.0))


def slide(state: PolicyState, machine: MachineState, reward: float) -> None:
    # The notes are a ring of (machine counted from 1, reward) pairs.
    place = 2 * int(state.t % state.window)
    if state.notes[place] > 0:
        forget(state.machines[int(state.notes[place]) - 1], state.notes[place + 1])
    state.notes[place], state.notes[place + 1] = machine.index + 1.0, reward
    machine.paid += reward


def fade(state: PolicyState, machine: MachineState) -> None:
    machine.n *= state.discount
    state.discounted_pulls = state.discount * state.discounted_pulls + 1.0
    state.log_pulls = log(state.discounted_pulls)


class ForgetfulUCB(Policy):
    group = "For drift"
    teaching = Teaching(picture="bonus", score_name="Q + bonus")
    estimating_form: ClassVar[type["ForgetfulUCB"]]

    xi: float = parameter(
        0.6, "ξ", "The weight of the bonus.", ge=0, le=MAX_REWARD, slider=(0.01, 4), log=True
    )
    reward_range: float | None = parameter(
        None,
        "B",
        "The highest reward less the lowest. Left out, it is that of the machines, or where that "
        "is unknown, twice the estimated sd of a reward.",
        gt=0,
        le=2 * MAX_REWARD,
        slider=(0.1, 100),
        log=True,
        unset="automatic",
    )

    def variant(self, spec: ProblemSpec) -> Policy:
        if self.reward_range or spec.scale_known:
            return self
        return self.estimating_form.model_construct(**self.params)

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        settings = super().settings(spec)
        bound = settings.pop("reward_range", settings["span"])
        return settings if "bound" in self.keeps.per_run else settings | {"bound": bound}


class SlidingWindowUCB(ForgetfulUCB):
    """UCB that remembers only the last τ rounds, so that it can follow a drift."""

    name = "sliding-window-ucb"
    title = "Sliding-window UCB"
    headline = "window"
    teaching = replace(
        ForgetfulUCB.teaching,
        formula=r"Q(a) + B \sqrt{\frac{\xi \ln \min(t - 1, \tau)}{N(a)}}",
        score_text="Q(a) + B √(ξ ln min(t − 1, τ) / N(a))",
        worked="{q} + {bound} √({xi} ln {pulls} / {n}) = {q} + {bonus} = {score}",
        legend="Q and N cover the last τ rounds. B is the reward range.",
        averaging="average over the last τ rounds",
        before_update=("take the pull of round t − τ out of its machine's Q and N",),
        worked_count=(
            "Its oldest pull leaves, so Q: {q_before} → {old}",
            "N ← {n_before} − 1 + 1 = {n}",
        ),
    )
    keeps = State(per_machine=("paid",))

    window: int | None = parameter(
        None,
        "τ",
        "How many rounds it remembers. Left out, it suits the number of rounds.",
        ge=1,
        le=MAX_WINDOW,
        slider=(10, 2000),
        log=True,
        unset="automatic",
    )

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        if machine.n == 0:
            return inf
        pulls = min(state.t - 1, state.window)
        bonus = state.bound * sqrt(state.xi * log(pulls) / machine.n)
        return machine.q + bonus

    @staticmethod
    def update(state: PolicyState, machine: MachineState, reward: float) -> None:
        slide(state, machine, reward)
        learn(state, machine, reward)

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        window = self.window or suited_window(spec)
        return super().settings(spec) | {"window": window, "fading": 1 - 1 / window}

    def notes_size(self, spec: ProblemSpec) -> int:
        return 2 * (self.window or suited_window(spec))


class EstimatingSlidingWindowUCB(SlidingWindowUCB):
    """Sliding-window UCB that estimates B from the rewards."""

    teaching = replace(
        SlidingWindowUCB.teaching,
        legend="Q and N cover the last τ rounds. B is twice the estimated sd of a reward.",
        after_update=(_ESTIMATING,),
    )
    keeps = State(
        per_machine=(*SlidingWindowUCB.keeps.per_machine, "previous", "tried"),
        per_run=("changes", "pairs", "bound"),
    )

    @staticmethod
    def update(state: PolicyState, machine: MachineState, reward: float) -> None:
        slide(state, machine, reward)
        learn(state, machine, reward)
        estimate_bound(state, machine, reward)


class DiscountedUCB(ForgetfulUCB):
    """UCB in which all evidence fades, so that it can follow a drift."""

    name = "discounted-ucb"
    title = "Discounted UCB"
    headline = "discount"
    teaching = replace(
        ForgetfulUCB.teaching,
        formula=r"Q(a) + 2 B \sqrt{\frac{\xi \ln \Sigma_b N(b)}{N(a)}}",
        score_text="Q(a) + 2 B √(ξ ln ΣN / N(a))",
        worked="{q} + 2 · {bound} √({xi} ln {discounted_pulls} / {n}) = {q} + {bonus} = {score}",
        legend="Q and N are discounted. B is the reward range.",
        averaging="discounted average",
        before_update=(FADING,),
        worked_count=FADED_COUNT,
    )
    keeps = State(per_run=("discounted_pulls", "log_pulls"))
    update_each = staticmethod(fade_others)

    discount: float | None = discount_parameter()

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        if machine.n == 0:
            return inf
        bonus = (
            2 * state.bound * sqrt(state.xi * state.log_pulls / machine.n) if state.bound else 0.0
        )
        return machine.q + bonus

    @staticmethod
    def update(state: PolicyState, machine: MachineState, reward: float) -> None:
        fade(state, machine)
        learn(state, machine, reward)

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        # Its bonus is twice the sliding window's, and so takes four times the pulls to shrink.
        discount = self.discount or suited_discount(spec, memory=16.0)
        return super().settings(spec) | {"discount": discount, "fading": discount}


class EstimatingDiscountedUCB(DiscountedUCB):
    """Discounted UCB that estimates B from the rewards."""

    teaching = replace(
        DiscountedUCB.teaching,
        legend="Q and N are discounted. B is twice the estimated sd of a reward.",
        after_update=(_ESTIMATING,),
    )
    keeps = State(
        per_machine=("previous", "tried"),
        per_run=(*DiscountedUCB.keeps.per_run, "changes", "pairs", "bound"),
    )

    @staticmethod
    def update(state: PolicyState, machine: MachineState, reward: float) -> None:
        fade(state, machine)
        learn(state, machine, reward)
        estimate_bound(state, machine, reward)


SlidingWindowUCB.estimating_form = EstimatingSlidingWindowUCB
DiscountedUCB.estimating_form = EstimatingDiscountedUCB
