"""Files and codes that users already have. Add to tests/fixtures, but never change what is there.

results.json gives each player's winnings, regret, Q and N, as the version that wrote them saw.
A regret is null where that version got it wrong.
"""

import json
from pathlib import Path

import pytest

from bandit_core.duel.sharing import read_challenge
from bandit_core.game.game import Game
from bandit_core.game.saved import audit, load_game, save_game

FIXTURES = Path(__file__).parents[1] / "fixtures"
RESULTS = json.loads((FIXTURES / "results.json").read_bytes())


def check(game, recorded):
    assert (game.rounds, game.drift_rounds) == (recorded["rounds"], recorded["drifts"])
    assert game.means.tolist() == pytest.approx(recorded["means"], rel=1e-8)
    assert [player.label for player in game.players] == list(recorded["players"])
    for p, numbers in zip(game.players, recorded["players"].values(), strict=True):
        assert [p.winnings, *p.q, *p.n] == pytest.approx([numbers[0], *numbers[2:]], rel=1e-8)
        assert numbers[1] is None or p.regret == pytest.approx(numbers[1], rel=1e-8)


def test_every_kept_game_has_its_results():
    assert {path.name for path in FIXTURES.glob("*.bandit")} == set(RESULTS["games"])


@pytest.mark.parametrize("name", RESULTS["games"])
def test_a_kept_game_opens_whole_verifies_and_saves_again(name, tmp_path):
    game = load_game(FIXTURES / name)
    check(game, RESULTS["games"][name])
    assert audit(game) == []
    assert sum(bool(p.fault) for p in game.players) == name.startswith("own-policy")
    save_game(game, tmp_path / name)
    check(again := load_game(tmp_path / name), RESULTS["games"][name])
    assert again.meta == game.meta


@pytest.mark.parametrize("source", RESULTS["sources"], ids=lambda source: source[:14])
def test_a_kept_set_up_challenge_or_code_plays_the_same(source, monkeypatch):
    monkeypatch.chdir(FIXTURES)
    game = Game(read_challenge(source), person=None)
    game.advance(game.setup.rounds)
    check(game, RESULTS["sources"][source])
