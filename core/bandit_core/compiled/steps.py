"""A policy's three steps for a block of runs: begin, choose and absorb.

They are `Mind` turned inside out, with the loop over runs innermost. The capitalised names are
bound to one policy's functions when it is compiled.
"""

from dataclasses import dataclass
from math import inf, isnan
from typing import Any

import numpy as np

from bandit_core.compiled.primitives import STEP
from bandit_core.compiled.translate import compile_entry
from bandit_core.compiled.views import View, lane_of, opener, with_local_settings
from bandit_core.payouts import Floats
from bandit_core.policies import Facts, Policy, selection

# The simulator fills in `key`, `reward` and `t`, and reads `pick` and `pulls`. They come first.
RUN_FIELDS = {"key": int, "pick": int, "reward": float}
MACHINE_FIELDS = {"pulls": float}

OPEN: Any = None
START: Any = None
PREPARE: Any = None
SCORE: Any = None
RULE: Any = None
UPDATE: Any = None
UPDATE_EACH: Any = None
SAMPLES = KEEPS_WEIGHTS = UPDATES_EACH = False


def begin(row: Any, cells: Any, shared: Any, notes: Any, table: Any, width: int) -> None:
    block = OPEN((row, cells, shared, notes, table))
    for index in range(block.size):
        for lane in range(width):
            me = lane_of(block, lane)
            START(me, me.machines[index])


def choose(row: Any, cells: Any, shared: Any, notes: Any, table: Any, width: int) -> None:
    # The loops stay in one function: a helper would be optimised alone, without the local copy.
    block = OPEN((row, cells, shared, notes, table))
    PREPARE(block)
    block = with_local_settings(block)
    size = block.size
    fours = size - size % 4  # four machines a pass keep the running totals in registers

    for lane in range(width):
        me = lane_of(block, lane)
        me.top, me.total, me.pick = -inf, 0.0, 0
    for index in range(size):
        rejected = 0
        for lane in range(width):
            score = _score(lane_of(block, lane), index)
            rejected += SAMPLES and isnan(score)
        lane = 0
        while rejected:  # few samples are rejected, so they are mended one at a time
            me = lane_of(block, lane)
            rejected -= isnan(me.machines[index].running)
            while isnan(me.machines[index].running):
                me.attempt += 1
                _score(me, index)
            me.attempt = 0
            lane += 1

    for index in range(0, fours, 4):
        for lane in range(width):
            me = lane_of(block, lane)
            top = me.top
            total = _weigh(me, index + 1, top, _weigh(me, index, top, me.total))
            me.total = _weigh(me, index + 3, top, _weigh(me, index + 2, top, total))
    for index in range(fours, size):
        for lane in range(width):
            me = lane_of(block, lane)
            me.total = _weigh(me, index, me.top, me.total)

    for lane in range(width):
        me = lane_of(block, lane)
        draw, me.coin = selection.dice(me)
        me.mark = draw * me.total
    for index in range(0, fours, 4):
        for lane in range(width):
            me = lane_of(block, lane)
            passed = _passed(me, index) + _passed(me, index + 1)
            me.pick += passed + _passed(me, index + 2) + _passed(me, index + 3)
    for index in range(fours, size - 1):
        for lane in range(width):
            me = lane_of(block, lane)
            me.pick += _passed(me, index)

    for lane in range(width if block.exploration > 0.0 else 0):
        me = lane_of(block, lane)
        explored = selection.explored_machine(me, me.pick)
        me.pick = explored if me.coin < me.exploration else me.pick


def _score(me: Any, index: int) -> Any:
    machine = me.machines[index]
    machine.running = score = SCORE(me, machine)
    me.top = max(me.top, score)
    return score


def _weigh(me: Any, index: int, top: float, total: float) -> Any:
    """Replaces the machine's score by the running total of the weights, and returns that."""
    machine = me.machines[index]
    weight = RULE(machine.running, top, total, me.tolerance)
    if KEEPS_WEIGHTS:
        machine.weight = weight
    machine.running = total + weight
    return total + weight


def _passed(me: Any, index: int) -> int:
    return 1 if me.machines[index].running <= me.mark else 0


def absorb(row: Any, cells: Any, shared: Any, notes: Any, table: Any, width: int) -> None:
    block = with_local_settings(OPEN((row, cells, shared, notes, table)))
    for lane in range(width):
        me = lane_of(block, lane)
        machine = me.machines[me.pick]
        machine.pulls += 1.0
        UPDATE(me, machine, me.reward)
    if UPDATES_EACH:
        for index in range(block.size):
            for lane in range(width):
                me = lane_of(block, lane)
                UPDATE_EACH(me, me.machines[index], me.pick == index, me.reward)


@dataclass(frozen=True)
class Program:
    """A compiled policy with its numbers: all that the simulator needs of it."""

    steps: tuple[int, int, int]  # the addresses of begin, choose and absorb
    run_rows: int
    machine_rows: int
    means_row: int  # where the oracle is shown the true means, or -1
    settings: Floats  # in the view's order; an int is stored by its bits
    notes_size: int
    table: Floats


_compiled: dict[tuple[type[Policy], str], list[Any]] = {}


def program(policy: Policy, facts: Facts) -> Program:
    """Compiles once for each kind of policy, whatever its parameters and machines."""
    policy = policy.variant(facts)
    notes_size = policy.notes_size(facts)
    settings = {"t": 1, "notes_size": notes_size} | policy.settings(facts)
    view = _view(policy, settings)
    if (key := (type(policy), view.name)) not in _compiled:
        bindings = _bindings(policy) | {"OPEN": opener(view)}
        _compiled[key] = [compile_entry(step, bindings, STEP) for step in (begin, choose, absorb)]
    first, second, third = (step.address for step in _compiled[key])
    assert view.machine
    packed = [np.int64(v).view(float) if isinstance(v, int) else v for v in settings.values()]
    return Program(
        steps=(first, second, third),
        run_rows=len(view.own),
        machine_rows=len(view.machine.own),
        means_row=list(view.machine.own).index("true_mean") if policy.sees_means else -1,
        settings=np.array(packed, dtype=np.float64),
        notes_size=notes_size,
        table=np.array(policy.table(facts), dtype=np.float64),
    )


def _view(policy: Policy, settings: dict[str, float]) -> View:
    weight = ("weight",) if policy.learns_from_chances else ()
    machine = MACHINE_FIELDS | dict.fromkeys(("q", "n", "running", *weight, *policy.tracks), float)
    run = RUN_FIELDS | dict.fromkeys(("top", "total", "mark", "coin", *policy.remembers), float)
    shared = {name: int if isinstance(value, int) else float for name, value in settings.items()}
    return View(run, shared, View(machine))


def _bindings(policy: Policy) -> dict[str, Any]:
    return {
        "START": policy.start,
        "PREPARE": policy.prepare,
        "SCORE": policy.score,
        "RULE": type(policy).rule,
        "UPDATE": policy.update,
        "UPDATE_EACH": policy.update_each,
        "SAMPLES": policy.samples,
        "KEEPS_WEIGHTS": policy.learns_from_chances,
        "UPDATES_EACH": policy.update_each is not Policy.update_each,
    }
