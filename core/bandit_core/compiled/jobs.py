"""Running part of a batch on the compiled simulator."""

import ctypes
from functools import cache
from math import prod
from typing import Any

# Numba as a whole comes first. That waits for any other thread that is importing it, whereas
# importing a part of it would not, and could leave both threads with half of Numba.
import numba
import numpy as np
from numpy.typing import NDArray

from bandit_core.compiled import contexts, drifting, relay
from bandit_core.compiled.block import Job, Relay, Stages, Visiting
from bandit_core.compiled.lanes import LANES, ROW
from bandit_core.compiled.packed import Packed, contiguous, pack, type_of
from bandit_core.compiled.payouts import ENVIRONMENT, MACHINE, pay_step
from bandit_core.compiled.plan import Part, Plan
from bandit_core.compiled.program import Program, program
from bandit_core.compiled.simulator import simulate
from bandit_core.compiled.steps import RUN_FIELDS
from bandit_core.compiled.translate import compile_entry
from bandit_core.environment.environment import STREAMS
from bandit_core.environment.machines.arrays import FIXED
from bandit_core.game.player import policy_stream
from bandit_core.measures import MEASURES
from bandit_core.numerics.rng import stream
from bandit_core.numerics.types import Floats
from bandit_core.policies import Policy

_LINE = 8  # floats in a cache line, and in the widest vector
_SIMULATE = ctypes.CFUNCTYPE(None, ctypes.c_char_p)  # a call lets go of the interpreter lock


class CompiledPlayer:
    """Plays runs of one policy. Making one compiles what is not yet in the cache."""

    def __init__(self, policy: Policy, plan: Plan, compiled: Program | None = None):
        self._plan = plan
        self._program = compiled or program(policy, plan.spec)
        self._parameters = plan.arrays.parameters.shape[1]
        kind = plan.setup.machines
        self._pay = pay_step(
            kind.sampler, not kind.samples_arrays, self._parameters, plan.arrays.unit
        )
        self._arrays, self._contexts = contiguous(plan.arrays), contiguous(plan.contexts)
        names = (*STREAMS, policy_stream(policy))
        self._keys = tuple(stream(plan.setup.seed, name) for name in names)
        self._relayed, self._stages = plan.spec.late or self._program.per_context, Stages()
        layout = type_of(self._job(Part.empty(range(0), plan), np.zeros(2, np.int64)))
        self._simulate = _SIMULATE(_simulator(layout).address)
        self._stages = Stages(**{f.__name__: _stage(f, layout).address for f in self._needed()})

    def __call__(self, runs: range, signals: NDArray[np.int64]) -> Part:
        part = Part.empty(runs, self._plan)
        job = self._job(part, signals)  # which keeps its arrays alive
        self._simulate(pack(job))
        return part

    def _needed(self) -> list[Any]:
        plan, arrays = self._plan, self._plan.arrays
        wanted = {
            drifting.draw_levels: (arrays.dealing[:, 0] != FIXED).any(),
            drifting.move: len(plan.schedule.timing) or len(arrays.rows),
            contexts.visit: plan.spec.features,
            drifting.find_fixed: plan.setup.fixed_regret,
        } | dict.fromkeys((relay.begin, relay.choose, relay.absorb), self._relayed)
        return [stage for stage, needed in wanted.items() if needed]

    def _job(self, part: Part, signals: NDArray[np.int64]) -> Job:
        plan, compiled, size, runs = self._plan, self._program, self._plan.spec.size, part.runs
        assert plan.width <= LANES
        job = Job(
            keys=self._keys,
            steps=compiled.steps,
            pay=self._pay.address,
            stages=self._stages,
            arrays=self._arrays,
            schedule=plan.schedule,
            visiting=self._visiting() if plan.spec.features else Visiting(),
            relay=Relay(),
            first_run=runs.start,
            runs=len(runs),
            machines_of=-1 if plan.machines_of is None else plan.machines_of,
            width=plan.width,
            points=plan.points,
            marks=plan.marks,
            window=plan.window,
            fixed=plan.setup.fixed_regret,
            centre=plan.centre,
            group_size=plan.group_size,
            means_row=compiled.means_row,
            signals=signals,
            clock=np.zeros(4),
            rows=_rows(compiled.run_rows + 2),
            cells=_rows(size, compiled.machine_rows),
            settings=compiled.settings.copy(),
            notes=np.zeros(plan.width * compiled.notes_size),
            table=compiled.table,
            environment_rows=_rows(len(ENVIRONMENT.own)),
            environment_cells=_rows(size, len(MACHINE.own)),
            parameters=_rows(size, self._parameters),
            measured=_rows(len(MEASURES), 2),
            sums=part.sums,
            optimal=part.optimal,
            at_random=part.at_random,
            groups=part.groups,
            totals=part.totals,
            pulls=part.pulls,
            counts=part.counts,
            tracks=part.tracks,
        )
        return job._replace(relay=self._relay(job)) if self._relayed else job

    def _visiting(self) -> Visiting:
        contexts, spec, compiled = self._contexts, self._plan.spec, self._program
        shown, weights = spec.features * compiled.reads_context, contexts.dealing.shape[:2]
        room = _rows(*weights), _rows(weights[0]), _rows(spec.size)
        return Visiting(contexts, shown, compiled.notes_size, *room)

    def _relay(self, job: Job) -> Relay:
        plan, spec, compiled = self._plan, self._plan.spec, self._program
        rows, cells = [list(RUN_FIELDS).index(name) for name in ("pick", "reward")], []
        if compiled.weight_rows:
            rows.append(compiled.weight_rows[0])
            cells.append(compiled.weight_rows[1])
        copies = spec.features if compiled.per_context else 0
        if copies:
            rows += [compiled.run_rows, compiled.run_rows + 1]
            cells += [compiled.means_row] * (compiled.means_row >= 0)
        places = np.add.outer(
            np.arange(spec.size) * compiled.machine_rows, np.array(cells, np.int64)
        )
        notes = spec.features * compiled.reads_context
        return Relay(
            delay=spec.delay,
            batch=spec.batch,
            horizon=spec.horizon,
            rows=np.array(rows, np.int64) * ROW,
            cells=places.ravel().astype(np.int64) * ROW,
            notes=notes,
            notes_size=compiled.notes_size,
            visitor_row=compiled.run_rows * ROW,
            slots=np.empty((plan.slots, len(rows) + places.size + notes, plan.width)),
            own_rows=np.empty((copies, job.rows.size)),
            own_cells=np.empty((copies, job.cells.size)),
            own_notes=np.empty((copies, job.notes.size)),
        )


@cache
def _simulator(job: Packed) -> Any:
    return compile_entry(simulate, {}, numba.void(job))


@cache
def _stage(function: Any, job: Packed) -> Any:
    return compile_entry(function, {}, numba.int64(job, numba.int64, numba.int64))


def _rows(*shape: int) -> Floats:
    """Rows of a number per run, each starting on a cache line."""
    size = prod(shape) * ROW
    room = np.zeros(size + _LINE)
    start = -room.ctypes.data // 8 % _LINE
    return room[start : start + size].reshape(*shape, ROW)
