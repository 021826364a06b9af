"""A duel is a game with a last round and a note in its `meta` that says how it is played."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_core.config.players import PlayerEntry
from bandit_core.config.setup import Setup
from bandit_core.duel.dealing import deal, secret_seed
from bandit_core.duel.ladder import Challenge, dealt_from, find_challenge
from bandit_core.errors import InputError
from bandit_core.game.game import Game
from bandit_core.game.known import known_rounds, outlook
from bandit_core.game.player import Player
from bandit_core.limits import MAX_GAME_PLAYERS
from bandit_core.policies import Policy

NAMELESS = "You"
MAX_OPPONENTS = MAX_GAME_PLAYERS - 1
# With many possible payouts, a rival who gained exactly what you did has pulled your machine.
POSTED_EVERY = 5
_STAND_INS = ("epsilon-greedy", "ucb1")
_LINEAR_STAND_INS = ("linucb", "linear-thompson")
_CALLERS = ("top-two-thompson", "sequential-halving", "explore-then-commit")


class Call(NamedTuple):
    machine: int  # from 0
    pulls: int  # made before it


def start_duel(
    setup: Setup, *, name: str = NAMELESS, practice: bool = False, challenge: str | None = None
) -> Game:
    """A duel on the set-up's own seed. `challenge` names the rung that it was freshly dealt from.

    The first MAX_OPPONENTS players are seated, or stand-ins if the set-up has none.
    """
    setup = setup.first_problem()
    if not setup.players:
        setup = _with_stand_ins(setup)
    game = Game(setup.changed(players=[]), person=name.strip() or NAMELESS, limit=setup.rounds)
    for entrant in setup.entrants()[:MAX_OPPONENTS]:
        game.add_player(entrant.policy, entrant.label)
    game.meta["duel"] = {"scored": not practice, "challenge": challenge}
    return game


def _with_stand_ins(setup: Setup) -> Setup:
    """Two that heed any visitors, or for a call, the first that stops and suits the machines."""
    for name in _CALLERS if setup.call else ():
        with suppress(InputError):
            return setup.changed(players=[PlayerEntry.build(policy=name)])
    spec = setup.spec
    names = _LINEAR_STAND_INS if spec.features and not spec.named_contexts else _STAND_INS
    params = {"per_context": True} if spec.named_contexts else {}
    return setup.changed(players=[PlayerEntry.build(policy=name, params=params) for name in names])


def rematch(game: Game, challenge: Challenge | None = None) -> Game:
    """The same kind of duel on a fresh deal: of the same problem, or of another rung."""
    practice = not is_scored(game)
    if challenge is not None:
        return start_duel(challenge.deal(), practice=practice, challenge=challenge.key)
    challenge = find_challenge(challenge_key(game))
    card = challenge or dealt_from(game.setup)  # A class's deal has a card, but is off the ladder.
    setup = card.deal() if card else deal(game.setup, secret_seed())
    setup = setup.changed(players=[entry_for(p.policy, p.label) for p in game.algorithms])
    again = start_duel(setup, practice=practice, challenge=challenge.key if challenge else None)
    again.meta["duel"]["rematch"] = True
    return again


def with_opponents(setup: Setup, policies: Sequence[Policy]) -> Setup:
    """Seat these first, where a long line-up cannot crowd them out, unless they play already."""
    seated = {entry.policy for entry in setup.players}
    new = [entry_for(policy, policy.label()) for policy in policies if policy.name not in seated]
    return setup.changed(players=[*new, *setup.players])


def entry_for(policy: Policy, label: str) -> PlayerEntry:
    return PlayerEntry.build(policy=policy.name, label=label, params=policy.params)


def pull(game: Game, machine: int) -> float:
    """The person's pull. The first names the match, so copies of an unplayed file stay distinct."""
    reward = game.pull(machine)
    game.meta["duel"] = {"id": secrets.token_hex(8)} | _note(game)
    return reward


def call(game: Game, machine: int, seconds: float = inf) -> None:
    """The person names the best machine and pulls no more. The rivals get `seconds` to play on."""
    if not game.setup.call or game.person is None:
        raise InputError("This duel is played for winnings. To call, give its set-up call = 0.9.")
    if is_over(game):
        raise InputError("You have made your call.")
    if not 0 <= machine < game.spec.size:
        raise InputError(f"There is no machine {machine + 1}; there are {game.spec.size}.")
    made = {"call": {"machine": machine + 1, "pulls": game.rounds}}
    game.meta["duel"] = {"id": secrets.token_hex(8)} | _note(game) | made
    game.extend_to(game.limit)
    game.catch_up(seconds)


def call_of(game: Game, player: Player) -> Call | None:
    """A rival calls when it stops. A built-in that never does names its highest Q at the end."""
    if player.human:
        match _note(game).get("call"):
            case {"machine": int(machine), "pulls": int(pulls)} if game.setup.call:
                return Call(machine - 1, pulls) if 0 < machine <= game.spec.size else None
        return None
    if player.fault or player.recalled < player.rounds:
        return None
    if (seen := outlook(game, player)).recommendation is not None:
        return Call(seen.recommendation, min(seen.stopped, game.limit))
    if player.rounds < game.limit or player.policy.code():
        return None
    return Call(player.agent_at(player.rounds).recommend(), game.limit)


def call_problem(game: Game) -> str:
    """How a call in a saved game disagrees with its pulls; empty if it does not."""
    if (person := game.person) is None or not game.setup.call or not is_duel(game):
        return ""
    made, ledger = call_of(game, person), person.ledger
    if (ledger.choices[: ledger.pulls] < 0).any():
        return f"{person.label} pulls again after sitting out"
    if made is None:
        return f"{person.label}'s call is missing" if ledger.pulls < game.rounds else ""
    if made.pulls != ledger.pulls or not game.finished:
        return f"{person.label}'s call does not come straight after their last pull"
    return ""


def give_up(game: Game) -> None:
    """Turn a scored duel into practice, for good."""
    game.meta["duel"] = _note(game) | {"scored": False}


def is_duel(game: Game) -> bool:
    return "duel" in game.meta


def is_scored(game: Game) -> bool:
    return _note(game).get("scored") is True


def is_blind(game: Game) -> bool:
    return is_scored(game) and not is_over(game)


def is_over(game: Game) -> bool:
    """After the last round, a call may still be due."""
    person = game.person
    return game.finished and not (game.setup.call and person and not call_of(game, person))


def can_hand_in(game: Game) -> bool:
    """Whether others may have met the same deal. Nobody shares one from the ladder or a rematch."""
    return is_scored(game) and challenge_key(game) is None and "rematch" not in _note(game)


def match_id(game: Game) -> str | None:
    return _text(game, "id")


def challenge_key(game: Game) -> str | None:
    return _text(game, "challenge")


def rivals(game: Game) -> list[Player]:
    """The algorithms that have played every round so far."""
    return [p for p in game.players if not p.human and p.rounds == game.rounds]


def posted_rounds(game: Game) -> NDArray[np.intp]:
    """The rounds, from 0, after which the rivals' winnings may be shown."""
    every = POSTED_EVERY if is_blind(game) and not game.spec.binary else 1
    return np.arange(0, known_rounds(game) + 1, every)


def _note(game: Game) -> dict[str, Any]:
    note = game.meta.get("duel")
    return note if isinstance(note, dict) else {}


def _text(game: Game, key: str) -> str | None:
    value = _note(game).get(key)
    return value if isinstance(value, str) else None
