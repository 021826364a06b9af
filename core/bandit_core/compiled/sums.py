"""What the simulator keeps of a block of runs: sums in place of histories."""

from types import FunctionType
from typing import Any

from bandit_core.compiled.block import Job
from bandit_core.compiled.lanes import ROW, lane_of, separate_lane
from bandit_core.compiled.plan import GROUPS
from bandit_core.compiled.primitives import pointer_to
from bandit_core.compiled.translate import relaxed
from bandit_core.measures import MEASURES
from bandit_core.measures.base import MeasuredPull
from bandit_core.numerics.ties import is_best
from bandit_core.policies.stopping import leader

_CUMULATIVE = tuple(measure.cumulative for measure in MEASURES.values())
_CENTRED = tuple(float(measure.centred) for measure in MEASURES.values())
# Each measure has two rows: its total so far, and what it has gained since the curve's last point.
_TOTAL, _POINT = range(2)


def measure_pulls(job: Job, environment: Any, player: Any, t: int, width: int) -> None:
    fixed, measured = job.fixed != 0, pointer_to(job.measured)
    for lane in range(width if fixed else 0):
        run = lane_of(environment, lane)
        run.overall_best = run.machines[lane_of(player, lane).pick].overall_best
    for lane in range(width):
        run, state = separate_lane(environment, lane), lane_of(player, lane)
        best = (fixed & (run.overall_best > 0)) | ((not fixed) & is_best(run.mean, run.top))
        pull = MeasuredPull(t, state.pick, run.previous, state.reward, run.mean, run.top, best)
        run.previous = pull.machine
        _add_measures(pull, measured, lane)


def _measure_adder() -> Any:
    """Compiled code cannot loop over functions, so each measure's adder calls the one before."""

    def adder(pull: MeasuredPull, measured: Any, lane: int) -> None:
        pass

    for place, measure in enumerate(MEASURES.values()):
        row = (2 * place + (_TOTAL if measure.cumulative else _POINT)) * ROW
        bound = {"_EARLIER": adder, "_VALUE": measure.value, "_START": row}
        adder = FunctionType(_add_measure.__code__, globals() | bound)
    return adder


def _add_measure(pull: MeasuredPull, measured: Any, lane: int) -> None:
    _EARLIER(pull, measured, lane)
    measured[_START + lane] += _VALUE(pull)


_EARLIER: Any = None  # `_measure_adder` binds these three
_VALUE: Any = None
_START = 0
_add_measures = _measure_adder()


@relaxed("reassoc")
def sum_of_tops(environment: Any, counted: int) -> tuple[float, float]:
    tops = means = 0.0
    for lane in range(counted):
        tops, means = (
            tops + lane_of(environment, lane).top,
            means + lane_of(environment, lane).summed,
        )
    return tops, means


def close_point(
    job: Job, point: int, per_round: float, first_run: int, first_group: int, counted: int
) -> None:
    """Add each measure's powers to its curve, and its sum to the runs' groups."""
    measured, size = pointer_to(job.measured), job.group_size
    for place in range(len(_CUMULATIVE)):
        centre, lane, group = _CENTRED[place] * job.centre, 0, first_group
        sums = squares = cubes = 0.0
        while lane < counted:
            stop = min(((first_run + lane) | (size - 1)) + 1 - first_run, counted)
            first, three = 2 * place * ROW + lane, 0.0
            if _CUMULATIVE[place]:
                one, two, three = _powers_of_totals(measured, first, stop - lane)
            else:
                one, two = _powers_of_point(measured, first, stop - lane, per_round, centre)
            job.groups[group, place, point] += one
            sums, squares, cubes = sums + one, squares + two, cubes + three
            lane, group = stop, (group + 1) % GROUPS
        job.sums[place, 0, point] += sums
        job.sums[place, 1, point] += squares
        job.sums[place, 2, point] += cubes


@relaxed("reassoc", "contract")
def _powers_of_totals(measured: Any, first: int, runs: int) -> tuple[float, float, float]:
    sums = squares = cubes = 0.0
    for lane in range(runs):
        total = measured[first + _TOTAL * ROW + lane]
        square = total * total
        sums, squares, cubes = sums + total, squares + square, cubes + square * total
    return sums, squares, cubes


@relaxed("reassoc", "contract")
def _powers_of_point(
    measured: Any, first: int, runs: int, per_round: float, centre: float
) -> tuple[float, float]:
    """It also moves the point's gain into the total."""
    sums = squares = 0.0
    for lane in range(runs):
        gained = measured[first + _POINT * ROW + lane]
        mean = _less(gained, per_round, centre)
        sums, squares = sums + mean, squares + mean * mean
        measured[first + _TOTAL * ROW + lane] += gained
        measured[first + _POINT * ROW + lane] = 0.0
    return sums, squares


def _less(total: float, per_round: float, centre: float) -> float:
    """A function of its own, so that the compiler may not regroup it."""
    return total * per_round - centre


def take_totals(job: Job, start: int, counted: int, sign: float) -> None:
    for place in range(len(_CUMULATIVE)):
        for lane in range(counted):
            job.totals[place, start + lane] += sign * job.measured[place, _TOTAL, lane]


def take_mark(job: Job, environment: Any, mark: int, start: int, counted: int) -> None:
    for index in range(len(job.cells)):
        job.counts[mark, index] += _sum_of_pulls(environment, index, counted)
    for place in range(len(_CUMULATIVE)):
        centre = _CENTRED[place] * job.centre * job.marks[mark]
        for lane in range(min(counted, job.tracks.shape[2] - start)):
            job.tracks[place, mark, start + lane] = job.measured[place, _TOTAL, lane] - centre


@relaxed("reassoc")
def _sum_of_pulls(environment: Any, index: int, counted: int) -> float:
    pulls = 0.0
    for lane in range(counted):
        pulls += lane_of(environment, lane).machines[index].pulls
    return pulls


def conclude(job: Job, environment: Any, player: Any, start: int, counted: int) -> None:
    """Count the pulls, and judge each run's recommendation by the machines of the last round."""
    tolerance = job.schedule.tolerance
    for lane in range(counted):
        run, state = lane_of(environment, lane), lane_of(player, lane)
        for index in range(len(job.cells)):
            pulls = run.machines[index].pulls
            job.pulls[0, index] += pulls
            job.pulls[1, index] += pulls * pulls
            job.pulls[2, index] += pulls * pulls * pulls
        q, dropped, rounds = job.cells[:, 0, lane], job.cells[:, 1, lane], job.points[-1]
        answer = int(state.answer) if state.stopped else leader(q, dropped, state.key, tolerance)
        machine = run.machines[answer]
        best = (
            machine.overall_best > 0
            if job.fixed
            else is_best(machine.level * machine.unit, run.top)
        )
        job.totals[-2, start + lane] = 0.0 if best else 1.0
        job.totals[-1, start + lane] = min(state.stopped, rounds) if state.stopped else rounds
