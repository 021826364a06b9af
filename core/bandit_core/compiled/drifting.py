"""The stages that draw a block's machines and move them, as `Environment` does for one run."""

from math import inf
from typing import Any

from bandit_core.compiled.block import Job
from bandit_core.compiled.lanes import lane_of, separate_lane
from bandit_core.compiled.machines import place_parameters, settle
from bandit_core.compiled.payouts import environment_of
from bandit_core.compiled.plan import CANCELLED
from bandit_core.compiled.primitives import call_stage, clear, pointer_to
from bandit_core.compiled.translate import outlined
from bandit_core.environment.drift import dynamics
from bandit_core.environment.machines.arrays import FIXED, dealt_level
from bandit_core.numerics.rng import draw
from bandit_core.numerics.ties import ties_with

_DUE = 3  # in the job's clock


def draw_levels(job: Job, t: int, width: int) -> int:
    environment, dealing = environment_of(job), job.arrays.dealing
    for index in range(len(dealing)):
        way, level, spread = dealing[index, 0], dealing[index, 1], dealing[index, 2]
        for lane in range(width if way != FIXED else 0):
            run = lane_of(environment, lane)
            bits = draw(run.deal_key, 0, index)
            run.machines[index].target = dealt_level(way, level, spread, bits)
    return 0


def move(job: Job, t: int, width: int) -> int:
    """Bring the machines to round t."""
    environment, arrays, clock = environment_of(job), job.arrays, job.clock
    if t == 1:
        clear(pointer_to(clock), len(clock))
        clock[_DUE] = dynamics.next_due(job.schedule, 0)
    elif not _moves(job, t):
        return 0
    if clock[_DUE] == t - 1:
        _drift(job, environment, t - 1)
    sd = clock[dynamics.WALK_SD] if t > 1 else 0.0
    for index in range(len(job.cells) if sd > 0 else 0):
        if arrays.unit:
            _walk(environment, index, sd, t, width, True)
        else:
            _walk(environment, index, sd, t, width, False)  # which spares the loop a division
    settle(job, environment, dynamics.ramp_left(clock, t), width)
    for index in range(arrays.rows.shape[1]):
        for lane in range(width):
            machine = lane_of(environment, lane).machines[index]
            machine.level = arrays.rows[t - 1, int(machine.origin)]
    return 1


def _moves(job: Job, t: int) -> bool:
    """Whether the machines may differ in round t from the round before."""
    gliding = job.clock[dynamics.WALK_SD] > 0 or job.clock[dynamics.RAMP_END] >= t
    return bool(gliding or job.clock[_DUE] == t - 1 or len(job.arrays.rows) > 0)


@outlined
def _drift(job: Job, environment: Any, after: int) -> None:
    clock = job.clock
    end, length, sd = clock[0], clock[1], clock[2]
    for lane in range(job.width):
        clock[0], clock[1], clock[2] = end, length, sd  # each run starts from the same clock
        key, state = lane_of(environment, lane).shuffle_key, job.environment_cells[:, :, lane].T
        dynamics.apply_drifts(job.arrays.reflection, job.schedule, after, key, state, clock)
    place_parameters(job, environment)
    clock[_DUE] = dynamics.next_due(job.schedule, after + 1)


def _walk(environment: Any, index: int, sd: float, t: int, width: int, in_units: bool) -> None:
    for lane in range(width):
        run = separate_lane(environment, lane)
        machine, bits = run.machines[index], draw(run.walk_key, t, index)
        machine.wander += dynamics.walk_step(sd, machine.unit if in_units else 1.0, bits)


def find_fixed(job: Job, rounds: int, width: int) -> int:
    """Go through a whole run without pulling, to find the machine whose means sum highest."""
    environment, stages, size, t = environment_of(job), job.stages, len(job.cells), 1
    while t <= rounds and not job.signals[CANCELLED]:
        held = rounds + 1 - t
        if stages.move:
            call_stage(stages.move, job, t, width)
            held = 1 if _moves(job, t + 1) else min(int(job.clock[_DUE]), rounds) + 1 - t
        if stages.visit:
            call_stage(stages.visit, job, t, width)
            held = 1
        for index in range(size):
            for lane in range(width):
                machine = lane_of(environment, lane).machines[index]
                mean = machine.level * machine.unit
                machine.overall = (machine.overall if t > 1 else 0.0) + held * mean / rounds
        t += held
    for lane in range(width):
        run, top = lane_of(environment, lane), -inf
        for index in range(size):
            top = max(top, run.machines[index].overall)
        for index in range(size - 1, -1, -1):
            best = ties_with(run.machines[index].overall, top, job.schedule.tolerance)
            run.machines[index].overall_best = 1.0 if best else 0.0
            run.fixed = index if best else run.fixed
    return 0
