"""The step that pays a block of runs. It is compiled for each kind of machine, and is small."""

from functools import cache
from typing import Any

from numba.core import types

from bandit_core.compiled.block import Job
from bandit_core.compiled.lanes import (
    POINTER,
    ROW,
    LaneView,
    lane_of,
    opener,
    separate_lane,
    vector_lane,
)
from bandit_core.compiled.primitives import column_at, pointer_to
from bandit_core.compiled.steps import RUN_FIELDS
from bandit_core.compiled.translate import compile_entry
from bandit_core.environment.machines.base import Sampler
from bandit_core.numerics.rng import draw

_STATE = ("target", "gap", "wander", "unit", "origin")  # the rows of `dynamics`, in their order
# For fixed regret: its mean over the whole run, and 1 if no machine's is higher.
_OVERALL = ("overall", "overall_best")
MACHINE = LaneView(dict.fromkeys((*_STATE, "level", "pulls", *_OVERALL), float))
_KEYS = dict.fromkeys(
    (
        "deal_key",
        "payout_key",
        "walk_key",
        "shuffle_key",
        "context_key",
        "fixed",
        "previous",
        "visitor",
    ),
    int,
)
# The best mean and the sum of all; then the pulled machine's mean and its `overall_best`.
_NOW = ("top", "summed", "mean", "overall_best")
ENVIRONMENT = LaneView(dict.fromkeys(_NOW, float) | _KEYS, machine=MACHINE)
_PLAYER = LaneView(RUN_FIELDS)
open_environment, open_player = opener(ENVIRONMENT), opener(_PLAYER)


def environment_of(job: Job) -> Any:
    rows = pointer_to(job.environment_rows)
    return open_environment((rows, pointer_to(job.environment_cells), rows, rows, rows))


def pointers_of(job: Job) -> Any:
    """The five that a policy's steps take."""
    rows, cells, settings = pointer_to(job.rows), pointer_to(job.cells), pointer_to(job.settings)
    return rows, cells, settings, pointer_to(job.notes), pointer_to(job.table)


# `pay_step` binds these.
sample: Any = None
PULLING_LANE: Any = None
PARAMETERS = (0.0,)  # as many as a machine has
UNIT = 0  # which of them, from 1, is its unit, or 0 if its level is its mean


def pay(
    rows: Any, cells: Any, players: Any, parameters: Any, table: Any, t: int, width: int
) -> None:
    environment = open_environment((rows, cells, rows, rows, rows))
    player = open_player((players, rows, rows, rows, rows))
    for lane in range(width):
        run, state = PULLING_LANE(environment, lane), lane_of(player, lane)
        played, first = run.machines[state.pick], state.pick * len(PARAMETERS) * ROW + lane
        machine = (played.level, *column_at(parameters, first, PARAMETERS))
        played.pulls += 1.0
        state.reward = sample(machine, draw(run.payout_key, t, state.pick), table)
        run.mean = machine[0] * machine[UNIT] if UNIT else machine[0]


@cache
def pay_step(sampler: Sampler, loops: bool, parameters: int, unit: int) -> Any:
    bindings = {"sample": sampler, "PARAMETERS": (0.0,) * parameters, "UNIT": unit}
    bindings["PULLING_LANE"] = separate_lane if loops else vector_lane
    return compile_entry(pay, bindings, types.void(*[POINTER] * 5, types.int64, types.int64))
