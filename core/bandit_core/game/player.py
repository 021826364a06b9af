"""A person or an algorithm within a game."""

from collections.abc import Mapping
from copy import copy
from math import inf
from time import perf_counter
from typing import Any

from bandit_core.environment.environment import Environment
from bandit_core.game.agent import PolicyAgent
from bandit_core.game.ledger import SAT_OUT, Ledger
from bandit_core.numerics.rng import run_key
from bandit_core.policies import Policy, ProblemSpec

BOOKMARK_EVERY = 256  # rounds between snapshots of the mind; bounds the cost of any jump
CLOCK_EVERY = 8  # rounds between looks at the deadline


class Person(Policy):
    """Keeps Q and N, as sample averages, for someone who makes their own choices."""

    name = "person"
    title = "You"


class Unavailable(Policy):
    """Stands in for a saved player whose code is not loaded. Its pulls replay; it makes no more."""

    name = "unavailable"
    title = "Not loaded"


def policy_stream(policy: Policy) -> str:
    """Parameters are no part of the name, so a curve moves smoothly as one of them changes."""
    return f"policy/{policy.name}"


def policy_key(policy: Policy, seed: int, run: int = 0) -> int:
    return run_key(seed, policy_stream(policy), run)


class Player:
    """Its pulls are in `ledger`. What it knew after any round is rebuilt from them."""

    def __init__(
        self,
        label: str,
        policy: Policy,
        environment: Environment,
        spec: ProblemSpec,
        seed: int,
        run: int,
    ):
        self.label = label
        self.seat = 0  # from 0; it keeps this, and so its colour, whoever else comes or goes
        self.policy = policy  # as it started
        self.retunes: dict[int, Policy] = {}  # other parameters, by the round they start in
        self.forced: dict[int, int] = {}  # pulls that were not its own choice, by round
        self.fault: str | None = None  # why it has stopped playing
        self.saved_as: Mapping[str, Any] | None = None  # the entry of an `Unavailable` policy
        self.ledger = Ledger(spec.size)
        self.environment = environment
        self._spec = spec
        self._key = policy_key(policy, seed, run)
        self._bookmarks: list[bytes] = []  # after 1, 2, ... times BOOKMARK_EVERY rounds
        self._agent: PolicyAgent | None = None

    @property
    def human(self) -> bool:
        return isinstance(self.policy, Person)

    @property
    def rounds(self) -> int:
        return self.ledger.rounds

    @property
    def winnings(self) -> float:
        return float(self.ledger.winnings[-1])

    @property
    def regret(self) -> float:
        return float(self.ledger.regret[-1])

    @property
    def agent(self) -> PolicyAgent:
        """What it knows now. In a game just opened, this trails `rounds` until it has caught up."""
        if self._agent is None:
            self._agent = self._bookmarked(self.rounds)
            if self.rounds - self._agent.rounds <= BOOKMARK_EVERY:
                self._replay(self._agent, self.rounds)
        return self._agent

    @property
    def q(self) -> list[float]:
        return self._remembered("q") or self.agent.q

    @property
    def n(self) -> list[float]:
        return self._remembered("n") or self.agent.n

    def memory(self) -> Mapping[str, Any] | None:
        """What a saved game keeps of a player whose code may be missing when it is opened."""
        if self.saved_as is None or not (memory := self.saved_as["memory"]):
            return None
        return dict(memory) | ({} if self.saved_as["rounds"] == self.rounds else {"q": [], "n": []})

    def resume(self, memory: Mapping[str, Any]) -> None:
        """Take back a `memory`, once its pulls are in the ledger."""

    def policy_at(self, t: int) -> Policy:
        """The policy and parameters in force in round t."""
        started = max((first for first in self.retunes if first <= t), default=None)
        return self.policy if started is None else self.retunes[started]

    def retune(self, policy: Policy) -> None:
        """Use other parameters from its next round on."""
        policy.check(self._spec)
        self.agent_at(self.rounds).retune(policy)  # refuses a change that cannot be made midway
        self.retunes[self.rounds + 1] = policy
        self._agent = None
        self.recall()

    def agent_at(self, rounds: int) -> PolicyAgent:
        """A new mind that has seen the first `rounds` rounds, ready to decide the next."""
        agent = self._bookmarked(rounds)
        self._replay(agent, rounds)
        if agent.policy.sees_means:
            agent.show_means(self.environment.oracle_means(rounds + 1).tolist())
        return agent

    def up_to(self, rounds: int) -> "Player":
        """An independent player with the same first rounds, and the same changes ahead of it."""
        other = copy(self)
        other.ledger = self.ledger.up_to(rounds)
        other.retunes, other.forced = dict(self.retunes), dict(self.forced)
        other._bookmarks = self._bookmarks[: rounds // BOOKMARK_EVERY]
        other._agent = None
        return other

    def behind(self, rounds: int) -> int:
        """How many rounds it must still recall or play to reach that round."""
        return (self.rounds if self.fault else rounds) - self.agent.rounds

    def recall(self, deadline: float = inf) -> bool:
        """Bring the mind up to the ledger. Returns whether it got there in time."""
        self._replay(self.agent, self.rounds, deadline)
        return self.agent.rounds == self.rounds

    def first_stray(self) -> tuple[int, int] | None:
        """The first round whose pull is not its policy's, and the machine that the policy pulls."""
        agent, forced = self._bookmarked(0), self.forced
        sees_means = agent.policy.sees_means
        pulls = zip(self.ledger.choices.tolist(), self.ledger.rewards.tolist(), strict=True)
        for t, (machine, reward) in enumerate(pulls, 1):
            if sees_means:
                agent.show_means(self.environment.oracle_means(t).tolist())
            if (due := forced[t] if t in forced else agent.choose()) != machine:
                return t, due
            agent.observe(machine, reward)
            self._close_round(agent, t)
        self._agent = agent  # which saves recalling it
        return None

    def pull(self, machine: int) -> float:
        """A person's next round."""
        in_step, reward = (
            self.agent.rounds == self.rounds,
            self.environment.pay(self.rounds + 1, machine),
        )
        self.ledger.record(self.environment, [machine], [reward])
        if in_step:
            self.recall()
        return reward

    def play(self, rounds: int, deadline: float = inf) -> None:
        """Play on to that round, or until the deadline. A person sits these rounds out."""
        if not self.recall(deadline) or self.fault or self.rounds >= rounds:
            return
        if self.human:
            self.ledger.sit_out(rounds - self.rounds)
            self.recall(deadline)
            return
        agent, environment, forced = self.agent, self.environment, self.forced
        choices, rewards, sees_means = [], [], agent.policy.sees_means
        for t in range(self.rounds + 1, rounds + 1):
            if sees_means:
                agent.show_means(environment.oracle_means(t).tolist())
            machine = forced[t] if t in forced else agent.choose()
            reward = environment.pay(t, machine)
            agent.observe(machine, reward)
            choices.append(machine)
            rewards.append(reward)
            self._close_round(agent, t)
            if t % CLOCK_EVERY == 0 and perf_counter() > deadline:
                break
        self.ledger.record(environment, choices, rewards)

    def _remembered(self, name: str) -> list[float]:
        return list(memory[name]) if (memory := self.memory()) else []

    def _bookmarked(self, rounds: int) -> PolicyAgent:
        passed = min(rounds // BOOKMARK_EVERY, len(self._bookmarks))
        agent = self.policy.agent(self._spec, self._key)
        if passed:
            agent.restore(self._bookmarks[passed - 1])
        if (policy := self.policy_at(agent.rounds + 1)) is not self.policy:
            agent.retune(policy)
        return agent

    def _replay(self, agent: PolicyAgent, rounds: int, deadline: float = inf) -> None:
        while (done := agent.rounds) < rounds:
            span = slice(done, min(done + BOOKMARK_EVERY, rounds))
            choices, rewards = (
                self.ledger.choices[span].tolist(),
                self.ledger.rewards[span].tolist(),
            )
            if not choices:
                raise IndexError(f"{self.label} has played only {done} rounds")
            for t, (machine, reward) in enumerate(zip(choices, rewards, strict=True), done + 1):
                if machine == SAT_OUT:
                    agent.skip()
                else:
                    agent.observe(machine, reward)
                self._close_round(agent, t)
                if t % CLOCK_EVERY == 0 and perf_counter() > deadline:
                    return

    def _close_round(self, agent: PolicyAgent, t: int) -> None:
        if t % BOOKMARK_EVERY == 0 and t // BOOKMARK_EVERY == len(self._bookmarks) + 1:
            self._bookmarks.append(agent.snapshot())
        if t + 1 in self.retunes:
            agent.retune(self.retunes[t + 1])
