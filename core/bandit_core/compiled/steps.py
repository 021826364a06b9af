"""A policy's three steps for a block of runs: begin, choose and absorb.

They do what `PolicyAgent` does, with the loop over runs innermost. `program` binds the capitalised
names to one policy's functions.
"""

from math import inf, isnan
from typing import Any

from bandit_core.compiled.lanes import lane_of, separate_lane, with_local_settings
from bandit_core.compiled.primitives import call_step, larger
from bandit_core.compiled.replacements import lowest_tie
from bandit_core.policies import selection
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
RULE: Any = None
UPDATE: Any = None
UPDATE_EACH: Any = None
INVERSE_ROOT = vars(MachineState)["inverse_root_n"].fget
TIES = FINDS_ROOTS = KEEPS_ROOTS = KEEPS_WEIGHTS = UPDATES_EACH = STOPS = False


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
        state = separate_lane(block, lane)
        state.top, state.total, state.pick = -inf, 0.0, 0
    score_all(block, width)
    call_step(block.select, (row, cells, shared, notes, table), width)


def select(row: Any, cells: Any, shared: Any, notes: Any, table: Any, width: int) -> None:
    """The end of `choose`: from the scores to a pick."""
    block = with_local_settings(OPEN((row, cells, shared, notes, table)))
    for lane in range(width if TIES else 0):  # once, so that the rule need allow no tolerance
        state = separate_lane(block, lane)
        state.top = lowest_tie(state.top, state.tolerance)
    for index in range(block.size):
        for lane in range(width):
            _weigh(separate_lane(block, lane), index)
    for lane in range(width):
        state = separate_lane(block, lane)
        draw, state.coin = selection.draws(state)
        state.mark = draw * state.total
    for first in range(0, block.size - 1, 3):  # several at a time, to save loads and stores
        for lane in range(width):
            state = separate_lane(block, lane)
            passed = _passed(state, first) + _passed(state, first + 1) + _passed(state, first + 2)
            state.pick = _within(state, state.pick + passed)
    explorers = 0  # they are usually few, so they are listed first
    for lane in range(width if block.exploration > 0.0 else 0):
        lane_of(block, explorers).explorer = lane
        explorers += lane_of(block, lane).coin < block.exploration
    for place in range(explorers):
        state = separate_lane(block, lane_of(block, place).explorer)
        state.pick = selection.explored_machine(state, state.pick)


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


def _weigh(state: Any, index: int) -> None:
    """Replaces the machine's score by the running total of the weights."""
    machine = state.machines[index]
    weight = RULE(machine.running, state.top, state.total, 0.0)
    if KEEPS_WEIGHTS:
        machine.weight = weight
    machine.running = state.total = state.total + weight


def _passed(state: Any, index: int) -> int:
    """1 if the draw falls beyond this machine."""
    return 1 if state.machines[_within(state, index)].running <= state.mark else 0


def _within(state: Any, index: int) -> int:
    return index if index < state.size else int(state.size - 1)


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
