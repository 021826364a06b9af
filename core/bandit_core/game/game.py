"""A game: a set-up, a seed, and what the players did."""

from collections.abc import Iterable
from copy import copy, deepcopy
from math import inf
from time import perf_counter
from typing import Any

import numpy as np

from bandit_core.config.setup import PlayerEntry, Setup
from bandit_core.environment.drift.spec import Drift, Shuffle, Switch, drift_rounds
from bandit_core.environment.environment import PAGE
from bandit_core.environment.machines import BernoulliMachines
from bandit_core.errors import InputError
from bandit_core.game.ledger import Column, due_rewards
from bandit_core.game.player import Person, Player
from bandit_core.limits import MAX_GAME_PLAYERS, MAX_GAME_ROUNDS
from bandit_core.numerics.types import Floats
from bandit_core.policies import Policy

MILLER_MACHINES = BernoulliMachines(p=[0.1, 0.3, 0.7, 0.2, 0.1], payout=5.0)
MILLER_DRIFTED = [0.5, 0.2, 0.0, 0.3, 0.3]


class Game:
    """Everyone plays the same rounds on the same luck. Machines count from 0, rounds from 1.

    `Game(setup)` seats a person and the set-up's players. `run` picks one run of the set-up's
    batch, from 0. The game goes on past the set-up's `rounds` unless a `limit` ends it.
    """

    def __init__(
        self, setup: Setup, *, person: str | None = "You", run: int = 0, limit: int | None = None
    ):
        # The players are in `players`, and figures belong to an experiment.
        self.setup = setup.changed(players=[], figures=[], rounds=setup.rounds)
        self.run = run
        self.limit = min(filter(None, (limit, setup.machines.last_round, MAX_GAME_ROUNDS)))
        self.rounds = 0
        self.added_drifts: list[Drift] = []  # by the Drift button, beyond the set-up's own
        self.players: list[Player] = []
        self.meta: dict[str, Any] = {}  # JSON that is saved with the game
        self.spec = setup.spec
        self.environment = setup.environment(run)
        self._optimal = Column(np.zeros(1))
        if person is not None:
            self.add_player(Person(), person)
        for entrant in setup.entrants():
            self.add_player(entrant.policy, entrant.label)

    @property
    def person(self) -> Player | None:
        return next((player for player in self.players if player.human), None)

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

    def add_player(self, policy: Policy, label: str | None = None) -> Player:
        """Seat a player. An algorithm plays from round 1, as `catch_up` gives it time."""
        if len(self.players) >= MAX_GAME_PLAYERS:
            raise InputError(
                f"A game seats at most {MAX_GAME_PLAYERS} players; the Lab takes more."
            )
        player = self._new_player(policy, label)
        player.seat = min(set(range(MAX_GAME_PLAYERS)) - {other.seat for other in self.players})
        self.players.append(player)
        return player

    def remove_player(self, player: Player) -> None:
        self.players.remove(player)

    def replace_player(self, player: Player, policy: Policy, label: str | None = None) -> Player:
        """Seat another policy in a player's place, to play from round 1."""
        successor = self._new_player(policy, label, replacing=player)
        successor.seat = player.seat
        self.players[self.players.index(player)] = successor
        return successor

    def pull(self, machine: int) -> float:
        """The person pulls, and every algorithm plays the same round. Returns the reward."""
        if (person := self.person) is None:
            raise InputError("No person is playing. Add one, or let the algorithms step.")
        if self.finished:
            raise InputError(f"The game ended after round {self.limit:,}. Start a new one.")
        self._check_machine(machine)
        if person.rounds < self.rounds:
            person.play(self.rounds)
        reward = person.pull(machine)
        self._play_to(self.rounds + 1)
        return reward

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
        """What the Drift button does: Miller's switch at first on his machines, else a shuffle."""
        millers = (MILLER_MACHINES.arrays().levels * 5).tolist()
        if (
            isinstance(self.setup.machines, BernoulliMachines)
            and self.spec.high == MILLER_MACHINES.payout
            and self.means.tolist() == millers
            and not self.added_drifts
        ):
            return Switch(after=self.rounds, p=MILLER_DRIFTED)
        return Shuffle(after=self.rounds)

    def drift(self, drift: Drift | None = None) -> Drift:
        """Change the machines from the next round on. The drift's own `after` is ignored."""
        drift = (drift or self.default_drift()).changed(after=self.rounds)
        drift.check(self.setup.machines)
        self.added_drifts.append(drift)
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
        branch.label = self._free_label(f"{player.label}, what if")
        if policy is not None:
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
        branch.seat = self.add_player(Person()).seat  # refuses a full table
        self.players[-1] = branch
        return branch

    def rewind(self, rounds: int) -> None:
        """Take back every round after this one. Drifts that are due later stay due."""
        self.rounds = min(rounds, self.rounds)
        self._optimal = Column(self._optimal.values[: self.rounds + 1])
        self.players = [player.up_to(min(rounds, player.rounds)) for player in self.players]

    def copy(self, players: Iterable[Player] | None = None) -> "Game":
        """An independent game, with all or some of the players. It is cheap at any length."""
        other = copy(self)
        other.added_drifts, other.meta = list(self.added_drifts), deepcopy(self.meta)
        other.environment, other._optimal = self.environment.copy(), Column(self._optimal.values)
        other.players = [p.up_to(p.rounds) for p in (self.players if players is None else players)]
        for player in other.players:
            player.environment = other.environment
        return other

    def to_setup(self) -> Setup:
        """The experiment that repeats this game's machines, drifts and algorithms."""
        players = [
            PlayerEntry.of(player.policy_at(self.rounds + 1), player.label)
            for player in self.players
            if not player.human and player.saved_as is None
        ]
        rounds = max(self.rounds, self.setup.rounds)
        return self.setup.changed(rounds=rounds, drift=self.drifts, players=players)

    def _new_player(
        self, policy: Policy, label: str | None, replacing: Player | None = None
    ) -> Player:
        policy.check(self.spec)
        label = self._free_label(label or policy.label(), replacing)
        seat = policy.player_class()
        return seat(label, policy, self.environment, self.spec, self.setup.seed, self.run)

    def _free_label(self, label: str, leaving: Player | None = None) -> str:
        taken, label = {p.label for p in self.players if p is not leaving}, label[:190]
        numbered = (f"{label} #{number}" for number in range(2, len(taken) + 2))
        return label if label not in taken else next(n for n in numbered if n not in taken)

    def _check_machine(self, machine: int) -> None:
        if not 0 <= machine < self.spec.size:
            raise InputError(f"There is no machine {machine + 1}; there are {self.spec.size}.")

    def _play_to(self, rounds: int) -> None:
        """Players in step stay in step; those who trail are left to `catch_up`."""
        for player in self.players:
            if player.rounds == self.rounds and not player.behind(self.rounds):
                player.play(rounds)
        self.rounds = rounds
