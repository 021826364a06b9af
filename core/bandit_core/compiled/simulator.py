"""Plays blocks of runs against the machines. It is the compiled form of `game.rounds`."""

from typing import Any

from bandit_core.compiled.block import Job
from bandit_core.compiled.lanes import lane_of
from bandit_core.compiled.machines import deal_machines, score_machines
from bandit_core.compiled.payouts import environment_of, open_player, pointers_of
from bandit_core.compiled.plan import CANCELLED, GROUPS, ROUNDS_DONE
from bandit_core.compiled.primitives import call_stage, call_step, clear, float_of, pointer_to
from bandit_core.compiled.steps import ABSORB, BEGIN, CHOOSE
from bandit_core.compiled.sums import (
    close_point,
    conclude,
    measure_pulls,
    sum_of_tops,
    take_mark,
    take_totals,
)
from bandit_core.numerics.rng import draw


def simulate(job: Job) -> None:
    environment, pointers, stages = environment_of(job), pointers_of(job), job.stages
    player, table = open_player(pointers), pointer_to(job.arrays.table)
    rows, cells = pointer_to(job.environment_rows), pointer_to(job.environment_cells)
    paying = (rows, cells, pointers[0], pointer_to(job.parameters), table)
    for start in range(0, job.runs, job.width):
        first_run, counted = job.first_run + start, min(job.width, job.runs - start)
        # Whole vectors are played, and the spare runs of the last block are left out of the sums.
        width = counted if counted < 3 else min((counted + 7) // 8 * 8, job.width)
        group = (first_run // job.group_size - job.first_run // job.group_size) % GROUPS
        _start(job, environment, player, first_run)
        _step(job, stages.begin, job.steps[BEGIN], pointers, 1, job.width)
        t, mark, top = 0, 0, (0.0, 0.0)
        for point in range(len(job.points)):
            begun = t
            while t < job.points[point]:
                t += 1
                moved = call_stage(stages.move, job, t, width) if stages.move else 0
                if stages.visit:
                    call_stage(stages.visit, job, t, width)
                if moved or stages.visit or t == 1:
                    score_machines(job, environment, width)
                    top = sum_of_tops(environment, counted)
                _step(job, stages.choose, job.steps[CHOOSE], pointers, t, width)
                call_step(job.pay, (*paying, t), width)
                measure_pulls(job, environment, player, t, width)
                _step(job, stages.absorb, job.steps[ABSORB], pointers, t, width)
                job.optimal[point] += top[0]
                job.at_random[point] += top[0] - top[1] / len(job.cells)
                job.signals[ROUNDS_DONE] += counted
                if job.signals[CANCELLED]:
                    return
            close_point(job, point, 1.0 / (t - begun), first_run, group, counted)
            if t == job.window[0] or t == job.window[1]:
                take_totals(job, start, counted, 1.0 if t == job.window[1] else -1.0)
            if t == job.marks[mark]:
                take_mark(job, environment, mark, start, counted)
                mark += 1
        conclude(job, environment, player, start, counted)


def _start(job: Job, environment: Any, player: Any, first_run: int) -> None:
    """Forget the last block, and give these runs their random streams and their machines."""
    clear(pointer_to(job.rows), job.rows.size)
    clear(pointer_to(job.cells), job.cells.size)
    clear(pointer_to(job.notes), job.notes.size)
    clear(pointer_to(job.measured), job.measured.size)
    for lane in range(job.width):
        run, number = lane_of(environment, lane), first_run + lane
        run.payout_key, run.previous = draw(job.keys[1], number, 0), -1
        machines = number if job.machines_of < 0 else job.machines_of
        run.deal_key = draw(job.keys[0], machines, 0)
        run.walk_key = draw(job.keys[2], machines, 0)
        run.shuffle_key = draw(job.keys[3], machines, 0)
        run.context_key = draw(job.keys[4], machines, 0)
        lane_of(player, lane).key = draw(job.keys[5], number, 0)
    deal_machines(job, environment)
    if job.stages.find_fixed:
        call_stage(job.stages.find_fixed, job, job.points[-1], job.width)
        deal_machines(job, environment)


def _step(job: Job, stage: int, step: int, pointers: Any, t: int, width: int) -> None:
    """One of the policy's steps, through the relay if there is one."""
    pointers[2][0] = float_of(t)
    if stage:
        call_stage(stage, job, t, width)
    else:
        call_step(step, pointers, width)
