"""A user's policy in a batch: shares of runs are sent to a few hosts."""

import logging
import secrets
from concurrent.futures import wait
from queue import Empty
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_core.compiled.plan import CANCELLED, ROUNDS_DONE, Part, Plan
from bandit_core.config.setup import Setup
from bandit_core.custom.errors import Forgotten, PolicyFault
from bandit_core.custom.host import Host, Request
from bandit_core.custom.hosts import idle_batch_hosts
from bandit_core.custom.policy import OwnPolicy
from bandit_core.environment.machines import BernoulliMachines

_POLL_SECONDS = 0.02  # between looks at the signals
_log = logging.getLogger(__name__)
_announced: set[tuple[str, str]] = set()


class HostedPlayer:
    """Plays runs of one policy. Making one tries it out, and compiles it if that can be done."""

    def __init__(self, policy: OwnPolicy, plan: Plan):
        self._policy, self._plan, self._id = policy, plan, secrets.token_hex(8)
        self.obstacle: str | None = None  # why it runs interpreted
        self._ask(range(0), np.zeros(2, np.int64))

    def __call__(self, runs: range, signals: NDArray[np.int64]) -> Part:
        part = self._ask(runs, signals)
        return part or Part.empty(runs, self._plan)

    def _ask(self, runs: range, signals: NDArray[np.int64]) -> Part | None:
        try:
            answer = self._wait(signals, self._id, None, runs, self.obstacle)
        except Forgotten:
            answer = self._wait(signals, self._id, (self._policy, self._plan), runs, self.obstacle)
        part, obstacle = answer or (None, None)
        if obstacle:
            self.obstacle = obstacle
            _announce(self._policy, obstacle)
        return part

    def _wait(self, signals: NDArray[np.int64], *arguments: Any) -> Any:
        """None if cancelled. The host then finishes by itself, and keeps what it has compiled."""
        pool, host = idle_batch_hosts(), None
        while host is None:
            if signals[CANCELLED]:
                return None
            try:
                host = pool.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
        host.file = str(self._policy.script.path)
        request = host.ask("share", *arguments)
        try:
            while not wait([request], _POLL_SECONDS).done:
                signals[ROUNDS_DONE] = request.progress.pulls if request.progress else 0
                if signals[CANCELLED]:
                    host.cancel(request)
                    return None
            return request.result()
        except PolicyFault as fault:
            fault.policy = self._policy.name
            raise
        finally:
            request.add_done_callback(lambda _: pool.put(host))


def start_trial(host: Host, policy: OwnPolicy) -> Request:
    """Try a policy out without waiting. The answer ends with why it runs interpreted, or None."""
    machines = BernoulliMachines(p=[0.1, 0.3, 0.7, 0.2, 0.1])
    return host.ask("share", "trial", (policy, Plan(Setup(machines=machines))), range(0), None)


def _announce(policy: OwnPolicy, obstacle: str) -> None:
    if (news := (policy.script.digest, obstacle)) not in _announced:
        _announced.add(news)
        _log.warning(interpreted_notice(policy.title, obstacle))


def interpreted_notice(title: str, obstacle: str) -> str:
    return f"{title} runs interpreted, which is slower but gives the same results: {obstacle}."
