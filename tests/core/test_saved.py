import errno
import json
import os
import tracemalloc
import zlib
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_core.config.setup import Setup
from bandit_core.environment.drift.recipes import MILLER_MACHINES
from bandit_core.environment.drift.spec import Walk
from bandit_core.environment.machines import DataMachines
from bandit_core.errors import InputError
from bandit_core.game.game import Game
from bandit_core.game.saved import Snapshot, audit, load_game, save_game
from bandit_core.game.saved.header import STRETCH
from bandit_core.policies import make_policy
from bandit_core.tables.observed import Observed


def new_game(machines=MILLER_MACHINES):
    return Game(Setup.build(machines=machines, players=[{"policy": "softmax", "label": "李雷"}]))


def contents(game):
    players = [
        (p.label, p.ledger.choices.tolist(), p.ledger.rewards.tolist(), p.regret, p.q, p.n)
        for p in game.players
    ]
    return game.rounds, game.drift_rounds, game.means.tolist(), game.meta, players


def rewrite(path, member, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[member] = change(members[member])
    with ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def rewrite_header(path, change):
    def edit(data):
        change(header := json.loads(data))
        return json.dumps(header)

    rewrite(path, "game.json", edit)


@pytest.fixture
def saved(tmp_path):
    game = new_game()
    for machine in range(5):
        game.pull(machine)
    save_game(game, tmp_path / "game.bandit")
    return tmp_path / "game.bandit"


ACTIONS = [
    lambda game: game.pull(1),
    lambda game: game.advance(130),
    lambda game: game.drift(),
    lambda game: game.drift(Walk(sd=0.1)),
    lambda game: game.add_player(make_policy("optimistic")),
    lambda game: game.players[1].retune(make_policy("softmax", {"tau": 0.3})),
    lambda game: game.what_if(game.players[1], 1, machine=4),
    lambda game: game.meta.update(note="=1+1"),
]


@pytest.mark.slow
@given(st.lists(st.sampled_from(ACTIONS), max_size=10))
def test_a_game_round_trips_and_plays_on_the_same(tmp_path_factory, actions):
    game, path = new_game(), tmp_path_factory.mktemp("game") / "game.bandit"
    for action in actions:
        action(game)
    save_game(game, path)
    opened = load_game(path)
    game.advance(20)
    opened.advance(20)
    assert contents(opened) == contents(game)
    assert audit(opened) == []


def test_a_snapshot_keeps_its_moment_while_a_long_game_goes_on(tmp_path):
    game, path = new_game(), tmp_path / "game.bandit"
    game.advance(STRETCH - 1)
    for _ in range(3):
        snapshot, expected = Snapshot(game), contents(game)
        game.pull(0)
        snapshot.write(path)
        assert contents(load_game(path)) == expected


def test_a_game_on_a_table_opens_without_it_and_hides_its_folder(tmp_path):
    rows = np.array([[1.0, 4.0], [3.0, 2.0]])
    observed = Observed(("a", "b"), tuple(np.sort(rows.T)), (np.ones(2), np.ones(2)), rows)
    game = new_game(DataMachines.build(file="/home/me/gone.csv", replay=True, observed=observed))
    game.pull(0)
    save_game(game, tmp_path / "game.bandit")
    opened = load_game(tmp_path / "game.bandit")
    assert (opened.pull(1), opened.person.regret, opened.finished) == (2, 3, True)
    assert b"/home/me" not in (tmp_path / "game.bandit").read_bytes()


def test_a_game_opens_whole_without_its_policy_and_saves_again(saved):
    before = contents(load_game(saved))
    rewrite_header(saved, lambda header: header["players"][1].update(policy="mine"))
    save_game(load_game(saved), saved)
    game = load_game(saved)
    assert contents(game) == before
    assert '"mine" is not loaded' in game.players[1].fault
    assert game.advance(3) == 3


def test_opening_a_small_game_takes_little_memory(saved):
    tracemalloc.start()
    load_game(saved)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_an_oracle_of_fixed_regret_verifies_after_a_drift_that_it_could_not_foresee():
    players = [{"policy": "oracle"}]
    game = Game(Setup.build(machines=MILLER_MACHINES, regret="fixed", players=players))
    game.advance(2)
    game.drift()
    game.advance(2)
    assert (game.players[1].ledger.choices.tolist(), audit(game)) == ([2, 2, 0, 0], [])
    game.players[1].forced[3] = 1
    assert "in round 3" in audit(game)[0]


def test_an_edited_reward_fails_the_audit(saved):
    forged = np.float64(99).tobytes()
    rewrite(saved, "players/1/1.bin", lambda d: zlib.compress(zlib.decompress(d)[:-8] + forged))
    assert "reward in round 5 is 99" in audit(load_game(saved))[0]


def test_an_edited_policy_fails_the_audit(saved):
    rewrite_header(saved, lambda header: header["players"][1].update(policy="ucb1", params={}))
    assert "but its policy pulls" in audit(load_game(saved))[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "newer Bandit Arcade"),
        ({"format": "other"}, "not a Bandit Arcade game"),
        ({"rounds": 2}, "round counts disagree"),
        ({"rounds": 10**6 + 1}, "rounds: must be at most 1,000,000"),
        ({"setup": {"machines": {"kind": "data", "file": "x.csv"}}}, "table is missing"),
    ],
)
def test_a_bad_header_is_named(saved, change, message):
    rewrite_header(saved, lambda header: header.update(change))
    with pytest.raises(InputError, match=f"game.bandit: .*{message}"):
        load_game(saved)


def test_a_saved_game_cannot_name_a_file_among_its_problems(saved, tmp_path):
    (table := tmp_path / "private.csv").write_text("a,b,c,d,e\n1,0,1,0,1\n0,1,0,1,0\n")
    problems = [{"machines": {"kind": "data", "file": str(table)}}]
    rewrite_header(saved, lambda header: header["setup"].update(problems=problems))
    with pytest.raises(InputError, match="table is missing"):
        load_game(saved)


@pytest.mark.slow
def test_any_damaged_byte_is_refused_or_harmless(saved):
    data, expected, refused = saved.read_bytes(), contents(load_game(saved)), 0
    for at in range(len(data)):
        saved.write_bytes(data[:at] + bytes([data[at] ^ 0x5B]) + data[at + 1 :])
        try:
            assert contents(load_game(saved)) == expected
        except InputError:
            refused += 1
    assert refused > len(data) * 0.8


@pytest.mark.parametrize("keep", [0, 1, 100, -1])
def test_a_file_cut_short_is_refused(saved, keep):
    saved.write_bytes(saved.read_bytes()[:keep])
    with pytest.raises(InputError, match=r"game\.bandit"):
        load_game(saved)


def test_a_full_disk_leaves_the_old_file_alone(saved, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before, neighbours = saved.read_bytes(), set(saved.parent.iterdir())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_game(new_game(), saved)
    assert (saved.read_bytes(), set(saved.parent.iterdir())) == (before, neighbours)
