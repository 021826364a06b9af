"""Compiles a policy's steps. Policies that would have the same code for a step share it."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from bandit_core.compiled import selecting, steps
from bandit_core.compiled.lanes import LaneView, opener, separate_lane, vector_lane
from bandit_core.compiled.primitives import STEP
from bandit_core.compiled.translate import compile_entry
from bandit_core.numerics.types import Floats
from bandit_core.policies import ArrayPolicy, Policy, ProblemSpec
from bandit_core.policies.base import ByEstimate
from bandit_core.policies.conformity import names_read, reads_prepared

_RUN_FIELDS = steps.RUN_FIELDS | dict.fromkeys(("top", "total", "mark", "coin"), float)
_RUN_FIELDS["explorer"] = int


@dataclass(frozen=True)
class Program:
    """A compiled policy with its numbers: all that the simulator needs of it."""

    steps: tuple[int, int, int]  # the addresses of begin, choose and absorb
    run_rows: int
    machine_rows: int
    means_row: int  # where the oracle is shown the true means, or -1
    settings: Floats  # in the view's order; an int is stored by its bits
    notes_size: int
    table: Floats
    reads_context: bool = False  # the context is then put at the start of each run's notes
    per_context: bool = False
    # Where it keeps the total weight and each machine's weight, if it learns by them.
    weight_rows: tuple[int, int] | None = None


def program(policy: Policy, spec: ProblemSpec) -> Program:
    """Compiles once for each kind of policy, whatever its parameters and machines."""
    per_context, policy = policy.per_context, policy.variant(spec)
    notes_size, machine = policy.notes_size(spec), _machine_view(policy)
    settings = {"t": 1, "notes_size": notes_size, "select": 0} | policy.settings(spec)
    kinds = {name: int if isinstance(value, int) else float for name, value in settings.items()}
    run = _RUN_FIELDS | dict.fromkeys(policy.keeps.per_run, float)
    own = LaneView(run, kinds, machine, policy.arrays)
    # What every policy has comes first, up to `step_size`. The engine's functions need no more.
    first = list(kinds).index("step_size") + 1
    common = LaneView(_RUN_FIELDS, dict(list(kinds.items())[:first]), machine)
    settings["select"] = _select(policy, common)
    weight_rows = None
    if policy.learns_from_chances:
        weight_rows = list(run).index("total"), list(machine.own).index("weight")
    packed = [np.int64(v).view(float) if isinstance(v, int) else v for v in settings.values()]
    return Program(
        steps=(_begin(policy, own, common), _choose(policy, own), _absorb(policy, own, common)),
        run_rows=len(run),
        machine_rows=len(machine.own),
        means_row=list(machine.own).index("true_mean") if policy.sees_means else -1,
        settings=np.array(packed, dtype=np.float64),
        notes_size=notes_size,
        table=np.array(policy.table(spec), dtype=np.float64),
        reads_context=policy.reads_context,
        per_context=per_context,
        weight_rows=weight_rows,
    )


def _machine_view(policy: Policy) -> LaneView:
    wanted = {"weight": policy.learns_from_chances, "true_mean": policy.sees_means}
    wanted["inverse_root_n"] = _reads_roots(policy)
    names = ("n", "running", *(name for name in wanted if wanted[name]), *policy.keeps.per_machine)
    return LaneView(steps.MACHINE_FIELDS | dict.fromkeys(names, float))


def _reads_roots(policy: Policy) -> bool:
    return "inverse_root_n" in names_read(policy.score)


def _starts_as_usual(policy: Policy) -> bool:
    return policy.start in (Policy.start, ByEstimate.start)


def _learns_as_usual(policy: Policy) -> bool:
    return not (policy.overrides("update") or policy.overrides("update_each"))


def _begin(policy: Policy, own: LaneView, common: LaneView) -> int:
    return _address(steps.begin, common if _starts_as_usual(policy) else own, START=policy.start)


def _choose(policy: Policy, view: LaneView) -> int:
    lane = vector_lane if policy.vectorises else separate_lane
    scoring: dict[str, Any] = {"SCORE": policy.score, "SCORING_LANE": lane}
    # A policy's own start or update may change any machine's N.
    usual = _starts_as_usual(policy) and _learns_as_usual(policy)
    scoring["FINDS_ROOTS"] = _reads_roots(policy) and not usual
    if isinstance(policy, ArrayPolicy):
        scoring = {"SCORES": policy.scores, "score_all": steps.score_together}
    elif policy.samples:
        scoring["score_all"] = steps.sample_all
    return _address(steps.choose, view, PREPARE=policy.prepare, STOPS=policy.stops, **scoring)


def _select(policy: Policy, view: LaneView) -> int:
    rule, keeps = policy.rule, policy.learns_from_chances
    return _address(
        selecting.select, view, RULE=rule.weight, TIES=not rule.by_chance, KEEPS_WEIGHTS=keeps
    )


def _absorb(policy: Policy, own: LaneView, common: LaneView) -> int:
    usual = _learns_as_usual(policy)
    # A late reward's t is not that of the last choice.
    prepared = reads_prepared(policy.prepare, policy.update, policy.update_each)
    return _address(
        steps.absorb,
        common if usual and not prepared else own,
        PULLING_LANE=vector_lane if usual else separate_lane,
        PREPARE=policy.prepare if prepared else Policy.prepare,
        UPDATE=policy.update,
        UPDATE_EACH=policy.update_each,
        UPDATES_EACH=policy.overrides("update_each"),
        KEEPS_ROOTS=_reads_roots(policy) and usual,
    )


def _address(step: Any, view: LaneView, **bindings: Any) -> int:
    return int(_compiled(step, view, **bindings).address)


@cache
def _compiled(step: Any, view: LaneView, **bindings: Any) -> Any:
    return compile_entry(step, bindings | {"OPEN": opener(view)}, STEP)
