"""What the simulator is given to play some runs: their numbers, and room to work in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_core.environment.drift.dynamics import Schedule
from bandit_core.environment.machines.arrays import ContextArrays, MachineArrays
from bandit_core.numerics.types import Floats


class Stages(NamedTuple):
    """The addresses of the parts of a round that only some set-ups have, or 0.

    Each is compiled when first needed. It takes the job, t and the number of runs.
    """

    draw_levels: int = 0
    move: int = 0  # returns whether the machines moved
    visit: int = 0
    find_fixed: int = 0
    begin: int = 0  # these three stand between the simulator and the policy's steps
    choose: int = 0
    absorb: int = 0


class Visiting(NamedTuple):
    """For machines with contexts."""

    contexts: ContextArrays = ContextArrays()
    shown: int = 0  # how many of a run's notes take the context: all its features, or none
    notes_size: int = 0
    # Room to work in.
    weights: Floats = np.zeros((0, 0, 0))  # features x machines x runs
    features: Floats = np.zeros((0, 0))  # features x runs
    levels: Floats = np.zeros((0, 0))  # machines, before any shuffle, x runs


class Relay(NamedTuple):
    """For late rewards, and for a policy that is `per_context`."""

    delay: int = 0
    batch: int = 1
    horizon: int = 0
    # What a pull leaves for its update: places in the rows and in the cells, and the first notes.
    rows: NDArray[np.int64] = np.zeros(0, np.int64)
    cells: NDArray[np.int64] = np.zeros(0, np.int64)
    notes: int = 0
    notes_size: int = 0
    visitor_row: int = 0  # the place of two rows after the policy's: the context and its own t
    # Waiting pulls x what each leaves x runs; empty if no reward is late.
    slots: Floats = np.zeros((0, 0, 0))
    # A block for each context, or none.
    own_rows: Floats = np.zeros((0, 0))
    own_cells: Floats = np.zeros((0, 0))
    own_notes: Floats = np.zeros((0, 0))


class Job(NamedTuple):
    """Some runs of one player."""

    keys: tuple[int, ...]  # the environment's STREAMS, then the player's
    steps: tuple[int, int, int]
    pay: int  # as those steps, the address of compiled code
    stages: Stages
    arrays: MachineArrays
    schedule: Schedule
    visiting: Visiting
    relay: Relay
    first_run: int
    runs: int
    machines_of: int  # the one run whose machines and drift all runs meet, or -1
    width: int  # runs side by side
    points: NDArray[np.int64]  # the last round of each point of a curve
    marks: NDArray[np.int64]  # the rounds after which pulls are counted and runs tracked
    window: tuple[int, int]  # totals cover rounds window[0] + 1 to window[1]
    fixed: int  # 1 if regret is against the best machine of the whole run
    centre: float
    group_size: int  # a power of two
    means_row: int
    signals: NDArray[np.int64]
    # Room to work in.
    clock: Floats  # of the drifts, then the round after which the next is due
    rows: Floats
    cells: Floats  # machines x the policy's rows x runs
    settings: Floats
    notes: Floats
    table: Floats
    environment_rows: Floats
    environment_cells: Floats
    parameters: Floats  # machines x parameters x runs
    measured: Floats  # measures x two rows x runs
    # The results, as in a Part.
    sums: Floats
    optimal: Floats
    at_random: Floats
    groups: Floats
    totals: Floats
    pulls: Floats
    counts: Floats
    tracks: NDArray[np.float32]
