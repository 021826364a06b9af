"""One hand-in never stalls a class, and a class that played a long game is still scored."""

import json
from zipfile import ZipFile

import pytest

from bandit_core.duel import verification
from bandit_core.duel.marking import mark_games
from bandit_core.environment.drift import spec
from bandit_core.game.game import Game
from bandit_core.game.saved import save_game


@pytest.fixture
def scored(tmp_path, duel, monkeypatch):
    """The flags of duels of these lengths, where about 130 rounds are the most for any one file."""
    monkeypatch.setattr(verification, "MAX_PROMPT_WORK", 4500)

    def score(*lengths):
        paths, shares = [tmp_path / f"{n}.bandit" for n in range(len(lengths))], []
        for path, rounds in zip(paths, lengths, strict=True):
            save_game(duel([2] * rounds), path)
        games = mark_games(paths, progress=shares.append).games
        assert shares == sorted(shares) and shares[-1] <= 1
        return [game.verified or game.flags[0].reason for game in games]

    return score


@pytest.mark.parametrize(
    ("lengths", "expected"),
    [
        ((900, 4, 4), ["too costly", True, True]),
        ((900, 4), ["too costly", True]),
        ((900,), [True]),
        ((900, 900, 4), [True] * 3),
        ((100, 4, 4), [True] * 3),
        ((100, 100, 200), [True] * 3),  # on either side of the limit
        ((200, 200, 900), [True, True, "too costly"]),
    ],
)
def test_a_long_game_is_verified_unless_it_is_far_longer_than_the_rest(scored, lengths, expected):
    assert scored(*lengths) == expected


@pytest.mark.parametrize("count", [2, 100, 1000])
def test_a_header_that_asks_for_a_million_shuffles_is_flagged(tmp_path, duel, count):
    save_game(duel([2] * 4), tmp_path / "good.bandit")
    with ZipFile(tmp_path / "good.bandit") as good, ZipFile(tmp_path / "slow.bandit", "w") as slow:
        header = json.loads(good.read("game.json")) | {"rounds": 10**6, "limit": 10**6}
        header["setup"]["machines"] = {"kind": "bernoulli", "count": count, "p": 0.5}
        header["setup"]["drift"] = [{"kind": "shuffle", "every": 1}]
        slow.writestr("game.json", json.dumps(header))
    marks = mark_games([tmp_path])
    assert [game.path.stem for game in marks.ranked] == ["good"]
    assert [flag.reason for game in marks.flagged for flag in game.flags] == ["too costly"]


def test_more_drifts_by_hand_than_a_set_up_may_hold_still_verify(tmp_path, duel, monkeypatch):
    monkeypatch.setattr(spec, "MAX_PILED_DRIFTS", 3)
    game = Game(duel([2]).setup)
    for _ in range(5):
        game.drift()
    game.pull(0)
    save_game(game, tmp_path / "game.bandit")
    assert mark_games([tmp_path]).games[0].verified
