"""Files that are cheap to write and costly to open are refused before the cost is paid."""

import base64
import json
import os
import tracemalloc
import zlib
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from bandit_core import limits
from bandit_core.config.setup import Setup
from bandit_core.config.toml import parse_setup
from bandit_core.config.work import TooMuchWork, environment_work
from bandit_core.duel import codes
from bandit_core.environment.drift.spec import Shuffle
from bandit_core.errors import InputError
from bandit_core.game.game import Game
from bandit_core.game.saved import audit, load_game, save_game
from bandit_core.game.saved.allowance import Allowance
from bandit_core.game.saved.header import Header

TWO = '[machines]\nkind = "bernoulli"\np = [0.1, 0.9]\n'
EVERY, ONCE = {"kind": "shuffle", "every": 1}, {"kind": "shuffle", "after": 1}
DATA = {"machines": {"kind": "data", "file": "t.csv", "replay": True}}


def machines(count, *drift):
    dealt = {"kind": "bernoulli", "count": count, "p": {"uniform": [0, 1]}}
    return {"machines": dealt, "drift": list(drift)}


def player(rounds=0, policy="person"):
    entry = {"label": "A", "policy": policy, "params": {}, "retunes": [], "forced": []}
    return entry | {"rounds": rounds}


def header(setup, **keys):
    fields = {"format": "bandit-arcade game", "version": 1, "table": None, "run": 1, "drifts": []}
    fields |= {"limit": 10**6, "rounds": 10**6, "players": [player()], "meta": {}}
    return fields | {"setup": setup} | keys


def table(rows, sizes=(1, 1)):
    return header(DATA, table={"names": ["A", "B"], "sizes": list(sizes), "rows": rows})


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


@pytest.fixture
def little_memory():
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * 10**6


GAMES = {
    "shuffles": (header(machines(1000, EVERY)), "nobody played.*200,000,000"),
    "fewer machines": (header(machines(100, EVERY)), "nobody played"),
    "added shuffles": (header(machines(100), drifts=[EVERY]), "nobody played"),
    "with pulls": (header(machines(1000, EVERY), players=[player(10**6)]), "steps of work to open"),
    "rows": (table(6 * 10**7), "120,000,000 cells of a replayed table.*100,000,000"),
    "rewards": (table(0, [3 * 10**7] * 2), "distinct rewards"),
    "zipped": (header(machines(2), meta={"x": "x" * 3 * 10**6}), "once it is unzipped"),
    "deep": (header(machines(2), meta={"x": nested(400)}), "nested more than 50"),
    "hidden players": (header(machines(2) | {"Players": [{"policy": "ucb1"}]}), "incomplete"),
}


@pytest.mark.parametrize("name", GAMES)
def test_a_costly_game_is_refused_by_its_header(name, tmp_path, little_memory):
    fields, message = GAMES[name]
    with ZipFile(path := tmp_path / "costly.bandit", "w", ZIP_DEFLATED) as archive:
        archive.writestr("game.json", json.dumps(fields))
    with pytest.raises(InputError, match=f"costly.bandit: .*{message}"):
        load_game(path)


@pytest.mark.parametrize(
    "fields",
    [
        header(machines(100, EVERY, EVERY), players=[player(10**6, "bayes-ucb")] * 16),
        header(machines(1000, {"kind": "walk", "sd": 0.01}), players=[player(10**6)]),
        header(machines(10, EVERY)),  # its one player was added late, and the others removed
    ],
)
def test_the_longest_real_games_are_within_the_limits(fields):
    allowance = Allowance(limits.MAX_MACHINES, float("inf"))
    allowance.check_game(Header.build(**fields), Setup.build(**fields["setup"]))
    allowance.check_table(Header.build(**table(limits.MAX_FILE_BYTES // len("0,1\n"))).table)
    assert allowance.work > limits.MAX_PROMPT_WORK


def test_work_by_hand():
    setup = Setup.build(**machines(5, {"kind": "shuffle", "every": 10}, ONCE))
    # 100 shuffles, a page's 48 more and the single one, at 100 steps; and 1,002 rows of 5 means.
    assert environment_work(setup.machines, setup.drift, 1000) == 149 * 100 + 501
    assert environment_work(setup.machines, [], 10**6) == 0


def test_a_game_that_was_zipped_again_opens_and_a_tighter_limit_holds(tmp_path):
    game = Game(Setup.build(**machines(5), players=[{"policy": "ucb1"}]))
    game.advance(2000)
    game.drift(Shuffle(after=0))
    save_game(game, tmp_path / "a.bandit")
    path = tmp_path / "b.bandit"
    with ZipFile(tmp_path / "a.bandit") as old, ZipFile(path, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name))
    assert audit(load_game(path, max_work=10**5)) == []
    with pytest.raises(TooMuchWork):
        load_game(path, max_work=10**4)
    with pytest.raises(InputError, match="5 machines, and the limit is 4"):
        load_game(path, max_machines=4)


DEEP = {
    "dotted": "a." * 1200 + "a = 1",
    "a megabyte": "a." * 490_000 + "a = 1",
    "quoted": "\"a\" . 'b' . " * 50_000 + "a = 1",
    "heading": "[" + "a." * 100_000 + "a]",
    "inline": "title = {" + "a." * 100_000 + "a = 1}",
    "after a string": 'title = """"it\'s""""\n' + "a." * 100_000 + "a = 1",
    "lists": "title = " + "[" * 5000 + "]" * 5000,
    "both": "title = " + ("{" + "a." * 40 + "a = ") * 40 + "1" + "}" * 40,
}


@pytest.mark.parametrize("name", DEEP)
def test_a_deep_set_up_is_refused(name, little_memory):
    with pytest.raises(InputError, match="nested more than 50 deep"):
        parse_setup(DEEP[name])


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        f"drift = [{'{},' * 30_000}]\n{TWO}",
        f"{TWO}names = [{'0,' * 100_000}]",
        f"{'a' * 900_000} = 1",
        f"{TWO}[[players]]\npolicy = '{'a' * 900_000}'",
    ],
    ids=["drifts", "names", "key", "policy"],
)
def test_a_file_full_of_faults_gets_a_short_message(text, little_memory):
    with pytest.raises(InputError) as refusal:
        parse_setup(text)
    assert len(str(refusal.value)) < 1100 and " more" not in str(refusal.value)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_set_up_waits_on_no_pipe(tmp_path):
    os.mkfifo(tmp_path / "t.csv")
    with pytest.raises(InputError, match="not an ordinary file"):
        parse_setup('[machines]\nkind = "data"\nfile = "t.csv"', folder=tmp_path)


def test_a_huge_number_is_refused():
    with pytest.raises(InputError, match="more than 1,000 digits"):
        parse_setup(f"title = [0x{'f' * 9000}]\n{TWO}")


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_dots_in_text_and_comments_are_no_keys(quote):
    dots = "a." * 200
    setup = parse_setup(f"# it's {dots}\ndescription = {quote}{dots}{quote}\n{TWO}")
    assert setup.description == dots


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (machines(100, *[ONCE] * 1002), "1,001 drifts come after the same round.* 1,000"),
        (machines(2) | {"title": nested(400)}, "mistyped"),
    ],
)
def test_a_costly_code_is_refused(fields, message):
    text, packer = json.dumps(fields).encode(), zlib.compressobj(wbits=-15)
    data = b"\0" + packer.compress(text) + packer.flush() + codes._check(text)
    with pytest.raises(InputError, match=message):
        codes.decode(base64.b32encode(data).decode().translate(codes._WRITE))
