"""Refusing a batch that would not fit in memory."""

from collections.abc import Sequence

import psutil

from bandit_core.compiled.plan import GROUPED, GROUPS, Plan
from bandit_core.errors import InputError
from bandit_core.lab.outcome import KEPT_RUNS
from bandit_core.measures import MEASURES
from bandit_core.policies import Policy

_NEVER_REFUSED = 50 * 10**6


def check_memory(plan: Plan, policies: Sequence[Policy], threads: int) -> None:
    # Per player: the sums, the finished curves and their copy for the window, and kept totals.
    point = 11 * len(MEASURES) + 2 * GROUPS * len(GROUPED)
    kept = 2 * len(MEASURES) * min(plan.setup.runs, KEPT_RUNS)
    results = len(policies) * (point * len(plan.points) + kept)
    notes = max((p.variant(plan.spec).notes_size(plan.spec) for p in policies), default=0)
    needed = 8 * (results + threads * plan.width * (notes + 16 * plan.spec.size))
    if needed > _NEVER_REFUSED and needed > (free := psutil.virtual_memory().available):
        raise InputError(
            f"This experiment needs about {needed / 1e6:,.0f} MB of memory, and {free / 1e6:,.0f} "
            "MB is free. Use fewer players or machines."
        )
