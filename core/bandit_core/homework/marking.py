"""Marking each submission of a class, and judging it by the lecturer's thresholds."""

import math
import os
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any, Literal, NamedTuple

import numpy as np

from bandit_core.compiled.plan import cores
from bandit_core.config.presets import preset_names
from bandit_core.config.setup import Setup
from bandit_core.config.toml import load_setup
from bandit_core.custom.comparison import SECONDS, reference_named
from bandit_core.environment.machines import BernoulliMachines
from bandit_core.errors import InputError
from bandit_core.homework.host import SubmissionHost
from bandit_core.homework.messages import SCRATCH_PREFIX, Finding, Loaded, Unpacked
from bandit_core.homework.playing import payout_tables, play
from bandit_core.homework.sites import Student
from bandit_core.homework.submissions import Submission
from bandit_core.homework.unpacking import Unpacker
from bandit_core.limits import MAX_MARKED_PULLS
from bandit_core.numerics.formatting import counted, editable, number
from bandit_core.numerics.types import Floats

RUNS, MEGABYTES = 50, 1000
_SPARE_SECONDS, _SECONDS_A_PULL = 10, 0.001
_CHECK_ROUNDS = range(1_000, 10_000)  # the set-up's horizon, but within these
_MOST_HOSTS = 8  # each may take its limit of memory
_WAKE_SECONDS = 0.1
_DECIMALS = 9  # further ones are the rounding errors of a sum
_NOT_COMPARED = "It runs. No strategy was named to check it against."
Result = Literal["pass", "fail", "unsure"]


@dataclass(frozen=True)
class Assignment:
    """What every submission is put through."""

    setup: Setup
    runs: int | None = None  # of each problem, in place of the set-up's
    against: str = ""  # the built-in policy that it should be
    params: Mapping[str, Any] = field(default_factory=dict)  # its, over the students' own numbers
    strict: bool = False  # a convention is then a difference
    pattern: str = ""  # of the file to mark, where a student has several
    class_name: str = ""
    provided: Sequence[Path] = ()  # files that are put beside every submission
    seconds: float | None = None  # on the processor, for all of the runs
    megabytes: int = MEGABYTES

    def __post_init__(self) -> None:
        if self.against:
            reference_named(self.against).build(**self.params)
        elif self.params or self.strict:
            raise InputError("name the built-in policy to check against, as in --against ucb1.")
        if self.pulls > MAX_MARKED_PULLS:
            raise InputError(
                f"each submission would make {self.pulls:,} pulls, and the limit is "
                f"{MAX_MARKED_PULLS:,}. Ask for fewer runs."
            )

    @cached_property
    def problems(self) -> dict[str, Setup]:
        """By label. A set-up of one problem has none."""
        found = self.setup.each_problem()
        return {p.label: p.setup.changed(runs=self.runs) if self.runs else p.setup for p in found}

    @property
    def pulls(self) -> int:
        return sum(each.runs * each.rounds for each in self.problems.values())

    @property
    def time_limit(self) -> float:
        return self.seconds or round(_SPARE_SECONDS + _SECONDS_A_PULL * self.pulls)


def load_problems(source: str = "") -> Setup:
    """A set-up for marking. Only a file that says so gets more runs than RUNS."""
    if not source:  # Miller's chances. His payout of 5 would break the usual Thompson sampling.
        machines = BernoulliMachines(p=[0.1, 0.3, 0.7, 0.2, 0.1])
        return Setup(title="Rewards of 0 or 1", machines=machines, runs=RUNS)
    setup = load_setup(source)
    is_preset = source.casefold() in preset_names() and not Path(source).is_file()
    return setup.changed(runs=RUNS) if is_preset or "runs" not in setup.model_fields_set else setup


class Regret(NamedTuple):
    mean: float
    se: float | None  # None after a single run

    @classmethod
    def of(cls, runs: Floats) -> "Regret":
        """Rounded, or a regret of just 400 could be over a threshold of 400."""
        se = float(runs.std(ddof=1)) / math.sqrt(len(runs)) if len(runs) > 1 else None
        return cls(round(float(runs.mean()), _DECIMALS), se and round(se, _DECIMALS))


class Stopping(NamedTuple):
    error: float  # the share of runs that recommend a machine which is not best
    stopped: float  # the mean rounds before it stopped


@dataclass(frozen=True)
class Mark:
    student: Student
    file: str  # from the class's folder
    finding: Finding
    regrets: tuple[Regret, ...] = ()  # on each problem, as far as it got
    stops: Mapping[str, Stopping] = field(default_factory=dict)  # by problem, if its policy stops
    microseconds: float | None = None  # a pull
    note: str = ""  # on the choice of file

    @property
    def detail(self) -> str:
        return f"{self.finding.detail} {self.note}".strip()


@dataclass(frozen=True)
class Thresholds:
    regrets: Sequence[float] = ()  # the most on each problem, or one for them all
    microseconds: float | None = None

    def check(self, assignment: Assignment) -> None:
        if len(self.regrets) not in (0, 1, len(assignment.problems)):
            problems = counted(len(assignment.problems), "problem")
            raise InputError(
                f"there are {len(self.regrets)} thresholds of regret for {problems}. "
                "Give one for each, or one for all."
            )

    def judge(self, mark: Mark, assignment: Assignment) -> tuple[Result, list[str]]:
        """The result, and each reason why it is no pass."""
        verdict, labels = mark.finding.verdict, assignment.problems
        faults = {"fails": "no code ran to the end", "differs": "it differs from the strategy"}
        reasons = [faults[verdict]] if verdict in faults else []
        limits = list(self.regrets) * (len(labels) if len(self.regrets) == 1 else 1)
        for label, regret, limit in zip(labels, mark.regrets, limits, strict=False):
            if regret.mean > limit:
                where = f" on {label}" if label else ""
                shown = _above(regret.mean, limit, 2)
                reasons.append(f"its regret{where}, {shown}, is over {editable(limit)}")
        if self.microseconds and (time := mark.microseconds or 0) > self.microseconds:
            shown = _above(time, self.microseconds, 1)
            reasons.append(f"a pull takes {shown} µs, over {editable(self.microseconds)}")
        if reasons:
            return "fail", reasons
        if verdict == "unsure" and assignment.against:
            return "unsure", ["the check could not tell whether it is the strategy"]
        return "pass", []


def _above(value: float, limit: float, decimals: int) -> str:
    """With enough decimals to show that the value is above the limit."""
    return number(value, next(d for d in count(decimals) if round(value, d) > limit))


def mark_class(
    submissions: Sequence[Submission], assignment: Assignment
) -> Generator[dict[int, Mark], None, None]:
    """Several times a second, the new marks by their submission's index. Closing it stops all."""
    unpacker = Unpacker(submissions, assignment.against, assignment.pattern, assignment.provided)
    tables = payout_tables(list(assignment.problems.values()))
    stop, pool = Event(), ThreadPoolExecutor(min(cores(), _MOST_HOSTS))

    def mark(submission: Submission) -> Mark:
        while not (found := _Marker(submission, assignment, tables).mark(unpacker, stop)):
            pass
        return found

    try:
        waiting = {pool.submit(mark, each): index for index, each in enumerate(submissions)}
        while waiting:
            done = wait(waiting, _WAKE_SECONDS, FIRST_COMPLETED).done
            yield {waiting.pop(future): future.result() for future in done}
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


class _Marker:
    """Marks one submission. What it has measured is kept if the code fails later."""

    def __init__(self, submission: Submission, assignment: Assignment, tables: list[list[Floats]]):
        self._submission, self._assignment, self._tables = submission, assignment, tables
        self._mark = Mark(submission.student, submission.place, Finding("unsure", _NOT_COMPARED))

    def mark(self, unpacker: Unpacker, stop: Event) -> Mark | None:
        """None if the computer slept meanwhile, which may have cost the student time or all."""
        with (
            TemporaryDirectory(prefix=SCRATCH_PREFIX, ignore_cleanup_errors=True) as scratch,
            closing(SubmissionHost(Path(scratch), self._assignment.megabytes, stop)) as host,
        ):
            try:
                files = unpacker.unpack(self._submission, Path(scratch))
                host.start()
                self._load(host, files)
                self._play(host)
                if self._assignment.against:
                    self._check(host)
            except InputError as error:
                text = str(error).replace(os.path.realpath(scratch) + os.sep, "")
                self._set(finding=Finding("fails", text.partition("\n")[0], report=text))
        return None if host.was_paused else self._mark

    def _load(self, host: SubmissionHost, files: Unpacked) -> None:
        assignment = self._assignment
        host.allow(SECONDS)
        loaded = host.call(Loaded, "load", files, assignment.class_name, assignment.against)
        if loaded.file not in files.ranks:
            raise host.garbled()
        host.file = loaded.file
        self._set(file=self._submission.files[loaded.file].short)
        if loaded.rivals:
            self._set(note=f"{loaded.file} was marked as a guess, not {', '.join(loaded.rivals)}.")
        if loaded.problem:
            raise InputError(loaded.problem)
        if assignment.against:
            host.call(bool, "refer", assignment.against, dict(assignment.params))

    def _play(self, host: SubmissionHost) -> None:
        host.allow(self._assignment.time_limit)
        seconds = 0.0
        for (label, problem), tables in zip(
            self._assignment.problems.items(), self._tables, strict=True
        ):
            try:
                regrets, times, errors, stops = np.array(list(play(host, problem, tables))).T
            except InputError as error:
                raise InputError(f"On {label}: {error}" if label else str(error)) from None
            seconds += float(times.sum())
            self._set(regrets=(*self._mark.regrets, Regret.of(regrets)))
            if not np.isnan(errors).any():
                stop = Stopping(float(errors.mean()), float(stops.mean()))
                self._set(stops={**self._mark.stops, label: stop})
        self._set(microseconds=round(1e6 * seconds / self._assignment.pulls, _DECIMALS))

    def _check(self, host: SubmissionHost) -> None:
        asked = self._assignment
        horizon = max(problem.rounds for problem in asked.problems.values())
        rounds = min(max(horizon, _CHECK_ROUNDS.start), _CHECK_ROUNDS.stop)
        host.allow(2 * SECONDS)  # Slow code is left unsure well before that.
        self._set(finding=host.call(Finding, "check", asked.strict, rounds, SECONDS))

    def _set(self, **changes: Any) -> None:
        self._mark = replace(self._mark, **changes)
