"""A user's policy within a game. It plays in the host, and may trail the game for a while."""

from collections.abc import Mapping
from math import inf
from time import perf_counter
from typing import Any, Self

from bandit_core.custom.errors import Forgotten, PolicyFault
from bandit_core.custom.host import Request
from bandit_core.custom.hosts import arrives, game_host
from bandit_core.custom.messages import PlayResult
from bandit_core.custom.policy import OwnPolicy
from bandit_core.custom.remote import Record, RemoteAgent
from bandit_core.errors import InputError
from bandit_core.game.agent import TracedAgent
from bandit_core.game.game import Game
from bandit_core.game.ledger import Column
from bandit_core.game.player import Algorithm, Player, RecordedPlayer
from bandit_core.game.rounds import Cursor
from bandit_core.policies import POLICIES, Policy

PATIENCE = 0.004  # seconds that a non-blocking thread waits: enough for an ordinary round


class ScriptPlayer(Algorithm):
    policy: OwnPolicy
    _request: Request | None
    _last: tuple[int, str] | None  # the round that it cannot get past, and why
    _schedule: object  # the drifts that the host knows of

    def __init__(self, *arguments: Any):
        super().__init__(*arguments)
        self._begin_record()
        self._estimates: tuple[list[float], list[float]] = ([0.0] * self._spec.size,) * 2
        self._estimated = -1  # the rounds that they have seen
        self._stop: tuple[int, int] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in ("_record", "_request")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy, here or in another process, starts its own conversation with the host."""
        vars(self).update(state)
        self._begin_record()

    @property
    def recalled(self) -> int:
        return self.rounds

    @property
    def q(self) -> list[float]:
        self.recall(0.0)
        return list(self._estimates[0])

    @property
    def n(self) -> list[float]:
        self.recall(0.0)
        return list(self._estimates[1])

    @property
    def stop(self) -> tuple[int, int] | None:
        self.recall(0.0)
        return self._stop if self._stop and self._stop[0] <= self.rounds else None

    def cursor_at(self, rounds: int) -> Cursor[TracedAgent]:
        if rounds > self.rounds:
            raise IndexError(f"{self.label} has played only {self.rounds} rounds")
        cursor = Cursor[TracedAgent](RemoteAgent(self._current_record(), rounds, shared=True))
        cursor.rounds = rounds
        return cursor

    def retune(self, policy: Policy) -> None:
        self.policy.check_retune(policy, self._spec)
        self.retunes[self.rounds + 1] = policy

    def up_to(self, rounds: int) -> Self:
        other = super().up_to(rounds)
        other.fault = self.fault if rounds >= self.rounds else None
        return other

    def behind(self, rounds: int) -> int:
        return 0 if self.fault else max(rounds - self.rounds, self._recalled != self.rounds)

    def recall(self, deadline: float = inf) -> bool:
        self.play(self.rounds, deadline)
        return not self.behind(self.rounds)

    def play(self, rounds: int, deadline: float = inf) -> None:
        limit = perf_counter() + PATIENCE if deadline == inf else deadline
        while self.behind(rounds):
            record = self._current_record()
            if self._request is None:
                environment = (
                    None if self._schedule is self.environment.schedule else self.environment.copy()
                )
                goal = min(rounds, self._last[0]) if self._last else rounds
                self._request = record.ask("play", environment, dict(self.forced), goal)
                self._schedule = self.environment.schedule
            if not arrives(self._request, max(limit - perf_counter(), 0.0)):
                return
            request, self._request = self._request, None
            self._take(request)
            if deadline and perf_counter() > deadline:
                return

    def first_stray(self, after: int = 0) -> tuple[int, int] | None:
        again = self.up_to(0)
        again.play(self.rounds)
        due = again.ledger.choices
        wrong = after + (due != self.ledger.choices[: again.rounds])[after:].nonzero()[0]
        return (int(wrong[0]) + 1, int(due[wrong[0]])) if len(wrong) else None

    def memory(self) -> dict[str, Any]:
        q, n = self._estimates if self._estimated == self.rounds else ([], [])
        return {"code": self.policy.code(), "key": self._key, "q": q, "n": n}

    def resume(self, memory: Mapping[str, Any]) -> None:
        self._key = memory["key"]
        self._begin_record()
        if memory["q"]:
            self._estimates, self._estimated = (memory["q"], memory["n"]), self.rounds

    def _begin_record(self) -> None:
        self._record = Record(self.policy, self._spec, self._key, self.retunes, self.environment)
        self._request = self._schedule = self._last = None
        self._recalled = -1  # the rounds that the host has confirmed

    def _current_record(self) -> Record:
        if self._record.retunes != self.retunes:
            self._begin_record()  # and whatever was being played under the old ones is dropped
        if len(self._record) != self.rounds:
            self._record.choices = Column(self.ledger.choices)
            self._record.rewards = Column(self.ledger.rewards)
        return self._record

    def _take(self, request: Request) -> None:
        try:
            stretch: PlayResult = request.result()
        except Forgotten:
            self._record.told, self._schedule = 0, None
            return
        except PolicyFault as error:
            # The host may have died with rounds in hand, which are then played once more.
            self._last = max(error.round - 1, self.rounds), str(error)
        else:
            self.ledger.record(self.environment, stretch.choices, stretch.rewards)
            self._record.told = self._recalled = self._estimated = self.rounds
            self._estimates, self.fault = (stretch.q, stretch.n), stretch.fault
            self._stop = stretch.stop
        if self._last and self.rounds >= self._last[0]:
            self.fault = self.fault or self._last[1]
        if self.fault:
            game_host(type(self.policy)).on_fault(self.fault)


def renew_players(game: Game) -> bool:
    """Seat the loaded version of each user's policy in the game. Returns whether any changed.

    A player whose code is the same keeps its pulls. Otherwise it plays again from round 1.
    """
    renewed = False
    for player in game.players:
        name = player.entry["policy"] if isinstance(player, RecordedPlayer) else player.policy.name
        loaded = POLICIES.get(name, Policy)
        if issubclass(loaded, OwnPolicy) and type(player.policy) is not loaded:
            _renew(game, player, loaded)
            renewed = True
    return renewed


def _renew(game: Game, player: Player, loaded: type[OwnPolicy]) -> None:
    if isinstance(player, RecordedPlayer):
        saved = player.entry
        changes = {1: saved["params"]} | {r["round"]: r["params"] for r in saved["retunes"]}
        forced = {pull["round"]: pull["machine"] - 1 for pull in saved["forced"]}
        first = saved["params"]
    else:
        changes = {t: p.model_dump() for t, p in {1: player.policy, **player.retunes}.items()}
        forced, first = player.forced, player.policy.model_dump()
    label = None if loaded.is_own_label(player.label) else player.label
    memory = player.memory()
    if memory and memory["code"] == loaded.code():
        successor = game.replace_player(player, _fitted(loaded, first), label)
        successor.ledger, successor.forced = player.ledger.up_to(player.rounds), dict(forced)
        successor.resume(memory)
        retunes = {t: _fitted(loaded, params) for t, params in changes.items()}
        successor.retunes = {t: p for t, p in retunes.items() if t > 1 or p != successor.policy}
    else:
        game.replace_player(player, _fitted(loaded, _chosen(player, changes[max(changes)])), label)


def _chosen(player: Player, params: Mapping[str, Any]) -> Mapping[str, Any]:
    """Only what was moved away from the file's own numbers, so that editing those takes effect."""
    fields = type(player.policy).model_fields
    return {k: v for k, v in params.items() if k in fields and v != fields[k].default}


def _fitted(loaded: type[OwnPolicy], params: Mapping[str, Any]) -> OwnPolicy:
    """With those of the parameters that this version still accepts."""
    policy = loaded.build()
    for name, value in params.items():
        try:
            changed = policy.changed(**{name: value})
        except InputError:
            continue
        policy = policy if changed.model_dump() == policy.model_dump() else changed
    return policy
