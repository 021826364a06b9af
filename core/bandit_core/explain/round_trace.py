"""One round of one player, in its four phases."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from bandit_core.explain.reasons import is_own, leaders, score_decimals
from bandit_core.game.agent import PolicyAgent
from bandit_core.game.ledger import SAT_OUT
from bandit_core.game.player import Person, Player, Unavailable
from bandit_core.game.trace import Decision, Update
from bandit_core.numerics.ties import ties_with
from bandit_core.policies import Policy, ProblemSpec


class Phase(IntEnum):
    SCORE = 0
    SELECT = 1
    OBSERVE = 2
    UPDATE = 3


@dataclass(frozen=True)
class RoundTrace:
    """All that the engine recorded of a round. There is no `update` without a pull."""

    policy: Policy  # the form of it that ran
    spec: ProblemSpec
    decision: Decision
    update: Update | None = None
    forced: int | None = None  # the machine that a what-if has it pull
    sat_out: bool = False
    later: Decision | None = None  # the next round's, where the update shows only in its beliefs

    @classmethod
    def of(cls, player: Player, t: int) -> "RoundTrace":
        agent = player.agent_at(t - 1)
        policy, decision = agent.policy, agent.decide()
        if t > player.rounds:
            return cls(policy, agent.spec, decision, forced=player.forced.get(t))
        if (machine := int(player.ledger.choices[t - 1])) == SAT_OUT:
            return cls(policy, agent.spec, decision, sat_out=True)
        update = agent.observe_traced(machine, float(player.ledger.rewards[t - 1]))
        later = agent.decide() if policy.picture == "posterior" else None
        return cls(policy, agent.spec, decision, update, player.forced.get(t), later=later)

    @classmethod
    def next_of(cls, agent: PolicyAgent) -> "RoundTrace":
        return cls(agent.policy, agent.spec, agent.decide())

    @property
    def human(self) -> bool:
        return isinstance(self.policy, Person)

    @property
    def chooses(self) -> bool:
        """Whether the decision is this player's own, and not just Q and N kept on its behalf."""
        return not isinstance(self.policy, Person | Unavailable)

    @property
    def ruled(self) -> bool:
        """Whether one of the engine's selection rules made the choice from the scores."""
        return self.chooses and not is_own(self.policy)

    @property
    def pulled(self) -> int | None:
        if self.update:
            return self.update.machine
        if self.forced is not None:
            return self.forced
        return self.decision.choice if self.chooses and not self.sat_out else None

    @property
    def overruled(self) -> bool:
        """Whether the pull on record is not the one that the policy makes."""
        return self.chooses and self.pulled != self.decision.choice

    @cached_property
    def leaders(self) -> list[int]:
        return leaders(self.decision) if self.ruled else highest(self.decision.scores)

    @cached_property
    def decimals(self) -> int:
        return score_decimals(self.decision) if self.ruled else 2

    def known(self, phase: Phase) -> tuple[list[float], list[float]]:
        """Q and N as they stand in a phase."""
        if phase is Phase.UPDATE and self.update:
            after = self.update.after
            return [each["q"] for each in after], [each["n"] for each in after]
        return self.decision.q, self.decision.n


def highest(values: list[float]) -> list[int]:
    """The machines that tie for the top value."""
    top = max(values)
    return [machine for machine, value in enumerate(values) if ties_with(value, top)]
