"""Calls a policy's steps for the simulator, where rewards are late or each context has a copy.

The simulator sees one block of state, the *front*. A late pull's part of it is kept in a slot until
its reward arrives. For a policy that is `per_context`, that part passes between the front and the
context's own block, a run at a time, since each run has its own t there.
"""

from typing import Any

from bandit_core.compiled.block import Job, Relay
from bandit_core.compiled.lanes import ROW, lane_of
from bandit_core.compiled.payouts import environment_of, pointers_of
from bandit_core.compiled.primitives import bits_of, call_step, clear, float_of, pointer_to, shifted
from bandit_core.compiled.steps import ABSORB, BEGIN, CHOOSE
from bandit_core.compiled.translate import outlined
from bandit_core.environment.arrival import arrival
from bandit_core.numerics.rng import draw


def begin(job: Job, t: int, width: int) -> int:
    relay, front = job.relay, pointers_of(job)
    call_step(job.steps[BEGIN], front, width)
    for room in (relay.own_rows, relay.own_cells, relay.own_notes):
        clear(pointer_to(room), room.size)
    for context in range(len(relay.own_rows)):
        own = _own(relay, front, context, 0)
        for lane in range(width):
            own[0][lane] = float_of(draw(bits_of(front[0][lane]), context, 0))
        call_step(job.steps[BEGIN], own, width)
    return 0


def choose(job: Job, t: int, width: int) -> int:
    relay, front, environment = job.relay, pointers_of(job), environment_of(job)
    for lane in range(width if len(relay.own_rows) else 0):
        context = lane_of(environment, lane).visitor
        relay.own_rows[context, relay.visitor_row + lane] += 1.0
        front[0][relay.visitor_row + lane] = context
        front[0][relay.visitor_row + ROW + lane] = relay.own_rows[context, relay.visitor_row + lane]
    _call(relay, job.steps[CHOOSE], front, t, width)
    return 0


def absorb(job: Job, t: int, width: int) -> int:
    """Hand over the rewards that arrive after round t, in the order of their pulls."""
    relay, front = job.relay, pointers_of(job)
    if not len(relay.slots):
        _call(relay, job.steps[ABSORB], front, t, width)
        return 0
    if arrival(t, relay.delay, relay.batch) <= relay.horizon:
        _shelve(relay, front, t, width, True)
    last = t - relay.delay if t % relay.batch == 0 else 0
    for pull in range(max(last - relay.batch, 0) + 1, last + 1):
        _shelve(relay, front, pull, width, False)
        _call(relay, job.steps[ABSORB], front, pull, width)
    return 0


@outlined
def _call(relay: Relay, address: int, front: Any, t: int, width: int) -> None:
    if not len(relay.own_rows):
        front[2][0] = float_of(t)
        call_step(address, front, width)
        return
    for lane in range(width):
        own = _own(relay, front, int(front[0][relay.visitor_row + lane]), lane)
        front[2][0] = float_of(int(front[0][relay.visitor_row + ROW + lane]))
        for place in range(len(relay.rows) - 2):
            own[0][relay.rows[place]] = front[0][relay.rows[place] + lane]
        for place in range(len(relay.cells)):
            own[1][relay.cells[place]] = front[1][relay.cells[place] + lane]
        for place in range(relay.notes):
            own[3][place] = front[3][lane * relay.notes_size + place]
        call_step(address, own, 1)
        for place in range(len(relay.rows) - 2):
            front[0][relay.rows[place] + lane] = own[0][relay.rows[place]]
        for place in range(len(relay.cells)):
            front[1][relay.cells[place] + lane] = own[1][relay.cells[place]]


def _own(relay: Relay, front: Any, context: int, lane: int) -> Any:
    """The five pointers of one context's block, from this run on."""
    notes = context * relay.own_notes.shape[1] + lane * relay.notes_size
    return (
        shifted(pointer_to(relay.own_rows), context * relay.own_rows.shape[1] + lane),
        shifted(pointer_to(relay.own_cells), context * relay.own_cells.shape[1] + lane),
        front[2],
        shifted(pointer_to(relay.own_notes), notes),
        front[4],
    )


def _shelve(relay: Relay, front: Any, t: int, width: int, storing: bool) -> None:
    """Put round t's pull into its slot, or take it back."""
    slots, kept, runs = relay.slots.shape
    slot = shifted(pointer_to(relay.slots), t % slots * kept * runs)
    for place in range(len(relay.rows)):
        _copy(shifted(front[0], relay.rows[place]), 1, slot, width, storing)
        slot = shifted(slot, runs)
    for place in range(len(relay.cells)):
        _copy(shifted(front[1], relay.cells[place]), 1, slot, width, storing)
        slot = shifted(slot, runs)
    for place in range(relay.notes):
        _copy(shifted(front[3], place), relay.notes_size, slot, width, storing)
        slot = shifted(slot, runs)


def _copy(first: Any, stride: int, slot: Any, width: int, storing: bool) -> None:
    for lane in range(width if storing else 0):
        slot[lane] = first[lane * stride]
    for lane in range(0 if storing else width):
        first[lane * stride] = slot[lane]
