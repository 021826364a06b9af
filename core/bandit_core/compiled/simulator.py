"""Plays blocks of runs against the machines, and keeps sums in place of histories."""

from functools import cache
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_core.compiled import plan
from bandit_core.compiled.lanes import LaneView, lane_of, opener
from bandit_core.compiled.plan import CANCELLED, ROUNDS_DONE
from bandit_core.compiled.primitives import call_step, float_of, pointer_to
from bandit_core.compiled.translate import compile_entry, outlined, relaxed
from bandit_core.environment import payouts
from bandit_core.environment.drift import dynamics
from bandit_core.environment.payouts import BERNOULLI, EXPONENTIAL, GAUSSIAN, REPLAY, Bank
from bandit_core.numerics.rng import draw
from bandit_core.numerics.ties import is_best, ties_with
from bandit_core.numerics.types import Floats

# For fixed regret: its mean over the whole run, and 1 if no machine's is higher.
_OVERALL = ("overall", "overall_best")
_MACHINE = LaneView(dict.fromkeys(("target", "gap", "wander", "scale", "level", *_OVERALL), float))
_KEYS = dict.fromkeys(("deal_key", "payout_key", "walk_key", "shuffle_key", "fixed"), int)
_NOW = ("top", "summed", "level", "scale")  # the best mean, all means, and the machine just pulled
_TOTALS = ("reward", "regret", "best", "point_reward", "point_best")
_ENVIRONMENT = LaneView(dict.fromkeys((*_TOTALS, *_NOW), float) | _KEYS, machine=_MACHINE)
_PLAYER = LaneView({"key": int, "pick": int, "reward": float})
ENVIRONMENT_ROWS, MACHINE_ROWS = len(_ENVIRONMENT.own), len(_MACHINE.own)
open_environment, open_player = opener(_ENVIRONMENT), opener(_PLAYER)


class Job(NamedTuple):
    """Some runs of one player."""

    keys: tuple[int, int, int, int, int]  # the streams: deal, payouts, walk, shuffle, player
    steps: tuple[int, int, int]
    first_run: int
    runs: int
    machines_of: int  # the one run whose machines and drift all runs meet, or -1
    width: int  # runs side by side
    points: NDArray[np.int64]  # the last round of each point of a curve
    window: tuple[int, int]  # totals cover rounds window[0] + 1 to window[1]
    fixed: bool  # regret is against the best machine of the whole run
    centre: float
    group_size: int
    means_row: int
    signals: NDArray[np.int64]
    # Room to work in.
    rows: Floats
    cells: Floats  # machines x the policy's rows x runs
    settings: Floats
    notes: Floats
    table: Floats
    environment_rows: Floats
    environment_cells: Floats
    # The results, as in a Part.
    sums: Floats
    groups: Floats
    totals: Floats
    pulls: Floats


def simulate(job: Job, bank: Bank, schedule: dynamics.Schedule) -> None:
    none = pointer_to(job.table)
    environment = open_environment(
        (pointer_to(job.environment_rows), pointer_to(job.environment_cells), none, none, none)
    )
    rows, cells, settings = pointer_to(job.rows), pointer_to(job.cells), pointer_to(job.settings)
    pointers = (rows, cells, settings, pointer_to(job.notes), pointer_to(job.table))
    for start in range(0, job.runs, job.width):
        _deal(job, bank, environment, open_player(pointers), job.first_run + start)
        if job.fixed:
            _find_fixed(job, bank, schedule, environment)
        call_step(job.steps[0], pointers, job.width)
        _play_block(job, bank, schedule, environment, pointers, start)
        if job.signals[CANCELLED]:
            return


def _play_block(
    job: Job, bank: Bank, schedule: dynamics.Schedule, environment: Any, pointers: Any, start: int
) -> None:
    # Whole vectors are played, and the spare runs of the last block are left out of the sums.
    counted = min(job.width, job.runs - start)
    width = min((counted + 7) // 8 * 8, job.width)
    clock, due, t, top = np.zeros(3), dynamics.next_due(schedule, 0), 0, (0.0, 0.0)
    for point in range(len(job.points)):
        begun = t
        while t < job.points[point]:
            t += 1
            if _moves(bank.kind, clock, due, t):
                due = _advance(job, bank, schedule, environment, clock, due, t, width)
                _score_machines(job, bank, environment, width)
                top = _sum_of_tops(environment, counted)
            job.settings[0] = float_of(t)
            call_step(job.steps[1], pointers, width)
            _pay(bank, environment, open_player(pointers), t, width, job.fixed)
            call_step(job.steps[2], pointers, width)
            job.sums[point, plan.OPTIMAL] += top[0]
            job.sums[point, plan.AT_RANDOM] += top[0] - top[1] / len(bank.levels)
            job.signals[ROUNDS_DONE] += counted
            if job.signals[CANCELLED]:
                return
        per_round, lane = 1.0 / (t - begun), 0
        while lane < counted:
            group = (job.first_run + start + lane) // job.group_size
            stop = min((group + 1) * job.group_size - job.first_run - start, counted)
            group = (group - job.first_run // job.group_size) % plan.GROUPS
            _close_point(job, lane_of(environment, lane), point, group, per_round, stop - lane)
            lane = stop
        if t == job.window[0] or t == job.window[1]:
            _take_totals(job, environment, start, counted, 1.0 if t == job.window[1] else -1.0)
    for index in range(len(job.cells)):
        for lane in range(counted):
            pulls = job.cells[index, 0, lane]
            job.pulls[0, index] += pulls
            job.pulls[1, index] += pulls * pulls
            job.pulls[2, index] += pulls * pulls * pulls


@outlined
def _deal(job: Job, bank: Bank, environment: Any, player: Any, first_run: int) -> None:
    for room in (job.rows.ravel(), job.cells.ravel(), job.notes, job.environment_rows.ravel()):
        for place in range(len(room)):
            room[place] = 0.0
    for lane in range(job.width):
        run, number = lane_of(environment, lane), first_run + lane
        run.payout_key = draw(job.keys[1], number, 0)
        machines = number if job.machines_of < 0 else job.machines_of
        run.deal_key = draw(job.keys[0], machines, 0)
        run.walk_key = draw(job.keys[2], machines, 0)
        run.shuffle_key = draw(job.keys[3], machines, 0)
        lane_of(player, lane).key = draw(job.keys[4], number, 0)
    _deal_machines(job, bank, environment)


@outlined
def _deal_machines(job: Job, bank: Bank, environment: Any) -> None:
    for index in range(len(bank.levels)):
        level, scale = bank.levels[index], bank.scales[index]
        for lane in range(job.width):
            machine = lane_of(environment, lane).machines[index]
            machine.target, machine.gap, machine.wander, machine.scale = level, 0.0, 0.0, scale
        for lane in range(job.width if bank.dealing != payouts.FIXED else 0):
            bits = draw(lane_of(environment, lane).deal_key, 0, index)
            dealt = payouts.dealt_level(bank.dealing, level, bank.spread, bits)
            lane_of(environment, lane).machines[index].target = dealt


@outlined
def _find_fixed(job: Job, bank: Bank, schedule: dynamics.Schedule, environment: Any) -> None:
    """Go through a whole run without pulling, to find the machine whose means sum highest."""
    clock, due, rounds, t = np.zeros(3), dynamics.next_due(schedule, 0), job.points[-1], 1
    while t <= rounds and not job.signals[CANCELLED]:
        due = _advance(job, bank, schedule, environment, clock, due, t, job.width)
        held = 1 if _moves(bank.kind, clock, due, t + 1) else min(due, rounds) + 1 - t
        for index in range(len(bank.levels)):
            for lane in range(job.width):
                machine = lane_of(environment, lane).machines[index]
                mean = payouts.true_mean(bank.kind, machine.level, machine.scale)
                machine.overall = (machine.overall if t > 1 else 0.0) + held * mean / rounds
        t += held
    for lane in range(job.width):
        run, top = lane_of(environment, lane), -inf
        for index in range(len(bank.levels)):
            top = max(top, run.machines[index].overall)
        for index in range(len(bank.levels) - 1, -1, -1):
            best = ties_with(run.machines[index].overall, top, schedule.tolerance)
            run.machines[index].overall_best = 1.0 if best else 0.0
            run.fixed = index if best else run.fixed
    _deal_machines(job, bank, environment)


def _moves(kind: int, clock: Floats, due: int, t: int) -> bool:
    """Whether the machines may differ in round t from the round before."""
    gliding = clock[dynamics.WALK_SD] > 0 or clock[dynamics.RAMP_END] >= t
    return gliding or due == t - 1 or t == 1 or kind == REPLAY


@outlined
def _advance(
    job: Job,
    bank: Bank,
    schedule: dynamics.Schedule,
    environment: Any,
    clock: Floats,
    due: int,
    t: int,
    width: int,
) -> int:
    """Bring the machines to round t. Returns the round after which the next drift is due."""
    if due == t - 1:
        _drift(job, bank.kind, schedule, environment, clock, due)
        due = dynamics.next_due(schedule, t)
    _move(bank, environment, clock, t, width)
    return due


@outlined
def _drift(
    job: Job, kind: int, schedule: dynamics.Schedule, environment: Any, clock: Floats, after: int
) -> None:
    end, length, sd = clock[0], clock[1], clock[2]
    for lane in range(job.width):
        clock[0], clock[1], clock[2] = end, length, sd  # each run starts from the same clock
        key, state = lane_of(environment, lane).shuffle_key, job.environment_cells[:, :, lane].T
        dynamics.apply_drifts(kind, schedule, after, key, state, clock)


def _move(bank: Bank, environment: Any, clock: Floats, t: int, width: int) -> None:
    """Work out every machine's level in round t."""
    kind, sd, left = bank.kind, clock[dynamics.WALK_SD], dynamics.ramp_left(clock, t)
    for index in range(len(bank.levels)):
        for lane in range(width if sd > 0 and t > 1 else 0):
            run = lane_of(environment, lane)
            machine = run.machines[index]
            machine.wander += dynamics.walk_step(
                kind, sd, machine.scale, draw(run.walk_key, t, index)
            )
        for lane in range(width):
            machine = lane_of(environment, lane).machines[index]
            machine.level = dynamics.level_of(
                kind, machine.target, machine.gap, machine.wander, left
            )
        for lane in range(width if kind == REPLAY else 0):
            machine = lane_of(environment, lane).machines[index]
            machine.level = bank.rows[t - 1, int(machine.scale)]


@outlined
def _score_machines(job: Job, bank: Bank, environment: Any, width: int) -> None:
    """Work out the mean that regret is measured against, and show the oracle the means."""
    kind = bank.kind
    for lane in range(width):
        run = lane_of(environment, lane)
        run.top, run.summed = -inf, 0.0
    for index in range(len(bank.levels)):
        for lane in range(width):
            run = lane_of(environment, lane)
            mean = payouts.true_mean(kind, run.machines[index].level, run.machines[index].scale)
            run.top = mean if mean > run.top else run.top
            run.summed += mean
        for lane in range(width if job.means_row >= 0 else 0):
            machine = lane_of(environment, lane).machines[index]
            mean = payouts.true_mean(kind, machine.level, machine.scale)
            job.cells[index, job.means_row, lane] = mean
    for lane in range(width if job.fixed else 0):
        run = lane_of(environment, lane)
        machine = run.machines[run.fixed]
        run.top = payouts.true_mean(kind, machine.level, machine.scale)
        for index in range(len(bank.levels) if job.means_row >= 0 else 0):
            job.cells[index, job.means_row, lane] = 1.0 if index == run.fixed else 0.0


def _pay(bank: Bank, environment: Any, player: Any, t: int, width: int, fixed: bool) -> None:
    kind = bank.kind
    for lane in range(width):
        run = lane_of(environment, lane)
        machine = run.machines[lane_of(player, lane).pick]
        run.level, run.scale = machine.level, machine.scale
    # With the kind a constant, each of these loops holds one formula and vectorises.
    if kind == BERNOULLI:
        _pay_by_formula(BERNOULLI, environment, player, t, width)
    elif kind == GAUSSIAN:
        _pay_by_formula(GAUSSIAN, environment, player, t, width)
    elif kind == EXPONENTIAL:
        _pay_by_formula(EXPONENTIAL, environment, player, t, width)
    else:
        _pay_by_search(bank, environment, player, t, width)
    for lane in range(width):
        run, reward = lane_of(environment, lane), lane_of(player, lane).reward
        mean = payouts.true_mean(kind, run.level, run.scale)
        level = is_best(mean, run.top) & is_best(run.top, mean)
        run.regret += 0.0 if level else run.top - mean
        run.point_reward += reward
        run.point_best += 1.0 if level & (not fixed) else 0.0
    for lane in range(width if fixed else 0):
        run = lane_of(environment, lane)
        run.point_best += run.machines[lane_of(player, lane).pick].overall_best


def _pay_by_formula(kind: int, environment: Any, player: Any, t: int, width: int) -> None:
    for lane in range(width):
        run, state = lane_of(environment, lane), lane_of(player, lane)
        bits = draw(run.payout_key, t, state.pick)
        state.reward = payouts.formula_payout(kind, run.level, run.scale, bits)


@outlined
def _pay_by_search(bank: Bank, environment: Any, player: Any, t: int, width: int) -> None:
    for lane in range(width):
        run, state = lane_of(environment, lane), lane_of(player, lane)
        state.reward = payouts.payout(
            bank, run.level, run.scale, draw(run.payout_key, t, state.pick)
        )


@relaxed("reassoc")
def _sum_of_tops(environment: Any, counted: int) -> tuple[float, float]:
    tops = means = 0.0
    for lane in range(counted):
        tops, means = (
            tops + lane_of(environment, lane).top,
            means + lane_of(environment, lane).summed,
        )
    return tops, means


def _close_point(
    job: Job, environment: Any, point: int, group: int, per_round: float, runs: int
) -> None:
    reward, best = _add_moments(environment, job.sums[point], job.centre, per_round, runs)
    job.groups[point, group, 0] += reward
    job.groups[point, group, 1] += best


@relaxed("reassoc", "contract")
def _add_moments(
    environment: Any, sums: Floats, centre: float, per_round: float, runs: int
) -> tuple[float, float]:
    reward = regret = best = reward_2 = regret_2 = best_2 = regret_3 = 0.0
    for lane in range(runs):
        run = lane_of(environment, lane)
        paid, share = _less(run.point_reward, per_round, centre), run.point_best * per_round
        reward, reward_2 = reward + paid, reward_2 + paid * paid
        best, best_2 = best + share, best_2 + share * share
        square = run.regret * run.regret
        regret, regret_2 = regret + run.regret, regret_2 + square
        regret_3 += square * run.regret
        run.reward += run.point_reward
        run.best += run.point_best
        run.point_reward = run.point_best = 0.0
    sums[plan.REWARD] += reward
    sums[plan.REWARD_2] += reward_2
    sums[plan.REGRET] += regret
    sums[plan.REGRET_2] += regret_2
    sums[plan.REGRET_3] += regret_3
    sums[plan.BEST] += best
    sums[plan.BEST_2] += best_2
    return reward, best


def _less(total: float, per_round: float, centre: float) -> float:
    """A function of its own, so that the compiler may not regroup it."""
    return total * per_round - centre


def _take_totals(job: Job, environment: Any, start: int, counted: int, sign: float) -> None:
    for lane in range(counted):
        run = lane_of(environment, lane)
        job.totals[0, start + lane] += sign * run.reward
        job.totals[1, start + lane] += sign * run.regret
        job.totals[2, start + lane] += sign * run.best


@cache
def compiled_simulate() -> Any:
    return compile_entry(simulate, {})
