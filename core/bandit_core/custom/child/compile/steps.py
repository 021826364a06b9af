"""A user's compiled functions as the simulator's three steps, a run at a time.

The capitalised functions are bound when a file is compiled. They return -1 for an exception, and
the step then stops the batch, leaving the run and the round in the control block.
"""

from math import isnan
from typing import Any

from numba import carray

from bandit_core.compiled.lanes import ROW
from bandit_core.compiled.primitives import bits_of, float_of
from bandit_core.custom.child import control as slots
from bandit_core.custom.child import script_random
from bandit_core.custom.child.compile.overloads import compiled_control_block, seek_random
from bandit_core.custom.child.compile.recycling import recycle_memory

KEY, PICK, REWARD, STOPPED, ANSWER, RUN_ROWS = range(6)
MACHINE_ROWS = 2  # Q, and whether it is dropped
LAST_LEARNT = 5  # among the settings: the last round whose reward arrives

START: Any = None
CHOOSE: Any = None
UPDATE: Any = None
ARRAYS = 2


def open_block(control: Any, width: int) -> int:
    """Count the runs that this block really plays. Returns the number of its first."""
    control[slots.FIRST_RUN] += control[slots.LIVE]
    control[slots.LIVE] = min(width, control[slots.RUNS_LEFT])
    control[slots.RUNS_LEFT] -= control[slots.LIVE]
    first: int = control[slots.FIRST_RUN]
    return first


def close_round(control: Any, t: int) -> None:
    if t == control[slots.LAST_ROUND]:
        control[slots.CANCELLED] = 1


def begin(row: Any, cells: Any, shared: Any, notes: Any, table: Any, width: int) -> None:
    recycle_memory()
    control = compiled_control_block()
    open_block(control, width)
    for lane in range(control[slots.LIVE]):
        arrays = _enter(control, row, shared, notes, lane, 0, script_random.UPDATING)
        if START(arrays, shared, 0, 0, 0.0) < 0 or _holds_nan(arrays):
            return _fail(control)


def choose(row: Any, cells: Any, shared: Any, notes: Any, table: Any, width: int) -> None:
    recycle_memory()
    control, t = compiled_control_block(), bits_of(shared[0])
    for lane in range(0 if control[slots.FAILED] else control[slots.LIVE]):
        arrays = _enter(control, row, shared, notes, lane, t, script_random.CHOOSING)
        machine = CHOOSE(arrays, shared, t, 0, 0.0)
        if not 0 <= machine < shared[1]:
            return _fail(control)
        row[PICK * ROW + lane] = float_of(machine)


def absorb(row: Any, cells: Any, shared: Any, notes: Any, table: Any, width: int) -> None:
    recycle_memory()
    control, t = compiled_control_block(), bits_of(shared[0])
    for lane in range(0 if control[slots.FAILED] else control[slots.LIVE]):
        arrays = _enter(control, row, shared, notes, lane, t, script_random.UPDATING)
        machine = bits_of(row[PICK * ROW + lane])
        if UPDATE(arrays, shared, t, machine, row[REWARD * ROW + lane]) < 0 or _holds_nan(arrays):
            return _fail(control)
        for index in range(arrays.shape[1] if t == shared[LAST_LEARNT] else 0):
            cells[index * MACHINE_ROWS * ROW + lane] = arrays[0, index]
    close_round(control, t)


def _enter(control: Any, row: Any, shared: Any, notes: Any, lane: int, t: int, first: int) -> Any:
    control[slots.RUN], control[slots.ROUND] = control[slots.FIRST_RUN] + lane, t
    seek_random(bits_of(row[KEY * ROW + lane]), t, first)
    return carray(notes, (lane + 1, ARRAYS, int(shared[1])))[lane]


def _holds_nan(arrays: Any) -> bool:
    found = False
    for value in arrays.flat:
        found |= isnan(value)
    return found


def _fail(control: Any) -> None:
    control[slots.FAILED] = control[slots.CANCELLED] = 1
