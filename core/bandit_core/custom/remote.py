"""The mind of a user's policy: its pulls are kept here, and its thinking is done in the host."""

from itertools import count
from typing import Any, cast

import numpy as np

from bandit_core.custom.errors import Forgotten, NotReady
from bandit_core.custom.host import Request
from bandit_core.custom.hosts import arrives, game_host
from bandit_core.custom.messages import HistoryDelta
from bandit_core.custom.policy import OwnPolicy
from bandit_core.errors import InputError
from bandit_core.game.agent import PolicyAgent
from bandit_core.game.ledger import SAT_OUT, Column
from bandit_core.game.trace import Decision, Update
from bandit_core.numerics.types import Floats
from bandit_core.policies import Policy, ProblemSpec

PATIENCE = 0.025  # seconds that a non-blocking thread waits for a view; a frame may need three
_KEPT_ANSWERS = 32
_EVENT = np.dtype([("machine", np.int16), ("reward", np.float64)])
_ids = count()


class Record:
    """A history that only grows, and how much of it the host has been told."""

    def __init__(self, policy: OwnPolicy, spec: ProblemSpec, key: int):
        self.id, self.policy, self.spec, self.key = next(_ids), policy, spec, key
        self.retunes: dict[int, Policy] = {}
        self.choices, self.rewards = Column(np.zeros(0, np.int16)), Column(np.zeros(0))
        self.told = 0
        self._views: dict[tuple[Any, ...], Request] = {}
        self._ahead: tuple[int, Floats] = 0, np.zeros(0)

    def __len__(self) -> int:
        return len(self.choices.values)

    def up_to(self, rounds: int) -> "Record":
        other = Record(self.policy, self.spec, self.key)
        other.retunes = dict(self.retunes)
        other.choices = Column(self.choices.values[:rounds])
        other.rewards = Column(self.rewards.values[:rounds])
        return other

    def ask(self, name: str, *arguments: Any) -> Request:
        known, self.told = self.told, len(self)
        pulls = (cast(Any, column.values[known:]) for column in (self.choices, self.rewards))
        history = HistoryDelta(
            self.id, self.policy, self.spec, self.key, self.retunes, known, *pulls
        )
        return game_host(type(self.policy)).ask(name, history, *arguments)

    def estimates(self, rounds: int) -> Floats:
        """Q and N. Later rounds come with them, since a chart goes on to ask for each."""
        if not 0 <= rounds - self._ahead[0] < len(self._ahead[1]):
            self._ahead = rounds, self.view("estimates", rounds)
        q_and_n: Floats = self._ahead[1][rounds - self._ahead[0]]
        return q_and_n

    def view(self, *question: Any) -> Any:
        """The answer is kept, so that whoever could not wait finds it on coming back."""
        if question not in self._views:
            if len(self._views) >= _KEPT_ANSWERS:
                self._views.pop(next(iter(self._views))).cancel()
            self._views[question] = self.ask(*question)
        if not arrives(request := self._views[question], PATIENCE):
            raise NotReady(f"{self.policy.title} is still thinking.")
        if isinstance(request.exception(), Forgotten):
            self.told = 0
            del self._views[question]
            return self.view(*question)
        return request.result()


class RemoteAgent(PolicyAgent):
    """Observing only notes the pull. The user's `update` runs when something is next asked."""

    def __init__(self, record: Record, rounds: int, *, shared: bool = False):
        self.spec = record.spec
        self._record, self._rounds, self._shared = record, rounds, shared

    @property
    def policy(self) -> Policy:  # type: ignore[override]
        retunes = self._record.retunes
        started = [first for first in retunes if first <= self._rounds + 1]
        return retunes[max(started)] if started else self._record.policy

    @property
    def rounds(self) -> int:
        return self._rounds

    @property
    def q(self) -> list[float]:
        return list(self._record.estimates(self._rounds)[0].tolist())

    @property
    def n(self) -> list[float]:
        return list(self._record.estimates(self._rounds)[1].tolist())

    def retune(self, policy: Policy) -> None:
        if type(policy) is not type(self.policy):
            raise InputError("The file has changed, so it must start from round 1.")
        if policy != self.policy:
            self._branch()
            self._record.retunes[self._rounds + 1] = policy

    def choose(self) -> int:
        return int(self._record.view("choice", self._rounds))

    def probabilities(self) -> list[float]:
        return self.decide().probabilities

    def decide(self, *, with_terms: bool = True) -> Decision:
        return cast(Decision, self._record.view("decision", self._rounds))

    def observe(self, machine: int, reward: float) -> None:
        record, row = self._record, self._rounds
        if row < len(record) or self._shared:
            recorded = record.choices.values[row : row + 1], record.rewards.values[row : row + 1]
            if [column.tolist() for column in recorded] != [[machine], [reward]]:
                self._branch()
        if row == len(self._record):
            self._record.choices.extend([machine])
            self._record.rewards.extend([reward])
        self._rounds += 1

    def skip(self) -> None:
        self.observe(SAT_OUT, 0.0)

    def observe_traced(self, machine: int, reward: float) -> Update:
        update: Update = self._record.view("update", self._rounds, machine, reward)
        self.observe(machine, reward)
        return update

    def snapshot(self) -> bytes:
        """Its pulls, from which the host can learn everything again."""
        events = np.empty(self._rounds, _EVENT)
        events["machine"] = self._record.choices.values[: self._rounds]
        events["reward"] = self._record.rewards.values[: self._rounds]
        return events.tobytes()

    def restore(self, snapshot: bytes) -> None:
        events = np.frombuffer(snapshot, _EVENT)
        self._record, self._rounds, self._shared = self._record.up_to(0), len(events), False
        self._record.choices.extend(events["machine"])
        self._record.rewards.extend(events["reward"])

    def _branch(self) -> None:
        self._record, self._shared = self._record.up_to(self._rounds), False
        retunes = self._record.retunes.items()
        self._record.retunes = {t: policy for t, policy in retunes if t <= self._rounds + 1}
