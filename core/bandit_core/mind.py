"""Runs a policy in the interpreter, one round at a time."""

import zlib
from array import array
from bisect import bisect_right
from collections.abc import Callable, Sequence
from math import isnan

from bandit_core.errors import InputError
from bandit_core.policies import selection
from bandit_core.policies.base import Policy
from bandit_core.policies.state import Facts, Machine, Me
from bandit_core.trace import Decision, Terms, Update, numbers, watch


class Mind:
    """What one player knows, and how it chooses. Machines count from 0.

    Choosing changes nothing and always gives the same answer; only `observe` moves on.
    """

    def __init__(self, policy: Policy, facts: Facts, key: int = 0):
        self.facts = facts
        self.me = me = Me()
        me.key, me.t, me.total = key, 1, 0.0
        self._adopt(policy)
        self._fields = ("q", "n", *self.policy.tracks)
        for name in self.policy.remembers:
            setattr(me, name, 0.0)
        me.notes = array("d", bytes(8 * self.policy.notes_size(facts)))
        me.machines = [Machine() for _ in range(facts.size)]
        for index, machine in enumerate(me.machines):
            machine.index = index
            for name in (*self._fields, "weight"):
                setattr(machine, name, 0.0)
            self.policy.start(me, machine)

    @property
    def rounds(self) -> int:
        """How many rounds it has seen."""
        return self.me.t - 1

    @property
    def q(self) -> list[float]:
        return [machine.q for machine in self.me.machines]

    @property
    def n(self) -> list[float]:
        """The counts that the policy uses. One that forgets holds less than its pulls."""
        return [machine.n for machine in self.me.machines]

    def retune(self, policy: Policy) -> None:
        """Carry on with other parameters, keeping what was learnt."""
        if policy.name != self.policy.name or policy.notes_size(self.facts) != len(self.me.notes):
            raise InputError("That change alters what it remembers, so it must start from round 1.")
        self._adopt(policy)

    def show_means(self, means: Sequence[float]) -> None:
        """Only for the oracle, before it chooses."""
        for machine, mean in zip(self.me.machines, means, strict=True):
            machine.true_mean = mean

    def choose(self) -> int:
        draw, coin = selection.dice(self.me)
        favourite = bisect_right(self._weigh(self._score), draw * self.me.total)
        if coin < self.me.exploration:
            return selection.explored_machine(self.me, favourite)
        return favourite

    def probabilities(self) -> list[float]:
        """The chance of each machine being pulled next."""
        if self.policy.samples:
            self._prepare(self.me)
        else:
            self._weigh(self._score)
        return self._chances()

    def observe(self, machine: int, reward: float) -> None:
        """Learn from a pull, whether or not it was this policy's own choice."""
        self._learn(self._update, machine, reward)

    def skip(self) -> None:
        """Sit a round out."""
        self.me.t += 1

    def decide(self, *, with_terms: bool = True) -> Decision:
        """`choose`, with all its working. Its `terms` cost the most, and may be left empty."""
        me, scores, terms = self.me, [], []

        def noted_score(me: Me, machine: Machine) -> float:
            if with_terms:
                score, inner = watch(self._score, me, machine, depth=1 + self.policy.samples)
                terms.append(
                    self._own_numbers() | self._numbers(machine) | inner | {"score": score}
                )
            else:
                score = self._score(me, machine)
            scores.append(score)
            return score

        draw, coin = selection.dice(me)
        favourite = bisect_right(self._weigh(noted_score), draw * me.total)
        return Decision(
            round=me.t,
            q=self.q,
            n=self.n,
            scores=scores,
            weights=[machine.weight for machine in me.machines],
            probabilities=self._chances(),
            terms=terms,
            exploration=me.exploration,
            coin=coin,
            draw=draw,
            exploring_draw=selection.exploring_draw(me),
            favourite=favourite,
            choice=selection.explored_machine(me, favourite)
            if coin < me.exploration
            else favourite,
        )

    def observe_traced(self, machine: int, reward: float) -> Update:
        """`observe`, with all its working."""
        terms: Terms = {}

        def watched_update(me: Me, pulled: Machine, reward: float) -> None:
            inner = watch(self._update, me, pulled, reward, depth=2)[1]
            terms.update(self._own_numbers() | inner)

        before = [self._numbers(each) for each in self.me.machines]
        self._learn(watched_update, machine, reward)
        after = [self._numbers(each) for each in self.me.machines]
        return Update(machine, reward, before, after, terms)

    def snapshot(self) -> bytes:
        """All that it has learnt, for `restore`."""
        me = self.me
        values = array("d", [me.t, *(getattr(me, name) for name in self.policy.remembers)])
        values.extend(getattr(machine, name) for machine in me.machines for name in self._fields)
        values.extend(me.notes)
        return zlib.compress(values, 1)

    def restore(self, snapshot: bytes) -> None:
        me, values = self.me, iter(array("d", zlib.decompress(snapshot)))
        me.t = int(next(values))
        for name in self.policy.remembers:
            setattr(me, name, next(values))
        for machine in me.machines:
            for name in self._fields:
                setattr(machine, name, next(values))
        me.notes = array("d", values)

    def _adopt(self, policy: Policy) -> None:
        self.policy = policy = policy.variant(self.facts)
        for name, value in (policy.settings(self.facts) | {"t": self.me.t}).items():
            setattr(self.me, name, value)
        self.me.table = policy.table(self.facts).data
        # Looked up once: attributes of a pydantic model are slow to reach.
        self._prepare, self._update, self._rule = policy.prepare, policy.update, type(policy).rule
        self._score = self._sample if policy.samples else policy.score
        self._attempt = policy.score
        self._weighs_to_learn = policy.learns_from_chances
        updates_each = policy.update_each is not Policy.update_each
        self._update_each = policy.update_each if updates_each else None

    def _sample(self, me: Me, machine: Machine) -> float:
        while isnan(score := self._attempt(me, machine)):
            me.attempt += 1
        me.attempt = 0
        return score

    def _weigh(self, score: Callable[[Me, Machine], float]) -> list[float]:
        """Score and weigh every machine. Returns the running total of the weights."""
        me, rule = self.me, self._rule
        self._prepare(me)
        scores = [score(me, machine) for machine in me.machines]
        top, total, running = max(scores), 0.0, []
        for machine, value in zip(me.machines, scores, strict=False):
            machine.weight = weight = rule(value, top, total, me.tolerance)
            total += weight
            running.append(total)
        me.total = total
        return running

    def _chances(self) -> list[float]:
        if self.policy.samples:
            return list(self.policy.sampled_chances(self.me))
        return [selection.chance(self.me, machine) for machine in self.me.machines]

    def _learn(
        self, update: Callable[[Me, Machine, float], None], pulled: int, reward: float
    ) -> None:
        me = self.me
        if self._weighs_to_learn:
            self._weigh(self._score)
        update(me, me.machines[pulled], reward)
        if self._update_each:
            for machine in me.machines:
                self._update_each(me, machine, machine.index == pulled, reward)
        me.t += 1

    def _numbers(self, machine: Machine) -> Terms:
        return {name: getattr(machine, name) for name in self._fields}

    def _own_numbers(self) -> Terms:
        return {k: v for k, v in numbers(vars(self.me)).items() if k not in ("key", "total")}
