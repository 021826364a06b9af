"""A set-up's players as topics, each a supply of exercises of equal difficulty."""

from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import islice
from math import isfinite
from random import Random
from typing import NamedTuple

from numpy import format_float_positional

from bandit_core.config.players import Entrant
from bandit_core.config.setup import Setup
from bandit_core.errors import InputError
from bandit_core.exercises.answers import decimals_for
from bandit_core.exercises.questions import History, Question, asks_motives, questions
from bandit_core.exercises.rewards import easy_rewards
from bandit_core.exercises.rules import Rule, obstacle, rules_of
from bandit_core.explain.history_text import Pull
from bandit_core.explain.round_trace import highest
from bandit_core.game.agent import PolicyAgent
from bandit_core.game.rounds import Feedback
from bandit_core.policies.elimination import ExploreThenCommit

MOST_MACHINES = 5
_FEWER_MACHINES = 4  # of a set-up that has more
_MOST_ROUNDS = 11
_CLEAR = 3  # a lead of so many last digits survives any rounding that is marked right
_LEAST_CHANCE = 1e-4  # of a pull in a history
_TRIAL = 500  # histories of each length, to choose a shape
_SEVERAL, _A_CLASS = 8, 40  # different histories of one shape
_PATIENCE = 40  # repeats, before a variant may have the history of another
Pulls = tuple[Pull, ...]


class Shape(NamedTuple):
    """What makes a history more or less work. All of a topic's exercises have the same."""

    rounds: int
    tried: int  # machines
    estimates: int  # different values of Q at the end
    passed_over: int  # pulls of a machine that was not greedy, where those are asked for


class Exercise(NamedTuple):
    title: str
    rules: list[Rule]
    pulls: Pulls
    questions: list[Question]

    @property
    def table(self) -> list[list[str]]:
        """The history, a row each for rounds, machines and rewards, with every digit."""
        machines, rewards = zip(*self.pulls, strict=True)
        return [
            ["Round", *(str(t + 1) for t in range(len(machines)))],
            ["Machine", *(str(machine + 1) for machine in machines)],
            ["Reward", *(format_float_positional(r, trim="-").replace("-", "−") for r in rewards)],
        ]


class Topic:
    """Raises InputError, with a reason that can follow the player's label, if there is none."""

    def __init__(self, setup: Setup, entrant: Entrant):
        size = setup.spec.size if setup.spec.size <= MOST_MACHINES else _FEWER_MACHINES
        self.title = entrant.label
        self.spec = replace(setup.spec, size=size, sd=setup.spec.sd[:size])
        self.policy = policy = entrant.policy.variant(self.spec)
        if reason := obstacle(policy, setup.spec):
            raise InputError(reason)
        try:
            entrant.policy.check_problem(self.spec)
        except InputError:
            raise InputError(f"it needs all {setup.spec.size} machines, too many by hand") from None
        if isinstance(policy, ExploreThenCommit) and policy.pulls * size > _MOST_ROUNDS:
            self.policy = policy = policy.changed(pulls=_MOST_ROUNDS // size)
            self.title = policy.label()
        self._rewards = easy_rewards(setup, size)
        self._motives = asks_motives(policy, self.spec)
        self._by_rank = not (policy.rule.by_chance or policy.describe().picture == "posterior")
        self.rules = rules_of(History(policy, self.spec, ()).next)
        self.shape = self._richest_shape()

    def exercise(self, seed: str, unlike: Container[Pulls] = ()) -> Exercise:
        """The same for the same seed. Its history is not in `unlike`, unless few are possible."""
        drawn = self._histories(Random(seed), self.shape.rounds)
        for pulls in islice((pulls for pulls, shape in drawn if shape == self.shape), _PATIENCE):
            if pulls not in unlike:
                break
        asked = questions(History(self.policy, self.spec, pulls))
        return Exercise(self.title, self.rules, pulls, asked)

    def _richest_shape(self) -> Shape:
        """The most varied estimates, of the shapes that many histories have. No seed moves it."""
        usual = max(self.spec.size + 3, 6)
        lengths = [usual + more for more in (0, 1, -1, 2, 3)]
        if self.policy.learns_from_chances:
            lengths = [3, 4]  # every round takes all the chances
        if isinstance(self.policy, ExploreThenCommit):
            lengths = [self.policy.pulls * self.spec.size]
        found: dict[Shape, list[Pulls]] = {}

        def plentiful(shape: Shape) -> bool:
            """Either many were seen, or those seen hardly ever repeat."""
            seen = len(set(found[shape]))
            return seen >= _A_CLASS or seen >= max(_SEVERAL, 0.9 * len(found[shape]))

        for length in lengths:
            for pulls, shape in islice(self._histories(Random(length), length), _TRIAL):
                if shape:
                    found.setdefault(shape, []).append(pulls)
            if common := list(filter(plentiful, found)):
                return max(common, key=lambda s: (s.estimates, s.tried, len(found[s])))
        if not found:
            raise InputError("on these machines, every short history ends in a tie or near one")
        return max(found, key=lambda shape: len(set(found[shape])))

    def _histories(self, random: Random, length: int) -> Iterator[tuple[Pulls, Shape | None]]:
        """Pulls that the policy could make, the unlikely ones more often than it would.

        A history has no shape if it is dull, or if an answer would hang on a tie or near one.
        """
        spec, everyone = self.spec, range(self.spec.size)
        while True:
            agent = PolicyAgent(self.policy, spec, int(random.random() * 2**53))
            start, pulls, passed_over, clear = agent.q, [], 0, True
            for t in range(1, length + 1):
                if self.policy.samples:
                    machine = agent.choose(t).machine
                else:
                    chances = agent.probabilities(t)
                    weights = [p + 1 / spec.size if p >= _LEAST_CHANCE else 0 for p in chances]
                    [machine] = random.choices(everyone, weights)
                if self._motives:
                    q, greedy = agent.q, highest(agent.q, spec.tolerance)
                    passed_over += machine not in greedy
                    clear &= _has_clear_top(q, ties=all(q[m] == start[m] for m in greedy))
                prizes = self._rewards[machine]
                pulls.append(Pull(machine, *random.choices([*prizes], [*prizes.values()])))
                agent.observe(Feedback(t, *pulls[-1]))
            scores = agent.q if self.policy.stops else agent.scores(length + 1)
            clear &= all(map(isfinite, scores)) and (not self._by_rank or _has_clear_top(scores))
            machines, rewards = zip(*pulls, strict=True)
            lively = len(set(rewards)) > 1 and (passed_over > 0 or not self._motives)
            shape = Shape(length, len(set(machines)), len(set(agent.q)), passed_over)
            yield tuple(pulls), shape if clear and lively else None


def _has_clear_top(values: list[float], ties: bool = False) -> bool:
    """`ties` allows several to share the top, as machines do that are still at their start."""
    top, *others = sorted(set(values) if ties else values, reverse=True)
    return not others or top - others[0] >= _CLEAR * 10.0 ** -decimals_for(values)


class Syllabus(NamedTuple):
    topics: list[Topic]
    left_out: list[str]  # players and problems: a sentence for each reason


def _check_traceable(setup: Setup) -> None:
    if setup.spec.late:
        cause = "its rewards arrive late (delay or batch)"
    elif setup.spec.features:
        cause = "its machines have contexts"
    elif not setup.players:
        raise InputError('This set-up has no players. Add one, as in policy = "ucb1".')
    else:
        return
    raise InputError(f"This set-up cannot be traced by hand: {cause}.")


def syllabus(setup: Setup, most: int) -> Syllabus:
    """Up to `most` topics, in file order. Each table has a turn before any sweep has another."""
    notes = [setup.first_problem_note] if setup.varied else []
    _check_traceable(setup := setup.first_problem())
    entrants = setup.entrants()
    topics: dict[int, Topic] = {}
    reasons: dict[str, list[str]] = {}
    for place in _in_turn(entrants):
        try:
            if len(topics) == most:
                raise InputError(f"there is room for {most} players")
            topics[place] = Topic(setup, entrants[place])
        except InputError as error:
            reasons.setdefault(str(error), []).append(entrants[place].label)
    left_out = [f"Left out {_listed(labels)}: {reason}." for reason, labels in reasons.items()]
    if not topics:
        raise InputError(" ".join(["No player can be traced by hand.", *left_out]))
    return Syllabus([topics[place] for place in sorted(topics)], notes + left_out)


def _in_turn(entrants: list[Entrant]) -> list[int]:
    """A sweep is taken from its middle outwards: its ends are seldom the typical values."""
    tables: dict[int, list[int]] = {}
    for place, entrant in enumerate(entrants):
        tables.setdefault(entrant.entry, []).append(place)
    turn = {p: abs(p - places[len(places) // 2]) for places in tables.values() for p in places}
    return sorted(turn, key=turn.__getitem__)


def _listed(labels: list[str]) -> str:
    more = len(labels) - 3
    return f"{', '.join(labels[:3])} and {more} more" if more > 0 else ", ".join(labels)
