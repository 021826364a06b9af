"""A policy's three steps for a block of runs: begin, choose and absorb.

They do what `PolicyAgent` does, with the loop over runs innermost. `program` binds the capitalised
names to one policy's functions.
"""

from math import inf, isnan
from typing import Any

from bandit_core.compiled.lanes import lane_of, separate_lane, with_local_settings
from bandit_core.compiled.primitives import call_step, larger
from bandit_core.policies.state import MachineState

BEGIN, CHOOSE, ABSORB = range(3)
# The simulator fills in `key`, `reward` and `t`, and reads the others. They come first.
RUN_FIELDS = {"key": int, "pick": int, "reward": float, "stopped": float, "answer": float}
MACHINE_FIELDS = {"q": float, "dropped": float}

OPEN: Any = None
SCORING_LANE: Any = None
PULLING_LANE: Any = None
START: Any = None
PREPARE: Any = None
SCORE: Any = None
SCORES: Any = None
UPDATE: Any = None
UPDATE_EACH: Any = None
INVERSE_ROOT = vars(MachineState)["inverse_root_n"].fget
FINDS_ROOTS = KEEPS_ROOTS = UPDATES_EACH = STOPS = False


def begin(row: Any, cells: Any, shared: Any, notes: Any, table: Any, width: int) -> None:
    block = OPEN((row, cells, shared, notes, table))
    for index in range(block.size):
        for lane in range(width):
            state = lane_of(block, lane)
            START(state, state.machines[index])


def choose(row: Any, cells: Any, shared: Any, notes: Any, table: Any, width: int) -> None:
    block = OPEN((row, cells, shared, notes, table))
    PREPARE(block)
    block = with_local_settings(block)
    for lane in range(width):
        separate_lane(block, lane).top = -inf
    score_all(block, width)
    call_step(block.select, (row, cells, shared, notes, table), width)


def score_all(block: Any, width: int) -> None:
    for index in range(block.size):
        for lane in range(width):
            state = SCORING_LANE(block, lane)
            state.top = larger(state.top, _score(state, index))


def sample_all(block: Any, width: int) -> None:
    """`score_all`, for a policy that `samples`."""
    for index in range(block.size):
        rejected = 0
        for lane in range(width):
            rejected += isnan(_score(SCORING_LANE(block, lane), index))
        lane = 0
        while rejected:  # few samples are rejected, so they are mended one at a time
            state = lane_of(block, lane)
            rejected -= isnan(state.machines[index].running)
            while isnan(state.machines[index].running):
                state.attempt += 1
                _score(state, index)
            state.attempt = 0
            lane += 1
        for lane in range(width):
            state = separate_lane(block, lane)
            state.top = larger(state.top, state.machines[index].running)


def score_together(block: Any, width: int) -> None:
    """`score_all`, for an ArrayPolicy."""
    for lane in range(width):
        state = lane_of(block, lane)
        scores = SCORES(state)
        for index in range(block.size):
            state.machines[index].running = score = _settled(state, index, scores[index])
            state.top = larger(state.top, score)


def _score(state: Any, index: int) -> Any:
    machine = state.machines[index]
    if FINDS_ROOTS:
        machine.inverse_root_n = INVERSE_ROOT(machine)
    machine.running = score = _settled(state, index, SCORE(state, machine))
    return score


def _settled(state: Any, index: int, score: float) -> float:
    """Once it has stopped, only its answer scores."""
    if STOPS and state.stopped:
        return 1.0 if index == state.answer else 0.0
    return score


def absorb(row: Any, cells: Any, shared: Any, notes: Any, table: Any, width: int) -> None:
    block = OPEN((row, cells, shared, notes, table))
    PREPARE(block)
    block = with_local_settings(block)
    for lane in range(width):
        state = PULLING_LANE(block, lane)
        machine = state.machines[state.pick]
        UPDATE(state, machine, state.reward)
        if KEEPS_ROOTS:
            machine.inverse_root_n = INVERSE_ROOT(machine)
    if UPDATES_EACH:
        for index in range(block.size):
            for lane in range(width):
                state = separate_lane(block, lane)
                UPDATE_EACH(state, state.machines[index], state.pick == index, state.reward)
