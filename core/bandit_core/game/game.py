"""A game: a set-up, a seed, and what the players did."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy, deepcopy
from math import inf
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from bandit_core.config.players import PlayerEntry
from bandit_core.config.setup import Setup
from bandit_core.environment.drift.recipes import default_drift
from bandit_core.environment.drift.spec import Drift, Switch, drift_rounds
from bandit_core.environment.environment import PAGE
from bandit_core.errors import InputError
from bandit_core.game.ledger import Column, due_rewards
from bandit_core.game.player import (
    Algorithm,
    Person,
    Player,
    RecordedPlayer,
    SampleAverage,
    algorithm_for,
    policy_key,
)
from bandit_core.limits import MAX_GAME_PLAYERS, MAX_GAME_ROUNDS
from bandit_core.numerics.types import Floats
from bandit_core.policies import Policy

P = TypeVar("P", bound=Player)


def free_seat(players: Iterable[Player], wanted: int = 0) -> int:
    """The first seat from `wanted` on that none of them has. At a full table, `wanted` itself."""
    taken = {player.seat for player in players}
    seats = ((wanted + step) % MAX_GAME_PLAYERS for step in range(MAX_GAME_PLAYERS))
    return next((seat for seat in seats if seat not in taken), wanted % MAX_GAME_PLAYERS)


class Game:
    """Everyone plays the same rounds on the same luck. Machines count from 0, rounds from 1.

    `Game(setup)` seats a person and the set-up's players. `run` picks one run of the set-up's
    batch, from 0. The game goes on past the set-up's `rounds` unless a `limit` ends it.
    """

    def __init__(
        self,
        setup: Setup,
        *,
        person: str | None = "You",
        run: int = 0,
        limit: int | None = None,
        added_drifts: Sequence[Drift] = (),
    ):
        setup = setup.first_problem()
        # The players are in `players`, and figures belong to an experiment.
        self.setup = setup.changed(players=[], figures=[], rounds=setup.rounds)
        self.run, self.spec, self.environment = run, setup.spec, setup.environment(run)
        self.limit = min(filter(None, (limit, setup.machines.last_round, MAX_GAME_ROUNDS)))
        self.meta: dict[str, Any] = {}  # JSON that is saved with the game
        self._rounds, self._added_drifts = 0, tuple(added_drifts)
        self._players: list[Player] = []
        self._optimal = Column(np.zeros(1))
        if added_drifts:
            self.environment.reschedule(self.drifts, 0)
        if person is not None:
            self.add_person(person)
        for entrant in setup.entrants():
            self.add_player(entrant.policy, entrant.label)

    @property
    def rounds(self) -> int:
        return self._rounds

    @property
    def players(self) -> list[Player]:
        """A copy. Seat and unseat players through the game."""
        return list(self._players)

    @property
    def algorithms(self) -> list[Algorithm]:
        return [player for player in self._players if isinstance(player, Algorithm)]

    @property
    def added_drifts(self) -> list[Drift]:
        """Those made by hand, beyond the set-up's own."""
        return list(self._added_drifts)

    @property
    def person(self) -> Person | None:
        return next((player for player in self._players if isinstance(player, Person)), None)

    @property
    def finished(self) -> bool:
        return self.rounds >= self.limit

    @property
    def drifts(self) -> list[Drift]:
        return [*self.setup.drift, *self.added_drifts]

    @property
    def drift_rounds(self) -> list[int]:
        """The rounds so far after which the machines drifted."""
        return drift_rounds(self.drifts, self.rounds)

    @property
    def means(self) -> Floats:
        """The true means in the coming round, or in the last one of a finished game."""
        return self.environment.means(min(self.rounds + 1, self.limit))

    @property
    def optimal(self) -> Floats:
        """`optimal[t]` is what each round's best machine was expected to pay up to round t."""
        for _, page in self.environment.pages(len(self._optimal.values) - 1, self.rounds):
            self._optimal.accumulate(page.best)
        return self._optimal.values.view(np.float64)

    @property
    def backlog(self) -> int:
        """The rounds that `catch_up` has still to work through, summed over the players."""
        return sum(player.behind(self.rounds) for player in self.players)

    def add_player(self, policy: Policy, label: str | None = None, seat: int = 0) -> Algorithm:
        """Seat an algorithm. It plays from round 1, as `catch_up` gives it time."""
        return self._seat(self._algorithm(policy), label or policy.label(), seat)

    def add_person(self, label: str = "You", seat: int = 0) -> Person:
        policy = SampleAverage(per_context=self.spec.named_contexts)
        return self._seat(Person(policy, self.environment, self.spec), label, seat)

    def add_record(self, entry: Mapping[str, Any], fault: str, seat: int = 0) -> RecordedPlayer:
        """Seat a saved player whose code is not loaded."""
        player = RecordedPlayer(SampleAverage(), self.environment, self.spec)
        player.entry, player.fault = entry, fault
        return self._seat(player, entry["label"], seat)

    def remove_player(self, player: Player) -> None:
        self._players.remove(player)

    def put_back(self, player: Player, place: int) -> None:
        """Undo a removal."""
        if any(other.label == player.label for other in self._players):
            raise InputError(f"{player.label} cannot come back: another player has its place.")
        self._seat(player, player.label, player.seat)
        self._players.insert(place, self._players.pop())

    def replace_player(self, player: Player, policy: Policy, label: str | None = None) -> Algorithm:
        """Seat another policy in a player's place, to play from round 1."""
        successor = self._algorithm(policy)
        successor.label = self._free_label(label or policy.label(), player)
        successor.seat = player.seat
        self._players[self._players.index(player)] = successor
        return successor

    def seat_only(self, players: Sequence[Player]) -> None:
        """Go on with just these of its players, present or past. Any others stand still."""
        if any(player.environment is not self.environment for player in players):
            raise ValueError("a player belongs to another game")
        self._players = list(players)

    def pull(self, machine: int, seconds: float = inf) -> float:
        """The person pulls, and every algorithm plays the same round. Returns the reward.

        After joining late, their Q and N get `seconds` to catch up, and then wait for `catch_up`.
        """
        if (person := self.person) is None:
            raise InputError("No person is playing. Add one, or let the algorithms step.")
        if self.finished:
            raise InputError(f"The game ended after round {self.limit:,}. Start a new one.")
        self._check_machine(machine)
        if person.rounds < self.rounds:
            person.play(self.rounds, perf_counter() + seconds)
        reward = person.pull(machine)
        self._play_to(self.rounds + 1)
        return reward

    def extend_to(self, rounds: int) -> None:
        """Make the game at least this long, within its limit. `catch_up` then plays the rounds."""
        self._rounds = max(self._rounds, min(rounds, self.limit))

    def advance(self, rounds: int = 1, seconds: float = inf) -> int:
        """Let the algorithms play, while a person sits out. Returns the rounds played in time."""
        deadline, start, stride = perf_counter() + seconds, self.rounds, 1
        goal = min(start + rounds, self.limit) if self.catch_up(seconds) else start
        while self.rounds < goal:
            began = perf_counter()
            self._play_to(min(self.rounds + stride, goal))
            now = perf_counter()
            fitting = stride * (deadline - now) / max(now - began, 1e-9)
            if (stride := int(min(8 * stride, PAGE, fitting))) < 1:
                break
        return self.rounds - start

    def catch_up(self, seconds: float = inf) -> bool:
        """Give time to players who were added late or just loaded. True once all are in step."""
        deadline = perf_counter() + seconds
        for player in self.players:
            if player.behind(self.rounds):
                player.play(self.rounds, deadline)
        return not self.backlog

    def default_drift(self) -> Drift:
        """What the Drift button does."""
        untouched = not self._added_drifts
        return default_drift(self.setup.machines, self.means if untouched else None, self.rounds)

    def drift(self, drift: Drift | None = None) -> Drift:
        """Change the machines from the next round on. The drift's own `after` is ignored."""
        drift = (drift or self.default_drift()).changed(after=self.rounds)
        drift.check(self.setup.machines)
        if isinstance(drift, Switch) and drift.payout is not None:
            raise InputError("The players were told the payouts. Put this drift in the set-up.")
        self._added_drifts += (drift,)
        self.environment.reschedule(self.drifts, self.rounds)
        if self.environment.fixed_over:  # another machine may now be the best of the whole run
            self._optimal = Column(np.zeros(1))
            for player in self.players:
                player.ledger = player.ledger.rescored(self.environment)
        return drift

    def what_if(
        self, player: Player, t: int, *, machine: int | None = None, policy: Policy | None = None
    ) -> Player:
        """Seat a branch of a player that pulls `machine`, or takes new parameters, in round t.

        An algorithm then plays on as `catch_up` gives it time; a person repeats their later pulls.
        """
        if not 1 <= t <= min(player.rounds + 1, self.limit):
            raise InputError(f"Choose a round from 1 to {min(player.rounds + 1, self.limit):,}.")
        branch = player.up_to(t - 1)
        if policy is not None:
            if not isinstance(branch, Algorithm):
                raise InputError(f"{player.label} has no parameters to change.")
            branch.retunes = {first: p for first, p in player.retunes.items() if first < t}
            branch.retune(policy)
        if machine is not None:
            self._check_machine(machine)
            branch.forced[t] = machine
        if player.human and t <= player.rounds:
            choices = player.ledger.choices.copy()
            choices[t - 1] = branch.forced.pop(t, choices[t - 1])
            rewards = due_rewards(self.environment, choices)
            branch.ledger.record(self.environment, choices[t - 1 :], rewards[t - 1 :])
        return self._seat(branch, f"{player.label}, what if", 0)

    def rewind(self, rounds: int) -> None:
        """Take back every round after this one. Drifts that are due later stay due."""
        self._rounds = min(rounds, self.rounds)
        self._optimal = Column(self._optimal.values[: self.rounds + 1])
        self._players = [player.up_to(min(rounds, player.rounds)) for player in self._players]

    def copy(self, players: Iterable[Player] | None = None) -> "Game":
        """An independent game, with all or some of the players. It is cheap at any length."""
        other = copy(self)
        other.meta, other.environment = deepcopy(self.meta), self.environment.copy()
        other._optimal = Column(self._optimal.values)
        other._players = [
            p.up_to(p.rounds) for p in (self._players if players is None else players)
        ]
        for player in other._players:
            player.environment = other.environment
        return other

    def to_setup(self) -> Setup:
        """The experiment that repeats this game's machines, drifts and algorithms."""
        players = [PlayerEntry.of(p.policy_at(self.rounds + 1), p.label) for p in self.algorithms]
        rounds = max(self.rounds, self.setup.rounds)
        call = None if self.drifts else self.setup.call  # no one machine stays the best
        return self.setup.changed(rounds=rounds, drift=self.drifts, players=players, call=call)

    def _algorithm(self, policy: Policy) -> Algorithm:
        policy.check_problem(self.spec)
        key = policy_key(policy, self.setup.seed, self.run)
        return algorithm_for(policy, self.environment, self.spec, key)

    def _seat(self, player: P, label: str, seat: int) -> P:
        if len(self._players) >= MAX_GAME_PLAYERS:
            raise InputError(
                f"A game seats at most {MAX_GAME_PLAYERS} players; the Lab takes more."
            )
        player.label, player.seat = self._free_label(label), free_seat(self._players, seat)
        self._players.append(player)
        return player

    def _free_label(self, label: str, leaving: Player | None = None) -> str:
        taken, label = {p.label for p in self._players if p is not leaving}, label[:190]
        numbered = (f"{label} #{number}" for number in range(2, len(taken) + 2))
        return label if label not in taken else next(n for n in numbered if n not in taken)

    def _check_machine(self, machine: int) -> None:
        if not 0 <= machine < self.spec.size:
            raise InputError(f"There is no machine {machine + 1}; there are {self.spec.size}.")

    def _play_to(self, rounds: int) -> None:
        """Players in step stay in step; those who trail are left to `catch_up`."""
        for player in self._players:
            if player.rounds == self.rounds and not player.behind(self.rounds):
                player.play(rounds)
        self._rounds = rounds
