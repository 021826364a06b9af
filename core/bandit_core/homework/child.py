"""Inside a submission's process. It is told the form of each problem, and never its machines."""

import ctypes
import gc
import json
import os
import shutil
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np
import psutil

from bandit_core.custom import report
from bandit_core.custom.child import requests
from bandit_core.custom.child.__main__ import HostServer
from bandit_core.custom.child.script_agent import ScriptAgent
from bandit_core.custom.comparison import given_arguments, reference_for
from bandit_core.custom.errors import NoPolicy
from bandit_core.custom.loading import read_script
from bandit_core.custom.policy import policy_class
from bandit_core.custom.script import Script
from bandit_core.errors import InputError
from bandit_core.game.rounds import NO_CONTEXT, Choice, Feedback
from bandit_core.homework.messages import SCRATCH_PREFIX, Arrival, Finding, Loaded, Unpacked
from bandit_core.numerics.rng import run_key
from bandit_core.numerics.types import Floats
from bandit_core.policies import Policy, ProblemSpec
from bandit_core.process import Kind

_SET_CHILD_SUBREAPER = 36  # Linux's prctl
_UNFORESEEN = "The app could not run this file, perhaps through no fault of its author:"
_LONGEST = 20_000  # letters of a message


class Work:
    """The requests, in the order in which they come."""

    def ready(self) -> bool:
        return True

    def load(self, files: Unpacked, class_name: str, like: str) -> Loaded:
        """The policy in the file of lowest rank. It is read, and not yet run."""
        ranks, scripts = files.ranks, dict[str, Script]()
        problems = {file: InputError(problem) for file, problem in files.problems.items()}
        for file in ranks.keys() - problems:
            try:
                scripts[file] = read_script(f"{file}:{class_name}" if class_name else file, like)
            except InputError as error:
                problems[file] = error
        imported = {helper.path for script in scripts.values() for helper in script.helpers}

        def doubt(file: str) -> tuple[int, ...]:
            empty = isinstance(problems.get(file), NoPolicy)
            return empty, ranks[file], Path(file).resolve() in imported, file in problems

        file = min(ranks, key=doubt)
        if file in scripts:
            self._policy = policy_class(scripts[file]).build()
        rivals = [each for each in ranks if each != file and doubt(each)[:3] == doubt(file)[:3]]
        return Loaded(file, [] if doubt(file)[0] else rivals, str(problems.get(file, "")))

    def refer(self, against: str, params: dict[str, Any]) -> bool:
        """A class then plays with the parameters that it will be checked with."""
        self._reference: Policy | InputError
        try:
            self._reference = reference_for(self._policy, against, params)
            self._policy = given_arguments(self._policy, self._reference)
        except InputError as error:
            self._reference = error
        return True

    def begin(self, spec: ProblemSpec, runs: range) -> bool:
        # From no seed of the set-up's, which could be worked back from the key.
        keys = {run: run_key(0, "homework", run) for run in runs}
        self._agents = [ScriptAgent(self._policy, spec, key, run) for run, key in keys.items()]
        self._unpaid: dict[tuple[int, int], tuple[Choice, Floats]] = {}  # by place and round
        return True

    def observe(self, arrivals: list[Arrival]) -> bool:
        for place, t, machine, reward in arrivals:
            self._agents[place].observe(Feedback(t, machine, reward, *self._unpaid.pop((place, t))))
        return True

    def choose(self, arrivals: list[Arrival], t: int, contexts: list[list[float]]) -> list[int]:
        self.observe(arrivals)
        machines = []
        for place, agent in enumerate(self._agents):
            context = np.array(contexts[place]) if contexts else NO_CONTEXT
            self._unpaid[place, t] = (choice := agent.choose(t, context)), context
            machines.append(choice.machine)
        return machines

    def conclude(self) -> list[tuple[int, int]]:
        """For a policy that stops: each run's rounds before it did, and its recommendation."""
        agents = self._agents if self._policy.stops else []
        return [(agent.stopped or agent.spec.horizon, agent.recommend()) for agent in agents]

    def check(self, strict: bool, rounds: int, seconds: float) -> Finding:
        self._agents, policy, reference = [], self._policy, self._reference
        if isinstance(reference, InputError):
            return Finding("unsure", f"The file's numbers do not suit {reference}")
        try:
            found = requests.check(policy, reference, rounds, seconds, True)
        except InputError:
            raise
        except Exception as error:  # The code has run, so this must not fail its author.
            return Finding("unsure", f"The app's own check broke down: {error!r}"[:_LONGEST])
        verdict = found.verdict(lenient=not strict)
        text = report.as_text(policy, reference, found, lenient=not strict)
        return Finding(verdict, report.detail(found), found.conventions, reference.label(), text)


class SubmissionServer(HostServer):
    def __init__(self) -> None:
        super().__init__()
        self._work, self._folder = Work(), Path.cwd()
        gc.freeze()  # or each full collection goes through all that has been imported
        if sys.platform == "linux":  # What it starts stays its descendant, and so can be found.
            ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def answer(self, call: tuple[str, tuple[Any, ...]], cancelled: Event) -> Any:
        return getattr(self._work, call[0])(*call[1])

    def encode(self, number: int, kind: Kind, value: object) -> bytes:
        if kind == "failed":
            ours = "" if isinstance(value, InputError) else f"{_UNFORESEEN} {value!r}"
            value = (ours or str(value))[:_LONGEST]
        text = json.dumps([number, kind, value], default=asdict, ensure_ascii=False)
        return f"{text}\n".encode(errors="replace")

    def on_orphaned(self) -> None:
        """The marker was killed, and cannot clear up."""
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
        if self._folder.name.startswith(SCRATCH_PREFIX):
            os.chdir(self._folder.parent)  # Windows deletes no folder that a process is in.
            shutil.rmtree(self._folder, ignore_errors=True)


if __name__ == "__main__":
    SubmissionServer().serve()
