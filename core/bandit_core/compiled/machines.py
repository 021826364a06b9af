"""The machines of a block of runs: their levels, their parameters and the best mean."""

from math import inf
from typing import Any

from bandit_core.compiled.block import Job
from bandit_core.compiled.lanes import lane_of, separate_lane
from bandit_core.compiled.primitives import call_stage
from bandit_core.compiled.translate import outlined
from bandit_core.environment.drift.dynamics import level_of


@outlined
def deal_machines(job: Job, environment: Any) -> None:
    arrays = job.arrays
    for index in range(len(job.cells)):
        level = arrays.dealing[index, 1]
        unit = arrays.parameters[index, arrays.unit - 1] if arrays.unit else 1.0
        for lane in range(job.width):
            machine = separate_lane(environment, lane).machines[index]
            machine.target, machine.gap, machine.wander = level, 0.0, 0.0
            machine.unit, machine.origin, machine.pulls = unit, index, 0.0
    if job.stages.draw_levels:
        call_stage(job.stages.draw_levels, job, 0, job.width)
    place_parameters(job, environment)
    settle(job, environment, 0.0, job.width)


def place_parameters(job: Job, environment: Any) -> None:
    """Lay each machine's parameters where it now stands, so that a pull finds them in one step."""
    for index in range(len(job.cells)):
        for place in range(job.arrays.parameters.shape[1]):
            for lane in range(job.width):
                origin = int(lane_of(environment, lane).machines[index].origin)
                job.parameters[index, place, lane] = job.arrays.parameters[origin, place]


def settle(job: Job, environment: Any, left: float, width: int) -> None:
    """Work out every machine's level, with this share of a ramp still to go."""
    bounds = job.arrays.reflection
    for index in range(len(job.cells)):
        for lane in range(width):
            machine = separate_lane(environment, lane).machines[index]
            machine.level = level_of(bounds, machine.target, machine.gap, machine.wander, left)


def score_machines(job: Job, environment: Any, width: int) -> None:
    """Work out the mean that regret is measured against, and show the oracle the means."""
    cells, means_row = job.cells, job.means_row
    for lane in range(width):
        run = separate_lane(environment, lane)
        run.top, run.summed = -inf, 0.0
    for index in range(len(cells)):
        for lane in range(width):
            run = separate_lane(environment, lane)
            mean = run.machines[index].level * run.machines[index].unit
            run.top = max(run.top, mean)
            run.summed += mean
        for lane in range(width if means_row >= 0 else 0):
            machine = separate_lane(environment, lane).machines[index]
            cells[index, means_row, lane] = machine.level * machine.unit
    for lane in range(width if job.fixed else 0):
        run = lane_of(environment, lane)
        machine = run.machines[run.fixed]
        run.top = machine.level * machine.unit
        for index in range(len(cells) if means_row >= 0 else 0):
            cells[index, means_row, lane] = 1.0 if index == run.fixed else 0.0
