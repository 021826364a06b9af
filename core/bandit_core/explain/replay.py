"""A game being stepped through: the player on show, and the round and phase."""

from collections.abc import Callable

import numpy as np

from bandit_core.config.setup import Setup
from bandit_core.custom import renew_players
from bandit_core.errors import InputError
from bandit_core.explain.round_trace import Phase, RoundTrace
from bandit_core.game.game import Game, free_seat
from bandit_core.game.player import Player, RecordedPlayer
from bandit_core.game.rounds import SAT_OUT
from bandit_core.limits import MAX_GAME_PLAYERS
from bandit_core.numerics.formatting import counted, fixed
from bandit_core.policies import Policy

_PHASES = len(Phase)
_FUTURE = 20  # the fewest rounds that a what-if plays on, so that there is something to compare


class Replay:
    """Works on a copy, so the game that it was opened from never changes.

    Only the player on show and its what-if are seated in `game`. The others wait in `players`,
    and catch up when their turn comes. Slow work is left to `game.catch_up`: see `ready`.
    """

    def __init__(self, game: Game, round: int | None = None, player: int | None = None):
        self.game = game.copy()
        self.game.meta.clear()  # or a duel, once saved from here, would be opened and marked as one
        self.players = list(self.game.players)
        if not self.players:
            raise InputError("That game has no players to follow. Add one first.")
        self.original: Player | None = None
        self.branch: Player | None = None
        self.fork = 0  # the round in which the branch leaves the original
        self._planned = game.rounds or game.setup.rounds
        self.round, self.phase = 1, Phase.SCORE
        self.player = self.players[0]
        self.follow(self.players[player or 0])
        self.go(round or 1)

    @property
    def last_round(self) -> int:
        """The furthest round that can be shown. An algorithm simply plays on."""
        player = self.player
        if player.human:
            return min(max(player.rounds, self.game.rounds) + 1, self.game.limit)
        if player.fault:
            return player.rounds + 1  # the round in which it failed
        if not player.automatic:
            return max(player.rounds, 1)
        return self.game.limit

    @property
    def span(self) -> int:
        """The rounds that a timeline shows."""
        planned = max(self.game.rounds, self.round, self._planned)
        return min(planned, self.last_round)

    @property
    def awaits_pull(self) -> bool:
        """Whether the person on show has yet to pull in this round."""
        return self.player.human and self.round > self.game.rounds

    def ready(self, player: Player | None = None) -> bool:
        """Whether the working of this round is a short replay away."""
        player = player or self.player
        needed = min(self.round, self.game.rounds)
        return player.recalled >= (min(needed, player.rounds) if player.fault else needed)

    def trace(self, player: Player | None = None) -> RoundTrace:
        player = player or self.player
        return RoundTrace.of(player, min(self.round, player.rounds + 1))

    def follow(self, player: Player) -> None:
        self.player = player
        self._seat()
        self.go(self.round, self.phase)

    def go(self, round: int, phase: Phase = Phase.SCORE) -> None:
        self.round = min(max(round, 1), self.last_round)
        if self.player.automatic:
            self.game.extend_to(self.round - (phase < Phase.OBSERVE))
        self.phase = Phase.SCORE if self.awaits_pull else phase

    def step(self, phases: int = 1) -> None:
        place = (self.round - 1) * _PHASES + self.phase + phases
        rounds, phase = divmod(min(max(place, 0), self.last_round * _PHASES - 1), _PHASES)
        self.go(rounds + 1, Phase(phase))

    def pull(self, machine: int) -> None:
        """The person plays the game's next round. With contexts, the next visitor walks up."""
        self.game.pull(machine)
        self.go(self.game.rounds + bool(self.game.spec.features), Phase.UPDATE)

    def replace(self, policy: Policy) -> None:
        """Let another policy, or other parameters, play this seat from round 1 on the same luck."""
        old = self.player
        if old in (self.original, self.branch):
            self.drop_branch()
            old = self.player
        if old.human:
            self.add(policy)
            return
        named = old.policy.name == policy.name and not old.policy.is_own_label(old.label)
        new = self.game.replace_player(old, policy, old.label if named else None)
        self.players[self.players.index(old)] = new
        self.follow(new)

    def add(self, policy: Policy) -> None:
        """Let one more policy play these machines, and follow it."""
        new = self.game.add_player(policy, seat=free_seat(self.players, 1))
        self.players.append(new)
        self.follow(new)

    def renew(self) -> None:
        """Seat the newly loaded versions of users' policies."""
        self._reseat(renew_players)

    def what_if(self, *, machine: int | None = None, policy: Policy | None = None) -> Player:
        """Branch the player on show in this round. The branch replaces any earlier one."""
        original = self.original if self.player is self.branch else self.player
        assert original
        if isinstance(self.player, RecordedPlayer):
            raise InputError(f"{self.player.label} cannot play on without its code. Load its file.")
        branch = self.game.what_if(self.player, self.round, machine=machine, policy=policy)
        self.fork = min(self.fork, self.round) if self.player is self.branch else self.round
        self.drop_branch()
        branch.label, branch.seat = f"{original.label}, what if", free_seat(self.players, 1)
        self.original, self.branch = original, branch
        self.players.append(branch)
        self.follow(original)
        if not original.human:
            self.game.extend_to(min(max(self.span, self.round + _FUTURE), self.last_round))
        return branch

    def drop_branch(self) -> None:
        if self.branch and self.original:
            self.players.remove(self.branch)
            player = self.original if self.player is self.branch else self.player
            self.original = self.branch = None
            self.follow(player)

    def drift(self) -> int:
        """Change the machines from now on, and return the round after which they change.

        Algorithms replay whatever came later. A person's pulls cannot be replayed, so the drift
        waits until after the last of them.
        """
        after = max([self.round - (self.phase < Phase.OBSERVE), *map(_last_record, self.players)])
        if after >= self.game.limit:
            raise InputError(
                "No round of this game is left to drift in. File > New starts another."
            )
        if after < self.game.rounds:
            self._reseat(lambda game: game.rewind(after))
        self.game.drift()
        self.go(max(self.round, after), self.phase)
        return after

    def _reseat(self, change: Callable[[Game], object]) -> None:
        """Make a change to the game that puts successors in everyone's places."""
        self.game.seat_only(self.players)
        change(self.game)
        successor = dict(zip(self.players, self.game.players, strict=True))
        self.players, self.player = list(self.game.players), successor[self.player]
        if self.original and self.branch:
            self.original, self.branch = successor[self.original], successor[self.branch]
        self._seat()

    def _seat(self) -> None:
        pair = [each for each in (self.original, self.branch) if each and each is not self.player]
        self.game.seat_only([self.player, *pair])


def game_of(setup: Setup) -> Game:
    """As many of the set-up's players as a game seats, or a person if it has none."""
    entrants = setup.entrants()[:MAX_GAME_PLAYERS]
    game = Game(setup.changed(players=[]), person=None if entrants else "You")
    for seat, entrant in enumerate(entrants, 1):  # seat 0 has the person's colour
        game.add_player(entrant.policy, entrant.label, seat)
    return game


def _last_record(player: Player) -> int:
    """The last round of a player whose pulls no policy could make again."""
    if player.automatic:
        return 0
    pulled = (player.ledger.choices != SAT_OUT).nonzero()[0]
    return int(pulled[-1]) + 1 if len(pulled) else 0


def compare(replay: Replay) -> str:
    """What a what-if came to, in a sentence."""
    original, branch = replay.original, replay.branch
    if original is None or branch is None:
        return (
            f"Force another pull in round {replay.round:,}, or change a parameter from there on. "
            "Both games then play on with the same luck."
        )
    rounds = min(original.rounds, branch.rounds)
    if replay.game.backlog:
        return f"Playing the what-if on: round {rounds:,} of {replay.game.rounds:,}…"
    changed = np.count_nonzero(original.ledger.choices[:rounds] != branch.ledger.choices[:rounds])
    if not changed:
        return f"The what-if in round {replay.fork:,} changes no pull up to round {rounds:,}."
    was, now = (fixed(float(p.ledger.regret[rounds]), 1) for p in (original, branch))
    pulls = counted(int(changed), "pull")
    return (
        f"The what-if in round {replay.fork:,} changes {pulls}. After round {rounds:,} "
        f"its regret is {now}, against the original's {was}."
    )
