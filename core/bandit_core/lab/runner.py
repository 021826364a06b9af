"""Runs an experiment on all cores, reporting as it goes."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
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
Job = tuple[Setup, Sequence[Policy]]  # one problem, and the policies that meet it


@dataclass(frozen=True)
class Progress:
    fraction: float  # of all pulls
    compiling: str | None  # the policy being made ready, if any
    tallies: Sequence[Tally]  # each job's in turn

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
    setup = setup.rescaled(**changes) if changes else setup
    problems = setup.each_problem()
    casts = [problem.setup.entrants() for problem in problems]
    if not all(casts):
        raise InputError('players: there are none. Add [[players]] with policy = "ucb1", say.')
    jobs = [(p.setup, [e.policy for e in cast]) for p, cast in zip(problems, casts, strict=True)]
    runs = [each.runs for each, policies in jobs for _ in policies]
    outcomes: deque[Outcome] = deque()
    with closing(simulate_all(jobs, threads)) as reports:
        for report in reports:
            # They finish in order, and are summed up while the rest are played.
            while (n := len(outcomes)) < len(runs) and report.tallies[n].runs == runs[n]:
                outcomes.append(report.tallies[n].outcome())
            if progress:
                progress(report)
    players = [
        [PlayerResult.of(entrant, outcomes.popleft(), problem.label) for entrant in cast]
        for problem, cast in zip(problems, casts, strict=True)
    ]
    return Results.of(setup, players)


def simulate(
    setup: Setup,
    policies: Sequence[Policy],
    threads: int | None = None,
    machines_of: int | None = None,
) -> Generator[Progress, None, None]:
    """`simulate_all`, for one problem."""
    return simulate_all([(setup, policies)], threads, machines_of)


def simulate_all(
    jobs: Sequence[Job], threads: int | None = None, machines_of: int | None = None
) -> Generator[Progress, None, None]:
    """Yields Progress about every 30 ms, the last one complete. Closing it cancels the work.

    With `machines_of`, every run meets that run's machines and drift, and only the luck differs.
    """
    plans = [(Plan(setup, machines_of), policies) for setup, policies in jobs]
    threads = threads or cores()
    check_memory(plans, threads)
    batches = [_Batch(plan, policies) for plan, policies in plans]
    tallies = [tally for batch in batches for tally in batch.tallies]
    starts = [
        (batch, aim, _Batch(Plan(start), batch.policies))
        for batch in (batches if machines_of is None else [])
        for aim, start in fresh_starts(batch.plan.setup).items()
    ]
    first = [start for _, _, start in starts]
    before, everything = (sum(b.pulls for b in some) for some in (first, first + batches))
    with closing(_play(first, threads)) as reports:
        for pulls, compiling in reports:
            yield Progress(pulls / everything, compiling, tallies)
    for batch, aim, start in starts:
        for tally, level in zip(batch.tallies, start.tallies, strict=True):
            tally.own_levels[aim] = level.mean("best_share")
    del starts, first
    with closing(_play(batches, threads)) as reports:
        for pulls, compiling in reports:
            yield Progress((before + pulls) / everything, compiling, tallies)
    yield Progress(1.0, None, tallies)


@singledispatch
def batch_player(policy: Policy, plan: Plan) -> RunPlayer:
    """What plays a policy's runs. Users' policies register their own."""
    from bandit_core.compiled.jobs import CompiledPlayer  # loads Numba

    return CompiledPlayer(policy, plan)


class _Batch:
    """The policies that meet one problem."""

    def __init__(self, plan: Plan, policies: Sequence[Policy]) -> None:
        self.plan, self.policies = plan, policies
        self.tallies = [Tally(plan) for _ in policies]
        self.players: list[RunPlayer] = []
        self.pulls = plan.setup.runs * plan.setup.rounds * len(policies)

    def shares(self, which: slice) -> Iterator[tuple[RunPlayer, range, Tally, int]]:
        for runs in self.plan.shares()[which]:
            for player, tally in zip(self.players, self.tallies, strict=True):
                yield player, runs, tally, len(runs) * self.plan.setup.rounds


def _make_ready(batches: Sequence[_Batch], pool: ThreadPoolExecutor) -> Iterator[str]:
    """Off the main thread, where a Ctrl-C would be lost if it landed in a compiler callback.

    Yields the title of each policy before it is made ready.
    """
    for batch in batches:
        for policy in batch.policies:
            yield policy.title
            player = pool.submit(batch_player, policy, batch.plan)
            # On Windows, Ctrl-C cannot end an unlimited wait.
            while not wait([player], _HEARTBEAT).done:
                pass
            batch.players.append(player.result())


def _play(batches: Sequence[_Batch], threads: int) -> Generator[tuple[int, str | None], None, None]:
    """Yields the pulls made, and the title of any policy that is being made ready."""
    # Every player gets its first runs of every problem before any gets more, so that all curves
    # appear early. Then the problems are finished in turn.
    waiting = (s for which in (slice(1), slice(1, None)) for b in batches for s in b.shares(which))
    active: deque[tuple[Future[Part], Tally, int, NDArray[np.int64]]] = deque()
    pool = ThreadPoolExecutor(threads, "batch")
    try:
        for title in _make_ready(batches, pool):
            yield 0, title
        reported, done = perf_counter(), 0
        while True:
            while len(active) < 4 * threads and (share := next(waiting, None)):
                player, runs, tally, pulls = share
                signals = np.zeros(16, np.int64)  # padded, so that threads share no cache line
                active.append((pool.submit(player, runs, signals), tally, pulls, signals))
            if not active:
                break
            if wait([active[0][0]], _HEARTBEAT).done:
                future, tally, pulls, _ = active.popleft()
                tally.add(future.result())
                done += pulls
            if active and perf_counter() - reported >= _HEARTBEAT:
                yield done + sum(int(signals[ROUNDS_DONE]) for *_, signals in active), None
                reported = perf_counter()
    finally:
        for *_, signals in active:
            signals[CANCELLED] = 1
        pool.shutdown(wait=bool(active), cancel_futures=True)
