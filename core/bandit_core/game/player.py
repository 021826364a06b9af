"""The players of a game: a person, an algorithm, or the record of one whose code is not loaded."""

from collections.abc import Mapping
from copy import copy
from functools import singledispatch
from math import inf
from typing import Any, ClassVar, Self

from bandit_core.environment.environment import Environment
from bandit_core.game.agent import PolicyAgent, TracedAgent, Tuning, agent_for
from bandit_core.game.ledger import Ledger
from bandit_core.game.rounds import BOOKMARK_EVERY, Cursor, Feedback
from bandit_core.numerics.rng import run_key
from bandit_core.policies import Policy, ProblemSpec


class SampleAverage(Policy):
    """Keeps Q and N for a player whose choices are not a policy's."""

    name = "person"  # in a saved game
    title = "You"


def policy_stream(policy: Policy) -> str:
    """Parameters are no part of the name, so a curve moves smoothly as one of them changes.

    Users' policies share one stream, so that equal code plays alike whatever its file is called.
    """
    return "policy/mine" if policy.code() else f"policy/{policy.name}"


def policy_key(policy: Policy, seed: int, run: int = 0) -> int:
    return run_key(seed, policy_stream(policy), run)


class Player:
    """Its pulls are in `ledger`. Its agent, as it was after any round, is rebuilt from them."""

    human: ClassVar[bool] = False
    automatic: ClassVar[bool] = False  # its policy makes its pulls
    fault: str | None = None  # why it has stopped playing

    def __init__(self, policy: Policy, environment: Environment, spec: ProblemSpec, key: int = 0):
        self.label = ""
        self.seat = 0  # from 0; it keeps this, and so its colour, whoever else comes or goes
        self.policy = policy  # as it started
        self.retunes: dict[int, Policy] = {}  # other parameters, by the round they start in
        self.forced: dict[int, int] = {}  # pulls that were not its own choice, by round
        self.ledger = Ledger(spec.size)
        self.environment, self._spec, self._key = environment, spec, key
        self._bookmarks: list[Any] = []
        self._live: Cursor[TracedAgent] | None = None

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
    def recalled(self) -> int:
        """The rounds behind its Q and N. In a game just opened, they trail `rounds` at first."""
        return self._cursor.rounds

    @property
    def q(self) -> list[float]:
        return self._facing(self._cursor).q

    @property
    def n(self) -> list[float]:
        return self._facing(self._cursor).n

    @property
    def agent(self) -> TracedAgent:
        """As it stands now. It is the live one, so only ask it things."""
        return self._cursor.agent

    @property
    def pending(self) -> list[Feedback]:
        """Its pulls whose rewards are still on their way, the oldest first."""
        return list(self._cursor.pending)

    @property
    def stop(self) -> tuple[int, int] | None:
        """If its policy has stopped: the rounds before it did, and its recommendation."""
        if isinstance(agent := self.agent, PolicyAgent) and agent.state.stopped:
            return int(agent.state.stopped), agent.recommend()
        return None

    def memory(self) -> Mapping[str, Any] | None:
        """What a saved game keeps of a player whose code may be missing when it is opened."""
        return None

    def resume(self, memory: Mapping[str, Any]) -> None:
        """Take back a `memory`, once its pulls are in the ledger."""

    def policy_at(self, t: int) -> Policy:
        """The policy and parameters in force in round t."""
        return Tuning(self.policy, self.retunes).at(t)

    def agent_at(self, rounds: int) -> TracedAgent:
        return self._facing(self.cursor_at(rounds))

    def cursor_at(self, rounds: int) -> Cursor[TracedAgent]:
        """With a new agent that has seen the first `rounds` rounds, ready to decide the next."""
        if rounds > self.rounds:
            raise IndexError(f"{self.label} has played only {self.rounds} rounds")
        cursor = self._bookmarked(rounds)
        cursor.replay(rounds, self.ledger.since(cursor.rounds))
        return cursor

    def up_to(self, rounds: int) -> Self:
        """An independent player with the same first rounds, and the same changes ahead of it."""
        other = copy(self)
        other.ledger = self.ledger.up_to(rounds)
        other.retunes, other.forced = dict(self.retunes), dict(self.forced)
        other._bookmarks, other._live = self._bookmarks[: rounds // BOOKMARK_EVERY], None
        return other

    def behind(self, rounds: int) -> int:
        """How many rounds it must still recall or play to reach that round."""
        return (self.rounds if self.fault else rounds) - self.recalled

    def recall(self, deadline: float = inf) -> bool:
        """Bring Q and N up to the ledger. Returns whether they got there in time."""
        if (cursor := self._cursor).rounds < self.rounds:
            cursor.replay(self.rounds, self.ledger.since(cursor.rounds), deadline)
        return cursor.rounds == self.rounds

    def play(self, rounds: int, deadline: float = inf) -> None:
        """Go on to that round, as far as it can by the deadline."""
        self.recall(deadline)

    @property
    def _cursor(self) -> Cursor[TracedAgent]:
        if self._live is None:
            self._live = self._bookmarked(self.rounds)
            if self.rounds - self._live.rounds <= BOOKMARK_EVERY:
                self.recall()
        return self._live

    def _facing(self, cursor: Cursor[TracedAgent]) -> TracedAgent:
        """With a copy for each context, Q and N are those for the visitor of the coming round."""
        if self.policy.per_context:
            cursor.agent.policy_at(cursor.rounds + 1)
        return cursor.agent

    def _bookmarked(self, rounds: int) -> Cursor[TracedAgent]:
        agent = agent_for(self.policy, self._spec, self._key, self.retunes, self.environment)
        return Cursor(agent, self.environment, self._bookmarks, rounds)


class Person(Player):
    human = True

    def pull(self, machine: int) -> float:
        """Their next round."""
        in_step = self.recalled == self.rounds
        reward = self.environment.pay(self.rounds + 1, machine)
        self.ledger.record(self.environment, [machine], [reward])
        if in_step:
            self.recall()
        return reward

    def play(self, rounds: int, deadline: float = inf) -> None:
        """Sit those rounds out."""
        if rounds > self.rounds:
            self.ledger.sit_out(rounds - self.rounds)
        self.recall(deadline)


class Algorithm(Player):
    """A player that follows a policy."""

    automatic = True

    def retune(self, policy: Policy) -> None:
        """Use other parameters from its next round on."""
        self.policy.check_retune(policy, self._spec)
        self.retunes[self.rounds + 1], self._live = policy, None
        self.recall()

    def first_stray(self, after: int = 0) -> tuple[int, int] | None:
        """The first later round whose pull is not its policy's, and the policy's own pull."""
        cursor = self._bookmarked(0)
        for step in cursor.steps(self.rounds, self.ledger.since(0), checking=True):
            assert step.choice
            due = self.forced.get(step.t, step.choice.machine)
            if due != step.machine and step.t > after:
                return step.t, due
        self._live = cursor  # which saves recalling it
        return None

    def play(self, rounds: int, deadline: float = inf) -> None:
        if self.recall(deadline) and self.rounds < rounds:
            choices, rewards, cursor = [], [], self._cursor
            for step in cursor.steps(rounds, (), deadline, forced=self.forced):
                choices.append(step.machine)
                rewards.append(step.reward)
            self.ledger.record(self.environment, choices, rewards)


class RecordedPlayer(Player):
    """A saved player whose code is not loaded. Its pulls replay, and it makes no more."""

    entry: Mapping[str, Any]  # as the saved game has it

    @property
    def q(self) -> list[float]:
        return list((self.memory() or {}).get("q") or super().q)

    @property
    def n(self) -> list[float]:
        return list((self.memory() or {}).get("n") or super().n)

    def memory(self) -> Mapping[str, Any] | None:
        if not (memory := self.entry["memory"]):
            return None
        return dict(memory) | ({} if self.entry["rounds"] == self.rounds else {"q": [], "n": []})


@singledispatch
def algorithm_for(
    policy: Policy, environment: Environment, spec: ProblemSpec, key: int
) -> Algorithm:
    return Algorithm(policy, environment, spec, key)
