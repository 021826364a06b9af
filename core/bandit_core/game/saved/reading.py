"""Opening a saved game. It holds data alone, so opening one never runs code."""

import io
import json
import zlib
from math import inf
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from bandit_core.config.migration import migrated_params, migrated_setup
from bandit_core.config.setup import Setup, named_files
from bandit_core.config.work import TooMuchWork
from bandit_core.environment.environment import PAGE
from bandit_core.errors import InputError
from bandit_core.files import read_limited
from bandit_core.game.game import Game
from bandit_core.game.player import Player, SampleAverage
from bandit_core.game.rounds import SAT_OUT
from bandit_core.game.saved import header
from bandit_core.game.saved.allowance import Allowance
from bandit_core.game.saved.header import Header, SavedPlayer, SavedTable, SavedVisitors
from bandit_core.limits import (
    MAX_FILE_BYTES,
    MAX_HEADER_BYTES,
    MAX_MACHINES,
    MAX_REWARD,
    MIN_MACHINES,
)
from bandit_core.numerics.rng import run_key
from bandit_core.numerics.types import Floats
from bandit_core.policies import POLICIES, ProblemSpec, make_policy
from bandit_core.schema import check_nesting
from bandit_core.tables.features import Labelled
from bandit_core.tables.observed import Observed

_DAMAGE = (BadZipFile, zlib.error, KeyError, ValueError, EOFError, OverflowError, RuntimeError)


class _Unsupported(Exception):
    """The file is whole, but not one that this version reads."""


def load_game(
    path: str | Path,
    *,
    catch_up: bool = True,
    max_machines: int = MAX_MACHINES,
    max_work: float = inf,
) -> Game:
    """Open a game. Without `catch_up`, the players' Q and N wait for `Game.catch_up`.

    `max_work` bounds the steps that opening and verifying it may take together.
    """
    data = read_limited(Path(path), MAX_FILE_BYTES, "a saved game")
    game = parse_game(data, path, max_machines, max_work)
    if catch_up:
        game.catch_up()
    return game


def parse_game(data: bytes, path: str | Path, max_machines: int, max_work: float) -> Game:
    """A game from a file's bytes, with its players yet to catch up. Messages name `path`."""
    try:
        if not data.startswith(b"PK"):
            raise _Unsupported("not a Bandit Arcade game" if data else "the file is empty")
        with ZipFile(io.BytesIO(data)) as archive:
            allowance = Allowance(max_machines, max_work)
            allowance.check_archive(archive, len(data))
            game = _read(archive, allowance)
    except TooMuchWork as error:
        raise TooMuchWork(f"{path}: {error}.", error.steps) from None
    except _Unsupported as error:
        raise InputError(f"{path}: {error}.") from None
    except _DAMAGE as error:
        cause = error if isinstance(error, InputError) else "it is cut short or altered"
        raise InputError(
            f"{path}: this saved game is damaged: {cause}. Try another copy."
        ) from None
    return game


def _read(archive: ZipFile, allowance: Allowance) -> Game:
    saved = _header(archive)
    if saved.table:
        allowance.check_table(saved.table)
    setup = _setup(archive, saved)
    for drift in saved.drifts:
        drift.check(setup.machines)
    if saved.version == 1:
        setup = migrated_setup(setup)
        saved = saved.changed(players=[_migrated(entry, setup.spec) for entry in saved.players])
    saved = saved.changed(players=[_keyed(each, setup.seed, saved.run) for each in saved.players])
    allowance.check_game(saved, setup)
    game = Game(setup, person=None, run=saved.run - 1, limit=saved.limit, added_drifts=saved.drifts)
    if saved.rounds > game.limit or any(player.rounds > saved.rounds for player in saved.players):
        raise InputError("its round counts disagree")
    game.extend_to(saved.rounds)
    game.meta = saved.meta
    players = [_seat(game, entry) for entry in saved.players]
    for stretch in range(-(-saved.rounds // header.STRETCH)):
        _record(archive, stretch, players, saved.players)
    for player, entry in zip(players, saved.players, strict=True):
        if entry.memory:
            player.resume(entry.memory.model_dump())
    game.optimal  # noqa: B018 (worked out here, where the caller expects to wait)
    return game


def _header(archive: ZipFile) -> Header:
    if header.HEADER_MEMBER not in archive.namelist():
        raise _Unsupported("not a Bandit Arcade game")
    fields = json.loads(_member(archive, header.HEADER_MEMBER, MAX_HEADER_BYTES))
    if not isinstance(fields, dict) or fields.get("format") != header.FORMAT:
        raise _Unsupported("not a Bandit Arcade game")
    if isinstance(version := fields.get("version"), int) and version > header.VERSION:
        raise _Unsupported(
            f"saved by a newer Bandit Arcade (format {version}; this one reads up to "
            f"{header.VERSION}). Update the program to open it"
        )
    check_nesting(fields)
    return Header.build(**fields)


def _migrated(entry: SavedPlayer, spec: ProblemSpec) -> SavedPlayer:
    def migrated(params: dict[str, Any]) -> dict[str, Any]:
        return migrated_params(entry.policy, params, spec)

    retunes = [retune.changed(params=migrated(retune.params)) for retune in entry.retunes]
    return entry.changed(params=migrated(entry.params), retunes=retunes)


def _setup(archive: ZipFile, saved: Header) -> Setup:
    fields: dict[str, Any] = dict(saved.setup)
    machines, keys = fields.get("machines"), {key.strip().casefold() for key in fields}
    if not isinstance(machines, dict) or "kind" not in machines or "players" in keys:
        raise InputError("its set-up is incomplete")
    if saved.table:
        fields["machines"] = machines | {"observed": _table(archive, saved.table)}
    if named_files(fields):
        raise InputError("its table is missing")  # and no file that it names may be read instead
    return Setup.build(**fields).first_problem()


def _table(archive: ZipFile, shape: SavedTable) -> Observed:
    size, distinct = len(shape.names), sum(shape.sizes)
    length = 8 * (2 * distinct + shape.rows * size)
    if not MIN_MACHINES <= size == len(shape.sizes) <= MAX_MACHINES:
        raise InputError("its table has an impossible shape")
    if shape.visitors:
        return Observed.of_labels(shape.names, _labelled(archive, shape.visitors, size))
    numbers = np.frombuffer(_unpack(archive, header.TABLE_MEMBER, length), header.REWARD)
    values, counts, rows = np.split(
        numbers.astype(np.float64, copy=False), [distinct, 2 * distinct]
    )
    if not (np.isfinite(numbers).all() and (counts >= 0).all()):
        raise InputError("its table holds impossible numbers")
    cuts = np.cumsum(shape.sizes)[:-1]
    if not all(row.any() for row in np.split(counts, cuts)):
        raise InputError("its table has a machine with no observations")
    return Observed(
        tuple(shape.names),
        tuple(np.split(values, cuts)),
        tuple(np.split(counts, cuts)),
        rows.reshape(shape.rows, size) if shape.rows else None,
    )


def _labelled(archive: ZipFile, shape: SavedVisitors, size: int) -> Labelled:
    data = _unpack(archive, header.VISITORS_MEMBER, 8 * shape.rows * (1 + len(shape.columns)))
    numbers = np.frombuffer(data, header.REWARD).astype(np.float64).reshape(shape.rows, -1)
    labels, cells = numbers[:, 0] - 1, numbers[:, 1:]
    sound = np.array_equal(np.unique(labels), np.arange(size))
    for column, values in zip(shape.columns, cells.T, strict=True):
        seen = values[~np.isnan(values)]
        if column.words:
            sound &= bool(np.isin(seen, np.arange(len(column.words))).all())
        else:
            sound &= bool((np.abs(seen - column.mean) <= MAX_REWARD * column.sd).all())
    if not sound:
        raise InputError("its table holds impossible numbers")
    return Labelled(tuple(shape.columns), cells, labels.astype(np.int64), tuple(shape.notes))


def _keyed(entry: SavedPlayer, seed: int, run: int) -> SavedPlayer:
    """Format 1 has no key for a user's policy, whose stream it named after the file."""
    if entry.memory is None or entry.memory.key is not None:
        return entry
    key = run_key(seed, f"policy/{entry.policy}", run - 1)
    return entry.changed(memory=entry.memory.changed(key=key))


def _seat(game: Game, entry: SavedPlayer) -> Player:
    if any(forced.machine > game.spec.size for forced in entry.forced):
        raise InputError(f"{entry.label} pulls a machine that is not there")
    if entry.memory and not len(entry.memory.q) == len(entry.memory.n) in (0, game.spec.size):
        raise InputError(f"{entry.label} has the wrong number of estimates")
    seat = (entry.seat or 1) - 1
    if entry.policy == SampleAverage.name:
        return game.add_person(entry.label, seat)
    try:
        policy = make_policy(entry.policy, entry.params)
        retunes = {r.round: make_policy(entry.policy, r.params) for r in entry.retunes}
        for retuned in retunes.values():
            policy.check_retune(retuned, game.spec)
        if policy.code() != (entry.memory and entry.memory.code):
            raise InputError("it was played by other code")
        player = game.add_player(policy, entry.label, seat)
    except InputError:
        # The pulls are in the file, so the game opens whole without the policy.
        which = "This version of the" if entry.policy in POLICIES else "The"
        fault = f'{which} policy "{entry.policy}" is not loaded, so it makes no new pulls.'
        return game.add_record(entry.model_dump(), fault, seat)
    player.retunes = retunes
    player.forced = {forced.round: forced.machine - 1 for forced in entry.forced}
    return player


def _record(
    archive: ZipFile, stretch: int, players: list[Player], entries: list[SavedPlayer]
) -> None:
    """Page by page, so that the players share the work on each page of the environment."""
    pulls = {}
    for number, (player, entry) in enumerate(zip(players, entries, strict=True)):
        if count := min(entry.rounds - player.rounds, header.STRETCH):
            data = _unpack(archive, header.stretch_member(number, stretch), 10 * count)
            pulls[player] = _pulls(player, data)
    for start in range(0, header.STRETCH, PAGE):
        span = slice(start, start + PAGE)
        for player, (choices, rewards) in pulls.items():
            if start < len(choices):
                player.ledger.record(player.environment, choices[span], rewards[span])


def _pulls(player: Player, data: bytes) -> tuple[NDArray[np.int32], Floats]:
    count = len(data) // 10
    choices = np.frombuffer(data, header.CHOICE, count).astype(np.int32) - 1
    rewards = np.frombuffer(data, header.REWARD, offset=2 * count)
    if choices.min() < (SAT_OUT if player.human else 0) or choices.max() >= player.environment.size:
        raise InputError(f"{player.label} pulls a machine that is not there")
    if not (np.abs(rewards) < 1e9 * MAX_REWARD).all():
        raise InputError(f"{player.label} has an impossible reward")
    return choices, rewards


def _member(archive: ZipFile, name: str, limit: int) -> bytes:
    info = archive.getinfo(name)
    if info.file_size > limit or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError(f"{name} is too large, or packed in an unknown way")
    with archive.open(info) as member:
        return member.read(limit)


def _unpack(archive: ZipFile, name: str, length: int) -> bytes:
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(_member(archive, name, MAX_FILE_BYTES), length + 1)
    if len(data) != length or not unpacker.eof:
        raise InputError(f"{name} has the wrong length")
    return data
