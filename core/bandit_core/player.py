"""A person or an algorithm within a game."""

from collections.abc import Mapping
from copy import copy
from math import inf
from time import perf_counter
from typing import Any

from bandit_core.ledger import SAT_OUT, Ledger
from bandit_core.luck import run_key
from bandit_core.mind import Mind
from bandit_core.policies import Facts, Policy
from bandit_core.world import World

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

    def __init__(self, label: str, policy: Policy, world: World, facts: Facts, seed: int, run: int):
        self.label = label
        self.seat = 0  # from 0; it keeps this, and so its colour, whoever else comes or goes
        self.policy = policy  # as it started
        self.retunes: dict[int, Policy] = {}  # other parameters, by the round they start in
        self.forced: dict[int, int] = {}  # pulls that were not its own choice, by round
        self.fault: str | None = None  # why it has stopped playing
        self.saved_as: Mapping[str, Any] | None = None  # the entry of an `Unavailable` policy
        self.ledger = Ledger(facts.size)
        self.world = world
        self._facts = facts
        self._key = policy_key(policy, seed, run)
        self._bookmarks: list[bytes] = []  # after 1, 2, ... times BOOKMARK_EVERY rounds
        self._mind: Mind | None = None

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
    def mind(self) -> Mind:
        """What it knows now. In a game just opened, this trails `rounds` until it has caught up."""
        if self._mind is None:
            self._mind = self._bookmarked(self.rounds)
            if self.rounds - self._mind.rounds <= BOOKMARK_EVERY:
                self._replay(self._mind, self.rounds)
        return self._mind

    @property
    def q(self) -> list[float]:
        return self._remembered("q") or self.mind.q

    @property
    def n(self) -> list[float]:
        return self._remembered("n") or self.mind.n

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
        policy.check(self._facts)
        self.mind_at(self.rounds).retune(policy)  # refuses a change that cannot be made midway
        self.retunes[self.rounds + 1] = policy
        self._mind = None
        self.recall()

    def mind_at(self, rounds: int) -> Mind:
        """A new mind that has seen the first `rounds` rounds, ready to decide the next."""
        mind = self._bookmarked(rounds)
        self._replay(mind, rounds)
        if mind.policy.sees_means:
            mind.show_means(self.world.oracle_means(rounds + 1).tolist())
        return mind

    def up_to(self, rounds: int) -> "Player":
        """An independent player with the same first rounds, and the same changes ahead of it."""
        other = copy(self)
        other.ledger = self.ledger.up_to(rounds)
        other.retunes, other.forced = dict(self.retunes), dict(self.forced)
        other._bookmarks = self._bookmarks[: rounds // BOOKMARK_EVERY]
        other._mind = None
        return other

    def behind(self, rounds: int) -> int:
        """How many rounds it must still recall or play to reach that round."""
        return (self.rounds if self.fault else rounds) - self.mind.rounds

    def recall(self, deadline: float = inf) -> bool:
        """Bring the mind up to the ledger. Returns whether it got there in time."""
        self._replay(self.mind, self.rounds, deadline)
        return self.mind.rounds == self.rounds

    def first_stray(self) -> tuple[int, int] | None:
        """The first round whose pull is not its policy's, and the machine that the policy pulls."""
        mind, forced = self._bookmarked(0), self.forced
        sees_means = mind.policy.sees_means
        pulls = zip(self.ledger.choices.tolist(), self.ledger.rewards.tolist(), strict=True)
        for t, (machine, reward) in enumerate(pulls, 1):
            if sees_means:
                mind.show_means(self.world.oracle_means(t).tolist())
            if (due := forced[t] if t in forced else mind.choose()) != machine:
                return t, due
            mind.observe(machine, reward)
            self._close_round(mind, t)
        self._mind = mind  # which saves recalling it
        return None

    def pull(self, machine: int) -> float:
        """A person's next round."""
        in_step, reward = self.mind.rounds == self.rounds, self.world.pay(self.rounds + 1, machine)
        self.ledger.record(self.world, [machine], [reward])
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
        mind, world, forced = self.mind, self.world, self.forced
        choices, rewards, sees_means = [], [], mind.policy.sees_means
        for t in range(self.rounds + 1, rounds + 1):
            if sees_means:
                mind.show_means(world.oracle_means(t).tolist())
            machine = forced[t] if t in forced else mind.choose()
            reward = world.pay(t, machine)
            mind.observe(machine, reward)
            choices.append(machine)
            rewards.append(reward)
            self._close_round(mind, t)
            if t % CLOCK_EVERY == 0 and perf_counter() > deadline:
                break
        self.ledger.record(world, choices, rewards)

    def _remembered(self, name: str) -> list[float]:
        return list(memory[name]) if (memory := self.memory()) else []

    def _bookmarked(self, rounds: int) -> Mind:
        passed = min(rounds // BOOKMARK_EVERY, len(self._bookmarks))
        mind = self.policy.mind(self._facts, self._key)
        if passed:
            mind.restore(self._bookmarks[passed - 1])
        if (policy := self.policy_at(mind.rounds + 1)) is not self.policy:
            mind.retune(policy)
        return mind

    def _replay(self, mind: Mind, rounds: int, deadline: float = inf) -> None:
        while (done := mind.rounds) < rounds:
            span = slice(done, min(done + BOOKMARK_EVERY, rounds))
            choices, rewards = (
                self.ledger.choices[span].tolist(),
                self.ledger.rewards[span].tolist(),
            )
            if not choices:
                raise IndexError(f"{self.label} has played only {done} rounds")
            for t, (machine, reward) in enumerate(zip(choices, rewards, strict=True), done + 1):
                if machine == SAT_OUT:
                    mind.skip()
                else:
                    mind.observe(machine, reward)
                self._close_round(mind, t)
                if t % CLOCK_EVERY == 0 and perf_counter() > deadline:
                    return

    def _close_round(self, mind: Mind, t: int) -> None:
        if t % BOOKMARK_EVERY == 0 and t // BOOKMARK_EVERY == len(self._bookmarks) + 1:
            self._bookmarks.append(mind.snapshot())
        if t + 1 in self.retunes:
            mind.retune(self.retunes[t + 1])
