"""Shares of a batch. Compiled or interpreted, the user's code plays on the engine's simulator."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

from bandit_core.compiled.jobs import CompiledPlayer
from bandit_core.compiled.lanes import ROW
from bandit_core.compiled.plan import Part, Plan
from bandit_core.compiled.program import Program
from bandit_core.custom.child import control as slots
from bandit_core.custom.child.activity import now
from bandit_core.custom.child.compile import steps
from bandit_core.custom.child.compile.compiler import Compiled, compile_policy
from bandit_core.custom.child.compile.overloads import control_block
from bandit_core.custom.child.compile.rewriter import Uncompilable
from bandit_core.custom.child.faults import quiet
from bandit_core.custom.child.script_agent import ScriptAgent
from bandit_core.custom.errors import Forgotten
from bandit_core.custom.policy import OwnPolicy
from bandit_core.environment.arrival import arrived
from bandit_core.game.rounds import NO_CONTEXT, Feedback

TRIAL_RUNS, TRIAL_ROUNDS = range(2), 200
_KEPT_BATCHES = 32
_STEP = ctypes.CFUNCTYPE(None, *[ctypes.POINTER(ctypes.c_double)] * 5, ctypes.c_int64)
_batches: dict[str, "HostedBatch"] = {}


def play_share(
    name: str, job: tuple[OwnPolicy, Plan] | None, runs: range, obstacle: str | None
) -> tuple[Part | None, str | None]:
    """The sums, and why it ran interpreted if it did. With no runs, it is only tried out."""
    if job:
        _batches[name] = HostedBatch(*job)
        if len(_batches) > _KEPT_BATCHES:
            del _batches[next(iter(_batches))]
    if name not in _batches:
        raise Forgotten
    batch = _batches[name]
    if not runs:
        return None, batch.try_out()
    if obstacle is None:
        try:
            return batch.compiled(runs), None
        except Uncompilable as error:
            obstacle = str(error)
    return batch.interpreted(runs), obstacle


class HostedBatch:
    def __init__(self, policy: OwnPolicy, plan: Plan):
        self._policy, self._plan = policy, plan
        self._compiled: Compiled | None = None

    def try_out(self) -> str | None:
        """Play a few rounds both ways. The interpreter names faults, and has the last word."""
        with quiet():
            expected = self.interpreted(TRIAL_RUNS, TRIAL_ROUNDS)
            try:
                found = self.compiled(TRIAL_RUNS, TRIAL_ROUNDS)
            except Uncompilable as error:
                return str(error)
        same = np.array_equal(found.sums, expected.sums)
        return None if same else "compiled, it made other choices in a trial"

    def compiled(self, runs: range, last_round: int = 0) -> Part:
        self._compiled = self._compiled or compile_policy(self._policy, self._plan.spec)
        addresses = self._compiled.load()
        room = len(self._policy.script.arrays) * self._plan.spec.size
        part = self._simulate(addresses, room, runs, last_round, compiled=True)
        if control_block[slots.FAILED]:
            run, t = int(control_block[slots.RUN]), int(control_block[slots.ROUND])
            with quiet():
                self.interpreted(range(run, run + 1), max(t, 1))  # raises, with the line
            raise Uncompilable(
                f"in round {t:,} it does what only the interpreter can, such as dividing by 0 or "
                "making a whole number of 16 digits or more"
            )
        return part

    def interpreted(self, runs: range, last_round: int = 0) -> Part:
        block = Block(self._policy, self._plan)
        callbacks = [block.as_step(step) for step in (block.begin, block.choose, block.absorb)]
        addresses = tuple(ctypes.cast(step, ctypes.c_void_p).value for step in callbacks)
        part = self._simulate(addresses, self._plan.spec.features, runs, last_round, compiled=False)
        if block.error:
            raise block.error
        return part

    def _simulate(
        self, addresses: Any, room: int, runs: range, last_round: int, compiled: bool
    ) -> Part:
        control, spec = control_block, self._plan.spec
        control[:] = 0
        control[slots.FIRST_RUN], control[slots.RUNS_LEFT] = runs.start, len(runs)
        control[slots.LAST_ROUND] = last_round
        learnt = arrived(spec.horizon, spec.delay, spec.batch)
        settings = np.array([0.0, spec.size, spec.horizon, spec.low, spec.high, learnt])
        program = Program(
            addresses,
            steps.RUN_ROWS,
            steps.MACHINE_ROWS,
            -1,
            settings,
            room,
            np.zeros(0),
            not compiled,
        )
        player = CompiledPlayer(self._policy, self._plan, program)
        now.control, now.script, now.compiled = control, self._policy.script, compiled
        try:
            now.pass_on_cancel()
            return player(runs, control)
        finally:
            now.control, now.compiled = None, False


class Block:
    """The three steps of `steps`, interpreted, with an agent for each run."""

    def __init__(self, policy: OwnPolicy, plan: Plan):
        self._policy, self._spec = policy, plan.spec
        self._agents: list[ScriptAgent] = []
        self.error: Exception | None = None

    def as_step(self, step: Callable[[Any, Any, Any, Any, int], None]) -> Any:
        def guarded(row: Any, cells: Any, shared: Any, notes: Any, table: Any, width: int) -> None:
            try:
                if self.error is None:
                    step(row, cells, shared, notes, width)
            except Exception as error:  # it cannot pass through machine code
                self.error = error
                control_block[slots.CANCELLED] = 1

        return _STEP(guarded)

    def begin(self, row: Any, cells: Any, shared: Any, notes: Any, width: int) -> None:
        self._t = ctypes.cast(shared, ctypes.POINTER(ctypes.c_int64)).contents
        self._whole = ctypes.cast(row, ctypes.POINTER(ctypes.c_int64))
        first = steps.open_block(control_block, width)
        live = range(control_block[slots.LIVE])
        self._agents = [
            ScriptAgent(self._policy, self._spec, self._whole[lane], int(first) + lane)
            for lane in live
        ]

    def choose(self, row: Any, cells: Any, shared: Any, notes: Any, width: int) -> None:
        t, contexts = self._t.value, self._contexts(notes)
        for lane, agent in enumerate(self._agents):
            self._whole[steps.PICK * ROW + lane] = agent.choose(t, contexts[lane]).machine

    def absorb(self, row: Any, cells: Any, shared: Any, notes: Any, width: int) -> None:
        t, last = self._t.value, self._t.value == shared[steps.LAST_LEARNT]
        contexts, stops = self._contexts(notes), self._policy.stops
        for lane, agent in enumerate(self._agents):
            machine, reward = self._whole[steps.PICK * ROW + lane], row[steps.REWARD * ROW + lane]
            agent.observe(Feedback(t, machine, reward, None, contexts[lane]))
            if stops and last and agent.stopped:
                row[steps.STOPPED * ROW + lane] = agent.stopped
                row[steps.ANSWER * ROW + lane] = agent.recommend()
            for index, q in enumerate(agent.q if last else ()):
                cells[index * steps.MACHINE_ROWS * ROW + lane] = q
        steps.close_round(control_block, t)

    def _contexts(self, notes: Any) -> Any:
        """Each run's, which the simulator has put in its notes."""
        runs, features = len(self._agents), self._spec.features
        return np.ctypeslib.as_array(notes, (runs, features)) if features else [NO_CONTEXT] * runs
