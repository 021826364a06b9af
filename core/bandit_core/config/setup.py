"""A set-up: machines, drift and players. One serves every screen."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationInfo, model_validator

from bandit_core.config.figure_spec import MAX_FIGURES, FigureSpec, PlotKind
from bandit_core.config.players import Entrant, Label, PlayerEntry
from bandit_core.config.problems import (
    Delay,
    ProblemEntry,
    Round,
    Vary,
    check_named,
    entry_class,
    shared_machines,
    variations,
)
from bandit_core.environment.drift.spec import (
    DRIFT_KINDS,
    Drift,
    Retarget,
    Walk,
    check_piles,
    check_repeats,
    stages,
)
from bandit_core.environment.environment import Environment
from bandit_core.environment.machines import MACHINE_KINDS, DataMachines, GaussianMachines, Machines
from bandit_core.errors import InputError
from bandit_core.limits import MAX_PLAYERS, MAX_PROBLEMS, MAX_RUNS, MAX_SEED, MIN_SCALE
from bandit_core.numerics.ties import tolerance_for
from bandit_core.policies import ProblemSpec
from bandit_core.schema import Many, Model, folded, of_kind, values_of


def rescaled_window(window: list[int], rounds: int, new_rounds: int) -> list[int]:
    before, last = (edge * new_rounds // rounds for edge in (window[0] - 1, window[1]))
    return [before + 1, max(last, before + 1)]


def named_files(setup: Any) -> list[Any]:
    """The files that validating this plain data would read, for the set-up or for its problems."""
    problems = (p for each in values_of(setup, "problems") if isinstance(each, list) for p in each)
    machines = (each for table in (setup, *problems) for each in values_of(table, "machines"))
    return [name for each in machines for name in values_of(each, "file") if "observed" not in each]


def _machines(data: Any, info: ValidationInfo) -> Machines:
    if data is None:
        some = info.data.get("problems")
        raise InputError(f"is missing; add it{', or give every problem its own' if some else ''}")
    return of_kind(MACHINE_KINDS, data, info.context)


def _problem(data: Any, info: ValidationInfo) -> ProblemEntry:
    return ListedProblem.model_validate(data, context=info.context)


def _default_rounds(fields: dict[str, Any]) -> int:
    return getattr(fields.get("machines"), "last_round", None) or 1000


AnyDrift = Annotated[SerializeAsAny[Drift], BeforeValidator(lambda d: of_kind(DRIFT_KINDS, d))]
AnyProblem = Annotated[SerializeAsAny[ProblemEntry], BeforeValidator(_problem)]


@dataclass(frozen=True)
class Problem:
    """One of a set-up's problems, as a set-up that varies nothing."""

    label: str
    value: float | None
    setup: "Setup"


class Setup(Model):
    cosmetic = ("title", "description", "figures")

    title: Label = ""
    description: str = ""
    problems: Annotated[list[AnyProblem], Field(max_length=MAX_PROBLEMS)] = Field(default=[])
    machines: Annotated[SerializeAsAny[Machines], BeforeValidator(_machines)] = Field(
        default_factory=shared_machines, validate_default=True
    )
    rounds: Round = Field(default_factory=_default_rounds)
    runs: Annotated[int, Field(ge=1, le=MAX_RUNS)] = 2000
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 1
    window: Annotated[list[Round], Field(min_length=2, max_length=2)] | None = None
    regret: Annotated[Literal["dynamic", "fixed"] | None, BeforeValidator(folded)] = None
    tolerance: Annotated[float, Field(gt=0, le=1e-6)] | None = None
    delay: Delay = 0
    batch: Round = 1
    call: Annotated[float, Field(gt=0.5, lt=1)] | None = None  # in a duel, how sure to be of it
    drift: Many[AnyDrift] = Field(default=[])
    vary: Vary | None = None
    players: Annotated[list[PlayerEntry], Field(max_length=MAX_PLAYERS)] = Field(default=[])
    figures: Annotated[list[FigureSpec], Field(max_length=MAX_FIGURES)] = Field(default=[])

    @property
    def spec(self) -> ProblemSpec:
        return self._spec

    @cached_property
    def _spec(self) -> ProblemSpec:
        """Private, or iterating over a set-up would yield it among the keys."""
        machines, staged = self.machines, stages(self.machines, self.drift)
        lows, highs = zip(*(stage.reward_range for stage in staged), strict=True)
        gaussian = isinstance(machines, GaussianMachines)
        return ProblemSpec(
            size=machines.size,
            horizon=self.rounds,
            low=min(lows),
            high=max(highs),
            binary=all(stage.binary for stage in staged) and len(set(highs)) == 1,
            observed_range=isinstance(machines, DataMachines),
            tolerance=self.tolerance or self._suited_tolerance(),
            family=machines.kind if machines.kind in ("gaussian", "poisson", "exponential") else "",
            sd=tuple(machines.arrays().parameters[:, 0].tolist()) if gaussian else (),
            delay=self.delay,
            batch=self.batch,
            features=len(machines.feature_names),
            named_contexts=machines.named_contexts,
            columns=machines.context_columns,
        )

    @property
    def fixed_regret(self) -> bool:
        """Whether regret is against the one best machine of the whole run, not each round's."""
        return self.regret == "fixed" if self.regret else self.machines.replayed

    @property
    def scored(self) -> tuple[int, int]:
        """The first and the last round that count towards a batch's totals."""
        first, last = self.window or (1, self.rounds)
        return first, last

    @property
    def scored_rounds(self) -> int:
        first, last = self.scored
        return last - first + 1

    @property
    def varied(self) -> bool:
        return bool(self.vary or self.problems)

    def each_problem(self) -> list[Problem]:
        """In file order. A set-up that varies nothing is its own one problem, with no label."""
        return self._problems if self.varied else [Problem("", None, self)]

    def first_problem(self) -> "Setup":
        """What is played where there is room for only one, as in a game."""
        return self.each_problem()[0].setup

    @property
    def first_problem_note(self) -> str:
        if not self.varied:
            return ""
        first, count = self._problems[0].label, len(self._problems)
        return f"This is problem 1 of the set-up's {count}: {first}. The Lab runs them all."

    def default_figure(self, plot: PlotKind) -> FigureSpec:
        """Every run of a replayed table meets the same rows, so only smoothing evens them out."""
        if plot == "problem" or (plot == "parameter" and self.varied):
            return FigureSpec(plot=plot, measure="regret")
        if not self.machines.replayed or self.rounds < 50:
            return FigureSpec(plot=plot)
        weight = 0.9 if self.rounds < 1000 else 0.99 if self.rounds < 10_000 else 0.998
        return FigureSpec(plot=plot, smoothing="exponential", weight=weight)

    def entrants(self) -> list[Entrant]:
        """The players in file order, sweeps expanded in place, each with a label of its own."""
        entrants, spec = [], self.spec
        for index, entry in enumerate(self.players):
            try:
                for entrant in entry.expand(index):
                    entrant.policy.check_problem(spec)
                    entrants.append(entrant)
            except InputError as error:
                raise InputError(f"players[{index + 1}] ({entry.policy}): {error}") from None
        seen: Counter[str] = Counter()
        for index, entrant in enumerate(entrants):
            seen[entrant.label] += 1
            if seen[entrant.label] > 1:
                entrants[index] = replace(entrant, label=f"{entrant.label} #{seen[entrant.label]}")
        return entrants

    def rescaled(self, **changes: Any) -> Self:
        """As `changed`, but with other `rounds` the window still scores the same share of them."""
        rounds = changes.get("rounds")
        if self.window and "window" not in changes and type(rounds) is int and rounds > 0:
            changes["window"] = rescaled_window(self.window, self.rounds, rounds)
        return self.changed(**changes)

    def joined_by(self, policies: Collection[str]) -> Self:
        """Each of these policies joins every list of players that does not name it."""

        def joined(players: list[PlayerEntry]) -> list[PlayerEntry]:
            named = {entry.policy for entry in players}
            return [*players, *(PlayerEntry.build(policy=n) for n in policies if n not in named)]

        problems = [
            each.changed(players=joined(each.keys["players"])) if "players" in each.keys else each
            for each in self.problems
        ]
        return self.changed(players=joined(self.players), problems=problems)

    def environment(self, run: int = 0) -> Environment:
        fixed_over = self.rounds if self.fixed_regret else None
        timing = fixed_over, self.delay, self.batch
        return Environment(self.machines, self.drift, self.seed, run, self.spec.tolerance, *timing)

    def digest(self, without: Collection[str] = ()) -> str:
        """Equal for set-ups that differ only in cosmetic keys and in those named."""
        table = {key: value for key, value in self.essentials().items() if key not in without}
        return hashlib.sha256(json.dumps(table).encode()).hexdigest()

    def environment_digest(self) -> str:
        """Equal for set-ups in which every pull pays the same, whoever plays and however scored."""
        return self.digest(without=("players", "runs", "rounds", "window", "regret", "tolerance"))

    @cached_property
    def _problems(self) -> list[Problem]:
        figures = [view for view in self.figures if view.plot != "problem"]
        shared: dict[str, Any] = {"vary": None, "problems": [], "figures": figures}
        shared |= {"machines": self.machines, "rounds": self.rounds}
        problems = []
        for label, value, keys, place in variations(self.vary, self.problems, self.machines):
            title = f"{self.title}: {label}"[-200:] if self.title else label
            try:
                setup = self.rescaled(**shared | {"title": title} | keys)
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
            problems.append(Problem(label, value, setup))
        return problems

    def __copy__(self) -> Self:
        copy = super().__copy__()
        for cached in ("_problems", "_spec"):  # `model_copy` may go on to change it
            copy.__dict__.pop(cached, None)
        return copy

    def _stated(self, always: Collection[str], plain: Callable[[Model], Any]) -> dict[str, Any]:
        """The problems follow the machines, which are left out if they only stand in."""
        table = super()._stated(always, plain)
        if "machines" not in self.model_fields_set:
            del table["machines"]
        last = [key for key in ("problems", "players", "figures") if key in table]
        return {key: table[key] for key in sorted(table, key=lambda key: key in last)}

    def _suited_tolerance(self) -> float:
        means, spread = self.machines.typical_means()
        walks = [drift.sd for drift in self.drift if isinstance(drift, Walk)]
        aims = [drift.mean for drift in self.drift if isinstance(drift, Retarget)]
        later = [means for means in aims if isinstance(means, list)]
        with np.errstate(over="ignore"):  # a spread that dwarfs the means needs no finer one
            return tolerance_for([means.tolist(), *later], [spread, *walks])

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.varied:  # Only its problems are played, and each is checked as it is made.
            check_named(self.figures, [(p.label, p.value) for p in self.each_problem()])
            return self
        if (rows := self.machines.last_round) and self.rounds > rows:
            raise InputError(f"rounds: the table has {rows:,} rows, one a round; ask for no more")
        if self.window and not self.window[0] <= self.window[1] <= self.rounds:
            raise InputError(f"window: give [first, last] within rounds 1 to {self.rounds:,}")
        if self.call and (self.drift or self.spec.features or self.machines.replayed):
            raise InputError(
                "call: with drift, contexts or a replayed table, no one machine stays the best. "
                "Remove call, or those"
            )
        check_repeats(self.drift)
        check_piles(self.drift, self.machines.size)
        for number, drift in enumerate(self.drift, 1):
            try:
                drift.check(self.machines)
            except InputError as error:
                raise InputError(f"drift[{number}]: {error}") from None
        if 0 < self.spec.high - self.spec.low < MIN_SCALE:
            raise InputError(
                f"machines: their rewards differ by less than {MIN_SCALE:g}; use a smaller unit"
            )
        count = sum(math.prod(map(len, entry.sweeps().values())) for entry in self.players)
        if count > MAX_PLAYERS:
            raise InputError(
                f"players: the sweeps make {count:,} players, and the limit is {MAX_PLAYERS}; "
                "shorten the lists"
            )
        self.entrants()
        return self


ListedProblem = entry_class("ListedProblem", Setup)
