"""A saved game that is a sound zip, with any one field of its header changed."""

import json
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandit_core.duel.marking import mark_games
from bandit_core.errors import InputError
from bandit_core.game.saved import load_game, save_game

FIXTURES = Path(__file__).parents[1] / "fixtures"
GONE = object()
VALUES = [
    *[GONE, None, True, 0, 1, 2, -1, 29, 10**6, 10**400, 0.5, 1e308, float("nan"), float("inf")],
    *["", "person", "ucb1", "data", "\ud800", "x" * 999, [], [1], [[]], {}, {"kind": 1}],
]


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 4)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def edited(name, choose, path):
    with ZipFile(FIXTURES / f"{name}.bandit") as old, ZipFile(path, "w") as new:
        header = json.loads(old.read("game.json"))
        (*parents, key), value = choose(list(places(header)))
        if value is GONE:
            del reduce(getitem, parents, header)[key]
        else:
            reduce(getitem, parents, header)[key] = value
        for member in old.namelist():
            new.writestr(member, json.dumps(header) if member == "game.json" else old.read(member))
    return path


def use(path):
    """Whatever opens can be scored, played on and saved again."""
    [replayed] = mark_games([path]).games
    try:
        game = load_game(path, catch_up=False)
    except InputError as error:
        assert str(error).startswith(f"{path}: ") and not replayed.verified
        return
    if game.rounds < 1000:
        game.advance(3)
        with suppress(InputError):
            game.pull(0)
            game.to_setup()
    save_game(game, path)
    assert load_game(path, catch_up=False).rounds == game.rounds
    "".join(player.label for player in game.players).encode()  # it can be printed


@pytest.mark.slow
@pytest.mark.parametrize("name", ["drifts", "replay", "what-if", "own-policy", "duel-unfinished"])
@settings(max_examples=80)
@given(data=st.data())
def test_it_is_refused_by_name_or_opens_fit_for_use(name, tmp_path, data):
    def choose(found):
        return data.draw(st.sampled_from(found)), data.draw(st.sampled_from(VALUES))

    use(edited(name, choose, tmp_path / "edited.bandit"))
