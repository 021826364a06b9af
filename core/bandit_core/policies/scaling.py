"""For policies that were published for rewards between 0 and 1."""

from bandit_core.errors import InputError
from bandit_core.policies.state import MachineState, PolicyState, ProblemSpec


def scaled(state: PolicyState, value: float) -> float:
    """A reward or a mean as a share of the reward range."""
    share = (value - state.low) * (1.0 / state.span)
    return 0.0 if share < 0.0 else 1.0 if share > 1.0 else share


def beta_shape(state: PolicyState, machine: MachineState) -> tuple[float, float]:
    """The posterior Beta(1 + S, 1 + N - S), S being the scaled sum of the machine's rewards."""
    wins = machine.n * scaled(state, machine.q)
    return 1.0 + wins, 1.0 + (machine.n - wins)


def whole_wins(state: PolicyState, machine: MachineState) -> int:
    return int(machine.n * scaled(state, machine.q) + 0.5)


def require_bounded(spec: ProblemSpec, name: str, instead: str) -> None:
    if not spec.bounded:
        raise InputError(
            f"{name} needs rewards with a lowest and a highest value, and these machines' rewards "
            f"are unbounded; use {instead}"
        )


def require_binary(spec: ProblemSpec, name: str) -> None:
    if not spec.binary:
        raise InputError(
            f"{name} needs machines that either win or lose, all with the same payout; use thompson"
        )
