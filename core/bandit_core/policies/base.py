"""What a policy is: parameters, and a few small functions.

The interpreter runs these functions in a game and Numba compiles the same ones for a batch, so
they keep to numbers, the `math` module and other such functions. docs/architecture.md lists the
order in which they are called.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from math import nan, prod
from typing import Any, ClassVar

import numpy as np
from pydantic import field_validator, model_validator

from bandit_core.errors import InputError
from bandit_core.limits import MAX_REWARD
from bandit_core.numerics.ties import TOLERANCE
from bandit_core.numerics.types import Floats
from bandit_core.policies import selection
from bandit_core.policies.conformity import breaches
from bandit_core.policies.parameters import Parameter, each_of, parameter
from bandit_core.policies.posteriors import Belief, highest_chances
from bandit_core.policies.state import (
    ArrayState,
    MachineState,
    PolicyState,
    ProblemSpec,
    Settings,
    State,
)
from bandit_core.policies.teaching import Teaching
from bandit_core.schema import Model, folded

# In the order in which a newcomer should meet them.
GROUPS = (
    "The course",
    "From the textbooks",
    "Bayesian",
    "More confidence bounds",
    "For drift",
    "With contexts",
    "Finding the best",
    "Others",
    "Your own",
)
_MOST_SHOWN = 5  # of the values for each machine, in a label
_STEPS = ("start", "prepare", "score", "scores", "update", "update_each")


def learn(state: PolicyState, machine: MachineState, reward: float) -> None:
    """Count the pull and move Q towards the reward: by a constant step, or as a sample average."""
    machine.n += 1.0
    old = machine.q
    rate = state.step_size if state.step_size > 0.0 else 1.0 / machine.n
    new = old + rate * (reward - old)
    if abs(new) < TOLERANCE * abs(old):
        new = 0.0  # rewards that cancel must leave 0 itself, to tie with another 0
    machine.q = reward if rate == 1.0 else new


class Policy(Model):
    """An index policy: it scores one machine at a time, so that a batch can play runs side by side.

    Subclass it, declare parameters as fields, and override `score`.
    """

    name: ClassVar[str]  # in files
    title: ClassVar[str]  # on screen
    group: ClassVar[str] = "Others"
    # The parameter that a label always shows: None for the first one declared, "" for none.
    headline: ClassVar[str | None] = None

    teaching: ClassVar[Teaching] = Teaching()

    # How the engine runs it.
    rule: ClassVar[selection.Rule] = selection.HIGHEST
    keeps: ClassVar[State] = State()
    samples: ClassVar[bool] = False  # `score` is random, and NaN asks for another attempt
    vectorises: ClassVar[bool] = True  # False for a `score` that loops or looks up a table
    learns_from_chances: ClassVar[bool] = False  # an update uses this round's weights
    sees_means: ClassVar[bool] = False  # `machine.true_mean` is filled in
    reads_context: ClassVar[bool] = False  # `state.context` is filled in
    stops: ClassVar[bool] = False  # an update may set `machine.dropped`, and call `stopping.stop`
    # A late reward is given to `update` when it arrives, in order, with the t of its pull.
    takes_late: ClassVar[bool] = True

    # A separate copy, with its own t, for each named context. It is not among `parameters`.
    per_context: bool = False

    @staticmethod
    def start(state: PolicyState, machine: MachineState) -> None:
        """Before round 1, for every machine."""
        machine.q = 0.0

    @staticmethod
    def prepare(settings: Settings) -> None:
        """Once a round: the settings that depend on t, such as a decayed ε."""

    @staticmethod
    def score(state: PolicyState, machine: MachineState) -> float:
        return machine.q

    @staticmethod
    def update(state: PolicyState, machine: MachineState, reward: float) -> None:
        """For the machine that was pulled."""
        learn(state, machine, reward)

    @staticmethod
    def update_each(state: PolicyState, machine: MachineState, pulled: bool, reward: float) -> None:
        """After `update`, for every machine."""

    @classmethod
    def implied(cls, params: Mapping[str, Any]) -> dict[str, Any]:
        """Values that these parameters, or sweeps of them, call for in place of other defaults."""
        return {}

    def check(self, spec: ProblemSpec) -> None:
        """Raise InputError, naming a policy that would do, if this one does not apply."""

    def check_problem(self, spec: ProblemSpec) -> None:
        """`check`, and whether it can take the problem's contexts and late rewards."""
        if spec.late and not self.takes_late:
            instead = "explore-then-commit" if self.stops else "thompson"
            raise InputError(f"{self.name} needs each reward before its next pull; use {instead}")
        if self.reads_context and not spec.features:
            raise InputError(f"{self.name} needs machines with contexts or features; use ucb1")
        if self.per_context and not spec.named_contexts:
            mend = "use linucb" if spec.features else "add contexts to [machines], or leave it out"
            raise InputError(f"per_context needs named contexts; {mend}")
        for name in (p.name for p in self.parameters() if p.each):
            self.per_machine(name, spec)
        self.check(spec)

    def per_machine(self, name: str, spec: ProblemSpec, unset: float = 0.0) -> list[float]:
        """A parameter's value for each machine, however it was given."""
        value = getattr(self, name)
        each = each_of(value) or [unset if value is None else value] * spec.size
        if len(each) != spec.size:
            raise InputError(
                f"{name}: give a number for each of the {spec.size} machines, not {len(each)}"
            )
        return each

    def variant(self, spec: ProblemSpec) -> "Policy":
        """The policy whose functions run on these machines, for one that comes in several forms."""
        return self

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        """The numbers on `state` that are the same in every run. An int stays an int."""
        engine = {"t": 1, "attempt": 0, "exploration": 0.0, "others": 0}
        engine["tolerance"] = spec.tolerance
        told = {"size": spec.size, "horizon": spec.horizon, "low": spec.low}
        told |= {"delay": spec.delay, "batch": spec.batch, "features": spec.features}
        told |= {"span": spec.high - spec.low or 1.0}
        defaults = {"own_starts": 0, "initial": 0.0, "step_size": 0.0}
        own = {name: value for name, value in self if isinstance(value, int | float)}
        own.pop("per_context", None)
        return engine | told | defaults | own

    @property
    def arrays(self) -> dict[str, tuple[str, ...]]:
        """Its arrays and their dimensions, in the order in which they lie in `notes`."""
        return ({"context": ("features",)} if self.reads_context else {}) | dict(self.keeps.arrays)

    def shapes(self, spec: ProblemSpec) -> dict[str, tuple[int, ...]]:
        settings, arrays = self.settings(spec) if self.arrays else {}, self.arrays.items()
        return {name: tuple(int(settings[each]) for each in sizes) for name, sizes in arrays}

    def notes_size(self, spec: ProblemSpec) -> int:
        return sum(map(prod, self.shapes(spec).values()))

    def table(self, spec: ProblemSpec) -> Floats:
        return np.zeros(0)

    @staticmethod
    def belief(state: PolicyState, machine: MachineState) -> Belief:
        """For a policy that `samples`, or whose picture is the posterior."""
        raise NotImplementedError

    @staticmethod
    def width(state: PolicyState, machine: MachineState) -> float:
        """For a policy that `stops` by intervals: it takes the mean to lie within Q ± this."""
        return nan

    def chances(self, state: PolicyState) -> list[float]:
        """Of each pull, for a policy that `samples`. It runs only in the interpreter."""
        beliefs = [self.belief(state, machine) for machine in state.machines]
        return highest_chances(beliefs, state.tolerance)

    def describe(self) -> Teaching:
        """How it is taught, with these parameters."""
        return self.teaching

    def check_retune(self, other: "Policy", spec: ProblemSpec) -> None:
        """Refuse other parameters that cannot carry on from what these have learnt."""
        other.check_problem(spec)
        forms = self.variant(spec), other.variant(spec)
        old, new = ((form.name, form.keeps, form.notes_size(spec)) for form in forms)
        if old != new or self.per_context != other.per_context:
            raise InputError("That change alters what it remembers, so it must start from round 1.")

    @classmethod
    def code(cls) -> str | None:
        """Tells apart the versions of a policy that its user may edit."""
        return None

    @classmethod
    def overrides(cls, step: str) -> bool:
        return getattr(cls, step, None) is not getattr(Policy, step, None)

    @classmethod
    def __pydantic_init_subclass__(cls, **keys: Any) -> None:
        # The tests check the built-in ones, which would slow every start.
        if not cls.__module__.startswith(f"{__package__}."):
            cls.check_conformity()

    @classmethod
    def check_conformity(cls) -> None:
        functions = {step: getattr(cls, step) for step in _STEPS if cls.overrides(step)}
        parameters = () if cls.teaching.own_code else cls.model_fields
        if found := list(breaches(cls.keeps, parameters, functions, cls.stops)):
            raise TypeError(f"{cls.__name__}: {'; '.join(found)}")

    @classmethod
    @cache
    def parameters(cls) -> tuple[Parameter, ...]:
        """Its own parameters first, the headline leading, then how Q starts and is updated."""
        fields = cls.model_fields.items()
        declared = [Parameter.of(*field) for field in fields if field[0] != "per_context"]
        shared = ByEstimate.model_fields
        return tuple(sorted(declared, key=lambda p: (p.name in shared, p.name != cls.headline)))

    @classmethod
    def summary(cls) -> str:
        return " ".join((cls.__doc__ or "").split("\n\n")[0].split())

    @property
    def params(self) -> dict[str, Any]:
        """The parameters that were given, without the defaults."""
        given = [p.name for p in self.parameters() if p.name in self.model_fields_set]
        given += ["per_context"] * self.per_context
        return {name: getattr(self, name) for name in given if getattr(self, name) is not None}

    def label(self, always: Sequence[str] = ()) -> str:
        """Such as "ε-greedy (ε = 0.2)": the title, the main parameter and any changed one."""
        main = [p.name for p in self.parameters()[:1] if p.name not in ByEstimate.model_fields]
        always = [*always, *(main if self.headline is None else [self.headline])]
        shown = [
            f"{p.symbol} = {show_value(getattr(self, p.name))}"
            for p in self.parameters()
            if p.kind != "list" and getattr(self, p.name) is not None
            if p.name in always or getattr(self, p.name) != p.default
        ] + ["per context"] * self.per_context
        return f"{self.title} ({', '.join(shown)})" if shown else self.title

    @classmethod
    def is_own_label(cls, label: str) -> bool:
        """Whether `label` made this text, which should then follow the parameters."""
        return bool(
            re.fullmatch(rf"{re.escape(cls.title)}( \((.* = .*|per context)\))?( #\d+)?", label)
        )

    @model_validator(mode="before")
    @classmethod
    def _add_implied(cls, data: Any) -> Any:
        return {**data, **cls.implied(data)} if isinstance(data, Mapping) else data

    @field_validator("*", mode="before")
    @classmethod
    def _ignore_case(cls, value: Any) -> Any:
        return folded(value)


class ArrayPolicy(Policy):
    """A policy that looks at all machines together. Override `scores`.

    Its functions may also use what Numba compiles of NumPy. A batch plays it a run at a time.
    """

    @staticmethod
    def scores(state: ArrayState) -> Floats:
        return state.q


class ByEstimate(Policy):
    """A policy that selects by Q, and so lets you choose how Q starts and how it is updated."""

    initial: float = parameter(
        0.0,
        "Q₀",
        "Every Q before the first pull.",
        ge=-MAX_REWARD,
        le=MAX_REWARD,
        slider=(0, 10),
        each=True,
    )
    step_size: float | None = parameter(
        None,
        "α",
        "How far Q moves towards each reward. A constant step forgets old rewards.",
        gt=0,
        le=1,
        slider=(0.001, 1),
        log=True,
        unset="sample average",
    )

    @staticmethod
    def start(state: PolicyState, machine: MachineState) -> None:
        machine.q = state.table[machine.index] if state.own_starts else state.initial

    def settings(self, spec: ProblemSpec) -> dict[str, float]:
        return super().settings(spec) | {"own_starts": int(bool(each_of(self.initial)))}

    def table(self, spec: ProblemSpec) -> Floats:
        return np.array(self.per_machine("initial", spec) if each_of(self.initial) else [])


def show_value(value: object) -> str:
    if each := each_of(value):
        shown = [*map(show_value, each[:_MOST_SHOWN]), *["…"] * (len(each) > _MOST_SHOWN)]
        return f"[{', '.join(shown)}]"
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.10g}" if isinstance(value, float) else str(value)
