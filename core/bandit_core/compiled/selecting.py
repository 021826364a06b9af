"""The end of `choose`: from a block's scores to its picks. Policies with one rule share it."""

from typing import Any

from bandit_core.compiled.lanes import lane_of, separate_lane, with_local_settings
from bandit_core.compiled.replacements import lowest_tie
from bandit_core.policies import selection

_INDEX = 2**32 - 1  # the bits of a machine's index

# `program` binds these.
OPEN: Any = None
RULE: Any = None
TIES = KEEPS_WEIGHTS = False


def select(row: Any, cells: Any, shared: Any, notes: Any, table: Any, width: int) -> None:
    block = with_local_settings(OPEN((row, cells, shared, notes, table)))
    for lane in range(width if TIES else 0):  # once, so that the rule need allow no tolerance
        state = separate_lane(block, lane)
        state.top, state.pick = lowest_tie(state.top, state.tolerance), 0
    tied = _pick_highest(block, width) if TIES and not KEEPS_WEIGHTS else width
    together, lane = 16 * tied > width, 0  # a few ties are quicker to break one by one
    for _ in range(1 if together else tied):
        while not together and lane_of(block, lane).pick >= 0:
            lane += 1
        _draw_favourite(lane_of(block, lane), width if together else 1)
    if block.exploration > 0.0:
        for lane in range(0 if together else width):
            state = separate_lane(block, lane)
            state.coin = selection.draws(state)[1]
        _explore(block, width)


def _explore(block: Any, width: int) -> None:
    explorers = 0  # they are usually few, so they are listed first
    for lane in range(width):
        lane_of(block, explorers).explorer = lane
        explorers += lane_of(block, lane).coin < block.exploration
    for place in range(explorers):
        state = separate_lane(block, lane_of(block, place).explorer)
        state.pick = selection.explored_machine(state, state.pick)


def _pick_highest(block: Any, width: int) -> int:
    """Picks the machine that alone has the top score, or else -1. Returns how many picks are -1."""
    for first in range(0, block.size, 4):  # several at a time, to save loads and stores
        for lane in range(width):
            state = separate_lane(block, lane)
            state.pick |= _claim(state, first) | _claim(state, first + 1)
            state.pick |= _claim(state, first + 2) | _claim(state, first + 3)
    tied = 0
    for lane in range(width):
        state = separate_lane(block, lane)
        ones, zeros = state.pick & _INDEX, state.pick >> 32 & _INDEX
        state.pick = ones if ones ^ zeros == _INDEX else -1
        tied += ones ^ zeros != _INDEX
    return tied


def _claim(state: Any, index: int) -> int:
    """Of a machine with the top score: which bits of its index are 0, and which are 1."""
    index = _within(state, index)
    return (index ^ _INDEX) << 32 | index if state.machines[index].running >= state.top else 0


def _draw_favourite(block: Any, width: int) -> None:
    """Picks in proportion to the rule's weights, and tosses the coin for exploring."""
    for lane in range(width):
        state = separate_lane(block, lane)
        state.total, state.pick = 0.0, 0
    for index in range(block.size):
        for lane in range(width):
            _weigh(separate_lane(block, lane), index)
    for lane in range(width):
        state = separate_lane(block, lane)
        draw, state.coin = selection.draws(state)
        state.mark = draw * state.total
    for first in range(0, block.size - 1, 3):
        for lane in range(width):
            state = separate_lane(block, lane)
            passed = _passed(state, first) + _passed(state, first + 1) + _passed(state, first + 2)
            state.pick = _within(state, state.pick + passed)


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
