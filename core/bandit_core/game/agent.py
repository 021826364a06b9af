"""Runs a policy in the interpreter, one round at a time."""

import zlib
from array import array
from bisect import bisect_right
from collections.abc import Callable, Sequence
from math import isnan

from bandit_core.errors import InputError
from bandit_core.game.trace import Decision, Terms, Update, numbers, watch
from bandit_core.policies import selection
from bandit_core.policies.base import Policy
from bandit_core.policies.state import MachineState, PolicyState, ProblemSpec


class PolicyAgent:
    """What one player knows, and how it chooses. Machines count from 0.

    Choosing changes nothing and always gives the same answer; only `observe` moves on.
    """

    def __init__(self, policy: Policy, spec: ProblemSpec, key: int = 0):
        self.spec = spec
        self.state = state = PolicyState()
        state.key, state.t, state.total = key, 1, 0.0
        self._adopt(policy)
        self._fields = ("q", "n", *self.policy.tracks)
        for name in self.policy.remembers:
            setattr(state, name, 0.0)
        state.notes = array("d", bytes(8 * self.policy.notes_size(spec)))
        state.machines = [MachineState() for _ in range(spec.size)]
        for index, machine in enumerate(state.machines):
            machine.index = index
            for name in (*self._fields, "weight"):
                setattr(machine, name, 0.0)
            self.policy.start(state, machine)

    @property
    def rounds(self) -> int:
        """How many rounds it has seen."""
        return self.state.t - 1

    @property
    def q(self) -> list[float]:
        return [machine.q for machine in self.state.machines]

    @property
    def n(self) -> list[float]:
        """The counts that the policy uses. One that forgets holds less than its pulls."""
        return [machine.n for machine in self.state.machines]

    def retune(self, policy: Policy) -> None:
        """Carry on with other parameters, keeping what was learnt."""
        if policy.name != self.policy.name or policy.notes_size(self.spec) != len(self.state.notes):
            raise InputError("That change alters what it remembers, so it must start from round 1.")
        self._adopt(policy)

    def show_means(self, means: Sequence[float]) -> None:
        """Only for the oracle, before it chooses."""
        for machine, mean in zip(self.state.machines, means, strict=True):
            machine.true_mean = mean

    def choose(self) -> int:
        draw, coin = selection.dice(self.state)
        favourite = bisect_right(self._weigh(self._score), draw * self.state.total)
        if coin < self.state.exploration:
            return selection.explored_machine(self.state, favourite)
        return favourite

    def probabilities(self) -> list[float]:
        """The chance of each machine being pulled next."""
        if self.policy.samples:
            self._prepare(self.state)
        else:
            self._weigh(self._score)
        return self._chances()

    def observe(self, machine: int, reward: float) -> None:
        """Learn from a pull, whether or not it was this policy's own choice."""
        self._learn(self._update, machine, reward)

    def skip(self) -> None:
        """Sit a round out."""
        self.state.t += 1

    def decide(self, *, with_terms: bool = True) -> Decision:
        """`choose`, with all its working. Its `terms` cost the most, and may be left empty."""
        state, scores, terms = self.state, [], []

        def noted_score(state: PolicyState, machine: MachineState) -> float:
            if with_terms:
                score, inner = watch(self._score, state, machine, depth=1 + self.policy.samples)
                terms.append(
                    self._own_numbers() | self._numbers(machine) | inner | {"score": score}
                )
            else:
                score = self._score(state, machine)
            scores.append(score)
            return score

        draw, coin = selection.dice(state)
        favourite = bisect_right(self._weigh(noted_score), draw * state.total)
        return Decision(
            round=state.t,
            q=self.q,
            n=self.n,
            scores=scores,
            weights=[machine.weight for machine in state.machines],
            probabilities=self._chances(),
            terms=terms,
            exploration=state.exploration,
            coin=coin,
            draw=draw,
            exploring_draw=selection.exploring_draw(state),
            favourite=favourite,
            choice=selection.explored_machine(state, favourite)
            if coin < state.exploration
            else favourite,
        )

    def observe_traced(self, machine: int, reward: float) -> Update:
        """`observe`, with all its working."""
        terms: Terms = {}

        def watched_update(state: PolicyState, pulled: MachineState, reward: float) -> None:
            inner = watch(self._update, state, pulled, reward, depth=2)[1]
            terms.update(self._own_numbers() | inner)

        before = [self._numbers(each) for each in self.state.machines]
        self._learn(watched_update, machine, reward)
        after = [self._numbers(each) for each in self.state.machines]
        return Update(machine, reward, before, after, terms)

    def snapshot(self) -> bytes:
        """All that it has learnt, for `restore`."""
        state = self.state
        values = array("d", [state.t, *(getattr(state, name) for name in self.policy.remembers)])
        values.extend(getattr(machine, name) for machine in state.machines for name in self._fields)
        values.extend(state.notes)
        return zlib.compress(values, 1)

    def restore(self, snapshot: bytes) -> None:
        state, values = self.state, iter(array("d", zlib.decompress(snapshot)))
        state.t = int(next(values))
        for name in self.policy.remembers:
            setattr(state, name, next(values))
        for machine in state.machines:
            for name in self._fields:
                setattr(machine, name, next(values))
        state.notes = array("d", values)

    def _adopt(self, policy: Policy) -> None:
        self.policy = policy = policy.variant(self.spec)
        for name, value in (policy.settings(self.spec) | {"t": self.state.t}).items():
            setattr(self.state, name, value)
        self.state.table = policy.table(self.spec).data
        # Looked up once: attributes of a pydantic model are slow to reach.
        self._prepare, self._update, self._rule = policy.prepare, policy.update, type(policy).rule
        self._score = self._sample if policy.samples else policy.score
        self._attempt = policy.score
        self._weighs_to_learn = policy.learns_from_chances
        updates_each = policy.update_each is not Policy.update_each
        self._update_each = policy.update_each if updates_each else None

    def _sample(self, state: PolicyState, machine: MachineState) -> float:
        while isnan(score := self._attempt(state, machine)):
            state.attempt += 1
        state.attempt = 0
        return score

    def _weigh(self, score: Callable[[PolicyState, MachineState], float]) -> list[float]:
        """Score and weigh every machine. Returns the running total of the weights."""
        state, rule = self.state, self._rule
        self._prepare(state)
        scores = [score(state, machine) for machine in state.machines]
        top, total, running = max(scores), 0.0, []
        for machine, value in zip(state.machines, scores, strict=False):
            machine.weight = weight = rule(value, top, total, state.tolerance)
            total += weight
            running.append(total)
        state.total = total
        return running

    def _chances(self) -> list[float]:
        if self.policy.samples:
            return list(self.policy.sampled_chances(self.state))
        return [selection.chance(self.state, machine) for machine in self.state.machines]

    def _learn(
        self, update: Callable[[PolicyState, MachineState, float], None], pulled: int, reward: float
    ) -> None:
        state = self.state
        if self._weighs_to_learn:
            self._weigh(self._score)
        update(state, state.machines[pulled], reward)
        if self._update_each:
            for machine in state.machines:
                self._update_each(state, machine, machine.index == pulled, reward)
        state.t += 1

    def _numbers(self, machine: MachineState) -> Terms:
        return {name: getattr(machine, name) for name in self._fields}

    def _own_numbers(self) -> Terms:
        return {k: v for k, v in numbers(vars(self.state)).items() if k not in ("key", "total")}
