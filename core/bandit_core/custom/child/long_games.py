"""Whole games for the check, and the rounds in them that are worth a look.

The user's policy makes the pulls while the built-in follows, so any state it keeps is its own.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from bandit_core.custom.child.script_agent import ScriptAgent
from bandit_core.custom.comparison import Pull
from bandit_core.custom.histories import HORIZON, is_close_call, problems
from bandit_core.game.agent import PolicyAgent
from bandit_core.game.rounds import NO_CONTEXT, rounds
from bandit_core.numerics.types import Floats
from bandit_core.policies import Policy, ProblemSpec

USUAL_ROUNDS = 1000
_GAMES, _CHECKPOINTS, _MOST_SURPRISES = 6, 8, 50
_UNLIKELY, _IMPOSSIBLE = 0.2, 1e-9  # beside the likeliest machine's chance


class LongGame(NamedTuple):
    spec: ProblemSpec
    number: int  # which decides its luck and its machines


@dataclass
class Played:
    """A game's pulls, and where to look, by the number of pulls done."""

    history: list[Pull] = field(default_factory=list)
    checkpoints: list[int] = field(default_factory=list)  # spread evenly, the last round included
    surprises: list[int] = field(default_factory=list)  # the built-in seldom chooses so
    impossible: int | None = None  # the built-in never chooses so; the game ends there


def long_games(reference: Policy, rounds: int) -> list[LongGame]:
    """Several of a usual length and one of all the rounds, as far as the built-in can play them."""
    usual = problems(reference, min(rounds, USUAL_ROUNDS)) or problems(reference, HORIZON)
    longest = [spec for spec in problems(reference, rounds) if spec.size == 3][-1:]
    chosen = [usual[number % len(usual)] for number in range(_GAMES)] + longest
    return [LongGame(spec, number) for number, spec in enumerate(chosen)]


def play(
    game: LongGame, agent: ScriptAgent, reference: Policy, in_time: Callable[[], bool]
) -> Played:
    spec, played, built_in = game.spec, Played(), PolicyAgent(reference, game.spec)
    machines, rewards = _RiggedMachines(game, built_in), [list[float]() for _ in range(spec.size)]
    planned, due = set(_checkpoints(game, reference)), False
    for done, step in enumerate(islice(rounds(machines, agent), spec.horizon)):
        machine, due = step.machine, due or done in planned
        # The chances of a policy that samples take too long to work out in every round.
        decision = None if built_in.policy.samples else built_in.decide(step.t, with_terms=False)
        if not (decision and is_close_call(reference, decision.scores, rewards)):
            if due:
                played.checkpoints.append(done)
            chances, due = decision.probabilities if decision else [1.0] * spec.size, False
            if chances[machine] < _IMPOSSIBLE:
                played.impossible = done
            elif chances[machine] < _UNLIKELY * max(chances):
                played.surprises.append(done)
        played.history.append((machine, step.reward))
        rewards[machine].append(step.reward)
        built_in.observe(step)
        if played.impossible is not None or not in_time():
            break
    kept = min(len(played.surprises), _MOST_SURPRISES)
    played.surprises = machines.luck.sample(played.surprises, kept)
    return played


def _checkpoints(game: LongGame, reference: Policy) -> Iterator[int]:
    horizon, offset = game.spec.horizon, (game.number + 1) / (_GAMES + 2)
    yield from (int((step + offset) * horizon / _CHECKPOINTS) for step in range(_CHECKPOINTS))
    yield from (int(0.98 * horizon), horizon - 1)
    if late := getattr(reference, "explore_rounds", 0):  # it changes only then
        yield from (late - 1, late)


class _RiggedMachines:
    """The lead keeps changing hands, or a wrong estimate would never change a choice."""

    def __init__(self, game: LongGame, built_in: PolicyAgent):
        self._game, self._built_in, self.luck = game, built_in, random.Random(game.number)

    def context(self, t: int) -> Floats:
        return NO_CONTEXT

    def arrives(self, t: int) -> int:
        return t

    def pay(self, t: int, machine: int) -> float:
        spec, q = self._game.spec, self._built_in.q
        if self._game.number % 2:
            mean = 0.35 if q[machine] == max(q) else 0.65
        else:
            best = 0 if t - 1 < 0.3 * spec.horizon else spec.size - 1
            mean = 0.8 if machine == best else 0.3
        if spec.binary:
            return float(self.luck.random() < mean)
        return round(2 * mean - 1 + self.luck.uniform(-0.4, 0.4), 3)
