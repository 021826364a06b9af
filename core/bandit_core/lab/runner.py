"""Runs an experiment on all cores, reporting as it goes."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from functools import singledispatch
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_core.compiled.plan import CANCELLED, ROUNDS_DONE, Part, Plan, RunPlayer, cores
from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_setup
from bandit_core.errors import InputError
from bandit_core.lab.memory import check_memory
from bandit_core.lab.outcome import Outcome, Tally
from bandit_core.lab.recovery import fresh_starts
from bandit_core.lab.results import PlayerResult, Results
from bandit_core.policies import Policy

_HEARTBEAT = 0.03  # seconds between reports


@dataclass(frozen=True)
class Progress:
    fraction: float  # of all pulls
    compiling: str | None  # the policy being made ready, if any
    tallies: Sequence[Tally]

    def outcomes(self) -> list[Outcome | None]:
        """Each policy's outcome over the runs finished so far."""
        return [tally.outcome() if tally.runs else None for tally in self.tallies]


def run_experiment(
    setup: Setup | str | Path,
    *,
    threads: int | None = None,
    progress: Callable[[Progress], None] | None = None,
    **changes: Any,
) -> Results:
    """Run a set-up, a file or a preset. `changes` replace its keys, as in `runs=100`."""
    setup = setup if isinstance(setup, Setup) else load_setup(setup)
    setup = setup.rescaled(**changes)
    if not (entrants := setup.entrants()):
        raise InputError('players: there are none. Add [[players]] with policy = "ucb1", say.')
    with closing(simulate(setup, [entrant.policy for entrant in entrants], threads)) as reports:
        for report in reports:
            if progress:
                progress(report)
    outcomes = [tally.outcome() for tally in report.tallies]
    return Results(setup, list(map(PlayerResult.of, entrants, outcomes)))


def simulate(
    setup: Setup,
    policies: Sequence[Policy],
    threads: int | None = None,
    machines_of: int | None = None,
) -> Generator[Progress, None, None]:
    """Yields Progress about every 30 ms, the last one complete. Closing it cancels the work.

    With `machines_of`, every run meets that run's machines and drift, and only the luck differs.
    """
    plan, threads = Plan(setup, machines_of), threads or cores()
    check_memory(plan, policies, threads)
    tallies = [Tally(plan) for _ in policies]
    starts = fresh_starts(setup) if machines_of is None else {}
    done, runs = 0, setup.runs + sum(start.runs for start in starts.values())
    for aim, start in starts.items():
        levels = [Tally(Plan(start)) for _ in policies]
        with closing(_play(Plan(start), policies, levels, threads)) as reports:
            for share, compiling in reports:
                yield Progress((done + share * start.runs) / runs, compiling, tallies)
        done += start.runs
        for tally, level in zip(tallies, levels, strict=True):
            tally.own_levels[aim] = level.mean("best_share")
    with closing(_play(plan, policies, tallies, threads)) as reports:
        for share, compiling in reports:
            yield Progress((done + share * setup.runs) / runs, compiling, tallies)


@singledispatch
def batch_player(policy: Policy, plan: Plan) -> RunPlayer:
    """What plays a policy's runs. Users' policies register their own."""
    from bandit_core.compiled.jobs import CompiledPlayer  # loads Numba

    return CompiledPlayer(policy, plan)


def _made_ready(policy: Policy, plan: Plan) -> RunPlayer:
    """Off the main thread, where a Ctrl-C would be lost if it landed in a compiler callback."""
    pool = ThreadPoolExecutor(1, "compiler")
    player = pool.submit(batch_player, policy, plan)
    pool.shutdown(wait=False)
    while not wait([player], _HEARTBEAT).done:  # on Windows, Ctrl-C cannot end an unlimited wait
        pass
    return player.result()


def _play(
    plan: Plan, policies: Sequence[Policy], tallies: list[Tally], threads: int
) -> Generator[tuple[float, str | None], None, None]:
    """Yields the share done, and the title of any policy that is being made ready."""
    players = []
    for policy in policies:
        yield 0.0, policy.title
        players.append(_made_ready(policy, plan))
    # Every player gets its first runs before any gets more, so that all curves appear early.
    waiting = ((runs, i) for runs in plan.shares() for i in range(len(players)))
    active: deque[tuple[Future[Part], int, NDArray[np.int64]]] = deque()
    everything, done = plan.setup.runs * plan.setup.rounds * len(players), 0
    pool, reported = ThreadPoolExecutor(threads, "batch"), perf_counter()
    try:
        while True:
            while len(active) < 4 * threads and (share := next(waiting, None)):
                signals = np.zeros(16, np.int64)  # padded, so that threads share no cache line
                active.append(
                    (pool.submit(players[share[1]], share[0], signals), share[1], signals)
                )
            if not active:
                break
            if wait([active[0][0]], _HEARTBEAT).done:
                future, index, _ = active.popleft()
                tallies[index].add(part := future.result())
                done += len(part.runs) * plan.setup.rounds
            if perf_counter() - reported >= _HEARTBEAT:
                under_way = sum(int(signals[ROUNDS_DONE]) for _, _, signals in active)
                yield (done + under_way) / everything, None
                reported = perf_counter()
    finally:
        for _, _, signals in active:
            signals[CANCELLED] = 1
        pool.shutdown(cancel_futures=True)
    yield 1.0, None
